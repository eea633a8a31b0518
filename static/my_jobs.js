/** The page with a translator's jobs. */

import { button, field, make, part } from "./editor/dom.js";
import { savedJobs, saveJob } from "./editor/session/saved-jobs.js";
import { applyPreferences } from "./editor/view/preferences.js";
import "./forms/early.js";

/**
 * @typedef {object} Summary As web/translator/my_jobs.py gives it.
 * @property {string} project
 * @property {string} translator
 * @property {string} languages
 * @property {string} deadline
 * @property {boolean} open
 * @property {number} done
 * @property {number} total
 *
 * @typedef {{path: string, job?: Summary, trouble?: string}} Entry
 */

/**
 * @param {string} path
 * @returns {Promise<Entry>}
 */
async function look(path) {
  const answer = await fetch(`${path}/summary`, {
    cache: "no-store",
    headers: { Accept: "application/json" },
  })
    .then((response) => response.json())
    .catch(() => ({}));
  return answer.project
    ? { path, job: answer }
    : { path, trouble: answer.refusal ?? "The server does not answer." };
}

/** Work that is left comes first, the most urgent at the top. @param {Entry} entry */
const urgency = ({ job }) =>
  job?.open && job.done < job.total ? `a${job.deadline || "z"}` : job ? "b" : "c";

/** @param {Entry} entry */
function row({ path, job, trouble }) {
  const about = job && `${job.translator} · ${job.languages}${job.open ? "" : " · closed"}`;
  const remove = () => {
    saveJob(path, false);
    show();
  };
  return make(
    "tr",
    {},
    make(
      "td",
      {},
      make("a", { href: path, dir: "auto" }, job?.project ?? "A job"),
      make("div", { className: "muted" }, about ?? trouble),
    ),
    make("td", {}, job?.deadline),
    make("td", {}, job && `${job.done.toLocaleString("en")} of ${job.total.toLocaleString("en")}`),
    make("td", {}, button("Remove", remove, "quiet small")),
  );
}

async function show() {
  const entries = (await Promise.all(savedJobs().map(look))).filter(({ path }) => savedJobs().includes(path));
  entries.sort((one, other) => urgency(one).localeCompare(urgency(other)));
  part("job-rows").replaceChildren(...entries.map(row));
  part("jobs").hidden = !entries.length;
  part("no-jobs").hidden = entries.length > 0;
}

/** @param {SubmitEvent} event */
async function add(event) {
  event.preventDefault();
  const token = field("job-link").value.match(/\/t\/([\w-]+)/)?.[1];
  const entry = token ? await look(`${document.body.dataset.root}/t/${token}`) : undefined;
  part("job-status").textContent = entry ? (entry.trouble ?? "") : "That is not a personal link.";
  if (!entry?.job) return;
  saveJob(entry.path, true);
  field("job-link").value = "";
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  part("add-job").onsubmit = add;
  applyPreferences();
});
addEventListener("pageshow", show);

/** Brings the charts and tables of a report, or of one view, to life. */
import { distinct, draw } from "./charts.js";
import { showExcerpts } from "./excerpts.js";

/** @typedef {import("./types.js").ReportData} ReportData */

const WIDEST_CHART = 900;
const NARROWEST_CHART = 290;

const dialog = () => /** @type {HTMLDialogElement} */ (document.querySelector(".report-excerpts"));

/** @param {string} name @param {string} text */
function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {HTMLElement} holder @param {ReportData} data */
function setUpChart(holder, data) {
  const id = holder.dataset.chart ?? "";
  const chart = data.charts[id];
  const canvas = holder.querySelector(".report-canvas");
  if (!chart || !canvas) return;
  const views = chart.kind === "heat" ? distinct(chart.rows, 0) : [];
  const picker = document.createElement("select");
  const fitting = () => Math.max(NARROWEST_CHART, Math.min(WIDEST_CHART, canvas.clientWidth));
  let width = 0;
  const show = () => {
    const rows = views.length > 1 ? chart.rows.filter((row) => row[0] === picker.value) : chart.rows;
    width = fitting();
    canvas.replaceChildren(draw({ ...chart, rows }, data.systems, width));
  };
  if (views.length > 1) {
    picker.append(...views.map((view) => new Option(view, view)));
    picker.ariaLabel = `${chart.title}: which to show`;
    picker.addEventListener("change", show);
    canvas.before(picker);
  }
  // A chart in a closed section is drawn when that opens.
  const refit = () => canvas.checkVisibility() && fitting() !== width && show();
  new ResizeObserver(refit).observe(canvas);
  holder.closest("details")?.addEventListener("toggle", refit);
  refit();
  canvas.addEventListener("click", ({ target }) => {
    const key = target instanceof SVGElement ? target.dataset.excerpt : undefined;
    const excerpt = key === undefined ? undefined : data.excerpts[key];
    if (excerpt) showExcerpts(dialog(), chart.title, [excerpt]);
  });
  holder.querySelector("[data-download]")?.addEventListener("click", () => {
    save(`${id}.svg`, new XMLSerializer().serializeToString(canvas.children[0] ?? canvas));
  });
}

/** @param {HTMLElement} holder @param {ReportData} data */
function setUpTable(holder, data) {
  const id = holder.dataset.table ?? "";
  const table = data.tables[id];
  holder.addEventListener("click", (event) => {
    const button = /** @type {HTMLElement} */ (event.target);
    const { download, row } = button.dataset;
    if (table && (download === "csv" || download === "tex")) save(`${id}.${download}`, table[download]);
    if (table && row) {
      const names = [...(button.closest("tr")?.querySelectorAll("bdi") ?? [])].map(
        (cell) => cell.textContent,
      );
      const excerpts = (table.excerpts[Number(row)] ?? []).flatMap((key) => data.excerpts[key] ?? []);
      showExcerpts(
        dialog(),
        `${names.join(" · ")}${excerpts.length === data.mostExcerpts ? `: the first ${excerpts.length}` : ""}`,
        excerpts,
      );
    }
  });
}

/** @param {Element} root It ends in a script that holds its data. @param {string[]} [systems] */
export function setUpBlocks(root, systems) {
  /** @type {ReportData} */
  const data = JSON.parse(root.querySelector(":scope > script")?.textContent ?? "");
  data.systems = systems ?? data.systems;
  for (const holder of root.querySelectorAll("[data-table]"))
    setUpTable(/** @type {HTMLElement} */ (holder), data);
  for (const holder of root.querySelectorAll("[data-chart]"))
    setUpChart(/** @type {HTMLElement} */ (holder), data);
  return data;
}

/** Blocks for `setUpBlocks`, or a notice that says why there are none. @param {string} url @returns {Promise<Element>} */
export async function fetchPart(url) {
  const holder = document.createElement("div");
  try {
    const response = await fetch(url);
    if (!response.ok || response.redirected) throw new Error(response.statusText);
    holder.innerHTML = await response.text();
  } catch {
    holder.innerHTML = `<p class="notice bad" role="alert">This could not be loaded. Reload the page and try again.</p>`;
  }
  return holder.firstElementChild ?? holder;
}

/** The translator's pages. Each of them sends on what an earlier one left unsent. */

import { field, part } from "./editor/dom.js";
import { spellKeysInPage } from "./editor/log/keys.js";
import { Outbox } from "./editor/log/outbox.js";
import { showSaving } from "./editor/log/saving.js";
import { link, Refusal } from "./editor/server.js";
import { agreement } from "./editor/session/consent.js";
import { Lease } from "./editor/session/lease.js";
import { offerToSaveJob } from "./editor/session/saved-jobs.js";
import { enterGoesOn, showScreen, showStopped } from "./editor/session/screens.js";
import { runSession } from "./editor/session/session.js";
import { ignoreKeysHeldOver } from "./editor/shortcuts.js";
import { followFigures } from "./editor/view/figures.js";
import { applyPreferences } from "./editor/view/preferences.js";

/** A start that takes longer than this says what it is waiting for. */
const NOTICEABLE_MS = 1500;

/**
 * @param {Outbox} outbox
 * @param {Promise<void>} adopted
 */
async function work(outbox, adopted) {
  const lease = new Lease();
  addEventListener("pagehide", () => lease.handOver());
  // A page that comes back from the browser's cache has given up its lock.
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  ignoreKeysHeldOver();
  enterGoesOn();
  const { terms = "", agreed } = document.body.dataset;
  if (!(agreed && lease.reloaded)) {
    showScreen("welcome");
    await agreement(!!agreed);
  }
  const slow = setTimeout(
    () => document.body.dataset.screen === "welcome" && showScreen("waiting"),
    NOTICEABLE_MS,
  );
  // The server rebuilds the text from the log, so it must have the whole log first.
  await adopted;
  await outbox.drain();
  const session = await lease.take(terms);
  clearTimeout(slow);
  await runSession(session, outbox, lease);
}

applyPreferences();
const outbox = new Outbox();
showSaving(outbox);
const adopted = outbox.adopt();
addEventListener("pagehide", () => {
  // The last event of a visit that was never closed says when it ended, and it comes after `pagehide`.
  if (document.hidden) outbox.depart();
  else document.addEventListener("visibilitychange", () => outbox.depart(), { once: true });
});
followFigures();
offerToSaveJob(link);
addEventListener("online", () => outbox.sendIn(0));

// A browser that lacks anything else that the editor uses has stopped before this line, or lacks these too.
const recent = "timeout" in AbortSignal && "findLastIndex" in [] && "HTMLDialogElement" in window;
if (part("workspace") && recent) {
  part("not-started").remove();
  field("agree").disabled = false;
  spellKeysInPage();
  addEventListener("unhandledrejection", ({ reason }) => {
    if (reason instanceof Refusal) showStopped("The editor cannot continue", reason.message);
  });
  part("reload").onclick = () => location.reload();
  work(outbox, adopted);
}

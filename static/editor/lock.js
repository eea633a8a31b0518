/** Taking the assignment's lock. A reload or a crashed tab hands it on; a live tab elsewhere must be overruled. */

import { browserNotes, tabNotes } from "./notes.js";
import { pressed, showScreen } from "./screens.js";
import { insist, link, wait } from "./server.js";

/** @import { Sitting } from "./types.js" */

const ANSWER_WITHIN_MS = 400;
const NOTE = `turn ${link}`;

export class Lock {
  /** Another tab of this browser has taken over. */
  onlost = () => {};
  #turn = "";
  #channel = new BroadcastChannel(NOTE);
  /** What this tab held when its last page went. A copy of a live tab finds nothing here. */
  #before = /** @type {{turn: string, atDesk: boolean} | null} */ (tabNotes.read(NOTE));

  constructor() {
    tabNotes.write(NOTE, null);
    this.#channel.addEventListener("message", ({ data }) => {
      if (this.#turn && data === "who") this.#channel.postMessage("here");
      if (this.#turn && data === "taken") this.onlost();
    });
  }

  /** Whether the page was reloaded in mid-work, and should go straight back to it. */
  get reloaded() {
    const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    return !!this.#before?.atDesk && arrival?.type === "reload" && !document.hidden;
  }

  /**
   * @param {string} agree The digest of the terms that were on show.
   * @returns {Promise<Sitting>}
   */
  async take(agree) {
    const ask = (/** @type {object} */ claim) => insist("turn", { agree, ...claim });
    let sitting = await ask({ previous: this.#before?.turn ?? "" });
    const crashed = !sitting && browserNotes.read(NOTE);
    if (crashed && !(await this.#heldByAnotherTab())) sitting = await ask({ previous: crashed });
    if (!sitting) {
      showScreen("elsewhere");
      await pressed("take-over");
      // A tab of this browser stops and sends its last keys before the text is read.
      this.#channel.postMessage("taken");
      await wait(ANSWER_WITHIN_MS);
      sitting = await ask({ take_over: true });
    }
    this.#turn = sitting.turn;
    browserNotes.write(NOTE, sitting.turn);
    return sitting;
  }

  drop() {
    this.#turn = "";
  }

  /** Leave word for the page that comes next in this tab. */
  handOn() {
    if (this.#turn)
      tabNotes.write(NOTE, { turn: this.#turn, atDesk: document.body.dataset.screen === "desk" });
  }

  #heldByAnotherTab() {
    const answered = new Promise((resolve) => {
      this.#channel.onmessage = ({ data }) => data === "here" && resolve(true);
    });
    this.#channel.postMessage("who");
    return Promise.race([answered, wait(ANSWER_WITHIN_MS)]);
  }
}

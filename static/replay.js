/** Plays a unit's log back, event by event. */

import { button, counted, field, make, part, writing } from "./editor/dom.js";
import { placed } from "./editor/highlights/places.js";
import { rich } from "./editor/text/tags.js";
import { drawProgression } from "./replay/progression.js";
import { highlightsOf, Timeline } from "./replay/timeline.js";

/** With "Shorten pauses", no wait between two events is longer. */
const SHORT_PAUSE_MS = 1000;

/** @param {number} ms */
const clock = (ms) =>
  `${Math.floor(ms / 60_000)}:${(Math.floor((ms % 60_000) / 100) / 10).toFixed(1).padStart(4, "0")}`;

/**
 * The text with its caret or selection, and a study's highlights on the words of the MT that it still has.
 * @param {import("./replay/timeline.js").State} state
 * @param {string} mt
 */
function drawn(state, mt) {
  const { text, anchor, head } = state;
  const highlights = placed(highlightsOf(state), mt, text);
  /**
   * @param {number} start
   * @param {number} end
   */
  function between(start, end) {
    const nodes = [];
    let at = start;
    for (const highlight of highlights) {
      const [from, to] = [Math.max(highlight.from, at), Math.min(highlight.to, end)];
      if (from >= to) continue;
      const look = {
        className: `highlight ${highlight.severity}`,
        title: `Possible ${highlight.severity} error`,
      };
      nodes.push(rich(text.slice(at, from)), make("span", look, rich(text.slice(from, to))));
      at = to;
    }
    return [...nodes, rich(text.slice(at, end))];
  }
  const [from, to] = anchor < head ? [anchor, head] : [head, anchor];
  const middle = make("span", { className: from < to ? "selected" : "caret" }, ...between(from, to));
  return [...between(0, from), middle, ...between(to, text.length)];
}

/** @param {import("./replay/timeline.js").Recording} recording */
function play(recording) {
  const timeline = new Timeline(recording);
  const scrubber = field("scrubber");
  /** @type {import("./replay/timeline.js").Gaps} */
  const gaps = { pauses: [], uncounted: [] };
  const graph = drawProgression(part("progression"), timeline, gaps, (ms) => show(ms));
  let now = 0;
  let place = -1;
  let frame = 0;
  Object.assign(part("replayed"), writing(recording.target_lang));
  Object.assign(part("replay-source"), writing(recording.source_lang)).replaceChildren(
    rich(recording.source),
  );

  /**
   * @param {number} ms
   * @param {number} [at] The event to show, where several share the time.
   */
  function show(ms, at = timeline.placeAt(ms)) {
    now = Math.min(Math.max(ms, 0), timeline.length);
    scrubber.value = String(now);
    part("clock").textContent = scrubber.ariaValueText = `${clock(now)} of ${clock(timeline.length)}`;
    graph.move(now);
    part("replayed").ariaBusy = String(!timeline.isWhole && now > timeline.loaded);
    if (at === place) return;
    place = at;
    part("replayed").replaceChildren(...drawn(timeline.stateAt(place), recording.mt));
    part("happening").textContent = timeline.describe(place);
  }

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    part("play").textContent = "Play";
  }

  /** @param {number} before */
  function advance(before) {
    frame = requestAnimationFrame(() => {
      const present = performance.now();
      const next = timeline.steps[place + 1]?.ms ?? now;
      const from = field("shorten").checked ? Math.max(now, next - SHORT_PAUSE_MS) : now;
      const to = from + (present - before) * Number(field("speed").value);
      show(timeline.isWhole ? to : Math.min(to, Math.max(now, timeline.loaded)));
      if (now < timeline.length) advance(present);
      else pause();
    });
  }

  part("play").onclick = () => {
    if (frame) return pause();
    if (now >= timeline.length) show(0, 0);
    part("play").textContent = "Pause";
    advance(performance.now());
  };
  for (const step of [-1, 1]) {
    part(step < 0 ? "step-back" : "step-on").onclick = () => {
      pause();
      const at = timeline.nextEdit(place, step);
      show(timeline.steps[at].ms, at);
    };
  }
  scrubber.oninput = () => show(scrubber.valueAsNumber);
  scrubber.onkeydown = (event) => {
    const step = { ArrowLeft: -1000, ArrowRight: 1000 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(now + step);
  };

  /** Shows what has come of the log, and of what the server found in it. */
  function renew() {
    const found = document.getElementById("findings")?.dataset.gaps;
    Object.assign(gaps, found && JSON.parse(found));
    scrubber.max = String(timeline.length);
    graph.draw();
    part("progression").ariaLabel =
      `Progression graph: ${counted(timeline.edits.length, "edit")} and ${counted(gaps.pauses.length, "pause")} over time`;
    const assisted = timeline.assisted.map(({ place, ms, sentence }) =>
      make(
        "li",
        {},
        button(clock(ms), () => show(ms, place)),
        " ",
        make("bdi", {}, sentence),
      ),
    );
    Object.assign(part("assisted"), { hidden: !assisted.length }).replaceChildren(...assisted);
  }

  async function loadTheRest() {
    const status = Object.assign(part("loading"), { hidden: false });
    try {
      while (!timeline.isWhole) {
        status.textContent = `Loading the log: ${clock(timeline.loaded)} of ${clock(timeline.length)}.`;
        const after = timeline.steps.at(-1)?.event[0];
        const response = await fetch(`${location.pathname}/events?visit=${timeline.visit}&after=${after}`);
        const isWaiting = now > timeline.loaded;
        // An error, or the page for signing in, holds no part, and so throws.
        timeline.add(await response.json());
        if (isWaiting) show(now);
      }
      status.hidden = true;
    } catch {
      const again = button("Try again", loadTheRest);
      status.replaceChildren(`The log could only be loaded up to ${clock(timeline.loaded)}. `, again);
    }
    renew();
    show(now, place);
  }

  renew();
  show(0, 0);
  if (!timeline.isWhole) {
    document.addEventListener("htmx:after:swap", renew);
    loadTheRest();
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const recording = part("player")?.dataset.recording;
  if (recording) play(JSON.parse(recording));
});

/** The course of a visit: open, edit, confirm, answer, go on. One unit is open at a time. */

import { settle } from "./assignment.js";
import { check } from "./checks.js";
import { counted, part } from "./dom.js";
import { IdleQuestion } from "./idle.js";
import { Questions } from "./questions.js";

/** @import { Question, Unit } from "./types.js" */

/**
 * @typedef {object} Parts
 * @property {import("./assignment.js").Assignment} assignment
 * @property {import("./recorder.js").Recorder} recorder
 * @property {import("./outbox.js").Outbox} outbox
 * @property {import("./widget.js").Widget} widget
 * @property {import("./card.js").Card} card
 * @property {import("./list.js").SegmentList} list
 * @property {import("./glossary.js").Glossary} glossary
 *
 * @typedef {"editing" | "asking" | "commenting" | "between"} Phase
 */

/** @type {Question} */
const COMMENT = {
  id: "comment",
  prompt: "Your comment for the manager",
  kind: "text",
  choices: [],
  required: false,
};

/** Fires `open` for each visit, `change` when a unit or the phase has changed, `stop` and `end`. */
export class Desk extends EventTarget {
  /** @type {Unit | undefined} */
  unit;
  /** @type {Phase} */
  phase = "between";
  /** The units that this tab has opened. @type {Set<Unit>} */
  visited = new Set();
  /** A last question about a confirmed unit, before its visit ends. @type {(unit: Unit) => Promise<void>} */
  afterConfirm = async () => {};
  questions = new Questions(part("questions"));
  #idle = new IdleQuestion();
  #closed = false;
  /** The text that was held back once for its warnings. @type {string | undefined} */
  #warnedOf;
  #position = 0;
  #asked = Promise.resolve(true);

  /** @param {Parts} parts */
  constructor(parts) {
    super();
    this.parts = parts;
    parts.list.onpick = (unit) => this.goTo(unit);
    parts.widget.onchange = () => this.unit && parts.card.follow(this.unit, parts.widget.text);
  }

  /** Whether the translator may leave the unit as it is. */
  get free() {
    return this.phase === "editing" || (this.phase === "asking" && !this.#closed);
  }

  /** Whether the questions on show can be left for the text. */
  get mayGoBack() {
    return this.phase === "asking" && this.#closed && this.parts.assignment.rules.allow_revisit;
  }

  /**
   * @param {Unit} unit
   * @param {string} [opening] As the log names it.
   */
  open(unit, opening = "") {
    const { assignment, recorder, widget, card, list } = this.parts;
    this.unit = unit;
    this.#position = unit.position;
    this.#closed = opening === "questions";
    this.#warnedOf = undefined;
    this.visited.add(unit);
    unit.seen = true;
    if (unit.status === "confirmed") unit.confirmed ??= unit.text;
    list.centre(unit.position);
    card.show(unit);
    widget.load(unit);
    recorder.log = recorder.begin(unit.position, unit.text, opening);
    if (!document.hasFocus()) recorder.log.record("focus", "out");
    this.#idle.watch(recorder.log, () => this.focus());
    if (this.#closed) this.#askAfter(unit, false, assignment.owesAnswers(unit));
    else if (assignment.asksFirst(unit) && !this.#isPastQuestions(unit)) this.#askFirst(unit);
    else this.#enter("editing");
    this.dispatchEvent(new Event("open"));
    part("card").scrollIntoView({ block: "center" });
  }

  /** Open the next unit that is due, or announce the end. */
  async goOn() {
    const slow = setTimeout(
      () => this.parts.card.warn([{ message: "Waiting for the server to send more segments." }]),
      1000,
    );
    const next = await this.parts.assignment.dueAfter(this.#position);
    clearTimeout(slow);
    if (this.unit || document.body.dataset.screen !== "desk") return;
    if (next) return this.#openChosen(next);
    part("card").hidden = true;
    this.parts.list.centre(Infinity);
    this.dispatchEvent(new Event("end"));
  }

  /** @param {Unit} unit */
  async goTo(unit) {
    if (unit === this.unit || (this.unit && !this.free)) return;
    if (this.unit) await this.#leave("leave");
    this.#openChosen(unit);
  }

  async skip() {
    await this.#leave(this.unit?.status === "confirmed" ? "leave" : "skip");
    this.goOn();
  }

  /** @param {boolean} [stop] Open no next unit. */
  confirm(stop = false) {
    const { unit } = this;
    if (!unit) return;
    const { assignment, recorder, widget, card, glossary } = this.parts;
    const { text } = widget;
    if (unit.mode === "rate" && assignment.needsCorrection(unit) && text === unit.mt)
      return this.#askToCorrect();
    const asks =
      assignment.laterQuestionsOf(unit).length > 0 &&
      (text !== unit.confirmed || assignment.owesAnswers(unit));
    const findings = check({ text, unit, glossary });
    if (this.#warnedOf !== text) {
      for (const { id, message } of findings) recorder.log?.record("check", id, { text: message });
    }
    // Where questions follow and the way back is open, warnings are shown with them and cost no extra key.
    const showsLater = asks && assignment.rules.allow_revisit;
    if (findings.length && !showsLater && this.#warnedOf !== text) {
      this.#warnedOf = text;
      return card.warn(findings, `Confirm again to keep it despite ${counted(findings.length, "warning")}.`);
    }
    card.warn(showsLater ? findings : [], "Press Esc to go back to the text, or answer to keep it as it is.");
    this.#close("confirm");
    if (asks) this.#askAfter(unit, stop, false);
    else this.#finish(unit, stop);
  }

  /** From the questions back to the text, or the other way where the questions come first. */
  async goBack() {
    const { unit } = this;
    if (!unit) return;
    if (this.phase === "commenting") this.questions.withdraw();
    else if (this.mayGoBack) {
      await this.#putAway();
      await this.#endVisit();
      this.open(unit);
      this.parts.card.warn(check({ text: unit.text, unit, glossary: this.parts.glossary }));
    } else if (this.phase === "editing" && unit.mode === "rate") {
      this.parts.card.warn([]);
      this.#askFirst(unit);
    }
  }

  async comment() {
    const { unit, phase } = this;
    await this.#putAway();
    await this.#ask("commenting", [COMMENT]);
    if (!unit || this.phase !== "commenting") return;
    if (phase === "asking") this.#askFirst(unit);
    else this.#enter("editing");
  }

  /**
   * @param {string} id
   * @param {string} value
   */
  answer(id, value) {
    if (!this.unit || (!value && !this.unit.answers?.[id])) return;
    this.unit.answers = { ...this.unit.answers, [id]: value };
    this.parts.recorder.log?.record("answer", id, { text: value });
    this.#announce();
  }

  focus() {
    if (this.phase === "editing") this.parts.widget.focus();
    else this.questions.focus();
  }

  /** Record nothing more: the lock, the link or the project is gone. */
  halt() {
    this.parts.recorder.log = undefined;
    this.unit = undefined;
    this.#enter("between");
  }

  /** @param {Unit} unit */
  #openChosen(unit) {
    const onlyAsks = unit.status === "confirmed" && this.parts.assignment.owesAnswers(unit);
    this.open(unit, onlyAsks ? "questions" : "");
  }

  /** @param {Unit} unit */
  #isPastQuestions(unit) {
    const { assignment } = this.parts;
    if (assignment.owesAnswers(unit, assignment.firstQuestionsOf(unit))) return false;
    return unit.mode === "rate" ? assignment.needsCorrection(unit) : !!unit.answers?.rating;
  }

  /** @param {Unit} unit */
  async #askFirst(unit) {
    const { assignment } = this.parts;
    if (!(await this.#ask("asking", assignment.firstQuestionsOf(unit)))) return;
    const belowBest = unit.mode !== "rate" && unit.answers?.rating !== "4";
    if (belowBest || assignment.needsCorrection(unit)) {
      if (unit.mode === "rate") this.#askToCorrect();
      return this.#enter("editing");
    }
    this.#close("confirm");
    if (assignment.laterQuestionsOf(unit).length) this.#askAfter(unit, false, false);
    else this.#finish(unit, false);
  }

  #askToCorrect() {
    const message = "Your answer asks for a corrected version.";
    this.parts.card.warn([{ message }], "Edit the text, or press Esc to answer again.");
  }

  /**
   * @param {Unit} unit
   * @param {boolean} stop
   * @param {boolean} onlyUnanswered
   */
  async #askAfter(unit, stop, onlyUnanswered) {
    const { assignment } = this.parts;
    const questions = onlyUnanswered
      ? assignment.questionsOf(unit).filter(({ id }) => !unit.answers?.[id])
      : assignment.laterQuestionsOf(unit);
    if (await this.#ask("asking", questions)) this.#finish(unit, stop);
  }

  /**
   * @param {Phase} phase
   * @param {Question[]} questions
   */
  async #ask(phase, questions) {
    const { log } = this.parts.recorder;
    log?.record("questions", "start");
    this.#enter(phase);
    this.#asked = this.questions
      .ask(questions, (id, value) => this.answer(id, value), this.unit?.answers)
      .finally(() => log?.record("questions", "end"));
    return (await this.#asked) && !!this.unit;
  }

  /** Withdraw any questions, and let their end reach the log. */
  async #putAway() {
    this.#enter("between");
    this.questions.withdraw();
    await this.#asked;
  }

  /** @param {"skip" | "leave"} how */
  async #leave(how) {
    await this.#putAway();
    this.#close(how);
    await this.#endVisit();
  }

  /** @param {"confirm" | "skip" | "leave"} how */
  #close(how) {
    const { unit, parts } = this;
    if (!unit) return;
    if (how === "confirm" && unit.drafts && !unit.answers?.draft) {
      this.answer("draft", String(unit.drafts.indexOf(unit.mt ?? "") + 1));
    }
    parts.recorder.log?.record("close", how, { text: parts.widget.text });
    this.#closed = true;
    settle(unit, how, parts.widget.text);
    this.#enter("between");
    parts.recorder.hurry();
  }

  /**
   * @param {Unit} unit
   * @param {boolean} stop
   */
  async #finish(unit, stop) {
    this.#enter("between");
    await this.afterConfirm(unit);
    await this.#endVisit();
    if (stop) this.dispatchEvent(new Event("stop"));
    else this.goOn();
  }

  async #endVisit() {
    await this.#idle.settle(this.questions);
    this.parts.recorder.log = undefined;
    this.unit = undefined;
    this.parts.recorder.hurry();
  }

  /** @param {Phase} phase */
  #enter(phase) {
    this.phase = part("card").dataset.phase = phase;
    this.parts.widget.allow(phase === "editing");
    this.#announce();
    if (phase === "editing") this.parts.widget.focus();
  }

  #announce() {
    if (this.unit) {
      this.parts.card.showBadges(this.unit);
      this.parts.card.follow(this.unit, this.parts.widget.text);
    }
    this.dispatchEvent(new Event("change"));
  }
}

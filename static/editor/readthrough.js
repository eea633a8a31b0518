/** The whole translation as running text. Choosing a sentence opens its segment. */

import { dialog, make, part, writing } from "./dom.js";
import { withoutMarkers } from "./tags.js";

const SENTENCES_IN_A_BLOCK = 8;

/** @param {import("./desk.js").Desk} desk */
export async function readThrough(desk) {
  const { assignment, widget } = desk.parts;
  await assignment.loaded;
  const blocks = [];
  const mayOpen = assignment.openable();
  const shown = assignment.units.filter(
    (unit) => unit === desk.unit || assignment.veilOf(unit) === "visible",
  );
  for (const [index, unit] of shown.entries()) {
    if (index % SENTENCES_IN_A_BLOCK === 0) blocks.push(make("p"));
    const text = withoutMarkers(unit === desk.unit ? widget.text : unit.text) || "[…]";
    const sentence = make("a", { className: unit.status, title: `Segment ${unit.position}` }, text);
    if (unit === desk.unit || mayOpen(unit)) {
      sentence.href = `#${unit.position}`;
      sentence.onclick = (event) => {
        event.preventDefault();
        dialog("reading").close();
        desk.goTo(unit);
      };
    }
    blocks[blocks.length - 1].append(sentence, " ");
  }
  Object.assign(part("reading-text"), writing(assignment.rules.target_lang)).replaceChildren(...blocks);
  dialog("reading").showModal();
}

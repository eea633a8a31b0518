/** The translation against the glossary. */

import { listed } from "../dom.js";

/** @type {import("../types.js").Check} */
export const terms = ({ text, unit, glossary }) =>
  glossary
    .unusedIn(text, unit.source)
    .map((term) => `The glossary has “${term.target}” for “${term.source}”.`);

/** @type {import("../types.js").Check} */
export const forbiddenTerms = ({ text, unit, glossary }) =>
  listed("Forbidden terms", [
    ...new Set(glossary.forbiddenIn(text, unit.source).map((hit) => hit.term.target)),
  ]);

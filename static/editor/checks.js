/** The checks on confirm. Each has a stable id, and gives a sentence for each thing that it finds. */

import { codePoints } from "./offsets.js";
import { expectedTags, lacking, tagLabel, tagsOf, withoutMarkers, withoutTags } from "./tags.js";

/** @import { Finding, Unit } from "./types.js" */
/** @typedef {{text: string, unit: Unit, glossary: import("./glossary.js").Glossary}} Subject */

const DIGIT = /\p{Nd}/u;
/** Groups of three may be set off by a space or an apostrophe; a point or comma may stand anywhere. */
const NUMBER = /\p{Nd}+(?:[.,:٫٬]\p{Nd}+|[ \u00a0\u202f\u2009'’]\p{Nd}{3}(?!\p{Nd}))*/gu;

/**
 * The digits of a number in any script. Unicode sets each script's digits in a row from zero to nine.
 * @param {string} number
 */
function digitsOf(number) {
  const digits = [...number].filter((character) => DIGIT.test(character));
  return digits
    .map((digit) => {
      const code = digit.codePointAt(0) ?? 0;
      let value = 0;
      while (DIGIT.test(String.fromCodePoint(code - value - 1))) value++;
      return value % 10;
    })
    .join("");
}

/**
 * The numbers of one text that the other has neither whole, as 1,000 and 1 000, nor in parts, as a date.
 * @param {string} text
 * @param {string} other
 */
function numbersOnlyIn(text, other) {
  /** @param {string} number */
  const parts = (number) => number.split(/\P{Nd}/u).map((part) => digitsOf(part).replace(/^0+(?=.)/, ""));
  const theirs = withoutTags(other).match(NUMBER) ?? [];
  const [wholes, pieces] = [new Set(theirs.map(digitsOf)), new Set(theirs.flatMap(parts))];
  return [...new Set(withoutTags(text).match(NUMBER))].filter(
    (number) => !wholes.has(digitsOf(number)) && !parts(number).every((part) => pieces.has(part)),
  );
}

/**
 * @param {string} label
 * @param {string[]} items
 */
const listed = (label, items) => (items.length ? [`${label}: ${items.join(", ")}.`] : []);

/** @param {string[]} tags */
function crossedPairs(tags) {
  /** @type {string[]} */
  const open = [];
  return tags.filter((tag) => {
    const opener = tag.replace("⟦/", "⟦");
    if (/^⟦\d+⟧$/.test(tag) && tags.includes(tag.replace("⟦", "⟦/"))) open.push(tag);
    return opener !== tag && tags.includes(opener) && open.pop() !== opener;
  });
}

/** @type {Record<string, (subject: Subject) => string[]>} */
const CHECKS = {
  tags({ text, unit }) {
    const [expected, present] = [expectedTags(unit), tagsOf(text)];
    return [
      ...listed("Missing tags", lacking(expected, present).map(tagLabel)),
      ...listed("Extra tags", lacking(present, expected).map(tagLabel)),
      ...listed(
        "Tags that close in the wrong place",
        lacking(crossedPairs(present), crossedPairs(expected)).map(tagLabel),
      ),
    ];
  },
  numbers: ({ text, unit: { source } }) =>
    source === undefined
      ? []
      : [
          ...listed("Numbers missing from the translation", numbersOnlyIn(source, text)),
          ...listed("Numbers that the source does not have", numbersOnlyIn(text, source)),
        ],
  terms: ({ text, unit, glossary }) =>
    glossary
      .unusedIn(text, unit.source)
      .map((term) => `The glossary has “${term.target}” for “${term.source}”.`),
  "forbidden-terms": ({ text, unit, glossary }) =>
    listed("Forbidden terms", [
      ...new Set(glossary.forbiddenIn(text, unit.source).map((hit) => hit.term.target)),
    ]),
  length: ({ text, unit: { max_length } }) =>
    max_length !== undefined && lengthOf(text) > max_length
      ? [`The translation has ${lengthOf(text)} characters; the limit is ${max_length}.`]
      : [],
  untranslated: ({ text, unit }) =>
    text.trim() === unit.source?.trim() && /\p{L}{2}/u.test(withoutTags(text))
      ? ["The translation is the same as the source."]
      : [],
  "double-spaces": ({ text, unit }) =>
    / {2}/.test(text) && !/ {2}/.test(unit.source ?? "") ? ["There are two spaces in a row."] : [],
};

/** @param {string} text */
export const lengthOf = (text) => codePoints(withoutMarkers(text).normalize());

/**
 * @param {Subject} subject
 * @returns {Finding[]}
 */
export function check(subject) {
  const { text, unit } = subject;
  if (!withoutMarkers(text).trim() && withoutMarkers(unit.source ?? unit.mt ?? "").trim()) {
    return [{ id: "empty", message: "The translation is empty." }];
  }
  return Object.entries(CHECKS).flatMap(([id, run]) => run(subject).map((message) => ({ id, message })));
}

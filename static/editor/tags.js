/** Inline tags (`⟦1⟧`, `⟦/1⟧`, `⟦2/⟧`) and a program's placeholders (`{name}`, `%s`, `<b>`), shown as chips. */

import { make } from "./dom.js";

/** @import { Unit } from "./types.js" */

const MARKER = /⟦(?:\/\d+|\d+\/?)⟧/;
const PLACEHOLDER = /\{\{ ?[\w.]+ ?\}\}|\$?\{[\w.]+\}|(?<!\d)%(?:\d+\$|\(\w+\))?[sd](?!\p{L})/u;
/** Only HTML's own names, since `<your name>` is text; and no tag that holds text to translate. */
const HTML =
  /<\/?(?:a|b|br|code|div|em|h[1-6]|hr|i|img|kbd|li|ol|p|small|span|strong|su[bp]|u|ul|\d{1,2})(?:\s+(?!alt=|title=)[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*\/?>/;
const TAG = new RegExp(`${MARKER.source}|${PLACEHOLDER.source}|${HTML.source}`, "gu");
const MARKERS = new RegExp(MARKER, "g");

/** @param {string} text */
export const findTags = (text) =>
  Array.from(text.matchAll(TAG), ({ 0: tag, index }) => ({ tag, from: index, to: index + tag.length }));

/** @param {string} text */
export const tagsOf = (text) => text.match(TAG) ?? /** @type {string[]} */ ([]);

/** @param {string} text */
export const withoutMarkers = (text) => text.replace(MARKERS, "");

/** @param {string} text */
export const withoutTags = (text) => text.replace(TAG, " ");

/**
 * The tags that a translation should have. Where the source is hidden, the MT stands in for it.
 * @param {Unit} unit
 */
export const expectedTags = (unit) => tagsOf(unit.source ?? unit.mt ?? "");

/**
 * Those of `wanted` that `present` does not account for, counting repeats.
 * @param {string[]} wanted
 * @param {string[]} present
 */
export function lacking(wanted, present) {
  const left = [...present];
  return wanted.filter((item) => {
    const at = left.indexOf(item);
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}

/** @param {string} tag */
export const tagLabel = (tag) =>
  MARKER.test(tag) ? tag.slice(1, -1) : tag.replace(/(?<=^<\w+)\s.*=.*>/s, " …>");

/**
 * @param {string} tag
 * @param {string} [markup] What it stands for.
 */
export function chip(tag, markup) {
  const shape = /^⟦\//.test(tag) ? "closes" : /^⟦\d+⟧/.test(tag) ? "opens" : "alone";
  const element = make("span", { className: `chip ${shape}` }, make("bdi", { dir: "ltr" }, tagLabel(tag)));
  if (markup || tagLabel(tag).endsWith("…>")) element.title = markup ?? tag;
  element.dataset.tag = tag;
  return element;
}

/**
 * A text with its chips, and with other stretches marked.
 * @param {string} text
 * @param {Unit["tags"]} [markup]
 * @param {{from: number, to: number}[]} [marks]
 */
export function rich(text, markup, marks = []) {
  const nodes = document.createDocumentFragment();
  /** @type {{from: number, to: number, tag?: string}[]} */
  const spans = [...findTags(text), ...marks].sort((a, b) => a.from - b.from);
  let at = 0;
  for (const { from, to, tag } of spans) {
    if (from < at) continue;
    nodes.append(
      text.slice(at, from),
      tag ? chip(tag, markup?.[tag]) : make("mark", {}, text.slice(from, to)),
    );
    at = to;
  }
  nodes.append(text.slice(at));
  return nodes;
}

/** The translator's own changes against the MT, word by word. For the eye only: the server measures. */

import { make } from "./dom.js";
import { findTags, rich } from "./tags.js";

/** Past so many pairs of words, the middle is shown as replaced whole. */
const MOST_PAIRS = 4_000_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** @param {string} text */
function words(text) {
  /** @param {string} stretch */
  const split = (stretch) => Array.from(segmenter.segment(stretch), ({ segment }) => segment);
  let at = 0;
  const found = findTags(text).flatMap(({ tag, from, to }) => {
    const before = split(text.slice(at, from));
    at = to;
    return [...before, tag];
  });
  return [...found, ...split(text.slice(at))];
}

/**
 * @param {string} before
 * @param {string} after
 */
export function difference(before, after) {
  const [old, now] = [words(before), words(after)];
  const shown = document.createDocumentFragment();
  if (old.length * now.length > MOST_PAIRS) {
    shown.append(make("del", {}, rich(before)), make("ins", {}, rich(after)));
    return shown;
  }
  // shared[i][j] is the length of the longest common subsequence of old from i and now from j.
  const shared = Array.from({ length: old.length + 1 }, () => new Uint16Array(now.length + 1));
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      shared[i][j] =
        old[i] === now[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const stretches = [{ same: "", removed: "", inserted: "" }];
  for (let i = 0, j = 0; i < old.length || j < now.length; ) {
    const last = stretches[stretches.length - 1];
    if (old[i] === now[j]) {
      const changed = last.removed || last.inserted;
      // A space between two changed words is part of one change.
      if (changed && old[i] === " " && old[i + 1] !== now[j + 1]) {
        last.removed += " ";
        last.inserted += " ";
      } else if (changed) stretches.push({ same: old[i], removed: "", inserted: "" });
      else last.same += old[i];
      i++;
      j++;
    } else if (j === now.length || (i < old.length && shared[i + 1][j] >= shared[i][j + 1]))
      last.removed += old[i++];
    else last.inserted += now[j++];
  }
  for (const { same, removed, inserted } of stretches) {
    shown.append(
      rich(same),
      removed && make("del", {}, rich(removed)),
      inserted && make("ins", {}, rich(inserted)),
    );
  }
  return shown;
}

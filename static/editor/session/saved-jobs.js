/** The personal links that the translator has chosen to keep in this browser. */

import { field } from "../dom.js";
import { browserNotes } from "../web-storage.js";

const NOTE = "jobs";

/** @returns {string[]} Their paths. */
export const savedJobs = () => browserNotes.read(NOTE) ?? [];

/**
 * @param {string} path
 * @param {boolean} isSaved
 */
export function saveJob(path, isSaved) {
  const others = savedJobs().filter((other) => other !== path);
  browserNotes.write(NOTE, isSaved ? [...others, path] : others);
}

/** Nothing is kept unasked, since the next person at a shared computer would get the link. @param {string} link */
export function offerToSaveJob(link) {
  const box = field("keep-job");
  if (!box) return;
  box.checked = savedJobs().includes(link);
  box.onchange = () => saveJob(link, box.checked);
}

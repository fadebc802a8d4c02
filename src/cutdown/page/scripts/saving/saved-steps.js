// The steps that led to the cut as `cutdown edit` has saved it, so that Undo outlasts a reload.
import { pastOf, undoingsOf } from "#page/saving/undoings.js";

/** The address is that of one run. Another would refuse sources and music that it never saw. */
const KEY = `cutdown steps ${location.pathname}`;

/**
 * @param {string} version That of the file which holds the edit.
 * @param {Edit} edit
 * @param {Edit[]} past
 */
export function keepSteps(version, edit, past) {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ version, undoings: undoingsOf(edit, past) }));
  } catch {
    // Storage is full or turned off. The cut is saved all the same.
  }
}

/**
 * @param {string} version
 * @param {Edit} edit
 * @returns {Edit[]} None, if the file has changed since.
 */
export function keptSteps(version, edit) {
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    return kept.version === version ? pastOf(edit, kept.undoings) : [];
  } catch {
    return []; // there are none, or storage is turned off
  }
}

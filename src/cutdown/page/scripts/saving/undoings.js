// The steps of Undo as patches, which are small enough for the browser to keep.
import { layOut } from "#page/model/sources.js";

/** A browser allows about five million for all drafts together. */
const MOST_STEP_CHARACTERS = 300_000;

/**
 * What makes one edit of another: for each part that differs, its value or a splice of it.
 * @typedef {Record<string, {value: unknown} | {from: number, count: number, entries: unknown[]}>}
 *   Patch
 */

/** @param {string} name @param {any} part */
export const toStored = (name, part) => (name === "sources" ? [...part.values()] : part);
/** @param {string} name @param {any} stored */
const fromStored = (name, stored) => (name === "sources" ? layOut(stored) : stored);

/**
 * A cut from the server is all new objects, though most of them are as they were.
 * @param {unknown} one
 * @param {unknown} other
 */
const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** @param {unknown[]} old @param {unknown[]} wanted */
function spliceBetween(old, wanted) {
  const most = Math.min(old.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(old[head], wanted[head])) head += 1;
  while (head + tail < most && isSame(old.at(-1 - tail), wanted.at(-1 - tail))) tail += 1;
  const entries = wanted.slice(head, wanted.length - tail);
  return { from: head, count: old.length - head - tail, entries };
}

/** @param {string} name @param {unknown} old @param {unknown} wanted */
function differs(name, old, wanted) {
  if (old === wanted) return false;
  return Array.isArray(wanted) || !isSame(toStored(name, old), toStored(name, wanted));
}

/** @param {Edit} old @param {Edit} wanted @returns {Patch} */
function patchBetween(old, wanted) {
  const changed = Object.entries(wanted).filter(([name, part]) =>
    differs(name, Reflect.get(old, name), part),
  );
  return Object.fromEntries(
    changed.map(([name, part]) => [
      name,
      Array.isArray(part)
        ? spliceBetween(Reflect.get(old, name), part)
        : { value: toStored(name, part) },
    ]),
  );
}

/** @param {Edit} old @param {Patch} patch @returns {Edit} */
export function patched(old, patch) {
  const parts = Object.entries(patch).map(([name, change]) => [
    name,
    "value" in change
      ? fromStored(name, change.value)
      : Reflect.get(old, name).toSpliced(change.from, change.count, ...change.entries),
  ]);
  return { ...old, ...Object.fromEntries(parts) };
}

/** For each edit, the patch that undoes it, as JSON. @type {WeakMap<Edit, string>} */
const known = new WeakMap();

/**
 * As many as fit, the latest first.
 * @param {Edit} edit
 * @param {Edit[]} past The edits that led to it, the earliest first.
 * @returns {Patch[]}
 */
export function undoingsOf(edit, past) {
  const found = [];
  let [later, characters] = [edit, 0];
  for (const earlier of past.toReversed()) {
    const text = known.get(later) ?? JSON.stringify(patchBetween(later, earlier));
    known.set(later, text);
    characters += text.length;
    if (characters > MOST_STEP_CHARACTERS) break;
    found.push(JSON.parse(text));
    later = earlier;
  }
  return found;
}

/** @param {Edit} edit @param {Patch[]} undoings @returns {Edit[]} The earliest first. */
export function pastOf(edit, undoings) {
  const edits = [edit];
  for (const patch of undoings) edits.unshift(patched(edits[0], patch));
  return edits.slice(0, -1);
}

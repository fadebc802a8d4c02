// The browser's own copy of the edits and of the steps to them, which outlasts a reload.
import { layOut } from "#page/model/sources.js";

/** These can run to megabytes, so they are kept only once an edit has changed them. */
const LARGE_PARTS = ["transcript", "rest", "sources"];
/** A browser allows about five million for all drafts together. */
const MOST_STEP_CHARACTERS = 300_000;

/**
 * What makes one edit of another: for each part that differs, its value or a splice of it.
 * @typedef {Record<string, {value: unknown} | {from: number, count: number, entries: unknown[]}>}
 *   Patch
 */

/** @param {string} name @param {any} part */
const toStored = (name, part) => (name === "sources" ? [...part.values()] : part);
/** @param {string} name @param {any} stored */
const fromStored = (name, stored) => (name === "sources" ? layOut(stored) : stored);

/** @param {unknown[]} old @param {unknown[]} wanted */
function spliceBetween(old, wanted) {
  const most = Math.min(old.length, wanted.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === wanted[head]) head += 1;
  while (head + tail < most && old.at(-1 - tail) === wanted.at(-1 - tail)) tail += 1;
  const entries = wanted.slice(head, wanted.length - tail);
  return { from: head, count: old.length - head - tail, entries };
}

/** @param {Edit} old @param {Edit} wanted @returns {Patch} */
function patchBetween(old, wanted) {
  const changed = Object.entries(wanted).filter(([name, part]) => part !== Reflect.get(old, name));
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
function patched(old, patch) {
  const parts = Object.entries(patch).map(([name, change]) => [
    name,
    "value" in change
      ? fromStored(name, change.value)
      : Reflect.get(old, name).toSpliced(change.from, change.count, ...change.entries),
  ]);
  return { ...old, ...Object.fromEntries(parts) };
}

export class Draft {
  /** Whether the browser has refused to keep the latest edits. */
  failed = false;
  #key;
  #session;
  /** The edit that the page opened with. */
  #opening;
  /** The large parts that have never differed from the opening's. */
  #untouched = new Set(LARGE_PARTS);
  /** For each edit, the patch that undoes it, as JSON. @type {WeakMap<Edit, string>} */
  #undoings = new WeakMap();

  /** @param {PageData} data @param {App["session"]} session */
  constructor(data, session) {
    this.#key = `cutdown ${data.identity}`;
    this.#session = session;
    this.#opening = session.edit;
    session.changed.listen(() => {
      for (const name of this.#untouched) {
        const isSame = Reflect.get(session.edit, name) === Reflect.get(this.#opening, name);
        if (!isSame) this.#untouched.delete(name);
      }
    });
  }

  /** @returns {{edit: Edit, past: Edit[], note: string} | undefined} */
  read() {
    try {
      const { parts, undoings, note } = JSON.parse(localStorage.getItem(this.#key) ?? "");
      const edit = patched(this.#opening, parts);
      const edits = [edit];
      for (const patch of undoings) edits.unshift(patched(edits[0], patch));
      const entries = Object.values(edit).filter(Array.isArray).flat();
      if (entries.some(({ source }) => source && !edit.sources.has(source))) return undefined;
      return { edit, past: [this.#opening, ...edits.slice(0, -1)], note };
    } catch {
      return undefined; // there is none, or storage is turned off
    }
  }

  /** @param {string} note Whatever its saver needs to remember with the edits. */
  write(note) {
    const kept = Object.entries(this.#session.edit).filter(([name]) => !this.#untouched.has(name));
    const parts = Object.fromEntries(
      kept.map(([name, part]) => [name, { value: toStored(name, part) }]),
    );
    const undoings = this.#latestUndoings().map((text) => JSON.parse(text));
    try {
      localStorage.setItem(this.#key, JSON.stringify({ parts, undoings, note }));
      this.failed = false;
    } catch {
      this.failed = true;
      this.clear(); // an older draft must not pass for this one
    }
  }

  clear() {
    try {
      localStorage.removeItem(this.#key);
    } catch {
      // Storage is turned off, so there is nothing to clear.
    }
  }

  /** @param {() => void} listener Called when another tab has written it. */
  onChangeElsewhere(listener) {
    addEventListener("storage", ({ key }) => key === this.#key && listener());
  }

  /** As many as fit, the latest first. The step back to the opening needs none. */
  #latestUndoings() {
    const found = [];
    let [later, characters] = [this.#session.edit, 0];
    for (const earlier of this.#session.past.toReversed()) {
      if (earlier === this.#opening) break;
      const text = this.#undoings.get(later) ?? JSON.stringify(patchBetween(later, earlier));
      this.#undoings.set(later, text);
      characters += text.length;
      if (characters > MOST_STEP_CHARACTERS) break;
      found.push(text);
      later = earlier;
    }
    return found;
  }
}

// The browser's own copy of the edits and of the steps to them, which outlasts a reload.
import { pastOf, patched, toStored, undoingsOf } from "#page/saving/undoings.js";

/** These can run to megabytes, so they are kept only once an edit has changed them. */
const LARGE_PARTS = ["transcript", "rest", "sources"];

export class Draft {
  /** Whether the browser has refused to keep the latest edits. */
  failed = false;
  #key;
  #session;
  /** The edit that the page opened with. */
  #opening;
  /** The large parts that have never differed from the opening's. */
  #untouched = new Set(LARGE_PARTS);
  /** The first step of Undo, where every page opens with the same edit. @type {Edit[]} */
  #fixedPast;

  /** @param {PageData} data @param {App["session"]} session */
  constructor(data, session) {
    this.#key = `cutdown ${data.identity}`;
    this.#session = session;
    this.#opening = session.edit;
    this.#fixedPast = data.server ? [] : [session.edit];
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
      const entries = Object.values(edit).filter(Array.isArray).flat();
      if (entries.some(({ source }) => source && !edit.sources.has(source))) return undefined;
      return { edit, past: [...this.#fixedPast, ...pastOf(edit, undoings)], note };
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
    const { edit, past } = this.#session;
    const undoings = undoingsOf(
      edit,
      past.filter((step) => !this.#fixedPast.includes(step)),
    );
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
}

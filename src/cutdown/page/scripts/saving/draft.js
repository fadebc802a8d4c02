// The browser's own copy of the edits, which outlasts a reload.
import { openCut, toCutFile } from "#page/model/cut-file.js";

export class Draft {
  /** Whether the browser has refused to keep the latest edits. */
  failed = false;
  #key;

  /** @param {PageData} data */
  constructor(data) {
    this.#key = `cutdown ${data.identity}`;
  }

  /** @returns {{edit: Edit, note: string} | undefined} */
  read() {
    try {
      const { note, ...described } = JSON.parse(localStorage.getItem(this.#key) ?? "");
      return { edit: openCut(described), note };
    } catch {
      return undefined; // there is none, or storage is turned off
    }
  }

  /** @param {Edit} edit @param {string} note Whatever its saver needs to remember with it. */
  write(edit, note) {
    try {
      localStorage.setItem(
        this.#key,
        JSON.stringify({
          cut: toCutFile(edit),
          sources: [...edit.sources.values()],
          isTennis: edit.isTennis,
          formats: edit.formats,
          note,
        }),
      );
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

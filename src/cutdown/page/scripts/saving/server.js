// Saving through `cutdown edit`: each edit goes to the cut file, unless that has changed on disk.
import { toCutFile } from "#page/model/cut-file.js";
import { Signal } from "#page/model/signal.js";
import { CONFLICT, ask } from "#page/requests.js";
import { Draft } from "#page/saving/draft.js";
import { keepSteps, keptSteps } from "#page/saving/saved-steps.js";

/** Steps that follow this closely are saved together. */
const SAVE_DELAY_MILLISECONDS = 400;
const WATCH_MILLISECONDS = 2000;
/** Left in the tab's history, to tell the page why it was reloaded. */
export const CHANGED_ON_DISK = "changed on disk";

export class ServerSaver {
  changed = new Signal();
  /** Whether the file has changed on disk while this page had edits of its own. */
  conflict = false;
  /** Why the last attempt failed. @type {string | undefined} */
  problem;
  /** The edit that the file holds, and the file's version with it. */
  #saved;
  #version;
  #draft;
  #parts;
  /** Requests take their turns, so that each knows the version that the last one made. */
  #queue = Promise.resolve();
  /** @type {number | undefined} */
  #timer;
  /** The next page may have been made before the last save, and then needs the draft. */
  #isLeaving = false;

  /** @param {Pick<App, "data" | "session">} parts @param {string} version */
  constructor(parts, version) {
    const { data, session } = parts;
    this.#parts = parts;
    this.#saved = session.edit;
    this.#version = version;
    this.#draft = new Draft(data, session);
    session.changed.listen(() => this.#saveSoon());
    const draft = this.#draft.read();
    if (draft) {
      this.#version = draft.note;
      session.resume(draft);
      this.save();
    } else {
      session.resume({ edit: session.edit, past: keptSteps(version, session.edit) });
    }
    setInterval(() => this.#inTurn(() => this.#watch()), WATCH_MILLISECONDS);
    addEventListener("beforeunload", (event) => {
      if (this.status.saved) return;
      this.#isLeaving = true;
      this.save();
      if (this.#draft.failed || this.problem || this.conflict) event.preventDefault();
    });
  }

  get status() {
    if (this.#parts.session.edit === this.#saved) return { text: "Saved", saved: true };
    return { text: this.conflict || this.problem ? "Not saved" : "Saving…", saved: false };
  }

  /**
   * @param {boolean} [overwrite] Replace a file that has changed. The server keeps a copy of it.
   */
  save(overwrite = false) {
    clearTimeout(this.#timer);
    return this.#inTurn(async () => {
      const { session } = this.#parts;
      const { edit, past } = session;
      if (edit === this.#saved) return;
      const cut = toCutFile(edit);
      this.#version = (await ask("PUT", "cut", { cut, version: this.#version, overwrite })).version;
      this.#saved = edit;
      this.conflict = false;
      keepSteps(this.#version, edit, past);
      if (session.edit === edit && !this.#isLeaving) this.#draft.clear();
      else this.#draft.write(this.#version);
    });
  }

  /** Give up this page's edits for what is on disk. */
  loadFromDisk() {
    this.#saved = this.#parts.session.edit;
    this.#draft.clear();
    history.replaceState(CHANGED_ON_DISK, "");
    location.reload();
  }

  #saveSoon() {
    this.#isLeaving = false;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), SAVE_DELAY_MILLISECONDS);
    if (this.status.saved) this.#draft.clear();
    else this.#draft.write(this.#version);
    this.changed.emit();
  }

  async #watch() {
    const { version } = await ask("GET", "version");
    if (this.status.saved) {
      if (version !== this.#version) this.loadFromDisk();
    } else if (!this.conflict) {
      this.save(); // whatever stopped the last attempt may have passed
    }
  }

  /** @param {() => Promise<void>} request */
  #inTurn(request) {
    this.#queue = this.#queue
      .then(request)
      .then(() => {
        if (this.status.saved) this.problem = undefined;
      })
      .catch((/** @type {import("#page/requests.js").ServerError} */ error) => {
        if (error.status === CONFLICT) this.conflict = true;
        else this.problem = error.message;
      })
      .then(() => this.changed.emit());
    return this.#queue;
  }
}

// Asks Cutdown for what a page cannot do itself: fitting the clips to music, and finding subjects.
import { toCutFile } from "#page/model/cut-file.js";
import { filmOf } from "#page/model/film.js";
import { Signal } from "#page/model/signal.js";
import { ask } from "#page/saving/server.js";
import { followTask } from "#page/saving/task.js";

const ROUTE = "finishing";
/** A clip that is being trimmed is followed only once it has rested so long. */
const REST_MILLISECONDS = 500;

/** @param {Edit} edit @param {Span} clip */
function keyOf(edit, { source, start_seconds: start, end_seconds: end }) {
  return `${filmOf(edit).shape} ${start} ${end} ${source}`;
}

export class Engine {
  changed = new Signal();
  /** What the user is waiting for, in words. @type {string | undefined} */
  doing;
  /** @type {TaskStatus["stages"]} */
  stages = [];
  /** What went wrong, or was warned of, the last time. */
  trouble = "";
  /** The crops that a render would give to clips that have none. */
  /** @type {Map<string, Clip["focus"]>} */
  #foreseen = new Map();
  #work = new AbortController();
  /** @type {number | undefined} */
  #timer;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.isThere = app.data.server !== null;
    if (this.isThere) app.session.changed.follow(() => this.#foreseeSoon());
  }

  /** @param {Clip} clip The focus that it will have in the film, as far as is known. */
  focusOf(clip) {
    const { edit } = this.#app.session;
    return clip.focus ?? (edit.finishing.crop ? this.#foreseen.get(keyOf(edit, clip)) : null);
  }

  /** @param {Clip} clip Whether a render will give it a crop that cannot be shown yet. */
  awaitsFocus(clip) {
    const { edit } = this.#app.session;
    return Boolean(edit.finishing.crop) && !clip.focus && !this.#foreseen.has(keyOf(edit, clip));
  }

  /**
   * Take a step, have Cutdown finish what it gives, and make the two one step to undo.
   * @param {string} doing
   * @param {(edit: Edit) => Edit} step
   * @param {File | string} [music] To fit the clips to: a new file, or the cut's name for one.
   * @returns {Promise<boolean>} Whether it was done.
   */
  async finish(doing, step, music) {
    const { session, apply } = this.#app;
    const signal = this.#begin(doing);
    try {
      const track = music instanceof File ? await upload(music, signal) : music;
      // An edit that was made in the meantime must not be lost.
      for (let edit; edit !== session.edit;) {
        edit = session.edit;
        const stepped = step(edit);
        const finished = await this.#ask(stepped, track, signal);
        if (edit !== session.edit) continue;
        apply({ edit: withResult(stepped, finished) });
        break;
      }
      return true;
    } catch (error) {
      if (!signal.aborted) this.trouble = /** @type {Error} */ (error).message;
      return false;
    } finally {
      if (!signal.aborted) this.#end();
    }
  }

  cancel() {
    this.#work.abort();
    ask("DELETE", ROUTE).catch(() => {}); // a server that has gone has nothing to cancel
    this.#end();
  }

  /** @param {string} trouble */
  refuse(trouble) {
    this.trouble = trouble;
    this.changed.emit();
  }

  /** @param {string} [doing] */
  #begin(doing) {
    clearTimeout(this.#timer);
    this.#work.abort();
    this.#work = new AbortController();
    if (doing) this.trouble = "";
    this.doing = doing;
    this.stages = [];
    this.changed.emit();
    return this.#work.signal;
  }

  #end() {
    this.doing = undefined;
    this.changed.emit();
    this.#foreseeSoon();
  }

  /**
   * @param {Edit} edit
   * @param {string | undefined} music
   * @param {AbortSignal} signal
   * @returns {Promise<CutFile>}
   */
  async #ask(edit, music, signal) {
    signal.throwIfAborted();
    const first = await ask("POST", ROUTE, { cut: toCutFile(edit), music });
    const last = await followTask(ROUTE, first, ({ stages }) => {
      if (signal.aborted) return;
      this.stages = stages;
      this.changed.emit();
    });
    signal.throwIfAborted();
    if (last.state !== "done" || last.number !== first.number)
      throw new Error(last.error ?? "It was cancelled in another window.");
    const warnings = last.messages.filter((message) => message.isWarning);
    if (this.doing) this.trouble = warnings.map((message) => message.text).join(" ");
    return /** @type {{cut: CutFile}} */ (last.result).cut;
  }

  #foreseeSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#foresee(), REST_MILLISECONDS);
  }

  /** Clips that are added later get their crop only in the render, and must be shown with it. */
  async #foresee() {
    const { edit } = this.#app.session;
    const clips = edit.clips.filter((clip) => this.awaitsFocus(clip));
    if (this.doing || !clips.length) return;
    const signal = this.#begin();
    try {
      const finished = await this.#ask({ ...edit, clips }, undefined, signal);
      for (const clip of finished.clips) this.#foreseen.set(keyOf(edit, clip), clip.focus);
    } catch (error) {
      if (!signal.aborted) this.trouble = /** @type {Error} */ (error).message;
    }
    this.changed.emit();
  }
}

/** @param {File} file @param {AbortSignal} signal @returns {Promise<string>} Its name in the cut. */
async function upload(file, signal) {
  const { source } = await ask("POST", `music?${new URLSearchParams({ name: file.name })}`, file);
  signal.throwIfAborted();
  return source;
}

// Asks Cutdown for what a page cannot do itself: fitting the clips to music, and finding subjects.
import { toCutFile } from "#page/model/cut-file.js";
import { filmOf } from "#page/model/film.js";
import { withFinishedCut } from "#page/model/finishing.js";
import { Signal } from "#page/model/signal.js";
import { ask, followTask } from "#page/requests.js";

const ROUTE = "finishing";
/** A clip that is being trimmed is followed only once it has rested so long. */
const REST_MILLISECONDS = 500;

/** @param {Edit} edit @param {Span} clip */
function keyOf(edit, { source, start_seconds: start, end_seconds: end }) {
  return `${filmOf(edit).shape} ${start} ${end} ${source}`;
}

export class Engine {
  changed = new Signal();
  /** @type {TaskStatus["stages"]} */
  stages = [];
  /** What there is to say of the last piece of work. @type {TaskMessage[]} */
  messages = [];
  /**
   * The crops that a render would give to clips that have none.
   * @type {Map<string, Clip["focus"]>}
   */
  #foreseen = new Map();
  /** What the user has asked for, in words and in turn. @type {string[]} */
  #waiting = [];
  #queue = Promise.resolve();
  /** New work waits for a cancellation, which could otherwise arrive later and cancel it too. */
  #cancelling = Promise.resolve();
  #work = new AbortController();
  /** @type {number | undefined} */
  #timer;
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    this.isThere = app.data.server !== null;
    if (this.isThere) app.session.changed.follow(() => this.#followEdit());
    app.session.undone.listen(() => this.tell([]));
  }

  /** What the user is waiting for, if anything. */
  get doing() {
    return this.#waiting.at(0);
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
   */
  finish(doing, step, music) {
    if (!this.doing) this.#abandonWork(); // nobody is waiting for what `#foresee` began
    const { signal } = this.#work;
    this.#waiting.push(doing);
    this.tell([]);
    this.#queue = this.#queue.then(async () => {
      await this.#attempt(signal, () => this.#take(step, music, signal));
      if (!signal.aborted) this.#waiting.shift();
      this.changed.emit();
      this.#foreseeSoon();
    });
  }

  cancel() {
    this.#cancelling = ask("DELETE", ROUTE).catch(() => {}); // a server that has gone does no work
    this.#abandonWork();
    this.changed.emit();
  }

  /** @param {string | undefined} text */
  warn(text) {
    this.tell(text ? [{ text, isWarning: true }] : []);
  }

  /** @param {TaskMessage[]} messages */
  tell(messages) {
    this.messages = messages;
    this.changed.emit();
  }

  #abandonWork() {
    this.#work.abort();
    this.#work = new AbortController();
    this.#queue = Promise.resolve();
    this.#waiting = [];
    this.stages = [];
  }

  /** @param {AbortSignal} signal @param {() => Promise<void>} work */
  async #attempt(signal, work) {
    try {
      await work();
    } catch (error) {
      if (!signal.aborted) this.warn(/** @type {Error} */ (error).message);
    }
  }

  /**
   * @param {(edit: Edit) => Edit} step
   * @param {File | string | undefined} music
   * @param {AbortSignal} signal
   */
  async #take(step, music, signal) {
    const { session, apply } = this.#app;
    signal.throwIfAborted();
    const track = music instanceof File ? await upload(music) : music;
    let edit, stepped, finished;
    // An edit that is made in the meantime must not be lost.
    do {
      edit = session.edit;
      stepped = step(edit);
      finished = await this.#ask(stepped, track, signal);
    } while (edit !== session.edit);
    apply({ edit: withFinishedCut(stepped, finished) });
  }

  /**
   * @param {Edit} edit
   * @param {string | undefined} music
   * @param {AbortSignal} signal
   * @returns {Promise<CutFile>}
   */
  async #ask(edit, music, signal) {
    await this.#cancelling;
    signal.throwIfAborted();
    const first = await ask("POST", ROUTE, { cut: toCutFile(edit), music });
    const last = await followTask(ROUTE, first, ({ stages }) => {
      if (signal.aborted) return;
      this.stages = stages;
      this.changed.emit();
    });
    signal.throwIfAborted();
    if (last.state !== "done") throw new Error(last.error ?? "It was cancelled in another window.");
    if (this.doing) this.messages = last.messages;
    return /** @type {{cut: CutFile}} */ (last.result).cut;
  }

  #followEdit() {
    // What was said of the last fit, such as that every cut is on a beat, may no longer hold.
    if (!this.doing) this.messages = this.messages.filter((message) => message.isWarning);
    this.changed.emit();
    this.#foreseeSoon();
  }

  #foreseeSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#foresee(), REST_MILLISECONDS);
  }

  /** Clips that are added later get their crop only in the render, and must be shown with it. */
  async #foresee() {
    const { edit } = this.#app.session;
    if (this.doing || !edit.clips.some((clip) => this.awaitsFocus(clip))) return;
    this.#abandonWork();
    const { signal } = this.#work;
    await this.#attempt(signal, async () => {
      const finished = await this.#ask(edit, undefined, signal);
      for (const clip of finished.clips) this.#foreseen.set(keyOf(edit, clip), clip.focus);
    });
    this.changed.emit();
  }
}

/** @param {File} file @returns {Promise<string>} Its name in the cut. */
async function upload(file) {
  const { source } = await ask("POST", `music?${new URLSearchParams({ name: file.name })}`, file);
  return source;
}

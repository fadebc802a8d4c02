// The cut as it stands, the steps that led to it, and the label that the page is narrowed to.
import { labelCounts, playlistFor } from "#page/model/labels.js";
import { Signal } from "#page/model/signal.js";

const MOST_UNDO_STEPS = 500;

/** @typedef {{edit: Edit, show?: number}} Step An edit, and the clip to show on returning to it. */

export class Session {
  /** Emitted when the edit or the filter changes. */
  changed = new Signal();
  /** Emitted after a step is undone, when what was said of it no longer holds. */
  undone = new Signal();
  /** @type {string | undefined} */
  filter;
  /**
   * The clips that are listed and played: all of the cut's, or those of one label.
   * @type {Clip[]}
   */
  playlist;
  /** @type {Step[]} */
  #past = [];
  /** @type {Step[]} */
  #future = [];

  /** @param {Edit} edit */
  constructor(edit) {
    this.edit = edit;
    this.playlist = edit.clips;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** The edits that Undo goes back through, the earliest first. */
  get past() {
    return this.#past.map((step) => step.edit);
  }

  /**
   * Go on from where another page left off.
   * @param {{edit: Edit, past: Edit[]}} draft
   */
  resume({ edit, past }) {
    this.#past = past.map((earlier) => ({ edit: earlier }));
    this.#future = [];
    this.#become(edit);
  }

  /** @param {Edit} edit @param {number} [selected] The clip to show if this is undone. */
  commit(edit, selected) {
    if (edit === this.edit) return;
    this.#past = [...this.#past.slice(1 - MOST_UNDO_STEPS), { edit: this.edit, show: selected }];
    this.#future = [];
    this.#become(edit);
  }

  /** @returns {number | undefined} The clip that the step concerned. */
  undo() {
    if (!this.canUndo) return undefined;
    const show = this.#travel(this.#past, this.#future);
    this.undone.emit();
    return show;
  }

  /** Undo a step that was refused, so that Redo does not offer it. */
  withdraw() {
    this.#travel(this.#past, []);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  /** @param {string | undefined} label */
  narrowTo(label) {
    this.filter = label;
    this.#become(this.edit);
  }

  /** @param {Step[]} from @param {Step[]} to */
  #travel(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    to.push({ edit: this.edit, show: step.show });
    this.#become(step.edit);
    return step.show;
  }

  /** @param {Edit} edit */
  #become(edit) {
    this.edit = edit;
    if (this.filter !== undefined && !labelCounts(edit).has(this.filter)) this.filter = undefined;
    this.playlist = playlistFor(edit, this.filter);
    this.changed.emit();
  }
}

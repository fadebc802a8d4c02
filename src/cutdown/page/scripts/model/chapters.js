// A talk's chapters, and the steps that add, rename, move and remove one.
import { searchBy } from "#page/model/lookup.js";
import { sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, clock } from "#page/model/times.js";

const NEW_TITLE = "New chapter";
/** Chapters that begin nearer together could not be told apart in a list of whole seconds. */
const LEAST_APART_SECONDS = 1;

const startingIn = searchBy((/** @type {Chapter} */ chapter) => chapter.start_seconds);

/** @param {Edit} edit */
export function chaptersInOrder(edit) {
  /** @param {Chapter} chapter */
  const place = (chapter) => toTimeline(edit, startOf(chapter));
  return edit.chapters.toSorted((a, b) => place(a) - place(b));
}

/** @param {Edit} edit @param {Position} position */
export function chapterAt(edit, { source, seconds }) {
  return startingIn(edit.chapters, {
    source,
    start_seconds: 0,
    end_seconds: seconds + TOLERANCE_SECONDS,
  }).at(-1);
}

/** @param {Edit} edit @param {Chapter} chapter @param {Chapter[]} others @returns {Outcome} */
function placeAmong(edit, chapter, others) {
  const isTaken = others.some(
    (own) =>
      own.source === chapter.source &&
      Math.abs(own.start_seconds - chapter.start_seconds) < LEAST_APART_SECONDS,
  );
  if (isTaken) return { edit, note: "A chapter begins here already." };
  const chapters = chaptersInOrder({ ...edit, chapters: [...others, chapter] });
  return { edit: { ...edit, chapters } };
}

/** @param {Edit} edit @param {Position} position @returns {Outcome} */
export function addChapter(edit, { source, seconds }) {
  return placeAmong(edit, { source, start_seconds: seconds, title: NEW_TITLE }, edit.chapters);
}

/** @param {Edit} edit @param {Chapter} chapter @param {Position} position @returns {Outcome} */
export function moveChapter(edit, chapter, { source, seconds }) {
  const { name, duration } = sourceOf(edit, { source });
  if (seconds >= duration) return { edit, note: `${name} ends at ${clock(duration)}.` };
  if (source === chapter.source && seconds === chapter.start_seconds) return { edit };
  const others = edit.chapters.filter((own) => own !== chapter);
  return placeAmong(edit, { ...chapter, source, start_seconds: seconds }, others);
}

/** @param {Edit} edit @param {Chapter} chapter @param {string} text @returns {Outcome} */
export function renameChapter(edit, chapter, text) {
  const title = text.trim();
  if (!title) return { edit, note: "A chapter needs a title." };
  const chapters = edit.chapters.map((own) => (own === chapter ? { ...own, title } : own));
  return { edit: { ...edit, chapters } };
}

/**
 * Its time goes to the chapter before it, or to the next if it is its source's first.
 * @param {Edit} edit
 * @param {Chapter} chapter
 * @returns {Outcome}
 */
export function removeChapter(edit, chapter) {
  const [first, second] = chaptersInOrder(edit).filter(({ source }) => source === chapter.source);
  const heir = first === chapter ? second : undefined;
  const chapters = edit.chapters
    .filter((own) => own !== chapter)
    .map((own) => (own === heir ? { ...own, start_seconds: chapter.start_seconds } : own));
  return { edit: { ...edit, chapters } };
}

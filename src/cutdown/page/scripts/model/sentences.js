// Steps that put a sentence of the transcript in the cut, or take it out.
import { keepOut, letIn, pinned } from "#page/model/choices.js";
import { addClip, replaceClip, reshaped } from "#page/model/clips.js";
import { withNewId } from "#page/model/cut-file.js";
import { sentencesIn } from "#page/model/lookup.js";
import { sourceOf } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, frameAt, frameFrom, holds, middle } from "#page/model/times.js";

/** A silence up to this long belongs to the speech round it: it is kept or cut with the words. */
const PAUSE_SECONDS = 1.5;

/** @param {Edit} edit */
export function sentencesInCut(edit) {
  return new Set(edit.clips.flatMap((clip) => sentencesIn(edit.transcript, clip)));
}

/**
 * Ignoring case and accents.
 * @param {string} text
 */
export function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replaceAll("’", "'")
    .toLowerCase();
}

/** @param {Edit} edit @param {Span} span */
function isPause(edit, span) {
  const seconds = span.end_seconds - span.start_seconds;
  return seconds <= PAUSE_SECONDS && !sentencesIn(edit.transcript, span).length;
}

/**
 * Whether only a pause lies between two clips.
 * @param {Edit} edit
 * @param {Clip} first
 * @param {Clip} second
 */
function runsOn(edit, first, second) {
  const gap = { ...first, start_seconds: first.end_seconds, end_seconds: second.start_seconds };
  return (
    first.source === second.source &&
    first.speed === second.speed &&
    (!first.label || !second.label || first.label === second.label) &&
    gap.start_seconds <= gap.end_seconds + TOLERANCE_SECONDS &&
    isPause(edit, gap)
  );
}

/** @param {Edit} edit @param {Sentence} sentence @returns {Outcome} */
function include(edit, sentence) {
  const source = sourceOf(edit, sentence);
  const added = addClip(edit, {
    source: sentence.source,
    start_seconds: frameAt(source, sentence.start_seconds),
    end_seconds: frameFrom(source, sentence.end_seconds),
  });
  if (added.edit === edit) return added;
  const clips = [...added.edit.clips];
  const place = clips.findIndex((clip) => clip.pageId === added.show);
  // The later join comes first, as it leaves the earlier one's place as it was.
  for (const at of [place, place - 1]) {
    const [first, second] = [clips[at], clips[at + 1]];
    if (!first || !second || !runsOn(edit, first, second)) continue;
    const older = first.pageId === added.show ? second : first;
    const ends = { start_seconds: first.start_seconds, end_seconds: second.end_seconds };
    clips.splice(at, 2, reshaped(edit, { ...second, ...first, ...older }, ends));
  }
  return { edit: { ...letIn(added.edit, sentence), clips } };
}

/** @param {Edit} edit @param {Clip} clip @param {Sentence} sentence @returns {Edit} */
function cutOut(edit, clip, sentence) {
  const source = sourceOf(edit, sentence);
  const before = reshaped(edit, clip, { end_seconds: frameAt(source, sentence.start_seconds) });
  const after = reshaped(edit, clip, { start_seconds: frameFrom(source, sentence.end_seconds) });
  const kept = [before, after].filter((part) => !isPause(edit, part));
  const parts = kept.length === 2 ? [before, withNewId(after)] : kept;
  const gone = { ...clip, start_seconds: before.end_seconds, end_seconds: after.start_seconds };
  return replaceClip(keepOut(edit, [gone]), clip, parts.map(pinned));
}

/** @param {Edit} edit @param {Sentence} sentence @returns {Outcome} */
export function toggleSentence(edit, sentence) {
  const centre = { source: sentence.source, seconds: middle(sentence) };
  const showing = edit.clips.filter((clip) => holds(clip, centre));
  if (!showing.length) return include(edit, sentence);
  return { edit: showing.reduce((result, clip) => cutOut(result, clip, sentence), edit) };
}

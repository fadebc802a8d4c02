// Steps that put a sentence of the transcript in the cut, or take it out.
import { keepOut, letIn, pinned } from "#page/model/decisions.js";
import { addClip, replaceClip, reshaped } from "#page/model/clips.js";
import { frameAt, frameFrom, grainOf } from "#page/model/frames.js";
import { withNewId } from "#page/model/ids.js";
import { overlapping } from "#page/model/lookup.js";
import { sourceOf } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, middle } from "#page/model/times.js";
import { wordsHeard, wordsInCut, wordsOf } from "#page/model/words.js";

/** A silence up to this long belongs to the speech round it: it is kept or cut with the words. */
const PAUSE_SECONDS = 1.5;

/** @param {Edit} edit @param {Position} position */
export function sentenceAt(edit, { source, seconds }) {
  const time = seconds + TOLERANCE_SECONDS;
  return overlapping(edit.transcript, { source, start_seconds: time, end_seconds: time }).at(-1);
}

/**
 * Subtitles may run on past the end of their video.
 * @param {Edit} edit
 * @param {Sentence} sentence
 */
function audibleCount(edit, sentence) {
  const { duration } = sourceOf(edit, sentence);
  if (sentence.end_seconds <= duration) return wordsOf(sentence).words.length;
  return wordsHeard(sentence, { ...sentence, end_seconds: duration }).length;
}

/**
 * How much of a sentence is in the cut, from 0 to 1, by its words.
 * @param {Edit} edit
 * @param {Sentence} sentence
 */
export function shareInCut(edit, sentence) {
  const count = wordsInCut(edit).get(sentence)?.size;
  return count ? Math.min(1, count / audibleCount(edit, sentence)) : 0;
}

/**
 * Whether only a pause lies between two clips.
 * @param {Edit} edit
 * @param {Clip} first
 * @param {Clip} second
 */
function runsOn(edit, first, second) {
  const gap = { ...first, start_seconds: first.end_seconds, end_seconds: second.start_seconds };
  const seconds = gap.end_seconds - gap.start_seconds;
  if (first.source !== second.source || seconds < -TOLERANCE_SECONDS) return false;
  const isPause =
    seconds <= PAUSE_SECONDS &&
    !overlapping(edit.clips, gap).length &&
    !overlapping(edit.transcript, gap).some((own) => wordsHeard(own, gap).length);
  return (
    isPause &&
    (first.speed ?? 1) === (second.speed ?? 1) &&
    (!first.label || !second.label || first.label === second.label)
  );
}

/**
 * Make one clip of a new one and those that it runs on from and into.
 * @param {Edit} edit
 * @param {number} pageId
 * @returns {Edit}
 */
function joinNeighbours(edit, pageId) {
  const clips = [...edit.clips];
  const place = clips.findIndex((clip) => clip.pageId === pageId);
  let joined = clips[place];
  // The later join comes first, as it leaves the earlier one's place as it was.
  for (const at of [place, place - 1]) {
    const [first, second] = [clips[at], clips[at + 1]];
    if (!first || !second || !runsOn(edit, first, second)) continue;
    const older = first.pageId === pageId ? second : first;
    const ends = { start_seconds: first.start_seconds, end_seconds: second.end_seconds };
    joined = reshaped(edit, { ...second, ...first, ...older }, ends);
    clips.splice(at, 2, pinned(joined));
  }
  return { ...letIn(edit, joined), clips };
}

/**
 * Every frame in which some of a sentence is heard.
 * @param {Source} grain
 * @param {Sentence} sentence
 * @returns {Span}
 */
function framesOf(grain, { source, start_seconds: start, end_seconds: end }) {
  return { source, start_seconds: frameAt(grain, start), end_seconds: frameFrom(grain, end) };
}

/** @param {Edit} edit @param {Sentence} sentence @returns {Outcome} */
function include(edit, sentence) {
  const source = sourceOf(edit, sentence);
  if (!audibleCount(edit, sentence)) {
    return { edit, note: `This is not heard in ${source.name}, so it cannot be put in the cut.` };
  }
  const span = framesOf(grainOf(source), sentence);
  // Each turn fills one of the gaps that the cut has within the sentence.
  for (let filled = edit; ;) {
    const { edit: added, show } = addClip(filled, span);
    if (show === undefined) return { edit: filled };
    filled = joinNeighbours(added, show);
  }
}

/**
 * The frames of a sentence, less any in which a sentence that stays is heard.
 * @param {Edit} edit
 * @param {Sentence} sentence
 * @returns {Span}
 */
function removableSpan(edit, sentence) {
  const source = sourceOf(edit, sentence);
  const grain = grainOf(source);
  const centre = middle({
    ...sentence,
    end_seconds: Math.min(sentence.end_seconds, source.duration),
  });
  const span = framesOf(grain, sentence);
  for (const other of overlapping(edit.transcript, span)) {
    if (other === sentence || !wordsInCut(edit).has(other)) continue;
    // One that is spoken right across it cannot be spared, and is then shown as partly in.
    if (other.end_seconds <= centre) {
      span.start_seconds = Math.max(span.start_seconds, frameFrom(grain, other.end_seconds));
    } else if (other.start_seconds >= centre) {
      span.end_seconds = Math.min(span.end_seconds, frameAt(grain, other.start_seconds));
    }
  }
  return span;
}

/** @param {Edit} edit @param {Sentence} sentence @returns {Outcome} */
function exclude(edit, sentence) {
  const gone = removableSpan(edit, sentence);
  if (gone.end_seconds <= gone.start_seconds) {
    return { edit, note: "This is too short to cut out from between its neighbours." };
  }
  /** @param {Clip} part */
  const isWorthKeeping = (part) =>
    part.end_seconds - part.start_seconds > PAUSE_SECONDS ||
    (part.end_seconds - part.start_seconds > TOLERANCE_SECONDS &&
      overlapping(edit.transcript, part).some(
        (other) => other !== sentence && wordsInCut(edit).has(other),
      ));
  let result = edit;
  for (const clip of overlapping(edit.clips, gone)) {
    const before = reshaped(edit, clip, { end_seconds: gone.start_seconds });
    const after = reshaped(edit, clip, { start_seconds: gone.end_seconds });
    const kept = [before, after].filter(isWorthKeeping);
    const parts = kept.length === 2 ? [before, withNewId(after)] : kept;
    result = replaceClip(parts.reduce(letIn, keepOut(result, [clip])), clip, parts.map(pinned));
  }
  return { edit: result };
}

/**
 * Take out a sentence of which most is in the cut, and otherwise put all of it in.
 * @param {Edit} edit
 * @param {Sentence} sentence
 * @returns {Outcome}
 */
export function toggleSentence(edit, sentence) {
  return shareInCut(edit, sentence) >= 0.5 ? exclude(edit, sentence) : include(edit, sentence);
}

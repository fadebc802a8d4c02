// What each file of a join gives to the film, and the best of what it has not given.
import { NEW_CLIP_SECONDS, addClip, insertClip } from "#page/model/clips.js";
import { sentencesIn } from "#page/model/lookup.js";
import { lengthOf } from "#page/model/sources.js";
import { clamp, holds, middle } from "#page/model/times.js";

/** A longer stretch of one score is a whole visit or passage, and its middle will do. */
const LONGEST_SECONDS = 10;
/** Scores are stored to three places. */
const SAME_SCORE = 0.0005;

/** How many seconds of the film come from each source that gives any. @param {Edit} edit */
export function secondsBySource(edit) {
  /** @type {Map<string, number>} */
  const seconds = new Map();
  for (const clip of edit.clips) {
    seconds.set(clip.source, (seconds.get(clip.source) ?? 0) + lengthOf(edit, clip));
  }
  return seconds;
}

/**
 * The best stretch of a source that is neither shown nor dropped. If all the rest was dropped, the
 * best of that, since the user asks for this very file.
 * @param {Edit} edit
 * @param {Source} source
 * @returns {Span | undefined}
 */
export function bestMoment(edit, source) {
  const own = (/** @type {Span} */ span) => span.source === source.key;
  const shown = edit.clips.filter(own);
  const moment =
    bestOutside(edit, source, [...shown, ...edit.droppedClips.filter(own)]) ??
    bestOutside(edit, source, shown);
  if (!moment) return undefined;
  const sentences = sentencesIn(edit.transcript, moment);
  return {
    source: source.key,
    start_seconds: sentences.at(0)?.start_seconds ?? moment.start_seconds,
    end_seconds: Math.min(source.duration, sentences.at(-1)?.end_seconds ?? moment.end_seconds),
  };
}

/** @param {Edit} edit @param {Source} source @param {Span[]} taken */
function bestOutside(edit, source, taken) {
  if (source.isPhoto) {
    const photo = { source: source.key, start_seconds: 0, end_seconds: NEW_CLIP_SECONDS };
    return taken.length ? undefined : photo;
  }
  const { seconds, scores } = curveOf(edit, source);
  const stretches = freeStretches(source, taken);
  const free = seconds.map((time) =>
    stretches.find((span) => holds(span, { source: source.key, seconds: time })),
  );
  const top = Math.max(...scores.filter((_, at) => free[at]));
  const isTop = (/** @type {number} */ at) => free[at] && scores[at] >= top - SAME_SCORE;
  const first = seconds.findIndex((_, at) => isTop(at));
  const room = free[first];
  if (!room) return undefined;
  let stop = first;
  while (isTop(stop) && free[stop] === room) stop += 1;
  const best = { ...room, start_seconds: seconds[first] };
  best.end_seconds = Math.min(room.end_seconds, seconds[stop] ?? Infinity);
  const most = top > 0 ? LONGEST_SECONDS : NEW_CLIP_SECONDS;
  const length = clamp(best.end_seconds - best.start_seconds, NEW_CLIP_SECONDS, most);
  const start = clamp(middle(best) - length / 2, room.start_seconds, room.end_seconds - length);
  return { ...room, start_seconds: start, end_seconds: Math.min(room.end_seconds, start + length) };
}

/** A source without a curve is alike throughout. @param {Edit} edit @param {Source} source */
function curveOf({ rest }, { key, duration }) {
  const curve = rest.importance?.find(({ source, seconds }) => source === key && seconds.length);
  const seconds = Array.from({ length: Math.ceil(duration) }, (_, at) => at);
  return curve ?? { seconds, scores: seconds.map(() => 0) };
}

/**
 * Those that could make a clip. A file that is shorter than a clip should be counts whole.
 * @param {Source} source
 * @param {Span[]} taken
 */
function freeStretches({ key, duration }, taken) {
  const least = Math.min(duration, NEW_CLIP_SECONDS / 2);
  const end = { start_seconds: duration, end_seconds: duration };
  const stretches = [];
  let start = 0;
  for (const span of [...taken.toSorted((a, b) => a.start_seconds - b.start_seconds), end]) {
    if (span.start_seconds - start >= least) {
      stretches.push({ source: key, start_seconds: start, end_seconds: span.start_seconds });
    }
    start = Math.max(start, span.end_seconds);
  }
  return stretches;
}

/**
 * A runner-up at the best moment is taken as it is, as the editor has placed its ends.
 * @param {Edit} edit
 * @param {Source} source
 * @returns {Outcome}
 */
export function addBestMoment(edit, source) {
  const moment = bestMoment(edit, source);
  if (!moment) return { edit, note: `All of ${source.name} is in the cut.` };
  const position = { source: source.key, seconds: middle(moment) };
  const runnerUp = edit.candidates.find((clip) => holds(clip, position));
  if (!runnerUp) return addClip(edit, moment);
  const candidates = edit.candidates.filter((clip) => clip !== runnerUp);
  return insertClip({ ...edit, candidates }, runnerUp);
}

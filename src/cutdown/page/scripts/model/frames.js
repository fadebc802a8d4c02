// Where a source's frames begin, and so where it can be cut.
import { TOLERANCE_SECONDS, clamp } from "#page/model/times.js";

/** As in index.py: the renderer cuts into a frame that is held for longer than this. */
const HELD_SECONDS = 0.25;
/** How finely the page cuts a photo, or a source whose frames are all held. */
const FINE_SECONDS = 0.01;

/**
 * A source as it can be cut: on its frames, unless they are so far apart that a word would be lost.
 * @param {Source} source
 * @returns {Source}
 */
export function grainOf(source) {
  const isFree = source.frame > HELD_SECONDS || source.isPhoto;
  return isFree ? { ...source, frame: FINE_SECONDS, firstFrame: 0, frameMarks: null } : source;
}

/**
 * The stretch of evenly spaced frames that holds a time: when it begins, and how long each lasts.
 * @param {Source} source
 * @param {number} seconds
 */
function stretchAt({ frameMarks, firstFrame, frame }, seconds) {
  if (!frameMarks || seconds < firstFrame) return { origin: firstFrame, step: frame };
  let [low, high] = [0, frameMarks.length - 1];
  while (high - low > 1) {
    const half = (low + high) >> 1;
    if (frameMarks[half][1] <= seconds) low = half;
    else high = half;
  }
  const [[first, origin], [stop, end]] = [frameMarks[low], frameMarks[high]];
  return { origin, step: (end - origin) / (stop - first) };
}

/**
 * The same, but that a held frame is divided into parts of about the usual length.
 * @param {Source} source
 * @param {number} seconds
 */
function gridAt(source, seconds) {
  const { origin, step } = stretchAt(source, seconds);
  const parts = isHeld(step) ? Math.max(1, Math.round(step / source.frame)) : 1;
  return { origin, step: step / parts };
}

/** @param {number} frameSeconds */
function isHeld(frameSeconds) {
  return frameSeconds > HELD_SECONDS + 1e-9;
}

/** @param {Source} source @param {number} seconds @param {(frames: number) => number} round */
function onFrame(source, seconds, round) {
  const { origin, step } = gridAt(source, seconds);
  const time = clamp(origin + round((seconds - origin) / step) * step, 0, source.duration);
  return Math.round(time * 1e6) / 1e6;
}

/** @param {Source} source @param {number} seconds */
export function nearestFrame(source, seconds) {
  return onFrame(source, seconds, Math.round);
}

/**
 * When the frame that is on screen began.
 * @param {Source} source
 * @param {number} seconds
 */
export function frameAt(source, seconds) {
  return onFrame(source, seconds + TOLERANCE_SECONDS, Math.floor);
}

/**
 * The first frame at or after a time.
 * @param {Source} source
 * @param {number} seconds
 */
export function frameFrom(source, seconds) {
  return onFrame(source, seconds - TOLERANCE_SECONDS, Math.ceil);
}

/**
 * How far it is from a frame to the next, or to the one before. That is negative.
 * @param {Source} source
 * @param {number} seconds
 * @param {number} direction 1 or -1.
 */
export function frameStep(source, seconds, direction) {
  return direction * gridAt(source, seconds + 2 * direction * TOLERANCE_SECONDS).step;
}

/**
 * How much of its source a span shows once it is rendered, as in export/playlist.py.
 * @param {Source} source
 * @param {Span} span
 */
export function renderedSeconds(source, span) {
  const [start, end] = [span.start_seconds, span.end_seconds].map((own) => cutAt(source, own));
  if (end > start) return end - start;
  // No frame begins within it, so it shows the one that it begins in.
  const { step } = stretchAt(source, span.start_seconds);
  return Math.abs(start - span.start_seconds) > TOLERANCE_SECONDS
    ? start - span.start_seconds
    : step;
}

/**
 * Where the renderer cuts for a time: at the next frame, unless the one on screen is held.
 * @param {Source} source
 * @param {number} seconds
 */
function cutAt(source, seconds) {
  const early = seconds - TOLERANCE_SECONDS;
  if (early < source.firstFrame) return isHeld(source.firstFrame) ? seconds : source.firstFrame;
  const { origin, step } = stretchAt(source, early);
  const next = origin + Math.ceil((early - origin) / step) * step;
  // A photo's duration here is only its room on the timeline.
  return Math.min(isHeld(step) ? seconds : next, source.isPhoto ? Infinity : source.duration);
}

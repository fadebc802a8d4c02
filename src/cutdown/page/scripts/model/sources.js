// The sources, laid end to end as the timeline shows them.
import { frameFrom, frameStep, grainOf, renderedSeconds } from "#page/model/frames.js";
import { clamp } from "#page/model/times.js";

/** @param {Omit<Source, "offset">[]} described */
export function layOut(described) {
  /** @type {Map<string, Source>} */
  const sources = new Map();
  let offset = 0;
  for (const source of described) {
    sources.set(source.key, { ...source, offset });
    offset += source.duration;
  }
  return sources;
}

/** @param {Edit} edit @param {{source: string}} entry */
export function sourceOf(edit, entry) {
  return /** @type {Source} */ (edit.sources.get(entry.source));
}

/** @param {Edit} edit */
export function totalSeconds(edit) {
  return [...edit.sources.values()].reduce((sum, source) => sum + source.duration, 0);
}

/** @param {Edit} edit @param {Position} position */
export function toTimeline(edit, position) {
  return sourceOf(edit, position).offset + position.seconds;
}

/** @param {Edit} edit @param {number} seconds @returns {Position} */
export function fromTimeline(edit, seconds) {
  const sources = [...edit.sources.values()];
  const source = sources.findLast(({ offset }) => offset <= seconds) ?? sources[0];
  const lastFrame = Math.max(0, source.duration - source.frame);
  return { source: source.key, seconds: clamp(seconds - source.offset, 0, lastFrame) };
}

/** @param {Span | Chapter} span @returns {Position} */
export function startOf(span) {
  return { source: span.source, seconds: span.start_seconds };
}

/** @param {CutEvent} event @returns {Position} */
export function peakOf(event) {
  return { source: event.source, seconds: event.peak_seconds };
}

/**
 * Source by source, in time.
 * @param {Edit} edit
 * @param {CutEvent[]} events
 */
export function inOrder(edit, events) {
  return events.toSorted((a, b) => toTimeline(edit, peakOf(a)) - toTimeline(edit, peakOf(b)));
}

/** @param {Edit} edit @param {Span} span @returns {Position} */
export function lastFrameOf(edit, span) {
  const source = grainOf(sourceOf(edit, span));
  const end = frameFrom(source, span.end_seconds);
  const seconds = end + frameStep(source, end, -1);
  return { source: span.source, seconds: Math.max(span.start_seconds, seconds) };
}

/**
 * How long a clip plays once it is rendered, in whole frames.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function lengthOf(edit, clip) {
  return renderedSeconds(sourceOf(edit, clip), clip) / (clip.speed ?? 1);
}

/** @param {Edit} edit @param {Clip[]} clips */
export function totalLength(edit, clips) {
  return clips.reduce((sum, clip) => sum + lengthOf(edit, clip), 0);
}

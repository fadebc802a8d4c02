// What the user has decided, which choosing again respects: clips that stay, and spans that stay out.
import { TOLERANCE_SECONDS } from "#page/model/times.js";

/** @param {Clip} clip @returns {Clip} */
export function pinned(clip) {
  return { ...clip, pinned: true };
}

/** @param {Clip} clip @returns {Clip} */
export function unmoved({ moved, ...clip }) {
  return clip;
}

/**
 * A clip without a score was not Cutdown's choice, so choosing again keeps that too.
 * @param {Clip} clip
 */
export function isPinned(clip) {
  return Boolean(clip.pinned) || typeof clip.score !== "number";
}

/** @param {Edit} edit @param {Clip} clip @returns {Outcome} */
export function togglePin(edit, clip) {
  const wasPinned = isPinned(clip);
  const toggled = { ...unmoved(clip), pinned: !wasPinned, score: clip.score ?? 0 };
  return {
    edit: { ...edit, clips: edit.clips.with(edit.clips.indexOf(clip), toggled) },
    note: wasPinned
      ? "Unpinned. Choosing again may change it."
      : "Pinned. It stays as it is when the rest is chosen again.",
  };
}

/**
 * What is left of some spans when another is taken from them.
 * @param {Span[]} spans
 * @param {Span} taken
 */
function less(spans, taken) {
  return spans.flatMap((span) => {
    const overlaps =
      span.source === taken.source &&
      span.start_seconds < taken.end_seconds &&
      taken.start_seconds < span.end_seconds;
    if (!overlaps) return [span];
    const before = { ...span, end_seconds: taken.start_seconds };
    const after = { ...span, start_seconds: taken.end_seconds };
    return [before, after].filter((own) => own.end_seconds - own.start_seconds > TOLERANCE_SECONDS);
  });
}

/** @param {Edit} edit @param {Span[]} spans @returns {Edit} */
export function keepOut(edit, spans) {
  const bare = spans.map(({ source, start_seconds, end_seconds }) => ({
    source,
    start_seconds,
    end_seconds,
  }));
  return { ...edit, droppedClips: [...bare.reduce(less, edit.droppedClips), ...bare] };
}

/**
 * Forget that a span was dropped, as it is in the cut again.
 * @param {Edit} edit
 * @param {Span} span
 * @returns {Edit}
 */
export function letIn(edit, span) {
  return { ...edit, droppedClips: less(edit.droppedClips, span) };
}

// A photo is shown for a time, and has no start to trim. The timeline gives it room to grow.
import { pinned } from "#page/model/decisions.js";
import { withoutFocus } from "#page/model/focus.js";
import { layOut, sourceOf } from "#page/model/sources.js";
import { clamp } from "#page/model/times.js";

const [LEAST_SECONDS, MOST_SECONDS] = [0.2, 60];
/** What a photo takes up on the timeline, unless it is shown for longer. */
const ROOM_SECONDS = 5;

/**
 * @param {Omit<Source, "offset">[]} sources
 * @param {Span[]} clips
 */
export function withRoomForPhotos(sources, clips) {
  /** @type {Map<string, number>} */
  const longest = new Map();
  for (const { source, end_seconds: end } of clips) {
    longest.set(source, Math.max(end, longest.get(source) ?? 0));
  }
  return sources.map((own) =>
    own.isPhoto ? { ...own, duration: Math.max(ROOM_SECONDS, longest.get(own.key) ?? 0) } : own,
  );
}

/**
 * A photo that was left out moves within its own shape. A cropped film needs another move, which
 * Cutdown makes for a clip that has none.
 * @param {Edit} edit
 * @param {Clip} clip One that is about to be added.
 */
export function readyForCrop(edit, clip) {
  if (!edit.finishing.crop || clip.pinned || !sourceOf(edit, clip).isPhoto) return clip;
  const keepsOwnShape = clip.focus?.every(([, , , width, height]) => width === height);
  return keepsOwnShape ? withoutFocus(clip) : clip;
}

/**
 * Its slow move takes the new time too.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {number} wanted Seconds.
 * @returns {Outcome}
 */
export function showPhotoFor(edit, clip, wanted) {
  const seconds = clamp(Math.round(wanted * 100) / 100, LEAST_SECONDS, MOST_SECONDS);
  const note = wanted > MOST_SECONDS ? `A photo shows for ${MOST_SECONDS} s at most.` : undefined;
  if (seconds === clip.end_seconds) return { edit, note };
  const shown = pinned({ ...clip, start_seconds: 0, end_seconds: seconds });
  const scale = seconds / clip.end_seconds;
  if (clip.focus) shown.focus = clip.focus.map(([time, ...box]) => [time * scale, ...box]);
  const clips = edit.clips.with(edit.clips.indexOf(clip), shown);
  const sources =
    seconds > sourceOf(edit, clip).duration
      ? layOut(withRoomForPhotos([...edit.sources.values()], [...clips, ...edit.candidates]))
      : edit.sources;
  return { edit: { ...edit, clips, sources }, note, show: clip.pageId };
}

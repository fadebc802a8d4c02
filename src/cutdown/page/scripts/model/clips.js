// Steps that shape clips. None of them makes footage play twice, unless it is a replay.
import { keepOut, letIn, pinned, unmoved } from "#page/model/decisions.js";
import { grainOf, nearestFrame } from "#page/model/frames.js";
import { withNewId } from "#page/model/ids.js";
import { eventsIn, overlapping } from "#page/model/lookup.js";
import { readyForCrop, showPhotoFor } from "#page/model/photos.js";
import { sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, clamp, clock, holds, middle } from "#page/model/times.js";
import { textIn } from "#page/model/words.js";

/** How long a clip is when only one of its ends has been chosen. */
export const NEW_CLIP_SECONDS = 3;

/**
 * A slowed clip shows again what another clip has shown.
 * @param {Clip} clip
 */
export function isReplay(clip) {
  return (clip.speed ?? 1) < 1;
}

/** @param {Clip[]} clips @param {Position} position */
export function clipAt(clips, position) {
  const found = clips.filter((clip) => holds(clip, position));
  return found.find((clip) => !isReplay(clip)) ?? found.at(0);
}

/** @param {Edit} edit @param {Clip} clip @param {Clip[]} replacements @returns {Edit} */
export function replaceClip(edit, clip, replacements) {
  return { ...edit, clips: edit.clips.flatMap((other) => (other === clip ? replacements : other)) };
}

/**
 * A clip with new ends, and the words that are now spoken in it. If it no longer holds the event
 * that it is named after, it loses that label.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {Partial<Span>} ends
 * @returns {Clip}
 */
export function reshaped(edit, clip, ends) {
  const changed = { ...clip, ...ends };
  /** @param {Clip} own */
  const holdsNamesake = (own) =>
    [edit.events, edit.droppedEvents].some((events) =>
      eventsIn(events, own).some((event) => event.label === clip.label),
    );
  if (holdsNamesake(clip) && !holdsNamesake(changed)) changed.label = null;
  const wholeSource = { source: clip.source, start_seconds: 0, end_seconds: Infinity };
  if (!overlapping(edit.transcript, wholeSource).length) return changed;
  return { ...changed, text: textIn(edit, changed) || null };
}

/**
 * How far a span can grow before it meets a clip or an end of its source.
 * @param {Edit} edit
 * @param {Span} span
 * @returns {Span}
 */
export function roomAround(edit, span) {
  let start = 0;
  let end = sourceOf(edit, span).duration;
  for (const clip of edit.clips) {
    if (clip.source !== span.source || isReplay(clip)) continue;
    if (clip.end_seconds <= span.start_seconds + TOLERANCE_SECONDS) {
      start = Math.max(start, clip.end_seconds);
    } else if (clip.start_seconds >= span.end_seconds - TOLERANCE_SECONDS) {
      end = Math.min(end, clip.start_seconds);
    }
  }
  return { source: span.source, start_seconds: start, end_seconds: end };
}

/**
 * The longest part of a span that no clip shows yet.
 * @param {Edit} edit
 * @param {Span} span
 */
function longestFreePart(edit, span) {
  const taken = overlapping(edit.clips, span).filter((clip) => !isReplay(clip));
  const afterAll = { start_seconds: Infinity, end_seconds: Infinity };
  let longest = { start_seconds: 0, end_seconds: 0 };
  let start = span.start_seconds;
  for (const clip of [...taken, afterAll]) {
    const end = Math.min(clip.start_seconds, span.end_seconds);
    if (end - start > longest.end_seconds - longest.start_seconds) {
      longest = { start_seconds: start, end_seconds: end };
    }
    start = Math.max(start, clip.end_seconds);
  }
  return longest;
}

/**
 * Whether the cut shows all of a clip that was left out, by way of others.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function isCovered(edit, clip) {
  const free = longestFreePart(edit, clip);
  const least = grainOf(sourceOf(edit, clip)).frame / 2;
  return !isReplay(clip) && free.end_seconds - free.start_seconds < least;
}

/**
 * Just after the clip that precedes it in the source, and that one's replays. A replay goes
 * among those of the clip that it repeats.
 * @param {Edit} edit
 * @param {Clip} clip
 */
function placeFor(edit, clip) {
  const centre = { source: clip.source, seconds: middle(clip) };
  const time = toTimeline(edit, isReplay(clip) ? centre : startOf(clip));
  let latest = -Infinity;
  let place = 0;
  edit.clips.forEach((other, index) => {
    const otherTime = toTimeline(edit, startOf(other));
    if (!isReplay(other) && latest <= otherTime && otherTime <= time) {
      latest = otherTime;
      place = index + 1;
    }
  });
  /** @param {Clip} other */
  const comesFirst = (other) =>
    isReplay(other) && (!isReplay(clip) || middle(other) < middle(clip));
  while (place < edit.clips.length && comesFirst(edit.clips[place])) place += 1;
  return place;
}

/**
 * Put a clip in the cut, less what the cut already shows.
 * @param {Edit} edit
 * @param {Clip} clip
 * @returns {Outcome}
 */
export function insertClip(edit, clip) {
  if (isCovered(edit, clip)) return { edit, note: "That is already in the cut." };
  const free = isReplay(clip) ? clip : longestFreePart(edit, clip);
  const whole = free.start_seconds === clip.start_seconds && free.end_seconds === clip.end_seconds;
  const shortened = whole ? clip : reshaped(edit, clip, free);
  const fitted = pinned(unmoved(readyForCrop(edit, shortened)));
  const decided = isReplay(clip) ? edit : letIn(edit, fitted);
  return {
    edit: {
      ...decided,
      clips: edit.clips.toSpliced(placeFor(edit, fitted), 0, fitted),
    },
    show: clip.pageId,
    note: whole ? undefined : "The clip stops at its neighbour, so that nothing plays twice.",
  };
}

/** @param {Edit} edit @param {Span} span @returns {Outcome} */
export function addClip(edit, span) {
  const source = grainOf(sourceOf(edit, span));
  if (source.isPhoto && edit.clips.some((clip) => clip.source === span.source)) {
    return { edit, note: "This photo is in the cut already." };
  }
  // A photo always shows from its start.
  const shift = source.isPhoto ? span.start_seconds : 0;
  const start = nearestFrame(source, span.start_seconds - shift);
  const end = nearestFrame(source, span.end_seconds - shift);
  if (end <= start) return { edit, note: "A clip needs at least one frame." };
  const clip = withNewId({ source: span.source, start_seconds: start, end_seconds: end });
  return insertClip(edit, reshaped(edit, clip, {}));
}

/**
 * Add a clip that starts, or ends, at a moment which is in no clip.
 * @param {Edit} edit
 * @param {Position} position
 * @param {Edge} edge
 * @returns {Outcome}
 */
export function addClipFrom(edit, { source, seconds }, edge) {
  const here = { source, start_seconds: seconds, end_seconds: seconds };
  const room = roomAround(edit, here);
  if (edge === "start_seconds") {
    here.end_seconds = Math.min(room.end_seconds, seconds + NEW_CLIP_SECONDS);
  } else {
    here.start_seconds = Math.max(room.start_seconds, seconds - NEW_CLIP_SECONDS);
  }
  return addClip(edit, here);
}

/**
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {Edge} edge
 * @param {number} seconds
 * @returns {Outcome}
 */
export function trimClip(edit, clip, edge, seconds) {
  const source = grainOf(sourceOf(edit, clip));
  if (source.isPhoto) {
    if (edge === "end_seconds") return showPhotoFor(edit, clip, seconds);
    return { edit, note: "A photo has no start. Move its end to show it for more or less time." };
  }
  const room = roomAround(isReplay(clip) ? { ...edit, clips: [] } : edit, clip);
  const wanted = nearestFrame(source, seconds);
  const allowed = clamp(wanted, room.start_seconds, room.end_seconds);
  const trimmed = reshaped(edit, clip, { [edge]: allowed });
  if (trimmed.end_seconds - trimmed.start_seconds < source.frame / 2) {
    const note =
      edge === "start_seconds"
        ? `The start must be before the end, ${clock(clip.end_seconds, 2)}.`
        : `The end must be after the start, ${clock(clip.start_seconds, 2)}.`;
    return { edit, note };
  }
  let note;
  if (Math.abs(allowed - wanted) > TOLERANCE_SECONDS) {
    note = `Stopped at the neighbouring clip, ${clock(allowed, 2)}, so that nothing plays twice.`;
  } else if (seconds > source.duration + source.frame) {
    note = `Stopped at the end of ${source.name}, ${clock(source.duration, 2)}.`;
  }
  if (allowed === clip[edge]) return { edit, note };
  const decided = isReplay(clip) ? edit : letIn(keepOut(edit, [clip]), trimmed);
  return {
    edit: replaceClip(decided, clip, [pinned(trimmed)]),
    note,
    show: clip.pageId,
  };
}

/** @param {Edit} edit @param {Clip} clip @param {number} seconds @returns {Outcome} */
export function splitClip(edit, clip, seconds) {
  const source = grainOf(sourceOf(edit, clip));
  if (source.isPhoto) return { edit, note: "A photo cannot be split." };
  const at = nearestFrame(source, seconds);
  if (Math.min(at - clip.start_seconds, clip.end_seconds - at) < source.frame / 2) {
    return { edit, note: "Move the playhead inside the clip to split it." };
  }
  const first = reshaped(edit, clip, { end_seconds: at });
  const second = withNewId(reshaped(edit, clip, { start_seconds: at }));
  return { edit: replaceClip(edit, clip, [first, second].map(pinned)), show: second.pageId };
}

/**
 * Whether a clip was filmed between two others, which are in their own places.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {Clip | undefined} before
 * @param {Clip | undefined} after
 */
function isBetween(edit, clip, before, after) {
  if (!before || !after || before.moved || after.moved) return false;
  const [first, own, last] = [before, clip, after].map((each) => toTimeline(edit, startOf(each)));
  return first <= own && own <= last;
}

/**
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {"before" | "after"} side
 * @param {Clip} target
 * @returns {Outcome}
 */
export function moveClip(edit, clip, side, target) {
  if (clip === target) return { edit };
  const others = edit.clips.filter((other) => other !== clip);
  const place = others.indexOf(target) + (side === "after" ? 1 : 0);
  if (place === edit.clips.indexOf(clip)) return { edit };
  const [before, after] = [others[place - 1], others[place]];
  const isAsFilmed = isBetween(edit, clip, before, after);
  const placed = pinned(isAsFilmed ? unmoved(clip) : { ...clip, moved: true });
  return {
    edit: { ...edit, clips: others.toSpliced(place, 0, placed) },
    show: clip.pageId,
    note: `It now plays as clip ${place + 1}.`,
  };
}

// Which events each clip shows. It follows from the cut alone, so it is the same after a reload.
import { isReplay } from "#page/model/clips.js";
import { eventsIn } from "#page/model/lookup.js";
import { middle } from "#page/model/times.js";

/**
 * The one event that a clip is there to show: the clip has its label, or holds no other and has no
 * title. A rally of several strokes has none.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function eventOf(edit, clip) {
  const inside = [...eventsIn(edit.events, clip), ...eventsIn(edit.droppedEvents, clip)];
  if (inside.length === 1 && !clip.label) return inside[0];
  if (inside.length > 1 && edit.isByRally && !isReplay(clip)) return undefined;
  /** @param {CutEvent} event */
  const distance = (event) => Math.abs(middle(event) - middle(clip));
  const named = inside.filter((event) => event.label === clip.label);
  return named.sort((a, b) => distance(a) - distance(b)).at(0);
}

/**
 * The counted events that play in a clip. A replay is of one, whatever else it catches.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function eventsPlayedBy(edit, clip) {
  const inside = eventsIn(edit.events, clip);
  const own = isReplay(clip) && eventOf(edit, clip);
  return own ? inside.filter((event) => event === own) : inside;
}

/** @param {Edit} edit */
export function eventsInCut(edit) {
  return new Set(edit.clips.flatMap((clip) => eventsPlayedBy(edit, clip)));
}

/**
 * The clip itself, if the playlist has only a part of it.
 * @param {Clip} clip
 */
export function wholeOf(clip) {
  return clip.partOf ?? clip;
}

/**
 * A part of a clip for each of some of its events. Those that overlap hand over half-way.
 * @param {Clip} clip
 * @param {CutEvent[]} events In order.
 * @returns {Clip[]}
 */
export function partsFor(clip, events) {
  const handovers = events.slice(1).map((later, at) => {
    const halfWay = (events[at].peak_seconds + later.peak_seconds) / 2;
    return Math.min(Math.max(halfWay, later.start_seconds), events[at].end_seconds);
  });
  return events.map((event, at) => ({
    ...clip,
    start_seconds: Math.max(clip.start_seconds, event.start_seconds, handovers[at - 1] ?? 0),
    end_seconds: Math.min(clip.end_seconds, event.end_seconds, handovers[at] ?? Infinity),
    label: event.label,
    pageId: -event.pageId,
    partOf: clip,
  }));
}

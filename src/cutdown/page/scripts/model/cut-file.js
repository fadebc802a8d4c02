// From a cut file to an `Edit`, and back. Every field that the page does not know is kept.
import { spellings } from "#page/model/labels.js";
import { eventsIn } from "#page/model/lookup.js";
import { layOut } from "#page/model/sources.js";
import { middle } from "#page/model/times.js";

let lastId = 0;

/** @template {object} T @param {T} entry @returns {T & {pageId: number}} */
export function withNewId(entry) {
  lastId += 1;
  return { ...entry, pageId: lastId };
}

/**
 * A clip that has the label of an event within it is that event's.
 * @param {Clip} clip
 * @param {CutEvent[]} events
 * @returns {Clip}
 */
function withEvent(clip, events) {
  /** @param {CutEvent} event */
  const distance = (event) => Math.abs(middle(event) - middle(clip));
  const named = eventsIn(events, clip).filter((event) => event.label === clip.label);
  return { ...clip, pageEvent: named.sort((a, b) => distance(a) - distance(b)).at(0)?.pageId };
}

/** @param {DescribedCut} described @returns {Edit} */
export function openCut({ cut, sources, isTennis = false, formats = [] }) {
  const {
    clips,
    candidates = [],
    events = [],
    dropped_events: dropped = [],
    dropped_clips: droppedClips = [],
    transcript = [],
    chapters = [],
    voices = [],
    finishing = {},
    aspect = null,
    ...rest
  } = cut;
  const spell = spellings([...events, ...clips, ...candidates, ...dropped]);

  /** @template {{label?: string | null}} T @param {T} entry */
  const open = (entry) => withNewId(entry.label ? { ...entry, label: spell(entry.label) } : entry);

  const everyEvent = [...events, ...dropped].map(open);
  return {
    clips: clips.map((clip) => withEvent(open(clip), everyEvent)),
    candidates: candidates.map((clip) => withEvent(open(clip), everyEvent)),
    events: everyEvent.slice(0, events.length),
    droppedEvents: everyEvent.slice(events.length),
    otherEvents: (cut.other_events ?? []).map(withNewId),
    sources: layOut(sources),
    droppedClips,
    transcript,
    chapters,
    voices,
    finishing,
    aspect,
    rest,
    isTennis,
    formats,
  };
}

/** @param {Edit} edit @returns {CutFile} */
export function toCutFile(edit) {
  const finishing = Object.entries(edit.finishing).filter(([, value]) => value);
  const optionalLists = Object.entries({
    dropped_events: edit.droppedEvents.map(withoutId),
    dropped_clips: edit.droppedClips,
    transcript: edit.transcript,
    chapters: edit.chapters,
    voices: edit.voices,
  });
  return {
    ...edit.rest,
    clips: edit.clips.map(withoutId),
    candidates: edit.candidates.map(withoutId),
    events: edit.events.map(withoutId),
    ...Object.fromEntries(optionalLists.filter(([, entries]) => entries.length)),
    ...(finishing.length && { finishing: Object.fromEntries(finishing) }),
    ...(edit.aspect && { aspect: edit.aspect }),
  };
}

/** @deprecated Use `toCutFile`. @param {CutFile} _original @param {Edit} edit */
export function closeCut(_original, edit) {
  return toCutFile(edit);
}

/** @param {CutFile} cut @param {(key: string) => string} pathOf @returns {CutFile} */
export function withSourcePaths(cut, pathOf) {
  /** @template {{source: string}} T @param {T} entry */
  const locate = (entry) => ({ ...entry, source: pathOf(entry.source) });
  const located = { ...cut };
  for (const [name, entries] of Object.entries(cut)) {
    if (Array.isArray(entries)) located[name] = entries.map(locate);
  }
  const music = cut.finishing?.music;
  return music ? { ...located, finishing: { ...cut.finishing, music: locate(music) } } : located;
}

/** @template {{pageId: number, pageEvent?: number}} T @param {T} entry */
function withoutId({ pageId, pageEvent, ...fields }) {
  return fields;
}

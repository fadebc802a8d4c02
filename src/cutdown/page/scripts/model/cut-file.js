// From a cut file to an `Edit`, and back. Every field that the page does not know is kept.
import { isReplay } from "#page/model/clips.js";
import { withNewId, withoutId } from "#page/model/ids.js";
import { spellings } from "#page/model/labels.js";
import { eventsIn } from "#page/model/lookup.js";
import { withRoomForPhotos } from "#page/model/photos.js";
import { layOut } from "#page/model/sources.js";

/**
 * Whether a reel has a clip for each rally, and not for each stroke.
 * @param {CutFile["made_by"]} madeBy
 * @param {Clip[]} clips
 * @param {CutEvent[]} events
 */
function goesByRally(madeBy, clips, events) {
  if (madeBy?.command === "spot") return Boolean(madeBy.options?.rallies);
  return clips.some((clip) => {
    const inside = eventsIn(events, clip);
    return (
      !isReplay(clip) && inside.length > 1 && inside.every(({ label }) => label !== clip.label)
    );
  });
}

/** @param {DescribedCut} described @returns {Edit} */
export function openCut({ cut, sources, isTennis = false, formats = [] }) {
  const {
    clips,
    candidates = [],
    events = [],
    dropped_events: dropped = [],
    doubtful_events: doubtful = [],
    dropped_clips: droppedClips = [],
    transcript = [],
    chapters = [],
    voices = [],
    finishing = {},
    aspect = null,
    ...rest
  } = cut;
  const spell = spellings([...events, ...clips, ...candidates, ...dropped, ...doubtful]);

  /** @template {{label?: string | null}} T @param {T} entry */
  const open = (entry) => withNewId(entry.label ? { ...entry, label: spell(entry.label) } : entry);

  const everyEvent = [...events, ...dropped].map(open);
  const everyClip = [...clips, ...candidates].map(open);
  return {
    clips: everyClip.slice(0, clips.length),
    candidates: everyClip.slice(clips.length),
    events: everyEvent.slice(0, events.length),
    droppedEvents: everyEvent.slice(events.length),
    doubtfulEvents: doubtful.map(open),
    otherEvents: (cut.other_events ?? []).map(withNewId),
    sources: layOut(withRoomForPhotos(sources, everyClip)),
    droppedClips,
    transcript,
    chapters,
    voices,
    finishing,
    aspect,
    rest,
    isTennis,
    isByRally: goesByRally(rest.made_by, everyClip, everyEvent),
    formats,
  };
}

/** @param {Edit} edit @returns {CutFile} */
export function toCutFile(edit) {
  const finishing = Object.entries(edit.finishing).filter(([, value]) => value);
  const optionalLists = Object.entries({
    dropped_events: edit.droppedEvents.map(withoutId),
    doubtful_events: edit.doubtfulEvents.map(withoutId),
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

// Steps that drop, restore and relabel. An event is edited once, and its clip and replay follow.
import { keepOut, pinned } from "#page/model/decisions.js";
import { clipAt, insertClip, isReplay, replaceClip } from "#page/model/clips.js";
import { spellInCut } from "#page/model/labels.js";
import { eventsIn } from "#page/model/lookup.js";
import { playEvent } from "#page/model/reel.js";
import { eventOf } from "#page/model/shown.js";
import { inOrder, peakOf } from "#page/model/sources.js";
import { holds } from "#page/model/times.js";

/** @param {Edit} edit @param {Clip[]} clips @param {(CutEvent | undefined)[]} events */
function clipsOfEvents(edit, clips, events) {
  return clips.filter((clip) => events.includes(eventOf(edit, clip)));
}

/** @template T @param {T[]} entries @param {T[]} unwanted */
function without(entries, unwanted) {
  return entries.filter((entry) => !unwanted.includes(entry));
}

/** @param {Edit} edit @param {Clip[]} clips @param {CutEvent[]} events @returns {Edit} */
function drop(edit, clips, events) {
  const replays = clipsOfEvents(edit, edit.clips.filter(isReplay), events);
  const going = [...new Set([...clips, ...replays])];
  return {
    ...keepOut(edit, without(clips, clips.filter(isReplay))),
    clips: without(edit.clips, going),
    candidates: [...edit.candidates, ...going],
    events: without(edit.events, events),
    droppedEvents: [...edit.droppedEvents, ...events],
  };
}

/**
 * Drop a clip and the events that it shows. A replay goes alone.
 * @param {Edit} edit
 * @param {Clip} clip
 * @returns {Outcome}
 */
export function dropClip(edit, clip) {
  return { edit: drop(edit, [clip], isReplay(clip) ? [] : eventsIn(edit.events, clip)) };
}

/**
 * Drop an event and its replay, and its clip unless that shows others too.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @returns {Outcome}
 */
export function dropEvent(edit, event) {
  const holders = edit.clips.filter((clip) => !isReplay(clip) && holds(clip, peakOf(event)));
  const shared = holders.filter((clip) => eventsIn(edit.events, clip).length > 1);
  const misnamed = clipsOfEvents(edit, shared, [event]);
  const dropped = drop(edit, without(holders, shared), [event]);
  return {
    edit: {
      ...dropped,
      clips: dropped.clips.map((clip) =>
        misnamed.includes(clip) ? { ...clip, label: null } : clip,
      ),
      droppedEvents: [...edit.droppedEvents, { ...event, dropped_alone: true }],
    },
  };
}

/** @param {Edit} edit @param {Clip} clip @returns {Outcome} */
function takeCandidate(edit, clip) {
  const outcome = insertClip(edit, clip);
  if (outcome.edit === edit) return outcome;
  return { ...outcome, edit: { ...outcome.edit, candidates: without(edit.candidates, [clip]) } };
}

/**
 * Count events, if they were dropped, and bring back their replays.
 * @param {Edit} edit
 * @param {CutEvent[]} events
 * @returns {Edit}
 */
function withEvents(edit, events) {
  const returning = without(events, edit.events).map(({ dropped_alone, ...event }) => event);
  const replays = clipsOfEvents(edit, edit.candidates.filter(isReplay), events);
  const counted = {
    ...edit,
    events: returning.length ? inOrder(edit, [...edit.events, ...returning]) : edit.events,
    droppedEvents: without(edit.droppedEvents, events),
  };
  return replays.reduce((result, replay) => takeCandidate(result, replay).edit, counted);
}

/**
 * Add a dropped or passed-over clip, with the events that went with it. One that was dropped by
 * itself stays dropped, unless the clip is its own.
 * @param {Edit} edit
 * @param {Clip} clip
 * @returns {Outcome}
 */
export function restoreClip(edit, clip) {
  const outcome = takeCandidate(edit, clip);
  const fitted = outcome.edit.clips.find(({ pageId }) => pageId === clip.pageId);
  if (!fitted) return outcome;
  const own = eventOf(edit, fitted);
  if (isReplay(clip)) {
    const isDropped = own && edit.droppedEvents.includes(own);
    return isDropped ? { ...outcome, edit: restoreEvent(outcome.edit, own).edit } : outcome;
  }
  const dropped = eventsIn(edit.droppedEvents, fitted);
  const returning = dropped.filter((event) => event === own || !event.dropped_alone);
  const shown = [...eventsIn(edit.events, fitted), ...returning];
  return { ...outcome, edit: withEvents(outcome.edit, shown) };
}

/**
 * Count an event and play it: in the clip that it had, if it had one, or else in a new one.
 * @param {Edit} edit
 * @param {CutEvent} event One that is dropped, or that no clip shows.
 * @returns {Outcome}
 */
export function restoreEvent(edit, event) {
  const leftOut = edit.candidates.filter((clip) => !isReplay(clip) && holds(clip, peakOf(event)));
  const former = leftOut.findLast((clip) => (eventOf(edit, clip) ?? event) === event);
  const counted = withEvents(edit, [event]);
  const holder = clipAt(edit.clips, peakOf(event));
  const needsClip = former && (!holder || isReplay(holder));
  return playEvent(needsClip ? restoreClip(counted, former).edit : counted, event);
}

/** @param {Edit} edit @param {CutEvent} event @param {Partial<CutEvent>} changes @returns {Edit} */
export function changeEvent(edit, event, changes) {
  const events = edit.events.map((other) => (other === event ? { ...event, ...changes } : other));
  return { ...edit, events };
}

/**
 * A person's label is taken as certain, even if it is the one that the event had.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @param {string} typed
 * @returns {Outcome}
 */
export function relabelEvent(edit, event, typed) {
  const own = clipsOfEvents(edit, [...edit.clips, ...edit.candidates], [event]);
  const label = spellInCut(edit, typed, [event, ...own]);
  if (!label) return { edit, note: "It needs a label. Drop it if it is nothing." };
  if (event.confidence === 1 && event.label === label) return { edit };
  /** @param {Clip} clip */
  const follow = (clip) => (own.includes(clip) && clip.label ? { ...clip, label } : clip);
  return {
    edit: {
      ...changeEvent(edit, event, { label, confidence: 1 }),
      clips: edit.clips.map(follow),
      candidates: edit.candidates.map(follow),
    },
  };
}

/**
 * A stroke's clip has the stroke's label. A rally's label is only a title, however short the rally.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {string} typed
 * @returns {Outcome}
 */
export function relabelClip(edit, clip, typed) {
  const isRally = edit.isByRally && !isReplay(clip);
  const event = isRally ? undefined : eventOf(edit, clip);
  if (event && edit.events.includes(event)) return relabelEvent(edit, event, typed);
  const label = spellInCut(edit, typed, [clip]) || null;
  if (label === (clip.label ?? null)) return { edit };
  return { edit: replaceClip(edit, clip, [pinned({ ...clip, label })]) };
}

// Steps that drop, restore and relabel. An event is edited once, and its clip and replay follow.
import { keepOut, pinned } from "#page/model/choices.js";
import { insertClip, isReplay, replaceClip } from "#page/model/clips.js";
import { withNewId } from "#page/model/cut-file.js";
import { spellInCut } from "#page/model/labels.js";
import { eventsIn } from "#page/model/lookup.js";
import { sourceOf } from "#page/model/sources.js";

/** How far an event that is added by hand reaches on each side of its peak. */
const NEW_EVENT_REACH_SECONDS = 0.7;

/**
 * Dropped ones too.
 * @param {Edit} edit
 * @param {Clip} clip
 */
function everyEventIn(edit, clip) {
  return [...eventsIn(edit.events, clip), ...eventsIn(edit.droppedEvents, clip)];
}

/**
 * The one event that a clip is there to show. A rally has none.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function eventOf(edit, clip) {
  const inside = everyEventIn(edit, clip);
  return inside.length === 1 ? inside[0] : inside.find(({ pageId }) => pageId === clip.pageEvent);
}

/** @param {Edit} edit @param {Clip} clip */
function eventsShownBy(edit, clip) {
  const own = eventOf(edit, clip);
  return own ? [own] : everyEventIn(edit, clip);
}

/** @param {Edit} edit @param {Clip[]} clips @param {(CutEvent | undefined)[]} events */
function clipsOfEvents(edit, clips, events) {
  return clips.filter((clip) => events.includes(eventOf(edit, clip)));
}

/** @template T @param {T[]} entries @param {T[]} unwanted */
function without(entries, unwanted) {
  return entries.filter((entry) => !unwanted.includes(entry));
}

/**
 * Source by source, in time.
 * @param {Edit} edit
 * @param {CutEvent[]} events
 */
export function inOrder(edit, events) {
  /** @param {CutEvent} event */
  const time = (event) => sourceOf(edit, event).offset + event.peak_seconds;
  return events.toSorted((a, b) => time(a) - time(b));
}

/** @param {Edit} edit @param {Clip[]} clips @param {CutEvent[]} events @returns {Edit} */
function drop(edit, clips, events) {
  const going = [...new Set([...clips, ...clipsOfEvents(edit, edit.clips, events)])];
  return {
    ...keepOut(
      edit,
      going.filter((clip) => !isReplay(clip)),
    ),
    clips: without(edit.clips, going),
    candidates: [...edit.candidates, ...going],
    events: without(edit.events, events),
    droppedEvents: [...edit.droppedEvents, ...events],
  };
}

/** @param {Edit} edit @param {CutEvent[]} returning @returns {Edit} */
function restoreEvents(edit, returning) {
  if (!returning.length) return edit;
  const events = inOrder(edit, [...edit.events, ...returning]);
  const clips = clipsOfEvents(edit, edit.candidates, returning);
  let restored = { ...edit, events, droppedEvents: without(edit.droppedEvents, returning) };
  for (const clip of clips) restored = takeCandidate(restored, clip).edit;
  return restored;
}

/** @param {Edit} edit @param {Clip} clip @returns {Outcome} */
function takeCandidate(edit, clip) {
  const outcome = insertClip(edit, clip);
  if (outcome.edit === edit) return outcome;
  return { ...outcome, edit: { ...outcome.edit, candidates: without(edit.candidates, [clip]) } };
}

/**
 * Drop a clip and the events that it shows. A replay goes alone.
 * @param {Edit} edit
 * @param {Clip} clip
 * @returns {Outcome}
 */
export function dropClip(edit, clip) {
  const shown = isReplay(clip) ? [] : eventsShownBy(edit, clip);
  return { edit: drop(edit, [clip], without(shown, edit.droppedEvents)) };
}

/**
 * Add a dropped or passed-over clip, with its events.
 * @param {Edit} edit
 * @param {Clip} clip
 * @returns {Outcome}
 */
export function restoreClip(edit, clip) {
  const outcome = takeCandidate(edit, clip);
  if (outcome.edit === edit) return outcome;
  const shown = eventsShownBy(edit, clip);
  return { ...outcome, edit: restoreEvents(outcome.edit, without(shown, edit.events)) };
}

/** @param {Edit} edit @param {CutEvent} event @returns {Outcome} */
export function dropEvent(edit, event) {
  return { edit: drop(edit, [], [event]) };
}

/** @param {Edit} edit @param {CutEvent} event @returns {Outcome} */
export function restoreEvent(edit, event) {
  return { edit: restoreEvents(edit, [event]) };
}

/** @param {Edit} edit @param {Position} position @param {string} label @returns {Outcome} */
export function addEvent(edit, position, label) {
  const { source, seconds } = position;
  const event = withNewId({
    source,
    label,
    confidence: 1,
    peak_seconds: seconds,
    start_seconds: Math.max(0, seconds - NEW_EVENT_REACH_SECONDS),
    end_seconds: Math.min(sourceOf(edit, position).duration, seconds + NEW_EVENT_REACH_SECONDS),
  });
  return { edit: { ...edit, events: inOrder(edit, [...edit.events, event]) } };
}

/** @param {Edit} edit @param {CutEvent} event @param {Partial<CutEvent>} changes @returns {Edit} */
export function changeEvent(edit, event, changes) {
  const events = edit.events.map((other) => (other === event ? { ...event, ...changes } : other));
  return { ...edit, events };
}

/**
 * A person's label is taken as certain.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @param {string} typed
 * @returns {Outcome}
 */
export function relabelEvent(edit, event, typed) {
  const own = clipsOfEvents(edit, [...edit.clips, ...edit.candidates], [event]);
  const label = spellInCut(edit, typed, [event, ...own]);
  if (!label) return { edit, note: "It needs a label. Drop it if it is nothing." };
  if ([event, ...own].every((entry) => entry.label === label)) return { edit };
  /** @param {Clip} clip */
  const follow = (clip) => (own.includes(clip) ? { ...clip, label } : clip);
  return {
    edit: {
      ...changeEvent(edit, event, { label, confidence: 1 }),
      clips: edit.clips.map(follow),
      candidates: edit.candidates.map(follow),
    },
  };
}

/**
 * A rally's label is its title, and leaves its strokes alone.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {string} typed
 * @returns {Outcome}
 */
export function relabelClip(edit, clip, typed) {
  const event = eventOf(edit, clip);
  if (event && edit.events.includes(event)) return relabelEvent(edit, event, typed);
  const label = spellInCut(edit, typed, [clip]) || null;
  if (label === (clip.label ?? null)) return { edit };
  return { edit: replaceClip(edit, clip, [pinned({ ...clip, label })]) };
}

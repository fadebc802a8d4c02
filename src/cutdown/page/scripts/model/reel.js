// Giving an event a place in the reel, like the one that `spot` gives to those that it finds.
import { letIn, pinned } from "#page/model/decisions.js";
import { insertClip, isReplay, replaceClip, reshaped, roomAround } from "#page/model/clips.js";
import { frameAt, frameFrom, grainOf } from "#page/model/frames.js";
import { withNewId } from "#page/model/ids.js";
import { eventsIn } from "#page/model/lookup.js";
import { followsOn } from "#page/model/report.js";
import { eventOf } from "#page/model/shown.js";
import { peakOf, sourceOf } from "#page/model/sources.js";
import { holds } from "#page/model/times.js";

/** As in reel.py: a rally begins this long before its first stroke, and ends as long after. */
const RALLY_LEAD_SECONDS = 1;
const REPLAY_SPEED = 0.5;

/** @param {Edit} edit @param {CutEvent} event @param {number} lead @returns {Span} */
function framesAround(edit, event, lead) {
  const grain = grainOf(sourceOf(edit, event));
  const end = Math.max(event.end_seconds + lead, event.peak_seconds + grain.frame);
  return {
    source: event.source,
    start_seconds: frameAt(grain, Math.min(event.start_seconds - lead, event.peak_seconds)),
    end_seconds: frameFrom(grain, end),
  };
}

/** @param {Edit} edit @param {CutEvent} event */
function holderOf(edit, event) {
  return edit.clips.find((clip) => !isReplay(clip) && holds(clip, peakOf(event)));
}

/**
 * Make room for an event in the clip of another, which hands over half-way between their peaks.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @returns {Edit}
 */
function handedOver(edit, event) {
  const clip = holderOf(edit, event);
  const owner = clip?.label && eventOf(edit, clip);
  if (!clip || !owner || owner.pageId === event.pageId) return edit;
  const grain = grainOf(sourceOf(edit, event));
  const halfWay = frameFrom(grain, (owner.peak_seconds + event.peak_seconds) / 2);
  const edge = owner.peak_seconds < event.peak_seconds ? "end_seconds" : "start_seconds";
  const shorter = reshaped(edit, clip, { [edge]: halfWay });
  const losesOnlyIt =
    !holds(shorter, peakOf(event)) &&
    eventsIn(edit.events, shorter).length === eventsIn(edit.events, clip).length - 1;
  return replaceClip(edit, clip, [losesOnlyIt ? shorter : { ...clip, label: null }]);
}

/**
 * The clip of the rally that an event belongs to, if it is next to the event.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @param {Span} room
 */
function rallyBeside(edit, event, room) {
  return edit.clips.find((clip) => {
    if (isReplay(clip) || clip.source !== event.source) return false;
    const strokes = eventsIn(edit.events, clip);
    if (!strokes.length) return false;
    if (clip.end_seconds === room.start_seconds)
      return followsOn(strokes[strokes.length - 1], event);
    return clip.start_seconds === room.end_seconds && followsOn(event, strokes[0]);
  });
}

/**
 * @param {Edit} edit
 * @param {Clip} rally
 * @param {CutEvent} event
 * @returns {Outcome}
 */
function grownTo(edit, rally, event) {
  const [room, wanted] = [roomAround(edit, rally), framesAround(edit, event, 0)];
  const grown = reshaped(edit, rally, {
    start_seconds: Math.max(
      room.start_seconds,
      Math.min(rally.start_seconds, wanted.start_seconds),
    ),
    end_seconds: Math.min(room.end_seconds, Math.max(rally.end_seconds, wanted.end_seconds)),
  });
  // A rally of one stroke has that stroke's label, which would be wrong for two.
  const others = eventsIn(edit.events, rally).filter(({ pageId }) => pageId !== event.pageId);
  if (others.length === 1 && others[0].label === rally.label) grown.label = null;
  const isSame = Object.entries(grown).every(([name, own]) => Reflect.get(rally, name) === own);
  if (isSame) return { edit, show: rally.pageId };
  return { edit: replaceClip(letIn(edit, grown), rally, [pinned(grown)]), show: rally.pageId };
}

/**
 * See that a clip at full speed shows an event.
 * @param {Edit} before
 * @param {CutEvent} event
 * @returns {Outcome}
 */
function withClipFor(before, event) {
  const edit = before.isByRally ? before : handedOver(before, event);
  const holder = holderOf(edit, event);
  if (holder) return edit.isByRally ? grownTo(edit, holder, event) : { edit, show: holder.pageId };
  const instant = { ...event, start_seconds: event.peak_seconds, end_seconds: event.peak_seconds };
  const room = roomAround(edit, instant);
  const rally = edit.isByRally && rallyBeside(edit, event, room);
  if (rally) return grownTo(edit, rally, event);
  const wanted = framesAround(edit, event, edit.isByRally ? RALLY_LEAD_SECONDS : 0);
  const clip = withNewId({
    source: event.source,
    start_seconds: Math.max(room.start_seconds, wanted.start_seconds),
    end_seconds: Math.min(room.end_seconds, wanted.end_seconds),
    label: event.label,
  });
  return insertClip(edit, clip);
}

/**
 * Give an event a slowed replay, if the reel's other events have them.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @returns {Edit}
 */
function withReplayFor(edit, event) {
  const replays = edit.clips.filter(isReplay);
  const other = replays.at(0) ?? edit.candidates.find(isReplay);
  const speed = other?.speed ?? (edit.rest.made_by?.options?.slow ? REPLAY_SPEED : undefined);
  if (!speed || replays.some((own) => eventOf(edit, own)?.pageId === event.pageId)) return edit;
  const replay = withNewId({ ...framesAround(edit, event, 0), label: event.label, speed });
  return insertClip(edit, replay).edit;
}

/**
 * Give a counted event whatever it lacks of a clip and a replay.
 * @param {Edit} edit
 * @param {CutEvent} event
 * @returns {Outcome}
 */
export function playEvent(edit, event) {
  const outcome = withClipFor(edit, event);
  return { ...outcome, edit: withReplayFor(outcome.edit, event) };
}

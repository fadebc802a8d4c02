// Steps that bring a new event into the cut: one that was missed, or one that was only offered.
import { changeEvent } from "#page/model/events.js";
import { withNewId } from "#page/model/ids.js";
import { playEvent } from "#page/model/reel.js";
import { inOrder, peakOf, sourceOf } from "#page/model/sources.js";

/** How far an event that is added by hand reaches on each side of its peak, if it is the first. */
const NEW_EVENT_REACH_SECONDS = 0.7;
/** Peaks that are nearer together are the same stroke. */
const SAME_STROKE_SECONDS = 0.2;
/** A stroke this near to another is its reply, or is replied to by it. */
const REPLY_SECONDS = 2;
const OPPONENTS = new Map(
  Object.entries({ near: "far", far: "near", left: "right", right: "left" }),
);

/** @param {CutEvent[]} events @param {Position} position */
function nearestFirst(events, { source, seconds }) {
  /** @param {CutEvent} event */
  const distance = (event) => Math.abs(event.peak_seconds - seconds);
  const own = events.filter((event) => event.source === source);
  return own.sort((a, b) => distance(a) - distance(b));
}

/** @param {CutEvent[]} events @param {Position} position @param {number} seconds */
function within(events, position, seconds) {
  const [nearest] = nearestFirst(events, position);
  return nearest && Math.abs(nearest.peak_seconds - position.seconds) < seconds
    ? nearest
    : undefined;
}

/** @param {Edit} edit @param {Position} position */
function likelyPlayer(edit, position) {
  const known = [...edit.events, ...edit.otherEvents];
  const opponent = OPPONENTS.get(within(known, position, REPLY_SECONDS)?.player ?? "");
  if (opponent && known.some(({ player }) => player === opponent)) return opponent;
  return nearestFirst(known, position).at(0)?.player;
}

/**
 * The page cannot see a player, so this is the box round where they were at their nearest strokes.
 * @param {Edit} edit
 * @param {Position} position
 * @param {CutEvent["player"]} player
 * @returns {Box | undefined}
 */
function likelyBox(edit, position, player) {
  const known = nearestFirst([...edit.events, ...edit.otherEvents], position);
  const own = known.filter((event) => event.player === player);
  const boxes = own.flatMap(({ box }) => (box ? [box] : [])).slice(0, 2);
  if (!boxes.length) return undefined;
  const [left, top] = [0, 1].map((axis) => Math.min(...boxes.map((box) => box[axis])));
  const [right, bottom] = [0, 1].map((axis) =>
    Math.max(...boxes.map((box) => box[axis] + box[axis + 2])),
  );
  return [left, top, right - left, bottom - top];
}

/**
 * How far the cut's events usually reach from their peaks to one end.
 * @param {Edit} edit
 * @param {Edge} edge
 */
function usualReach({ events }, edge) {
  const reaches = events.map((event) => Math.abs(event[edge] - event.peak_seconds));
  return reaches.sort((a, b) => a - b)[Math.floor(events.length / 2)] || NEW_EVENT_REACH_SECONDS;
}

/** @param {Edit} edit @param {CutEvent} event @returns {Outcome} */
function admit(edit, event) {
  return playEvent({ ...edit, events: inOrder(edit, [...edit.events, event]) }, event);
}

/** @param {Edit} edit @param {CutEvent} event One of the doubtful ones. @returns {Outcome} */
export function acceptEvent(edit, event) {
  const doubtfulEvents = edit.doubtfulEvents.filter((other) => other !== event);
  return admit({ ...edit, doubtfulEvents }, event);
}

/** @param {Edit} edit @param {CutEvent} event One of the doubtful ones. @returns {Outcome} */
export function dismissEvent(edit, event) {
  const doubtfulEvents = edit.doubtfulEvents.filter((other) => other !== event);
  const droppedEvents = [...edit.droppedEvents, { ...event, dropped_alone: true }];
  return { edit: { ...edit, doubtfulEvents, droppedEvents } };
}

/** @param {Edit} edit @param {Position} position @param {string} label @returns {Outcome} */
export function addEvent(edit, position, label) {
  const offered = within(edit.doubtfulEvents, position, SAME_STROKE_SECONDS);
  if (offered) return acceptEvent(edit, offered);
  if (within([...edit.events, ...edit.droppedEvents], position, SAME_STROKE_SECONDS)) {
    return { edit, note: "The list has one at this moment already." };
  }
  const { source, seconds } = position;
  const player = likelyPlayer(edit, position);
  const box = likelyBox(edit, position, player);
  const { duration, frame } = sourceOf(edit, position);
  const event = withNewId({
    source,
    label,
    confidence: 1,
    // Just inside its frame, so that no rounding puts it in the clip before.
    peak_seconds: seconds + frame / 100,
    start_seconds: Math.max(0, seconds - usualReach(edit, "start_seconds")),
    end_seconds: Math.min(duration, seconds + usualReach(edit, "end_seconds")),
    ...(player && { player }),
    ...(box && { box }),
  });
  return admit(edit, event);
}

/** @param {Edit} edit @param {CutEvent} event @returns {Outcome} */
export function giveToOpponent(edit, event) {
  const player = OPPONENTS.get(event.player ?? "") ?? "near";
  // Its box is round the other player, and so would crop its still to the wrong one.
  const box = event.player ? likelyBox(edit, peakOf(event), player) : undefined;
  return { edit: changeEvent(edit, event, { player, box: box ?? event.box }) };
}

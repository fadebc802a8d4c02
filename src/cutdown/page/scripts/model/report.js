// The coach's report, worked out from the events as they stand. Its rules are rallies.py's.
import { groupBy } from "#page/model/lookup.js";
import { inOrder } from "#page/model/sources.js";

/** The longest time between two strokes of one rally. */
const RALLY_GAP_SECONDS = 5;
/** An event less sure than this is marked for a second look. */
export const DOUBTFUL_BELOW = 0.6;

/**
 * Whether a stroke goes on with the rally of the one before it.
 * @param {CutEvent} earlier
 * @param {CutEvent} later
 */
export function followsOn(earlier, later) {
  const isSoon = later.peak_seconds - earlier.peak_seconds <= RALLY_GAP_SECONDS;
  // In slow motion, strokes that are far apart still overlap.
  const overlaps = later.start_seconds <= earlier.end_seconds;
  const isServe = later.label.toLowerCase() === "serve";
  return earlier.source === later.source && (isSoon || overlaps) && !isServe;
}

/** @param {Edit} edit */
export function rallies(edit) {
  /** @type {(Span & {strokes: number})[]} */
  const found = [];
  /** @type {CutEvent | undefined} */
  let last;
  for (const event of inOrder(edit, [...edit.events, ...edit.otherEvents])) {
    const { source, start_seconds, end_seconds } = event;
    const rally = found.at(-1);
    if (rally && last && followsOn(last, event)) {
      rally.start_seconds = Math.min(rally.start_seconds, start_seconds);
      rally.end_seconds = Math.max(rally.end_seconds, end_seconds);
      rally.strokes += 1;
    } else {
      found.push({ source, start_seconds, end_seconds, strokes: 1 });
    }
    last = event;
  }
  return found;
}

/**
 * Time that two rallies share counts once.
 * @param {Span[]} spans
 */
export function secondsInPlay(spans) {
  let seconds = 0;
  for (const own of groupBy(spans, (span) => span.source).values()) {
    let countedUntil = 0;
    for (const span of own.sort((a, b) => a.start_seconds - b.start_seconds)) {
      seconds += Math.max(0, span.end_seconds - Math.max(span.start_seconds, countedUntil));
      countedUntil = Math.max(countedUntil, span.end_seconds);
    }
  }
  return seconds;
}

/**
 * A row for each label, the commonest first, and in it a count for each player.
 * @param {CutEvent[]} events
 */
export function countsByPlayer(events) {
  const players = [...new Set(events.map((event) => event.player ?? ""))].sort().reverse();
  const rows = [...groupBy(events, (event) => event.label)].map(([label, own]) => ({
    label,
    total: own.length,
    counts: players.map((player) => own.filter((event) => (event.player ?? "") === player).length),
  }));
  return { players, rows: rows.sort((a, b) => b.total - a.total) };
}

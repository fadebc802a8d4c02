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

/**
 * For each file that goes on from another: its recording's first file, and when it begins there.
 * @param {Edit} edit
 */
function placesOf({ rest: { seams = [], sources = [] } }) {
  /** @type {Map<string, Position>} */
  const places = new Map();
  for (const seam of seams) {
    const following = sources.find(({ fingerprint }) => fingerprint === seam.next_fingerprint);
    const { source, seconds } = places.get(seam.source) ?? { source: seam.source, seconds: 0 };
    if (following) places.set(following.source, { source, seconds: seconds + seam.seconds });
  }
  return places;
}

/**
 * Each is on the clock of the file that it begins in, which may end first.
 * @param {Edit} edit
 */
export function rallies(edit) {
  const places = placesOf(edit);
  /** @type {(Span & {strokes: number})[]} */
  const found = [];
  /** @type {CutEvent | undefined} */
  let last;
  for (const event of inOrder(edit, [...edit.events, ...edit.otherEvents])) {
    const place = places.get(event.source) ?? { source: event.source, seconds: 0 };
    const inRecording = {
      ...event,
      source: place.source,
      peak_seconds: event.peak_seconds + place.seconds,
      start_seconds: event.start_seconds + place.seconds,
      end_seconds: event.end_seconds + place.seconds,
    };
    const { source, start_seconds, end_seconds } = event;
    const rally = found.at(-1);
    if (rally && last && followsOn(last, inRecording)) {
      const shift = place.seconds - (places.get(rally.source)?.seconds ?? 0);
      rally.start_seconds = Math.min(rally.start_seconds, start_seconds + shift);
      rally.end_seconds = Math.max(rally.end_seconds, end_seconds + shift);
      rally.strokes += 1;
    } else {
      found.push({ source, start_seconds, end_seconds, strokes: 1 });
    }
    last = inRecording;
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

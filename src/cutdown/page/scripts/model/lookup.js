// Finds the entries within a span without going through them all, which long cuts cannot afford.
import { TOLERANCE_SECONDS, middle } from "#page/model/times.js";

/** @template T @param {T[]} entries @param {(entry: T) => string} keyOf */
export function groupBy(entries, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const entry of entries) {
    const group = groups.get(keyOf(entry)) ?? [];
    group.push(entry);
    groups.set(keyOf(entry), group);
  }
  return groups;
}

/**
 * Make a search by one time of each entry. A list is sorted once, when it is first searched.
 * @template {{source: string}} T
 * @param {(entry: T) => number} timeOf
 * @returns {(entries: T[], span: Span) => T[]}
 */
export function searchBy(timeOf) {
  /** @type {WeakMap<T[], Map<string, T[]>>} */
  const indexes = new WeakMap();

  /** @param {T[]} sorted @param {number} seconds */
  function countBefore(sorted, seconds) {
    let low = 0;
    let high = sorted.length;
    while (low < high) {
      const probe = Math.floor((low + high) / 2);
      if (timeOf(sorted[probe]) < seconds) low = probe + 1;
      else high = probe;
    }
    return low;
  }

  return (entries, span) => {
    let index = indexes.get(entries);
    if (!index) {
      const inOrder = entries.toSorted((a, b) => timeOf(a) - timeOf(b));
      index = groupBy(inOrder, (entry) => entry.source);
      indexes.set(entries, index);
    }
    const own = index.get(span.source) ?? [];
    return own.slice(countBefore(own, span.start_seconds), countBefore(own, span.end_seconds));
  };
}

export const sentencesIn = searchBy((/** @type {Sentence} */ sentence) => middle(sentence));

const startingIn = searchBy((/** @type {Span} */ span) => span.start_seconds);
/** @type {WeakMap<Span[], number>} */
const longestSeconds = new WeakMap();

/**
 * The entries that overlap a span, in the order of their starts.
 * @template {Span} T
 * @param {T[]} entries
 * @param {Span} span
 */
export function overlapping(entries, { source, start_seconds: start, end_seconds: end }) {
  const longest =
    longestSeconds.get(entries) ??
    entries.reduce((most, own) => Math.max(most, own.end_seconds - own.start_seconds), 0);
  longestSeconds.set(entries, longest);
  const near = startingIn(entries, { source, start_seconds: start - longest, end_seconds: end });
  return /** @type {T[]} */ (near.filter((own) => own.end_seconds > start));
}

/** A peak that is on a clip's first frame is in that clip, however the two were rounded. */
export const eventsIn = searchBy(
  (/** @type {CutEvent} */ event) => event.peak_seconds + TOLERANCE_SECONDS,
);

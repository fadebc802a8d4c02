// Times as people read and type them, and the spans that hold them.

/** The renderer's own: times this close are the same frame's. */
export const TOLERANCE_SECONDS = 0.0006;

const TYPED_CLOCK = /^(?:(?:(\d+):(?=[0-5]?\d:))?(\d+):(?=[0-5]?\d(?:\.|$)))?(\d+\.?\d*|\.\d+)s?$/;

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * `1:05.3`, or `1:02:05.3` past an hour.
 * @param {number} seconds
 */
export function clock(seconds, decimals = 1) {
  const scale = 10 ** decimals;
  const ticks = Math.round(seconds * scale);
  const minutes = Math.floor(ticks / (60 * scale));
  const rest = (ticks - minutes * 60 * scale) / scale;
  const tail = (rest < 10 ? "0" : "") + rest.toFixed(decimals);
  if (minutes < 60) return `${minutes}:${tail}`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${tail}`;
}

/**
 * Read `62`, `62,5`, `1:02` or `1:02:03.5`.
 * @param {string} text
 */
export function parseTime(text) {
  const match = TYPED_CLOCK.exec(text.replaceAll(" ", "").replace(",", "."));
  if (!match) return undefined;
  const [, hours = 0, minutes = 0, seconds] = match;
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}

/** @param {Span} span */
export function middle(span) {
  return (span.start_seconds + span.end_seconds) / 2;
}

/** @param {Span} span @param {Position} position */
export function holds(span, { source, seconds }) {
  const time = seconds + TOLERANCE_SECONDS;
  return span.source === source && span.start_seconds <= time && time < span.end_seconds;
}

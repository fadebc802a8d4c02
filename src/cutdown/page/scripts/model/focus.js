// The part of a clip's picture that the film shows. core/focus.py is the renderer's twin of this.
import { clamp } from "#page/model/times.js";

/** @type {Box} */
export const WHOLE = [0, 0, 1, 1];
/** The renderer's own: shapes that differ by less than this share are one shape. */
const SHAPE_TOLERANCE = 0.015;
/** As the cut file has it. */
const LEAST_SHARE = 0.02;
const ROUNDING = 1e4;

/** @param {number} shape Width over height. @param {number} other */
export function sameShape(shape, other) {
  return Math.abs(shape / other - 1) < SHAPE_TOLERANCE;
}

/** @param {FocusKey} key @returns {Box} */
function boxOf([, ...box]) {
  return box;
}

/**
 * The box moves evenly from key to key, and rests outside them.
 * @param {FocusKey[] | null | undefined} keys
 * @param {number} seconds
 * @returns {Box}
 */
export function boxAt(keys, seconds) {
  if (!keys?.length) return WHOLE;
  const before = keys.findLast(([time]) => time <= seconds) ?? keys[0];
  const after = keys.find(([time]) => time > seconds) ?? before;
  const progress = after === before ? 0 : (seconds - before[0]) / (after[0] - before[0]);
  const target = boxOf(after);
  return /** @type {Box} */ (
    boxOf(before).map((side, place) => side + progress * (target[place] - side))
  );
}

/** @param {Clip} clip @returns {Clip} */
export function withoutFocus({ focus, ...clip }) {
  return clip;
}

/** @param {FocusKey[] | null | undefined} keys */
export function showsWhole(keys) {
  return (keys ?? []).every(([, , , width, height]) => Math.min(width, height) >= 1);
}

/**
 * The largest box of one shape that fits in the middle of another.
 * @param {number} inner
 * @param {number} outer
 * @returns {Box}
 */
export function fitted(inner, outer) {
  if (sameShape(inner, outer)) return WHOLE;
  const [width, height] = inner > outer ? [1, outer / inner] : [inner / outer, 1];
  return [(1 - width) / 2, (1 - height) / 2, width, height];
}

/** @param {Box} box @param {number} pictureShape */
export function shapeOfBox([, , width, height], pictureShape) {
  return (pictureShape * width) / height;
}

/** @typedef {{x: number, y: number, zoom: number}} Framing A box's centre, and its enlargement. */

/** @param {Box} box @returns {Framing} */
export function framingOf([left, top, width, height]) {
  return { x: left + width / 2, y: top + height / 2, zoom: 1 / Math.max(width, height) };
}

/**
 * The box that is nearest to a framing and lies within the picture.
 * @param {Framing} framing
 * @param {Box} largest The box at a zoom of 1, which gives the shape.
 * @returns {Box}
 */
export function boxFor({ x, y, zoom }, [, , fullWidth, fullHeight]) {
  const mostZoom = Math.min(fullWidth, fullHeight) / LEAST_SHARE;
  const scale = 1 / clamp(zoom, 1, mostZoom);
  const [width, height] = [fullWidth * scale, fullHeight * scale];
  const box = [clamp(x - width / 2, 0, 1 - width), clamp(y - height / 2, 0, 1 - height)];
  return /** @type {Box} */ (
    [...box, width, height].map((share) => Math.round(share * ROUNDING) / ROUNDING)
  );
}

/**
 * @param {FocusKey[]} keys
 * @param {Box} largest See `boxFor`.
 * @param {(framing: Framing) => Framing} [change] What is done to each key.
 * @returns {FocusKey[]}
 */
export function reframed(keys, largest, change = (framing) => framing) {
  return keys.map((key) => [key[0], ...boxFor(change(framingOf(boxOf(key))), largest)]);
}

// Draws what belongs to the sources: the ruler, the filmstrip, the curve, chapters and borders.
import { chaptersInOrder } from "#page/model/chapters.js";
import { sourceOf } from "#page/model/sources.js";
import { clamp, clock } from "#page/model/times.js";
import {
  COLOURS,
  CURVE_PIXELS,
  FILM_TOP,
  ROOMY_PIXELS,
  TITLES_TOP,
  extentOf,
} from "#page/timeline/surface.js";

/** @typedef {import("#page/timeline/surface.js").Surface} Surface */

const TICK_PIXELS = 80;
/** A narrower source has no line beside it, or no name on it, as they would hide it. */
const [BORDERED_PIXELS, NAMED_PIXELS] = [6, 90];

/** @param {Surface} surface @param {Source} source */
function wholeExtent({ timeline }, { key, duration }) {
  return extentOf(timeline, { source: key, start_seconds: 0, end_seconds: duration });
}

/** @param {Surface} surface @param {Source} source */
export function paintRuler(surface, source) {
  if (source.isPhoto || wholeExtent(surface, source).width < ROOMY_PIXELS) return;
  const step = surface.view.tickSeconds(TICK_PIXELS);
  const sourceEnd = surface.view.xOf(source.offset + source.duration);
  for (const seconds of surface.steps(source, step)) {
    const left = surface.view.xOf(source.offset + seconds);
    surface.fill({ left, width: 1 }, 4, TITLES_TOP - 2, COLOURS.line);
    if (left + TICK_PIXELS / 2 > sourceEnd) continue;
    surface.write(clock(seconds, step < 1 ? 1 : 0), left + 4, TITLES_TOP / 2, COLOURS.quiet);
  }
}

/** @param {Surface} surface @param {Source} source */
export function paintFilmstrip(surface, source) {
  const height = surface.filmBottom - FILM_TOP;
  const shape = source.size ? source.size[0] / source.size[1] : 1;
  const tilePixels = height * clamp(shape, 0.75, 1.8);
  // A power of two, so that most tiles are kept from one zoom to the next.
  const step = 2 ** Math.round(Math.log2((tilePixels / surface.view.width) * surface.view.seconds));
  const hasPictures = source.size && wholeExtent(surface, source).width >= ROOMY_PIXELS;
  for (const seconds of surface.steps(source, step)) {
    // The last tile takes in a remainder of less than half a tile.
    if (seconds && source.duration - seconds < step / 2) continue;
    const end = source.duration - seconds < 1.5 * step ? source.duration : seconds + step;
    const tile = { source: source.key, start_seconds: seconds, end_seconds: end };
    const extent = extentOf(surface.timeline, tile);
    surface.fill(extent, FILM_TOP, surface.filmBottom, COLOURS.film);
    const picture = hasPictures && surface.app.pictures.forTile(tile);
    if (!picture) continue;
    const scale = Math.max(extent.width / picture.width, height / picture.height);
    const [wide, high] = [picture.width * scale, picture.height * scale];
    surface.within(extent, FILM_TOP, surface.filmBottom, () => {
      const left = extent.left + (extent.width - wide) / 2;
      surface.pen.drawImage(picture, left, FILM_TOP + (height - high) / 2, wide, high);
    });
  }
}

/**
 * Each column of pixels shows the highest score within it.
 * @param {Surface} surface
 */
export function paintCurves(surface) {
  const heights = new Float32Array(Math.ceil(surface.view.width));
  for (const curve of surface.curves) {
    const { offset, duration } = sourceOf(surface.edit, curve);
    curve.seconds.forEach((seconds, index) => {
      const until = curve.seconds[index + 1] ?? duration;
      const first = Math.max(0, Math.round(surface.view.xOf(offset + seconds)));
      const stop = Math.min(heights.length, Math.round(surface.view.xOf(offset + until)) + 1);
      for (let x = first; x < stop; x += 1) heights[x] = Math.max(heights[x], curve.scores[index]);
    });
  }
  surface.pen.beginPath();
  surface.pen.moveTo(0, surface.bottom);
  heights.forEach((score, x) => surface.pen.lineTo(x, surface.bottom - score * (CURVE_PIXELS - 3)));
  surface.pen.lineTo(heights.length, surface.bottom);
  surface.pen.fillStyle = `${COLOURS.curve}77`;
  surface.pen.fill();
}

/** @param {Surface} surface */
export function paintChapters(surface) {
  const spans = chaptersInOrder(surface.edit).map((chapter, at, all) => {
    const next = all[at + 1];
    const end =
      next?.source === chapter.source
        ? next.start_seconds
        : sourceOf(surface.edit, chapter).duration;
    return { ...chapter, end_seconds: end };
  });
  for (const { span, left, width } of surface.placed(spans)) {
    surface.fill({ left, width: 1 }, FILM_TOP, surface.bottom, COLOURS.text);
    surface.within({ left, width: width - 4 }, FILM_TOP, surface.bottom, () => {
      surface.tag(span.title, Math.max(left, 0) + 1, surface.filmBottom - 8);
    });
  }
}

/** @param {Surface} surface @param {Source} source */
export function paintBorder(surface, source) {
  const extent = wholeExtent(surface, source);
  if (source.offset && extent.width >= BORDERED_PIXELS)
    surface.fill({ left: extent.left - 1, width: 1 }, 0, surface.bottom, COLOURS.curve);
  if (extent.width < NAMED_PIXELS) return;
  surface.within(extent, FILM_TOP, surface.filmBottom, () => {
    surface.tag(source.name, Math.max(extent.left, 0) + 4, FILM_TOP + 12);
  });
}

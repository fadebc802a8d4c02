// The finished film as the renderer will make it: its shape, its clock and its title.
import { sameShape } from "#page/model/focus.js";
import { lengthOf, sourceOf } from "#page/model/sources.js";
import { clamp } from "#page/model/times.js";

/** When the title begins to fade, and when it has gone. */
const TITLE_FADE_SECONDS = [2.5, 3.2];

/**
 * Width over height, from `9:16` or any other way in which the command takes it.
 * @param {string | null | undefined} aspect
 */
export function parseAspect(aspect) {
  const sides = `${aspect}`.replaceAll(",", ".").split(/[:x×/]/i);
  const shape = Number(sides[0]) / Number(sides[1]);
  return shape > 0 && Number.isFinite(shape) ? shape : undefined;
}

/** @param {Source} source */
export function shapeOf({ size }) {
  return size ? size[0] / size[1] : undefined;
}

/**
 * The shape that most of the footage has, chosen or not, as in export/shape.py. Photos have a say
 * only where nothing else is shown.
 * @param {Edit} edit
 */
function naturalShape(edit) {
  const shown = edit.clips.map((clip) => ({
    source: sourceOf(edit, clip),
    seconds: lengthOf(edit, clip),
  }));
  const filmed = [...edit.sources.values()]
    .filter((source) => !source.isPhoto)
    .map((source) => ({ source, seconds: source.duration }));
  const isAlbum = shown.length > 0 && shown.every(({ source }) => source.isPhoto);
  /** @type {{shape: number, seconds: number}[]} */
  const groups = [];
  for (const { source, seconds } of isAlbum ? shown : filmed) {
    const shape = shapeOf(source);
    if (!shape) continue;
    const group = groups.find((other) => sameShape(other.shape, shape));
    if (group) group.seconds += seconds;
    else groups.push({ shape, seconds });
  }
  return groups.sort((a, b) => b.seconds - a.seconds || b.shape - a.shape).at(0)?.shape;
}

/** Edits never change, so each one's film is worked out once. @type {WeakMap<Edit, Film>} */
const films = new WeakMap();

/** @param {Edit} edit */
export function filmOf(edit) {
  const film = films.get(edit) ?? new Film(edit);
  films.set(edit, film);
  return film;
}

export class Film {
  seconds = 0;
  /** When each clip begins. @type {Map<Clip, number>} */
  starts = new Map();

  /** @param {Edit} edit */
  constructor(edit) {
    const natural = naturalShape(edit);
    /** Width over height; undefined for sound alone. */
    this.shape = natural && (parseAspect(edit.aspect) ?? natural);
    for (const clip of edit.clips) {
      this.starts.set(clip, this.seconds);
      this.seconds += lengthOf(edit, clip);
    }
  }

  /**
   * The film's time at a moment of one of its clips.
   * @param {Clip} clip
   * @param {number} sourceSeconds
   */
  secondsAt(clip, sourceSeconds) {
    const into = clamp(sourceSeconds, clip.start_seconds, clip.end_seconds) - clip.start_seconds;
    return (this.starts.get(clip) ?? 0) + into / (clip.speed ?? 1);
  }
}

/** @param {number} filmSeconds */
export function titleOpacity(filmSeconds) {
  const [from, to] = TITLE_FADE_SECONDS;
  return clamp((to - filmSeconds) / (to - from), 0, 1);
}

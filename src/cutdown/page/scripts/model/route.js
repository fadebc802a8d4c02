// Where the playhead goes next, through the cut or through the source.
import { clipAt } from "#page/model/clips.js";
import { frameAt, grainOf } from "#page/model/frames.js";
import { fromTimeline, lastFrameOf, sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, holds } from "#page/model/times.js";

/**
 * @typedef {{position: Position, clip?: Clip}} Stop A place for the playhead, and the clip it is
 *   in.
 */
/**
 * @typedef {"cut" | "source"} Mode Whether it skips from clip to clip, or runs on through the
 *   source.
 */

/** @param {Position} first @param {Position} second */
export function coincide(first, second) {
  const apart = Math.abs(first.seconds - second.seconds);
  return first.source === second.source && apart <= TOLERANCE_SECONDS;
}

/** @param {Clip} clip @returns {Stop} */
export function firstStop(clip) {
  return { position: startOf(clip), clip };
}

export class Route {
  /** @type {Map<Clip | undefined, number>} */
  #places;

  /** @param {{edit: Edit, playlist: Clip[], filter?: string}} session As it is now. */
  constructor({ edit, playlist, filter }) {
    this.edit = edit;
    this.playlist = playlist;
    this.candidates = filter === undefined ? edit.candidates : [];
    this.#places = new Map(playlist.map((clip, place) => [clip, place]));
  }

  /**
   * The clip, if it is one of those that play.
   * @param {Clip | undefined} clip
   */
  played(clip) {
    return this.#places.has(clip) ? clip : undefined;
  }

  /** @param {Clip} clip @returns {Stop} */
  lastStop(clip) {
    return { position: lastFrameOf(this.edit, clip), clip };
  }

  /**
   * The clip that plays after this stop, or before it.
   * @param {Stop} stop
   * @param {1 | -1} direction
   * @returns {Clip | undefined}
   */
  neighbour({ position, clip }, direction) {
    const place = this.#places.get(clip);
    if (place !== undefined) return this.playlist[place + direction];
    const now = toTimeline(this.edit, position);
    /** @param {Clip} other */
    const distance = (other) => direction * (toTimeline(this.edit, startOf(other)) - now);
    const ahead = this.playlist.filter((other) => distance(other) > 0);
    return ahead.sort((a, b) => distance(a) - distance(b)).at(0);
  }

  /**
   * The cut's clip at a moment, or else one that was left out.
   * @param {Position} position
   * @param {Clip} [selected] Wins among equals.
   */
  clipAt(position, selected) {
    const staying = selected && holds(selected, position) ? selected : undefined;
    const leftOut = () =>
      this.candidates.find((clip) => clip === staying) ?? clipAt(this.candidates, position);
    return this.played(staying) ?? clipAt(this.playlist, position) ?? leftOut();
  }

  /**
   * The frame that is on screen at a moment; or the moment itself, where a cut can fall within one.
   * @param {Position} wanted
   * @param {Clip} [selected]
   * @returns {Stop}
   */
  stopAt(wanted, selected) {
    const clip = this.clipAt(wanted, selected);
    const frame = frameAt(grainOf(sourceOf(this.edit, wanted)), wanted.seconds);
    const seconds = Math.max(frame, clip?.start_seconds ?? 0);
    return { position: { source: wanted.source, seconds }, clip };
  }

  /**
   * So many seconds on, or back; but no further than into the next clip.
   * @param {Stop} stop
   * @param {number} seconds
   * @param {Mode} mode
   * @returns {Stop}
   */
  step(stop, seconds, mode) {
    const wanted = { ...stop.position, seconds: stop.position.seconds + seconds };
    const clip = mode === "cut" ? this.played(stop.clip) : undefined;
    if (!clip) {
      // Rounding must not leave a step just short of the next source.
      const time = toTimeline(this.edit, wanted) + TOLERANCE_SECONDS / 2;
      return this.stopAt(fromTimeline(this.edit, time), stop.clip);
    }
    if (holds(clip, wanted)) return this.stopAt(wanted, clip);
    const next = this.neighbour(stop, seconds > 0 ? 1 : -1);
    if (seconds > 0) return next ? firstStop(next) : this.lastStop(clip);
    return next ? this.lastStop(next) : firstStop(clip);
  }

  /**
   * The start of the next clip, or of the next source.
   * @param {Stop} stop
   * @param {Mode} mode
   * @returns {Stop | undefined}
   */
  beyond(stop, mode) {
    if (mode === "cut") {
      const next = this.neighbour(stop, 1);
      return next && firstStop(next);
    }
    const keys = [...this.edit.sources.keys()];
    const source = keys.at(keys.indexOf(stop.position.source) + 1);
    return source === undefined ? undefined : this.stopAt({ source, seconds: 0 });
  }

  /**
   * Whether a step goes nowhere, as at either end.
   * @param {Stop} stop
   * @param {1 | -1} direction
   * @param {Mode} mode
   */
  isAtEnd(stop, direction, mode) {
    const next = this.step(stop, direction * sourceOf(this.edit, stop.position).frame, mode);
    return next.clip === stop.clip && coincide(next.position, stop.position);
  }

  /**
   * The nearest stop after an edit: in the same clip, or in the one that took its place.
   * @param {Stop} stop
   * @param {Route} earlier
   * @returns {Stop}
   */
  carryOver({ position, clip }, earlier) {
    const same = this.playlist.find(({ pageId }) => pageId === clip?.pageId);
    if (same && holds(same, position)) return { position, clip: same };
    if (same) return position.seconds < same.start_seconds ? firstStop(same) : this.lastStop(same);
    const passed = new Set(
      earlier.playlist.slice(0, earlier.#places.get(clip)).map((c) => c.pageId),
    );
    const next = this.playlist.find(({ pageId }) => !passed.has(pageId)) ?? this.playlist.at(-1);
    if (next) return firstStop(next);
    if (!this.edit.sources.has(position.source)) return { position: fromTimeline(this.edit, 0) };
    return { position, clip: this.clipAt(position) };
  }
}

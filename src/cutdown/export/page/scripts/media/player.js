// The playhead. It plays the cut as it stands, and the clip that it is in is the selected one.
import { clipAt } from "#page/model/clips.js";
import { Signal } from "#page/model/signal.js";
import { fromTimeline, lastFrameOf, sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { TOLERANCE_SECONDS, clamp, frameAt, holds } from "#page/model/times.js";

/** A timer, unlike an animation frame, also runs while the tab is hidden. */
const TICK_MILLISECONDS = 15;
/** Leave a clip this early, or the next tick could come after its last frame. */
const LEAVE_EARLY_SECONDS = 0.015;
const MOST_SHUTTLE = 8;

/** @typedef {{position: Position, clip?: Clip}} Stop A place for the playhead, and the clip it is in. */

export class Player {
  /** Emitted many times a second while it plays. */
  moved = new Signal();
  /** Emitted when anything but the position changes. */
  changed = new Signal();
  /** @type {Position} */
  position = { source: "", seconds: 0 };
  /** The selected clip: one of the cut's, or one that was passed over. @type {Clip | undefined} */
  clip;
  /** Whether it skips from clip to clip, or runs on through the source. @type {"cut" | "source"} */
  mode = "cut";
  /** 0 when paused, 1 when playing, and more or less than that under J and L. */
  shuttle = 0;
  speed = 1;
  /** Whether the picture has yet to catch up with the position. */
  loading = false;

  #session;
  #screen;
  /** The playlist as it was when the selection was last checked against it. @type {Clip[]} */
  #playlist;
  /** @type {number | undefined} */
  #timer;
  #lastTick = 0;

  /**
   * @param {import("#page/model/session.js").Session} session
   * @param {import("#page/media/screen.js").Screen} screen
   */
  constructor(session, screen) {
    this.#session = session;
    this.#screen = screen;
    this.#playlist = session.playlist;
    session.changed.listen(() => this.#followEdit());
  }

  /** The selected clip, if it is in the cut. */
  get clipInCut() {
    return this.clip && this.#playlist.includes(this.clip) ? this.clip : undefined;
  }

  get #edit() {
    return this.#session.edit;
  }

  /** @param {Clip} clip @param {Position} [position] */
  goToClip(clip, position = startOf(clip)) {
    this.mode = this.#playlist.includes(clip) ? "cut" : "source";
    this.#go({ position, clip });
  }

  /** Select a clip, and move only if the playhead is outside it. @param {number | undefined} pageId */
  select(pageId) {
    const clip = this.#playlist.find((other) => other.pageId === pageId);
    if (!clip || clip === this.clip) return;
    if (!holds(clip, this.position)) return this.goToClip(clip);
    this.clip = clip;
    if (!this.shuttle) this.mode = "cut";
    this.changed.emit();
  }

  /** Go to any moment. Outside the cut, the source plays. @param {Position} position */
  seek(position) {
    const stop = this.#stopAt(position);
    this.mode = stop.clip && this.#playlist.includes(stop.clip) ? "cut" : "source";
    this.#go(stop);
  }

  /** Show the present moment again, as its file has changed. */
  refresh() {
    this.#go({ position: { ...this.position }, clip: this.clip });
  }

  /** @param {"cut" | "source"} mode */
  setMode(mode) {
    const clip = this.clipInCut ?? this.#neighbour(1) ?? this.#playlist.at(0);
    if (mode === "cut" && clip && clip !== this.clip) return this.goToClip(clip);
    this.mode = clip ? mode : "source";
    this.changed.emit();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.changed.emit();
  }

  /** @param {1 | -1} direction */
  skipClip(direction) {
    const clip = this.#neighbour(direction) ?? this.clipInCut;
    if (clip) this.goToClip(clip);
  }

  /** @param {number} seconds */
  step(seconds) {
    this.pause();
    this.#go(this.#stopAfter(seconds));
  }

  toggle() {
    if (this.shuttle) this.pause();
    else this.accelerate(1);
  }

  /** Play one way, or twice as fast if it already does. @param {1 | -1} direction */
  accelerate(direction) {
    if (direction === 1 && !this.shuttle) this.#rewindIfOver();
    const faster = clamp(this.shuttle * 2, -MOST_SHUTTLE, MOST_SHUTTLE);
    this.shuttle = Math.sign(this.shuttle) === direction ? faster : direction;
    this.#lastTick = performance.now();
    this.#timer ??= setInterval(() => this.#tick(), TICK_MILLISECONDS);
    this.changed.emit();
  }

  pause() {
    if (!this.shuttle) return;
    this.shuttle = 0;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#go(this.#stopAt(this.position));
  }

  #rewindIfOver() {
    const { position } = this.#stopAfter(sourceOf(this.#edit, this.position).frame);
    const atEnd =
      position.source === this.position.source &&
      Math.abs(position.seconds - this.position.seconds) <= TOLERANCE_SECONDS;
    if (!atEnd || (this.mode === "cut" && this.#neighbour(1))) return;
    if (this.#playlist.length) this.goToClip(this.#playlist[0]);
    else this.seek(fromTimeline(this.#edit, 0));
  }

  /** The clip that plays after this one, or before it. @param {1 | -1} direction @returns {Clip | undefined} */
  #neighbour(direction) {
    const playlist = this.#playlist;
    if (this.clipInCut) return playlist[playlist.indexOf(this.clipInCut) + direction];
    const now = toTimeline(this.#edit, this.position);
    /** @param {Clip} clip */
    const distance = (clip) => direction * (toTimeline(this.#edit, startOf(clip)) - now);
    const ahead = playlist.filter((clip) => distance(clip) > 0);
    return ahead.sort((a, b) => distance(a) - distance(b)).at(0);
  }

  /** The frame at a moment, in the selected clip if that holds it. @param {Position} wanted @returns {Stop} */
  #stopAt(wanted) {
    const seconds = frameAt(sourceOf(this.#edit, wanted), wanted.seconds);
    const position = { source: wanted.source, seconds };
    if (this.clipInCut && holds(this.clipInCut, wanted)) {
      position.seconds = Math.max(seconds, this.clipInCut.start_seconds);
      return { position, clip: this.clipInCut };
    }
    return { position, clip: this.#clipAt(position) };
  }

  /** @param {Position} position */
  #clipAt(position) {
    const found = clipAt(this.#playlist, position);
    if (found || this.#session.filter !== undefined) return found;
    const { candidates } = this.#edit;
    const selected = candidates.find((clip) => clip === this.clip && holds(clip, position));
    return selected ?? clipAt(candidates, position);
  }

  /** Where the playhead would be after so many seconds, or before. @param {number} seconds @returns {Stop} */
  #stopAfter(seconds) {
    const wanted = { source: this.position.source, seconds: this.position.seconds + seconds };
    const clip = this.mode === "cut" ? this.clipInCut : undefined;
    if (!clip) {
      return this.#stopAt(
        fromTimeline(this.#edit, toTimeline(this.#edit, wanted) + TOLERANCE_SECONDS / 2),
      );
    }
    if (holds(clip, wanted)) return this.#stopAt(wanted);
    const next = this.#neighbour(seconds > 0 ? 1 : -1);
    if (seconds > 0) {
      return next ? { position: startOf(next), clip: next } : this.#endOf(clip);
    }
    return next ? this.#endOf(next) : { position: startOf(clip), clip };
  }

  /** @param {Clip} clip @returns {Stop} */
  #endOf(clip) {
    return { position: lastFrameOf(this.#edit, clip), clip };
  }

  /** Keep the selection on its clip through an edit, or on the one that took its place. */
  #followEdit() {
    const place = this.clip ? this.#playlist.indexOf(this.clip) : -1;
    const earlier = this.#playlist.slice(0, Math.max(0, place)).map((clip) => clip.pageId);
    const playlist = (this.#playlist = this.#session.playlist);
    const same = playlist.find((clip) => clip.pageId === this.clip?.pageId);
    this.clip = same ?? this.#clipAt(this.position);
    if (same && holds(same, this.position)) {
      this.changed.emit();
    } else if (this.mode === "source" && (this.shuttle || place < 0)) {
      this.clip = this.#clipAt(this.position);
      this.changed.emit();
    } else if (same) {
      this.#go(
        this.position.seconds < same.start_seconds
          ? { position: startOf(same), clip: same }
          : this.#endOf(same),
      );
    } else if (playlist.length) {
      const passed = new Set(earlier);
      this.goToClip(
        playlist.find((clip) => !passed.has(clip.pageId)) ?? playlist[playlist.length - 1],
      );
    } else {
      this.seek(this.position);
    }
  }

  /** @param {Stop} stop */
  #go({ position, clip }) {
    this.position = position;
    this.clip = clip;
    this.#catchUp();
    this.changed.emit();
    this.moved.emit();
  }

  /** One seek at a time, always to the latest position, so that a drag shows pictures as it goes. */
  async #catchUp() {
    if (this.loading) return;
    this.loading = true;
    let shown;
    while (shown !== this.position) {
      shown = this.position;
      await this.#screen.show(shown);
    }
    this.loading = false;
    this.changed.emit();
  }

  #tick() {
    if (this.loading) return;
    const now = performance.now();
    const clipSpeed = this.mode === "cut" ? (this.clip?.speed ?? 1) : 1;
    const rate = this.shuttle * this.speed * clipSpeed;
    if (rate > 0) return this.#runForward(rate);
    // Browsers cannot play backwards, so it seeks as often as it can.
    const seconds = (rate * (now - this.#lastTick)) / 1000;
    if (-seconds < sourceOf(this.#edit, this.position).frame) return;
    this.#lastTick = now;
    const stop = this.#stopAfter(seconds);
    if (stop.clip === this.clip && stop.position.seconds === this.position.seconds) this.pause();
    else this.#go(stop);
  }

  /** @param {number} rate */
  #runForward(rate) {
    const { deck } = this.#screen;
    const { source } = this.position;
    const clip = this.mode === "cut" ? this.clipInCut : undefined;
    const end = clip?.end_seconds ?? sourceOf(this.#edit, this.position).duration;
    if (!deck.segment) {
      const rest = { source, start_seconds: this.position.seconds, end_seconds: end };
      const position = deck.footage.firstShown(rest);
      return this.#runOn(position ? this.#stopAt(position) : this.#stopBeyond(clip), clip);
    }
    if (deck.video.error) return this.refresh();
    const limit = Math.min(end, deck.segment.end_seconds);
    const next =
      limit < end - LEAVE_EARLY_SECONDS
        ? { position: { source, seconds: limit }, clip: this.clip }
        : this.#stopBeyond(clip);
    const unbroken =
      next?.position.source === source &&
      Math.abs(next.position.seconds - limit) <= TOLERANCE_SECONDS &&
      holds(deck.segment, next.position);
    if (deck.video.ended || deck.seconds >= limit - LEAVE_EARLY_SECONDS * rate) {
      if (!unbroken || deck.video.ended) return this.#runOn(next, clip);
      this.#advance(next);
    } else {
      if (next && !unbroken) this.#screen.prepare(next.position);
      deck.play(rate);
      const position = { source, seconds: Math.max(deck.seconds, this.position.seconds) };
      this.#advance({ position, clip: clip ?? this.#clipAt(position) });
    }
  }

  /** What follows a clip, or without one the present source. @param {Clip | undefined} clip @returns {Stop | undefined} */
  #stopBeyond(clip) {
    if (clip) {
      const next = this.#neighbour(1);
      return next && { position: startOf(next), clip: next };
    }
    const keys = [...this.#edit.sources.keys()];
    const source = keys[keys.indexOf(this.position.source) + 1];
    return source === undefined ? undefined : this.#stopAt({ source, seconds: 0 });
  }

  /** Jump to what comes next, or stop on the last frame. @param {Stop | undefined} next @param {Clip | undefined} clip */
  #runOn(next, clip) {
    if (next) return this.#go(next);
    this.position = clip ? lastFrameOf(this.#edit, clip) : fromTimeline(this.#edit, Infinity);
    this.pause();
  }

  /** Note where the picture has got to by itself. @param {Stop} stop */
  #advance({ position, clip }) {
    const entered = clip !== this.clip;
    this.position = position;
    this.clip = clip;
    if (entered) this.changed.emit();
    this.moved.emit();
  }
}

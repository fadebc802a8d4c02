// The playhead. It plays the cut as it stands, and the clip that it is in is the selected one.
import { filmOf } from "#page/model/film.js";
import { Route, coincide, firstStop } from "#page/model/route.js";
import { Signal } from "#page/model/signal.js";
import { fromTimeline, sourceOf, startOf } from "#page/model/sources.js";
import { clamp, holds } from "#page/model/times.js";

/** @typedef {import("#page/model/route.js").Stop} Stop */
/** @typedef {import("#page/model/route.js").Mode} Mode */

/**
 * @typedef {object} OnScreen
 * @property {Position} position
 * @property {Clip} [clip] None unless it is shown as a part of the film.
 * @property {Segment} [segment] None if nothing can show it.
 * @property {HTMLVideoElement | HTMLImageElement} picture
 */

/** A timer, unlike an animation frame, also runs while the tab is hidden. */
const TICK_MILLISECONDS = 15;
/** Leave a clip this early, or the next tick could come after its last frame. */
const LEAVE_EARLY_SECONDS = TICK_MILLISECONDS / 1000;
const MOST_SHUTTLE = 8;

export class Player {
  /** Emitted many times a second while it plays. */
  moved = new Signal();
  /** Emitted when anything but the position changes. */
  changed = new Signal();
  /** Emitted as each picture that was sought comes on screen. */
  pictured = new Signal();
  /** Emitted before it passes over a part of a clip that nothing can show. */
  skipping = new Signal();
  /** @type {Position} */
  position = { source: "", seconds: 0 };
  /** The selected clip: one of the cut's, or one that was left out. @type {Clip | undefined} */
  clip;
  /** @type {Mode} */
  mode = "cut";
  /** 0 when paused, 1 when playing, and more or less than that under J and L. */
  shuttle = 0;
  speed = 1;
  /** Whether the picture has yet to catch up with the position. */
  loading = false;

  #route;
  /** @type {number | undefined} */
  #timer;
  #lastStepBack = 0;
  /** The last picture that was sought. @type {OnScreen | undefined} */
  #sought;

  /**
   * @param {import("#page/model/session.js").Session} session
   * @param {import("#page/media/screen.js").Screen} screen
   */
  constructor(session, screen) {
    this.screen = screen;
    this.#route = new Route(session);
    session.changed.listen(() => this.#followEdit(new Route(session)));
  }

  /** The selected clip, if it is in the cut. */
  get clipInCut() {
    return this.#route.played(this.clip);
  }

  /** The clip of the film that is playing; none while the source is. */
  get clipInFilm() {
    const clip = this.mode === "cut" ? this.clipInCut : undefined;
    return clip?.partOf ?? clip;
  }

  /** The playhead on the film's clock, unless the source is playing. */
  get filmSeconds() {
    const clip = this.clipInFilm;
    return clip && filmOf(this.#route.edit).secondsAt(clip, this.position.seconds);
  }

  /** What is on screen, which lags behind the playhead while it loads. */
  get onScreen() {
    if (this.loading || !this.#sought) return this.#sought;
    return { ...this.#sought, position: this.position, clip: this.clipInFilm };
  }

  /** @param {Clip} clip @param {Position} [position] */
  goToClip(clip, position = startOf(clip)) {
    this.#jump({ position, clip });
  }

  /**
   * Go to any moment. Outside the cut, the source plays.
   * @param {Position} position
   */
  seek(position) {
    this.#jump(this.#route.stopAt(position, this.clip));
  }

  /**
   * Select a clip, and move only if the playhead is outside it.
   * @param {number | undefined} pageId
   */
  select(pageId) {
    const clip = this.#route.playlist.find((other) => other.pageId === pageId);
    if (clip) this.goToClip(clip, holds(clip, this.position) ? this.position : undefined);
  }

  /** Show the present moment again, as its file has changed. */
  refresh() {
    this.#go({ position: { ...this.position }, clip: this.clip });
  }

  /** @param {Mode} mode */
  setMode(mode) {
    const clip = this.clipInCut ?? this.#route.neighbour(this, 1) ?? this.#route.playlist.at(0);
    if (mode === "cut" && clip && clip !== this.clip) return this.goToClip(clip);
    this.mode = clip ? mode : "source";
    this.changed.emit();
  }

  /** @param {1 | -1} direction */
  skipClip(direction) {
    const clip = this.#route.neighbour(this, direction) ?? this.clipInCut;
    if (clip) this.goToClip(clip);
  }

  /** @param {number} seconds */
  step(seconds) {
    this.pause();
    this.#go(this.#route.step(this, seconds, this.mode));
  }

  toggle() {
    if (this.shuttle) this.pause();
    else this.accelerate(1);
  }

  /**
   * Play one way, or twice as fast if it already does. From the end, it starts again.
   * @param {1 | -1} direction
   */
  accelerate(direction) {
    const route = this.#route;
    if (direction === 1 && !this.shuttle && route.isAtEnd(this, 1, this.mode)) {
      if (route.playlist.length) this.#jump(firstStop(route.playlist[0]));
      else this.seek(fromTimeline(route.edit, 0));
    }
    const faster = clamp(this.shuttle * 2, -MOST_SHUTTLE, MOST_SHUTTLE);
    this.shuttle = Math.sign(this.shuttle) === direction ? faster : direction;
    this.#lastStepBack = performance.now();
    this.#timer ??= setInterval(() => this.#tick(), TICK_MILLISECONDS);
    this.changed.emit();
  }

  pause() {
    if (!this.shuttle) return;
    this.shuttle = 0;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#go(this.#route.stopAt(this.position, this.clip));
  }

  /** @param {Route} route */
  #followEdit(route) {
    const earlier = this.#route;
    // Someone who is looking through the source is left where they are.
    const isKnown = route.edit.sources.has(this.position.source);
    const browsing = isKnown && this.mode === "source" && (this.shuttle !== 0 || !this.clipInCut);
    this.#route = route;
    const stop = browsing ? undefined : route.carryOver(this, earlier);
    if (stop && stop.position !== this.position) return this.#jump(stop);
    this.clip = stop?.clip ?? route.clipAt(this.position, this.clip);
    if (!this.clipInCut) this.mode = "source";
    this.changed.emit();
  }

  /** @param {Stop} stop */
  #jump(stop) {
    this.mode = this.#route.played(stop.clip) ? "cut" : "source";
    this.#go(stop);
  }

  /** @param {Stop} stop */
  #go({ position, clip }) {
    this.position = position;
    this.clip = clip;
    this.#catchUp();
    this.changed.emit();
    this.moved.emit();
  }

  /**
   * One seek at a time, always to the latest position, so that a drag shows pictures as it goes.
   */
  async #catchUp() {
    if (this.loading) return;
    this.loading = true;
    let shown;
    while (shown !== this.position) {
      shown = this.position;
      const clip = this.clipInFilm;
      await this.screen.show(shown);
      const { segment, picture } = this.screen.deck;
      this.#sought = { position: shown, clip, segment, picture };
      this.pictured.emit();
    }
    this.loading = false;
    this.changed.emit();
  }

  #tick() {
    if (this.loading) return;
    const clipSpeed = this.mode === "cut" ? (this.clip?.speed ?? 1) : 1;
    const rate = this.shuttle * this.speed * clipSpeed;
    if (rate > 0) this.#runForward(rate);
    else this.#runBackward(-rate);
  }

  /**
   * Browsers cannot play backwards, so it seeks as often as it can.
   * @param {number} rate
   */
  #runBackward(rate) {
    const seconds = (rate * (performance.now() - this.#lastStepBack)) / 1000;
    if (seconds < sourceOf(this.#route.edit, this.position).frame) return;
    this.#lastStepBack = performance.now();
    if (this.#route.isAtEnd(this, -1, this.mode)) this.pause();
    else this.#go(this.#route.step(this, -seconds, this.mode));
  }

  /** @param {number} rate */
  #runForward(rate) {
    const { deck } = this.screen;
    const { limit, next } = this.#nextBreak();
    if (!deck.segment && this.mode === "cut") this.skipping.emit();
    if (!deck.segment || deck.ended) return this.#runOn(next);
    if (deck.failed) return this.refresh();
    const unbroken = next && coincide(next.position, limit) && holds(deck.segment, limit);
    if (deck.seconds >= limit.seconds - LEAVE_EARLY_SECONDS * rate) {
      return unbroken ? this.#advance(next) : this.#runOn(next);
    }
    if (next && !unbroken) this.screen.prepare(next.position);
    deck.play(rate);
    const position = { ...limit, seconds: Math.max(deck.seconds, this.position.seconds) };
    const clip = this.mode === "cut" ? this.clip : this.#route.clipAt(position, this.clip);
    this.#advance({ position, clip });
  }

  /**
   * How far the file on screen can run, and where to go then.
   * @returns {{limit: Position, next?: Stop}}
   */
  #nextBreak() {
    const { segment, footage } = this.screen.deck;
    const { source, seconds } = this.position;
    const clip = this.mode === "cut" ? this.clip : undefined;
    // A clip may end a little after the picture does.
    const end = Math.min(clip?.end_seconds ?? Infinity, footage.source(source).duration);
    const resumes =
      segment?.end_seconds ??
      footage.firstShown({ source, start_seconds: seconds, end_seconds: end });
    if (resumes < end - LEAVE_EARLY_SECONDS) {
      const limit = { source, seconds: resumes };
      return { limit, next: { position: limit, clip: this.clip } };
    }
    return { limit: { source, seconds: end }, next: this.#route.beyond(this, this.mode) };
  }

  /**
   * Jump to what comes next, or stop on the last frame.
   * @param {Stop | undefined} next
   */
  #runOn(next) {
    if (next) return this.#go(next);
    const clip = this.mode === "cut" ? this.clip : undefined;
    this.position = clip
      ? this.#route.lastStop(clip).position
      : fromTimeline(this.#route.edit, Infinity);
    this.pause();
  }

  /**
   * Note where the picture has got to by itself.
   * @param {Stop} stop
   */
  #advance({ position, clip }) {
    const entered = clip !== this.clip;
    this.position = position;
    this.clip = clip;
    if (entered) this.changed.emit();
    this.moved.emit();
  }
}

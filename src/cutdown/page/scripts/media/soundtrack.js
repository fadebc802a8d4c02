// The music, kept in step with the film's clock.
import { Mix, trackSeconds } from "#page/model/mix.js";
import { clamp } from "#page/model/times.js";

/** Music that is further from its place than this jumps there. */
const JUMP_SECONDS = 0.2;
/** Nearer than this, nobody hears that it is out of step. */
const UNNOTICED_SECONDS = 0.045;
/** Between the two, it plays faster or slower by this share until it has caught up. */
const CATCH_UP_SHARE = 0.04;
const IN_STEP_SECONDS = 0.01;
/** It plays on through a cut, unless the picture keeps it waiting this long. */
const MOST_WAIT_MILLISECONDS = 150;
/** Browsers silence a sound that is played slower or faster than this. */
const [LEAST_RATE, MOST_RATE] = [0.125, 8];

export class Soundtrack {
  audio = Object.assign(document.createElement("audio"), { id: "music", preload: "auto" });
  /** @type {Mix | undefined} */
  #mix;
  /** @type {string | undefined} */
  #url;
  /** @type {number | undefined} */
  #waiting;
  /** 1 while it is catching up, and -1 while it is holding back. */
  #hurry = 0;
  #parts;

  /** @param {Pick<App, "session" | "player" | "footage">} parts */
  constructor(parts) {
    const { session, player, footage } = parts;
    this.#parts = parts;
    this.audio.onloadedmetadata = () => this.#keepStep();
    this.audio.onerror = () => {
      const { music } = session.edit.finishing;
      if (music && this.#url) footage.forget(music.source, this.#url);
    };
    session.changed.follow(() => this.#followEdit());
    footage.changed.listen(() => this.#load());
    for (const signal of [player.moved, player.changed]) signal.listen(() => this.#keepStep());
  }

  #followEdit() {
    const { edit } = this.#parts.session;
    this.#mix = edit.finishing.music ? new Mix(edit) : undefined;
    this.#load();
    this.#keepStep();
  }

  #load() {
    const { session, footage } = this.#parts;
    const { music } = session.edit.finishing;
    const url = music ? footage.musicUrl(music.source) : undefined;
    if (url === this.#url) return;
    this.#url = url;
    if (url) this.audio.src = url;
    else this.audio.removeAttribute("src");
    this.audio.load();
  }

  #keepStep() {
    const { session, player } = this.#parts;
    const { music } = session.edit.finishing;
    const { screen, filmSeconds } = player;
    if (player.loading && player.shuttle > 0) return this.#waitForPicture();
    clearTimeout(this.#waiting);
    this.#waiting = undefined;
    // The rendered summary has its music in it already.
    const isFootage = screen.deck.segment?.kind !== "summary";
    const isReady = this.audio.readyState >= HTMLMediaElement.HAVE_METADATA;
    if (!music || !this.#mix || !isReady || !isFootage || filmSeconds === undefined) {
      screen.setVolume(1);
      return this.audio.pause();
    }
    const volumes = this.#mix.volumesAt(filmSeconds);
    screen.setVolume(volumes.footage);
    this.audio.volume = volumes.music;
    const place = trackSeconds(music, this.audio.duration, filmSeconds);
    if (player.shuttle > 0) this.#play(place, player.shuttle * player.speed);
    else this.#standAt(place);
  }

  #waitForPicture() {
    this.#waiting ??= setTimeout(() => this.audio.pause(), MOST_WAIT_MILLISECONDS);
  }

  /** @param {number} place */
  #standAt(place) {
    const { audio } = this;
    audio.pause();
    if (Math.abs(audio.currentTime - place) > IN_STEP_SECONDS) audio.currentTime = place;
  }

  /** @param {number} place @param {number} rate */
  #play(place, rate) {
    const { audio } = this;
    // Playing a track that has ended would begin it again.
    if (place >= audio.duration) return audio.pause();
    if (audio.seeking && !audio.paused) return;
    const behind = (place - audio.currentTime) / Math.max(1, rate);
    const jumps = Math.abs(behind) > (audio.paused ? IN_STEP_SECONDS : JUMP_SECONDS);
    if (jumps) audio.currentTime = place;
    if (jumps || behind * this.#hurry < IN_STEP_SECONDS) this.#hurry = 0;
    if (!jumps && Math.abs(behind) > UNNOTICED_SECONDS) this.#hurry = Math.sign(behind);
    audio.playbackRate = clamp(rate * (1 + this.#hurry * CATCH_UP_SHARE), LEAST_RATE, MOST_RATE);
    // It is refused only when a pause or a load overtakes it.
    if (audio.paused && !audio.ended) audio.play().catch(() => {});
  }
}

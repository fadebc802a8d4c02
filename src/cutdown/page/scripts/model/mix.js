// Where the music is at each moment of the film, and how loud it and the footage are.
// export/video/music.py is the renderer's twin of this.
import { filmOf } from "#page/model/film.js";
import { clamp } from "#page/model/times.js";

/** How far the music dips under a voice. */
const DIP_DB = 14;
/** How much lower the footage's own sound is where nobody speaks. */
const UNDER_MUSIC_DB = 10;
const RAMP_SECONDS = 0.3;
const FADE_SECONDS = 2;

/** @param {number} decibels */
const factor = (decibels) => 10 ** (decibels / 20);

/** @param {Music} music */
export function nameOfMusic({ source }) {
  return source.split(/[/\\]/).at(-1) ?? source;
}

/**
 * @param {Music} music
 * @param {number} trackLength In seconds.
 * @param {number} filmSeconds
 */
export function trackSeconds(music, trackLength, filmSeconds) {
  const [backTo, wanted] = music.repeat_seconds ?? [0, Infinity];
  const repeatAt = Math.min(wanted, trackLength);
  const seconds = (music.start_seconds ?? 0) + filmSeconds;
  return seconds < repeatAt ? seconds : backTo + ((seconds - repeatAt) % (repeatAt - backTo));
}

/**
 * When the music is right down, on the film's clock. It begins no rise that it cannot finish.
 * @param {Edit} edit
 */
function dipsOf(edit) {
  const film = filmOf(edit);
  const voices = edit.voices.toSorted((a, b) => a.start_seconds - b.start_seconds);
  /** @type {{start: number, end: number}[]} */
  const dips = [];
  for (const clip of edit.clips) {
    for (const voice of voices) {
      if (voice.start_seconds >= clip.end_seconds) break;
      if (voice.end_seconds <= clip.start_seconds || voice.source !== clip.source) continue;
      const start = film.secondsAt(clip, voice.start_seconds);
      const end = film.secondsAt(clip, voice.end_seconds);
      const last = dips.at(-1);
      if (last && start - last.end <= 2 * RAMP_SECONDS) last.end = Math.max(last.end, end);
      else dips.push({ start, end });
    }
  }
  return dips;
}

export class Mix {
  #dips;
  #seconds;
  #gain;

  /** @param {Edit} edit One that has music. */
  constructor(edit) {
    this.#dips = dipsOf(edit);
    this.#seconds = filmOf(edit).seconds;
    this.#gain = factor(edit.finishing.music?.gain_db ?? 0);
  }

  /**
   * What each sound is multiplied by.
   * @param {number} filmSeconds
   */
  levelsAt(filmSeconds) {
    const fromVoice = this.#dips.reduce(
      (least, { start, end }) => Math.min(least, Math.max(start - filmSeconds, filmSeconds - end)),
      Infinity,
    );
    const spoken = clamp(1 - fromVoice / RAMP_SECONDS, 0, 1);
    const fadeSeconds = Math.min(FADE_SECONDS, this.#seconds / 2);
    const fade = clamp((this.#seconds - filmSeconds) / fadeSeconds, 0, 1);
    return {
      music: this.#gain * factor(-DIP_DB * spoken) * fade,
      footage: factor(-UNDER_MUSIC_DB * (1 - spoken)),
    };
  }

  /**
   * As `levelsAt`, for players that cannot amplify: both are lowered, and keep their balance.
   * @param {number} filmSeconds
   */
  volumesAt(filmSeconds) {
    const { music, footage } = this.levelsAt(filmSeconds);
    const loudest = Math.max(1, this.#gain);
    return { music: music / loudest, footage: footage / loudest };
  }
}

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
  const [backTo, repeatAt] = music.repeat_seconds ?? [0, trackLength];
  const seconds = (music.start_seconds ?? 0) + filmSeconds;
  return seconds < repeatAt ? seconds : backTo + ((seconds - repeatAt) % (repeatAt - backTo));
}

/** @param {Edit} edit @returns {[number, number][]} When voices are heard, on the film's clock. */
function voicesInFilm(edit) {
  const film = filmOf(edit);
  const bySource = Map.groupBy(edit.voices, (voice) => voice.source);
  return edit.clips.flatMap((clip) =>
    (bySource.get(clip.source) ?? [])
      .filter((own) => own.start_seconds < clip.end_seconds && clip.start_seconds < own.end_seconds)
      .map((own) => {
        const start = film.secondsAt(clip, own.start_seconds);
        return /** @type {[number, number]} */ ([start, film.secondsAt(clip, own.end_seconds)]);
      }),
  );
}

export class Mix {
  #voices;
  #seconds;
  #gain;

  /** @param {Edit} edit One that has music. */
  constructor(edit) {
    this.#voices = voicesInFilm(edit);
    this.#seconds = filmOf(edit).seconds;
    this.#gain = factor(edit.finishing.music?.gain_db ?? 0);
  }

  /**
   * What each sound is multiplied by.
   * @param {number} filmSeconds
   */
  levelsAt(filmSeconds) {
    const fromVoice = this.#voices.reduce(
      (least, [start, end]) => Math.min(least, Math.max(start - filmSeconds, filmSeconds - end)),
      Infinity,
    );
    const spoken = clamp(1 - fromVoice / RAMP_SECONDS, 0, 1);
    const fade = clamp((this.#seconds - filmSeconds) / FADE_SECONDS, 0, 1);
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

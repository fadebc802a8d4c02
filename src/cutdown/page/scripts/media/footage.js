// Which media file plays each moment: the source, or else a preview of it, or else the summary.
import { servedSpan } from "#page/media/addresses.js";
import { Signal } from "#page/model/signal.js";
import { TOLERANCE_SECONDS, holds } from "#page/model/times.js";

/** Previews are made in parts of this length: short enough to wait for, long enough to keep up. */
const PREVIEW_SECONDS = 6;

export class Footage {
  /** Emitted when a file turns out not to play, or is found. */
  changed = new Signal();
  /**
   * The files that the user has pointed out.
   * @type {Map<string, string>}
   */
  #found = new Map();
  /** The addresses from which each source or track did not play. @type {Map<string, string[]>} */
  #failed = new Map();
  #addresses;
  /** Sources of which no preview could be made. @type {Set<string>} */
  #withoutPreviews = new Set();
  /** @type {Segment[]} */
  #summary;

  /**
   * @param {PageData} data
   * @param {Map<string, Source>} sources
   * @param {import("#page/media/addresses.js").Addresses} addresses
   */
  constructor({ summary, server }, sources, addresses) {
    this.sources = sources;
    this.served = server !== null;
    this.summary = summary;
    this.#addresses = addresses;
    this.#summary =
      summary?.parts.map((part) => ({ ...part, kind: "summary", url: summary.url })) ?? [];
  }

  /** @param {string} key */
  source(key) {
    return /** @type {Source} */ (this.sources.get(key));
  }

  /** @param {string} key @param {string} url */
  playsFrom(key, url) {
    return this.#urlsOf(key)[0] === url;
  }

  /** @param {string} key @returns {string | undefined} Undefined if it cannot be played. */
  musicUrl(key) {
    return this.#urlsOf(key, { asMusic: true }).at(0);
  }

  /**
   * The best that there is of a source.
   * @param {string} key
   * @returns {Segment["kind"] | "nothing"}
   */
  kindOf(key) {
    if (this.#urlsOf(key).length) return "source";
    if (this.served && !this.source(key).problem && !this.#withoutPreviews.has(key))
      return "preview";
    return this.#summary.some((part) => part.source === key) ? "summary" : "nothing";
  }

  /**
   * @param {Position} position
   * @param {Span} [wanted] What a preview should hold, if not the usual part round the position.
   * @returns {Segment | undefined}
   */
  segmentAt(position, wanted) {
    const { key: source, duration } = this.source(position.source);
    const kind = this.kindOf(source);
    if (kind === "source") {
      const url = this.#urlsOf(source)[0];
      return { kind, url, source, start_seconds: 0, end_seconds: duration, offset: 0, speed: 1 };
    }
    if (kind === "preview") {
      const span = wanted ?? this.#previewPart(position);
      return { ...span, kind, url: servedSpan("preview", span), offset: 0, speed: 1 };
    }
    return this.#summary.find((part) => holds(part, position));
  }

  /**
   * When the summary next shows something of a span, or else the span's end.
   * @param {Span} span
   */
  firstShown({ source, start_seconds: start, end_seconds: end }) {
    const starts = this.#summary
      .filter((part) => part.source === source && part.start_seconds > start)
      .map((part) => part.start_seconds);
    return starts.reduce((a, b) => Math.min(a, b), end);
  }

  /** @param {Segment} segment */
  giveUp({ kind, source, url }) {
    if (kind === "source") return this.forget(source, url);
    if (kind === "summary") this.#summary = [];
    else this.#withoutPreviews.add(source);
    this.changed.emit();
  }

  /** @param {string} key A source or a track. @param {string} url Where it does not play. */
  forget(key, url) {
    this.#failed.set(key, [...(this.#failed.get(key) ?? []), url]);
    this.changed.emit();
  }

  /**
   * Play a source or a track from a file that the user has pointed out.
   * @param {string} key
   * @param {File} file
   */
  useFile(key, file) {
    this.#found.set(key, URL.createObjectURL(file));
    this.changed.emit();
  }

  /**
   * The addresses that are still to try. A video can be both a source and the music.
   * @param {string} key
   */
  #urlsOf(key, { asMusic = !this.sources.has(key) } = {}) {
    const found = this.#found.get(key);
    const addresses = this.#addresses;
    const usual = asMusic ? addresses.ofMusic(key) : addresses.ofSource(this.source(key));
    return (found ? [found] : usual).filter((url) => !this.#failed.get(key)?.includes(url));
  }

  /** @param {Position} position @returns {Span} */
  #previewPart({ source: key, seconds }) {
    const { frame, firstFrame, duration } = this.source(key);
    // Whole frames, so that each part begins just where the last one ended.
    const length = Math.max(1, Math.round(PREVIEW_SECONDS / frame)) * frame;
    const number = Math.max(0, Math.floor((seconds - firstFrame + TOLERANCE_SECONDS) / length));
    const start = firstFrame + number * length;
    return { source: key, start_seconds: start, end_seconds: Math.min(duration, start + length) };
  }
}

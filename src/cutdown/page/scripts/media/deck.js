// One video or photo, addressed in the source's own time whichever file it holds.
import { isTheFile } from "#page/media/identity.js";
import { Stopwatch } from "#page/media/stopwatch.js";
import { clamp } from "#page/model/times.js";

/** Seek this far into a frame: at its very start, rounding can show the one before. */
const INTO_FRAME_SECONDS = 0.002;
/** Browsers refuse rates outside this range. */
const [LEAST_RATE, MOST_RATE] = [1 / 16, 16];

/**
 * Whether an event came before any error did.
 * @param {HTMLElement} element
 * @param {string} event
 */
function reaches(element, event) {
  const listeners = new AbortController();
  const { signal } = listeners;
  return new Promise((resolve) => {
    element.addEventListener(event, () => resolve(true), { signal });
    element.addEventListener("error", () => resolve(false), { signal });
  }).finally(() => listeners.abort());
}

export class Deck {
  /** What it holds, if it has anything to show. @type {Segment | undefined} */
  segment;
  /** @type {string | undefined} */
  #url;
  /** The address of the preview that it holds in memory. @type {string | undefined} */
  #downloaded;
  /** The element's time at the start of its file. Chromium's is the file's first timestamp. */
  #origin = 0;
  /** Cues take their turns, as one element can do only one thing. @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #photoClock = new Stopwatch();

  /** @param {import("#page/media/footage.js").Footage} footage */
  constructor(footage) {
    this.footage = footage;
    this.video = document.createElement("video");
    this.video.preload = "auto";
    this.video.playsInline = true;
    this.image = Object.assign(new Image(), { alt: "", draggable: false });
  }

  /** The element that shows what it holds. */
  get picture() {
    return this.#isPhoto(this.segment) ? this.image : this.video;
  }

  /** Whether its file has run out. */
  get ended() {
    return this.picture === this.video && this.video.ended;
  }

  get failed() {
    return this.picture === this.video && this.video.error !== null;
  }

  get seconds() {
    const { segment, video } = this;
    if (!segment) return 0;
    if (this.#isPhoto(segment)) return this.#photoClock.seconds;
    return (
      segment.start_seconds + (video.currentTime - this.#origin - segment.offset) * segment.speed
    );
  }

  /** @param {number} rate Seconds of the source in each second. */
  play(rate) {
    if (!this.segment) return;
    if (this.#isPhoto(this.segment)) return this.#photoClock.run(rate);
    this.video.playbackRate = clamp(rate / this.segment.speed, LEAST_RATE, MOST_RATE);
    // It is refused only when a pause or a load overtakes it.
    if (this.video.paused) this.video.play().catch(() => {});
  }

  pause() {
    this.video.pause();
    this.#photoClock.run(0);
  }

  /**
   * Stand paused at a moment, in the best file that plays.
   * @param {Position} position
   * @param {Span} [wanted] See `Footage.segmentAt`.
   * @returns {Promise<Segment | undefined>}
   */
  cue(position, wanted) {
    const cued = this.#queue.then(() => this.#cue(position, wanted));
    this.#queue = cued;
    return cued;
  }

  /** @param {Position} position @param {Span} [wanted] */
  async #cue(position, wanted) {
    this.pause();
    let segment = this.footage.segmentAt(position, wanted);
    while (segment && !(await this.#open(segment, position))) {
      this.#url = undefined;
      this.footage.giveUp(segment);
      segment = this.footage.segmentAt(position, wanted);
    }
    this.segment = segment;
    return segment;
  }

  /** @param {Segment | undefined} segment */
  #isPhoto(segment) {
    return segment?.kind === "source" && this.footage.source(segment.source).isPhoto;
  }

  /** @param {Segment} segment @param {Position} position */
  async #open(segment, position) {
    if (!this.#isPhoto(segment))
      return (await this.#load(segment)) && this.#seek(segment, position);
    this.#photoClock.run(0, position.seconds);
    return this.#loadPhoto(segment);
  }

  /** @param {Segment} segment */
  async #loadPhoto({ url, source }) {
    const { image, footage } = this;
    if (image.getAttribute("src") !== url) {
      image.src = url;
      await reaches(image, "load");
    }
    // Cutdown's own copies are smaller. On disk, another photo may have taken the name.
    const isCopy = footage.served || url.startsWith("data:");
    const width = image.naturalWidth;
    return width > 0 && (isCopy || width === footage.source(source).size?.[0]);
  }

  /** @param {Segment} segment */
  async #load(segment) {
    const { kind, url, source } = segment;
    const { video } = this;
    if (url === this.#url) return !video.error;
    const address = kind === "preview" ? await download(url) : url;
    if (!address) return false;
    video.src = address;
    if (this.#downloaded) URL.revokeObjectURL(this.#downloaded);
    this.#downloaded = kind === "preview" ? address : undefined;
    this.#url = url;
    if (!(await reaches(video, "loadeddata"))) return false;
    this.#origin = video.currentTime;
    // A browser that lacks the picture's codec may still open the file for its sound.
    if (this.footage.source(source).size && !video.videoWidth) return false;
    return isTheFile(video, segment, this.footage);
  }

  /** @param {Segment} segment @param {Position} position */
  async #seek(segment, { seconds }) {
    const into = Math.max(0, seconds - segment.start_seconds) / segment.speed;
    const time = this.#origin + segment.offset + into + INTO_FRAME_SECONDS;
    if (Math.abs(this.video.currentTime - time) < INTO_FRAME_SECONDS / 2) return true;
    this.video.currentTime = time;
    return reaches(this.video, "seeked");
  }
}

/**
 * Previews are small, and held whole so that any frame of them can be reached.
 * @param {string} url
 */
async function download(url) {
  const response = await fetch(url).catch(() => undefined);
  return response?.ok ? URL.createObjectURL(await response.blob()) : undefined;
}

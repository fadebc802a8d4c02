// Which part of the timeline is in view, and where on screen each time falls.
import { clamp } from "#page/model/times.js";

/** The closest zoom: at 60 frames a second, each is still easy to point at. */
const LEAST_SECONDS = 1;
/** Round times between the ruler's numbers. */
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200];

export class Viewport {
  start = 0;
  /** In pixels. */
  width = 1;

  /** @param {number} total The timeline's length in seconds. */
  constructor(total) {
    this.total = total;
    this.seconds = total;
  }

  /** A timeline of another length is shown whole. @param {number} total */
  setTotal(total) {
    if (total !== this.total) [this.start, this.seconds, this.total] = [0, total, total];
  }

  get end() {
    return this.start + this.seconds;
  }

  /** @param {number} seconds */
  xOf(seconds) {
    return ((seconds - this.start) / this.seconds) * this.width;
  }

  /** @param {number} x */
  secondsAt(x) {
    return this.start + (x / this.width) * this.seconds;
  }

  /** @param {number} start */
  moveTo(start) {
    this.start = clamp(start, 0, this.total - this.seconds);
  }

  /**
   * @param {number} factor Above 1 to come closer.
   * @param {number} anchor The time that stays put.
   */
  zoom(factor, anchor) {
    const share = (anchor - this.start) / this.seconds;
    this.seconds = clamp(this.seconds / factor, Math.min(LEAST_SECONDS, this.total), this.total);
    this.moveTo(anchor - share * this.seconds);
  }

  /**
   * Bring a time into view, if it is not, with most of the room after it.
   * @param {number} seconds
   */
  reveal(seconds) {
    if (seconds < this.start || seconds > this.end) this.moveTo(seconds - this.seconds / 4);
  }

  /**
   * The least round time that is at least this wide.
   * @param {number} pixels
   */
  tickSeconds(pixels) {
    const least = (pixels / this.width) * this.seconds;
    return TICK_SECONDS.find((seconds) => seconds >= least) ?? Math.ceil(least / 3600) * 3600;
  }
}

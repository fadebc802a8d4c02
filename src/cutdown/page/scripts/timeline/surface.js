// What the timeline is drawn on. From the top: the ruler, clips' titles, filmstrip and curve.
import { sourceOf } from "#page/model/sources.js";

/** @typedef {import("#page/timeline/timeline.js").Timeline} Timeline */
/** @typedef {{left: number, width: number}} Extent */

/** Where each band begins, in pixels from the top. */
export const TITLES_TOP = 20;
export const FILM_TOP = 38;
export const CURVE_PIXELS = 28;
/** Anything narrower has no room for words or handles. */
export const ROOMY_PIXELS = 14;

export const COLOURS = {
  film: "#1d222b",
  shade: "#0d101594",
  tag: "#0d1015cc",
  text: "#eef1f5",
  quiet: "#98a3b3",
  line: "#39424f",
  clip: "#d9922a",
  selected: "#ffcb70",
  filtered: "#4d5765",
  onClip: "#1c1404",
  curve: "#5b8fd6",
  event: "#6fdcaa",
  doubtful: "#ff8f7d",
};

/** @param {Timeline} timeline @param {Span} span @returns {Extent} */
export function extentOf({ app, view }, span) {
  const { offset } = sourceOf(app.session.edit, span);
  const left = view.xOf(offset + span.start_seconds);
  return { left, width: Math.max(1, view.xOf(offset + span.end_seconds) - left) };
}

/**
 * A pen for a cleared canvas, which draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `500 11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  return pen;
}

export class Surface {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    const { app, canvas, view } = timeline;
    this.timeline = timeline;
    this.app = app;
    this.view = view;
    this.edit = timeline.proposed ?? app.session.edit;
    this.pen = penFor(canvas);
    this.bottom = canvas.clientHeight;
    this.curves = this.edit.rest.importance ?? [];
    this.filmBottom = this.bottom - (this.curves.length ? CURVE_PIXELS : 0);
  }

  /**
   * Those in view, with where they are.
   * @template {Span} T
   * @param {T[]} spans
   */
  placed(spans) {
    return spans
      .map((span, index) => ({ span, index, ...extentOf(this.timeline, span) }))
      .filter(({ left, width }) => left < this.view.width && left + width > 0);
  }

  /**
   * The multiples of `step` in view, and the one before, in a source's own time.
   * @param {Source} source
   * @param {number} step
   */
  *steps({ offset, duration }, step) {
    const last = Math.min(duration, this.view.end - offset);
    const first = Math.max(0, Math.floor((this.view.start - offset) / step) - 1);
    for (let number = first; number * step < last; number += 1) yield number * step;
  }

  /** @param {Extent} extent @param {number} top @param {number} bottom @param {string} colour */
  fill({ left, width }, top, bottom, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, top, width, bottom - top);
  }

  /**
   * Draw within an extent only.
   * @param {Extent} extent
   * @param {number} top
   * @param {number} bottom
   * @param {() => void} draw
   */
  within({ left, width }, top, bottom, draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, top, width, bottom - top);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  /** @param {string} text @param {number} x @param {number} y @param {string} colour */
  write(text, x, y, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillText(text, x, y);
  }

  /**
   * Words on a dark ground, to be read over a picture.
   * @param {string} text
   * @param {number} left
   * @param {number} y
   */
  tag(text, left, y) {
    this.fill({ left, width: this.pen.measureText(text).width + 8 }, y - 8, y + 8, COLOURS.tag);
    this.write(text, left + 4, y, COLOURS.text);
  }
}

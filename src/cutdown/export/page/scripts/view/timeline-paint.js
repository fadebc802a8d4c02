// Draws the timeline. From the top: a ruler, the clips' titles, the filmstrip, and the curve.
import { isReplay } from "#page/model/clips.js";
import { labelsOf } from "#page/model/labels.js";
import { DOUBTFUL_BELOW } from "#page/model/report.js";
import { sourceOf } from "#page/model/sources.js";
import { clamp, clock } from "#page/model/times.js";

/** @typedef {import("#page/view/timeline.js").Timeline} Timeline */
/** @typedef {{left: number, width: number}} Extent */

/** Where each band begins, in pixels from the top. */
export const TITLES_TOP = 20;
export const FILM_TOP = 38;
const CURVE_PIXELS = 28;
const HANDLE_PIXELS = 8;
const TICK_PIXELS = 80;
/** Anything narrower has no room for words or handles. */
const ROOMY_PIXELS = 14;

const COLOURS = {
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

/** A pen for a cleared canvas, which draws in CSS pixels. @param {HTMLCanvasElement} canvas */
function penFor(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `500 11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  return pen;
}

/** @param {Timeline} timeline */
export function paintTimeline(timeline) {
  new Painter(timeline).paint();
}

/** @param {Timeline} timeline @param {HTMLCanvasElement} canvas */
export function paintOverview({ app: { session }, view }, canvas) {
  const pen = penFor(canvas);
  const scale = canvas.clientWidth / view.total;
  const height = canvas.clientHeight;
  pen.fillStyle = COLOURS.line;
  pen.fillRect(view.start * scale, 0, Math.max(4, view.seconds * scale), height);
  pen.fillStyle = COLOURS.clip;
  for (const clip of session.playlist) {
    const left = (sourceOf(session.edit, clip).offset + clip.start_seconds) * scale;
    pen.fillRect(
      left,
      height / 2 - 1,
      Math.max(1, (clip.end_seconds - clip.start_seconds) * scale),
      2,
    );
  }
}

class Painter {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    const { app, canvas, view } = timeline;
    this.timeline = timeline;
    this.app = app;
    this.view = view;
    this.edit = timeline.proposed ?? app.session.edit;
    this.pen = penFor(canvas);
    this.bottom = canvas.clientHeight;
    this.curves = app.data.cut.importance ?? [];
    this.filmBottom = this.bottom - (this.curves.length ? CURVE_PIXELS : 0);
  }

  paint() {
    const sources = [...this.edit.sources.values()].filter(
      ({ offset, duration }) => offset < this.view.end && offset + duration > this.view.start,
    );
    for (const source of sources) this.#filmstrip(source);
    this.#shade();
    this.#curves();
    for (const source of sources) this.#ruler(source);
    this.#candidates();
    this.#clips();
    this.#events();
    if (this.edit.sources.size > 1) for (const source of sources) this.#border(source);
    if (this.timeline.marker) this.#marker(this.timeline.marker);
  }

  /** Those in view, with where they are. @template {Span} T @param {T[]} spans */
  #placed(spans) {
    return spans
      .map((span, index) => ({ span, index, ...extentOf(this.timeline, span) }))
      .filter(({ left, width }) => left < this.view.width && left + width > 0);
  }

  /** The multiples of `step` in view, in a source's own time. @param {Source} source @param {number} step */
  *#steps({ offset, duration }, step) {
    const last = Math.min(duration, this.view.end - offset);
    const first = Math.floor(Math.max(0, this.view.start - offset) / step);
    for (let number = first; number * step < last; number += 1) yield number * step;
  }

  /** @param {Extent} extent @param {number} top @param {number} bottom @param {string} colour */
  #fill({ left, width }, top, bottom, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, top, width, bottom - top);
  }

  /** Draw within an extent only. @param {Extent} extent @param {number} top @param {number} bottom @param {() => void} draw */
  #within({ left, width }, top, bottom, draw) {
    this.pen.save();
    this.pen.beginPath();
    this.pen.rect(left, top, width, bottom - top);
    this.pen.clip();
    draw();
    this.pen.restore();
  }

  /** @param {string} text @param {number} x @param {number} y @param {string} colour */
  #write(text, x, y, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillText(text, x, y);
  }

  /** @param {Source} source */
  #filmstrip(source) {
    const height = this.filmBottom - FILM_TOP;
    const shape = source.size ? source.size[0] / source.size[1] : 1;
    const tilePixels = height * clamp(shape, 0.75, 1.8);
    // A power of two, so that most tiles are kept from one zoom to the next.
    const step = 2 ** Math.round(Math.log2((tilePixels / this.view.width) * this.view.seconds));
    for (const seconds of this.#steps(source, step)) {
      const end = Math.min(source.duration, seconds + step);
      const tile = { source: source.key, start_seconds: seconds, end_seconds: end };
      const extent = extentOf(this.timeline, tile);
      this.#fill(extent, FILM_TOP, this.filmBottom, COLOURS.film);
      const picture =
        source.size && extent.width >= ROOMY_PIXELS && this.app.pictures.forTile(tile);
      if (!picture) continue;
      const scale = Math.max(extent.width / picture.width, height / picture.height);
      const [wide, high] = [picture.width * scale, picture.height * scale];
      this.#within(extent, FILM_TOP, this.filmBottom, () => {
        const left = extent.left + (extent.width - wide) / 2;
        this.pen.drawImage(picture, left, FILM_TOP + (height - high) / 2, wide, high);
      });
    }
  }

  /** Darken what is not in the cut. */
  #shade() {
    const clips = this.#placed(this.edit.clips).sort((a, b) => a.left - b.left);
    let x = 0;
    for (const { left, width } of [...clips, { left: this.view.width, width: 0 }]) {
      if (left > x)
        this.#fill({ left: x, width: left - x }, FILM_TOP, this.filmBottom, COLOURS.shade);
      x = Math.max(x, left + width);
    }
  }

  /** Each column of pixels shows the highest score within it. */
  #curves() {
    const heights = new Float32Array(Math.ceil(this.view.width));
    for (const curve of this.curves) {
      const { offset, duration } = sourceOf(this.edit, curve);
      curve.seconds.forEach((seconds, index) => {
        const until = curve.seconds[index + 1] ?? duration;
        const first = Math.max(0, Math.round(this.view.xOf(offset + seconds)));
        const stop = Math.min(heights.length, Math.round(this.view.xOf(offset + until)) + 1);
        for (let x = first; x < stop; x += 1)
          heights[x] = Math.max(heights[x], curve.scores[index]);
      });
    }
    this.pen.beginPath();
    this.pen.moveTo(0, this.bottom);
    heights.forEach((score, x) => this.pen.lineTo(x, this.bottom - score * (CURVE_PIXELS - 3)));
    this.pen.lineTo(heights.length, this.bottom);
    this.pen.fillStyle = `${COLOURS.curve}77`;
    this.pen.fill();
  }

  /** @param {Source} source */
  #ruler(source) {
    const step = this.view.tickSeconds(TICK_PIXELS);
    const sourceEnd = this.view.xOf(source.offset + source.duration);
    for (const seconds of this.#steps(source, step)) {
      const left = this.view.xOf(source.offset + seconds);
      this.#fill({ left, width: 1 }, 4, TITLES_TOP - 2, COLOURS.line);
      if (left + TICK_PIXELS / 2 > sourceEnd) continue;
      this.#write(clock(seconds, step < 1 ? 1 : 0), left + 4, TITLES_TOP / 2, COLOURS.quiet);
    }
  }

  #candidates() {
    const { pen } = this;
    for (const { span, left, width } of this.#placed(this.edit.candidates)) {
      const selected = span === this.app.player.clip;
      if (!selected && width < HANDLE_PIXELS) continue;
      pen.setLineDash([3, 3]);
      pen.strokeStyle = selected ? COLOURS.text : COLOURS.filtered;
      pen.strokeRect(left + 0.5, TITLES_TOP + 0.5, width - 1, this.filmBottom - TITLES_TOP - 1);
    }
    pen.setLineDash([]);
  }

  #clips() {
    const { session, player } = this.app;
    const listed = new Set(session.playlist.map((clip) => clip.pageId));
    const placed = this.#placed(this.edit.clips);
    const selected = placed.find(({ span }) => span.pageId === player.clip?.pageId);
    for (const entry of placed) {
      // A replay lies under its clip, and shows only while it is selected.
      if (entry === selected || (isReplay(entry.span) && this.edit.events.length)) continue;
      const hidden = session.filter !== undefined && !listed.has(entry.span.pageId);
      this.#clip(entry, hidden ? COLOURS.filtered : COLOURS.clip, 2);
    }
    if (selected)
      this.#clip(selected, COLOURS.selected, Math.min(HANDLE_PIXELS, selected.width / 4));
  }

  /** @param {Extent & {span: Clip, index: number}} entry @param {string} colour @param {number} edge Pixels. */
  #clip({ span, index, left, width }, colour, edge) {
    const { filmBottom } = this;
    if (width < HANDLE_PIXELS / 2)
      return this.#fill({ left, width }, TITLES_TOP, filmBottom, colour);
    const extent = { left, width: width - 1 };
    this.#fill(extent, TITLES_TOP, FILM_TOP, colour);
    this.#fill(extent, filmBottom - 2, filmBottom, colour);
    for (const x of [left, left + extent.width - edge]) {
      this.#fill({ left: x, width: edge }, FILM_TOP, filmBottom, colour);
      const centre = (FILM_TOP + filmBottom) / 2;
      const grip = { left: x + edge / 2 - 1, width: 2 };
      if (edge === HANDLE_PIXELS) this.#fill(grip, centre - 7, centre + 7, COLOURS.onClip);
    }
    if (width < ROOMY_PIXELS) return;
    const title = `${index + 1}  ${labelsOf(this.edit, span).join(", ") || (span.text ?? "")}`;
    this.#within({ left, width: width - 3 }, TITLES_TOP, FILM_TOP, () => {
      this.#write(title, Math.max(left, 0) + 4, (TITLES_TOP + FILM_TOP) / 2 + 1, COLOURS.onClip);
    });
  }

  #events() {
    for (const event of this.edit.events) {
      const x = this.view.xOf(sourceOf(this.edit, event).offset + event.peak_seconds);
      this.pen.fillStyle = event.confidence < DOUBTFUL_BELOW ? COLOURS.doubtful : COLOURS.event;
      this.pen.beginPath();
      this.pen.arc(x, this.filmBottom - 9, 3.5, 0, 2 * Math.PI);
      this.pen.fill();
    }
  }

  /** @param {Source} source */
  #border(source) {
    const whole = { source: source.key, start_seconds: 0, end_seconds: source.duration };
    const extent = extentOf(this.timeline, whole);
    if (source.offset)
      this.#fill({ left: extent.left - 1, width: 2 }, 0, this.bottom, COLOURS.text);
    this.#within(extent, FILM_TOP, this.filmBottom, () => {
      this.#tag(source.name, Math.max(extent.left, 0) + 4, FILM_TOP + 12);
    });
  }

  /** @param {{seconds: number, text: string}} marker */
  #marker({ seconds, text }) {
    const x = this.view.xOf(seconds);
    this.#fill({ left: x - 2, width: 4 }, TITLES_TOP, this.filmBottom, COLOURS.event);
    this.#tag(
      text,
      clamp(x + 6, 0, this.view.width - this.pen.measureText(text).width - 8),
      FILM_TOP + 30,
    );
  }

  /** Words on a dark ground, to be read over a picture. @param {string} text @param {number} left @param {number} y */
  #tag(text, left, y) {
    this.#fill({ left, width: this.pen.measureText(text).width + 8 }, y - 8, y + 8, COLOURS.tag);
    this.#write(text, left + 4, y, COLOURS.text);
  }
}

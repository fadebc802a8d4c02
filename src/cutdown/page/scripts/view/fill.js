// The blurred enlargement that surrounds a picture of another shape, as in export/video/conform.py.
import { sizeOf } from "#page/media/pictures.js";
import { fitted } from "#page/model/focus.js";
import { make } from "#page/view/dom.js";

const SIDE_PIXELS = 96;
const BLUR_PIXELS = 3;
/** A browser blurs in transparency from beyond the edges, so the picture is drawn past them. */
const MARGIN_PIXELS = 3 * BLUR_PIXELS;

export class Fill {
  canvas = Object.assign(make("canvas"), { id: "fill", hidden: true });
  #sharp = make("canvas");
  #drawn = "";

  hide() {
    this.canvas.hidden = true;
  }

  /**
   * @param {HTMLVideoElement | HTMLImageElement} picture
   * @param {Box} box The part of it that is shown.
   * @param {number} filmShape
   * @param {number} boxShape
   * @param {string} frame Tells this frame from others, so that none is drawn twice.
   */
  show(picture, box, filmShape, boxShape, frame) {
    this.canvas.hidden = false;
    const state = `${frame} ${box} ${filmShape}`;
    const isSeeking = picture instanceof HTMLVideoElement && picture.seeking;
    if (state === this.#drawn || isSeeking) return;
    this.#drawn = state;
    const [width, height] = fitted(filmShape, 1)
      .slice(2)
      .map((share) => Math.round(share * SIDE_PIXELS));
    const middle = fitted(filmShape, boxShape);
    const [fullWidth, fullHeight] = sizeOf(picture);
    const part = /** @type {const} */ ([
      (box[0] + middle[0] * box[2]) * fullWidth,
      (box[1] + middle[1] * box[3]) * fullHeight,
      middle[2] * box[2] * fullWidth,
      middle[3] * box[3] * fullHeight,
    ]);
    const sharp = sized(this.#sharp, width + 2 * MARGIN_PIXELS, height + 2 * MARGIN_PIXELS);
    sharp.imageSmoothingQuality = "medium";
    sharp.drawImage(picture, ...part, MARGIN_PIXELS, MARGIN_PIXELS, width, height);
    extendEdges(sharp);
    const blurred = sized(this.canvas, width, height);
    blurred.filter = `blur(${BLUR_PIXELS}px)`;
    blurred.drawImage(this.#sharp, -MARGIN_PIXELS, -MARGIN_PIXELS);
  }
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
function sized(canvas, width, height) {
  Object.assign(canvas, { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {CanvasRenderingContext2D} context Its outermost drawn pixels then fill its margins. */
function extendEdges(context) {
  const { canvas } = context;
  const { width, height } = canvas;
  const margin = MARGIN_PIXELS;
  context.imageSmoothingEnabled = false;
  context.drawImage(canvas, margin, 0, 1, height, 0, 0, margin, height);
  context.drawImage(canvas, width - margin - 1, 0, 1, height, width - margin, 0, margin, height);
  context.drawImage(canvas, 0, margin, width, 1, 0, 0, width, margin);
  context.drawImage(canvas, 0, height - margin - 1, width, 1, 0, height - margin, width, margin);
}

// Small pictures for cards and the filmstrip. The page holds a few; the rest are made as they are
// needed, by the browser where it can play the source and otherwise by the server.
import { servedSpan } from "#page/media/addresses.js";
import { Deck } from "#page/media/deck.js";
import { WHOLE } from "#page/model/focus.js";
import { searchBy } from "#page/model/lookup.js";
import { Signal } from "#page/model/signal.js";
import { startOf } from "#page/model/sources.js";
import { middle } from "#page/model/times.js";

const SIDE_PIXELS = 256;
const MOST_KEPT = 600;
/** Requests older than these are for things that have scrolled out of view. */
const MOST_WAITING = 100;

/** Rounding to whole pixels changes width over height by less than this. */
const SHAPE_SLACK = 0.05;

const stillsIn = searchBy((/** @type {Still} */ still) => still.seconds);

/**
 * @typedef {{key: string, span: Span, box?: Box | null, done: (picture?: Picture) => void}}
 *   Request
 */

/** @param {Picture | HTMLVideoElement} picture */
export function sizeOf(picture) {
  if (picture instanceof HTMLVideoElement) return [picture.videoWidth, picture.videoHeight];
  if (picture instanceof HTMLImageElement) return [picture.naturalWidth, picture.naturalHeight];
  return [picture.width, picture.height];
}

/**
 * The square round a box, less what lies outside the picture, in shares of the picture's size.
 * @param {Picture | HTMLVideoElement} picture
 * @param {Source} source
 * @param {Box | null | undefined} box
 * @param {number} [margin] Room on each side, as a share of the box.
 * @returns {Box}
 */
export function cropAround(picture, { size }, box, margin = 0) {
  if (!size || !box) return WHOLE;
  // In a summary that was given another shape, the box is somewhere else.
  const [pictureWidth, pictureHeight] = sizeOf(picture);
  if (Math.abs(pictureWidth / pictureHeight - size[0] / size[1]) > SHAPE_SLACK) return WHOLE;
  const [x, width] = [box[0] * size[0], box[2] * size[0]];
  const [y, height] = [box[1] * size[1], box[3] * size[1]];
  const side = Math.max(width, height) * (1 + 2 * margin);
  const [cropWidth, cropHeight] = size.map((whole) => Math.min(side, whole));
  const left = Math.max(0, Math.min(size[0] - cropWidth, x + (width - cropWidth) / 2));
  const top = Math.max(0, Math.min(size[1] - cropHeight, y + (height - cropHeight) / 2));
  return [left / size[0], top / size[1], cropWidth / size[0], cropHeight / size[1]];
}

/**
 * Make a canvas show part of a picture, in that part's own shape.
 * @param {HTMLCanvasElement} canvas
 * @param {Picture | HTMLVideoElement} picture
 * @param {Box} [crop] In shares of the picture.
 */
export function paint(canvas, picture, crop = WHOLE, side = SIDE_PIXELS) {
  const [fullWidth, fullHeight] = sizeOf(picture);
  const scale = side / Math.max(crop[2] * fullWidth, crop[3] * fullHeight);
  const [width, height] = [fullWidth * scale, fullHeight * scale];
  canvas.width = Math.round(crop[2] * width);
  canvas.height = Math.round(crop[3] * height);
  canvas.getContext("2d")?.drawImage(picture, -crop[0] * width, -crop[1] * height, width, height);
  return canvas;
}

/** @param {string} url @returns {Promise<HTMLImageElement | undefined>} */
function loadImage(url) {
  const image = new Image();
  image.src = url;
  return new Promise((resolve) => {
    image.onload = () => resolve(image);
    image.onerror = () => resolve(undefined);
  });
}

export class Pictures {
  /** Emitted when a new one is ready. */
  changed = new Signal();
  /** @type {Map<unknown, {promise: Promise<Picture | undefined>, picture?: Picture}>} */
  #kept = new Map();
  /** @type {Request[]} */
  #waiting = [];
  #working = false;
  #data;
  #deck;

  /** @param {PageData} data @param {import("#page/media/footage.js").Footage} footage */
  constructor(data, footage) {
    this.#data = data;
    this.#deck = new Deck(footage);
    this.#deck.video.muted = true;
  }

  /** @param {Span} clip */
  ofClip(clip) {
    if (this.#deck.footage.source(clip.source).isPhoto) return this.#ofPhoto(clip).promise;
    const still = this.#stillIn(clip);
    if (still) return this.#embedded(still).promise;
    return this.#made({ ...clip, start_seconds: middle(clip) }).promise;
  }

  /**
   * The player at the event's peak.
   * @param {CutEvent} event
   */
  ofEvent({ source, peak_seconds: seconds, box }) {
    const instant = { source, start_seconds: seconds, end_seconds: seconds + 1e-6 };
    const still = stillsIn(this.#data.eventStills, instant).find(
      (other) => `${other.box}` === `${box ?? null}`,
    );
    return (still ? this.#embedded(still) : this.#made(instant, box)).promise;
  }

  /**
   * What there is so far for a tile of the filmstrip. A better one may follow.
   * @param {Span} tile
   */
  forTile(tile) {
    if (this.#deck.footage.source(tile.source).isPhoto) return this.#ofPhoto(tile).picture;
    const made = this.#made(tile).picture;
    const still = made ? undefined : (this.#stillIn(tile) ?? this.#stillNear(tile));
    return still ? this.#embedded(still).picture : made;
  }

  /**
   * A photo has one picture, whatever the time.
   * @param {Span} span
   */
  #ofPhoto({ source }) {
    const still = this.#stillIn({ source, start_seconds: 0, end_seconds: Infinity });
    return still ? this.#embedded(still) : this.#made({ source, start_seconds: 0, end_seconds: 0 });
  }

  /** @param {Span} span */
  #stillIn(span) {
    const stills = stillsIn(this.#data.clipStills, span);
    return stills.at(Math.floor(stills.length / 2));
  }

  /**
   * The last still before a span, or else the first after it.
   * @param {Span} span
   */
  #stillNear(span) {
    const stills = this.#data.clipStills;
    return (
      stillsIn(stills, { ...span, start_seconds: 0 }).at(-1) ??
      stillsIn(stills, { ...span, end_seconds: Infinity }).at(0)
    );
  }

  /** @param {Still} still */
  #embedded(still) {
    return this.#keep(still, () => loadImage(`data:image/jpeg;base64,${still.jpeg}`));
  }

  /**
   * The first frame of a span; or from the server, whichever of its frames is quickest.
   * @param {Span} span
   * @param {Box | null} [box]
   */
  #made(span, box) {
    const { footage } = this.#deck;
    // What could not be made is tried again once the source is found.
    const key = JSON.stringify([startOf(span), box, footage.kindOf(span.source)]);
    return this.#keep(key, () => {
      return new Promise((done) => {
        this.#waiting.push({ key, span, box, done });
        if (this.#waiting.length > MOST_WAITING) this.#abandonOldest();
        this.#work();
      });
    });
  }

  /** @param {unknown} key @param {() => Promise<Picture | undefined>} make */
  #keep(key, make) {
    let entry = this.#kept.get(key);
    if (!entry) {
      entry = { promise: make() };
      const fresh = entry;
      fresh.promise.then((picture) => {
        fresh.picture = picture;
        if (picture) this.changed.emit();
      });
    }
    // A map keeps its order, so the first key is the one that was used longest ago.
    this.#kept.delete(key);
    this.#kept.set(key, entry);
    if (this.#kept.size > MOST_KEPT) this.#kept.delete(this.#kept.keys().next().value);
    return entry;
  }

  #abandonOldest() {
    const [{ key, done }] = this.#waiting.splice(0, 1);
    this.#kept.delete(key);
    done();
  }

  /** The newest request is served first. */
  async #work() {
    if (this.#working) return;
    this.#working = true;
    for (let request; (request = this.#waiting.pop());) request.done(await this.#make(request));
    this.#working = false;
  }

  /** @param {Request} request */
  async #make({ span, box }) {
    const { footage } = this.#deck;
    const source = footage.source(span.source);
    if (!source.size) return undefined;
    const frame = await this.#frameOf(span);
    return frame && paint(document.createElement("canvas"), frame, cropAround(frame, source, box));
  }

  /** @param {Span} span */
  async #frameOf(span) {
    const { footage } = this.#deck;
    const kind = footage.kindOf(span.source);
    // The deck would fetch a photo at the size of the player.
    const isServedPhoto =
      footage.served && footage.source(span.source).isPhoto && kind === "source";
    if (kind === "preview" || isServedPhoto) return loadImage(servedSpan("still", span));
    return (await this.#deck.cue(startOf(span))) && this.#deck.picture;
  }
}

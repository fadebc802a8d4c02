// Lays the picture out as the renderer will: the film's shape, the clip's focus, the fill, the title.
import { sizeOf } from "#page/media/pictures.js";
import { filmOf, shapeOf, titleOpacity } from "#page/model/film.js";
import { WHOLE, boxAt, fitted, shapeOfBox } from "#page/model/focus.js";
import { frameAt } from "#page/model/frames.js";
import { Signal } from "#page/model/signal.js";
import { byId, make } from "#page/view/dom.js";
import { Fill } from "#page/view/fill.js";
import { Title } from "#page/view/title.js";

/** @param {number} share */
const percent = (share) => `${100 * share}%`;

export class FilmView {
  /** Emitted when it has been laid out again. */
  drawn = new Signal();
  /**
   * The clip that is on screen as the film will show it, its box, and whether that fills the frame.
   * @type {{clip: Clip, box: Box, fills: boolean} | undefined}
   */
  framed;
  /** The part of the frame that the picture takes. */
  window = Object.assign(make("div"), { id: "window" });
  #frame = Object.assign(make("div"), { id: "frame" });
  #fill = new Fill();
  #title = new Title();
  /** A focus that is being dragged. @type {FocusKey[] | undefined} */
  #trial;
  #isDue = false;
  #app;
  #engine;

  /** @param {App} app @param {import("#page/finishing/engine.js").Engine} engine */
  constructor(app, engine) {
    const { player } = app;
    this.#app = app;
    this.#engine = engine;
    this.window.append(...player.screen.elements);
    this.#frame.append(this.#fill.canvas, this.window, this.#title.element);
    byId("screen").prepend(this.#frame);
    // At once, so that a new picture is never seen in the last one's box.
    player.pictured.listen(() => this.#draw());
    for (const { changed } of [player, engine])
      changed.listen(() => player.loading || this.#draw());
    player.moved.listen(() => this.#drawSoon());
    this.#draw();
  }

  /** @param {FocusKey[] | undefined} focus Shown in place of the clip's own, until undefined. */
  tryOut(focus) {
    this.#trial = focus;
    this.#frame.classList.toggle("cropping", focus !== undefined);
    this.#draw();
  }

  #drawSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      if (!this.#app.player.loading) this.#draw();
    });
  }

  #draw() {
    const { session, player, footage } = this.#app;
    const { position, clip, segment, picture } = player.onScreen ?? {};
    this.framed = undefined;
    if (!position || !picture) return this.drawn.emit();
    const source = footage.source(position.source);
    const film = filmOf(session.edit);
    const sourceShape = shapeOf(source);
    // The rendered summary is finished already, and the source is shown as it was filmed.
    if (!clip || !segment || segment.kind === "summary" || !film.shape || !sourceShape) {
      const [width, height] = sizeOf(picture);
      this.#place(width / height || 1, WHOLE, WHOLE);
      this.#fill.hide();
      this.#title.show(undefined);
      return this.drawn.emit();
    }
    const seconds = frameAt(source, position.seconds);
    const box = boxAt(this.#trial ?? this.#engine.focusOf(clip), seconds);
    const boxShape = shapeOfBox(box, sourceShape);
    const place = fitted(boxShape, film.shape);
    this.#place(film.shape, place, box);
    if (place === WHOLE) this.#fill.hide();
    else this.#fill.show(picture, box, film.shape, boxShape, `${segment.url} ${seconds}`);
    const opacity = film.starts.has(clip) ? titleOpacity(film.secondsAt(clip, seconds)) : 0;
    this.#title.show(session.edit.finishing.title, film.shape, opacity);
    this.framed = { clip, box, fills: place === WHOLE };
    this.drawn.emit();
  }

  /**
   * @param {number} shape The frame's.
   * @param {Box} place Where in the frame the picture goes.
   * @param {Box} box The part of the picture that goes there.
   */
  #place(shape, place, [left, top, width, height]) {
    this.#frame.style.setProperty("--shape", `${shape}`);
    this.window.style.inset = `${percent(place[1])} ${percent(place[0])}`;
    const enlarged = `scale(${1 / width}, ${1 / height})`;
    const moved = `translate(${percent(-left)}, ${percent(-top)})`;
    this.window.style.setProperty("--focus", `${enlarged} ${moved}`);
  }
}

// The part of the Finish tab that crops the clip at the playhead, by keys as well as by pointer.
import { Reframing } from "#page/finishing/dragging.js";
import { showingWhole, withFocusReset } from "#page/model/finishing.js";
import { framingOf, showsWhole } from "#page/model/focus.js";
import { sourceOf } from "#page/model/sources.js";
import { byId, setText } from "#page/view/dom.js";

/** @typedef {import("#page/finishing/engine.js").Engine} Engine */
/** @typedef {import("#page/view/film.js").FilmView} FilmView */

/** A box that has less of the picture than this beside it has nowhere to go. */
const LEAST_ROOM = 0.001;

/**
 * How each slider reads a box, and what it asks for. Their values run from 0 to 1, but for zoom.
 * @type {Record<string, {read(box: Box): number | undefined, wanted(value: number, box: Box): object}>}
 */
const SLIDERS = {
  "crop-across": {
    read: ([left, , width]) => (1 - width > LEAST_ROOM ? left / (1 - width) : undefined),
    wanted: (value, [, , width]) => ({ x: width / 2 + value * (1 - width) }),
  },
  "crop-down": {
    read: ([, top, , height]) => (1 - height > LEAST_ROOM ? top / (1 - height) : undefined),
    wanted: (value, [, , , height]) => ({ y: height / 2 + value * (1 - height) }),
  },
  "crop-zoom": { read: (box) => framingOf(box).zoom, wanted: (zoom) => ({ zoom }) },
};

/** @param {App} app @param {Engine} engine @param {FilmView} view */
export function mountClipCrop(app, engine, view) {
  const { session, apply } = app;
  for (const id of Object.keys(SLIDERS)) connectSlider(app, view, id);
  byId("crop-fill").onclick = () => {
    if (!view.framed || view.framed.fills) return;
    const reframing = new Reframing(app, view, view.framed);
    reframing.move({});
    reframing.end(true);
  };
  byId("crop-whole").onclick = () => {
    if (view.framed) apply({ edit: showingWhole(session.edit, view.framed.clip) });
  };
  byId("crop-reset").onclick = () => view.framed && reset(app, engine, view.framed.clip);
  view.drawn.follow(() => draw(app, engine, view));
}

/** @param {App} app @param {FilmView} view @param {string} id */
function connectSlider(app, view, id) {
  const slider = byId(id, HTMLInputElement);
  /** @type {Reframing | undefined} */
  let reframing;
  slider.oninput = () => {
    const value = slider.valueAsNumber;
    reframing ??= view.framed && new Reframing(app, view, view.framed);
    reframing?.move(SLIDERS[id].wanted(value, reframing.framed.box));
  };
  // A slider that is let go where it began tells of no change.
  for (const event of ["change", "pointerup", "pointercancel", "blur"]) {
    slider.addEventListener(event, () => {
      reframing?.end(true);
      reframing = undefined;
    });
  }
}

/** @param {App} app @param {Engine} engine @param {Clip} clip */
function reset({ session, apply }, engine, clip) {
  /** @param {Edit} edit */
  function step(edit) {
    const same = edit.clips.find(({ pageId }) => pageId === clip.pageId);
    return same ? withFocusReset(edit, same) : edit;
  }
  if (engine.isThere && session.edit.finishing.crop) engine.finish("Resetting the crop", step);
  else apply({ edit: step(session.edit) });
}

/** @param {App} app @param {Engine} engine @param {FilmView} view */
function draw(app, engine, { framed }) {
  const { edit } = app.session;
  byId("clip-crop", HTMLFieldSetElement).disabled = !framed;
  const place = framed ? `Clip ${edit.clips.indexOf(framed.clip) + 1}` : "This clip";
  setText(byId("clip-crop-name"), place);
  setText(byId("clip-crop-note"), noteOn(app, engine, framed));
  if (!framed) return;
  const isWhole = showsWhole(engine.focusOf(framed.clip));
  byId("crop-fill").ariaPressed = `${framed.fills && !isWhole}`;
  byId("crop-whole").ariaPressed = `${isWhole}`;
  for (const [id, { read }] of Object.entries(SLIDERS)) {
    const slider = byId(id, HTMLInputElement);
    const value = read(framed.box);
    slider.disabled = value === undefined;
    if (!slider.matches(":active")) slider.valueAsNumber = value ?? 0.5;
  }
}

/** @param {App} app @param {Engine} engine @param {FilmView["framed"]} framed */
function noteOn({ session, player }, engine, framed) {
  if (!player.clipInFilm) return "Go to a clip of the cut to crop it.";
  if (!framed) return "Its own file is needed to crop it.";
  if (engine.awaitsFocus(framed.clip)) {
    if (engine.isThere) return "Its subject is being looked for.";
    return "Its subject will be followed when it is rendered. “cutdown edit” can show that.";
  }
  const isFootage = !sourceOf(session.edit, framed.clip).isPhoto;
  const moves = isFootage && (engine.focusOf(framed.clip)?.length ?? 0) > 1;
  return moves ? "It follows the subject. Drag the picture to hold it." : "Drag the picture.";
}

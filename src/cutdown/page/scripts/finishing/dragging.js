// While the Finish tab is open, the picture can be dragged within the film's frame.
import { movedFocus, withFocus } from "#page/model/finishing.js";
import { framingOf } from "#page/model/focus.js";
import { byId, followDrag, hasMoved } from "#page/view/dom.js";
import { currentTab, tabChanged } from "#page/view/tabs.js";

/** @typedef {NonNullable<FilmView["framed"]>} Framed */
/** @typedef {import("#page/view/film.js").FilmView} FilmView */

/** One change to a crop, which is shown as it goes and becomes a step at its end. */
export class Reframing {
  /** @type {FocusKey[] | undefined} */
  #focus;
  #app;
  #view;

  /** @param {App} app @param {FilmView} view @param {Framed} framed */
  constructor(app, view, framed) {
    this.#app = app;
    this.#view = view;
    this.framed = framed;
  }

  /** @param {Partial<import("#page/model/focus.js").Framing>} wanted */
  move(wanted) {
    this.#app.player.pause();
    this.#focus = movedFocus(this.#app.session.edit, this.framed, wanted);
    this.#view.tryOut(this.#focus);
  }

  /** @param {boolean} isKept */
  end(isKept) {
    const { session, apply } = this.#app;
    const { clip } = this.framed;
    if (isKept && this.#focus && session.edit.clips.includes(clip)) {
      const stopsMoving = this.#focus.length < (clip.focus?.length ?? 0);
      const note = stopsMoving ? "This crop now holds still. Reset undoes that." : undefined;
      apply({ edit: withFocus(session.edit, clip, this.#focus), note });
    }
    this.#view.tryOut(undefined);
  }
}

/** @param {App} app @param {FilmView} view */
export function mountDragging(app, view) {
  const tap = byId("tap");
  const canDrag = () => currentTab() === "finish" && view.framed !== undefined;
  const draw = () => tap.classList.toggle("draggable", canDrag());
  tabChanged.listen(draw);
  view.drawn.listen(draw);
  let wasDragged = false;

  tap.addEventListener("pointerdown", (press) => {
    wasDragged = false;
    if (!canDrag() || !view.framed || press.button !== 0) return;
    const reframing = new Reframing(app, view, view.framed);
    const { box } = view.framed;
    const { x, y } = framingOf(box);
    const { width, height } = view.window.getBoundingClientRect();
    followDrag(press, {
      move(now) {
        wasDragged ||= hasMoved(press, now);
        if (!wasDragged) return;
        // The picture follows the pointer, so the crop goes the other way.
        reframing.move({
          x: x - ((now.clientX - press.clientX) / width) * box[2],
          y: y - ((now.clientY - press.clientY) / height) * box[3],
        });
      },
      end: (isCompleted) => reframing.end(isCompleted),
    });
  });
  // A click on the picture plays it, but the end of a drag is no click.
  tap.addEventListener("click", (click) => wasDragged && click.stopImmediatePropagation(), true);
}

// The timeline of the sources: its zoom, its playhead, and when it is drawn.
import { startOf, toTimeline, totalSeconds } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { Viewport } from "#page/model/viewport.js";
import { byId, followDrag, setText } from "#page/view/dom.js";
import { paintOverview, paintTimeline } from "#page/timeline/paint.js";
import { connectPointer } from "#page/timeline/pointer.js";

const ZOOM_STEP = 2;
/**
 * A clip narrower than this cannot be trimmed, so choosing it zooms in until it has the next width.
 */
const LEAST_CLIP_PIXELS = 6;
const ZOOMED_CLIP_PIXELS = 60;

/**
 * @typedef {object} Timeline
 * @property {App} app
 * @property {HTMLCanvasElement} canvas
 * @property {Viewport} view
 * @property {Edit} [proposed] What a drag in progress would make of the cut.
 * @property {{seconds: number, text: string}} [marker] Where a dragged clip would go.
 * @property {boolean} [held] Whether a pointer is down, so that the view must keep still.
 * @property {() => void} redraw
 */

/** @param {App} app @returns {Record<string, Command>} */
export function mountTimeline(app) {
  const { session, player, pictures, footage } = app;
  const canvas = byId("timeline", HTMLCanvasElement);
  const view = new Viewport(totalSeconds(session.edit));
  let due = false;
  /** @type {Timeline} */
  const timeline = { app, canvas, view, redraw };
  const now = () => toTimeline(session.edit, player.position);

  function redraw() {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      view.width = canvas.clientWidth;
      paintTimeline(timeline);
      paintOverview(timeline, byId("overview", HTMLCanvasElement));
      placePlayhead();
    });
  }

  function placePlayhead() {
    const x = view.xOf(now());
    byId("playhead").style.transform = `translateX(${x}px)`;
    byId("playhead").classList.toggle("flipped", x > view.width * 0.8);
    setText(byId("source-time"), clock(player.position.seconds, 2));
  }

  function followPlayhead() {
    const { start } = view;
    if (!timeline.held) view.reveal(now());
    if (view.start !== start) redraw();
    else placePlayhead();
  }

  let selected = player.clip?.pageId;
  function followSelection() {
    const { clip } = player;
    if (clip && clip.pageId !== selected && !timeline.held && !player.shuttle) {
      const pixels = ((clip.end_seconds - clip.start_seconds) / view.seconds) * view.width;
      const start = toTimeline(session.edit, startOf(clip));
      if (pixels < LEAST_CLIP_PIXELS) view.zoom(ZOOMED_CLIP_PIXELS / pixels, start);
    }
    selected = clip?.pageId;
    redraw();
  }

  /** @param {number} factor @returns {Command} */
  const zoom = (factor) => ({
    run() {
      view.reveal(now());
      view.zoom(factor, now());
      redraw();
    },
    enabled: () => view.total > 0,
  });

  session.changed.follow(() => {
    view.setTotal(totalSeconds(session.edit));
    byId("track").classList.toggle("with-curve", Boolean(session.edit.rest.importance?.length));
  });
  if (view.total > 0) {
    for (const part of [session, pictures, footage]) part.changed.listen(redraw);
    player.changed.listen(followSelection);
    player.moved.listen(followPlayhead);
    new ResizeObserver(redraw).observe(canvas);
    connectPointer(timeline);
    connectOverview(timeline);
  } else {
    byId("track").hidden = true;
  }
  return { zoomIn: zoom(ZOOM_STEP), zoomOut: zoom(1 / ZOOM_STEP), zoomToFit: zoom(0) };
}

/**
 * The thin strip below shows the whole, and is dragged to move the view.
 * @param {Timeline} timeline
 */
function connectOverview({ view, redraw }) {
  const strip = byId("overview");
  /** @param {PointerEvent} event */
  function move({ clientX }) {
    const { left, width } = strip.getBoundingClientRect();
    view.moveTo(((clientX - left) / width) * view.total - view.seconds / 2);
    redraw();
  }
  strip.addEventListener("pointerdown", (press) => {
    move(press);
    followDrag(press, { move });
  });
}

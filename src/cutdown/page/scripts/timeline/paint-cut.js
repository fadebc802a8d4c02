// Draws what belongs to the cut: its clips, what was left out, and its events.
import { isPinned } from "#page/model/decisions.js";
import { isReplay } from "#page/model/clips.js";
import { labelsOf } from "#page/model/labels.js";
import { DOUBTFUL_BELOW } from "#page/model/report.js";
import { wholeOf } from "#page/model/shown.js";
import { peakOf, sourceOf, toTimeline } from "#page/model/sources.js";
import { clamp } from "#page/model/times.js";
import { COLOURS, FILM_TOP, ROOMY_PIXELS, TITLES_TOP } from "#page/timeline/surface.js";

/** @typedef {import("#page/timeline/surface.js").Surface} Surface */
/** @typedef {import("#page/timeline/surface.js").Extent} Extent */

const HANDLE_PIXELS = 8;
const PIN_PIXELS = 12;
const PIN = new Path2D("M1.5 0h5v4L8 7H4.6v4H3.4V7H0l1.5-3z");

/**
 * Darken what is not in the cut.
 * @param {Surface} surface
 */
export function paintShade(surface) {
  const clips = surface.placed(surface.edit.clips).sort((a, b) => a.left - b.left);
  let x = 0;
  for (const { left, width } of [...clips, { left: surface.view.width, width: 0 }]) {
    if (left > x)
      surface.fill({ left: x, width: left - x }, FILM_TOP, surface.filmBottom, COLOURS.shade);
    x = Math.max(x, left + width);
  }
}

/** @param {Surface} surface */
export function paintCandidates(surface) {
  const { pen } = surface;
  for (const { span, left, width } of surface.placed(surface.edit.candidates)) {
    const selected = span === surface.app.player.clip;
    if (!selected && width < HANDLE_PIXELS) continue;
    pen.setLineDash([3, 3]);
    pen.strokeStyle = selected ? COLOURS.text : COLOURS.filtered;
    pen.strokeRect(left + 0.5, TITLES_TOP + 0.5, width - 1, surface.filmBottom - TITLES_TOP - 1);
  }
  pen.setLineDash([]);
}

/** @param {Surface} surface */
export function paintClips(surface) {
  const { session, player } = surface.app;
  const listed = new Set(session.playlist.map((clip) => wholeOf(clip).pageId));
  const placed = surface.placed(surface.edit.clips);
  const selected = placed.find(
    ({ span }) => span.pageId === (player.clip && wholeOf(player.clip).pageId),
  );
  for (const entry of placed) {
    // A replay lies under its clip, and shows only while it is selected.
    if (entry === selected || (isReplay(entry.span) && surface.edit.events.length)) continue;
    const hidden = session.filter !== undefined && !listed.has(entry.span.pageId);
    paintClip(surface, entry, hidden ? COLOURS.filtered : COLOURS.clip, 2);
  }
  if (selected)
    paintClip(surface, selected, COLOURS.selected, Math.min(HANDLE_PIXELS, selected.width / 4));
}

/**
 * @param {Surface} surface
 * @param {Extent & {span: Clip, index: number}} entry
 * @param {string} colour
 * @param {number} edge Pixels.
 */
function paintClip(surface, { span, index, left, width }, colour, edge) {
  const { filmBottom } = surface;
  if (width < HANDLE_PIXELS / 2)
    return surface.fill({ left, width }, TITLES_TOP, filmBottom, colour);
  const extent = { left, width: width - 1 };
  surface.fill(extent, TITLES_TOP, FILM_TOP, colour);
  surface.fill(extent, filmBottom - 2, filmBottom, colour);
  for (const x of [left, left + extent.width - edge]) {
    surface.fill({ left: x, width: edge }, FILM_TOP, filmBottom, colour);
    const centre = (FILM_TOP + filmBottom) / 2;
    const grip = { left: x + edge / 2 - 1, width: 2 };
    if (edge === HANDLE_PIXELS) surface.fill(grip, centre - 7, centre + 7, COLOURS.onClip);
  }
  if (width < ROOMY_PIXELS) return;
  const source = sourceOf(surface.edit, span);
  const about = labelsOf(surface.edit, span).join(", ") || (source.isPhoto ? "Photo" : span.text);
  const y = (TITLES_TOP + FILM_TOP) / 2 + 1;
  const showsPin = isPinned(span) && width >= ROOMY_PIXELS + PIN_PIXELS;
  if (showsPin) paintPin(surface, left + width - PIN_PIXELS);
  const room = { left, width: width - (showsPin ? PIN_PIXELS : 3) };
  surface.within(room, TITLES_TOP, FILM_TOP, () => {
    surface.write(`${index + 1}  ${about ?? ""}`, Math.max(left, 0) + 4, y, COLOURS.onClip);
  });
}

/** @param {Surface} surface @param {number} left */
function paintPin({ pen }, left) {
  pen.save();
  pen.translate(left, TITLES_TOP + 4);
  pen.fillStyle = COLOURS.onClip;
  pen.fill(PIN);
  pen.restore();
}

/**
 * A dot for each event, and a ring for each that is only offered.
 * @param {Surface} surface
 */
export function paintEvents({ edit, view, pen, filmBottom }) {
  /** @param {CutEvent} event */
  function outline(event) {
    pen.beginPath();
    pen.arc(view.xOf(toTimeline(edit, peakOf(event))), filmBottom - 9, 3.5, 0, 2 * Math.PI);
  }
  for (const event of edit.events) {
    pen.fillStyle = event.confidence < DOUBTFUL_BELOW ? COLOURS.doubtful : COLOURS.event;
    outline(event);
    pen.fill();
  }
  pen.strokeStyle = COLOURS.text;
  for (const event of edit.doubtfulEvents) {
    outline(event);
    pen.stroke();
  }
}

/** @param {Surface} surface @param {{seconds: number, text: string}} marker */
export function paintMarker(surface, { seconds, text }) {
  const x = surface.view.xOf(seconds);
  surface.fill({ left: x - 2, width: 4 }, TITLES_TOP, surface.filmBottom, COLOURS.event);
  surface.tag(
    text,
    clamp(x + 6, 0, surface.view.width - surface.pen.measureText(text).width - 8),
    FILM_TOP + 30,
  );
}

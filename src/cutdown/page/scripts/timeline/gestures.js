// What a drag on the timeline does depends on where it begins:
//   a clip's end: trim it        a clip's title: move it in the order of play
//   between clips: add one       the ruler, or inside a clip: scrub
//   a chapter's line, while the chapters are listed: move it
import { moveChapter } from "#page/model/chapters.js";
import { addClip, clipAt, isReplay, moveClip, roomAround, trimClip } from "#page/model/clips.js";
import { wholeOf } from "#page/model/shown.js";
import { fromTimeline, lastFrameOf, sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { clamp } from "#page/model/times.js";
import { FILM_TOP, TITLES_TOP, extentOf } from "#page/timeline/surface.js";
import { currentTab } from "#page/view/tabs.js";

/** @typedef {import("#page/timeline/timeline.js").Timeline} Timeline */
/**
 * @typedef {object} Gesture
 * @property {string} cursor
 * @property {(seconds: number) => Outcome | undefined} drag What letting go at this time would do.
 */

/** How near to a clip's end a press takes hold of it. */
const REACH_PIXELS = { mouse: 8, touch: 16 };

/** @param {Timeline} timeline @param {MouseEvent} event */
export function pointOf({ canvas, view }, { clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top, seconds: view.secondsAt(clientX - left) };
}

/**
 * The clips that a label has not hidden.
 * @param {Timeline} timeline
 */
function listedClips({ app }) {
  return [...new Set(app.session.playlist.map(wholeOf))];
}

/**
 * The nearest end within reach; of two, the selected clip's.
 * @param {Timeline} timeline
 * @param {number} x
 * @param {number} reach
 */
function edgeNear(timeline, x, reach) {
  const { player } = timeline.app;
  /** @type {{clip: Clip, edge: Edge} | undefined} */
  let nearest;
  let least = Infinity;
  for (const clip of listedClips(timeline)) {
    const selected = clip === (player.clip && wholeOf(player.clip));
    const { left, width } = extentOf(timeline, clip);
    if (!selected && (isReplay(clip) || width < reach)) continue;
    /** @type {[Edge, number][]} */
    const inside = [
      ["start_seconds", x - left],
      ["end_seconds", left + width - x],
    ];
    for (const [edge, depth] of inside) {
      // The middle of a narrow clip is left for selecting it.
      if (depth < -reach || depth > Math.min(reach, width / 3)) continue;
      const distance = Math.abs(depth) + (depth < 0 ? 1 : 0) - (selected ? reach : 0);
      if (distance < least) [nearest, least] = [{ clip, edge }, distance];
    }
  }
  return nearest;
}

/**
 * @param {Timeline} timeline
 * @param {Clip} clip
 * @param {Edge} edge
 * @param {number} from
 * @returns {Gesture}
 */
function trimming({ app: { session, player } }, clip, edge, from) {
  return {
    cursor: "ew-resize",
    drag(seconds) {
      const { edit } = session;
      const { frame } = sourceOf(edit, clip);
      const moved = clip[edge] + seconds - from;
      const isStart = edge === "start_seconds";
      const wanted = isStart
        ? Math.min(moved, clip.end_seconds - frame)
        : Math.max(moved, clip.start_seconds + frame);
      const outcome = trimClip(edit, clip, edge, wanted);
      const trimmed = outcome.edit.clips[edit.clips.indexOf(clip)];
      player.goToClip(clip, isStart ? startOf(trimmed) : lastFrameOf(edit, trimmed));
      return outcome;
    },
  };
}

/** @param {Timeline} timeline @param {Clip} clip @returns {Gesture} */
function reordering(timeline, clip) {
  const { edit } = timeline.app.session;
  return {
    cursor: "grab",
    drag(seconds) {
      /** @param {Clip} other */
      const centre = (other) =>
        sourceOf(edit, other).offset + (other.start_seconds + other.end_seconds) / 2;
      /** @param {Clip} other */
      const distance = (other) =>
        Math.abs(centre(other) - seconds) - (other.end_seconds - other.start_seconds) / 2;
      const target = listedClips(timeline).reduce((best, other) =>
        distance(other) < distance(best) ? other : best,
      );
      const side = seconds < centre(target) ? "before" : "after";
      const position = side === "before" ? startOf(target) : lastFrameOf(edit, target);
      const text = `Play ${side} clip ${edit.clips.indexOf(target) + 1}`;
      timeline.marker = target === clip ? undefined : { seconds: toTimeline(edit, position), text };
      return moveClip(edit, clip, side, target);
    },
  };
}

/** @param {Timeline} timeline @param {Position} from @returns {Gesture} */
function adding({ app: { session, player } }, from) {
  return {
    cursor: "crosshair",
    drag(seconds) {
      const { edit } = session;
      const { source } = from;
      const room = roomAround(edit, {
        source,
        start_seconds: from.seconds,
        end_seconds: from.seconds,
      });
      const { offset } = sourceOf(edit, from);
      const to = clamp(seconds - offset, room.start_seconds, room.end_seconds);
      player.seek(fromTimeline(edit, offset + to));
      const [start, end] = [Math.min(from.seconds, to), Math.max(from.seconds, to)];
      return addClip(edit, { source, start_seconds: start, end_seconds: end });
    },
  };
}

/** @param {Timeline} timeline @param {Chapter} chapter @returns {Gesture} */
function movingChapter({ app: { session, player } }, chapter) {
  return {
    cursor: "col-resize",
    drag(seconds) {
      player.seek(fromTimeline(session.edit, seconds));
      return moveChapter(session.edit, chapter, player.position);
    },
  };
}

/** @param {Timeline} timeline @param {number} x @param {number} reach */
function chapterNear({ app: { session }, view }, x, reach) {
  if (currentTab() !== "chapters") return undefined;
  const { edit } = session;
  return edit.chapters.find(
    (own) => Math.abs(view.xOf(toTimeline(edit, startOf(own))) - x) <= reach,
  );
}

/** @param {Timeline} timeline @returns {Gesture} */
function scrubbing({ app: { session, player } }) {
  return {
    cursor: "pointer",
    drag(seconds) {
      player.seek(fromTimeline(session.edit, seconds));
      return undefined;
    },
  };
}

/** @param {Timeline} timeline @param {PointerEvent} event @returns {Gesture} */
export function gestureAt(timeline, event) {
  const { session } = timeline.app;
  const { x, y, seconds } = pointOf(timeline, event);
  if (y < TITLES_TOP) return scrubbing(timeline);
  const reach = REACH_PIXELS[event.pointerType === "touch" ? "touch" : "mouse"];
  const chapter = y >= FILM_TOP && chapterNear(timeline, x, reach);
  if (chapter) return movingChapter(timeline, chapter);
  const near = edgeNear(timeline, x, reach);
  const position = fromTimeline(session.edit, seconds);
  const clip = clipAt(listedClips(timeline), position);
  if (clip && y < FILM_TOP) return reordering(timeline, clip);
  if (near) return trimming(timeline, near.clip, near.edge, seconds);
  return clipAt(session.edit.clips, position) ? scrubbing(timeline) : adding(timeline, position);
}

// Steps that finish the film: its title, its shape, and each clip's crop.
import { pinned } from "#page/model/decisions.js";
import { replaceClip } from "#page/model/clips.js";
import { openCut } from "#page/model/cut-file.js";
import { filmOf, shapeOf } from "#page/model/film.js";
import * as focus from "#page/model/focus.js";
import { sourceOf } from "#page/model/sources.js";

/** As the cut file has it. */
export const MOST_TITLE_CHARACTERS = 200;
/** How far a photo's slow move closes in, where the page has to make one. */
const PHOTO_ZOOM = 1.1;

/** @param {Edit} edit @param {Finishing} changes @returns {Edit} */
function withFinishing(edit, changes) {
  return { ...edit, finishing: { ...edit.finishing, ...changes } };
}

/** @param {Edit} edit @param {string} text @returns {Edit} */
export function withTitle(edit, text) {
  const title = text.toWellFormed().trim() || null;
  return title === (edit.finishing.title ?? null) ? edit : withFinishing(edit, { title });
}

/** @param {Edit} edit @returns {Edit} */
export function withoutMusic(edit) {
  return { ...withFinishing(edit, { music: null }), voices: [] };
}

/**
 * What Cutdown made of an edit. Its clips are still the same ones, so the playhead stays in its own.
 * @param {Edit} edit
 * @param {CutFile} cut
 * @returns {Edit}
 */
export function withFinishedCut(edit, cut) {
  const finished = openCut({ ...edit, cut, sources: [...edit.sources.values()] });
  if (finished.clips.length !== edit.clips.length) return finished;
  const clips = finished.clips.map((clip, place) => ({
    ...clip,
    pageId: edit.clips[place].pageId,
  }));
  return { ...finished, clips, sources: edit.sources };
}

/** @param {Edit} edit @param {Clip} clip */
function pictureShape(edit, clip) {
  return shapeOf(sourceOf(edit, clip)) ?? 1;
}

/** @param {Edit} edit @param {Clip} clip Whether its focus leaves no room for the blurred fill. */
function fillsFrame(edit, clip) {
  const box = focus.boxAt(clip.focus, clip.start_seconds);
  return focus.sameShape(focus.shapeOfBox(box, pictureShape(edit, clip)), filmOf(edit).shape ?? 1);
}

/** @param {Edit} edit @param {Clip} clip The user's is pinned, and is still unless a photo's. */
function hasUsersCrop(edit, clip) {
  const isDraggedPhoto = sourceOf(edit, clip).isPhoto && fillsFrame(edit, clip);
  return Boolean(clip.pinned) && (clip.focus?.length === 1 || isDraggedPhoto);
}

/**
 * The same centres and enlargements, in boxes of another shape.
 * @param {Edit} edit
 * @param {Clip} clip
 * @param {number} shape
 * @returns {Clip}
 */
function withBoxesOf(edit, clip, shape) {
  const largest = focus.fitted(shape, pictureShape(edit, clip));
  const keys = clip.focus ?? [[clip.start_seconds, ...focus.WHOLE]];
  return { ...clip, focus: focus.reframed(keys, largest) };
}

/**
 * A crop is made for one shape. In another it keeps its place, unless it can be made anew.
 * @param {Edit} edit
 * @param {string | null} aspect
 * @param {boolean} canFollow Whether Cutdown is there to look for the subject again.
 * @returns {Edit}
 */
export function withAspect(edit, aspect, canFollow) {
  const reshaped = { ...edit, aspect };
  const [before = 1, after = 1] = [edit, reshaped].map((own) => filmOf(own).shape);
  if (focus.sameShape(before, after)) return reshaped;
  const { crop } = edit.finishing;
  /** @param {Clip} clip @param {boolean} isFollowed */
  function inNewShape(clip, isFollowed) {
    if (!clip.focus) return clip;
    const isUsers = hasUsersCrop(edit, clip);
    if (crop && isFollowed && !isUsers) return focus.withoutFocus(clip);
    if (!fillsFrame(edit, clip) || !(crop || isUsers)) return clip;
    return focus.showsWhole(clip.focus) ? focus.withoutFocus(clip) : withBoxesOf(edit, clip, after);
  }
  return {
    ...reshaped,
    clips: edit.clips.map((clip) => inNewShape(clip, canFollow)),
    candidates: edit.candidates.map((clip) => inNewShape(clip, false)),
  };
}

/** @param {Edit} edit @returns {Edit} */
export function withCrop(edit) {
  // A photo's own move keeps to its own shape.
  const clips = edit.clips.map((clip) =>
    hasUsersCrop(edit, clip) ? clip : focus.withoutFocus(clip),
  );
  return { ...withFinishing(edit, { crop: true }), clips };
}

/**
 * Every picture is whole again, even in the clips that are left out. A photo keeps its slow move.
 * @param {Edit} edit
 * @returns {Edit}
 */
export function withoutCrop(edit) {
  /** @param {Clip} clip */
  function uncropped(clip) {
    if (!clip.focus) return clip;
    if (!sourceOf(edit, clip).isPhoto) return focus.withoutFocus(clip);
    return withBoxesOf(edit, clip, pictureShape(edit, clip));
  }
  return {
    ...withFinishing(edit, { crop: false }),
    clips: edit.clips.map(uncropped),
    candidates: edit.candidates.map(uncropped),
  };
}

/**
 * The focus after the box that is seen at one moment has been moved or zoomed. The crop of footage
 * then holds still, and a photo's slow move goes along with it.
 * @param {Edit} edit
 * @param {{clip: Clip, box: Box}} seen
 * @param {Partial<focus.Framing>} wanted
 * @returns {FocusKey[]}
 */
export function movedFocus(edit, { clip, box }, wanted) {
  const largest = focus.fitted(filmOf(edit).shape ?? 1, pictureShape(edit, clip));
  const from = focus.framingOf(box);
  const to = { ...from, ...wanted };
  const moves = sourceOf(edit, clip).isPhoto && clip.focus;
  return focus.reframed(moves || [[clip.start_seconds, ...box]], largest, ({ x, y, zoom }) => ({
    x: x + to.x - from.x,
    y: y + to.y - from.y,
    zoom: (zoom * to.zoom) / from.zoom,
  }));
}

/** @param {Edit} edit @param {Clip} clip @param {FocusKey[]} keys @returns {Edit} */
export function withFocus(edit, clip, keys) {
  if (`${keys}` === `${clip.focus}`) return edit;
  return replaceClip(edit, clip, [pinned({ ...clip, focus: keys })]);
}

/** @param {Edit} edit @param {Clip} clip */
export function showingWhole(edit, clip) {
  return withFocus(edit, clip, [[clip.start_seconds, ...focus.WHOLE]]);
}

/**
 * The crop is left to Cutdown. Where that is not asked to crop, a photo still gets a slow move.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function withFocusReset(edit, clip) {
  if (!clip.focus) return edit;
  if (edit.finishing.crop || !sourceOf(edit, clip).isPhoto)
    return replaceClip(edit, clip, [focus.withoutFocus(clip)]);
  const subject = focus.framingOf(focus.boxAt(clip.focus, clip.end_seconds));
  /** @type {FocusKey[]} */
  const move = [
    [clip.start_seconds, ...focus.WHOLE],
    [clip.end_seconds, ...focus.boxFor({ ...subject, zoom: PHOTO_ZOOM }, focus.WHOLE)],
  ];
  return replaceClip(edit, clip, [{ ...clip, focus: move }]);
}

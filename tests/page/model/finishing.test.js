import assert from "node:assert/strict";
import { test } from "node:test";

import { openCut, toCutFile } from "#page/model/cut-file.js";
import { dropClip, restoreClip } from "#page/model/events.js";
import { filmOf, parseAspect } from "#page/model/film.js";
import * as finishing from "#page/model/finishing.js";
import { WHOLE, boxAt, shapeOfBox } from "#page/model/focus.js";
import { Mix, trackSeconds } from "#page/model/mix.js";
import { SOURCE, span } from "./cuts.js";

const SOURCES = [
  { ...SOURCE, size: [1600, 900] },
  { ...SOURCE, key: "upright.mp4", size: [900, 1600], duration: 10 },
  { ...SOURCE, key: "p.jpg", size: [4000, 3000], duration: 600, isPhoto: true },
];
const MOVE = [
  [0, ...WHOLE],
  [3, 0.1, 0.05, 0.9, 0.9],
];
const photo = (fields) => span(0, 3, { source: "p.jpg", focus: MOVE, ...fields });
const open = (cut) => openCut({ cut, sources: SOURCES });
const near = (value, wanted, slack = 0.002) =>
  assert.ok(Math.abs(value - wanted) < slack, `${value} is not ${wanted}`);

test("a film has the shape of most of its footage, and of its photos only if it has no other", () => {
  const upright = span(0, 2, { source: "upright.mp4" });
  near(filmOf(open({ clips: [upright, photo()] })).shape, 16 / 9);
  near(filmOf(open({ clips: [photo()] })).shape, 4 / 3);
  near(filmOf(open({ clips: [upright], aspect: "2,39 x 1" })).shape, 2.39);
  assert.equal(parseAspect(null), undefined);
});

test("the music repeats, stays down between close voices, and follows a slowed clip", () => {
  const music = { source: "m.mp3", start_seconds: 1, repeat_seconds: [2, 6], gain_db: 6 };
  const places = [0, 4.5, 5, 9.5].map((seconds) => trackSeconds(music, 30, seconds));
  assert.deepEqual(places, [1, 5.5, 2, 2.5]);
  assert.equal(trackSeconds({ source: "m.mp3" }, 4, 9), 1);

  const clips = [span(10, 14), span(50, 54, { speed: 0.5 })];
  const voices = [span(12.5, 13), span(11, 12), span(30, 40), span(51, 52)];
  const mix = new Mix(open({ clips, voices, finishing: { music } }));
  const decibels = (seconds) => 20 * Math.log10(mix.levelsAt(seconds).music);
  const wanted = { 0: 6, 0.85: -1, 2.25: -8, 5: 6, 7.9: -8, 9: 6, 11: 0 };
  for (const [seconds, level] of Object.entries(wanted)) near(decibels(+seconds), level, 0.03);
  const [levels, volumes] = [mix.levelsAt(0), mix.volumesAt(0)];
  assert.equal(volumes.music, 1);
  near(volumes.footage, levels.footage / levels.music);
});

test("a new shape keeps the user's crop in its place, and asks again for the others", () => {
  const keys = [[1, 0.6, 0, 0.3164, 1]];
  const clips = [span(1, 2, { focus: keys, pinned: true }), span(3, 4, { focus: keys })];
  const edit = open({ clips, aspect: "9:16", finishing: { crop: true } });
  const served = finishing.withAspect(edit, "1:1", true).clips;
  assert.deepEqual(served[0].focus, [[1, 0.4375, 0, 0.5625, 1]]);
  assert.equal(served[1].focus, undefined);
  assert.deepEqual(finishing.withAspect(edit, "1:1", false).clips[1].focus, served[0].focus);
});

test("a clip that is put back has the shape and the crop that the film has by then", () => {
  const clips = [span(1, 2, { focus: [[1, 0.6, 0, 0.3164, 1]] }), span(3, 4)];
  const edit = open({ clips, aspect: "9:16", finishing: { crop: true } });
  const dropped = dropClip(edit, edit.clips[0]).edit;
  const focusWhenBack = (later) => restoreClip(later, later.candidates[0]).edit.clips[0].focus;
  assert.deepEqual(focusWhenBack(dropped), clips[0].focus);
  assert.equal(focusWhenBack(finishing.withoutCrop(dropped)), undefined);
  const square = finishing.withAspect(dropped, "1:1", true);
  assert.deepEqual(focusWhenBack(square), [[1, 0.4375, 0, 0.5625, 1]]);
});

test("a photo that is added to a cropped film is left for Cutdown to crop", () => {
  function focusWhenAdded(candidate, crop) {
    const edit = open({ clips: [], candidates: [candidate], aspect: "9:16", finishing: { crop } });
    return restoreClip(edit, edit.candidates[0]).edit.clips[0].focus;
  }
  assert.equal(focusWhenAdded(photo(), true), undefined);
  assert.equal(focusWhenAdded(photo(), false), MOVE);
  assert.equal(focusWhenAdded(photo({ pinned: true }), true), MOVE);
});

test("a photo keeps a slow move through dragging, resetting and the end of cropping", () => {
  const edit = open({ clips: [span(1, 2), photo()], aspect: "9:16" });
  const clip = edit.clips[1];
  const keys = finishing.movedFocus(edit, { clip, box: WHOLE }, { x: 0.3 });
  const dragged = finishing.withFocus(edit, clip, keys);
  near(shapeOfBox(boxAt(keys, 1), 4 / 3), 9 / 16);
  const reset = finishing.withFocusReset(dragged, dragged.clips[1]);
  for (const { clips } of [dragged, reset, finishing.withoutCrop(dragged)]) {
    near(boxAt(clips[1].focus, 3)[3] / boxAt(clips[1].focus, 0)[3], 0.9, 0.01);
  }
  assert.deepEqual(boxAt(reset.clips[1].focus, 0), WHOLE);
  assert.equal(finishing.withCrop(edit).clips[1].focus, undefined);
  assert.equal(finishing.withCrop(dragged).clips[1].focus, keys);
});

test("after any steps, each box is one that the cut file accepts, and a dragged one fills", () => {
  let state = 28;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const any = (things) => things[Math.floor(random() * things.length)];
  function drag(edit, clip) {
    const wanted = { x: 3 * random() - 1, y: 3 * random() - 1, zoom: any([0.5, 1, 4, 500]) };
    const keys = finishing.movedFocus(edit, { clip, box: boxAt(clip.focus, 1) }, wanted);
    const [width, height] = edit.sources.get(clip.source).size;
    near(shapeOfBox(boxAt(keys, 1), width / height) / filmOf(edit).shape, 1, 0.015);
    return finishing.withFocus(edit, clip, keys);
  }
  const reshape = (edit) => finishing.withAspect(edit, any([null, "9:16", "4:1"]), random() < 0.5);
  const { showingWhole, withCrop, withoutCrop, withFocusReset } = finishing;
  const steps = [drag, drag, reshape, showingWhole, withCrop, withoutCrop, withFocusReset];

  let edit = open({ clips: [span(1, 2), span(0, 2, { source: "upright.mp4" }), photo()] });
  for (let count = 0; count < 2000; count += 1) {
    edit = any(steps)(edit, any(edit.clips));
    for (const [, left, top, width, height] of toCutFile(edit).clips.flatMap(
      (c) => c.focus ?? [],
    )) {
      assert.ok(Math.min(left, top) >= 0 && Math.max(left + width, top + height) <= 1.002);
      assert.ok(Math.min(width, height) >= 0.02);
    }
  }
});

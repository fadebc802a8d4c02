import assert from "node:assert/strict";
import { test } from "node:test";
import { nearestFrame } from "#page/model/frames.js";
import { totalLength } from "#page/model/sources.js";
import { clock, parseTime } from "#page/model/times.js";
import { Viewport } from "#page/model/viewport.js";
import { SOURCE, withClips } from "./cuts.js";

test("times are read as they are shown and typed", () => {
  const typed = {
    "1:02": 62,
    "1:02.5": 62.5,
    " 62,5 ": 62.5,
    "1:02:03": 3723,
    "90s": 90,
    ".5": 0.5,
  };
  for (const [text, seconds] of Object.entries(typed)) assert.equal(parseTime(text), seconds);
  for (const text of ["", "soon", "1:75", "-3", "1:2:3:4", "1e9"])
    assert.equal(parseTime(text), undefined);
});

test("a time that is shown is read back as the same frame", () => {
  const source = { ...SOURCE, frame: 1001 / 60000, duration: 36000 };
  for (let seconds = 0; seconds < 36000; seconds += 59.9951) {
    const frame = nearestFrame(source, seconds);
    assert.equal(nearestFrame(source, parseTime(clock(frame, 2))), frame);
  }
  assert.equal(clock(3599.97), "1:00:00.0");
});

test("a length counts whole frames, as the renderer does", () => {
  const edit = withClips([1.01, 1.99], [3, 3.01], [5, 6, { speed: 0.5 }]);
  assert.equal(totalLength(edit, edit.clips).toFixed(3), "3.000");
});

test("zooming keeps the anchor in place, and the view within the timeline", () => {
  const view = new Viewport(100);
  view.width = 1000;
  view.zoom(4, 30);
  assert.deepEqual([view.xOf(30), view.seconds], [300, 25]);
  view.reveal(99);
  assert.equal(view.end, 100);
  view.zoom(0, 99);
  assert.deepEqual([view.start, view.end], [0, 100]);
});

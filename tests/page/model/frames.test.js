import assert from "node:assert/strict";
import { test } from "node:test";
import { frameAt, frameStep, nearestFrame } from "#page/model/frames.js";
import { SOURCE } from "./cuts.js";

// The frame at 0.2 s lasts for two, and the one at 0.5 s is held for 0.3 s.
const frameMarks = [
  [0, 0],
  [2, 0.2],
  [3, 0.4],
  [4, 0.5],
  [5, 0.8],
  [7, 1],
];
const UNSTEADY = { ...SOURCE, duration: 1, frameMarks };

test("an end snaps to a frame that is there, or to a part of one that is held", () => {
  const snapped = [0.12, 0.28, 0.32, 0.62].map((seconds) => nearestFrame(UNSTEADY, seconds));
  assert.deepEqual(snapped, [0.1, 0.2, 0.4, 0.6]);
});

test("steps pass a dropped frame in both directions", () => {
  const stops = [0, 0.1, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];
  const stepped = (from, way) => frameAt(UNSTEADY, from + frameStep(UNSTEADY, from, way));
  assert.deepEqual(
    stops.slice(0, -1).map((from) => stepped(from, 1)),
    stops.slice(1),
  );
  assert.deepEqual(
    stops.slice(1).map((from) => stepped(from, -1)),
    stops.slice(0, -1),
  );
});

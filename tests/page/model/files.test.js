import assert from "node:assert/strict";
import { test } from "node:test";
import { addBestMoment } from "#page/model/files.js";
import { choicesIn, kindsInWords } from "#page/model/made-by.js";
import { SOURCE, ends, open, span } from "./cuts.js";

const importance = [
  { source: "a.mp4", seconds: [0, 20, 24, 50, 51, 70], scores: [0.1, 0.9, 0.2, 0.7, 0.3, 0] },
];
const taken = (cut) => ends(addBestMoment(open({ importance, ...cut }), SOURCE).edit.clips);

test("the best moment is the best that is neither shown nor dropped", () => {
  assert.deepEqual(taken({}), [[20, 24]]);
  assert.deepEqual(taken({ dropped_clips: [span(19, 25)] }), [[49, 52]]);
  assert.deepEqual(taken({ clips: [span(20, 24)] }).at(1), [49, 52]);
  assert.deepEqual(taken({ dropped_clips: [span(0, 100)] }), [[20, 24]]);
  assert.deepEqual(taken({ clips: [span(0, 100)] }), [[0, 100]]);
  assert.deepEqual(taken({ importance: [] }), [[48.5, 51.5]]);
});

test("it has the ends of a runner-up, or of whole sentences", () => {
  assert.deepEqual(taken({ candidates: [span(20.4, 23)] }), [[20.4, 23]]);
  assert.deepEqual(taken({ transcript: [span(19, 25, { text: "All of it." })] }), [[19, 25]]);
});

test("recorded options read as they would be typed", () => {
  const length = (options) => choicesIn(open({ made_by: { options } })).length;
  const recorded = [{}, { length: { share: 0.07 } }, { length: { seconds: 90 } }, { length: null }];
  assert.deepEqual(recorded.map(length), ["", "7%", "90s", "auto"]);
  assert.equal(length({ length: null, about: ["a dog"] }), "");
  assert.equal(kindsInWords(["talk", "photo"]), "talk");
  assert.equal(
    kindsInWords(["talk", "fixed", "fixed"]),
    "a fixed camera (2 files) and talk (1 file)",
  );
});

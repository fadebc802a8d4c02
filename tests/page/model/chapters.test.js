import assert from "node:assert/strict";
import { test } from "node:test";

import {
  addChapter,
  chapterAt,
  moveChapter,
  removeChapter,
  renameChapter,
} from "#page/model/chapters.js";
import { openCut, toCutFile } from "#page/model/cut-file.js";

const sources = ["a", "b"].map((key) => ({ key, duration: 100, frame: 0.04, firstFrame: 0 }));
const chapters = [
  { source: "a", start_seconds: 0, title: "Ice", mine: 1 },
  { source: "a", start_seconds: 40, title: "Steam" },
];
const cut = { clips: [], chapters };
const edit = openCut({ cut, sources });

test("a chapter lasts until its own source's next", () => {
  const titleAt = (source, seconds) => chapterAt(edit, { source, seconds })?.title;
  assert.deepEqual(
    [titleAt("a", 39), titleAt("a", 40), titleAt("b", 50)],
    ["Ice", "Steam", undefined],
  );
});

test("an empty title, and a second chapter in one place, are refused", () => {
  assert.equal(renameChapter(edit, chapters[0], " ").edit, edit);
  assert.equal(addChapter(edit, { source: "a", seconds: 40.3 }).edit, edit);
});

test("a renamed chapter keeps its other fields, and a cut without any has no list", () => {
  const renamed = renameChapter(edit, chapters[0], "Snow").edit;
  assert.deepEqual(toCutFile(renamed).chapters[0], { ...chapters[0], title: "Snow" });
  const one = removeChapter(edit, chapters[1]).edit;
  assert.equal("chapters" in toCutFile(removeChapter(one, chapters[0]).edit), false);
});

test("a chapter moves past another, but not onto one or past the end", () => {
  const move = (seconds) => moveChapter(edit, chapters[0], { source: "a", seconds }).edit;
  assert.deepEqual(move(50).chapters, [chapters[1], { ...chapters[0], start_seconds: 50 }]);
  assert.equal(move(40.5), edit);
  assert.equal(move(100), edit);
});

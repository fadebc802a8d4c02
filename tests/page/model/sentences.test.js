import assert from "node:assert/strict";
import { test } from "node:test";
import { trimClip } from "#page/model/clips.js";
import { searchable } from "#page/model/search.js";
import { shareInCut, toggleSentence } from "#page/model/sentences.js";
import { ends, open, span } from "./cuts.js";

const transcript = [
  span(1, 3, { text: "One." }),
  span(3.5, 6, { text: "Two." }),
  span(6.5, 9, { text: "Three." }),
  span(20.04, 22.04, { text: "Four." }),
];
const talk = () =>
  open({ transcript, clips: [span(0.8, 9.2, { text: "One. Two. Three.", label: "budget" })] });
const words = (edit) => edit.clips.map((clip) => clip.text);

test("a sentence is clicked out of a clip, and back in", () => {
  const without = toggleSentence(talk(), transcript[1]).edit;
  assert.deepEqual(words(without), ["One.", "Three."]);
  assert.deepEqual(
    transcript.map((own) => shareInCut(without, own)),
    [1, 0, 1, 0],
  );
  const [whole, ...others] = toggleSentence(without, transcript[1]).edit.clips;
  assert.deepEqual(
    [ends([whole]), whole.label, whole.text, others],
    [[[0.8, 9.2]], "budget", "One. Two. Three.", []],
  );
});

test("taking out a clip's first sentence leaves no sliver of silence", () => {
  assert.deepEqual(words(toggleSentence(talk(), transcript[0]).edit), ["Two. Three."]);
});

test("a sentence far from the others becomes a clip that holds all of it", () => {
  assert.deepEqual(ends(toggleSentence(talk(), transcript[3]).edit.clips)[1], [20, 22.1]);
});

test("a sentence that a clip has cut into is taken whole", () => {
  const edit = open({ transcript, clips: [span(0.8, 4)] });
  assert.deepEqual(ends(toggleSentence(edit, transcript[1]).edit.clips), [[0.8, 6]]);
});

test("a clip's words follow its ends", () => {
  const edit = talk();
  assert.deepEqual(words(trimClip(edit, edit.clips[0], "end_seconds", 6.2).edit), ["One. Two."]);
});

test("a search ignores case and accents", () => {
  assert.equal(searchable("L’Été"), searchable("l'ete"));
});

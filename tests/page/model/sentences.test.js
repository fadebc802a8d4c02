import assert from "node:assert/strict";
import { test } from "node:test";
import { trimClip } from "#page/model/clips.js";
import { correctSentence } from "#page/model/corrections.js";
import { matchedIn, searchable, termsOf } from "#page/model/search.js";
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

test("a match is marked in the text as it is written", () => {
  const characters = [..."“Ça” — it’s ﬁne"];
  const matched = matchedIn(characters, termsOf(`"ca" it's fine`));
  assert.equal(characters.filter((_, at) => matched[at]).join(""), "“Ça”it’sﬁne");
});

test("a sentence that runs past the end is ticked and unticked, and one beyond it is refused", () => {
  const late = [
    span(98, 110, { text: "Thank you all for coming." }),
    span(111, 112, { text: "Bye." }),
  ];
  const ticked = toggleSentence(open({ transcript: late }), late[0]).edit;
  assert.deepEqual([ends(ticked.clips), shareInCut(ticked, late[0])], [[[98, 100]], 1]);
  assert.deepEqual(toggleSentence(ticked, late[0]).edit.clips, []);
  assert.match(toggleSentence(ticked, late[1]).note, /not heard in a.mp4/);
});

test("corrected words share the times of those that they replace, and are trusted", () => {
  const times = [1, 2, 5].map((start) => [start, start + 1]);
  const heard = span(1, 6, { text: "Our anti bodies", word_seconds: times, doubtful: true });
  const edit = open({ transcript: [heard], clips: [span(1, 3)] });
  const corrected = correctSentence(edit, heard, " Our  own new bodies").edit;
  const word_seconds = [times[0], [2, 2.5], [2.5, 3], times[2]];
  assert.deepEqual(corrected.transcript, [
    span(1, 6, { text: "Our own new bodies", word_seconds }),
  ]);
  assert.deepEqual(words(corrected), ["Our own new"]);
  assert.equal(correctSentence(edit, heard, " ").edit, edit);
});

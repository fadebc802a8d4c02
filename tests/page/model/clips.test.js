import assert from "node:assert/strict";
import { test } from "node:test";
import { addClip, addClipFrom, moveClip, splitClip, trimClip } from "#page/model/clips.js";
import { togglePin } from "#page/model/decisions.js";
import { openCut, toCutFile } from "#page/model/cut-file.js";
import { dropClip, relabelClip, restoreClip } from "#page/model/events.js";
import { labelCounts } from "#page/model/labels.js";
import { toggleSentence } from "#page/model/sentences.js";
import { Session } from "#page/model/session.js";
import { SOURCE, at, ends, labels, open, span, withClips } from "./cuts.js";

test("a trim snaps to a frame, and stops at a neighbour with a word", () => {
  const edit = withClips([1, 2], [5, 6]);
  const snapped = trimClip(edit, edit.clips[0], "end_seconds", 3.04);
  assert.deepEqual([snapped.edit.clips[0].end_seconds, snapped.note], [3, undefined]);
  const stopped = trimClip(edit, edit.clips[0], "end_seconds", 9);
  assert.equal(stopped.edit.clips[0].end_seconds, 5);
  assert.match(stopped.note, /neighbouring clip/);
  assert.match(trimClip(edit, edit.clips[1], "end_seconds", 500).note, /end of a.mp4/);
});

test("a start past the end is refused with a word", () => {
  const edit = withClips([1, 2]);
  const outcome = trimClip(edit, edit.clips[0], "start_seconds", 2);
  assert.equal(outcome.edit, edit);
  assert.match(outcome.note, /must be before the end/);
});

test("an end marked between clips makes a new one, in its place", () => {
  const edit = withClips([1, 2], [5, 6]);
  assert.deepEqual(ends(addClipFrom(edit, at(3), "start_seconds").edit.clips)[1], [3, 5]);
  assert.deepEqual(ends(addClipFrom(edit, at(3), "end_seconds").edit.clips)[1], [2, 3]);
});

test("a passed-over clip is added without what the cut already shows", () => {
  const edit = open({ clips: [span(1, 4)], candidates: [span(3, 6), span(2, 3)] });
  assert.deepEqual(ends(restoreClip(edit, edit.candidates[0]).edit.clips)[1], [4, 6]);
  assert.equal(restoreClip(edit, edit.candidates[1]).edit, edit);
});

test("fields that the page does not know survive splits and moves", () => {
  const cut = { clips: [span(1, 4, { id: 7, score: 0.5 })], candidates: [], events: [], mine: [1] };
  let edit = open(cut);
  assert.deepEqual(toCutFile(edit), cut);
  edit = splitClip(edit, edit.clips[0], 2).edit;
  edit = moveClip(edit, edit.clips[0], "after", edit.clips[1]).edit;
  const fields = { id: 7, score: 0.5, pinned: true };
  const halves = [span(2, 4, fields), span(1, 2, { ...fields, moved: true })];
  assert.deepEqual(toCutFile(edit), { ...cut, clips: halves });
});

test("labels that differ in case are one", () => {
  const edit = withClips([1, 2, { label: "forehand" }], [3, 4, { label: "Forehand " }], [5, 6]);
  const relabelled = relabelClip(edit, edit.clips[2], "FOREHAND").edit;
  assert.deepEqual([...labelCounts(relabelled)], [["forehand", 3]]);
});

test("a label's only use can have its case corrected", () => {
  const edit = withClips([1, 2, { label: "paris" }]);
  assert.deepEqual(labels(relabelClip(edit, edit.clips[0], "Paris").edit.clips), ["Paris"]);
});

test("a filter narrows the playlist, and lifts when its label has gone", () => {
  const session = new Session(withClips([1, 2, { label: "dog" }], [3, 4]));
  session.narrowTo("dog");
  assert.deepEqual(ends(session.playlist), [[1, 2]]);
  session.commit(dropClip(session.edit, session.playlist[0]).edit);
  assert.deepEqual(ends(session.playlist), [[3, 4]]);
});

test("no run of steps plays footage twice or leaves a frame, and all can be undone", () => {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pick = (entries) => entries[Math.floor(random() * entries.length)];
  const time = () => random() * 110 - 5;
  const transcript = Array.from({ length: 30 }, (_, n) =>
    span(3.33 * n, 3.33 * n + 3, { text: `${n}` }),
  );
  const steps = [
    (edit) => addClip(edit, span(time(), time())),
    (edit) => toggleSentence(edit, pick(transcript)),
    (edit, clip) => clip && trimClip(edit, clip, pick(["start_seconds", "end_seconds"]), time()),
    (edit, clip) => clip && splitClip(edit, clip, clip.start_seconds + random() * 3),
    (edit, clip) => clip && moveClip(edit, clip, pick(["before", "after"]), pick(edit.clips)),
    (edit, clip) => clip && dropClip(edit, clip),
    (edit) => edit.candidates[0] && restoreClip(edit, pick(edit.candidates)),
  ];
  for (let round = 0; round < 10; round += 1) {
    const first = open({ transcript });
    const session = new Session(first);
    for (let count = 0; count < 300; count += 1) {
      session.commit(pick(steps)(session.edit, pick(session.edit.clips))?.edit ?? session.edit);
      const { clips, candidates } = session.edit;
      let until = 0;
      for (const [start, end] of ends(clips).sort((a, b) => a[0] - b[0])) {
        assert.ok(until <= start && start < end && end <= 100, JSON.stringify(ends(clips)));
        assert.equal(end, Math.round(end * 10) / 10);
        until = end;
      }
      const ids = [...clips, ...candidates].map((clip) => clip.pageId);
      assert.equal(new Set(ids).size, ids.length);
    }
    const last = session.edit;
    while (session.canUndo) session.undo();
    assert.equal(session.edit, first);
    while (session.canRedo) session.redo();
    assert.equal(session.edit, last);
  }
});

test("what is trimmed off or dropped is recorded, until it is put back", () => {
  let edit = withClips([1, 4], [6, 8]);
  edit = trimClip(edit, edit.clips[0], "end_seconds", 3).edit;
  edit = dropClip(edit, edit.clips[1]).edit;
  assert.deepEqual(toCutFile(edit).dropped_clips, [span(3, 4), span(6, 8)]);
  edit = addClip(edit, span(3.5, 7)).edit;
  assert.deepEqual(edit.droppedClips, [span(3, 3.5), span(7, 8)]);
  assert.deepEqual(toCutFile(togglePin(edit, edit.clips[0]).edit).clips, [
    span(1, 3, { pinned: false, score: 0 }),
    span(3.5, 7, { pinned: true }),
  ]);
});

test("a photo is shown for longer, with its slow move, and cannot be split", () => {
  const photo = { ...SOURCE, key: "p.jpg", isPhoto: true, duration: 60 };
  const focus = [
    [0, 0, 0, 1, 1],
    [3, 0, 0, 0.9, 0.9],
  ];
  const cut = { clips: [span(0, 3, { source: "p.jpg", focus })] };
  const edit = openCut({ cut, sources: [photo, SOURCE] });
  const longer = trimClip(edit, edit.clips[0], "end_seconds", 90).edit;
  assert.deepEqual(ends(longer.clips), [[0, 60]]);
  assert.deepEqual(longer.clips[0].focus[1], [60, 0, 0, 0.9, 0.9]);
  assert.deepEqual(
    [edit, longer].map(({ sources }) => sources.get("a.mp4").offset),
    [5, 60],
  );
  assert.equal(splitClip(edit, edit.clips[0], 1).edit, edit);
  assert.equal(trimClip(edit, edit.clips[0], "start_seconds", 1).edit, edit);
});

test("a clip is marked as moved until it is back in the order filmed, or is unpinned", () => {
  const marks = (edit) => edit.clips.map((clip) => Boolean(clip.moved));
  const edit = withClips([1, 2], [3, 4], [5, 6]);
  const opening = moveClip(edit, edit.clips[1], "before", edit.clips[0]).edit;
  assert.deepEqual(marks(opening), [true, false, false]);
  const back = moveClip(opening, opening.clips[0], "after", opening.clips[1]).edit;
  assert.deepEqual(marks(back), [false, false, false]);
  assert.deepEqual(marks(togglePin(opening, opening.clips[0]).edit), [false, false, false]);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { toCutFile } from "#page/model/cut-file.js";
import * as steps from "#page/model/events.js";
import { labelCounts } from "#page/model/labels.js";
import { countsByPlayer, rallies, secondsInPlay } from "#page/model/report.js";
import { ends, labels, open, span, stroke } from "./cuts.js";

const replay = (peak, label) => span(peak - 0.5, peak + 0.5, { label, speed: 0.5 });

/** What is put back is the user's own choice, and so is pinned. */
function unpinned(edit) {
  return toCutFile({ ...edit, clips: edit.clips.map(({ pinned, ...clip }) => clip) });
}

/** A serve and its replay; then a rally of two strokes, and their replays. */
const reel = () =>
  open({
    events: [stroke(2, "serve"), stroke(11, "forehand"), stroke(13, "backhand")],
    clips: [
      span(1, 3, { label: "serve" }),
      replay(2, "serve"),
      span(10, 14),
      replay(11, "forehand"),
      replay(13, "backhand"),
    ],
  });

test("a stroke is relabelled once, through its event or its replay", () => {
  const edit = reel();
  const outcomes = [
    steps.relabelEvent(edit, edit.events[0], "smash"),
    steps.relabelClip(edit, edit.clips[1], "smash"),
  ];
  for (const outcome of outcomes) {
    assert.deepEqual(labels(outcome.edit.events), ["smash", "forehand", "backhand"]);
    assert.deepEqual(labels(outcome.edit.clips), [
      "smash",
      "smash",
      undefined,
      "forehand",
      "backhand",
    ]);
    assert.equal(labelCounts(outcome.edit).get("smash"), 1);
  }
});

test("a rally's label leaves its strokes alone, however often it is changed", () => {
  let edit = reel();
  const before = edit.events;
  for (const title of ["forehand", "match point"])
    edit = steps.relabelClip(edit, edit.clips[2], title).edit;
  assert.deepEqual([edit.clips[2].label, edit.events], ["match point", before]);
});

test("dropping a clip drops its strokes and replays, and adding it brings them back", () => {
  const edit = reel();
  const dropped = steps.dropClip(edit, edit.clips[2]).edit;
  assert.deepEqual([labels(dropped.events), dropped.clips.length], [["serve"], 2]);
  const reopened = open(toCutFile(dropped));
  const restored = steps.restoreClip(reopened, reopened.candidates[0]).edit;
  assert.deepEqual(unpinned(restored), toCutFile(edit));
});

test("dropping a replay keeps its stroke", () => {
  const edit = reel();
  const dropped = steps.dropClip(edit, edit.clips[1]).edit;
  assert.deepEqual([dropped.events, dropped.clips.length], [edit.events, 4]);
});

test("dropping one stroke of a rally keeps the rally, and can be taken back", () => {
  const edit = reel();
  const dropped = steps.dropEvent(edit, edit.events[1]).edit;
  assert.deepEqual(ends(dropped.clips.slice(2)), [
    [10, 14],
    [12.5, 13.5],
  ]);
  const restored = steps.restoreEvent(dropped, dropped.droppedEvents[0]).edit;
  assert.deepEqual(unpinned(restored), toCutFile(edit));
});

test("a rally that has one stroke left is still titled apart from it", () => {
  const edit = reel();
  const dropped = steps.dropEvent(edit, edit.events[1]).edit;
  assert.deepEqual(labels(steps.relabelClip(dropped, dropped.clips[2], "long").edit.events), [
    "serve",
    "backhand",
  ]);
});

test("a pause or a serve opens a rally, and shared time counts once", () => {
  const events = [
    stroke(1, "serve", { player: "near" }),
    stroke(3, "forehand", { player: "far" }),
    stroke(3.5, "serve", { player: "near" }),
    stroke(20, "forehand", { player: "near" }),
  ];
  const found = rallies(open({ events }));
  assert.deepEqual(
    found.map((rally) => rally.strokes),
    [2, 1, 1],
  );
  assert.equal(secondsInPlay(found), 4.5);
  assert.deepEqual(countsByPlayer(events), {
    players: ["near", "far"],
    rows: [
      { label: "serve", total: 2, counts: [2, 0] },
      { label: "forehand", total: 2, counts: [1, 1] },
    ],
  });
});

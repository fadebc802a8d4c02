import assert from "node:assert/strict";
import { test } from "node:test";
import { toCutFile } from "#page/model/cut-file.js";
import * as steps from "#page/model/events.js";
import { labelCounts, playedCounts, playlistFor } from "#page/model/labels.js";
import { countsByPlayer, rallies, secondsInPlay } from "#page/model/report.js";
import { addEvent } from "#page/model/strokes.js";
import { at, ends, labels, open, span, stroke } from "./cuts.js";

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

test("a rally goes on across the seam of a recording, and not into another file", () => {
  const edit = open({ events: [stroke(8, "serve"), stroke(1, "forehand")] });
  const [first] = edit.sources.values();
  const twoFiles = {
    ...edit,
    sources: new Map(edit.sources).set("b.mp4", { ...first, key: "b.mp4", offset: 1000 }),
    events: [edit.events[0], { ...edit.events[1], source: "b.mp4" }],
  };
  assert.equal(rallies(twoFiles).length, 2);
  const rest = {
    sources: [{ source: "b.mp4", fingerprint: "b" }],
    seams: [{ source: first.key, seconds: 10, next_fingerprint: "b" }],
  };
  assert.deepEqual(rallies({ ...twoFiles, rest }), [
    { source: first.key, start_seconds: 7.5, end_seconds: 11.5, strokes: 2 },
  ]);
});

test("a rally's title leaves even a single stroke alone, and the rally under its strokes' labels", () => {
  let edit = reel();
  for (const at of [0, 2]) edit = steps.relabelClip(edit, edit.clips[at], `point ${at}`).edit;
  assert.deepEqual(labels(edit.events), ["serve", "forehand", "backhand"]);
  assert.deepEqual(ends(playlistFor(edit, "point 2")), [[10, 14]]);
  // Only the stroke plays, and then its replay.
  assert.deepEqual(ends(playlistFor(edit, "backhand")), [
    [12.5, 13.5],
    [12.5, 13.5],
  ]);
});

test("a stroke that was dropped by itself stays dropped when its rally comes back", () => {
  let edit = reel();
  edit = steps.dropEvent(edit, edit.events[1]).edit;
  edit = open(toCutFile(steps.dropClip(edit, edit.clips[2]).edit));
  const rally = edit.candidates.find((clip) => !clip.speed);
  edit = steps.restoreClip(edit, rally).edit;
  assert.deepEqual(labels(edit.events), ["serve", "backhand"]);
  assert.deepEqual(labels(edit.clips), ["serve", "serve", undefined, "backhand"]);
});

test("a missed stroke joins its rally, with a replay, the other player and their box", () => {
  const near = { player: "near", box: [0.25, 0.5, 0.25, 0.5] };
  const events = [stroke(2, "serve", near), stroke(3.5, "forehand", { player: "far" })];
  const before = open({ events, clips: [span(1, 4), replay(2, "serve")] });
  const { edit } = addEvent(before, at(5), "backhand");
  const { label, player, box } = edit.events[2];
  assert.deepEqual({ label, player, box }, { label: "backhand", ...near });
  assert.deepEqual(ends(edit.clips), [
    [1, 5.5],
    [1.5, 2.5],
    [4.5, 5.5],
  ]);
  assert.match(addEvent(edit, at(5.1), "smash").note, /already/);
});

test("a stroke that is counted but has no clip is not among those that play", () => {
  const edit = open({ events: [stroke(2, "serve"), stroke(9, "serve")], clips: [span(1, 3)] });
  assert.deepEqual([labelCounts(edit).get("serve"), playedCounts(edit).get("serve")], [2, 1]);
  assert.equal(playedCounts(steps.restoreEvent(edit, edit.events[1]).edit).get("serve"), 2);
});

// What must hold after any run of edits. test_agreement.py compares such runs with the exports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { isReplay } from "#page/model/clips.js";
import { openCut } from "#page/model/cut-file.js";
import { labelCounts, labelsOf, playedCounts, playlistFor } from "#page/model/labels.js";
import { eventsIn, overlapping } from "#page/model/lookup.js";
import { shareInCut } from "#page/model/sentences.js";
import { eventsInCut, eventsPlayedBy } from "#page/model/shown.js";
import { wordsInCut, wordsOf } from "#page/model/words.js";
import { SOURCE, span, stroke } from "./cuts.js";
import { randomEdits, reopened } from "./random-edits.js";

const [RUNS, STEPS] = [Number(process.env.RUNS ?? 12), 80];

function forEachStep(cut, frame, check) {
  const first = openCut({ cut, sources: [{ ...SOURCE, duration: 40, frame }] });
  for (let seed = 0; seed < RUNS; seed += 1) {
    for (const step of randomEdits(first, seed, STEPS)) {
      try {
        checkClips(step.after);
        check(step);
      } catch (error) {
        const { name, subject } = step;
        error.message = `seed ${seed}, ${name} ${JSON.stringify(subject)}: ${error.message}`;
        throw error;
      }
    }
  }
}

function checkClips(edit) {
  const played = edit.clips.filter((clip) => !isReplay(clip));
  for (const clip of played) {
    assert.ok(0 <= clip.start_seconds && clip.end_seconds <= 40, "it is within its source");
    assert.deepEqual(overlapping(played, clip), [clip], "nothing plays twice");
    assert.deepEqual(overlapping(edit.droppedClips, clip), [], "nothing is both kept and dropped");
  }
  const lists = [edit.clips, edit.candidates, edit.events, edit.droppedEvents, edit.doubtfulEvents];
  const ids = lists.flat().map((entry) => entry.pageId);
  assert.equal(new Set(ids).size, ids.length, "nothing is in two lists");
}

const strokes = [3, 4.5, 6, 15, 24, 26, 35].map((peak, n) =>
  stroke(peak, ["serve", "forehand", "backhand"][n % 3], { player: n % 2 ? "far" : "near" }),
);
const clipOf = (event, speed) =>
  span(event.start_seconds, event.end_seconds, { label: event.label, speed });
const reel = (rallies, clips) => ({
  clips,
  events: strokes,
  doubtful_events: [stroke(7.5, "forehand"), stroke(20, "backhand")],
  made_by: { command: "spot", options: { rallies } },
});
const REELS = {
  strokes: reel(
    false,
    strokes.slice(1).flatMap((event) => [clipOf(event, 1), clipOf(event, 0.5)]),
  ),
  rallies: reel(true, [span(1.5, 7.5), span(13.5, 16.5, { label: "serve" }), span(22.5, 27.5)]),
};

function shownAtFullSpeed(edit) {
  const clips = edit.clips.filter((clip) => !isReplay(clip));
  return new Set(clips.flatMap((clip) => eventsIn(edit.events, clip)));
}

for (const [kind, cut] of Object.entries(REELS)) {
  test(`in a reel of ${kind}, each label plays what it counts`, () => {
    forEachStep(cut, 0.04, ({ name, subject, before, after }) => {
      assert.deepEqual(
        playedCounts(reopened(after)),
        playedCounts(after),
        "a reload changes nothing",
      );
      const played = eventsInCut(after);
      for (const label of labelCounts(after).keys()) {
        const listed = playlistFor(after, label);
        const shown = new Set(listed.flatMap((clip) => eventsPlayedBy(after, clip)));
        const wanted = [...played].filter((event) => event.label === label);
        assert.ok(
          wanted.every((event) => shown.has(event)),
          `every ${label} plays`,
        );
        assert.ok(
          listed.every((clip) => `${labelsOf(after, clip)}` === label),
          `only ${label} is listed`,
        );
      }
      const shown = shownAtFullSpeed(after);
      const ids = new Set(before.events.map((event) => event.pageId));
      if (name === "includeEvent") ids.delete(subject.pageId);
      const arrived =
        name === "reload" ? [] : after.events.filter(({ pageId }) => !ids.has(pageId));
      assert.ok(
        arrived.every((event) => shown.has(event)),
        "a stroke that arrives has a clip",
      );

      if (!["trim", "reload"].includes(name)) {
        const stillShown = new Set([...shown].map((event) => event.pageId));
        const lost = [...shownAtFullSpeed(before)].filter(
          (event) => after.events.includes(event) && !stillShown.has(event.pageId),
        );
        assert.deepEqual(lost, [], "no stroke that is still counted loses its clip");
      }
      if (name === "title" && kind === "rallies" && !isReplay(subject))
        assert.equal(after.events, before.events, "a title is only a title");
    });
  });
}

/** Sentences that touch, or nearly do. The last runs past the end of the source. */
const transcript = Array.from({ length: 15 }, (_, n) => {
  const [start, end] = [0.13 + 2.71 * n, 2.71 * n + [2.84, 2.2, 1][n % 3]];
  const each = (end - start) / 4;
  const times = [0, 1, 2, 3].map((at) => [start + at * each, start + (at + 0.99) * each]);
  return span(start, end, { text: `a${n} b${n} c${n} d${n}.`, word_seconds: n % 2 ? times : null });
});

for (const frame of [0.04, 0.2, 0.5]) {
  test(`at ${frame} s a frame, a tick changes its own sentence and loses no other's word`, () => {
    forEachStep({ clips: [span(0, 20)], transcript }, frame, ({ name, subject, before, after }) => {
      if (name === "correct") {
        const isTimed = (edit) => edit.transcript.map((own) => wordsOf(own).isTimed);
        assert.deepEqual(isTimed(after), isTimed(before), "words keep their times");
      }
      if (!name.startsWith("tick")) return;
      const share = shareInCut(after, subject);
      if (shareInCut(before, subject) < 0.5) assert.equal(share, 1, "it is put in whole");
      else assert.ok(frame === 0.2 ? share < 1 : share === 0, `it is taken out, not ${share}`);
      for (const [other, words] of wordsInCut(before)) {
        if (other === subject || !(wordsOf(other).isTimed || shareInCut(before, other) === 1))
          continue;
        assert.ok(
          wordsInCut(after).get(other)?.size >= words.size,
          `${other.text} keeps its words`,
        );
      }
    });
  });
}

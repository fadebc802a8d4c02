// Seeded runs of every step that the page can take.
import { addChapter, moveChapter, removeChapter, renameChapter } from "#page/model/chapters.js";
import { togglePin } from "#page/model/decisions.js";
import { addClip, moveClip, splitClip, trimClip } from "#page/model/clips.js";
import { correctSentence } from "#page/model/corrections.js";
import { openCut, toCutFile } from "#page/model/cut-file.js";
import * as events from "#page/model/events.js";
import { frameAt } from "#page/model/frames.js";
import { toggleSentence } from "#page/model/sentences.js";
import { acceptEvent, addEvent, dismissEvent, giveToOpponent } from "#page/model/strokes.js";

const LABELS = ["serve", "forehand", "backhand", "match point"];

/** As it is after a save and a reload. */
export function reopened(edit) {
  const cut = JSON.parse(JSON.stringify(toCutFile(edit)));
  return openCut({ cut, sources: [...edit.sources.values()] });
}

/** Yields each step: its name, what it was applied to, and the edits before and after. */
export function* randomEdits(first, seed, count) {
  let state = seed * 7919 + 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = (entries) => entries[Math.floor(random() * entries.length)];
  const near = (seconds) => seconds + 6 * random() - 3;
  function anywhere(edit) {
    const source = pick([...edit.sources.values()]);
    const seconds = frameAt(source, random() * (source.duration - source.frame));
    return { source: source.key, seconds };
  }
  function misheard({ text }) {
    const words = text.split(" ");
    const typed = pick([[], ["mended"], ["two", "words"]]);
    return words
      .toSpliced(Math.floor(random() * words.length), pick([0, 1, 2]), ...typed)
      .join(" ");
  }
  const edge = () => pick(["start_seconds", "end_seconds"]);

  // Each is the list that its subject comes from, and the step.
  const steps = {
    addClip: [
      (edit) => [anywhere(edit)],
      (edit, { source, seconds }) =>
        addClip(edit, { source, start_seconds: seconds, end_seconds: seconds + 3 * random() }),
    ],
    trim: ["clips", (edit, clip, own = edge()) => trimClip(edit, clip, own, near(clip[own]))],
    split: ["clips", (edit, clip) => splitClip(edit, clip, near(clip.start_seconds))],
    move: [
      "clips",
      (edit, clip) => moveClip(edit, clip, pick(["before", "after"]), pick(edit.clips)),
    ],
    pin: ["clips", togglePin],
    title: ["clips", (edit, clip) => events.relabelClip(edit, clip, pick([...LABELS, ""]))],
    dropClip: ["clips", events.dropClip],
    restoreClip: ["candidates", events.restoreClip],
    tick: ["transcript", toggleSentence],
    tickAnother: ["transcript", toggleSentence],
    correct: ["transcript", (edit, own) => correctSentence(edit, own, misheard(own))],
    addChapter: [(edit) => (edit.transcript.length ? [anywhere(edit)] : []), addChapter],
    moveChapter: ["chapters", (edit, own) => moveChapter(edit, own, anywhere(edit))],
    renameChapter: ["chapters", (edit, own) => renameChapter(edit, own, pick(LABELS))],
    removeChapter: ["chapters", removeChapter],
    addEvent: [
      (edit) => (first.events.length ? [anywhere(edit)] : []),
      (edit, position) => addEvent(edit, position, pick(LABELS)),
    ],
    relabel: ["events", (edit, event) => events.relabelEvent(edit, event, pick(LABELS))],
    player: ["events", giveToOpponent],
    dropEvent: ["events", events.dropEvent],
    includeEvent: ["events", events.restoreEvent],
    restoreEvent: ["droppedEvents", events.restoreEvent],
    accept: ["doubtfulEvents", acceptEvent],
    dismiss: ["doubtfulEvents", dismissEvent],
    reload: [(edit) => [edit], (edit) => ({ edit: reopened(edit) })],
  };
  for (let before = first, made = 0; made < count;) {
    const [name, [from, step]] = pick(Object.entries(steps));
    const subject = pick(typeof from === "string" ? before[from] : from(before));
    if (!subject) continue;
    const { edit: after, note } = step(before, subject);
    yield { name, subject, before, after, note };
    [before, made] = [after, made + 1];
  }
}

// For test_agreement.py. Reads a page's data, and prints random edits of it with what each shows.
import { readFileSync } from "node:fs";
import { openCut, toCutFile } from "#page/model/cut-file.js";
import { labelsOf } from "#page/model/labels.js";
import { countsByPlayer, rallies, secondsInPlay } from "#page/model/report.js";
import { shareInCut } from "#page/model/sentences.js";
import { lengthOf } from "#page/model/sources.js";
import { joinWords, wordsInCut, wordsOf } from "#page/model/words.js";
import { randomEdits } from "./random-edits.js";

const { data, runs, steps, every } = JSON.parse(readFileSync(0, "utf8"));

const shownBy = (edit) => ({
  cut: toCutFile(edit),
  lengths: edit.clips.map((clip) => lengthOf(edit, clip)),
  labels: edit.clips.map((clip) => labelsOf(edit, clip)),
  counts: Object.fromEntries(countsByPlayer(edit.events).rows.map((row) => [row.label, row.total])),
  rallies: rallies(edit).map((rally) => rally.strokes),
  secondsInPlay: secondsInPlay(rallies(edit)),
  sentences: edit.transcript.map((sentence) => ({
    share: shareInCut(edit, sentence),
    isTimed: wordsOf(sentence).isTimed,
    heard: joinWords([...(wordsInCut(edit).get(sentence) ?? [])]),
  })),
});

for (let seed = 0; seed < runs; seed += 1) {
  const made = [...randomEdits(openCut(data), seed, steps)];
  for (const { after } of made.filter((_, at) => at % every === every - 1)) {
    console.log(JSON.stringify({ seed, ...shownBy(after) }));
  }
}

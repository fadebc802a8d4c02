// Correcting what was misheard. The words keep their times, so that captions follow.
import { splitWords, textIn, tidied, wordsOf } from "#page/model/words.js";

/** @typedef {import("#page/model/words.js").Word} Word */

/**
 * Times for words that replace others. Each lies within one old word, so that none falls in a
 * pause that the cut leaves out.
 * @param {Word[]} old At least one.
 * @param {number} count
 * @returns {[number, number][]}
 */
function shareOut(old, count) {
  const owners = Array.from({ length: count }, (_, at) =>
    Math.floor(((at + 0.5) * old.length) / count),
  );
  return owners.map((owner, at) => {
    const { start, end } = old[owner];
    const first = owners.indexOf(owner);
    const each = (end - start) / (owners.lastIndexOf(owner) - first + 1);
    /** @param {number} passed */
    const after = (passed) => Math.min(end, start + Math.round(passed * each * 1000) / 1000);
    return [after(at - first), owners[at + 1] === owner ? after(at - first + 1) : end];
  });
}

/**
 * The words that are the same at each end keep their times.
 * @param {Word[]} old
 * @param {string[]} texts
 * @returns {[number, number][]}
 */
function retimed(old, texts) {
  // One word of each is always left between them, so that there is a time to share.
  const most = Math.min(old.length, texts.length) - 1;
  /** @param {number} at */
  const isSame = (at) => old.at(at)?.text.trim() === texts.at(at)?.trim();
  let [head, tail] = [0, 0];
  while (head < most && isSame(head)) head += 1;
  while (head + tail < most && isSame(-1 - tail)) tail += 1;
  const stop = old.length - tail;
  return [
    ...shareOut(old.slice(0, head), head),
    ...shareOut(old.slice(head, stop), texts.length - head - tail),
    ...shareOut(old.slice(stop), tail),
  ];
}

/**
 * What a person types is trusted, even where the recogniser's words were not.
 * @param {Edit} edit
 * @param {Sentence} sentence
 * @param {string} typed
 * @returns {Outcome}
 */
export function correctSentence(edit, sentence, typed) {
  const text = tidied(typed);
  if (!text) return { edit, note: "A sentence needs words. Untick it to leave it out." };
  const place = edit.transcript.indexOf(sentence);
  if (place < 0 || (text === sentence.text && !sentence.doubtful)) return { edit };
  const { words, isTimed } = wordsOf(sentence);
  const { doubtful, word_seconds, ...fields } = sentence;
  const times = isTimed ? { word_seconds: retimed(words, splitWords(text)) } : {};
  const transcript = edit.transcript.with(place, { ...fields, text, ...times });
  const corrected = { ...edit, transcript };
  /** @param {Clip} clip */
  const follow = (clip) =>
    clip.source === sentence.source &&
    clip.start_seconds < sentence.end_seconds &&
    sentence.start_seconds < clip.end_seconds
      ? { ...clip, text: textIn(corrected, clip) || null }
      : clip;
  return {
    edit: { ...corrected, clips: edit.clips.map(follow), candidates: edit.candidates.map(follow) },
  };
}

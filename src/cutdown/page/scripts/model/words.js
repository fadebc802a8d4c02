// Which words are heard in a span. The rules are those of the exported captions, in captions.py.
import { overlapping } from "#page/model/lookup.js";
import { TOLERANCE_SECONDS } from "#page/model/times.js";

/** Transcripts are timed this loosely, so a sentence that loses no more is still whole. */
const SLACK_SECONDS = 0.5;
/** Thai, Lao, Burmese, Khmer, Japanese and Chinese, as in word_breaks.py. */
const UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff";
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const WORD = new RegExp(` ?(?:[${UNSPACED}][^\\p{L}\\p{N}_ ]*|[^ ${UNSPACED}]+)`, "gu");

/** @typedef {{text: string, start: number, end: number}} Word */

/** @type {WeakMap<Sentence, {words: Word[], isTimed: boolean}>} */
const parsed = new WeakMap();

/** @param {string} text */
export function tidied(text) {
  return text.trim().replace(/\s+/g, " ");
}

/**
 * Pieces that join up to the text again: each character, in a script without spaces.
 * @param {string} text
 * @returns {string[]}
 */
export function splitWords(text) {
  const tidy = tidied(text);
  return (STARTS_UNSPACED.test(tidy) ? tidy : ` ${tidy}`).match(WORD) ?? [];
}

/** @param {Word[]} words */
export function joinWords(words) {
  return tidied(words.map((word) => word.text).join(""));
}

/** @param {Sentence} sentence */
function parse({ text, start_seconds: start, end_seconds: end, word_seconds: spans }) {
  const texts = splitWords(text);
  const isTimed =
    !!spans?.length &&
    spans.length === texts.length &&
    spans[0][0] >= start &&
    spans[spans.length - 1][1] <= end;
  const secondsEachLetter = (end - start) / texts.join("").length;
  let passed = start;
  const words = texts.map((own, at) => {
    const evenly = [passed, (passed += own.length * secondsEachLetter)];
    const [from, to] = isTimed ? spans[at] : evenly;
    return { text: own, start: from, end: to };
  });
  return { words, isTimed };
}

/**
 * Words that have no times of their own are taken to be spoken at an even pace.
 * @param {Sentence} sentence
 */
export function wordsOf(sentence) {
  const known = parsed.get(sentence) ?? parse(sentence);
  parsed.set(sentence, known);
  return known;
}

/** @param {Sentence} sentence @param {Span} span */
export function wordsHeard(sentence, span) {
  const start = Math.max(sentence.start_seconds, span.start_seconds);
  const end = Math.min(sentence.end_seconds, span.end_seconds);
  if (end <= start) return [];
  const { words, isTimed } = wordsOf(sentence);
  if (!isTimed) {
    const slack = Math.min(SLACK_SECONDS, (sentence.end_seconds - sentence.start_seconds) / 2);
    const lost = Math.max(start - sentence.start_seconds, sentence.end_seconds - end);
    if (lost <= slack) return words;
    if (end - start <= slack) return []; // the fringe of a neighbouring sentence
  }
  return words.filter((word) => {
    const seconds = (word.start + word.end) / 2;
    return span.start_seconds <= seconds && seconds <= span.end_seconds;
  });
}

/**
 * The words that are captioned in a span.
 * @param {Edit} edit
 * @param {Span} span
 */
export function textIn(edit, span) {
  const trusted = overlapping(edit.transcript, span).filter((sentence) => !sentence.doubtful);
  return tidied(trusted.map((sentence) => joinWords(wordsHeard(sentence, span))).join(" "));
}

/**
 * Clips that follow on in their source are one stretch, so no sentence is broken between them.
 * @param {Clip[]} clips
 */
function unbroken(clips) {
  /** @type {Clip[]} */
  const runs = [];
  for (const clip of clips) {
    const last = runs.at(-1);
    const followsOn =
      last?.source === clip.source &&
      (last.speed ?? 1) === (clip.speed ?? 1) &&
      Math.abs(last.end_seconds - clip.start_seconds) <= TOLERANCE_SECONDS;
    if (followsOn) runs[runs.length - 1] = { ...last, end_seconds: clip.end_seconds };
    else runs.push(clip);
  }
  return runs;
}

/** @type {WeakMap<Edit, Map<Sentence, Set<Word>>>} */
const wordsByEdit = new WeakMap();

/**
 * For each sentence of which the cut holds anything, those words.
 * @param {Edit} edit
 */
export function wordsInCut(edit) {
  let found = wordsByEdit.get(edit);
  if (found) return found;
  found = new Map();
  for (const run of unbroken(edit.clips)) {
    for (const sentence of overlapping(edit.transcript, run)) {
      const heard = wordsHeard(sentence, run);
      if (heard.length) found.set(sentence, new Set([...(found.get(sentence) ?? []), ...heard]));
    }
  }
  wordsByEdit.set(edit, found);
  return found;
}

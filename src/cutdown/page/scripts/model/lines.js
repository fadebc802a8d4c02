// Breaks a title where the renderer does. export/caption_breaks.py has the twin of this.

const AFTER_PUNCTUATION = -0.2;
const AT_SPACE = 0;
const BETWEEN_IDEOGRAPHS = 0.1;
const INSIDE_WORD = 1;

const PAUSE = /[,.;:!?…—،؛؟।॥、。，；：！？]/u;
const CLOSING = /[\p{Pe}\p{Pf}\p{Lm}]/u;
const OPENING = /[\p{Ps}\p{Pi}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const WIDE = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}！-｠\p{EPres}]/u;

/** @param {string[]} letters */
function columns(letters) {
  return letters.reduce((sum, letter) => sum + (WIDE.test(letter) ? 2 : 1), 0);
}

/** @param {string} before @param {string} after */
function breakCost(before, after) {
  if (after === " ") return PAUSE.test(before) ? AFTER_PUNCTUATION : AT_SPACE;
  if (PAUSE.test(after) || CLOSING.test(after) || OPENING.test(before)) return INSIDE_WORD;
  if (PAUSE.test(before) && WIDE.test(before)) return AFTER_PUNCTUATION;
  return UNSPACED.test(before + after) ? BETWEEN_IDEOGRAPHS : INSIDE_WORD;
}

/**
 * So many lines of about one width. A word is broken only if it would fill three.
 * @param {string} text
 * @param {number} count
 * @returns {string[]}
 */
export function intoLines(text, count) {
  const letters = [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  const places = letters.slice(1).map((after, place) => ({
    at: place + 1,
    cost: breakCost(letters[place], after),
    unevenness: Math.abs((count * columns(letters.slice(0, place + 1))) / columns(letters) - 1),
  }));
  const betweenWords = places.filter(({ cost }) => cost < INSIDE_WORD);
  const breaks = count > 2 && !betweenWords.length ? places : betweenWords;
  if (count < 2 || !breaks.length) return [text];
  const [{ at }] = breaks.sort((a, b) => a.cost + a.unevenness - (b.cost + b.unevenness));
  const [line, rest] = [letters.slice(0, at), letters.slice(at)].map((own) => own.join("").trim());
  return [line, ...intoLines(rest, count - 1)];
}

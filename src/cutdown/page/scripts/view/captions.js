// The words that are being spoken: over the picture, or in its place for sound alone.
import { sentenceAt } from "#page/model/sentences.js";
import { sourceOf } from "#page/model/sources.js";
import { joinWords, wordsInCut, wordsOf } from "#page/model/words.js";
import { byId, setText } from "#page/view/dom.js";

/** Two lines of a subtitle. */
const MOST_CHARACTERS = 84;

/**
 * A long sentence shows in even parts, each from its first word on.
 * @param {import("#page/model/words.js").Word[]} words
 * @param {number} seconds
 */
function partAt(words, seconds) {
  const size = Math.ceil(words.length / Math.ceil(joinWords(words).length / MOST_CHARACTERS));
  const spoken = Math.max(
    0,
    words.findLastIndex((word) => word.start <= seconds),
  );
  const first = spoken - (spoken % size);
  return words.slice(first, first + size);
}

/** @param {App} app */
export function mountCaptions({ session, player }) {
  const [caption, toggle] = [byId("caption"), byId("show-captions")];

  function draw() {
    const { edit } = session;
    const { position, clipInCut } = player;
    const sentence = sentenceAt(edit, position);
    if (!sentence || sentence.doubtful) return setText(caption, "");
    const kept = wordsInCut(edit).get(sentence);
    const words = wordsOf(sentence).words.filter((word) => !clipInCut || kept?.has(word));
    const hasPicture = sourceOf(edit, position).size;
    setText(caption, joinWords(hasPicture ? partAt(words, position.seconds) : words));
  }

  toggle.onclick = () => {
    caption.hidden = !caption.hidden;
    toggle.ariaPressed = `${!caption.hidden}`;
  };
  player.moved.follow(draw);
  player.changed.listen(draw);
}

// One sentence of the transcript: its time, its tick, and a way to correct its words.
import { correctSentence } from "#page/model/corrections.js";
import { frameFrom, grainOf } from "#page/model/frames.js";
import { matchedIn, searchable } from "#page/model/search.js";
import { shareInCut, toggleSentence } from "#page/model/sentences.js";
import { sourceOf } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { find, fromTemplate, make } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";

const DOUBT = "These words are probably misheard, so they are not captioned until you correct them";

/** Marks are made only in the rows that come into view, as a short term is in thousands. */
const marking = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (isIntersecting) target.dispatchEvent(new Event("seen"));
  }
});

export class SentenceRow {
  element = fromTemplate("sentence");
  #words = find(this.element, ".words");
  #text = this.#words.appendChild(make("span"));
  /** @type {string | undefined} */
  #plain;
  /** @type {string[]} */
  #terms = [];
  #share = -1;
  #app;

  /** @param {App} app @param {Sentence} sentence */
  constructor(app, sentence) {
    this.#app = app;
    this.sentence = sentence;
    this.#drawWords();
    this.element.onclick = ({ target }) => this.#press(/** @type {Element} */ (target));
    this.element.addEventListener("seen", () => this.#mark());
  }

  /** @param {Sentence} sentence As it now is. */
  draw(sentence) {
    if (sentence !== this.sentence) {
      this.sentence = sentence;
      this.#drawWords();
    }
    const share = shareInCut(this.#app.session.edit, sentence);
    if (share === this.#share) return;
    this.#share = share;
    this.#words.ariaChecked = share > 0 && share < 1 ? "mixed" : `${share === 1}`;
  }

  /** @param {string[]} terms */
  matches(terms) {
    return terms.every((term) => (this.#plain ??= searchable(this.sentence.text)).includes(term));
  }

  /** @param {string[]} terms */
  highlight(terms) {
    if (!terms.length && !this.#terms.length) return;
    this.#terms = terms;
    // Observing it anew reports it again, even if it has stayed in view.
    marking.unobserve(this.element);
    if (terms.length) marking.observe(this.element);
    else if (this.#text.firstElementChild) this.#text.textContent = this.sentence.text;
  }

  #drawWords() {
    const { text, doubtful, start_seconds: start } = this.sentence;
    this.#plain = undefined;
    this.#text.textContent = text;
    this.#words.classList.toggle("doubtful", Boolean(doubtful));
    this.#words.title = doubtful ? DOUBT : "";
    find(this.element, ".time").textContent = clock(Math.floor(start), 0);
  }

  #mark() {
    const characters = [...this.sentence.text];
    const matched = matchedIn(characters, this.#terms);
    const starts = [...characters.keys()].filter((at) => matched[at] !== matched[at - 1]);
    this.#text.replaceChildren(
      ...starts.map((start, at) => {
        const run = characters.slice(start, starts[at + 1]).join("");
        return matched[start] ? make("mark", run) : run;
      }),
    );
  }

  /** @param {Element} target */
  #press(target) {
    const { session, player, apply } = this.#app;
    const { sentence } = this;
    if (target.closest(".words")) apply(toggleSentence(session.edit, sentence));
    else if (target.closest(".correct")) this.#correct();
    else if (target.closest(".time")) {
      const seconds = frameFrom(grainOf(sourceOf(session.edit, sentence)), sentence.start_seconds);
      player.seek({ source: sentence.source, seconds });
    }
  }

  #correct() {
    const { session, apply } = this.#app;
    const field = Object.assign(make("textarea"), { value: this.sentence.text, dir: "auto" });
    field.ariaLabel = "The words that are spoken";
    field.style.height = `${this.#words.offsetHeight}px`;
    connectField(field, () => (text) => apply(correctSentence(session.edit, this.sentence, text)), {
      confirms: true,
      selects: false,
    });
    field.addEventListener("blur", () => {
      field.remove();
      this.#words.hidden = false;
    });
    field.addEventListener("keydown", () => field.isConnected || this.#words.focus());
    this.#words.hidden = true;
    this.#words.after(field);
    field.focus();
  }
}

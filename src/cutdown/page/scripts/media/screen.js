// Two decks: one is seen, and the other waits at the next clip, so that a cut plays without gaps.
import { Deck } from "#page/media/deck.js";

export class Screen {
  /** Where the hidden deck waits. @type {Position | undefined} */
  #prepared;
  #hidden;

  /** @param {import("#page/media/footage.js").Footage} footage @param {HTMLElement} holder */
  constructor(footage, holder) {
    this.deck = new Deck(footage);
    this.#hidden = new Deck(footage);
    this.elements = [this.deck, this.#hidden].flatMap(({ video, image }) => [video, image]);
    holder.prepend(...this.elements);
  }

  /** @param {Position} position */
  async show(position) {
    this.deck.pause();
    if (this.#isPrepared(position)) {
      [this.deck, this.#hidden] = [this.#hidden, this.deck];
      this.#prepared = undefined;
    }
    const seen = (await this.deck.cue(position)) && this.deck.picture;
    for (const element of this.elements) element.classList.toggle("seen", element === seen);
  }

  /** @param {Position} position */
  prepare(position) {
    if (this.#isPrepared(position)) return;
    this.#prepared = position;
    this.#hidden.cue(position);
  }

  /** @param {number} volume From 0 to 1. */
  setVolume(volume) {
    for (const { video } of [this.deck, this.#hidden]) video.volume = volume;
  }

  /** @param {Position} position */
  #isPrepared({ source, seconds }) {
    return this.#prepared?.source === source && this.#prepared.seconds === seconds;
  }
}

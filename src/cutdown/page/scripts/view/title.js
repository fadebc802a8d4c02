// The title over the opening, set as export/video/title.py sets it. page-finish.css has its look.
import { make, setText } from "#page/view/dom.js";

/** Of the frame's width and height. */
const ROOM_SHARE = 0.84;

export class Title {
  element = Object.assign(make("p"), { id: "film-title", hidden: true });
  #letters = Object.assign(make("span"), { dir: "auto" });
  #fitted = "";

  constructor() {
    this.element.append(this.#letters);
  }

  /** @param {string | null | undefined} text @param {number} [shape] @param {number} [opacity] */
  show(text, shape, opacity = 0) {
    this.element.hidden = !text || !opacity;
    if (!text || !opacity) return;
    this.element.style.opacity = `${opacity}`;
    const state = `${shape} ${text}`;
    if (state === this.#fitted) return;
    setText(this.#letters, text);
    const { clientWidth: width, clientHeight: height } = this.element;
    const { offsetWidth, offsetHeight } = this.#letters;
    if (!offsetWidth) return;
    // A long word, or many lines, make all the letters smaller.
    const room = ROOM_SHARE * Math.min(width / offsetWidth, height / offsetHeight);
    this.#letters.style.scale = `${Math.min(1, room)}`;
    this.#fitted = state;
  }
}

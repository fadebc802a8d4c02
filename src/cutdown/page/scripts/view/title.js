// The title over the opening, set as export/video/title.py sets it. page-finish.css has its look.
import { intoLines } from "#page/model/lines.js";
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
    const { clientWidth: width, clientHeight: height } = this.element;
    if (state === this.#fitted || !width) return;
    this.#fitted = state;
    const letters = this.#letters;
    const lines = text.split("\n").flatMap((line) => {
      setText(letters, line);
      return intoLines(line, Math.ceil(letters.offsetWidth / (ROOM_SHARE * width)));
    });
    setText(letters, lines.filter(Boolean).join("\n"));
    // A long word, or many lines, make all the letters smaller.
    const room = ROOM_SHARE * Math.min(width / letters.offsetWidth, height / letters.offsetHeight);
    letters.style.scale = `${Math.min(1, room)}`;
  }
}

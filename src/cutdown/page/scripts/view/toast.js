// A passing word about the last step.
import { byId } from "#page/view/dom.js";

const SHOWN_MILLISECONDS = 4500;
/** @type {number | undefined} */
let timer;

/** What was said of one state of the cut may be untrue of the next. */
export function hush() {
  const toast = byId("toast");
  toast.textContent = "";
  toast.classList.remove("shown");
}

/** @param {string} text */
export function say(text) {
  const toast = byId("toast");
  toast.textContent = text;
  toast.classList.add("shown");
  clearTimeout(timer);
  timer = setTimeout(() => toast.classList.remove("shown"), SHOWN_MILLISECONDS);
}

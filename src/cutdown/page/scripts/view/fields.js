// Text fields, in which Enter commits and Escape gives up.

/** Commits what is being typed. @type {(() => void) | undefined} */
let finishTyping;

// This listens from the moment that it is imported, and so before the savers do.
for (const name of ["beforeunload", "pagehide"]) addEventListener(name, () => finishTyping?.());

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {() => (text: string) => void} begin Called on focus. It returns what takes the new text,
 *   so that the text goes to what was being edited even if the selection has moved since.
 * @param {{confirms?: boolean, selects?: boolean}} [options] Whether Enter commits a text that has
 *   not changed, and whether all of it is selected at first.
 */
export function connectField(input, begin, { confirms = false, selects = true } = {}) {
  let before = "";
  let isConfirmed = false;
  /** @type {((text: string) => void) | undefined} */
  let commit;

  function finish() {
    const text = input.value;
    const take = commit;
    finishTyping = commit = undefined;
    if (!take) return;
    input.value = before; // whatever is accepted is drawn over this
    if (text !== before || isConfirmed) take(text);
  }

  input.addEventListener("focus", () => {
    commit = begin();
    [before, isConfirmed, finishTyping] = [input.value, false, finish];
    if (selects) input.select();
  });
  input.addEventListener("blur", finish);
  /** @type {HTMLElement} */ (input).addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") input.value = before;
    isConfirmed = confirms && event.key === "Enter";
    input.blur();
  });
}

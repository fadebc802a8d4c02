// Small helpers for the document. Text is only ever set as text, never as markup.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} [type]
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`The page lacks ${selector}`);
  return /** @type {T} */ (element);
}

/** @template {HTMLElement} [T=HTMLElement] @param {string} id @param {new () => T} [type] */
export function byId(id, type) {
  return find(document, `#${id}`, type);
}

/** @param {string} id */
export function fromTemplate(id) {
  const { content } = byId(id, HTMLTemplateElement);
  return /** @type {HTMLElement} */ (document.importNode(content, true).firstElementChild);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Leaves the element alone if it already says this, which spares a layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * `1 clip`, `2,000 clips`.
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/**
 * Act on a click, but not on the second of a double-click, when something else has slid under it.
 * @param {HTMLElement} element
 * @param {() => unknown} act
 */
export function onSingleClick(element, act) {
  element.addEventListener("click", (event) => event.detail < 2 && act());
}

/**
 * Follow one pointer from its press until it is lifted.
 * @param {PointerEvent} press
 * @param {{move(event: PointerEvent): void, end?(completed: boolean): void}} drag
 * @returns {() => void} Cancels it, as Escape does.
 */
export function followDrag(press, drag) {
  const listeners = new AbortController();
  const { signal } = listeners;
  /** @param {boolean} completed */
  function finish(completed) {
    if (signal.aborted) return;
    listeners.abort();
    drag.end?.(completed);
  }
  /** @param {PointerEvent} event */
  const own = (event) => event.pointerId === press.pointerId;
  addEventListener("pointermove", (event) => own(event) && drag.move(event), { signal });
  addEventListener("pointerup", (event) => own(event) && finish(true), { signal });
  addEventListener("pointercancel", (event) => own(event) && finish(false), { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && finish(false), { signal });
  return () => finish(false);
}

/** It makes whole lines of up to six columns. */
const BLOCK_ROWS = 60;

/**
 * Arrange rows in blocks, moving as few as it can. The browser skips a block that is out of view,
 * which keeps a list of thousands quick.
 * @param {HTMLElement} holder
 * @param {HTMLElement[]} rows
 */
export function fillInBlocks(holder, rows) {
  const count = Math.ceil(rows.length / BLOCK_ROWS);
  for (let number = 0; number < count; number += 1) {
    const block = holder.children.item(number) ?? holder.appendChild(make("ol"));
    const own = rows.slice(number * BLOCK_ROWS, (number + 1) * BLOCK_ROWS);
    /** @type {Set<Element>} */
    const wanted = new Set(own);
    for (const row of [...block.children]) if (!wanted.has(row)) row.remove();
    own.forEach((row, place) => {
      if (block.children[place] !== row) block.insertBefore(row, block.children.item(place));
    });
  }
  while (holder.children.length > count) holder.lastElementChild?.remove();
}

/** A pointer that has moved less than this is still making a click. */
const DRAG_PIXELS = 5;

/** @param {PointerEvent} press @param {PointerEvent} now */
export function hasMoved(press, now) {
  return Math.hypot(now.clientX - press.clientX, now.clientY - press.clientY) >= DRAG_PIXELS;
}

/** Rows take their true height only once in view, so a long scroll is corrected this many times. */
const SCROLL_CORRECTIONS = 4;
const SCROLL_MARGIN_PIXELS = 8;
/** The last row that each list was asked to show. @type {WeakMap<Element, Element>} */
const wantedRows = new WeakMap();

/**
 * Scroll only the list that holds a row, never the window.
 * @param {HTMLElement | undefined} row
 * @param {"nearest" | "top"} where
 */
export async function bringIntoView(row, where = "nearest") {
  const list = row?.closest(".scroller");
  if (!row || !list) return;
  wantedRows.set(list, row);
  for (let count = 0; count <= SCROLL_CORRECTIONS && wantedRows.get(list) === row; count += 1) {
    const [inner, outer] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
    const [above, below] = [outer.top - inner.top, inner.bottom - outer.bottom];
    if (above > 0 || where === "top") list.scrollTop -= above + SCROLL_MARGIN_PIXELS;
    else if (below > 0) list.scrollTop += Math.min(-above, below + SCROLL_MARGIN_PIXELS);
    else if (count === 0) return;
    await new Promise(requestAnimationFrame);
  }
}

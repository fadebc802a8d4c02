// Connects buttons and keys to commands.
import { byId, onSingleClick } from "#page/view/dom.js";

/** `Mod` is Ctrl, or Command on a Mac. */
const KEYS = new Map(
  Object.entries({
    " ": "play",
    j: "backward",
    k: "pause",
    l: "forward",
    arrowleft: "frameBack",
    arrowright: "frameOn",
    ",": "frameBack",
    ".": "frameOn",
    "Shift+arrowleft": "secondBack",
    "Shift+arrowright": "secondOn",
    arrowup: "previous",
    arrowdown: "next",
    home: "first",
    end: "last",
    i: "startHere",
    o: "endHere",
    a: "add",
    s: "split",
    x: "dropOrAdd",
    delete: "drop",
    backspace: "drop",
    r: "rename",
    p: "pin",
    "Alt+arrowup": "earlier",
    "Alt+arrowdown": "later",
    "[": "startEarlier",
    "]": "startLater",
    "{": "endEarlier",
    "}": "endLater",
    "+": "zoomIn",
    "=": "zoomIn",
    "-": "zoomOut",
    0: "zoomToFit",
    "Mod+z": "undo",
    "Mod+Shift+z": "redo",
    "Mod+y": "redo",
    "Mod+s": "save",
    f: "fullScreen",
    "?": "help",
  }),
);
/** Holding the key down, or a double-click, would do these to one clip after another. */
const ONCE = new Set(["drop", "dropOrAdd", "add", "split", "save", "pin"]);
/** These would flicker, or run away, if a held key repeated them. */
const NOT_HELD = new Set([...ONCE, "play", "forward", "backward"]);

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  // Which modifiers it takes to type a symbol depends on the keyboard.
  const isSymbol = /^[^a-z ]$/i.test(key);
  const mod = metaKey || (ctrlKey && !(isSymbol && altKey));
  const held = [mod && "Mod", altKey && !isSymbol && "Alt", shiftKey && !isSymbol && "Shift"];
  return [...held.filter(Boolean), key.toLowerCase()].join("+");
}

/** Fields that have no text of their own to undo. */
const WITHOUT_TEXT = "select, [type=range], [type=checkbox], [type=radio]";

/** The button that a pointer has left the focus on. @type {Element | null | undefined} */
let clicked;

/**
 * Space presses a button that was reached by keyboard. After a click it still plays, as it does on
 * the selected card.
 * @param {Element} target
 */
function takesSpace(target) {
  // A button that its click has replaced hands the focus to the new one.
  const wasClicked = target === clicked || clicked?.isConnected === false;
  return (
    target.matches("button, summary") && !wasClicked && !target.matches(".card.selected .pick")
  );
}

/** @param {KeyboardEvent} event */
function commandFor(event) {
  const name = KEYS.get(chordOf(event));
  const { target } = event;
  if (document.querySelector("dialog[open]")) return undefined;
  if (!(target instanceof HTMLElement)) return name;
  if (name === "play" && takesSpace(target)) return undefined;
  if (!target.matches("input, select, textarea")) return name;
  if (name === "save") target.blur();
  const undoes = (name === "undo" || name === "redo") && target.matches(WITHOUT_TEXT);
  return name === "save" || undoes ? name : undefined;
}

/** @param {App} app @param {Record<string, Command>} given */
export function mountControls({ session, player, footage }, given) {
  /** @type {Record<string, Command>} */
  const commands = { ...given, help: { run: () => byId("help", HTMLDialogElement).showModal() } };
  /** @param {string} name */
  const enabled = (name) => commands[name].enabled?.() ?? true;
  /** @param {string} name */
  const run = (name) => enabled(name) && commands[name].run();

  const buttons = [...document.querySelectorAll("button")].flatMap((button) => {
    const name = button.dataset.command;
    return name ? [{ button, name }] : [];
  });
  for (const { button, name } of buttons) {
    if (ONCE.has(name)) onSingleClick(button, () => run(name));
    else button.addEventListener("click", () => run(name));
  }
  function draw() {
    for (const { button, name } of buttons) button.disabled = !enabled(name);
  }
  for (const part of [session, player, footage]) part.changed.listen(draw);
  draw();

  addEventListener("pointerdown", ({ target }) => {
    clicked = target instanceof Element ? target.closest("button, summary") : undefined;
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = undefined;
    const name = commandFor(event);
    if (!name) return;
    event.preventDefault();
    if (!(event.repeat && NOT_HELD.has(name))) run(name);
  });
  // Space also presses the button that has the focus, as it is released.
  addEventListener("keyup", (event) => commandFor(event) === "play" && event.preventDefault());
}

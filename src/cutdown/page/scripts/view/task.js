// What a task on the server is doing, and what it has to say.
import { KINDS } from "#page/model/made-by.js";
import { find, make, setText } from "#page/view/dom.js";

const BYTES_IN_MEGABYTE = 1e6;
/** The library names its options as a program would. These have other names in the page. */
const OPTION_NAMES = new Map(
  Object.entries({
    about: "a subject",
    footage: "the kind of footage",
    length: "length",
    max_pause: "the longest pause",
    photos: "“Photos”",
    region: "a region",
    skip: "what you dropped",
    'length="auto"': "the length “auto”",
  }),
);
for (const [kind, { name }] of KINDS) OPTION_NAMES.set(`footage="${kind}"`, `the kind “${name}”`);

/**
 * A message of the command's, in the page's words.
 * @param {string} message
 */
export function inPageWords(message) {
  const listed = message
    .replace("`cutdown render CUT.json --list-unused`", "the Files tab")
    .replace("`keep` takes one by name", "the Files tab can add one");
  return listed.replace(/`([a-z_]+(?:=[^`]+)?)`/g, (_, option, place) => {
    const name = OPTION_NAMES.get(option) ?? `--${option.replaceAll("_", "-").replace("=", " ")}`;
    return place ? name : name[0].toUpperCase() + name.slice(1);
  });
}

/** @param {Stage} stage */
function amountOf({ words, done, total }) {
  if (!total) return "";
  if (!words.startsWith("Downloading")) return `${Math.floor(100 * Math.min(1, done / total))}%`;
  const [had, whole] = [done, total].map((bytes) => Math.round(bytes / BYTES_IN_MEGABYTE));
  return `${had} of ${whole} MB`;
}

/**
 * A bar for each stage. Rows are used again, so that a bar's movement is not interrupted.
 * @param {HTMLElement} list
 * @param {Stage[]} stages
 */
export function drawStages(list, stages) {
  const shown = stages.length ? stages : [{ words: "Choosing", done: 0, total: null }];
  list.classList.add("stages");
  shown.forEach((stage, place) => {
    const row =
      list.children.item(place) ??
      list.appendChild(make("li", make("span"), make("b"), make("progress")));
    const bar = find(row, "progress", HTMLProgressElement);
    setText(find(row, "span"), stage.words);
    setText(find(row, "b"), amountOf(stage));
    bar.ariaLabel = stage.words;
    if (stage.total) bar.value = stage.done / stage.total;
    else bar.removeAttribute("value");
  });
  while (list.children.length > shown.length) list.lastElementChild?.remove();
}

/** @param {HTMLElement} list @param {TaskMessage[]} messages */
export function drawMessages(list, messages) {
  const distinct = new Map(messages.map(({ text, isWarning }) => [inPageWords(text), isWarning]));
  if (list.textContent === [...distinct.keys()].join("")) return;
  const rows = [...distinct].map(([text, isWarning]) =>
    Object.assign(make("li", text), { className: isWarning ? "warning" : "" }),
  );
  list.classList.add("messages");
  list.replaceChildren(...rows);
}

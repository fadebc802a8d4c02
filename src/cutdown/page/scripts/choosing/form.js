// The Choose tab. Its fields show what the cut was chosen by, and a change chooses it again.
import {
  cancelChoosing,
  chooseAgain,
  choicesOf,
  choosing,
  forgetMessages,
  rehearse,
} from "#page/choosing/choose-again.js";
import { mountRegion } from "#page/choosing/region.js";
import { KINDS, kindsIn, kindsInWords } from "#page/model/made-by.js";
import { ask } from "#page/requests.js";
import { byId, counted, fromTemplate, make, setText } from "#page/view/dom.js";
import { addTab, currentTab, openTab, tabChanged } from "#page/view/tabs.js";
import { drawMessages, drawStages, inPageWords } from "#page/view/task.js";

const USUAL_LENGTHS = ["30s", "1m", "3m", "10m"];
/** Between subjects. A subject may well hold a comma. */
const SEPARATOR = ";";
const ARRIVED = "cutdown arrived";

/** @param {App} app */
export function mountChoosing(app) {
  if (!app.data.server) return;
  addTab("choose", "Choose").append(fromTemplate("choose"));
  const drawFields = connectFields(app);
  const drawRegion = mountRegion(app);
  /** What was said of the footage when it was first cut. @type {TaskMessage[]} */
  let firstMessages = [];
  let isReady = false;

  function draw() {
    const { status } = choosing;
    drawFields();
    drawRegion();
    setText(byId("choose-seen"), whatWasSeen(app));
    byId("choose-work").hidden = status?.state !== "running";
    if (status) drawStages(byId("choose-stages"), status.stages);
    setText(byId("choose-error"), inPageWords(status?.error ?? ""));
    // A warning is of the footage, and is given only once. Any other message is of one choice.
    const standing = firstMessages.filter(({ isWarning }) => isWarning || !status);
    const messages = [...(status?.messages ?? []), ...standing];
    drawMessages(byId("choose-messages"), messages);
    byId("notes-title").hidden = !messages.length;
  }

  function getReady() {
    if (isReady || choosing.status || !app.session.edit.rest.made_by) return;
    isReady = true;
    const earlier = firstMessages;
    rehearse(app, ({ messages }) => {
      firstMessages = [...earlier, ...messages.filter(({ isWarning }) => isWarning)];
      draw();
    }).catch(() => {}); // a real choice will say what is wrong
  }

  app.session.changed.follow(draw);
  app.session.undone.listen(forgetMessages);
  choosing.changed.listen(draw);
  tabChanged.listen(() => currentTab() === "choose" && getReady());
  byId("choose-cancel").onclick = cancelChoosing;
  ask("GET", "arrival").then(
    (/** @type {Arrival} */ arrival) => {
      firstMessages = arrival.messages;
      isReady ||= Boolean(arrival.isNew);
      draw();
      if (!arrival.cutName) return;
      welcome(app, arrival);
      getReady();
    },
    () => {}, // the header says when the server is not answering
  );
}

/** @param {App} app @returns {() => void} Draws them. */
function connectFields(app) {
  const form = byId("choose-form", HTMLFormElement);
  const kind = byId("choose-kind", HTMLSelectElement);
  const [length, about, pause, photos] = ["length", "about", "pause", "photos"].map((name) =>
    byId(`choose-${name}`, HTMLInputElement),
  );
  /** @type {[HTMLInputElement | HTMLSelectElement, () => Partial<Choices>][]} */
  const readers = [
    [kind, () => ({ kind: kind.value })],
    [length, () => ({ length: length.value.trim() })],
    [about, () => ({ about: about.value.split(SEPARATOR).filter((text) => text.trim()) })],
    [pause, () => ({ max_pause: pause.value.trim() })],
    [photos, () => ({ photos: photos.checked })],
  ];
  /** Those that hold text which has not been sent. @type {Set<HTMLElement>} */
  const typedIn = new Set();
  for (const [field, read] of readers) {
    field.addEventListener("input", () => typedIn.add(field));
    field.addEventListener("change", () => {
      typedIn.delete(field);
      chooseAgain(app, read());
    });
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    // Enter in a field has just sent its change.
    if (choosing.status?.state !== "running") chooseAgain(app, {});
  };
  kind.append(...[...KINDS].map(([value, { name }]) => new Option(name, value)));
  const chips = USUAL_LENGTHS.map((typed) => {
    const chip = Object.assign(make("button", typed), { type: "button", value: typed });
    chip.onclick = () => chooseAgain(app, { length: typed });
    return chip;
  });
  byId("choose-lengths").append(...chips);

  return () => {
    const choices = choicesOf(app);
    const isTennis = choices.kind === "tennis";
    const hasTalk = [...kindsIn(app.session.edit).values()].includes("talk");
    const photoCount = app.data.server?.photoCount ?? 0;
    /** @param {HTMLInputElement} field @param {string} text */
    const fill = (field, text) => typedIn.has(field) || (field.value = text);
    kind.value = choices.kind;
    fill(length, choices.length);
    fill(about, choices.about.join(`${SEPARATOR} `));
    fill(pause, choices.max_pause);
    photos.checked = choices.photos;
    length.placeholder = isTennis || choices.about.length || choices.max_pause ? "all" : "usual";
    for (const chip of chips) chip.ariaPressed = `${chip.value === choices.length}`;
    byId("choose-about-row").hidden = isTennis;
    byId("choose-pause-row").hidden = isTennis || !(hasTalk || choices.max_pause);
    byId("choose-photos-row").hidden = isTennis || !photoCount;
    setText(byId("choose-photo-count"), counted(photoCount, "photo"));
  };
}

/** @param {App} app */
function whatWasSeen(app) {
  const { kind } = choicesOf(app);
  const seen = kind === "auto" && kindsInWords(kindsIn(app.session.edit).values());
  return seen ? `Cutdown took this for ${seen}.` : `${KINDS.get(kind)?.keeps}.`;
}

/**
 * Say, once, how the cut came to be.
 * @param {App} app
 * @param {Arrival} arrival
 */
function welcome(app, { cutName, isNew, messages }) {
  const key = `${ARRIVED} ${location.pathname}`;
  if (sessionStorage.getItem(key)) return;
  sessionStorage.setItem(key, "yes");
  const banner = byId("banners").appendChild(fromTemplate("welcome-banner"));
  const warnings = messages.filter(({ isWarning }) => isWarning);
  const sentences = [
    isNew ? whatWasSeen(app) : `This footage has a cut already, so ${cutName} is open.`,
    isNew && !app.session.edit.clips.length && "It found nothing to keep.",
    isNew && `The cut is saved as ${cutName}.`,
    warnings.length && `There ${warnings.length > 1 ? "are" : "is"}`,
    warnings.length && `${counted(warnings.length, "note")} to read.`,
  ];
  setText(byId("welcome-text"), sentences.filter(Boolean).join(" "));
  if (warnings.length) setText(byId("welcome-choose"), "Read, or choose again");
  byId("welcome-choose").onclick = () => {
    banner.remove();
    openTab("choose");
    byId(warnings.length ? "notes-title" : "choose-kind").focus();
  };
  byId("welcome-close").onclick = () => banner.remove();
  choosing.changed.listen(() => banner.remove());
}

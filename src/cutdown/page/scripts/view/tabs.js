// The tabs beside the player. A tab is `NAME-tab`, and what it shows is `NAME-panel`.
import { Signal } from "#page/model/signal.js";
import { byId, make } from "#page/view/dom.js";

const STEPS = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1 }));

/** Emitted when a tab is opened. */
export const tabChanged = new Signal();

const allTabs = () => [...byId("tabs").querySelectorAll("button")];

/** @param {Element} tab */
const nameOf = (tab) => tab.id.replace(/-tab$/, "");

export function currentTab() {
  return byId("panel").dataset.tab;
}

/** @param {string} name */
export function openTab(name) {
  for (const tab of allTabs()) {
    const isOpen = nameOf(tab) === name;
    tab.ariaSelected = `${isOpen}`;
    tab.tabIndex = isOpen ? 0 : -1;
    byId(`${nameOf(tab)}-panel`).hidden = !isOpen;
  }
  byId("panel").dataset.tab = name;
  tabChanged.emit();
}

/** @param {string} name @param {boolean} isOffered */
export function offerTab(name, isOffered) {
  byId(`${name}-tab`).hidden = !isOffered;
  if (!isOffered && currentTab() === name) openTab("clips");
}

/**
 * Add a tab after the others.
 * @param {string} name
 * @param {string} title
 * @returns {HTMLElement} Its panel, which is empty and scrolls.
 */
export function addTab(name, title) {
  const tab = Object.assign(make("button", title), { id: `${name}-tab`, role: "tab" });
  const panel = Object.assign(make("div"), { id: `${name}-panel`, role: "tabpanel", hidden: true });
  tab.ariaSelected = "false";
  tab.tabIndex = -1;
  panel.className = "scroller";
  byId("tabs").append(tab);
  byId("panel").append(panel);
  return panel;
}

export function connectTabs() {
  byId("tabs").addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) openTab(nameOf(target));
  });
  byId("tabs").addEventListener("keydown", (event) => {
    const step = STEPS.get(event.key);
    if (!step) return;
    event.stopPropagation(); // elsewhere the arrows move the playhead
    const offered = allTabs().filter((tab) => !tab.hidden);
    const place = offered.findIndex((tab) => tab === event.target);
    const next = offered.at((place + step) % offered.length);
    next?.click();
    next?.focus();
  });
}

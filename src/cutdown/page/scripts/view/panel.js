// The tabs beside the player, and the labels that narrow what they list and what plays.
import { labelCounts } from "#page/model/labels.js";
import { byId, make } from "#page/view/dom.js";
import { connectTabs, offerTab, openTab } from "#page/view/tabs.js";

/** Labels that each occur once are titles, and too many of them would crowd out the clips. */
const MOST_FILTERS = 24;

/** @param {App} app */
export function mountPanel({ data, session, player }) {
  connectTabs();
  if (data.isTennis) byId("events-tab").textContent = "Strokes";
  openTab(session.edit.transcript.length ? "transcript" : "clips");
  session.changed.follow(() => {
    const { events, droppedEvents, transcript, chapters } = session.edit;
    const hasEvents = events.length + droppedEvents.length > 0;
    offerTab("transcript", transcript.length > 0);
    offerTab("chapters", transcript.length + chapters.length > 0);
    offerTab("events", hasEvents);
    offerTab("report", hasEvents);
  });

  let drawn = "";
  session.changed.follow(() => {
    const counts = [...labelCounts(session.edit)];
    const state = JSON.stringify([counts, session.filter]);
    if (state !== drawn) drawFilters({ session, player }, counts);
    drawn = state;
  });
}

/** @param {Pick<App, "session" | "player">} app @param {[string, number][]} counts */
function drawFilters({ session, player }, counts) {
  const holder = byId("filters");
  const hadFocus = holder.contains(document.activeElement);
  /** @param {string | undefined} label @param {(Node | string)[]} content */
  function chip(label, ...content) {
    const button = make("button", ...content);
    button.ariaPressed = `${label === session.filter}`;
    button.onclick = () => {
      session.narrowTo(label);
      if (label !== undefined && session.playlist.length) player.goToClip(session.playlist[0]);
    };
    return button;
  }
  const chips = counts
    .slice(0, MOST_FILTERS)
    .map(([label, count]) => chip(label, `${label} `, make("b", `${count}`)));
  if (chips.length) chips.unshift(chip(undefined, "All"));
  holder.replaceChildren(...chips);
  if (hadFocus) chips.find((button) => button.ariaPressed === "true")?.focus();
  byId("labels").replaceChildren(...counts.map(([label]) => new Option(label)));
}

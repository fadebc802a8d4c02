// The tabs beside the player, and the labels that narrow what they list and what plays.
import { labelCounts, playedCounts } from "#page/model/labels.js";
import { byId, make, setText } from "#page/view/dom.js";
import { connectTabs, currentTab, offerTab, openTab, tabChanged } from "#page/view/tabs.js";

/** Labels that each occur once are titles, and too many of them would crowd out the clips. */
const MOST_FILTERS = 24;
/** Only these show the labels, so only under these may one narrow what plays. */
const FILTERED_TABS = ["clips", "events"];

/** @param {App} app */
export function mountPanel({ session, player }) {
  connectTabs();
  tabChanged.listen(() => {
    const isFiltered = FILTERED_TABS.includes(currentTab() ?? "");
    byId("filters").hidden = !isFiltered;
    if (!isFiltered && session.filter !== undefined) session.narrowTo(undefined);
  });
  openTab(session.edit.transcript.length ? "transcript" : "clips");
  session.changed.follow(() => {
    const { events, droppedEvents, doubtfulEvents, transcript, chapters, isTennis } = session.edit;
    const isReel = isTennis || session.edit.rest.made_by?.command === "spot";
    const hasEvents = isReel || events.length + droppedEvents.length + doubtfulEvents.length > 0;
    setText(byId("events-tab"), isTennis ? "Strokes" : "Events");
    offerTab("transcript", transcript.length > 0);
    offerTab("chapters", transcript.length + chapters.length > 0);
    offerTab("events", hasEvents);
    offerTab("report", hasEvents);
  });

  let drawn = "";
  session.changed.follow(() => {
    const played = playedCounts(session.edit);
    /** @type {[string, string][]} */
    const counts = [...labelCounts(session.edit)].map(([label, count]) => {
      const inCut = played.get(label) ?? 0;
      return [label, inCut === count ? `${count}` : `${inCut} of ${count}`];
    });
    const state = JSON.stringify([counts, session.filter]);
    if (state !== drawn) drawFilters({ session, player }, counts);
    drawn = state;
  });
}

/** @param {Pick<App, "session" | "player">} app @param {[string, string][]} counts */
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
    .map(([label, count]) => chip(label, `${label} `, make("b", count)));
  if (chips.length) chips.unshift(chip(undefined, "All"));
  holder.replaceChildren(...chips);
  if (hadFocus) chips.find((button) => button.ariaPressed === "true")?.focus();
  byId("labels").replaceChildren(...counts.map(([label]) => new Option(label)));
}

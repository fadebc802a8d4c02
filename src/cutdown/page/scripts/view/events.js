// The events, such as strokes: each is relabelled, given to a player or dropped here, once.
// Those that the model doubts are listed apart, until they are accepted.
import * as steps from "#page/model/events.js";
import { labelCounts } from "#page/model/labels.js";
import { overlapping } from "#page/model/lookup.js";
import { DOUBTFUL_BELOW } from "#page/model/report.js";
import { eventsInCut } from "#page/model/shown.js";
import { inOrder, peakOf, sourceOf } from "#page/model/sources.js";
import { acceptEvent, addEvent, dismissEvent, giveToOpponent } from "#page/model/strokes.js";
import { clock, holds } from "#page/model/times.js";
import { compare } from "#page/view/compare.js";
import { bringIntoView, byId, counted, find, onSingleClick, setText } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";
import { List } from "#page/view/list.js";
import { say } from "#page/view/toast.js";

/** @param {HTMLElement} badge @param {CutEvent | undefined} event */
export function drawConfidence(badge, event) {
  const doubtful = event !== undefined && event.confidence < DOUBTFUL_BELOW;
  setText(badge, event ? `${Math.round(100 * event.confidence)}%${doubtful ? "?" : ""}` : "");
  badge.classList.toggle("doubtful", doubtful);
}

/** @param {App} app */
export function mountEvents(app) {
  const { session, player, footage, apply } = app;
  /** The event that waits for another to be compared with. @type {CutEvent | undefined} */
  let first;
  /** @type {Set<CutEvent>} */
  let played = new Set();
  let dropped = played;
  /** @type {HTMLElement | undefined} */
  let selected;

  /** @param {CutEvent} event */
  function pickToCompare(event) {
    const other = first;
    first = other ? undefined : event;
    if (!other) say("Now choose Compare on another.");
    else if (other.pageId !== event.pageId) compare(app, [other, event]);
    draw();
  }

  /** @param {CutEvent} event */
  const stateOf = (event) => ({
    isDropped: dropped.has(event),
    isPlayed: played.has(event),
    isWaiting: first?.pageId === event.pageId,
  });
  const list = new List(byId("events"), rowKind(app, pickToCompare, stateOf));
  const offers = new List(byId("offers"), offerKind(app));

  function draw() {
    const { edit, filter } = session;
    /** @param {CutEvent[]} events */
    const listed = (events) =>
      inOrder(edit, events).filter((own) => own.label === (filter ?? own.label));
    [played, dropped] = [eventsInCut(edit), new Set(edit.droppedEvents)];
    list.show(listed([...edit.events, ...dropped]));
    const offered = listed(edit.doubtfulEvents);
    offers.show(offered);
    byId("offered").hidden = !offered.length;
    const noun = edit.isTennis ? "possible stroke" : "possible event";
    setText(byId("offered-title"), `${counted(offered.length, noun)}, not counted or played`);
    byId("no-events").hidden = edit.events.length + dropped.size > 0;
  }

  function drawSelection() {
    const { source, seconds } = player.position;
    /** @param {CutEvent} event */
    const distance = (event) => Math.abs(event.peak_seconds - seconds);
    const around = overlapping(session.edit.events, {
      source,
      start_seconds: seconds,
      end_seconds: seconds,
    });
    const row = list.elementOf(around.sort((a, b) => distance(a) - distance(b)).at(0));
    if (row === selected) return;
    selected?.classList.remove("selected");
    selected = row;
    row?.classList.add("selected");
    if (!byId("events-panel").matches(":hover") && !byId("offered").matches(":focus-within")) {
      bringIntoView(row);
    }
  }

  onSingleClick(byId("add-event"), () => {
    player.pause();
    const { edit, filter } = session;
    const [commonest] = [...labelCounts(edit).keys()].filter((label) =>
      edit.events.some((event) => event.label === label),
    );
    const label = filter ?? commonest ?? (edit.isTennis ? "forehand" : "event");
    apply(addEvent(edit, player.position, label));
    const row = list.elementOf(session.edit.events.find((event) => !edit.events.includes(event)));
    if (row) find(row, "input").focus();
  });
  session.changed.follow(draw);
  player.moved.follow(drawSelection);
  footage.changed.listen(() => [list, offers].forEach((own) => own.repaint()));
}

/**
 * @param {App} app
 * @param {(event: CutEvent) => void} pickToCompare
 * @param {(event: CutEvent) => Record<"isDropped" | "isPlayed" | "isWaiting", boolean>} stateOf
 * @returns {import("#page/view/list.js").RowKind<CutEvent>}
 */
function rowKind({ session, player, pictures, apply }, pickToCompare, stateOf) {
  return {
    template: "event",
    stamp: (event) => `${Object.values(stateOf(event))}`,
    picture: (event) => pictures.ofEvent(event),
    connect(row, current) {
      const goThere = () => player.seek(peakOf(current()));
      /** @param {string} text */
      const relabel = (text) => apply(steps.relabelEvent(session.edit, current(), text));
      find(row, ".pick").onclick = goThere;
      find(row, ".compare").onclick = () => pickToCompare(current());
      find(row, ".player").onclick = () => apply(giveToOpponent(session.edit, current()));
      find(row, ".confirm").onclick = () => relabel(current().label);
      find(row, ".include").onclick = () => apply(steps.restoreEvent(session.edit, current()));
      onSingleClick(find(row, ".toggle"), () => {
        const step = stateOf(current()).isDropped ? steps.restoreEvent : steps.dropEvent;
        apply(step(session.edit, current()));
      });
      function beginTyping() {
        player.pause();
        goThere();
        return relabel;
      }
      connectField(find(row, "input", HTMLInputElement), beginTyping, { confirms: true });
    },
    draw(row, event) {
      const { isDropped, isPlayed, isWaiting } = stateOf(event);
      const label = find(row, "input", HTMLInputElement);
      const whose = find(row, ".player", HTMLButtonElement);
      row.classList.toggle("dropped", isDropped);
      label.value = event.label;
      label.disabled = whose.disabled = isDropped;
      find(row, ".confirm", HTMLButtonElement).disabled = isDropped || event.confidence === 1;
      find(row, ".include").hidden = isDropped || isPlayed;
      setText(whose, event.player ?? "Whose?");
      setText(find(row, ".times"), clock(event.peak_seconds));
      setText(find(row, ".toggle"), isDropped ? "Put back" : "Drop");
      find(row, ".compare").ariaPressed = `${isWaiting}`;
      drawConfidence(find(row, ".confidence"), event);
    },
  };
}

/** @param {App} app @returns {import("#page/view/list.js").RowKind<CutEvent>} */
function offerKind({ session, player, pictures, apply }) {
  /** The one that is being played, to its end. @type {CutEvent | undefined} */
  let watched;
  player.moved.listen(() => {
    if (!watched || holds(watched, player.position)) return;
    watched = undefined;
    player.pause();
  });
  return {
    template: "offer",
    stamp: () => "",
    picture: (event) => pictures.ofEvent(event),
    connect(row, current) {
      find(row, ".pick").onclick = () => player.seek(peakOf(current()));
      find(row, ".watch").onclick = () => {
        const { frame } = sourceOf(session.edit, current());
        watched = undefined;
        player.seek({ ...peakOf(current()), seconds: current().start_seconds + frame });
        player.setMode("source");
        if (!player.shuttle) player.toggle();
        watched = current();
      };
      onSingleClick(find(row, ".accept"), () => apply(acceptEvent(session.edit, current())));
      onSingleClick(find(row, ".dismiss"), () => apply(dismissEvent(session.edit, current())));
    },
    draw(row, event) {
      setText(find(row, ".label"), [event.label, event.player].filter(Boolean).join(" · "));
      setText(find(row, ".times"), clock(event.peak_seconds));
      drawConfidence(find(row, ".confidence"), event);
    },
  };
}

// The storyboard: a card for each clip in the order of play, and then those that were left out.
import { dropOrAdd } from "#page/commands.js";
import { isPinned, togglePin } from "#page/model/decisions.js";
import { isCovered, moveClip } from "#page/model/clips.js";
import { labelsOf, withLabel } from "#page/model/labels.js";
import { eventsIn } from "#page/model/lookup.js";
import { eventOf, wholeOf } from "#page/model/shown.js";
import { lengthOf, sourceOf, startOf, toTimeline } from "#page/model/sources.js";
import { clock, middle } from "#page/model/times.js";
import * as dom from "#page/view/dom.js";
import { drawConfidence } from "#page/view/events.js";
import { List } from "#page/view/list.js";

const { byId, find, setText } = dom;

/**
 * While a card is dragged this near the list's edge, the list scrolls by this much at each move.
 */
const SCROLL_PIXELS = 24;

/** @param {App} app */
export function mountCards(app) {
  const { session, player, footage } = app;
  /** @type {Map<Clip, number>} */
  let numbers = new Map();
  const kind = cardKind(app, (clip) => numbers.get(wholeOf(clip)));
  const chosen = new List(byId("chosen"), kind);
  const others = new List(byId("others"), kind);
  const panel = byId("clips-panel");
  /** @type {HTMLElement | undefined} */
  let selected;

  function drawLists() {
    const { edit, playlist, filter } = session;
    const hadFocus = panel.contains(document.activeElement);
    /** @param {Clip} clip */
    const time = (clip) => toTimeline(edit, startOf(clip));
    const leftOut = withLabel(edit, edit.candidates, filter)
      .filter((clip) => !isCovered(edit, clip))
      .sort((a, b) => time(a) - time(b));
    numbers = new Map(edit.clips.map((clip, index) => [clip, index + 1]));
    panel.classList.toggle(
      "spoken",
      [...edit.clips, ...leftOut].some((clip) => clip.text),
    );
    chosen.show(playlist);
    others.show(leftOut);
    byId("empty").hidden = edit.clips.length > 0;
    byId("others-title").hidden = !leftOut.length;
    drawSelection(hadFocus);
  }

  /** @param {boolean} takeFocus */
  function drawSelection(takeFocus) {
    const card = chosen.elementOf(player.clip) ?? others.elementOf(player.clip);
    const isFocusLost = !panel.contains(document.activeElement);
    const followsFocus = takeFocus && (card !== selected || isFocusLost);
    if (card && followsFocus && !card.contains(document.activeElement)) {
      find(card, ".pick").focus({ preventScroll: true });
    }
    if (card === selected) return;
    selected?.classList.remove("selected");
    selected = card;
    card?.classList.add("selected");
    if (player.clipInCut || !player.shuttle) dom.bringIntoView(card);
  }

  session.changed.follow(drawLists);
  player.changed.listen(() => drawSelection(panel.contains(document.activeElement)));
  footage.changed.listen(() => {
    drawLists();
    for (const list of [chosen, others]) list.repaint();
  });
  byId("chosen").addEventListener("pointerdown", (press) => dragCard(app, chosen, press));
}

/**
 * @param {App} app
 * @param {(clip: Clip) => number | undefined} numberOf
 * @returns {import("#page/view/list.js").RowKind<Clip>}
 */
function cardKind(app, numberOf) {
  const { session, player, pictures, footage, apply } = app;
  /**
   * Without its source, only what is in the summary can be seen.
   * @param {Clip} clip
   */
  const isUnseen = (clip) =>
    footage.kindOf(clip.source) === "summary" &&
    !footage.segmentAt({ source: clip.source, seconds: middle(clip) });
  /**
   * A clip that plays says nothing of a stroke that was dropped.
   * @param {Clip} clip
   */
  function ownEvent(clip) {
    const event = eventOf(session.edit, clip);
    return event && (!numberOf(clip) || eventsIn(session.edit.events, clip).includes(event))
      ? event
      : undefined;
  }
  /** @param {Clip} clip */
  function caption(clip) {
    const { edit } = session;
    const strokes = eventsIn(edit.events, clip).length;
    const name = labelsOf(edit, clip).join(", ");
    if (strokes > 1 && !clip.label) return `${strokes} × ${name}`;
    return name || (edit.sources.size > 1 ? sourceOf(edit, clip).name : "");
  }
  return {
    template: "card",
    stamp: (clip) =>
      `${numberOf(clip)} ${caption(clip)} ${ownEvent(clip)?.confidence} ${isUnseen(clip)}`,
    async picture(clip) {
      const event = ownEvent(clip);
      return (event && (await pictures.ofEvent(event))) ?? pictures.ofClip(clip);
    },
    connect(card, current) {
      find(card, ".pick").addEventListener("click", () => player.goToClip(current()));
      dom.onSingleClick(find(card, ".toggle"), () => dropOrAdd(app, current()));
      find(card, ".pin").onclick = () => apply(togglePin(session.edit, wholeOf(current())));
    },
    draw(card, clip) {
      const { edit } = session;
      const number = numberOf(clip);
      const source = sourceOf(edit, clip);
      const times = source.isPhoto
        ? "Photo"
        : `${clock(clip.start_seconds)} – ${clock(clip.end_seconds)}`;
      const speed = (clip.speed ?? 1) === 1 ? "" : ` at ${clip.speed}×`;
      const verb = number ? "Drop" : "Add";
      card.classList.toggle("sound-only", !source.size);
      find(card, ".unseen").hidden = !isUnseen(clip);
      find(card, ".pin").hidden = !number;
      find(card, ".pin").ariaPressed = `${isPinned(clip)}`;
      setText(find(card, ".number"), `${number ?? ""}`);
      setText(find(card, ".length"), `${lengthOf(edit, clip).toFixed(1)} s${speed}`);
      setText(find(card, ".times"), times);
      setText(find(card, ".label"), caption(clip));
      setText(find(card, ".text"), clip.text ?? "");
      setText(find(card, ".toggle"), verb);
      find(card, ".toggle").ariaLabel = `${verb} ${source.isPhoto ? source.name : times}`;
      drawConfidence(find(card, ".confidence"), ownEvent(clip));
    },
  };
}

/**
 * A finger drags by the number, as elsewhere it scrolls.
 * @param {App} app
 * @param {List<Clip>} list
 * @param {PointerEvent} press
 */
function dragCard({ session, apply }, list, press) {
  const pressed = /** @type {Element} */ (press.target);
  const clip = list.entryOf(pressed);
  if (!clip || press.button || (press.pointerType === "touch" && !pressed.closest(".number")))
    return;
  /** @type {{target: Clip, side: "before" | "after"} | undefined} */
  let place;
  const { edit } = session;
  const unmark = () => list.elementOf(place?.target)?.removeAttribute("data-drop");
  dom.followDrag(press, {
    move(now) {
      if (!place && !dom.hasMoved(press, now)) return;
      list.elementOf(clip)?.classList.add("dragged");
      scrollAtEdges(byId("clips-panel"), now.clientY);
      const target = list.entryOf(document.elementFromPoint(now.clientX, now.clientY));
      if (!target) return;
      unmark();
      const { clips } = session.edit;
      place = {
        target,
        side: clips.indexOf(wholeOf(target)) > clips.indexOf(wholeOf(clip)) ? "after" : "before",
      };
      if (target !== clip) list.elementOf(target)?.setAttribute("data-drop", place.side);
    },
    end(completed) {
      unmark();
      list.elementOf(clip)?.classList.remove("dragged");
      if (completed && place && session.edit === edit)
        apply(moveClip(edit, wholeOf(clip), place.side, wholeOf(place.target)));
    },
  });
}

/** @param {HTMLElement} scroller @param {number} y */
function scrollAtEdges(scroller, y) {
  const { top, bottom } = scroller.getBoundingClientRect();
  if (y < top + SCROLL_PIXELS) scroller.scrollTop -= SCROLL_PIXELS;
  if (y > bottom - SCROLL_PIXELS) scroller.scrollTop += SCROLL_PIXELS;
}

// The selected clip's start, end and label, to be typed.
import { showEdge } from "#page/commands.js";
import { isPinned } from "#page/model/decisions.js";
import { trimClip } from "#page/model/clips.js";
import { relabelClip } from "#page/model/events.js";
import { labelsOf } from "#page/model/labels.js";
import { wholeOf } from "#page/model/shown.js";
import { sourceOf } from "#page/model/sources.js";
import { clock, parseTime } from "#page/model/times.js";
import { byId, find } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";
import { say } from "#page/view/toast.js";

/** @param {App} app @returns {Record<string, Command>} */
export function mountInspector(app) {
  const { session, player, apply } = app;
  const start = byId("start", HTMLInputElement);
  const end = byId("end", HTMLInputElement);
  const label = byId("label", HTMLInputElement);

  /** @param {HTMLInputElement} input @param {(clip: Clip, text: string) => void} take */
  function connect(input, take) {
    connectField(input, () => {
      player.pause();
      const pageId = player.clipInCut && wholeOf(player.clipInCut).pageId;
      return (text) => {
        const clip = session.edit.clips.find((other) => other.pageId === pageId);
        if (clip) take(clip, text);
        draw();
      };
    });
  }

  /** @param {Edge} edge @returns {(clip: Clip, text: string) => void} */
  const trimTo = (edge) => (clip, text) => {
    const seconds = parseTime(text);
    if (seconds === undefined) return say(`“${text}” is not a time. Try 1:02.5, or 62.5.`);
    const outcome = trimClip(session.edit, clip, edge, seconds);
    apply(outcome);
    if (outcome.show) showEdge(app, edge);
  };

  function draw() {
    const { clipInCut } = player;
    const clip = player.clip && wholeOf(player.clip);
    /** @type {[HTMLInputElement, string | null | undefined][]} */
    const values = [
      [start, clip && clock(clip.start_seconds, 2)],
      [end, clip && clock(clip.end_seconds, 2)],
      [label, clip?.label],
    ];
    for (const [input, value] of values) {
      input.disabled = !clipInCut;
      if (input !== document.activeElement) input.value = value ?? "";
    }
    if (clip && sourceOf(session.edit, clip).isPhoto) start.disabled = true;
    find(document, "[data-command=pin]").ariaPressed = `${!!clipInCut && isPinned(clipInCut)}`;
    label.placeholder = (clip && labelsOf(session.edit, clip).join(", ")) || "None";
  }

  connect(start, trimTo("start_seconds"));
  connect(end, trimTo("end_seconds"));
  connect(label, (clip, text) => apply(relabelClip(session.edit, clip, text)));
  player.changed.follow(draw);
  return { rename: { run: () => label.focus() } };
}

// Has the server choose the cut again, and takes its answer as one step.
import { openCut, toCutFile } from "#page/model/cut-file.js";
import { choicesIn } from "#page/model/made-by.js";
import { Signal } from "#page/model/signal.js";
import { totalLength } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { ask, followTask } from "#page/requests.js";
import { counted } from "#page/view/dom.js";
import { inPageWords } from "#page/view/task.js";
import { say } from "#page/view/toast.js";

/** @type {TaskStatus} */
const BEGUN = { number: 0, state: "running", stages: [], messages: [] };

/** A new choice waits for a cancellation, which could otherwise arrive later and cancel it too. */
let cancelling = Promise.resolve();

export const choosing = {
  changed: new Signal(),
  /** That of the latest choice. @type {TaskStatus | undefined} */
  status: undefined,
  /** What has been asked for, and is not yet in the cut. @type {Partial<Choices>} */
  pending: {},
};

/** @param {App} app @returns {Choices} */
export function choicesOf({ session }) {
  return { ...choicesIn(session.edit), ...choosing.pending };
}

/**
 * @param {App} app
 * @param {Partial<Choices>} changes They join any that are still being worked on.
 * @returns {Promise<boolean>} Whether the cut was chosen again.
 */
export async function chooseAgain(app, changes) {
  const { edit } = app.session;
  const choices = { ...choosing.pending, ...changes };
  /** @param {TaskStatus} status */
  function report(status) {
    if (choosing.pending !== choices) return;
    choosing.status = status;
    if (status.state !== "running") choosing.pending = {};
    choosing.changed.emit();
  }
  choosing.pending = choices;
  report(BEGUN);
  await cancelling;
  const last = await ask("POST", "choice", { cut: toCutFile(edit), choices })
    .then((first) => followTask("choice", first, report))
    .catch(
      ({ message }) => /** @type {TaskStatus} */ ({ ...BEGUN, state: "failed", error: message }),
    );
  if (choosing.pending !== choices) return false;
  // An edit that was made meanwhile must not be lost. The footage has been seen by now.
  if (last.result && app.session.edit !== edit) return chooseAgain(app, {});
  if (last.result) take(app, last);
  if (last.error) say(inPageWords(last.error));
  report(last);
  return last.state === "done";
}

/**
 * Have the server read what it knows of the footage, while the user is still deciding.
 * @param {App} app
 * @param {(status: TaskStatus) => void} onStatus
 */
export async function rehearse({ session }, onStatus) {
  const order = { cut: toCutFile(session.edit), choices: {}, is_rehearsal: true };
  onStatus(await followTask("choice", await ask("POST", "choice", order), onStatus));
}

export function cancelChoosing() {
  cancelling = ask("DELETE", "choice").catch(() => {}); // a server that has gone does no work
}

/** Drop what was said of the last choice. */
export function forgetMessages() {
  const { status } = choosing;
  if (!status || status.state === "running") return;
  choosing.status = { ...status, messages: [], error: undefined };
  choosing.changed.emit();
}

/** @param {App} app @param {TaskStatus} status */
function take({ session, player, apply }, { result, messages }) {
  apply({ edit: openCut(/** @type {DescribedCut} */ (result)) });
  const { edit, playlist } = session;
  if (playlist.length) player.goToClip(playlist[0]);
  const size = `${counted(edit.clips.length, "clip")}, ${clock(totalLength(edit, edit.clips))}`;
  const outcome = edit.clips.length ? `Chosen again: ${size}.` : "Nothing was found.";
  const warning = messages.findLast(({ isWarning }) => isWarning);
  say(`${outcome} ${warning ? inPageWords(warning.text) : "Undo takes it back."}`);
}

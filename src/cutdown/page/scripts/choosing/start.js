// The page that `cutdown edit` shows while it makes the first cut of some footage.
import { KINDS, kindsInWords } from "#page/model/made-by.js";
import { ask, followTask } from "#page/requests.js";
import { byId, counted, find, fromTemplate, setText } from "#page/view/dom.js";
import { drawMessages, drawStages, inPageWords } from "#page/view/task.js";

const HEADINGS = {
  running: "Finding the part worth watching",
  done: "Opening the editor",
  cancelled: "Stopped",
  failed: "No cut could be made",
};

const form = byId("start-form", HTMLFormElement);
const photos = byId("photos", HTMLInputElement);
let latest = 0;

/** @param {TaskStatus["state"]} state @param {string} detail */
function showState(state, detail) {
  const hadFocus = document.activeElement?.matches("#cancel, #again");
  document.body.dataset.state = state;
  setText(byId("state"), HEADINGS[state]);
  setText(byId("detail"), detail);
  if (hadFocus) byId(state === "running" ? "cancel" : "again").focus();
}

/** @param {TaskStatus} status */
function detailOf({ state, error, kinds }) {
  if (error) return inPageWords(error);
  if (state === "cancelled") return "Nothing was written. What was measured is kept for next time.";
  const seen = new FormData(form).get("kind") === "auto" && kindsInWords(kinds ?? []);
  return seen ? `This looks like ${seen}.` : "Your files are only read, and stay on this computer.";
}

/**
 * Most stages are of one video, and say nothing of how many are left.
 * @param {TaskStatus} status
 */
function numberedStages({ stages, videoNames = [] }) {
  if (videoNames.length < 2) return stages;
  return stages.map((stage) => {
    const number = videoNames.findIndex((name) => stage.words.endsWith(` ${name}`)) + 1;
    const words = `${number} of ${videoNames.length} · ${stage.words}`;
    return number ? { ...stage, words } : stage;
  });
}

/** @param {TaskStatus} status */
function draw(status) {
  showState(status.state, detailOf(status));
  drawStages(byId("stages"), numberedStages(status));
  drawMessages(byId("messages"), status.messages);
  byId("photos-row").hidden = !status.photoCount;
  setText(byId("photo-count"), counted(status.photoCount ?? 0, "photo"));
  if (status.state === "done") location.reload();
}

/** @param {Promise<TaskStatus>} request */
async function follow(request) {
  const turn = (latest += 1);
  /** @param {TaskStatus} status */
  const drawIfLatest = (status) => turn === latest && draw(status);
  try {
    drawIfLatest(await followTask("choice", await request, drawIfLatest));
  } catch (error) {
    showState("failed", inPageWords(/** @type {Error} */ (error).message));
  }
}

function startAgain() {
  const kind = new FormData(form).get("kind");
  photos.disabled = kind === "tennis";
  const choices = { kind, photos: photos.checked && !photos.disabled };
  follow(ask("POST", "choice", { choices }));
}

/** @type {Partial<Choices>} */
const chosen = JSON.parse(byId("data").textContent ?? "");
for (const [kind, { name, keeps }] of KINDS) {
  const card = fromTemplate("kind");
  const checked = kind === (chosen.kind ?? "auto");
  Object.assign(find(card, "input"), { value: kind, checked });
  setText(find(card, "b"), name);
  setText(find(card, "small"), keeps);
  byId("kinds").append(card);
}
photos.checked = chosen.photos ?? false;
form.onchange = startAgain;
byId("again").onclick = startAgain;
byId("cancel").onclick = () => {
  setText(byId("detail"), "Stopping…");
  follow(ask("DELETE", "choice"));
};
follow(ask("GET", "choice"));
document.body.classList.add("ready");

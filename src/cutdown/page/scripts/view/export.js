// Save and Export. The server renders on request; a page on disk can only say how to.
import { totalLength } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { CONFLICT, ServerError, ask, followTask } from "#page/requests.js";
import { DownloadSaver } from "#page/saving/download.js";
import { byId, counted, find, setText } from "#page/view/dom.js";
import { inPageWords } from "#page/view/task.js";
import { say } from "#page/view/toast.js";

/** @param {App} app @returns {Record<string, Command>} */
export function mountExport(app) {
  const { saver } = app;
  if (saver instanceof DownloadSaver)
    return { save: { run: () => download(app, saver) }, export: { run() {} } };
  const openForm = mountForm(app);
  byId("open-export").hidden = false;
  byId("save").classList.remove("primary");
  return {
    save: { run: () => saver.save().then(() => saver.status.saved && say("Saved.")) },
    export: { run: openForm },
  };
}

/**
 * As a shell must be given it.
 * @param {string} name
 */
function quoted(name) {
  const path = name.startsWith("-") ? `./${name}` : name;
  if (/^[\p{L}\p{N}_./-]+$/u.test(path)) return path;
  // Double quotes are the only kind that every shell has, but they do not stop these characters.
  return /["$`\\!%]/.test(path) ? `'${path.replaceAll("'", "'\\''")}'` : `"${path}"`;
}

/** @param {App} app @param {DownloadSaver} saver */
async function download({ data }, saver) {
  await saver.save();
  const name = saver.fileName;
  const suffix = data.sources.some((source) => source.size) ? ".mp4" : ".m4a";
  setText(byId("saved-name"), name);
  setText(
    byId("render-command"),
    `cutdown render ${quoted(name)} -o ${quoted(name.replace(/\.json$/, suffix))}`,
  );
  setText(byId("edit-command"), `cutdown edit ${quoted(name)}`);
  byId("saved-bare").hidden = !saver.savedBareNames;
  byId("saved", HTMLDialogElement).showModal();
}

/** @param {TaskStatus} status That of an export which has ended. */
function outcomeOf({ result, error, messages }) {
  if (!result) return error ? inPageWords(error) : "Cancelled.";
  const warnings = messages.filter(({ isWarning }) => isWarning);
  const { path } = /** @type {{path: string}} */ (result);
  return [`Wrote ${path}`, ...warnings.map(({ text }) => inPageWords(text))].join("\n");
}

/** @param {App} app @returns {() => void} What opens it. */
function mountForm({ data, session, saver }) {
  const form = byId("export-form", HTMLFormElement);
  const choice = byId("format", HTMLSelectElement);
  const name = byId("export-name", HTMLInputElement);
  const format = () => session.edit.formats[choice.selectedIndex];

  /** @param {"ready" | "running" | "exists" | "done" | "failed" | "cancelled"} state */
  function show(state, message = "") {
    form.dataset.state = state;
    find(form, "fieldset", HTMLFieldSetElement).disabled = state === "running";
    setText(byId("export-message"), message);
  }

  function drawOptions() {
    for (const row of form.querySelectorAll("[data-option]")) {
      const applies = format().options.includes(row.getAttribute("data-option") ?? "");
      row.toggleAttribute("hidden", !applies);
    }
    setText(byId("ending"), format().ending);
    show("ready");
  }

  /** @param {TaskStatus} status */
  function drawProgress({ stages }) {
    const bar = byId("export-progress", HTMLProgressElement);
    const stage = stages.at(-1);
    if (stage?.total) bar.value = stage.done / stage.total;
    else bar.removeAttribute("value");
    show("running", stage?.words ?? "Working");
  }

  /** @param {TaskStatus} first */
  async function watch(first) {
    const last = await followTask("export", first, drawProgress);
    show(last.state, outcomeOf(last));
    if (!byId("export", HTMLDialogElement).open) say(outcomeOf(last));
  }

  /** @param {ServerError} error */
  function fail(error) {
    show(error.status === CONFLICT ? "exists" : "failed", error.message);
  }

  /** @param {boolean} replace */
  async function start(replace) {
    const fields = [...new FormData(form)].filter(
      ([key, value]) => value && format().options.includes(key),
    );
    await saver.save();
    if (!saver.status.saved)
      throw new ServerError("The cut must be saved first, and could not be.");
    const options = Object.fromEntries(fields);
    const order = { name: name.value, ending: format().ending, replace, ...options };
    show("running", "Starting");
    await watch(await ask("POST", "export", order));
  }

  /** What the last export said is not true of the cut as it now is. */
  function open() {
    const { edit } = session;
    if (form.dataset.state !== "running") {
      const chosen = choice.value;
      choice.replaceChildren(
        ...edit.formats.map(
          ({ description, ending }) =>
            new Option(`${description} (${ending})`, ending, false, ending === chosen),
        ),
      );
      drawOptions();
    }
    const whole = `${counted(edit.clips.length, "clip")}, ${clock(totalLength(edit, edit.clips))}`;
    setText(byId("export-what"), `The whole cut: ${whole}`);
    byId("export", HTMLDialogElement).showModal();
  }

  const isSourceName = data.sources.some((own) => own.name.replace(/\.[^.]*$/, "") === data.stem);
  name.value = isSourceName ? `${data.stem}.cut` : data.stem;
  form.oninput = drawOptions;
  form.onsubmit = (event) => {
    event.preventDefault();
    start(event.submitter?.id === "export-replace").catch(fail);
  };
  byId("export-cancel").onclick = () => ask("DELETE", "export").catch(fail);
  // A render goes on when the page is closed, and is picked up again.
  ask("GET", "export")
    .then((status) => (status.state === "running" ? watch(status) : undefined))
    .catch(fail);
  return open;
}

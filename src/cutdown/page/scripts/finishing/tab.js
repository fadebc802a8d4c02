// The Finish tab: music, photos, the title, the shape and the crop.
import { mountClipCrop } from "#page/finishing/clip-crop.js";
import { mountDragging } from "#page/finishing/dragging.js";
import { Engine } from "#page/finishing/engine.js";
import { mountMusic } from "#page/finishing/music.js";
import { filmOf, parseAspect } from "#page/model/film.js";
import * as finishing from "#page/model/finishing.js";
import { byId, fromTemplate, setText } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";
import { FilmView } from "#page/view/film.js";
import { addTab } from "#page/view/tabs.js";
import { drawStages } from "#page/view/task.js";

/** @param {App} app */
export function mountFinishing(app) {
  const { session } = app;
  const panel = addTab("finish", "Finish");
  panel.append(fromTemplate("finish"));
  const engine = new Engine(app);
  const view = new FilmView(app, engine);
  panel.classList.toggle("served", engine.isThere);
  session.changed.follow(() => panel.classList.toggle("sound-only", !filmOf(session.edit).shape));
  mountProgress(engine);
  mountMusic(app, engine);
  mountTitle(app, engine);
  mountShape(app, engine);
  mountClipCrop(app, engine, view);
  mountDragging(app, view);
}

/** @param {Engine} engine */
function mountProgress(engine) {
  byId("finish-cancel").onclick = () => engine.cancel();
  engine.changed.follow(() => {
    byId("finish-work").hidden = !engine.doing;
    setText(byId("finish-doing"), `${engine.doing ?? ""}…`);
    drawStages(byId("finish-stages"), engine.stages);
    byId("finish-trouble").hidden = !engine.trouble;
    setText(byId("finish-trouble"), engine.trouble.replaceAll("`", ""));
  });
}

/** @param {App} app @param {Engine} engine */
function mountTitle({ session, player, apply }, engine) {
  const field = byId("title", HTMLInputElement);
  field.maxLength = finishing.MOST_TITLE_CHARACTERS;
  connectField(field, () => (text) => {
    apply({ edit: finishing.withTitle(session.edit, text) });
    const [first] = session.edit.clips;
    if (first && session.playlist.includes(first)) player.goToClip(first);
    engine.checkTitle();
  });
  session.changed.follow(() => {
    if (document.activeElement !== field) field.value = session.edit.finishing.title ?? "";
  });
}

/** @param {App} app @param {Engine} engine */
function mountShape({ session, apply }, engine) {
  const shape = byId("shape", HTMLSelectElement);
  const crop = byId("crop", HTMLInputElement);
  const usual = [...shape.options];

  /** @param {string} doing @param {(edit: Edit) => Edit} step */
  function take(doing, step) {
    const edit = step(session.edit);
    if (engine.isThere && edit.finishing.crop) return engine.finish(doing, step);
    engine.cancelIf(DOING);
    apply({ edit });
  }

  shape.onchange = () => {
    const aspect = shape.value || null;
    take("Cropping", (edit) => finishing.withAspect(edit, aspect, engine.isThere));
  };

  function draw() {
    const { aspect, finishing } = session.edit;
    const known = usual.find(({ value }) => parseAspect(value) === parseAspect(aspect));
    const chosen = known ?? new Option(aspect ?? "", aspect ?? "");
    shape.replaceChildren(...new Set([...usual, chosen]));
    chosen.selected = true;
    crop.checked = Boolean(finishing.crop);
    crop.disabled = !engine.isThere && !crop.checked;
  }
}

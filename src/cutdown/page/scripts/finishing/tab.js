// The Finish tab: music, photos, the title, the shape and the crop.
import { cancelChoosing, choosing } from "#page/choosing/choose-again.js";
import { mountClipCrop } from "#page/finishing/clip-crop.js";
import { mountDragging } from "#page/finishing/dragging.js";
import { Engine } from "#page/finishing/engine.js";
import { mountMusic } from "#page/finishing/music.js";
import { mountPhotos } from "#page/finishing/photos.js";
import { mountTitle } from "#page/finishing/title.js";
import { filmOf, parseAspect } from "#page/model/film.js";
import * as finishing from "#page/model/finishing.js";
import { byId, fromTemplate } from "#page/view/dom.js";
import { FilmView } from "#page/view/film.js";
import { addTab } from "#page/view/tabs.js";
import { drawMessages, drawStages } from "#page/view/task.js";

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
  mountPhotos(app, engine);
  mountTitle(app, engine);
  mountShape(app, engine);
  mountClipCrop(app, engine, view);
  mountDragging(app, view);
}

/** @param {Engine} engine */
function mountProgress(engine) {
  byId("finish-cancel").onclick = () => (engine.doing ? engine.cancel() : cancelChoosing());
  function draw() {
    const choice = choosing.status?.state === "running" ? choosing.status : undefined;
    const doing = engine.doing ?? (choice && "Choosing again");
    const stages = engine.doing ? engine.stages : (choice?.stages ?? []);
    byId("finish-work").hidden = !doing;
    const waiting = { words: doing ?? "", done: 0, total: null };
    drawStages(byId("finish-stages"), stages.length ? stages : [waiting]);
    drawMessages(byId("finish-messages"), engine.messages);
  }
  engine.changed.follow(draw);
  choosing.changed.listen(draw);
}

/** @param {App} app @param {Engine} engine */
function mountShape({ session, apply }, engine) {
  const shape = byId("shape", HTMLSelectElement);
  const crop = byId("crop", HTMLInputElement);

  /** @param {(edit: Edit) => Edit} step */
  function take(step) {
    const edit = step(session.edit);
    const needsEngine = edit.finishing.crop || engine.doing;
    if (engine.isThere && needsEngine) engine.finish("Following the subject", step);
    else apply({ edit });
  }

  shape.onchange = () => {
    const aspect = shape.value || null;
    take((edit) => finishing.withAspect(edit, aspect, engine.isThere));
  };
  crop.onchange = () => take(crop.checked ? finishing.withCrop : finishing.withoutCrop);

  function draw() {
    if (engine.doing) return; // they show what has been asked for
    const { edit } = session;
    const ratio = parseAspect(edit.aspect);
    const known = [...shape.options].find(({ value }) => parseAspect(value) === ratio);
    if (!known) shape.append(new Option(`${edit.aspect}`, `${edit.aspect}`));
    shape.value = known?.value ?? `${edit.aspect}`;
    crop.checked = Boolean(edit.finishing.crop);
    crop.disabled = !engine.isThere && !crop.checked;
  }
  session.changed.follow(draw);
  engine.changed.listen(draw);
}

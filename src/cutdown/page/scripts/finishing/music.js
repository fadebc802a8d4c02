// The part of the Finish tab that chooses the music, and fits the cuts to it.
import { Soundtrack } from "#page/media/soundtrack.js";
import { withoutMusic } from "#page/model/finishing.js";
import { nameOfMusic } from "#page/model/mix.js";
import { byId, setText } from "#page/view/dom.js";

/** The server's limit. A browser would send the whole of a larger file before it heard of it. */
const MOST_MEGABYTES = 500;

/** @typedef {import("#page/finishing/engine.js").Engine} Engine */

/** @param {App} app @param {Engine} engine */
export function mountMusic(app, engine) {
  const { session, apply } = app;
  document.body.append(new Soundtrack(app).audio);
  /** @param {File | string | undefined} music */
  const fit = (music) => engine.finish("Fitting the cuts to the music", (edit) => edit, music);
  const chooser = byId("music-file", HTMLInputElement);
  setText(byId("music-limit"), `${MOST_MEGABYTES}`);
  byId("music-choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (!file) return;
    if (file.size <= MOST_MEGABYTES * 2 ** 20) fit(file);
    else engine.warn(`${file.name}: music must be a file of at most ${MOST_MEGABYTES} MB`);
  };
  byId("music-fit").onclick = () => fit(session.edit.finishing.music?.source);
  byId("music-remove").onclick = () => {
    if (engine.doing) engine.finish("Removing the music", withoutMusic);
    else apply({ edit: withoutMusic(session.edit) });
    byId(engine.isThere ? "music-choose" : "finish-tab").focus();
  };

  function draw() {
    const { music } = session.edit.finishing;
    setText(byId("music-name"), music ? nameOfMusic(music) : "None");
    setText(byId("music-choose"), music ? "Change…" : "Choose…");
    byId("music-remove").hidden = byId("music-fitting").hidden = !music;
    byId("music-advice").hidden = Boolean(music);
    for (const id of ["music-choose", "music-fit"]) {
      byId(id, HTMLButtonElement).disabled = !engine.isThere;
    }
  }
  session.changed.follow(draw);
}

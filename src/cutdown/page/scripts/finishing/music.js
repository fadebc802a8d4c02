// The part of the Finish tab that chooses the music, and fits the cuts to it.
import { Soundtrack } from "#page/media/soundtrack.js";
import { withoutMusic } from "#page/model/finishing.js";
import { nameOfMusic } from "#page/model/mix.js";
import { byId, counted, setText } from "#page/view/dom.js";
import { say } from "#page/view/toast.js";

/** The server's limit. A browser would send the whole of a larger file before it heard of it. */
const MOST_MEGABYTES = 500;

/** @typedef {import("#page/finishing/engine.js").Engine} Engine */

/** @param {App} app @param {Engine} engine */
export function mountMusic(app, engine) {
  const { session, apply } = app;
  document.body.append(new Soundtrack(app).audio);
  const chooser = byId("music-file", HTMLInputElement);
  setText(byId("music-limit"), `${MOST_MEGABYTES}`);
  byId("music-choose").onclick = () => chooser.click();
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (!file) return;
    if (file.size <= MOST_MEGABYTES * 2 ** 20) fit(app, engine, file);
    else engine.refuse(`${file.name}: music must be a file of at most ${MOST_MEGABYTES} MB`);
  };
  byId("music-fit").onclick = () => fit(app, engine, session.edit.finishing.music?.source);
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
    for (const id of ["music-choose", "music-fit"]) {
      byId(id, HTMLButtonElement).disabled = !engine.isThere;
    }
  }
  session.changed.follow(draw);
}

/** @param {App} app @param {Engine} engine @param {File | string | undefined} music */
async function fit({ session }, engine, music) {
  /** @param {Span} clip */
  const ends = (clip) => `${clip.start_seconds} ${clip.end_seconds} ${clip.source}`;
  let before = new Set();
  /** @param {Edit} edit */
  function noteEnds(edit) {
    before = new Set(edit.clips.map(ends));
    return edit;
  }
  if (!(await engine.finish("Fitting the cuts to the music", noteEnds, music))) return;
  const moved = session.edit.clips.filter((clip) => !before.has(ends(clip))).length;
  say(moved ? `Fitted ${counted(moved, "clip")} to the beat.` : "No clip was moved.");
}

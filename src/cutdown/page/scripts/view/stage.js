// The player's surroundings: what it is showing, why if it cannot, and the bar and buttons below.
import { paint } from "#page/media/pictures.js";
import { clipAt } from "#page/model/clips.js";
import { labelsOf } from "#page/model/labels.js";
import { nameOfMusic } from "#page/model/mix.js";
import { lengthOf, sourceOf } from "#page/model/sources.js";
import { clamp, clock } from "#page/model/times.js";
import { byId, followDrag, setText } from "#page/view/dom.js";
import { say } from "#page/view/toast.js";

/** With more clips than this, the marks between them would hide the bar. */
const MOST_MARKS = 120;

/** @param {App} app */
export function mountStage(app) {
  const { session, player, footage } = app;
  const speed = byId("speed", HTMLSelectElement);
  speed.onchange = () => {
    player.speed = Number(speed.value);
    speed.blur();
  };
  if (!session.edit.sources.size) return setText(byId("now"), "This cut is empty");
  player.changed.follow(() => drawState(app));
  footage.changed.listen(() => drawState(app));
  player.skipping.listen(() => sayWhatIsSkipped(app));
  mountProgress(app);
  mountFinder(app);
}

/** @param {App} app */
function nameOfPlace({ session, player }) {
  const { edit } = session;
  const clip = player.clipInCut?.partOf ?? player.clipInCut;
  const isHidden = session.filter !== undefined && clipAt(edit.clips, player.position);
  const outside = isHidden ? `In the cut, but not “${session.filter}”` : "Not in the cut";
  const parts = [
    clip ? `Clip ${edit.clips.indexOf(clip) + 1} of ${edit.clips.length}` : outside,
    player.clip && labelsOf(edit, player.clip).join(", "),
    edit.sources.size > 1 && sourceOf(edit, player.position).name,
    ![0, 1].includes(player.shuttle) && `${player.shuttle}×`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {App} app */
function sayWhatIsSkipped({ session: { edit }, player: { clipInFilm: clip, position } }) {
  if (!clip) return;
  const [number, { name }] = [edit.clips.indexOf(clip) + 1, sourceOf(edit, position)];
  say(`Without ${name}, some of clip ${number} cannot be shown, so it was skipped.`);
}

/** @param {App} app */
function drawState(app) {
  const { session, player, footage } = app;
  const source = sourceOf(session.edit, player.position);
  const stage = byId("stage");
  setText(byId("now"), nameOfPlace(app));
  stage.classList.toggle("playing", player.shuttle !== 0);
  stage.classList.toggle("outside", !player.clipInCut);
  stage.classList.toggle("sound-only", !source.size);
  stage.classList.toggle("loading", player.loading);
  byId("play").ariaLabel = player.shuttle ? "Pause" : "Play";
  byId("mode-cut").ariaPressed = `${player.mode === "cut"}`;
  byId("mode-source").ariaPressed = `${player.mode === "source"}`;
  const [ofPicture, ofMusic] = [troubleWith(app, source), troubleWithMusic(app)];
  byId("trouble").hidden = !ofPicture && !ofMusic;
  byId("find").hidden = footage.served || !(ofMusic || source.common);
  setText(byId("trouble-text"), [ofPicture, ofMusic].filter(Boolean).join(" "));
  drawPoster(app);
}

/** @param {App} app @param {Source} source */
function troubleWith(app, source) {
  const { footage } = app;
  const kind = footage.kindOf(source.key);
  if (kind === "source" || kind === "preview") return undefined;
  const instead = kind === "summary" ? whatTheSummaryShows(app) : "You can still edit the clips.";
  if (footage.served) return `${source.problem ?? `${source.name} cannot be played`}. ${instead}`;
  if (source.common) return `${source.name} is missing, or cannot be read. ${instead}`;
  return `This browser cannot play ${source.name}, or it is missing. ${instead} “cutdown edit” plays any format.`;
}

/** @param {App} app */
function whatTheSummaryShows({ data, session, footage, player }) {
  if (!footage.segmentAt(player.position))
    return "This part is not in the summary, so it cannot be shown.";
  /** @param {Partial<Pick<CutFile, "aspect" | "finishing">>} cut */
  const look = ({ aspect, finishing }) =>
    JSON.stringify([aspect, finishing?.title, finishing?.music, finishing?.crop || null]);
  if (look(session.edit) === look(data.cut)) return "The summary plays instead.";
  return "The summary plays instead, with the music, title and shape that it was rendered with.";
}

/** @param {App} app */
function troubleWithMusic({ session, footage, player }) {
  const { music } = session.edit.finishing;
  const hasOwnMusic = footage.kindOf(player.position.source) === "summary";
  if (!music || hasOwnMusic || footage.musicUrl(music.source)) return undefined;
  const name = nameOfMusic(music);
  if (footage.served) return `The music, ${name}, is missing or cannot be read.`;
  return `The music, ${name}, is missing, or this browser cannot play it. “cutdown edit” plays any format.`;
}

/**
 * A clip's still stands in where no file plays.
 * @param {App} app
 */
async function drawPoster({ player, footage, pictures }) {
  const poster = byId("poster", HTMLCanvasElement);
  const { clip } = player;
  poster.hidden = !clip || footage.segmentAt(player.position) !== undefined;
  if (poster.hidden || !clip) return;
  const picture = await pictures.ofClip(clip);
  if (clip !== player.clip) return;
  if (picture) paint(poster, picture);
  else poster.hidden = true;
}

/**
 * The bar runs through the cut, as the rendered video's would.
 * @param {App} app
 */
function mountProgress({ session, player }) {
  const bar = byId("progress");
  /** When each clip begins in the cut. @type {Map<Clip, number>} */
  let starts = new Map();
  let total = 0;

  function measure() {
    const { edit, playlist } = session;
    starts = new Map();
    total = 0;
    for (const clip of playlist) {
      starts.set(clip, total);
      total += lengthOf(edit, clip);
    }
    const marked = playlist.length <= MOST_MARKS ? [...starts.values()].slice(1) : [];
    byId("marks").replaceChildren(
      ...marked.map((start) => {
        const mark = document.createElement("i");
        mark.style.left = `${(100 * start) / total}%`;
        return mark;
      }),
    );
    draw();
  }

  function draw() {
    const { clipInCut: clip, position } = player;
    const into = clip ? (position.seconds - clip.start_seconds) / (clip.speed ?? 1) : 0;
    const seconds = clip ? (starts.get(clip) ?? 0) + Math.max(0, into) : 0;
    byId("played").style.width = `${total && (100 * seconds) / total}%`;
    setText(byId("time"), `${clip ? clock(seconds) : "–"} / ${clock(total)}`);
  }

  /** @param {PointerEvent} event */
  function seek({ clientX }) {
    const { left, width } = bar.getBoundingClientRect();
    const seconds = clamp((clientX - left) / width, 0, 0.9999) * total;
    const found = [...starts].findLast(([, start]) => start <= seconds);
    if (!found) return;
    const [clip, start] = found;
    const into = (seconds - start) * (clip.speed ?? 1);
    player.goToClip(clip, { source: clip.source, seconds: clip.start_seconds + into });
  }

  bar.addEventListener("pointerdown", (press) => {
    seek(press);
    followDrag(press, { move: seek });
  });
  session.changed.follow(measure);
  player.moved.listen(draw);
  player.changed.listen(draw);
}

/** @param {App} app */
function mountFinder({ session, player, footage }) {
  const chooser = byId("find-file", HTMLInputElement);
  byId("find").onclick = () => chooser.click();
  chooser.onchange = () => {
    const sources = [...session.edit.sources.values()];
    for (const file of chooser.files ?? []) {
      // A size tells sources apart, even when one has been renamed.
      const alike = sources.filter((source) => source.bytes === file.size);
      const source = alike.find(({ name }) => name === file.name) ?? alike.at(0);
      const { music } = session.edit.finishing;
      if (source) footage.useFile(source.key, file);
      else if (music && nameOfMusic(music) === file.name) footage.useFile(music.source, file);
      else say(`${file.name} is not one of this cut's sources.`);
    }
    chooser.value = "";
    player.refresh();
  };
}

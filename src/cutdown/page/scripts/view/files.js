// The Files tab: every file of a join, with its share of the film.
import { addBestMoment, bestMoment, secondsBySource } from "#page/model/files.js";
import { startOf } from "#page/model/sources.js";
import { clock } from "#page/model/times.js";
import { byId, counted, find, fromTemplate, onSingleClick, setText } from "#page/view/dom.js";
import { List } from "#page/view/list.js";
import { addTab, currentTab, offerTab, tabChanged } from "#page/view/tabs.js";

/** @typedef {{pageId: number, source: Source}} Row */

/** @param {App} app */
export function mountFiles(app) {
  const { session, footage } = app;
  addTab("files", "Files").append(fromTemplate("files"));
  const onlyLeftOut = byId("files-left-out", HTMLInputElement);
  /** @type {Map<string, Row>} */
  const rows = new Map();
  /** @type {Map<string, number>} */
  let given = new Map();
  let filmSeconds = 0;
  /** A file that is taken in stays listed, so that the list holds still under the pointer. */
  const justAdded = new Set();

  /** @param {Source} source */
  function shareOf({ key }) {
    const seconds = given.get(key);
    return seconds ? { seconds, share: seconds / filmSeconds } : undefined;
  }

  const list = new List(byId("file-list"), rowKind(app, shareOf, justAdded));

  function draw() {
    const sources = [...session.edit.sources.values()];
    offerTab("files", sources.length > 1);
    if (currentTab() !== "files") return;
    given = secondsBySource(session.edit);
    filmSeconds = [...given.values()].reduce((sum, seconds) => sum + seconds, 0);
    const files = counted(sources.length, "file");
    setText(byId("files-count"), `${given.size.toLocaleString("en")} of ${files} in the film`);
    for (const source of sources) {
      if (!rows.has(source.key)) rows.set(source.key, { pageId: rows.size, source });
    }
    const listed = sources.filter(
      ({ key }) => !onlyLeftOut.checked || !given.has(key) || justAdded.has(key),
    );
    list.show(listed.flatMap(({ key }) => rows.get(key) ?? []));
  }

  onlyLeftOut.onchange = () => {
    justAdded.clear();
    draw();
  };
  session.changed.follow(draw);
  tabChanged.listen(draw);
  footage.changed.listen(() => list.repaint());
}

/**
 * @param {App} app
 * @param {(source: Source) => {seconds: number, share: number} | undefined} shareOf
 * @param {Set<string>} justAdded
 * @returns {import("#page/view/list.js").RowKind<Row>}
 */
function rowKind({ session, player, pictures, apply }, shareOf, justAdded) {
  /** @param {Source} source */
  const clipOf = (source) => session.edit.clips.find((clip) => clip.source === source.key);

  /** @param {Source} source */
  function inWords(source) {
    const part = shareOf(source);
    if (!part) return source.problem ? "Cannot be read" : "Left out";
    return `${part.seconds.toFixed(1)} s · ${Math.round(100 * part.share) || "<1"}% of the film`;
  }

  return {
    template: "file",
    stamp: ({ source }) => inWords(source),
    async picture({ source }) {
      const span = clipOf(source) ?? bestMoment(session.edit, source);
      return span && pictures.ofClip(span);
    },
    connect(row, current) {
      find(row, ".pick").onclick = () => {
        const { source } = current();
        const clip = clipOf(source);
        const moment = bestMoment(session.edit, source);
        if (clip) player.goToClip(clip);
        else if (moment) player.seek(startOf(moment));
      };
      onSingleClick(find(row, ".take"), () => {
        const { source } = current();
        justAdded.add(source.key);
        const outcome = addBestMoment(session.edit, source);
        apply({ ...outcome, note: outcome.note ?? `Added the best moment of ${source.name}.` });
      });
    },
    draw(row, { source }) {
      const part = shareOf(source);
      const take = find(row, ".take", HTMLButtonElement);
      const what = source.isPhoto ? "Add" : part ? "Add more" : "Add best";
      row.classList.toggle("left-out", !part);
      row.style.setProperty("--share", `${part?.share ?? 0}`);
      setText(find(row, ".name"), source.name);
      setText(find(row, ".length"), source.isPhoto ? "Photo" : clock(source.duration, 0));
      setText(find(row, ".share"), inWords(source));
      setText(take, what);
      find(row, ".name").title = source.key;
      find(row, ".pick").ariaLabel = `Go to ${source.name}`;
      take.ariaLabel = `${what}: ${source.name}`;
      take.title = source.isPhoto ? "" : "Take in its best moment that is not in the film yet";
    },
  };
}

// The list of chapters. A title or a start is typed over in place.
import * as steps from "#page/model/chapters.js";
import { frameFrom, grainOf } from "#page/model/frames.js";
import { sourceOf } from "#page/model/sources.js";
import { clock, parseTime } from "#page/model/times.js";
import { byId, find, fromTemplate, onSingleClick } from "#page/view/dom.js";
import { connectField } from "#page/view/fields.js";
import { say } from "#page/view/toast.js";

/** @param {App} app */
export function mountChapters(app) {
  const { session, player, apply } = app;
  const list = byId("chapters");
  /** @type {Chapter[]} */
  let shown = [];
  /** @type {Chapter[] | undefined} */
  let drawn;

  function drawSelection() {
    const current = steps.chapterAt(session.edit, player.position);
    shown.forEach((own, at) => list.children[at].classList.toggle("selected", own === current));
  }

  // Rows are kept, so that a click or a Tab that ends the typing of a title is not lost.
  session.changed.follow(() => {
    if (session.edit.chapters === drawn) return;
    drawn = session.edit.chapters;
    shown = steps.chaptersInOrder(session.edit);
    while (list.children.length > shown.length) list.lastElementChild?.remove();
    shown.forEach((chapter, at) => {
      const row = list.children.item(at) ?? list.appendChild(makeRow(app, () => shown[at]));
      find(row, ".time").title = `Go to this in ${sourceOf(session.edit, chapter).name}`;
      find(row, ".start", HTMLInputElement).value = clock(Math.floor(chapter.start_seconds), 0);
      find(row, ".title", HTMLInputElement).value = chapter.title;
    });
    drawSelection();
  });
  player.moved.follow(drawSelection);

  onSingleClick(byId("add-chapter"), () => {
    player.pause();
    const before = shown;
    apply(steps.addChapter(session.edit, player.position));
    const row = list.children[shown.findIndex((chapter) => !before.includes(chapter))];
    if (row) find(row, ".title").focus();
  });
}

/** @param {App} app @param {() => Chapter} current */
function makeRow({ session, player, apply }, current) {
  const row = fromTemplate("chapter");
  find(row, ".time").onclick = () => {
    const source = grainOf(sourceOf(session.edit, current()));
    player.seek({ source: source.key, seconds: frameFrom(source, current().start_seconds) });
  };
  connectField(find(row, ".title", HTMLInputElement), () => {
    const chapter = current();
    return (text) => apply(steps.renameChapter(session.edit, chapter, text));
  });
  connectField(find(row, ".start", HTMLInputElement), () => {
    const chapter = current();
    return (text) => {
      const seconds = parseTime(text);
      if (seconds === undefined) return say(`“${text}” is not a time. Try 1:02, or 62.`);
      apply(steps.moveChapter(session.edit, chapter, { source: chapter.source, seconds }));
    };
  });
  find(row, ".move").onclick = () =>
    apply(steps.moveChapter(session.edit, current(), player.position));
  onSingleClick(find(row, ".remove"), () => apply(steps.removeChapter(session.edit, current())));
  return row;
}

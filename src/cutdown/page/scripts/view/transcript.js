// The transcript. A click on a sentence puts it in the cut or takes it out; its time goes there.
import { chapterAt } from "#page/model/chapters.js";
import { termsOf } from "#page/model/search.js";
import { sentenceAt } from "#page/model/sentences.js";
import { middle } from "#page/model/times.js";
import * as dom from "#page/view/dom.js";
import { SentenceRow } from "#page/view/sentence-row.js";

const { byId, find } = dom;

/** @param {App} app */
export function mountTranscript(app) {
  const { session, player } = app;
  const [list, search] = [byId("sentences"), byId("search", HTMLInputElement)];
  /** @type {SentenceRow[]} */
  let rows = [];
  /** @type {Edit | undefined} */
  let drawn;
  /** @type {SentenceRow | undefined} */
  let current;
  /** The row to come back to when a search ends. @type {Element | null | undefined} */
  let place;

  function showMatches() {
    const terms = termsOf(search.value);
    const found = rows.filter((row) => row.matches(terms));
    for (const row of found) row.highlight(terms);
    dom.fillInBlocks(list, underHeadings(session.edit, found));
    dom.setText(byId("found"), terms.length ? dom.counted(found.length, "sentence") : "");
  }

  session.changed.follow(() => {
    const { edit } = session;
    const isNew = edit.transcript.length !== rows.length;
    if (isNew) rows = edit.transcript.map((sentence) => new SentenceRow(app, sentence));
    rows.forEach((row, at) => row.draw(edit.transcript[at]));
    if (edit.transcript !== drawn?.transcript || edit.chapters !== drawn.chapters) showMatches();
    drawn = edit;
  });

  player.moved.follow(() => {
    const sentence = sentenceAt(session.edit, player.position);
    if (sentence === current?.sentence) return;
    current?.element.classList.remove("selected");
    current = rows.find((row) => row.sentence === sentence);
    current?.element.classList.add("selected");
    // Someone who is choosing or correcting sentences keeps their place.
    if (!list.matches(":hover, :has(textarea)")) dom.bringIntoView(current?.element);
  });

  list.addEventListener("click", ({ target }) => {
    if (target instanceof Element && search.value) place = target.closest(".sentence");
  });
  search.oninput = () => {
    place ??= rows.find(({ element }) => isBelowTop(element, list))?.element;
    showMatches();
    if (search.value) return list.scrollTo(0, 0);
    if (place instanceof HTMLElement) dom.bringIntoView(place, "top");
    place = undefined;
  };
  search.addEventListener("keydown", ({ key }) => {
    if (["Enter", "Escape"].includes(key)) search.blur();
  });
}

/**
 * Its block is asked first, as measuring a row that is out of view would lay that block out.
 * @param {HTMLElement} row
 * @param {HTMLElement} list
 */
function isBelowTop(row, list) {
  const { top } = list.getBoundingClientRect();
  return [row.parentElement, row].every((own) => own && own.getBoundingClientRect().bottom > top);
}

/**
 * The rows, with each chapter's title before the first that is in it.
 * @param {Edit} edit
 * @param {SentenceRow[]} rows
 */
function underHeadings(edit, rows) {
  /** @type {Chapter | undefined} */
  let last;
  return rows.flatMap(({ sentence, element }) => {
    const chapter = chapterAt(edit, { source: sentence.source, seconds: middle(sentence) });
    if (!chapter || chapter === last) return [element];
    last = chapter;
    const heading = dom.fromTemplate("chapter-heading");
    find(heading, "h3").textContent = chapter.title;
    return [heading, element];
  });
}

// The transcript. A click on a sentence puts it in the cut or takes it out; its time goes there.
import { chapterAt } from "#page/model/chapters.js";
import { searchable, sentencesInCut, toggleSentence } from "#page/model/sentences.js";
import { sourceOf } from "#page/model/sources.js";
import { clock, frameFrom, holds, middle } from "#page/model/times.js";
import {
  bringIntoView,
  byId,
  counted,
  fillInBlocks,
  find,
  fromTemplate,
  setText,
} from "#page/view/dom.js";

/** @param {App} app */
export function mountTranscript(app) {
  const { session, player } = app;
  let { transcript } = session.edit;
  let rows = transcript.map((sentence) => makeRow(app, sentence));
  const search = byId("search", HTMLInputElement);
  /** @type {(typeof rows)[number] | undefined} */
  let current;

  session.changed.follow(() => {
    if (transcript !== session.edit.transcript) {
      transcript = session.edit.transcript;
      rows = transcript.map((sentence) => makeRow(app, sentence));
      showMatches();
    }
    const kept = sentencesInCut(session.edit);
    for (const { sentence, words } of rows) {
      const checked = `${kept.has(sentence)}`;
      if (words.ariaChecked !== checked) words.ariaChecked = checked;
    }
  });

  player.moved.follow(() => {
    if (current && holds(current.sentence, player.position)) return;
    current?.element.classList.remove("selected");
    current = rows.findLast(({ sentence }) => holds(sentence, player.position));
    current?.element.classList.add("selected");
    // Someone who is choosing sentences keeps their place.
    if (!byId("sentences").matches(":hover")) bringIntoView(current?.element);
  });

  function showMatches() {
    const terms = searchable(search.value).split(/\s+/).filter(Boolean);
    const found = rows.filter(({ plain }) => terms.every((term) => plain.includes(term)));
    fillInBlocks(byId("sentences"), underHeadings(session.edit, found));
    setText(byId("found"), terms.length ? counted(found.length, "sentence") : "");
  }
  /** @type {Chapter[] | undefined} */
  let headed;
  session.changed.follow(() => {
    if (headed !== session.edit.chapters) showMatches();
    headed = session.edit.chapters;
  });
  search.oninput = showMatches;
  search.addEventListener(
    "keydown",
    ({ key }) => ["Enter", "Escape"].includes(key) && search.blur(),
  );
}

/**
 * The rows, with each chapter's title before the first that is in it.
 * @param {Edit} edit
 * @param {{sentence: Sentence, element: HTMLElement}[]} rows
 */
function underHeadings(edit, rows) {
  /** @type {string | undefined} */
  let last;
  return rows.flatMap(({ sentence, element }) => {
    const title = chapterAt(edit, { source: sentence.source, seconds: middle(sentence) })?.title;
    if (title === undefined || title === last) return [element];
    last = title;
    const heading = fromTemplate("chapter-heading");
    find(heading, "h3").textContent = title;
    return [heading, element];
  });
}

/** @param {App} app @param {Sentence} sentence */
function makeRow({ session, player, apply }, sentence) {
  const element = fromTemplate("sentence");
  const [time, words] = [find(element, ".time"), find(element, ".words")];
  const source = sourceOf(session.edit, sentence);
  time.textContent = clock(Math.floor(sentence.start_seconds), 0);
  time.title = `Go to this in ${source.name}`;
  words.textContent = sentence.text;
  if (sentence.doubtful) {
    words.classList.add("doubtful");
    words.title = "These words are probably misheard, so they are not captioned";
  }
  time.onclick = () =>
    player.seek({ source: source.key, seconds: frameFrom(source, sentence.start_seconds) });
  words.onclick = () => apply(toggleSentence(session.edit, sentence));
  return { sentence, element, words, plain: searchable(sentence.text) };
}

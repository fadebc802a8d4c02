// From a cut file to an `Edit`, and back. Every field that the page does not know is kept.
import { spellings } from "#page/model/labels.js";
import { layOut } from "#page/model/sources.js";

let lastId = 0;

/** @template {object} T @param {T} entry @returns {T & {pageId: number}} */
export function withNewId(entry) {
  lastId += 1;
  return { ...entry, pageId: lastId };
}

/** @param {CutFile} cut @param {Omit<Source, "offset">[]} sources @returns {Edit} */
export function openCut(cut, sources) {
  const { clips, candidates = [], events = [], dropped_events: dropped = [] } = cut;
  const spell = spellings([...events, ...clips, ...candidates, ...dropped]);

  /** @template {{label?: string | null}} T @param {T} entry */
  const open = (entry) => withNewId(entry.label ? { ...entry, label: spell(entry.label) } : entry);

  return {
    clips: clips.map(open),
    candidates: candidates.map(open),
    events: events.map(open),
    droppedEvents: dropped.map(open),
    sources: layOut(sources),
    transcript: cut.transcript ?? [],
  };
}

/** The lists that editing changes, as a cut file holds them. @param {Edit} edit @returns {CutFile} */
export function editedLists(edit) {
  return {
    clips: edit.clips.map(withoutId),
    candidates: edit.candidates.map(withoutId),
    events: edit.events.map(withoutId),
    dropped_events: edit.droppedEvents.map(withoutId),
  };
}

/** @param {CutFile} original @param {Edit} edit @returns {CutFile} */
export function closeCut(original, edit) {
  const cut = { ...original, ...editedLists(edit) };
  if (!edit.droppedEvents.length) delete cut.dropped_events;
  return cut;
}

/** @param {CutFile} cut @param {(key: string) => string} pathOf @returns {CutFile} */
export function withSourcePaths(cut, pathOf) {
  const located = { ...cut };
  for (const [name, entries] of Object.entries(cut)) {
    if (!Array.isArray(entries)) continue;
    located[name] = entries.map((entry) => ({ ...entry, source: pathOf(entry.source) }));
  }
  return located;
}

/** @template {{pageId: number}} T @param {T} entry @returns {Omit<T, "pageId">} */
function withoutId({ pageId, ...fields }) {
  return fields;
}

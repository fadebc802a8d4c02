// Numbers that follow an entry through its edits.

/** They begin from the clock, so that none repeats one of a draft that outlasted a reload. */
let lastId = Date.now() * 1000;

/** @template {object} T @param {T} entry @returns {T & {pageId: number}} */
export function withNewId(entry) {
  lastId += 1;
  return { ...entry, pageId: lastId };
}

/** @template {{pageId: number}} T @param {T} entry */
export function withoutId({ pageId, ...fields }) {
  return fields;
}

// Labels. Those that differ only in case or spacing are one label.
import { eventsIn, groupBy } from "#page/model/lookup.js";
import { eventOf, eventsInCut, eventsPlayedBy, partsFor } from "#page/model/shown.js";

/** @param {string} label */
function tidy(label) {
  return label.normalize().trim().replace(/\s+/g, " ");
}

/**
 * Make a function that spells a label as the first of these entries to have it does.
 * @param {{label?: string | null}[]} entries
 */
export function spellings(entries) {
  /** @type {Map<string, string>} */
  const known = new Map();
  /** @param {string} label */
  function spell(label) {
    const key = tidy(label).toLowerCase();
    const spelling = known.get(key) ?? tidy(label);
    known.set(key, spelling);
    return spelling;
  }
  for (const { label } of entries) if (label) spell(label);
  return spell;
}

/**
 * Spell a typed label as the rest of the cut does.
 * @param {Edit} edit
 * @param {string} typed
 * @param {(Clip | CutEvent)[]} relabelled The entries that it is for, which have no say.
 */
export function spellInCut(edit, typed, relabelled) {
  const entries = [...edit.events, ...edit.clips];
  return spellings(entries.filter((entry) => !relabelled.includes(entry)))(typed);
}

/**
 * A clip's own label, or else those of the events within it.
 * @param {Edit} edit
 * @param {Clip} clip
 */
export function labelsOf(edit, clip) {
  if (clip.label) return [clip.label];
  return [...new Set(eventsIn(edit.events, clip).map((event) => event.label))];
}

/**
 * The clips that have a label, or that show an event which has it.
 * @param {Edit} edit
 * @param {Clip[]} clips
 * @param {string | undefined} label
 */
export function withLabel(edit, clips, label) {
  if (label === undefined) return clips;
  /** @param {Clip} clip */
  const labels = (clip) => [clip, ...eventsPlayedBy(edit, clip)].map((own) => own.label);
  return clips.filter((clip) => labels(clip).includes(label));
}

/**
 * Whether a clip's label is its own, and not that of events.
 * @param {Edit} edit
 * @param {Clip} clip
 */
function isTitled(edit, clip) {
  return !!clip.label && !eventsIn(edit.events, clip).some(({ label }) => label === clip.label);
}

/**
 * What plays under a label: of a rally, only the strokes that have it.
 * @param {Edit} edit
 * @param {string | undefined} label
 */
export function playlistFor(edit, label) {
  if (label === undefined) return edit.clips;
  return withLabel(edit, edit.clips, label).flatMap((clip) => {
    const played = eventsPlayedBy(edit, clip);
    const isItsOwn = played.length === 1 && eventOf(edit, clip) === played[0];
    if (isItsOwn || (clip.label === label && isTitled(edit, clip))) return [clip];
    return partsFor(
      clip,
      played.filter((event) => event.label === label),
    );
  });
}

/** @param {string[]} labels */
function tally(labels) {
  const groups = [...groupBy(labels, (label) => label)];
  groups.sort(([, a], [, b]) => b.length - a.length);
  return new Map(groups.map(([label, all]) => [label, all.length]));
}

/** @param {Edit} edit */
function titles(edit) {
  return edit.clips.flatMap((clip) => (clip.label && isTitled(edit, clip) ? clip.label : []));
}

/**
 * How often each label occurs, the commonest first. An event counts once, however many clips show
 * it, and even if none does.
 * @param {Edit} edit
 */
export function labelCounts(edit) {
  return tally([...edit.events.map((event) => event.label), ...titles(edit)]);
}

/**
 * As `labelCounts`, less the events that no clip shows.
 * @param {Edit} edit
 */
export function playedCounts(edit) {
  return tally([...[...eventsInCut(edit)].map((event) => event.label), ...titles(edit)]);
}

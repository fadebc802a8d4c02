// What a cut was chosen by, and what its footage was taken for.

/** The kinds that the user can name, each with what Cutdown keeps of it. */
export const KINDS = new Map(
  Object.entries({
    auto: { name: "Let Cutdown see", keeps: "It decides for each video" },
    handheld: { name: "Home video", keeps: "The action and the best views" },
    edited: { name: "Edited video", keeps: "Highlights, cut between shots" },
    fixed: { name: "Fixed camera", keeps: "Each time something happens" },
    talk: { name: "Talk", keeps: "The key sentences, with captions" },
    tennis: { name: "Tennis strokes", keeps: "Each stroke, by name" },
  }),
);

/** @param {{share?: number, seconds?: number} | null | undefined} length */
function typedLength(length) {
  if (length?.share) return `${+(100 * length.share).toFixed(4)}%`;
  if (!length?.seconds) return length === null ? "auto" : "";
  return length.seconds % 60 ? `${length.seconds}s` : `${length.seconds / 60}m`;
}

/** @param {Edit} edit @returns {Choices} */
export function choicesIn({ rest, events }) {
  const { command = events.length ? "spot" : "summarize", options = {} } = rest.made_by ?? {};
  const recorded = /** @type {RecordedOptions} */ (options);
  // These options make the length “auto” themselves, and only for as long as they are set.
  const isImplied = recorded.about || recorded.max_pause || recorded.drop_fillers;
  return {
    kind: command === "spot" ? "tennis" : (recorded.footage ?? "auto"),
    length: isImplied && !recorded.length ? "" : typedLength(recorded.length),
    about: recorded.about ?? [],
    region: recorded.region ?? null,
    max_pause: recorded.max_pause ? `${recorded.max_pause}s` : "",
    photos: recorded.photos ?? false,
  };
}

/**
 * What each source was taken for, where that is known.
 * @param {Edit} edit
 * @returns {Map<string, string>}
 */
export function kindsIn({ rest: { sources = [] } }) {
  return new Map(sources.flatMap(({ source, footage }) => (footage ? [[source, footage]] : [])));
}

/**
 * `home video`, or `home video (12 files) and talk (1)`. Empty if no video's kind is known.
 * @param {Iterable<string>} kinds One for each file.
 */
export function kindsInWords(kinds) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const kind of kinds) {
    const name = kind === "fixed" ? "a fixed camera" : KINDS.get(kind)?.name.toLowerCase();
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const parts = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => {
      return counts.size > 1 ? `${name} (${count} ${count === 1 ? "file" : "files"})` : name;
    });
  return new Intl.ListFormat("en-GB").format(parts);
}

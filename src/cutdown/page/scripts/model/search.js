// Searching the transcript, whatever the case, the accents and the style of quotes and dashes.

/** @param {string} text */
export function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’‚‛ʼ]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐‑–—]/g, "-")
    .toLowerCase()
    .replaceAll("ς", "σ");
}

/** @param {string} query */
export function termsOf(query) {
  return searchable(query).split(/\s+/).filter(Boolean);
}

/**
 * For each character of a text, whether it is part of one of the terms.
 * @param {string[]} characters
 * @param {string[]} terms
 */
export function matchedIn(characters, terms) {
  const folded = characters.map(searchable);
  const plain = folded.join("");
  const owners = folded.flatMap((own, at) => Array(own.length).fill(at));
  const matched = characters.map(() => false);
  for (const term of terms) {
    for (let at = plain.indexOf(term); at >= 0; at = plain.indexOf(term, at + 1)) {
      // An accent that is a character of its own goes with its letter.
      matched.fill(
        true,
        owners[at],
        Math.max(owners[at] + 1, owners[at + term.length] ?? Infinity),
      );
    }
  }
  return matched;
}

// Where to look for each file, the likeliest place first.

/** @param {string} key */
export function urlBesidePage(key) {
  return `./${encodeURIComponent(key.toWellFormed())}`;
}

/** @param {string} route @param {Span} span */
export function servedSpan(route, { source, start_seconds: start, end_seconds: end }) {
  return `${route}?${new URLSearchParams({ source, start: `${start}`, end: `${end}` })}`;
}

/** @param {string} route @param {string} source */
function served(route, source) {
  return `${route}?${new URLSearchParams({ source })}`;
}

export class Addresses {
  #isServed;
  #copies;
  #places;

  /**
   * @param {PageData} data
   * @param {import("#page/saving/decryption.js").Secrets | undefined} secrets
   */
  constructor(data, secrets) {
    this.#isServed = data.server !== null;
    const copies = data.photoCopies ?? [];
    this.#copies = new Map(copies.map((own) => [own.source, `data:image/jpeg;base64,${own.jpeg}`]));
    this.#places = new Map(secrets?.places);
  }

  /** @param {Source} source */
  ofSource({ key, isPhoto, startsLate, problem }) {
    if (startsLate) return [];
    if (this.#isServed) return problem ? [] : [served(isPhoto ? "photo" : "source", key)];
    const copy = this.#copies.get(key);
    return copy ? [copy] : this.#onDisk(key);
  }

  /** @param {string} key */
  ofMusic(key) {
    if (this.#isServed) return [served("music", key), served("converted-music", key)];
    return this.#onDisk(key);
  }

  /** @param {string} key */
  #onDisk(key) {
    const place = this.#places.get(key);
    return place ? [place.url, urlBesidePage(key)] : [urlBesidePage(key)];
  }
}

// Where to look for each file, the likeliest place first.
import { urlBesidePage } from "#page/saving/download.js";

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
    return place ? [place.url, urlBesidePage({ key })] : [urlBesidePage({ key })];
  }
}

// Saving from a page that was opened from disk. It cannot write files, so it downloads one.
import { urlBesidePage } from "#page/media/addresses.js";
import { toCutFile, withSourcePaths } from "#page/model/cut-file.js";
import { Signal } from "#page/model/signal.js";
import { Draft } from "#page/saving/draft.js";

const DOWNLOADED = "downloaded";

/** @param {string} key */
function pathBesidePage(key) {
  const { host, pathname } = new URL(urlBesidePage(key), location.href);
  const path = decodeURIComponent(pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  return host ? `//${host}${path}` : path;
}

export class DownloadSaver {
  changed = new Signal();
  /** Whether the cut that was saved names its sources without their folders. */
  savedBareNames = false;
  /** The edit that the last download holds. @type {Edit | undefined} */
  #downloaded;
  #original;
  #draft;
  #parts;

  /**
   * @param {Pick<App, "data" | "session" | "footage">} parts
   * @param {import("#page/saving/decryption.js").Secrets | undefined} secrets
   */
  constructor(parts, secrets) {
    const { data, session } = parts;
    this.#parts = parts;
    this.#original = session.edit;
    this.#draft = new Draft(data, session);
    this.secrets = secrets;
    // Browsers would replace these characters themselves, each in its own way.
    const stem = data.stem.replace(/\.edited$/, "").replace(/[<>:"/\\|?*%~]/g, "_");
    this.fileName = `${stem}.edited.json`;
    let kept = this.#restore();
    session.changed.listen(() => {
      if (session.edit !== kept) this.#keep();
      kept = session.edit;
    });
    this.#draft.onChangeElsewhere(() => {
      const draft = this.#draft.read();
      kept = draft?.edit ?? this.#original;
      if (draft?.note === DOWNLOADED) this.#downloaded = kept;
      session.resume(draft ?? { edit: kept, past: [] });
      this.changed.emit();
    });
    addEventListener("beforeunload", (event) => {
      if (this.#draft.failed && !this.status.saved) event.preventDefault();
    });
  }

  get status() {
    const { edit } = this.#parts.session;
    if (edit === this.#downloaded) return { text: `Saved as ${this.fileName}`, saved: true };
    if (edit === this.#original) return { text: "No edits", saved: true };
    if (this.#draft.failed) return { text: "Not saved", saved: false };
    return { text: "Kept here, not yet saved", saved: false };
  }

  async save() {
    const { session } = this.#parts;
    const cut = withSourcePaths(toCutFile(session.edit), this.#pathFinder());
    const text = JSON.stringify({ ...this.secrets?.fields, ...cut }, null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = this.fileName;
    link.click();
    this.#downloaded = session.edit;
    this.#keep();
  }

  /** Downloads go to another folder, so sources are named in full wherever their place is known. */
  #pathFinder() {
    const { footage } = this.#parts;
    const places = new Map(this.secrets?.places);
    const sources = [...footage.sources.values()];
    const lost = sources.some(
      ({ key, common }) => common && !footage.playsFrom(key, urlBesidePage(key)),
    );
    this.savedBareNames = !this.secrets && (lost || location.protocol !== "file:");
    /** @param {string} key */
    return (key) => {
      if (this.savedBareNames) return key;
      const path = places.get(key)?.path;
      const movedBeside = footage.playsFrom(key, urlBesidePage(key));
      return path && !movedBeside ? path : pathBesidePage(key);
    };
  }

  #restore() {
    const { session } = this.#parts;
    const draft = this.#draft.read();
    if (draft?.note === DOWNLOADED) this.#downloaded = draft.edit;
    if (draft) session.resume(draft);
    return session.edit;
  }

  #keep() {
    const { edit } = this.#parts.session;
    if (edit === this.#original) this.#draft.clear();
    else this.#draft.write(edit === this.#downloaded ? DOWNLOADED : "");
    this.changed.emit();
  }
}

// The shapes that the page's modules share. Fields in snake_case are the cut file's own.

/** A stretch of one source, from its start up to but not including its end. */
interface Span {
  source: string;
  start_seconds: number;
  end_seconds: number;
}

/** A moment of one source. */
interface Position {
  source: string;
  seconds: number;
}

type Edge = "start_seconds" | "end_seconds";

/** Left, top, width and height, as shares of the picture. */
type Box = [number, number, number, number];

/** A time in the source, and the part of its picture that is shown then. */
type FocusKey = [number, ...Box];

interface Clip extends Span {
  /** Follows an entry through its edits. It is never saved. */
  pageId: number;
  /** The cut's clip, if this is only the part of it that plays under a label. */
  partOf?: Clip;
  label?: string | null;
  score?: number | null;
  speed?: number;
  text?: string | null;
  /** The part of the picture to show. */
  focus?: FocusKey[] | null;
  /** Whether it is the user's own choice, which stays when the rest is chosen again. */
  pinned?: boolean;
  /** Whether the user chose its place in the film, which it then keeps. */
  moved?: boolean;
}

interface Music {
  source: string;
  fingerprint?: string | null;
  start_seconds?: number;
  repeat_seconds?: [number, number] | null;
  gain_db?: number;
}

interface Finishing {
  music?: Music | null;
  title?: string | null;
  crop?: boolean;
}

interface CutEvent extends Span {
  pageId: number;
  label: string;
  confidence: number;
  peak_seconds: number;
  player?: string | null;
  box?: Box | null;
  /** Whether it was dropped by itself, and so stays dropped when its rally is put back. */
  dropped_alone?: boolean;
}

interface Sentence extends Span {
  text: string;
  word_seconds?: [number, number][] | null;
  doubtful?: boolean;
}

interface Chapter {
  source: string;
  start_seconds: number;
  title: string;
}

interface Curve {
  source: string;
  seconds: number[];
  scores: number[];
}

/** A cut file. Fields that are not listed here are carried through untouched. */
interface CutFile {
  clips: Omit<Clip, "pageId">[];
  candidates?: Omit<Clip, "pageId">[];
  events?: Omit<CutEvent, "pageId">[];
  dropped_events?: Omit<CutEvent, "pageId">[];
  doubtful_events?: Omit<CutEvent, "pageId">[];
  other_events?: Omit<CutEvent, "pageId">[];
  transcript?: Sentence[];
  chapters?: Chapter[];
  importance?: Curve[];
  dropped_clips?: Span[];
  voices?: Span[];
  finishing?: Finishing;
  aspect?: string | null;
  sources?: { source: string; fingerprint?: string | null; footage?: string }[];
  seams?: (Position & { next_fingerprint: string })[];
  made_by?: { command?: string; options?: Record<string, unknown> };
  [other: string]: unknown;
}

interface Source {
  /** What the cut's entries call it. */
  key: string;
  name: string;
  duration: number;
  /** The usual length of a frame. Without marks, all are taken to last that long. */
  frame: number;
  firstFrame: number;
  /** Frames' numbers and times, to the end of the last. Those between two are evenly spaced. */
  frameMarks?: [number, number][] | null;
  /** Width and height; null for sound alone. */
  size: [number, number] | null;
  bytes: number | null;
  isPhoto: boolean;
  /** The least and the most that a browser may give as its length, if that is known. */
  fileSeconds: [number, number] | null;
  /** Whether every browser can play its format. */
  common: boolean;
  /** Whether its clock starts so late that a browser would show the wrong frames. */
  startsLate: boolean;
  /** Why Cutdown itself could not open it. */
  problem: string | null;
  /** Where it begins when all the sources are laid end to end. */
  offset: number;
}

/** A cut at one step of its editing. It is never changed: each step makes a new one. */
interface Edit {
  readonly clips: Clip[];
  readonly candidates: Clip[];
  readonly events: CutEvent[];
  readonly droppedEvents: CutEvent[];
  /** Offered, but neither counted nor played until they are accepted. */
  readonly doubtfulEvents: CutEvent[];
  /** Left out by `--only`. They count towards the rallies, and cannot be edited. */
  readonly otherEvents: CutEvent[];
  readonly sources: Map<string, Source>;
  readonly transcript: Sentence[];
  readonly chapters: Chapter[];
  /** What the user took out, which stays out when the rest is chosen again. */
  readonly droppedClips: Span[];
  readonly voices: Span[];
  readonly finishing: Finishing;
  readonly aspect: string | null;
  /** The file's other fields, as it holds them. */
  readonly rest: Partial<CutFile>;
  /** Whether its events are strokes. Users' own models find actions that have no rallies. */
  readonly isTennis: boolean;
  /** Whether it has a clip for each rally, and not for each stroke. */
  readonly isByRally: boolean;
  readonly formats: ExportFormat[];
}

/** A cut file, with what Cutdown knows of it. */
interface DescribedCut {
  cut: CutFile;
  sources: Omit<Source, "offset">[];
  isTennis?: boolean;
  formats?: ExportFormat[];
}

/** What a step made. A step that is refused returns the same `edit`, and a `note` saying why. */
interface Outcome {
  edit: Edit;
  note?: string;
  /** The clip that the player should go to. */
  show?: number;
}

/** A stretch of a source that one media file can play. */
interface Segment extends Span {
  kind: "source" | "preview" | "summary";
  url: string;
  /** The media file's own time at `start_seconds`. */
  offset: number;
  /** Seconds of the source in each second of the media file. */
  speed: number;
}

type Picture = HTMLImageElement | HTMLCanvasElement;

interface Still extends Position {
  jpeg: string;
  /** What an event's still was cropped to. */
  box?: Box | null;
}

/** What the page's writer puts in it. */
interface PageData extends DescribedCut {
  /** The same for the same cut, and for no other. */
  identity: string;
  stem: string;
  clipStills: Still[];
  eventStills: Still[];
  /** In the saved page, the photos that a browser cannot show. */
  photoCopies?: { source: string; jpeg: string }[];
  summary: { url: string; seconds: number; parts: Omit<Segment, "kind" | "url">[] } | null;
  /** See saving/decryption.js. */
  encrypted: { salt: string; text: string; rounds: number }[];
  /** Null unless `cutdown edit` serves the page. */
  server: { version: string; photoCount: number } | null;
}

interface ExportFormat {
  /** What follows the chosen name: a suffix, or the end of a folder's name. */
  ending: string;
  description: string;
  /** The options that apply to it. */
  options: string[];
}

interface Saver {
  readonly changed: import("#page/model/signal.js").Signal;
  readonly status: { text: string; saved: boolean };
  save(): Promise<void>;
}

/** The parts that every view is given. */
interface App {
  data: PageData;
  session: import("#page/model/session.js").Session;
  footage: import("#page/media/footage.js").Footage;
  pictures: import("#page/media/pictures.js").Pictures;
  player: import("#page/media/player.js").Player;
  saver: Saver;
  /** Make a step the current one, say its note, and move the player to its clip. */
  apply(outcome: Outcome): void;
}

interface Command {
  run(): unknown;
  enabled?(): boolean;
}

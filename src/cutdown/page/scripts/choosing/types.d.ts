// What the page and the server say to each other about long work, and about choosing.

interface Stage {
  words: string;
  done: number;
  /** Null where the amount of work is not known. */
  total: number | null;
}

interface TaskMessage {
  text: string;
  isWarning: boolean;
}

interface TaskStatus {
  number: number;
  state: "running" | "done" | "failed" | "cancelled";
  stages: Stage[];
  messages: TaskMessage[];
  result?: unknown;
  error?: string;
  /** While footage is being cut: its photos, its videos in order, and each recording's kind. */
  photoCount?: number;
  videoNames?: string[];
  kinds?: string[];
}

/** How the cut came to be open. It has no name here if the server was started on it. */
interface Arrival {
  cutName?: string;
  isNew?: boolean;
  messages: TaskMessage[];
}

/** As they would be typed. Empty text is the command's default. */
interface Choices {
  kind: string;
  length: string;
  about: string[];
  /** Left, top, width and height, in displayed pixels. */
  region: number[] | null;
  max_pause: string;
  photos: boolean;
}

/** Those of `made_by.options` that the page shows. */
interface RecordedOptions {
  footage?: string;
  length?: { share?: number; seconds?: number } | null;
  about?: string[];
  region?: number[];
  max_pause?: number;
  drop_fillers?: boolean;
  photos?: boolean;
}

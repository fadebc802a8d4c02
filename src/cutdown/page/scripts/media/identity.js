// Whether a file that has the right name is the right file. A page on disk may not read a file's
// bytes or pixels, so it goes by the length and the shape.

/** A rendered video's sound is padded, and each of its clips is rounded to frames. */
const SUMMARY_SLACK_SECONDS = 0.5;
const SOURCE_SLACK_SECONDS = 0.15;
/** A browser estimates the length of some sound files from their first seconds. */
const ESTIMATE_SLACK_SHARE = 0.2;
const SHAPE_SLACK = 0.02;

/** @param {HTMLVideoElement} video @param {Source} source */
function hasLengthOf({ duration }, source) {
  // A recording that was never finished states no length.
  if (!Number.isFinite(duration) || !source.fileSeconds) return true;
  const [least, most] = source.fileSeconds;
  const slack = source.size ? SOURCE_SLACK_SECONDS + source.frame : ESTIMATE_SLACK_SHARE * most;
  return least - slack <= duration && duration <= most + slack;
}

/**
 * Not its size, as a file may hold its picture in several, nor which way up it is, as a browser may
 * not turn it.
 * @param {HTMLVideoElement} video
 * @param {Source} source
 */
function hasShapeOf({ videoWidth, videoHeight }, { size }) {
  // Browsers differ over pixels that are not square, but leave one side as it is.
  if (!size || size.includes(videoWidth) || size.includes(videoHeight)) return true;
  /** @param {number[]} sides */
  const shape = (sides) => Math.max(...sides) / Math.min(...sides);
  return Math.abs(shape(size) - shape([videoWidth, videoHeight])) < SHAPE_SLACK;
}

/**
 * @param {HTMLVideoElement} video One that has loaded the segment's file.
 * @param {Segment} segment
 * @param {{served: boolean, summary: PageData["summary"], source(key: string): Source}} footage
 */
export function isTheFile(video, { kind, url, source: key }, footage) {
  if (kind === "summary") {
    return Math.abs(video.duration - (footage.summary?.seconds ?? 0)) < SUMMARY_SLACK_SECONDS;
  }
  // The server goes by fingerprints, and a file that was pointed out is known by its bytes.
  if (footage.served || url.startsWith("blob:")) return true;
  const source = footage.source(key);
  return hasLengthOf(video, source) && hasShapeOf(video, source);
}

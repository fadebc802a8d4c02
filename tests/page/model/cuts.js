// Small cuts for the model's tests: one source of 100 s, at 10 frames a second.
import { openCut } from "#page/model/cut-file.js";

export const SOURCE = { key: "a.mp4", name: "a.mp4", duration: 100, frame: 0.1, firstFrame: 0 };

export const span = (start, end, fields = {}) => ({
  source: "a.mp4",
  start_seconds: start,
  end_seconds: end,
  ...fields,
});

export const at = (seconds) => ({ source: "a.mp4", seconds });

export const stroke = (peak, label, fields = {}) =>
  span(peak - 0.5, peak + 0.5, { label, confidence: 0.5, peak_seconds: peak, ...fields });

export const open = (cut) => openCut({ cut: { clips: [], ...cut }, sources: [SOURCE] });

export const withClips = (...ends) => open({ clips: ends.map((pair) => span(...pair)) });

export const ends = (clips) => clips.map((clip) => [clip.start_seconds, clip.end_seconds]);

export const labels = (entries) => entries.map((entry) => entry.label);

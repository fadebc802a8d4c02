// The cut and its edits. An item is a clip or a candidate; `on` says whether it is in the cut.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const sources = new Map(data.sources);
let sourceSeconds = 0;
for (const source of sources.values()) {
  source.offset = sourceSeconds;
  sourceSeconds += source.duration;
}

const place = (clip) => sources.get(clip.source).offset + clip.start_seconds;
const lengthOf = (clip) => (clip.end_seconds - clip.start_seconds) / (clip.speed ?? 1);
const items = loadItems();
const edits = [];
const chosen = () => items.filter((item) => item.on);

// Candidates are woven in by time, so that an added one plays in its place.
function loadItems() {
  const all = [...data.cut.clips, ...data.cut.candidates].map((clip, number) => ({
    clip, still: data.stills[number], on: number < data.cut.clips.length,
  }));
  const waiting = all.filter((item) => !item.on).sort((a, b) => place(b.clip) - place(a.clip));
  const woven = [];
  let renderedAt = 0;
  for (const item of all.filter((item) => item.on)) {
    while (waiting.length && place(waiting.at(-1).clip) < place(item.clip)) woven.push(waiting.pop());
    item.rendered = { at: renderedAt, clip: item.clip };
    renderedAt += lengthOf(item.clip);
    woven.push(item);
  }
  return woven.concat(waiting.reverse());
}

function edit(item, on, changes = {}) {
  edits.push({ item, on: item.on, clip: item.clip });
  Object.assign(item, { on, clip: { ...item.clip, ...changes } });
  showEdit(item);
}

function undo() {
  if (!edits.length) return;
  const { item, on, clip } = edits.pop();
  Object.assign(item, { on, clip });
  showEdit(item);
}

function trim(item, field, seconds) {
  if (!Number.isFinite(seconds)) return showEdit(item);
  const { frame, duration } = sources.get(item.clip.source);
  const step = Math.min(frame, 0.1);
  const [least, most] = field === "start_seconds"
    ? [0, Math.max(0, item.clip.end_seconds - step)]
    : [Math.min(duration, item.clip.start_seconds + step), duration];
  edit(item, item.on, { [field]: Math.floor(Math.min(most, Math.max(least, seconds)) * 1e6 + 0.01) / 1e6 });
}

// A browser saves to its own folder, where a relative source would be lost.
function locate(name) {
  if (location.protocol !== "file:" || !sources.has(name)) return name;
  const url = new URL(sources.get(name).url, location.href);
  try {
    return (url.host && "//" + url.host) + decodeURIComponent(url.pathname).replace(/^\/(?=[A-Za-z]:)/, "");
  } catch {
    return name;
  }
}

function editedCut() {
  const events = data.cut.events.map((event) => ({ ...event }));
  for (const { clip } of new Set(edits.filter((e) => e.clip.label !== e.item.clip.label).map((e) => e.item))) {
    const within = events.filter((event) => event.source === clip.source
      && event.peak_seconds >= clip.start_seconds && event.peak_seconds < clip.end_seconds);
    if (within.length === 1 && clip.label) within[0].label = clip.label;
  }
  const clips = (on) => items.filter((item) => item.on === on).map((item) => item.clip);
  const cut = { format_version: data.cut.format_version, clips: [], ...data.cut };
  Object.assign(cut, { clips: clips(true), candidates: clips(false), events });
  for (const [part, entries] of Object.entries(cut)) {
    if (Array.isArray(entries)) cut[part] = entries.map((entry) => ({ ...entry, source: locate(entry.source) }));
  }
  return cut;
}

function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(editedCut(), null, 1)], { type: "application/json" }));
  link.download = data.fileName;
  link.click();
  byId("saved").textContent = "Saved as " + data.fileName + ". Give that file to “cutdown render”, with -o and a name for the video.";
  byId("saved").hidden = false;
}

// The storyboard, the timeline and the controls.
let selected = null;
let filter = null;

function clock(seconds) {
  const tenths = Math.round(seconds * 10), minutes = Math.floor(tenths / 600);
  const head = minutes >= 60 ? Math.floor(minutes / 60) + ":" + String(minutes % 60).padStart(2, "0") : minutes;
  return head + ":" + (tenths % 600 / 10).toFixed(1).padStart(4, "0");
}

// A clip's own label, or else those of the events within it.
function labelsOf({ clip }) {
  if (clip.label) return [clip.label];
  return data.cut.events.filter((event) => event.source === clip.source
    && event.peak_seconds >= clip.start_seconds && event.peak_seconds < clip.end_seconds).map((event) => event.label);
}

function drawCard(item) {
  const { clip, card } = item;
  const times = clock(clip.start_seconds) + " – " + clock(clip.end_seconds);
  item.labels = labelsOf(item);
  card.querySelector(".times").textContent = times;
  card.querySelector(".length").textContent = lengthOf(clip).toFixed(1) + " s" + (clip.speed ? " at " + clip.speed + "×" : "");
  card.querySelector(".label").textContent = [...new Set(item.labels)].join(", ") || (sources.size > 1 ? sources.get(clip.source).name : "");
  card.querySelector(".toggle").textContent = item.on ? "Drop" : "Add";
  card.querySelector(".toggle").ariaLabel = (item.on ? "Drop " : "Add ") + times;
  card.querySelector(".still").ariaLabel = "Go to " + times;
}

function makeCard(item) {
  const card = item.card = byId("card").content.firstElementChild.cloneNode(true);
  if (item.still) card.querySelector("img").src = "data:image/jpeg;base64," + item.still;
  card.querySelector(".still").onclick = () => { select(item); seekTo(item, !player.paused); };
  card.querySelector(".toggle").onclick = () => edit(item, !item.on);
  drawCard(item);
  byId(item.on ? "chosen" : "others").append(card);
}

function select(item) {
  selected?.card.classList.remove("selected");
  selected = item;
  item.card.classList.add("selected");
  byId("editor").disabled = false;
  byId("editing").textContent = sources.get(item.clip.source).name + ", " + clock(item.clip.start_seconds);
  byId("start").value = Number(item.clip.start_seconds.toFixed(3));
  byId("end").value = Number(item.clip.end_seconds.toFixed(3));
  byId("label").value = item.clip.label ?? "";
  byId("toggle").textContent = item.on ? "Drop" : "Add to the cut";
  if (item.still) player.poster = item.card.querySelector("img").src;
}

function showEdit(item) {
  const list = byId(item.on ? "chosen" : "others");
  if (item.card.parentNode !== list) {
    const next = items.slice(items.indexOf(item) + 1).find((other) => other.on === item.on);
    list.insertBefore(item.card, next?.card ?? null);
  }
  drawCard(item);
  select(item);
  drawTotals();
}

function drawTotals() {
  const clips = chosen(), seconds = clips.reduce((sum, item) => sum + lengthOf(item.clip), 0);
  byId("totals").textContent = clock(seconds) + " of " + clock(sourceSeconds) + " · " + clips.length
    + (clips.length === 1 ? " clip" : " clips") + (edits.length ? " · edited" : "");
  byId("undo").disabled = !edits.length;
  byId("empty").hidden = clips.length > 0;
  byId("preview").disabled = !clips.length;
  byId("others-title").hidden = clips.length === items.length;
  drawFilters(clips);
  drawTimeline();
}

function drawFilters(clips) {
  const counts = new Map(items.flatMap((item) => item.labels).sort().map((label) => [label, 0]));
  const firstShowings = clips.filter((item) => !item.clip.speed);
  for (const label of firstShowings.flatMap((item) => item.labels)) counts.set(label, counts.get(label) + 1);
  if (!counts.has(filter)) filter = null;
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  byId("filters").replaceChildren(...(counts.size ? [[null, total], ...counts] : []).map(([label, count], number) => {
    const button = document.createElement("button");
    button.textContent = (label ?? "All") + " " + count;
    button.setAttribute("aria-pressed", label === filter);
    button.onclick = () => { filter = label; drawTotals(); byId("filters").children[number].focus(); };
    return button;
  }));
  byId("labels").replaceChildren(...[...counts.keys()].map((label) => new Option(label)));
  for (const item of items) item.card.hidden = filter !== null && !item.labels.includes(filter);
}

function drawTimeline() {
  const canvas = byId("curve"), pen = canvas.getContext("2d");
  const width = canvas.width = canvas.clientWidth * devicePixelRatio;
  const height = canvas.height = canvas.clientHeight * devicePixelRatio;
  const x = (source, seconds) => width * (sources.get(source).offset + seconds) / sourceSeconds;
  for (const { source, seconds, scores } of data.cut.importance.filter((curve) => sources.has(curve.source))) {
    pen.beginPath();
    pen.moveTo(x(source, 0), height);
    seconds.forEach((time, at) => pen.lineTo(x(source, time), height * (0.92 - 0.84 * scores[at])));
    pen.lineTo(x(source, sources.get(source).duration), height);
    pen.fillStyle = "#44597a";
    pen.fill();
  }
  for (const { clip, card } of chosen()) {
    const left = x(clip.source, clip.start_seconds), wide = Math.max(1, x(clip.source, clip.end_seconds) - left - 1);
    pen.fillStyle = card.hidden ? "#9aa5b422" : "#ffb54755";
    pen.fillRect(left, 0, wide, height);
    pen.fillStyle = card.hidden ? "#66707d" : "#ffb547";
    pen.fillRect(left, height * 0.93, wide, height);
  }
}

function clickTimeline(event) {
  const box = byId("timeline").getBoundingClientRect();
  const at = Math.max(0, (event.clientX - box.left) / box.width) * sourceSeconds;
  const [name, source] = [...sources].findLast(([, source]) => source.offset <= at);
  const seconds = at - source.offset;
  const item = items.find(({ clip }) => clip.source === name && clip.start_seconds <= seconds && seconds < clip.end_seconds);
  if (item) select(item);
  browse(name, seconds);
}

function step(by) {
  const shown = [...chosen(), ...items.filter((item) => !item.on)].filter((item) => !item.card.hidden);
  const item = shown[Math.min(shown.length - 1, Math.max(0, shown.indexOf(selected) + by))];
  if (!item) return;
  select(item);
  item.card.querySelector(".still").focus();
  seekTo(item, false);
}

function nudge(field, by) {
  trim(selected, field, selected.clip[field] + by);
  browse(selected.clip.source, selected.clip[field]);
}

function trimHere(field) {
  const now = position();
  if (now?.source === selected.clip.source) trim(selected, field, now.seconds);
}

const keys = new Map(Object.entries({
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  enter: () => seekTo(selected, true),
  x: () => edit(selected, !selected.on),
  delete: () => edit(selected, false),
  "[": () => nudge("start_seconds", -0.2),
  "]": () => nudge("start_seconds", 0.2),
  ",": () => nudge("end_seconds", -0.2),
  ".": () => nudge("end_seconds", 0.2),
  l: () => byId("label").select(),
  z: undo,
  s: save,
}));

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase(), target = event.target;
  if (target.matches("input")) return void (["enter", "escape"].includes(key) && target.blur());
  const native = target.matches("video") || (key === "enter" && target.matches("button:not(.selected .still)"));
  const shortcut = (event.ctrlKey || event.metaKey) && !"sz".includes(key);
  if (!keys.has(key) || !selected || native || shortcut) return;
  event.preventDefault();
  keys.get(key)();
});

byId("save").onclick = save;
byId("undo").onclick = undo;
byId("toggle").onclick = () => edit(selected, !selected.on);
byId("start").onchange = (event) => trim(selected, "start_seconds", event.target.valueAsNumber);
byId("end").onchange = (event) => trim(selected, "end_seconds", event.target.valueAsNumber);
byId("label").onchange = (event) => edit(selected, selected.on, { label: event.target.value.trim() || null });
byId("start-here").onclick = () => trimHere("start_seconds");
byId("end-here").onclick = () => trimHere("end_seconds");
byId("preview").onclick = () => preview(chosen()[0]);
byId("play-rendered").onclick = () => { playing = null; show(null, 0, 1, true); };
byId("play-rendered").hidden = !data.rendered;
byId("source-length").textContent = clock(sourceSeconds);
byId("timeline").onclick = (event) => sources.size && clickTimeline(event);
addEventListener("resize", drawTimeline);

items.forEach(makeCard);
drawTotals();
if (items.length) {
  select(chosen()[0] ?? items[0]);
  seekTo(selected, false);
} else if (sources.size) browse([...sources.keys()][0], 0);

// The player shows the rendered video until the cut is edited, and then plays clips from the sources.
const player = byId("player");
const renderedItems = items.filter((item) => item.rendered);
let showing = null; // a source's name, or null for the rendered video
let playing = null; // the item being previewed
let afterLoad = null;
let renderedWorks = Boolean(data.rendered);

function show(source, seconds, speed, play) {
  const url = source === null ? data.rendered : sources.get(source).url;
  const arrive = () => {
    if (Math.abs(player.currentTime - seconds) > 0.02) player.currentTime = seconds;
    player.playbackRate = speed;
    if (play) player.play().catch(() => {});
  };
  showing = source;
  if (player.getAttribute("src") !== url) {
    byId("unplayable").hidden = true;
    afterLoad = arrive;
    player.src = url;
  } else if (player.readyState) arrive();
  else afterLoad = arrive;
  byId("play-rendered").setAttribute("aria-pressed", source === null);
  byId("preview").setAttribute("aria-pressed", playing !== null);
}

function preview(item, play = true) {
  playing = item ?? null;
  if (item) show(item.clip.source, item.clip.start_seconds + 0.001, item.clip.speed ?? 1, play);
}

function seekTo(item, play) {
  if (!renderedWorks || edits.length || !item.rendered) return preview(item, play);
  playing = null;
  show(null, item.rendered.at + 0.001, 1, play);
}

function browse(source, seconds) {
  playing = null;
  show(source, seconds, 1, false);
}

// Where the player is, in the source's own time.
function position() {
  if (showing !== null) return { source: showing, seconds: player.currentTime };
  const { at, clip } = renderedItems.findLast((item) => item.rendered.at <= player.currentTime)?.rendered ?? {};
  return clip && { source: clip.source, seconds: clip.start_seconds + (player.currentTime - at) * (clip.speed ?? 1) };
}

function follow() {
  const now = position();
  if (now) byId("playhead").style.left = 100 * (sources.get(now.source).offset + now.seconds) / sourceSeconds + "%";
  const over = playing && (player.ended || (!player.paused && player.currentTime >= playing.clip.end_seconds - 0.02));
  if (over && player.readyState && !player.seeking) {
    const next = playing.on && items.slice(items.indexOf(playing) + 1).find((item) => item.on);
    if (next) preview(next);
    else player.pause();
  }
}

function followWhilePlaying() {
  follow();
  if (!player.paused) requestAnimationFrame(followWhilePlaying);
}

function cannotPlay() {
  byId("unplayable").hidden = false;
  if (showing === null) renderedWorks = false;
}

player.addEventListener("loadedmetadata", () => (player.videoWidth ? afterLoad?.() : cannotPlay()));
player.addEventListener("error", cannotPlay);
player.addEventListener("play", followWhilePlaying);
player.addEventListener("timeupdate", follow);

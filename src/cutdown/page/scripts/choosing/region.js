// The part of a fixed camera's picture to watch, dragged on a still or moved with the arrows.
import { chooseAgain, choicesOf } from "#page/choosing/choose-again.js";
import { servedSpan } from "#page/media/addresses.js";
import { kindsIn } from "#page/model/made-by.js";
import { clamp } from "#page/model/times.js";
import { byId, followDrag, hasMoved, setText } from "#page/view/dom.js";

/** As shares of the picture. */
const STEP = 0.025;
const LEAST_SIDE = 0.05;
/** @type {Box} */
const FIRST_BOX = [0.25, 0.25, 0.5, 0.5];
const ARROWS = new Map(
  Object.entries({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }),
);

/** @param {Box} box @returns {Box} */
function withinPicture([left, top, ...sides]) {
  const [width, height] = sides.map((side) => clamp(side, LEAST_SIDE, 1));
  return [clamp(left, 0, 1 - width), clamp(top, 0, 1 - height), width, height];
}

/** @param {App} app @returns {() => void} Draws it. */
export function mountRegion(app) {
  const picture = byId("region-picture");
  const still = byId("region-still", HTMLImageElement);
  /** The camera's picture, in pixels. */
  let size = [1, 1];
  /** A box that is still being shaped. @type {Box | undefined} */
  let unsent;

  /** @returns {Box | undefined} */
  function box() {
    const shares = choicesOf(app).region?.map((pixels, at) => pixels / size[at % 2]);
    return unsent ?? /** @type {Box | undefined} */ (shares);
  }

  function draw() {
    const source = fixedCameraIn(app);
    byId("choose-region-row").hidden = !source;
    if (!source?.size) return;
    size = source.size;
    const url = servedSpan("still", { source: source.key, start_seconds: 0, end_seconds: 0 });
    if (still.getAttribute("src") !== url) still.src = url;
    picture.style.setProperty("--shape", `${size[0] / size[1]}`);
    const shown = box();
    const [left, top, width, height] = (shown ?? FIRST_BOX).map((share) => `${100 * share}%`);
    Object.assign(byId("region-box").style, { left, top, width, height });
    byId("region-box").hidden = byId("region-clear").hidden = !shown;
    const hint = picture.matches(":focus-visible") ? "keys" : "pointer";
    setText(byId("region-hint"), byId("region-hint").dataset[hint] ?? "");
  }

  /** @param {Box | undefined} shaped */
  function shape(shaped) {
    unsent = shaped && withinPicture(shaped);
    draw();
  }

  function send() {
    const region = unsent?.map((share, at) => Math.floor(share * size[at % 2]));
    unsent = undefined;
    if (region) chooseAgain(app, { region });
  }

  /** @param {PointerEvent} event */
  function shareAt({ clientX, clientY }) {
    const { x, y, width, height } = picture.getBoundingClientRect();
    return [clamp((clientX - x) / width, 0, 1), clamp((clientY - y) / height, 0, 1)];
  }

  picture.addEventListener("pointerdown", (press) => {
    if (press.button) return;
    const [fromX, fromY] = shareAt(press);
    followDrag(press, {
      move(now) {
        const [x, y] = shareAt(now);
        if (!unsent && !hasMoved(press, now)) return;
        shape([Math.min(x, fromX), Math.min(y, fromY), Math.abs(x - fromX), Math.abs(y - fromY)]);
      },
      end: (completed) => (completed ? send() : shape(undefined)),
    });
  });
  picture.addEventListener("keydown", (event) => {
    const [across, down] = ARROWS.get(event.key)?.map((sign) => sign * STEP) ?? [];
    const [left, top, width, height] = box() ?? FIRST_BOX;
    if (event.key === "Enter") send();
    else if (event.key === "Escape") shape(undefined);
    else if (across === undefined) return;
    else if (event.shiftKey) shape([left, top, width + across, height + down]);
    else shape([left + across, top + down, width, height]);
    event.preventDefault();
    event.stopPropagation(); // elsewhere the arrows move the playhead
  });
  picture.addEventListener("focus", draw);
  picture.addEventListener("blur", () => shape(undefined));
  byId("region-clear").onclick = () => {
    picture.focus();
    chooseAgain(app, { region: null });
  };
  return draw;
}

/**
 * A region makes every video a fixed camera's, so it is offered only where they all are.
 * @param {App} app
 */
function fixedCameraIn(app) {
  const { edit } = app.session;
  const { kind, about } = choicesOf(app);
  const kinds = kindsIn(edit);
  const videos = [...edit.sources.values()].filter((source) => !source.isPhoto);
  const isFixed = kind === "auto" && videos.every(({ key }) => kinds.get(key) === "fixed");
  if (about.length || !(isFixed || kind === "fixed")) return undefined;
  return videos.find(({ size, problem }) => size && !problem);
}

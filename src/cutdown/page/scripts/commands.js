// Everything that a button or a key can do. A button names its command in `data-command`.
import { togglePin } from "#page/model/decisions.js";
import {
  NEW_CLIP_SECONDS,
  addClipFrom,
  moveClip,
  roomAround,
  splitClip,
  trimClip,
} from "#page/model/clips.js";
import { dropClip, dropEvent, restoreClip } from "#page/model/events.js";
import { frameStep, grainOf } from "#page/model/frames.js";
import { eventsPlayedBy, wholeOf } from "#page/model/shown.js";
import { lastFrameOf, sourceOf, startOf } from "#page/model/sources.js";
import { byId } from "#page/view/dom.js";
import { say } from "#page/view/toast.js";

/** While the next clip plays, the key that dropped one puts it back for this long. */
const REGRET_SECONDS = 1;
/** What a key moves an end by, where the end is not bound to frames. */
const FREE_STEP_SECONDS = 0.1;

/** @param {Edit} edit @param {Clip} clip @returns {Outcome} */
function dropping(edit, clip) {
  if (clip.partOf) {
    const events = eventsPlayedBy(edit, clip.partOf);
    const event = events.find(({ pageId }) => pageId === -clip.pageId) ?? events[0];
    return { ...dropEvent(edit, event), note: `Dropped the ${event.label}.` };
  }
  const outcome = dropClip(edit, clip);
  const events = edit.events.length - outcome.edit.events.length;
  const also = events > 1 ? `, with its ${events} ${edit.isTennis ? "strokes" : "events"}` : "";
  return { ...outcome, note: `Dropped clip ${edit.clips.indexOf(clip) + 1}${also}.` };
}

/** @param {App} app @param {Clip} clip */
export function dropOrAdd({ session, player, apply }, clip) {
  const { edit } = session;
  if (edit.candidates.includes(clip)) return apply(restoreClip(edit, clip));
  apply(dropping(edit, clip));
  player.setMode("cut");
}

/**
 * A drop selects the next clip, but the same key again is meant for the clip that has just gone.
 * @param {App} app
 * @returns {Command}
 */
function dropOrPutBack(app) {
  const { session, player } = app;
  /** How the last drop left things. @type {{edit: Edit, clip?: Clip, seconds: number} | undefined} */
  let after;
  function run() {
    const { clip, clipInCut, position } = player;
    const isRegret =
      after?.edit === session.edit &&
      after.clip === clip &&
      Math.abs(position.seconds - after.seconds) < REGRET_SECONDS;
    after = undefined;
    if (isRegret) {
      player.select(session.undo());
      return say("Put back. Delete drops one clip after another.");
    }
    if (clip) dropOrAdd(app, clip);
    if (clipInCut)
      after = { edit: session.edit, clip: player.clip, seconds: player.position.seconds };
  }
  // Once the user has been to another clip, the key is meant for whichever is selected.
  player.changed.listen(() => {
    if (player.clip !== after?.clip) after = undefined;
  });
  return { run };
}

/** @param {App} app @returns {Record<string, Command>} */
export function editingCommands(app) {
  const { session, player, footage, apply } = app;
  /**
   * The clip that Start here has just made, whose end is still to be chosen.
   * @type {number | undefined}
   */
  let unfinished;

  const canSee = () => session.edit.sources.size > 0 && !!footage.segmentAt(player.position);

  /** @param {Edge} edge */
  function mark(edge) {
    const { edit } = session;
    const { position } = player;
    const begun = edit.clips.find(
      (clip) =>
        clip.pageId === unfinished &&
        clip.source === position.source &&
        clip.start_seconds < position.seconds,
    );
    const selected = player.clipInCut && wholeOf(player.clipInCut);
    // An end that is marked in the very next clip is still meant for the new one.
    const endsBegun =
      edge === "end_seconds" &&
      begun &&
      (!selected || selected.start_seconds <= roomAround(edit, begun).end_seconds);
    const clip = endsBegun ? begun : selected;
    const outcome = clip
      ? trimClip(edit, clip, edge, position.seconds)
      : addClipFrom(edit, position, edge);
    const begins = !clip && edge === "start_seconds" && outcome.edit !== edit;
    unfinished = begins ? outcome.show : undefined;
    if (begins) outcome.note = "New clip. Go to where it should end, and choose End here.";
    // A playhead that is running is left to run.
    apply(player.shuttle ? { ...outcome, show: undefined } : outcome);
    if (begins) player.setMode("source");
  }

  function add() {
    if (player.clipInCut) {
      return say(
        `Click the timeline where the new ${NEW_CLIP_SECONDS} s clip should start, or drag across it.`,
      );
    }
    if (player.clip) return dropOrAdd(app, player.clip);
    apply(addClipFrom(session.edit, player.position, "start_seconds"));
  }

  /** @param {(clip: Clip) => unknown} run @returns {Command} */
  const onClip = (run) => ({
    run: () => player.clipInCut && run(wholeOf(player.clipInCut)),
    enabled: () => player.clipInCut !== undefined,
  });

  /** @param {"before" | "after"} side @returns {Command} */
  function move(side) {
    /** @param {Clip} clip */
    function beside(clip) {
      const listed = [...new Set(session.playlist.map(wholeOf))];
      return listed[listed.indexOf(wholeOf(clip)) + (side === "after" ? 1 : -1)];
    }
    return {
      ...onClip((clip) => apply(moveClip(session.edit, clip, side, beside(clip)))),
      enabled: () => !!player.clipInCut && !!beside(player.clipInCut),
    };
  }

  /**
   * Move one end of the clip by a frame, and show that end.
   * @param {Edge} edge
   * @param {number} direction
   */
  const nudge = (edge, direction) =>
    onClip((clip) => {
      const source = sourceOf(session.edit, clip);
      const isFree = grainOf(source) !== source;
      const step = isFree
        ? direction * FREE_STEP_SECONDS
        : frameStep(source, clip[edge], direction);
      apply(trimClip(session.edit, clip, edge, clip[edge] + step));
      showEdge(app, edge);
    });

  return {
    add: { run: add, enabled: () => canSee() || (!!player.clip && !player.clipInCut) },
    startHere: { run: () => mark("start_seconds"), enabled: canSee },
    endHere: { run: () => mark("end_seconds"), enabled: canSee },
    split: onClip((clip) => apply(splitClip(session.edit, clip, player.position.seconds))),
    drop: onClip(() => player.clipInCut && dropOrAdd(app, player.clipInCut)),
    dropOrAdd: dropOrPutBack(app),
    pin: onClip((clip) => apply(togglePin(session.edit, clip))),
    earlier: move("before"),
    later: move("after"),
    startEarlier: nudge("start_seconds", -1),
    startLater: nudge("start_seconds", 1),
    endEarlier: nudge("end_seconds", -1),
    endLater: nudge("end_seconds", 1),
    undo: { run: () => player.select(session.undo()), enabled: () => session.canUndo },
    redo: { run: () => player.select(session.redo()), enabled: () => session.canRedo },
  };
}

/**
 * Go to the selected clip's first or last frame.
 * @param {App} app
 * @param {Edge} edge
 */
export function showEdge({ session, player }, edge) {
  const clip = player.clipInCut;
  if (!clip) return;
  player.goToClip(clip, edge === "start_seconds" ? startOf(clip) : lastFrameOf(session.edit, clip));
}

/** @param {App} app @returns {Record<string, Command>} */
export function playingCommands({ session, player, footage }) {
  const hasSources = () => session.edit.sources.size > 0;
  const hasClips = () => session.playlist.length > 0;
  const canPlay = () =>
    [...session.edit.sources.keys()].some((key) => footage.kindOf(key) !== "nothing");
  /** @param {number} direction */
  function stepFrame(direction) {
    const { position } = player;
    player.step(frameStep(sourceOf(session.edit, position), position.seconds, direction));
  }
  /** @param {number} index */
  const goTo = (index) => player.goToClip(/** @type {Clip} */ (session.playlist.at(index)));
  return {
    play: { run: () => player.toggle(), enabled: canPlay },
    forward: { run: () => player.accelerate(1), enabled: canPlay },
    backward: { run: () => player.accelerate(-1), enabled: canPlay },
    pause: { run: () => player.pause() },
    frameBack: { run: () => stepFrame(-1), enabled: canPlay },
    frameOn: { run: () => stepFrame(1), enabled: canPlay },
    secondBack: { run: () => player.step(-1), enabled: hasSources },
    secondOn: { run: () => player.step(1), enabled: hasSources },
    previous: { run: () => player.skipClip(-1), enabled: hasClips },
    next: { run: () => player.skipClip(1), enabled: hasClips },
    first: { run: () => goTo(0), enabled: hasClips },
    last: { run: () => goTo(-1), enabled: hasClips },
    fullScreen: {
      run: () =>
        document.fullscreenElement ? document.exitFullscreen() : byId("stage").requestFullscreen(),
      enabled: () => document.fullscreenEnabled,
    },
    playCut: { run: () => player.setMode("cut"), enabled: hasClips },
    playSource: {
      run: () => player.setMode("source"),
      enabled: () =>
        hasSources() && ["source", "preview"].includes(footage.kindOf(player.position.source)),
    },
  };
}

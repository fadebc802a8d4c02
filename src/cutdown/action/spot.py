"""From a long video, or several, to the `Cut` of the actions."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path

from cutdown.action import tennis
from cutdown.action.events import Found, find_events
from cutdown.action.options import Players, SpotOptions
from cutdown.action.recognizer import Recognizer, load_recognizer
from cutdown.action.reel import Reel
from cutdown.action.segments import clips_in_files, events_in_files
from cutdown.core.cut import Clip, Cut, Event, Importance
from cutdown.core.errors import UsageError
from cutdown.core.files import PathLike
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.core.rallies import find_rallies
from cutdown.core.report import counted
from cutdown.core.timespec import clock
from cutdown.measure.analysis import Analysis, Resources
from cutdown.models.runtime import Device
from cutdown.video.collection import as_paths, open_in_filmed_order
from cutdown.video.opening import Video, describe, open_video
from cutdown.video.recordings import find_recordings
from cutdown.video.seam_entries import seams_of

log = logging.getLogger(__name__)

_SPIKE_SECONDS = 0.4
"""How far each event's spike in the score curve reaches each way."""
_MOST_NAMED_RALLIES = 10


def spot(
    video: PathLike | Iterable[PathLike],
    *,
    model: PathLike | None = None,
    only: Iterable[str] | str = (),
    left_handed: bool = False,
    player: Players = "near",
    rallies: bool = False,
    length: str | float | None = None,
    slow: bool = False,
    device: Device = "auto",
    cache: bool = True,
    progress: ProgressCallback | None = None,
) -> Cut:
    """Find and name each action in a video. Nothing is written.

    Args:
        video: The video file. A folder, a pattern or several files make one reel, in the order
            filmed.
        model: A file from `train`. By default, the shipped model of tennis strokes.
        only: The labels to keep. By default, all.
        left_handed: Whether the player is known to be left-handed; with "both", the near one.
            Otherwise each player's hand is inferred over the whole video.
        player: Whom to follow: "near", "far", "both", "left" or "right".
        rallies: Whether to keep whole exchanges, not single actions.
        length: Fit the surest into a share, such as "15%", or a time, such as "90s".
        slow: Whether each action is replayed at half speed.
        device: Where networks run.
        cache: Whether features from earlier runs are read.
        progress: Told of each stage's progress. It cancels by returning False.

    Returns:
        A cut whose `events` are the actions, and whose `clips` are their reel. Those that may not
        be real are its `doubtful_events`.
    """
    options = SpotOptions.parse(
        model=model,
        only=only,
        left_handed=left_handed,
        player=player,
        rallies=rallies,
        length=length,
        slow=slow,
    )
    with reporting(progress):
        return make_reel(video, options, Resources(device, cache))


def check_model(options: SpotOptions) -> None:
    """Refuse a model that cannot be read or cannot do what is asked, before a batch begins."""
    _wanted_labels(load_recognizer(options.model), options)


def make_reel(
    sources: PathLike | Iterable[PathLike], options: SpotOptions, resources: Resources
) -> Cut:
    """As `spot`, from options that are already checked."""
    recognizer = load_recognizer(options.model, resources.device)
    wanted = _wanted_labels(recognizer, options)
    recordings = _open_recordings(as_paths(sources), resources)
    found, doubtful = [], []
    for video in recordings.values():
        own = find_events(
            Analysis(video, resources), recognizer, options.player, options.left_handed
        )
        _report_unseen(video, own, options.player)
        found += own.events
        doubtful += [event for event in own.doubtful if event.label in wanted]
    clips, passed_over = _choose_clips(list(recordings.values()), found, wanted, options)

    in_files = events_in_files(found, recordings)
    events = [event for event in in_files if event.label in wanted]
    files = [part.video for video in recordings.values() for part in video.parts]
    return Cut(
        clips=clips_in_files(clips, recordings),
        sources=[describe(file) for file in files],
        importance=[_curve(file, events) for file in files],
        candidates=clips_in_files(passed_over, recordings),
        events=events,
        other_events=[event for event in in_files if event.label not in wanted],
        doubtful_events=events_in_files(doubtful, recordings),
        seams=[seam for video in recordings.values() for seam in seams_of(video)],
    )


def reel_again(cut: Cut, options: SpotOptions) -> Cut:
    """With new clips for the events that it has now, which a person may have put right.

    No model is read. `rallies`, `length` and `slow` apply; the labels stay those of `cut.events`.
    """
    videos = [open_video(info.source) for info in cut.sources]
    order = {video.source.path: number for number, video in enumerate(videos)}
    found = [*cut.events, *cut.other_events]
    found.sort(key=lambda event: (order[event.source], event.peak_seconds))
    wanted = {event.label for event in cut.events}
    clips, passed_over = _choose_clips(videos, found, wanted, options)
    return replace(cut, clips=clips, candidates=passed_over)


def _open_recordings(paths: list[Path], resources: Resources) -> dict[Path, Video]:
    """Files that a camera split are read as one, so that a stroke at their seam is whole."""
    if len(paths) == 1 and paths[0].is_file():
        files = [open_video(paths[0], cache=resources.cache, photos=False)]
    else:
        files = open_in_filmed_order(paths, cache=resources.cache)
    for file in files:
        file.source.require_picture()
    if len(files) > 1:
        recordings = find_recordings(files, cache=resources.cache)
        recordings.report()
        files = recordings.videos
    return {video.source.path: video for video in files}


def _report_unseen(video: Video, found: Found, asked: Players) -> None:
    path = video.source.path
    for player in found.unseen:
        log.warning("%s: no %s player could be followed", path, player)
    if asked == "both" and found.events:
        for player in {"near", "far"} - {*found.unseen, *(each.player for each in found.events)}:
            log.warning("%s: no action of the %s player could be seen", path, player)
    if found.without_far_player:
        starts = [clock(rally.start_seconds) for rally in found.without_far_player]
        named = ", ".join(starts[:_MOST_NAMED_RALLIES])
        if len(starts) > _MOST_NAMED_RALLIES:
            named += " and later"
        message = "%s: the far player was lost for %s (at %s), so their strokes there are missing"
        log.warning(message, path, counted(len(starts), "exchange"), named)


def _choose_clips(
    videos: list[Video], found: list[Event], wanted: set[str], options: SpotOptions
) -> tuple[list[Clip], list[Clip]]:
    """Those of the reel, and one for each play that `length` has no room for."""
    if options.rallies:
        plays = [list(rally.events) for rally in find_rallies(found)]
    else:
        plays = [[event] for event in found]
    plays = [play for play in plays if any(event.label in wanted for event in play)]
    reel = Reel(videos, plays, rallies=options.rallies, slow=options.slow)
    if not options.length:
        return reel.clips(plays), []
    # A time may exceed the videos' own, as replays add to it.
    whole_seconds = sum(video.index.duration_seconds for video in videos)
    budget_seconds = options.length.seconds or options.length.of(whole_seconds)
    chosen, clips = reel.within(budget_seconds)
    if plays and not clips:
        events = (event for play in plays for event in play if event.label in wanted)
        surest = max(events, key=lambda event: event.confidence)
        clips = [reel.around_peak(surest, budget_seconds)]
        what = "rally" if options.rallies else "action"
        message = "%s: `length` has no room for a whole %s, so one is cut short"
        log.warning(message, surest.source, what)
    taken = {id(play) for play in chosen}
    return clips, [reel.clips([play])[0] for play in plays if id(play) not in taken]


def _wanted_labels(recognizer: Recognizer, options: SpotOptions) -> set[str]:
    """Asking for a side, such as "backhand_side", keeps every stroke on that side."""

    def loosely(label: str) -> str:
        return " ".join(label.casefold().replace("_", " ").replace("-", " ").split())

    if recognizer.window_seconds is None:
        raise UsageError(
            f"{options.model}: can only classify clips; train with the default `preset` to spot"
        )
    recognizer.features.check_player(options.player, options.left_handed, options.model)
    labels = recognizer.labels
    meanings = {label: {label} for label in labels}
    if tennis.knows_both_sides(labels):
        for side in tennis.SIDES:
            meanings[side] = {side, *compress(labels, tennis.on_side(side, labels))}
    known = {loosely(name): name for name in meanings}
    wanted: set[str] = set()
    for label in options.only:
        if loosely(label) not in known:
            raise UsageError(f"`only` {label!r} is not a label; use {', '.join(meanings)}")
        wanted |= meanings[known[loosely(label)]]
    return wanted or set(meanings)


def _curve(file: Video, events: list[Event]) -> Importance:
    """A spike of each event's confidence."""
    path, points = file.source.path, []
    for event in (event for event in events if event.source == path):
        for offset, score in ((-_SPIKE_SECONDS, 0), (0, event.confidence), (_SPIKE_SECONDS, 0)):
            if 0 <= (seconds := event.peak_seconds + offset) <= file.index.duration_seconds:
                points.append((round(seconds, 3), score))
    points.sort()
    return Importance(path, [at for at, _ in points], [score for _, score in points])

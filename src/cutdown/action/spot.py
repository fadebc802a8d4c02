"""From a long video to the `Cut` of its actions."""

import math
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from cutdown.action.events import find_events
from cutdown.action.options import SpotOptions
from cutdown.action.recognizer import Recognizer, load_recognizer
from cutdown.action.reel import Reel, into_rallies
from cutdown.action.tracks import STEPS
from cutdown.cut import Cut, Event, Importance
from cutdown.errors import UsageError
from cutdown.files import PathLike
from cutdown.measure.analysis import Resources
from cutdown.measure.sampling import frames_every
from cutdown.models.runtime import Device
from cutdown.pose.liveliness import lively
from cutdown.pose.tracking import Player
from cutdown.threads import cores, pool
from cutdown.timespec import Span
from cutdown.video.opening import Video, describe, open_video

_PART_SECONDS = 300
"""A long video is worked through in parts, which keeps memory flat and lets cores share it."""
_OVERLAP_WINDOWS = 4
_MOST_PARTS_AT_ONCE, _MOST_PIXELS_AT_ONCE = 4, 9_000_000


def spot(
    video: PathLike,
    *,
    model: PathLike | None = None,
    only: Iterable[str] | str = (),
    left_handed: bool = False,
    player: Player = "near",
    rallies: bool = False,
    length: str | float | None = None,
    slow: bool = False,
    device: Device = "auto",
    cache: bool = True,
) -> Cut:
    """Find and name each action, by default tennis strokes. `clips` is their reel."""
    options = SpotOptions.parse(
        model=model,
        only=only,
        left_handed=left_handed,
        player=player,
        rallies=rallies,
        length=length,
        slow=slow,
    )
    return make_reel(video, options, Resources(device, cache))


def check_model(options: SpotOptions) -> None:
    """Refuse a model that cannot be read, or a label that it lacks, before a batch begins."""
    known_labels(load_recognizer(options.model), options.only)


def make_reel(source: PathLike, options: SpotOptions, resources: Resources) -> Cut:
    """As `spot`, from options that are already checked."""
    recognizer = load_recognizer(options.model, resources.device)
    wanted = known_labels(recognizer, options.only)
    rallies, length, slow = options.rallies, options.length, options.slow
    opened = open_video(source)
    player = "near" if options.player == "both" else options.player
    found = _all_events(
        opened, recognizer, options.left_handed, player, resources.device, resources.cache
    )
    events = [event for event in found if event.label in wanted]
    passages = into_rallies(found) if rallies else [[event] for event in events]
    passages = [passage for passage in passages if any(event.label in wanted for event in passage)]
    reel = Reel(opened, passages, rallies=rallies, slow=slow)
    duration = opened.index.duration_seconds
    budget = math.inf if length is None else length.seconds or length.of(duration)
    chosen = passages if length is None else reel.best_within(budget)
    clips = reel.clips(chosen)
    if events and not clips:
        clips = [reel.around_peak(max(events, key=lambda event: event.confidence), budget)]
    taken = {id(passage) for passage in chosen}
    passed_over = [reel.clips([passage])[0] for passage in passages if id(passage) not in taken]
    return Cut(clips, [describe(opened)], [_curve(opened, events)], passed_over, events)


def known_labels(recognizer: Recognizer, only: Iterable[str] | str) -> set[str]:
    def loosely(label: str) -> str:
        return " ".join(label.casefold().replace("_", " ").replace("-", " ").split())

    known = {loosely(label): label for label in recognizer.labels}
    asked = [only] if isinstance(only, str) else list(only)
    for label in asked:
        if loosely(label) not in known:
            raise UsageError(f"`only` {label!r} is not a label; use {', '.join(recognizer.labels)}")
    return {known[loosely(label)] for label in asked} or set(recognizer.labels)


def _all_events(
    video: Video,
    recognizer: Recognizer,
    left_handed: bool,
    player: Player,
    device: Device,
    cache: bool,
) -> list[Event]:
    assert recognizer.window_seconds
    recognizer.senses.load_models(device)
    index, window = video.index, recognizer.window_seconds
    frames = frames_every(index, min(0.5, max(0.1, round(window / STEPS, 1))))
    seconds = index.seconds[frames]

    def search(part: Span) -> list[Event]:
        overlap = _OVERLAP_WINDOWS * window
        own = frames[slice(*seconds.searchsorted((part[0] - overlap, part[1] + overlap)))]
        own = lively(video, own, cache=cache) if len(own) else own
        tracks = recognizer.senses.read(video, own, player, device, cache) if len(own) else []
        events = (
            e for t in tracks for e in find_events(recognizer, t, video.source.path, left_handed)
        )
        # Parts overlap, and a peak on the border may fall a little differently in each.
        return [e for e in events if part[0] - window / 4 <= e.peak_seconds < part[1] + window / 4]

    # The parts depend on the video alone, so the result does not depend on the machine.
    count = -(-int(index.duration_seconds + 1) // _PART_SECONDS)
    bounds = np.linspace(0, index.duration_seconds, count + count % 2 * (count > 1) + 1).tolist()
    events: list[Event] = []
    by_memory = min(max(1, _MOST_PIXELS_AT_ONCE // video.pixels_per_frame), video.most_readers)
    with pool(min(len(bounds) - 1, cores(), _MOST_PARTS_AT_ONCE, by_memory)) as workers:
        for part in workers.map(search, pairwise(bounds)):
            last = events[-1].peak_seconds if events else -math.inf
            events += [event for event in part if event.peak_seconds > last + window / 2]
    return events


def _curve(video: Video, events: list[Event]) -> Importance:
    """A spike of each event's confidence."""
    points = sorted(
        (round(time, 3), score)
        for event in events
        for time, score in (
            (event.peak_seconds - 0.4, 0),
            (event.peak_seconds, event.confidence),
            (event.peak_seconds + 0.4, 0),
        )
        if 0 <= time <= video.index.duration_seconds
    )
    return Importance(
        video.source.path, [time for time, _ in points], [score for _, score in points]
    )

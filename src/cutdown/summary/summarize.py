"""From videos to the `Cut` of their summary."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from cutdown.arrays import spread
from cutdown.cut import Clip, Cut, Importance
from cutdown.errors import UsageError
from cutdown.files import PathLike
from cutdown.measure.analysis import Resources
from cutdown.measure.appearance import read_samples
from cutdown.measure.loudness import read_power
from cutdown.measure.sampling import sample_frames
from cutdown.models.runtime import Device, providers
from cutdown.summary.coverage import Likeness
from cutdown.summary.draft import FULL, Draft, Pick
from cutdown.summary.editor import edit, runners_up
from cutdown.summary.footage import Footage
from cutdown.summary.inspector import Inspector
from cutdown.summary.methods import Method, MethodName, load_method
from cutdown.summary.options import SummaryOptions
from cutdown.summary.still_camera import stillness
from cutdown.timespec import Length, Span, clock, merge, parse_spans, total_seconds
from cutdown.video.collection import open_in_filmed_order
from cutdown.video.edges import as_stored, can_copy, within_budget
from cutdown.video.opening import Video, describe, report_unreadable

_MOST_CURVE_POINTS = 2000
_MOST_RUNNERS_UP = 16


def summarize(
    videos: PathLike | Iterable[PathLike],
    *,
    length: str | float | None = None,
    method: MethodName = "auto",
    model: PathLike | None = None,
    keep: Iterable[str | Span] = (),
    skip: Iterable[str | Span] = (),
    device: Device = "auto",
    cache: bool = True,
) -> Cut:
    """Choose the part of a video worth watching. Several, or a folder, make one joined summary.

    `length` is a share ("15%"), a time ("90s", "1:30") or seconds. `keep` and `skip` are spans
    ("1:20-1:35", or pairs of seconds); over joined videos, their clock runs through all of them.
    """
    wanted = Length.parse(length)
    kept = parse_spans(keep, "--keep")
    skipped = parse_spans(skip, "--skip")
    providers(device)
    scorer = load_method(method, model, device)
    return summarize_videos(
        open_in_filmed_order(videos), scorer, wanted, kept, skipped, device=device, cache=cache
    )


def make_summary(sources: list[Path], options: SummaryOptions, resources: Resources) -> Cut:
    """`summarize`, for options that are already checked."""
    return summarize_videos(
        open_in_filmed_order(sources),
        load_method(options.method, options.model, resources.device),
        options.length or Length(),
        merge(span[1:] for span in options.keep),
        merge(span[1:] for span in options.skip),
        device=resources.device,
        cache=resources.cache,
    )


def summarize_videos(
    videos: list[Video],
    method: Method,
    length: Length,
    keep: list[Span],
    skip: list[Span],
    *,
    device: Device = "auto",
    cache: bool = True,
) -> Cut:
    duration = sum(video.index.duration_seconds for video in videos)
    budget = length.of(duration)
    _check_spans(keep, skip, duration, budget)
    footage, offset = [], 0.0
    for video in videos:
        samples = read_samples(
            video, sample_frames(video, duration), method.backbone, device=device, cache=cache
        )
        lost = [
            t
            for t in samples.damaged.tolist()
            if not any(a <= t < b for a, b in video.index.unreadable)
        ]
        report_unreadable(video.source.path, merge(((t, t + 1) for t in lost), 2))
        still, power = stillness(samples), read_power(video, cache=cache)
        weights = method.weigh(samples, still, power, budget / duration)
        own = video.index.duration_seconds
        footage.append(
            Footage(
                video,
                samples,
                still,
                power,
                weights,
                _within(keep, offset, own),
                _within(skip, offset, own),
            )
        )
        offset += own
    top = max(float(f.weights.max()) for f in footage)
    if budget >= duration and not skip:
        chosen = [
            Pick(f, float(f.video.index.seconds[0]), f.video.index.duration_seconds)
            for f in footage
        ]
        others = []
    else:
        draft = _best_draft(footage, budget, duration, method.coverage_weight, cache)
        chosen = draft.picks()
        others = runners_up(draft, min(_MOST_RUNNERS_UP, max(3, len(chosen))))
    others.sort(key=lambda pick: (footage.index(pick.footage), pick.start))
    return Cut(
        clips=within_budget([_clip(pick, top) for pick in chosen], budget),
        sources=[describe(video) for video in videos],
        importance=[_curve(f, top) for f in footage],
        candidates=[_clip(pick, top) for pick in others],
    )


def _best_draft(
    footage: list[Footage], budget: float, duration: float, coverage_weight: float, cache: bool
) -> Draft:
    """The edit whose packets can be copied, unless a free one is visibly better."""
    likeness = Likeness(footage)
    with Inspector(footage, budget / duration, cache=cache) as inspector:

        def edited(copy: bool) -> Draft:
            draft = Draft(footage, likeness, inspector, budget, coverage_weight, copy)
            edit(draft)
            return draft

        videos = [f.video for f in footage]
        if not all(map(can_copy, videos)) or len({v.source.packet_format for v in videos}) > 1:
            return edited(copy=False)
        copied = edited(copy=True)
        if (
            not (copied.lowered or inspector.thorough)
            and all(map(_sampled_at_clean_starts, footage))
            and (copied.room <= (1 - FULL) * budget or copied.unshown_share() < 1 - FULL)
        ):
            return copied  # a free edit would know nothing more
        free = edited(copy=False)
    full_enough = copied.room <= max((1 - FULL) * budget, free.room + 0.01 * budget)
    # Re-encoding a large video costs a user more, so it must gain more.
    good_enough = copied.quality() >= (0.9 if inspector.thorough else 0.8) * free.quality()
    return copied if full_enough and good_enough and copied.lowered <= free.lowered else free


def _sampled_at_clean_starts(footage: Footage) -> bool:
    index = footage.video.index
    return bool(np.isin(footage.samples.seconds, index.seconds[index.clean_starts]).mean() > 0.8)


def _check_spans(keep: list[Span], skip: list[Span], duration: float, budget: float) -> None:
    for start, end in keep:
        named = f"--keep {clock(start)}-{clock(end)}"
        if start >= duration:
            raise UsageError(f"{named} starts after the video ends, at {clock(duration)}")
        if any(low < end and high > start for low, high in skip):
            raise UsageError(f"{named} overlaps a --skip")
    if (kept := total_seconds(_within(keep, 0, duration))) > budget + 1e-6:
        raise UsageError(
            f"--keep asks for {kept:g} s, more than the budget of {budget:.1f} s; raise --length"
        )
    if total_seconds(_within(skip, 0, duration)) >= duration - 1e-3:
        raise UsageError("--skip leaves nothing to summarize")


def _within(spans: list[Span], offset: float, duration: float) -> list[Span]:
    moved = ((max(0, start - offset), min(duration, end - offset)) for start, end in spans)
    return [(start, end) for start, end in moved if end > start]


def _clip(pick: Pick, top: float) -> Clip:
    footage, start, end = pick
    score = round(footage.worth(start, end) / top, 3)
    return Clip(footage.video.source.path, as_stored(start), as_stored(end), score)


def _curve(footage: Footage, top: float) -> Importance:
    points = spread(len(footage.weights), _MOST_CURVE_POINTS)
    seconds, scores = footage.samples.seconds[points], footage.weights[points] / top
    return Importance(
        footage.video.source.path, seconds.round(3).tolist(), scores.round(3).tolist()
    )

"""How an album's photos enter a summary's choice, and how they leave it as clips."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from cutdown.core.cut import Clip, Cut, Importance
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.report import counted, listed
from cutdown.core.threads import map_threads
from cutdown.editor.moment import Moment
from cutdown.measure.analysis import Analysis
from cutdown.photos.album import Album, best_of
from cutdown.photos.bursts import Burst
from cutdown.photos.looks import Photo
from cutdown.photos.move import move_in
from cutdown.summary.choice import Assignment, Choice
from cutdown.summary.options import SummaryOptions
from cutdown.summary.spans import FileSpan, file_named
from cutdown.video.collection import kinds_in_words
from cutdown.video.opening import Video, describe
from cutdown.video.photo.showing import FRAME_RATE, MOST_SECONDS, photo_index

log = logging.getLogger(__name__)

Sourced = TypeVar("Sourced", Clip, Moment)


@dataclass(frozen=True)
class Offer:
    """What is put before the editor, once the user's wishes about photos are met."""

    album: Album
    videos: list[Video]
    """Without the clips of Live Photos."""
    photos: Mapping[Path, Photo]
    """One for each burst, as long as it is to be shown."""
    bursts: Mapping[Path, Burst]
    """What each of those stands for."""
    keep: Sequence[FileSpan]
    skip: Sequence[FileSpan]
    """The user's spans, as far as they concern what is offered."""

    def among(self, recordings: Mapping[Path, Analysis]) -> dict[Path, Analysis]:
        """With the videos' recordings, in the order taken."""
        if not self.album.photos:
            return dict(recordings)
        every = {**recordings, **self.photos}
        if not every:
            raise UsageError("`skip` leaves nothing to summarize")
        return {path: every[path] for path in self.album.starts if path in every}


class DamagedBursts(Exception):
    """No photo of some chosen bursts can be decoded, so the choice has to be made again."""

    def __init__(self, paths: Collection[Path]) -> None:
        self.paths = paths


def offer_of(
    album: Album, files: Sequence[Video], options: SummaryOptions, shown_seconds: float
) -> Offer:
    """A kept photo stands for its burst and its clip. A skipped one takes them with it."""
    videos = [file for file in files if not file.source.is_photo]
    if not (videos or album.photos):
        raise CutdownError("no photo could be read")
    if not album.photos:
        return Offer(album, videos, {}, {}, options.keep, options.skip)
    paths = [file.source.path for file in files]
    keep = {span: file_named(span, paths, "`keep`") for span in options.keep}
    skip = {span: file_named(span, paths, "`skip`") for span in options.skip}
    kept = {
        path: shown_seconds if span.is_whole_file else span.end - span.start
        for span, path in keep.items()
        if path and path in album.photos
    }
    if both := [path for path in skip.values() if path in kept]:
        raise UsageError(f"`keep` and `skip` both name {both[0]}")
    kept_clips = album.live_clips.keys() & keep.values()
    unwanted_clips = album.live_clips.keys() - kept_clips
    shown_as_clips = [path for clip in kept_clips for path in album.live_clips[clip]]
    settled = {*kept, *skip.values(), *shown_as_clips}
    bursts = {
        burst[0].path: burst
        for burst in album.bursts
        if settled.isdisjoint(photo.path for photo in burst)
    }
    bursts |= {path: [album.photos[path]] for path in kept}
    photos = {path: _lasting(bursts[path][0], kept.get(path, shown_seconds)) for path in bursts}
    videos = [video for video in videos if video.source.path not in unwanted_clips]
    of_videos = {None, *(video.source.path for video in videos)}  # None names no file
    return Offer(
        album,
        videos,
        photos,
        bursts,
        keep=[
            *(span for span, path in keep.items() if path in of_videos),
            *(FileSpan(str(path), 0, photos[path].duration_seconds) for path in kept),
        ],
        skip=[span for span, path in skip.items() if path in of_videos],
    )


def _lasting(photo: Photo, seconds: float) -> Photo:
    index = photo_index(min(max(seconds, 1 / FRAME_RATE), MOST_SECONDS))
    return replace(photo, video=replace(photo.video, index=index))


def with_best_of_bursts(
    offer: Offer, assigned: Assignment, choice: Choice
) -> tuple[Assignment, Choice]:
    """Each chosen burst's best takes the place of its likeliest. Only these are decoded whole."""
    selection = choice.selection
    chosen = list(dict.fromkeys(c.source for c in selection.clips if c.source in offer.bursts))
    bursts = [offer.bursts[path] for path in chosen]
    best = dict(zip(chosen, map_threads(best_of, bursts, offer.album.most_decoders), strict=True))
    if lost := [photo.path for path in chosen if not best[path] for photo in offer.bursts[path]]:
        raise DamagedBursts(lost)
    better = {
        path: _lasting(photo, offer.photos[path].duration_seconds)
        for path, photo in best.items()
        if photo and photo.path != path
    }

    def moved(entries: Sequence[Sourced]) -> list[Sourced]:
        return [
            replace(own, source=better[own.source].path) if own.source in better else own
            for own in entries
        ]

    selection = selection._replace(clips=moved(selection.clips), moments=moved(selection.moments))
    choice = choice._replace(selection=selection, moments=moved(choice.moments))
    return assigned.exchanging(better), choice


def with_photos(cut: Cut, offer: Offer) -> Cut:
    """With a move for each photo that is shown, and with every photo among the sources."""
    album = offer.album
    if not album.photos:
        return cut

    def moving(clip: Clip) -> Clip:
        if photo := album.photos.get(clip.source):
            return replace(clip, focus=move_in(photo.video, clip.end_seconds, cache=photo.cache))
        return clip

    def is_undamaged(clip: Clip) -> bool:
        return clip.source not in album.photos or bool(best_of([album.photos[clip.source]]))

    def at_one_point(curve: Importance) -> Importance:
        return replace(curve, seconds=curve.seconds[:1], scores=curve.scores[:1])

    # A photo can be shown for longer than the editor was told, and others may take its place.
    sources = {info.source: info for info in cut.sources}
    sources |= {path: describe(photo.video) for path, photo in album.photos.items()}
    ranks = {path: rank for rank, path in enumerate(album.starts)}
    _report(offer, cut)
    return replace(
        cut,
        clips=list(map_threads(moving, cut.clips, album.most_decoders)),
        candidates=[moving(clip) for clip in cut.candidates if is_undamaged(clip)],
        sources=sorted(sources.values(), key=lambda info: ranks[info.source]),
        importance=[
            at_one_point(curve) if curve.source in album.photos else curve
            for curve in cut.importance
        ],
    )


def _report(offer: Offer, cut: Cut) -> None:
    album, shown = offer.album, {clip.source for clip in cut.clips}
    by_kind: dict[str, list[Path]] = {}
    for path, kind in album.for_reading.items():
        if path not in shown:
            by_kind.setdefault(kind, []).append(path)
    if by_kind:
        log.warning("Left out %s; `keep` takes one by name.", kinds_in_words(by_kind))
    counts = {
        "near repeat": sum(len(burst) - 1 for burst in album.bursts),
        "Live Photo clip": len(album.live_clips.keys() - {own.source.path for own in offer.videos}),
    }
    passed = [counted(count, name) for name, count in counts.items() if count]
    share = f"{len(shown & album.photos.keys()):,} of {counted(len(album.photos), 'photo')}"
    log.info("Chose %s%s.", share, f", and passed over {listed(passed)}" if passed else "")

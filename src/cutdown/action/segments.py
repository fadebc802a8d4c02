"""From the clock of a recording, which may lie in several files, to each file's own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cutdown.core.cut import Clip, Event
from cutdown.video.edges import as_stored
from cutdown.video.opening import Video


def clips_in_files(clips: Iterable[Clip], recordings: Mapping[Path, Video]) -> list[Clip]:
    """One that runs across a seam is divided there."""
    return [
        replace(clip, source=path, start_seconds=as_stored(start), end_seconds=as_stored(end))
        for clip in clips
        for path, (start, end) in recordings[clip.source].in_files(
            (clip.start_seconds, clip.end_seconds)
        )
    ]


def events_in_files(events: Iterable[Event], recordings: Mapping[Path, Video]) -> list[Event]:
    """Each belongs to the file that holds its peak, and ends where that file does."""
    return [_in_its_file(event, recordings[event.source]) for event in events]


def _in_its_file(event: Event, recording: Video) -> Event:
    if not recording.joined_parts:
        return event
    (part,) = recording.parts_within((event.peak_seconds, event.peak_seconds))

    def own(seconds: float) -> float:
        within = min(max(seconds, part.start_seconds), part.end_seconds)
        return round(within - part.offset_seconds, 3)

    return replace(
        event,
        source=part.video.source.path,
        peak_seconds=own(event.peak_seconds),
        start_seconds=own(event.start_seconds),
        end_seconds=own(event.end_seconds),
    )

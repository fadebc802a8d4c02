"""OpenTimelineIO's JSON. It is written directly, as the library has no wheel on some platforms."""

import json
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from cutdown.export.playlist import Rendering, plain
from cutdown.export.timelines.losses import warn_of_losses
from cutdown.export.timelines.timeline import Item, Timeline, lay_out

Node = dict[str, object]


def write_otio(rendering: Rendering, draft: Path) -> None:
    timeline = lay_out(rendering)
    width, height = timeline.size
    title = {"title": timeline.title} if timeline.title else {}
    document = {
        "OTIO_SCHEMA": "Timeline.1",
        "name": timeline.name,
        "metadata": {"cutdown": {"width": width, "height": height} | title},
        "global_start_time": _time(0, timeline.rate),
        "tracks": _item(
            "Stack.1", "tracks", children=_tracks(timeline), markers=_markers(timeline)
        ),
    }
    draft.write_bytes(json.dumps(document, indent=2).encode())
    warn_of_losses(rendering, carried=["music"])


def _markers(timeline: Timeline) -> list[Node]:
    return [
        {
            "OTIO_SCHEMA": "Marker.2",
            "name": marker.title,
            "metadata": {},
            "color": "GREEN",
            "marked_range": _range(marker.frame, 0, timeline.rate),
        }
        for marker in timeline.markers
    ]


def _tracks(timeline: Timeline) -> list[Node]:
    tracks = []
    if timeline.main.source.has_picture:
        pictures = [
            _clip(item) if item.media.source.has_picture else _gap(item, timeline)
            for item in timeline.items
        ]
        tracks.append(_item("Track.1", "Picture", kind="Video", children=pictures))
    fullest = max((media.source.sounds for media in timeline.footage), key=len)
    for number, sound in enumerate(fullest):
        name = plain(sound.title or "") or (f"Sound {number + 1}" if number else "Sound")
        sounds = [
            _sound_clip(item, number)
            if number < len(item.media.source.sounds)
            else _gap(item, timeline)
            for item in timeline.items
        ]
        tracks.append(_item("Track.1", name, kind="Audio", children=sounds))
    if timeline.music:
        laps = [_clip(item) for item in timeline.music]
        tracks.append(_item("Track.1", "Music", kind="Audio", children=laps))
    return tracks


def _sound_clip(item: Item, number: int) -> Node:
    """The format has no field for which of a file's tracks is meant."""
    channels = item.media.source.sounds[number].channels
    return _clip(item) | {"metadata": {"cutdown": {"sound_track": number, "channels": channels}}}


def _clip(item: Item) -> Node:
    media, rate = item.media, item.media.rate
    start = media.start_seconds * rate
    reference = {
        "OTIO_SCHEMA": "ExternalReference.1",
        "name": media.name,
        "metadata": {},
        "target_url": media.url,
        "available_range": _range(start, media.frames(rate), rate),
    }
    time_warp: Node = {
        "OTIO_SCHEMA": "LinearTimeWarp.1",
        "name": "",
        "metadata": {},
        "effect_name": "LinearTimeWarp",
        "time_scalar": item.speed,
    }
    return _item(
        "Clip.2",
        item.name,
        source_range=_range(start + item.source_in(rate), item.seconds * rate, rate),
        effects=[] if item.speed == 1 else [time_warp],
        media_references={"DEFAULT_MEDIA": reference},
        active_media_reference_key="DEFAULT_MEDIA",
    )


def _gap(item: Item, timeline: Timeline) -> Node:
    return _item("Gap.1", "", source_range=_range(0, item.length, timeline.rate))


def _item(
    schema: str,
    name: str,
    source_range: Node | None = None,
    effects: Sequence[Node] = (),
    **fields: object,
) -> Node:
    return {
        "OTIO_SCHEMA": schema,
        "name": name,
        "metadata": {},
        "source_range": source_range,
        "effects": effects,
        "markers": [],
        "enabled": True,
        **fields,
    }


def _range(first: int | Fraction, length: int | Fraction, rate: Fraction) -> Node:
    return {
        "OTIO_SCHEMA": "TimeRange.1",
        "start_time": _time(first, rate),
        "duration": _time(length, rate),
    }


def _time(frames: int | Fraction, rate: Fraction) -> Node:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": float(rate), "value": float(frames)}

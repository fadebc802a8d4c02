"""Subtitle files and tracks as timed text, however they were saved."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import av

from cutdown.errors import CutdownError, cause
from cutdown.files import check_input
from cutdown.video.source import Source, SubtitleTrack, demux, reopen

MOST_SUBTITLE_BYTES = 20 << 20
"""Over a day of automatic captions."""
_HEAD_BYTES = 16384
_MOST_CUE_CHARACTERS = 20000

_TIME = r"(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2})(?:[.,:](\d{1,9}))?"
_TIMING_LINE = re.compile(rf"\s*(?:\d+\s+)?{_TIME}\s*(?:[-–—]{{1,3}} ?>|→|,)\s*{_TIME}(?!\S*:)")
_WORD_TIME = re.compile(r"<[\d:.]{5,14}>")
_ARROW = " --> "
_HIDDEN_COLON = "\ue000"
"""Stands in for a colon in the text, or pysubs2 would take a line with two times as a new cue."""


class Cue(NamedTuple):
    start_seconds: float
    end_seconds: float
    text: str
    """As written, with its tags and line breaks."""


def read_file(path: Path, *, head_only: bool = False) -> list[Cue]:
    """SubRip, WebVTT, YouTube's SBV, or what else pysubs2 recognises, such as ASS and TTML."""
    import pysubs2

    check_input(path, most_bytes=None if head_only else MOST_SUBTITLE_BYTES)
    try:
        with path.open("rb") as file:
            text = _decode(file.read(_HEAD_BYTES if head_only else -1))
    except OSError as error:
        raise CutdownError(f"{path}: cannot be read: {cause(error).lower()}") from error
    subrip = "\n".join(_as_subrip(text))
    try:
        if subrip:
            events = pysubs2.SSAFile.from_string(subrip, "srt", keep_html_tags=True).events
        else:
            events = pysubs2.SSAFile.from_string(text).get_text_events()
    except Exception as error:  # each of its parsers raises errors of its own
        raise CutdownError(f"{path}: holds no subtitles in a known form, such as .srt") from error
    return [
        Cue(event.start / 1000, event.end / 1000, _restored(event.text, event.name))
        for event in events
    ]


def read_track(source: Source, track: SubtitleTrack) -> list[Cue]:
    cues = []
    with reopen(source) as container:
        stream: Any = container.streams[track.stream_index]
        tick = float(stream.time_base)
        for packet in demux(container, stream):
            if packet.pts is None:
                continue
            start = packet.pts * tick - source.origin_seconds
            with suppress(av.FFmpegError):
                # FFmpeg gives every kind of text as an ASS event, whose ninth field is the text.
                for event in stream.decode(packet):
                    fields = event.ass.decode(errors="replace").split(",", 8)
                    text = _restored(fields[-1].replace("\\{", "{").replace("\\}", "}"), fields[3])
                    cues.append(Cue(start, start + (packet.duration or 0) * tick, text))
    return cues


def _restored(text: str, speaker: str) -> str:
    text = text[:_MOST_CUE_CHARACTERS].replace("\\N", "\n").replace(_HIDDEN_COLON, ":")
    return f"<v {speaker}>{text}" if speaker else text


def _decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    if b"\0" in content[:200]:
        has_mark = content.startswith((b"\xff\xfe", b"\xfe\xff"))
        without_mark = "utf-16-be" if content.startswith(b"\0") else "utf-16-le"
        return content.decode("utf-16" if has_mark else without_mark, errors="replace")
    text = content.decode("utf-8-sig", errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if text.count("\ufffd") < beyond_ascii / 2:
        return text  # UTF-8, perhaps with a damaged character
    words = b"\n".join(line for line in content.splitlines() if not line.isascii())
    guesses = from_bytes(words)
    best = guesses.best()
    if best is None or not words:
        return content.decode("cp1252", errors="replace")
    # The Latin code pages are hard to tell apart, and the Western one is by far the commonest.
    western = any(
        "cp1252" in guess.could_be_from_charset and guess.chaos <= best.chaos for guess in guesses
    )
    return content.decode("cp1252" if western else best.encoding, errors="replace")


def _as_subrip(text: str) -> Iterator[str]:
    """The lines of a file with timing lines, in the one strict form that pysubs2 reads whole.

    It would skip times without hours or fractions, and take WebVTT's notes and names as text.
    """
    is_webvtt = text.lstrip().startswith("WEBVTT")
    in_cue = False
    for line in text.replace("\ufeff", "").replace("\r\r\n", "\n").splitlines():
        if timing := _TIMING_LINE.match(line):
            fields = timing.groups(default="0")
            yield f"{_subrip_time(*fields[:4])}{_ARROW}{_subrip_time(*fields[4:])}"
            in_cue = True
        elif is_webvtt and not line:
            in_cue = False
        elif in_cue:
            yield _WORD_TIME.sub("", line).replace(":", _HIDDEN_COLON)


def _subrip_time(hours: str, minutes: str, seconds: str, fraction: str) -> str:
    whole_hours, whole_minutes = divmod(60 * int(hours) + int(minutes), 60)
    return f"{whole_hours:02}:{whole_minutes:02}:{int(seconds):02},{fraction[:3]}"

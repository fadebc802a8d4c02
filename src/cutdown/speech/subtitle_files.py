"""Subtitle files and tracks as timed text. What cannot be read for certain is refused."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import av

from cutdown.core.errors import CutdownError
from cutdown.core.files import read_start, read_text
from cutdown.speech.subtitle_markup import Cue, time_tag
from cutdown.speech.subtitle_ttml import is_ttml, read_ttml
from cutdown.video.source import Source, SubtitleTrack, demux, reopen

MOST_SUBTITLE_BYTES = 20 << 20
"""Over a day of automatic captions."""
_HEAD_CHARACTERS = 16384
_MOST_CUE_CHARACTERS = 20000

_TIME = r"(?:(\d{1,3}):)?(\d{1,3}):(\d{1,2})(?:[.,:](\d{1,9}))?"
_ARROW = r"(?:[-–—]{1,3} ?>|→)"
_TIMING_LINE = re.compile(rf"\s*(?:\d+\s+|\[)?{_TIME}\s*(?:{_ARROW}|,)\s*{_TIME}(?=[\s\]]|$)")
_BROKEN_TIMING_LINE = re.compile(r"\s*-?\d+:\S{1,20}(?:\s*-->|,\d+:\S+:\S+\s*$)")
_WEBVTT_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_WEBEX_IDENTIFIER = re.compile(r'\d+ "([^<>]+)"(?: \(\d+\))?')
_KARAOKE_TAG = re.compile(r"\{[^{}]{0,200}?\\[kK][fo]?(\d{1,6})[^{}]{0,200}\}")
_KARAOKE_SLACK_SECONDS = 0.3
_ASS_SPEAKER_FIELD, _ASS_TEXT_FIELD = 3, 8


def read_file(path: Path, *, head_only: bool = False) -> list[Cue]:
    """SubRip, WebVTT, YouTube's SBV, TTML, or what else pysubs2 recognises, such as ASS."""
    if head_only:
        text = read_start(path, _HEAD_CHARACTERS).rpartition("\n")[0]
    else:
        text = read_text(path, most_bytes=MOST_SUBTITLE_BYTES)
    # Files that were joined end to end have a byte order mark at each joint.
    text = text.replace("\ufeff", "")
    cues = _after_timing_lines(path, text)
    if not cues and not head_only:
        cues = _in_another_format(path, text)
    return _checked(path, cues)


def read_track(source: Source, track: SubtitleTrack) -> list[Cue]:
    cues = []
    with reopen(source) as container:
        stream: Any = container.streams[track.stream_index]
        tick = float(stream.time_base)
        for packet in demux(container, stream):
            if packet.pts is None:
                continue
            start = packet.pts * tick - source.origin_seconds
            end = start + (packet.duration or 0) * tick
            try:
                # FFmpeg gives every kind of text as an ASS event. The text may hold commas itself.
                events = [event.ass.decode() for event in stream.decode(packet)]
            except (av.FFmpegError, UnicodeError) as error:
                fault = "its subtitle track is damaged, or is not UTF-8 text"
                raise CutdownError(f"{source.path}: {fault}") from error
            for event in events:
                fields = event.split(",", _ASS_TEXT_FIELD)
                cues.append(_from_ass(start, end, fields[-1], fields[_ASS_SPEAKER_FIELD]))
    return _checked(source.path, cues)


def _checked(path: Path, cues: list[Cue]) -> list[Cue]:
    if any(len(cue.text) > _MOST_CUE_CHARACTERS for cue in cues):
        raise CutdownError(f"{path}: has a subtitle of over {_MOST_CUE_CHARACTERS:,} characters")
    return cues


def _after_timing_lines(path: Path, text: str) -> list[Cue]:
    """SubRip, WebVTT and SBV differ little, and few programs keep to the rules of any of them."""
    timings: list[re.Match[str]] = []
    gaps: list[list[str]] = [[]]
    lines = text.split("\n")
    step = 1 if any(lines[1::2]) else 2  # line ends that were converted twice double the spacing
    for position in range(0, len(lines), step):
        line = lines[position]
        if timing := _TIMING_LINE.match(line):
            timings.append(timing)
            # Whisper's programs print "[start --> end] text".
            rest = line[timing.end() :]
            gaps.append([rest[1:].strip()] if rest.startswith("]") else [])
        elif _BROKEN_TIMING_LINE.match(line):
            fault = f"the times on line {position + 1} cannot be read: {line.strip()[:40]!r}"
            raise CutdownError(f"{path}: {fault}")
        else:
            gaps[-1].append(line.rstrip())
    fields = [timing.groups(default="") for timing in timings]
    as_milliseconds = _are_milliseconds([own[at] for own in fields for at in (3, 7)])
    identifiers = [_take_identifier(gap) for gap in gaps[:-1]]
    is_webvtt = "WEBVTT" in "".join(gaps[0])
    cues = []
    for own, identifier, gap in zip(fields, identifiers, gaps[1:], strict=True):
        words = "\n".join(_without_asides(gap) if is_webvtt else gap).strip("\n")
        if named := _WEBEX_IDENTIFIER.fullmatch(identifier):
            words = f"<v {named[1]}>{words}"
        start, end = (_seconds(time, as_milliseconds) for time in (own[:4], own[4:]))
        cues.append(Cue(start, end, words.replace("\\N", "\n")))
    return cues


def _take_identifier(gap: list[str]) -> str:
    """Of the lines between two timing lines, the last may be the next cue's number or name."""
    filled = [at for at, line in enumerate(gap) if line]
    if not filled:
        return ""
    last = filled[-1]
    is_number = gap[last].strip().isdecimal()
    touches_times = last == len(gap) - 1
    stands_apart = last > 0 and not gap[last - 1]
    if touches_times:
        is_identifier = is_number or stands_apart
    else:
        is_identifier = is_number and stands_apart and len(filled) > 1
    return gap.pop(last).strip() if is_identifier else ""


def _without_asides(lines: Sequence[str]) -> Iterable[str]:
    for position, (_, group) in enumerate(groupby(lines, key=bool)):
        paragraph = list(group)
        if position == 0 or not _WEBVTT_ASIDE.match(paragraph[0]):
            yield from paragraph


def _are_milliseconds(fractions: Sequence[str]) -> bool:
    """Teams pads no number, so its 0:0:59.80 is 59.080 s.

    Decimals of several lengths would have noughts in front, and none to spare at the end.
    """
    longer = [fraction for fraction in fractions if len(fraction) > 1]
    return (
        len({len(fraction) for fraction in fractions if fraction}) > 1
        and all(len(fraction) <= 3 and not fraction.startswith("0") for fraction in longer)
        and any(fraction.endswith("0") for fraction in longer)
    )


def _seconds(time: Sequence[str], as_milliseconds: bool) -> float:
    hours, minutes, seconds, fraction = time
    milliseconds = fraction if as_milliseconds else fraction[:3].ljust(3, "0")
    whole_seconds = 3600 * int(hours or 0) + 60 * int(minutes) + int(seconds)
    return (1000 * whole_seconds + int(milliseconds or 0)) / 1000


def _in_another_format(path: Path, text: str) -> list[Cue]:
    import pysubs2

    try:
        if is_ttml(text):
            return read_ttml(text)
        with warnings.catch_warnings(action="ignore"):  # of styles, which are not used
            events = pysubs2.SSAFile.from_string(text).get_text_events()
    except Exception as error:  # each parser raises errors of its own
        fault = "holds no subtitles in a known form: SubRip, WebVTT, SBV, ASS or TTML"
        raise CutdownError(f"{path}: {fault}") from error
    return [_from_ass(own.start / 1000, own.end / 1000, own.text, own.name) for own in events]


def _from_ass(start: float, end: float, text: str, speaker: str) -> Cue:
    text = _with_karaoke_times(start, end, text)
    for escape, character in (("N", "\n"), ("n", " "), ("h", " "), ("{", "{"), ("}", "}")):
        text = text.replace(f"\\{escape}", character)
    return Cue(start, end, f"<v {speaker}>{text}" if speaker else text)


def _with_karaoke_times(start: float, end: float, text: str) -> str:
    """Each tag gives a word's length. Where they leave out the pauses, they place no word."""
    lengths = [int(hundredths) / 100 for hundredths in _KARAOKE_TAG.findall(text)]
    if abs(start + sum(lengths) - end) > _KARAOKE_SLACK_SECONDS:
        return text
    times = accumulate(lengths, initial=start)
    return _KARAOKE_TAG.sub(lambda _: time_tag(next(times)), text)

"""SubRip and WebVTT subtitles, timed for the rendered video."""

import html
import re
from pathlib import Path

from cutdown.export.caption_breaks import Caption
from cutdown.export.captions import label_captions, speech_for
from cutdown.export.playlist import Rendering, name_of

WORD_JOINER = "\u2060"


def write_srt(rendering: Rendering, draft: Path) -> None:
    blocks = [
        f"{number}\n{_times(cue, ',')}\n{as_srt_text(cue.text)}\n\n"
        for number, cue in enumerate(_cues(rendering), 1)
    ]
    draft.write_bytes("".join(blocks).encode())


def write_vtt(rendering: Rendering, draft: Path) -> None:
    blocks = [
        f"{_times(cue, '.')}\n{html.escape(cue.text, quote=False)}\n\n" for cue in _cues(rendering)
    ]
    draft.write_bytes("".join(["WEBVTT\n\n", *blocks]).encode())


def as_srt_text(text: str) -> str:
    """SubRip has no escapes, so an invisible joiner stops players from seeing tags or timings."""
    return re.sub(r"([<{\\]|--(?=>))", rf"\1{WORD_JOINER}", text)


def _cues(rendering: Rendering) -> list[Caption]:
    """The speech; without any, the labels; without those, where each clip came from."""
    cut, pieces = rendering.cut, rendering.pieces
    speech = speech_for(cut, pieces, rendering.options)
    if rendering.is_whole:
        return speech
    return (
        speech
        or label_captions(cut, pieces)
        or [Caption(piece.offset, piece.end_offset, name_of(piece)) for piece in pieces]
    )


def _times(cue: Caption, decimal_mark: str) -> str:
    return f"{_stamp(cue.start, decimal_mark)} --> {_stamp(cue.end, decimal_mark)}"


def _stamp(seconds: float, decimal_mark: str) -> str:
    whole_seconds, milliseconds = divmod(round(seconds * 1000), 1000)
    minutes, whole_seconds = divmod(whole_seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02d}:{minutes:02d}:{whole_seconds:02d}{decimal_mark}{milliseconds:03d}"

"""SubRip and WebVTT subtitles, timed for the rendered video."""

import html
import re

from cutdown.cut import Cut
from cutdown.export.playlist import Caption, Piece, captions, title


def srt(cut: Cut, pieces: list[Piece]) -> str:
    return "".join(
        f"{number}\n{_times(cue, ',')}\n{as_srt_text(cue.text)}\n\n"
        for number, cue in enumerate(_cues(cut, pieces), 1)
    )


def vtt(cut: Cut, pieces: list[Piece]) -> str:
    cues = (f"{_times(c, '.')}\n{html.escape(c.text, quote=False)}\n\n" for c in _cues(cut, pieces))
    return "WEBVTT\n\n" + "".join(cues)


def as_srt_text(text: str) -> str:
    """SubRip has no escapes, so an invisible joiner stops players from seeing tags or timings."""
    return re.sub(r"([<{\\]|--(?=>))", "\\1\u2060", text)


def _cues(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """The labels; or, for a cut without any, where each clip came from."""
    return captions(cut, pieces) or [
        Caption(p.offset, p.offset + p.seconds, title(p)) for p in pieces
    ]


def _times(cue: Caption, point: str) -> str:
    stamps = (round(seconds * 1000) for seconds in (cue.start, cue.end))
    return " --> ".join(
        f"{ms // 3_600_000:02d}:{ms // 60_000 % 60:02d}:{ms // 1000 % 60:02d}{point}{ms % 1000:03d}"
        for ms in stamps
    )

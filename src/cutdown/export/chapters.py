"""A cut's chapters on the output's clock, and the list of them that video sites read."""

import logging
import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from cutdown.core.cut import Chapter, Cut
from cutdown.core.timespec import clock, whole_clock
from cutdown.export.caption_breaks import Caption
from cutdown.export.captions import label_captions
from cutdown.export.playlist import Piece, Rendering, Sources, name_of, plain

log = logging.getLogger(__name__)

OPENING_TITLE = "Start"
"""For formats whose first chapter must begin at 0."""
# A clip has a breath at each end, which may lie in the neighbouring chapter.
_BREATH_SECONDS = 1.0
_START = attrgetter("start_seconds")


class Section(NamedTuple):
    """All that the output plays of one chapter before it goes on to another."""

    title: str
    """Empty for footage that is in no chapter."""
    pieces: list[Piece]
    """Cut short where a chapter begins within one, though only in their times."""


def sections_of(cut: Cut, pieces: list[Piece]) -> list[Section]:
    chapters = defaultdict(list)
    for chapter in sorted(cut.chapters, key=_START):
        chapters[chapter.source].append(chapter)
    parts = (part for piece in pieces for part in _divided(piece, chapters[piece.clip.source]))
    runs = groupby(parts, key=lambda part: (part[0], part[0] and part[1].recording))
    return [Section(name, [piece for _, piece in run]) for (name, _), run in runs]


def _divided(piece: Piece, chapters: list[Chapter]) -> Iterator[tuple[str, Piece]]:
    begun = bisect_right(chapters, min(piece.start + _BREATH_SECONDS, piece.end), key=_START)
    within = chapters[begun : bisect_left(chapters, piece.end - _BREATH_SECONDS, key=_START)]
    names = [chapters[begun - 1].title if begun else "", *(own.title for own in within)]
    spans = pairwise([piece.start, *map(_START, within), piece.end])
    for name, (start, end) in zip(names, spans, strict=True):
        if end > start:
            yield plain(name), replace(piece, start=start, end=end, offset=piece.output_time(start))


def warn_of_lost_chapters(cut: Cut, sources: Sources) -> None:
    """Of those that an edit has left no time, in the sources that were read."""
    following: dict[Path, float] = {}
    for chapter in sorted(cut.chapters, key=_START)[::-1]:
        source, start = chapter.source, chapter.start_seconds
        if source not in sources:
            continue
        end = sources[source].index.duration_seconds
        if start > end - _BREATH_SECONDS and start and source not in sources.seams:
            cause = f"{Path(source).name} ends at {clock(end)}"
        elif following.get(source, math.inf) - start < _BREATH_SECONDS:
            cause = f"another begins at {clock(following[source])}"
        else:
            following[source] = start
            continue
        log.warning("Chapter %r at %s is left out, as %s.", chapter.title, clock(start), cause)


def chapter_marks(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """The cut's own chapters that are played. Footage that is in none is named by its place."""
    sections = sections_of(cut, pieces)
    if not any(section.title for section in sections):
        return []
    return [
        Caption(own[0].offset, own[-1].end_offset, name or name_of(own[0]))
        for name, own in sections
    ]


def chapters_with_labels(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """What a player lists: a labelled clip is a chapter of its own."""
    marks = []
    for is_labelled, run in groupby(pieces, key=lambda piece: bool(piece.clip.label)):
        own = list(run)
        marks += ([] if is_labelled else chapter_marks(cut, own)) or label_captions(cut, own)
    return marks


def write_chapter_list(rendering: Rendering, draft: Path) -> None:
    """Without chapters or labels, each clip is listed. Of two in one second, the later is."""
    pieces = rendering.pieces
    marks = [(mark.start, mark.text) for mark in chapters_with_labels(rendering.cut, pieces)]
    marks = marks or [(piece.offset, name_of(piece)) for piece in pieces]
    titles = {whole_clock(start): text for start, text in [(0, OPENING_TITLE), *marks]}
    draft.write_bytes("".join(f"{time} {text}\n" for time, text in titles.items()).encode())

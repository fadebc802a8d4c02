"""Notes in Markdown: a talk's words and slides, or each clip, and a report of any strokes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from cutdown.core.cut import Cut
from cutdown.core.rallies import rallies_of, seconds_in_play, shows_tennis, strokes_by_player
from cutdown.core.report import counted
from cutdown.core.timespec import clock, whole_clock
from cutdown.export.captions import SpokenWords
from cutdown.export.paragraphs import paragraphs_by_chapter
from cutdown.export.playlist import Piece, Rendering, name_of, plain, videos_of
from cutdown.export.slide_pictures import slide_path

# What Markdown, or a common extension of it, reads as markup anywhere in a line; an underscore
# that is not within a word; the marks that make a link of an address; what begins a list or rule.
_MARKUP = re.compile(r"[\\`*{}\[\]#|~$^]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|@|^[-+=]")
_NUMBERED_LIST = re.compile(r"^(\d+)([.)])(?=\s|$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def write_notes(rendering: Rendering, draft: Path) -> None:
    cut, pieces = rendering.cut, rendering.pieces
    names = [video.source.path.name for video in videos_of(pieces)]
    heading = names[0] if len(names) == 1 else rendering.path.stem
    blocks = [f"# {_as_text(heading)}"]
    if cut.events:
        blocks += _report(cut) if shows_tennis(cut) else [_counts(cut, "Event")]
    total = clock(sum(piece.seconds for piece in pieces))
    is_whole = rendering.is_whole
    extent = "The whole recording" if is_whole else counted(len(pieces), "clip")
    blocks.append(f"{extent}, {total} in all. Times are the source's.")
    body = _by_chapter if cut.chapters or cut.slides or is_whole else _by_clip
    blocks += body(rendering, with_names=len(names) > 1)
    draft.write_bytes(("\n\n".join(blocks) + "\n").encode())


def _by_chapter(rendering: Rendering, *, with_names: bool) -> Iterator[str]:
    for name, paragraphs in paragraphs_by_chapter(rendering.cut, rendering.pieces):
        if rendering.cut.chapters:
            yield f"## {_as_text(name or name_of(paragraphs[0].piece))}"
        for paragraph in paragraphs:
            for slide in paragraph.slides:
                link = slide_path(rendering, slide).relative_to(rendering.path.parent).as_posix()
                yield f"![Slide at {whole_clock(slide.start_seconds)}]({quote(os.fsencode(link))})"
            time = whole_clock(paragraph.start_seconds)
            place = _place(paragraph.piece, time, with_name=with_names)
            yield f"**{place}** {_as_text(paragraph.text)}".rstrip()


def _by_clip(rendering: Rendering, *, with_names: bool) -> Iterator[str]:
    speech = SpokenWords(rendering.cut)
    for piece in rendering.pieces:
        times = f"{clock(piece.start)} to {clock(piece.end)}"
        yield f"## {_place(piece, times, with_name=with_names)}"
        if words := " ".join(sentence.text for sentence in speech.heard_in(piece)):
            yield _as_text(words)


def _place(piece: Piece, time: str, *, with_name: bool) -> str:
    parts = [time]
    if with_name:
        parts.append(_as_text(piece.video.source.path.name))
    if label := _as_text(piece.clip.label or ""):
        parts.append(label)
    if piece.clip.speed < 1:
        parts.append("slowed")
    return ", ".join(parts)


def _report(cut: Cut) -> list[str]:
    events, rallies = cut.events, rallies_of(cut)
    played = counted(len(events) + len(cut.other_events), "stroke")
    if cut.other_events:
        played = f"{len(events)} of {played}"
    exchanges = [
        [
            str(number),
            rally.source.name,
            clock(rally.start_seconds),
            f"{rally.duration_seconds:.1f}",
            str(len(rally.events)),
        ]
        for number, rally in enumerate(rallies, 1)
    ]
    return [
        f"{played} in {counted(len(rallies), 'rally', 'rallies')}, "
        f"with {clock(seconds_in_play(rallies))} in play.",
        _counts(cut, "Stroke"),
        _table(["Rally", "Source", "Start", "Seconds", "Strokes"], exchanges),
    ]


def _counts(cut: Cut, what: str) -> str:
    rows = [
        [player or "", label, str(count)]
        for player, counts in strokes_by_player(cut.events).items()
        for label, count in counts.items()
    ]
    return _table(["Player", what, "Count"], rows)


def _table(headings: list[str], rows: list[list[str]]) -> str:
    body = [[_as_text(cell) for cell in row] for row in rows]
    rule = ["---"] * len(headings)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [headings, rule, *body])


def _as_text(text: str) -> str:
    """People's words, which no Markdown viewer will take for markup, a link or an image."""
    escaped = _MARKUP.sub(r"\\\g<0>", plain(text))
    return _NUMBERED_LIST.sub(r"\1\\\2", escaped).translate(_ENTITIES)

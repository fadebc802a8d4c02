"""Spreadsheets: one of the clips, and one of the events for a coach."""

import csv
import logging
from collections import Counter
from pathlib import Path

from cutdown.core.files import absolute, relative_to
from cutdown.core.rallies import rallies_of, seconds_in_play
from cutdown.export.playlist import Rendering, plain

log = logging.getLogger(__name__)

_CLIP_COLUMNS = (
    "clip", "source", "start_seconds", "end_seconds", "duration_seconds", "output_seconds",
    "score", "label", "speed",
)  # fmt: skip
_EVENT_COLUMNS = (
    "event", "source", "player", "label", "confidence", "peak_seconds", "start_seconds",
    "end_seconds", "rally", "stroke_in_rally", "rally_strokes", "rally_seconds",
    "player_label_total", "player_total", "seconds_in_play",
)  # fmt: skip
_FORMULA_STARTS = ("=", "+", "-", "@")

_Row = dict[str, str | float | None]


def write_clip_table(rendering: Rendering, draft: Path) -> None:
    folder = absolute(rendering.path).parent
    rows: list[_Row] = [
        {
            "clip": number,
            "source": relative_to(piece.video.source.path, folder),
            "start_seconds": piece.clip.start_seconds,
            "end_seconds": piece.clip.end_seconds,
            "duration_seconds": piece.seconds,
            "output_seconds": piece.offset,
            "score": piece.clip.score,
            "label": piece.clip.label,
            "speed": piece.clip.speed,
        }
        for number, piece in enumerate(rendering.pieces, 1)
    ]
    _write(draft, _CLIP_COLUMNS, rows)
    if rendering.cut.events:
        name = rendering.path.with_suffix(".events.csv")
        log.info("%s lists the clips. For strokes and rallies, name it %s", rendering.path, name)


def write_event_table(rendering: Rendering, draft: Path) -> None:
    """One row an event. Each also has its rally's and its player's totals, so rows sort freely."""
    events, folder = rendering.cut.events, absolute(rendering.path).parent
    if not events:
        log.warning("%s: is empty, as the cut has no events; spot finds those", rendering.path)
    rallies = rallies_of(rendering.cut)
    in_play = seconds_in_play(rallies)
    by_player = Counter(event.player for event in events)
    by_player_and_label = Counter((event.player, event.label) for event in events)
    left_out = {id(event) for event in rendering.cut.other_events}
    rows: list[_Row] = []
    for rally_number, rally in enumerate(rallies, 1):
        for stroke_number, event in enumerate(rally.events, 1):
            if id(event) in left_out:
                continue
            rows.append(
                {
                    "event": len(rows) + 1,
                    "source": relative_to(absolute(event.source), folder),
                    "player": event.player,
                    "label": event.label,
                    "confidence": event.confidence,
                    "peak_seconds": event.peak_seconds,
                    "start_seconds": event.start_seconds,
                    "end_seconds": event.end_seconds,
                    "rally": rally_number,
                    "stroke_in_rally": stroke_number,
                    "rally_strokes": len(rally.events),
                    "rally_seconds": rally.duration_seconds,
                    "player_label_total": by_player_and_label[event.player, event.label],
                    "player_total": by_player[event.player],
                    "seconds_in_play": in_play,
                }
            )
    _write(draft, _EVENT_COLUMNS, rows)


def _write(draft: Path, columns: tuple[str, ...], rows: list[_Row]) -> None:
    # The byte order mark tells Excel that this is UTF-8.
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)


def _cell(value: str | float | None) -> str | float | None:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(value, str):
        text = plain(value)
        return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
    return value if value is None else round(value, 6)

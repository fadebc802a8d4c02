"""Tells the user what became of each video."""

import os
from collections import Counter
from typing import TYPE_CHECKING

from typer import Exit

from cutdown.cli.flags import with_flags
from cutdown.cli.printing import print_json, say, shown
from cutdown.core.report import Cell, Table, counted
from cutdown.core.timespec import clock
from cutdown.video.names import short_names

if TYPE_CHECKING:
    from cutdown.batch.job import Outcome
    from cutdown.core.cut import Cut

_MOST_LISTED = 5
_FEWEST_SEGMENTS = 3
"""So many files of one length may be a camera's segments, which `join` would read as one."""
_FOOTAGE_WORDS = {"fixed": "fixed camera"}


def report(outcomes: list["Outcome"], as_json: bool) -> None:
    """A line for one video, or a table for a batch. Exits with status 1 if any failed."""
    first = outcomes[0]
    if len(outcomes) == 1 and first.status == "done":
        say(_describe(first))
        say(f"Wrote {', '.join(map(shown, first.written))}")
    else:
        say(str(_table(outcomes)))
    if as_json:
        cuts = [each.cut.to_dict(each.job.output.parent) for each in outcomes if each.cut]
        print_json(cuts[0] if cuts and not first.job.in_batch else cuts)
    if any(each.status == "failed" for each in outcomes):
        raise Exit(1)


def _table(outcomes: list["Outcome"]) -> Table:
    counts = Counter(each.status for each in outcomes)
    title = f"{counts['done']} done, {counts['skipped']} skipped, {counts['failed']} failed"
    rows: list[dict[str, Cell]] = [
        {
            "video": shown(each.job.sources[0]),
            "status": each.status,
            "result": with_flags(_describe(each)),  # here, so that the columns line up
        }
        for each in outcomes
    ]
    notes = []
    if outcomes[0].job.instructions.subjects:
        with_matches = sum(bool(each.cut and each.cut.clips) for each in outcomes)
        notes.append(f"Found in {with_matches} of {counted(len(outcomes), 'video')}.")
    elif outcomes[0].job.command == "summarize" and (count := _most_of_one_length(outcomes)):
        hint = f"{count:,} files have one length. If they follow on, `join` reads them as one."
        notes.append(with_flags(hint))
    return Table(title, rows, notes)


def _most_of_one_length(outcomes: list["Outcome"]) -> int:
    """0 unless most of the batch is alike in its size and in its length to the second."""
    sources = [info for each in outcomes if each.cut for info in each.cut.sources]
    shapes = Counter((s.width, s.height, round(s.duration_seconds or 0)) for s in sources)
    count = max(shapes.values(), default=0)
    return count if count >= _FEWEST_SEGMENTS and 2 * count > len(sources) else 0


def _describe(outcome: "Outcome") -> str:
    job, cut = outcome.job, outcome.cut
    if cut is None:
        about_source = outcome.error.removeprefix(f"{job.sources[0]}: ")
        return about_source.removeprefix(f"{job.output.parent}{os.sep}")
    if outcome.status == "skipped":
        return "already done; `force` does it again"
    if job.from_cut_file:
        return f"From {job.results.cut.name}, as it stands: {_size(cut)}"
    if not cut.clips:
        return _why_empty(outcome, cut)
    if job.command == "spot":
        return f"Found {len(cut.events)}: {_strokes(cut)}. {_size(cut)}{_offered(cut, '. ')}"
    matches = f", at {_starts(cut)}" if job.instructions.subjects else ""
    return f"{_size(cut)}{_footage(cut)}{matches}"


def _why_empty(outcome: "Outcome", cut: "Cut") -> str:
    if outcome.job.command == "spot":
        return f"No actions found, so the cut is empty.{_offered(cut, ' ')}"
    if subjects := outcome.job.instructions.subjects:
        named = " or ".join(f'"{subject}"' for subject in subjects)
        return f"Nothing shows or says {named}{_footage(cut)}, so the cut is empty."
    return f"Nothing happens in {_whole(cut)}{_footage(cut)}, so the cut is empty."


def _offered(cut: "Cut", before: str) -> str:
    count = len(cut.doubtful_events)
    return f"{before}The page offers {count} more, in doubt." if count else ""


def _size(cut: "Cut") -> str:
    size = f"{counted(len(cut.clips), 'clip')}, {clock(cut.duration_seconds)}"
    return f"{size} of {_whole(cut)}" if cut.sources else size


def _whole(cut: "Cut") -> str:
    """What a file repeats of the one before it counts once."""
    videos = [info for info in cut.sources if info.footage != "photo"]
    lengths = {info.source: info.duration_seconds or 0 for info in videos}
    lengths |= {seam.source: seam.seconds for seam in cut.seams}
    parts = [clock(sum(lengths.values()))] if videos else []
    photo_count = len(cut.sources) - len(videos)
    return " and ".join(parts + ([counted(photo_count, "photo")] if photo_count else []))


def _footage(cut: "Cut") -> str:
    """As in " (handheld)", or for a join of several kinds " (talk: a.mp4; handheld: b.mp4)"."""
    names: dict[str, list[str]] = {}
    name_of = short_names(cut.source_paths())
    for info in cut.sources:
        if info.footage and info.footage != "photo":
            kind = _FOOTAGE_WORDS.get(info.footage, info.footage)
            names.setdefault(kind, []).append(name_of[info.source])
    if len(names) > 1:
        return f" ({'; '.join(f'{kind}: {_listed(own)}' for kind, own in names.items())})"
    return "".join(f" ({kind})" for kind in names)


def _starts(cut: "Cut") -> str:
    if len(cut.sources) > 1:
        names = short_names(cut.source_paths())
        return _listed([f"{names[clip.source]}@{clock(clip.start_seconds)}" for clip in cut.clips])
    return _listed([clock(clip.start_seconds) for clip in cut.clips])


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _strokes(cut: "Cut") -> str:
    """The count of each label, by player where there are two."""
    from cutdown.core.rallies import strokes_by_player

    by_player = {
        player: ", ".join(f"{count} {label}" for label, count in counts.items())
        for player, counts in strokes_by_player(cut.events).items()
    }
    if len(by_player) == 1:
        return "".join(by_player.values())
    return "; ".join(f"{player} player {counts}" for player, counts in by_player.items())

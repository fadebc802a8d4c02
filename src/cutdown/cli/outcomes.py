"""Tells the user what became of each video."""

from typing import TYPE_CHECKING

from typer import Exit

from cutdown.cli import options as o
from cutdown.timespec import clock

if TYPE_CHECKING:
    from cutdown.batch.job import Outcome


def report(outcomes: list["Outcome"], as_json: bool) -> None:
    from cutdown.report import Table

    first = outcomes[0]
    if len(outcomes) == 1 and first.status == "done":
        o.say(_describe(first))
        o.say(f"Wrote {', '.join(map(o.shown, first.written))}")
    else:
        rows: list[dict[str, str | float | None]] = [
            {
                "video": o.shown(each.job.sources[0]),
                "status": each.status,
                "result": _describe(each),
            }
            for each in outcomes
        ]
        counts = [
            f"{sum(each.status == s for each in outcomes)} {s}"
            for s in ("done", "skipped", "failed")
        ]
        o.say(str(Table(", ".join(counts), rows)))
    if as_json:
        cuts = [each.cut.to_dict(each.job.output.parent) for each in outcomes if each.cut]
        o.print_json(cuts[0] if len(outcomes) == 1 and cuts else cuts)
    if any(each.status == "failed" for each in outcomes):
        raise Exit(1)


def _describe(outcome: "Outcome") -> str:
    if not (cut := outcome.cut):
        return outcome.error.removeprefix(f"{outcome.job.sources[0]}: ")
    if outcome.status == "skipped":
        return "already done; --force does it again"
    if outcome.job.command == "spot" and not cut.events:
        return "No actions found, so the cut is empty."
    counts = ", ".join(f"{count} {label}" for label, count in cut.counts().items())
    whole = clock(sum(info.duration_seconds or 0 for info in cut.sources))
    clips = f"{len(cut.clips)} clip{'s' * (len(cut.clips) != 1)}"
    clips += f", {clock(cut.duration_seconds)} of {whole}"
    return f"Found {len(cut.events)}: {counts}. {clips}" if counts else clips

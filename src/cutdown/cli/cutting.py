"""The commands that make and render cuts."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

import cutdown
from cutdown.cli import options as o
from cutdown.timespec import clock

if TYPE_CHECKING:
    from cutdown.batch.job import Outcome


def summarize(
    videos: o.Videos,
    length: Annotated[
        str | None, Option(help="A share or a time: 15%, 90s, 2m, 1:30.  [default: 15%]")
    ] = None,
    method: Annotated[
        Literal["auto", "rs-sum"], Option(help="rs-sum is the paper's method.")
    ] = "auto",
    model: Annotated[Path | None, Option(help="A model from `cutdown pretrain`.")] = None,
    keep: Annotated[list[str] | None, Option(help="A span to include, as 1:20-1:35.")] = None,
    skip: Annotated[list[str] | None, Option(help="A span to leave out.")] = None,
    join: Annotated[
        bool, Option("--join", help="One summary of all, in the order filmed.")
    ] = False,
    output: o.Output = None,
    out_dir: o.OutDir = None,
    no_video: o.NoVideo = False,
    height: o.Height = None,
    keep_location: o.KeepLocation = False,
    jobs: o.Jobs = None,
    ray: o.Ray = None,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Cut a video down to the part worth watching."""
    outcomes = cutdown.process(
        "summarize", videos, length=length, method=method, model=model, keep=keep or (),
        skip=skip or (), join=join, output=output, out_dir=out_dir, video=not no_video,
        height=height, keep_location=keep_location, jobs=jobs, ray=ray, device=device,
        cache=not no_cache, force=force,
    )  # fmt: skip
    _report(outcomes, as_json)


def spot(
    videos: o.Videos,
    model: o.ActionModel = None,
    only: Annotated[list[str] | None, Option(metavar="LABEL", help="Keep only this label.")] = None,
    left_handed: o.LeftHanded = False,
    player: o.Player = "near",
    rallies: Annotated[bool, Option("--rallies", help="Keep whole exchanges.")] = False,
    length: Annotated[str | None, Option(help="Fit the best into a share or a time.")] = None,
    slow: Annotated[bool, Option("--slow", help="Replay each action at half speed.")] = False,
    burn_labels: o.BurnLabels = False,
    output: o.Output = None,
    out_dir: o.OutDir = None,
    no_video: o.NoVideo = False,
    height: o.Height = None,
    keep_location: o.KeepLocation = False,
    jobs: o.Jobs = None,
    ray: o.Ray = None,
    device: o.Device = "auto",
    no_cache: o.NoCache = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Find, name and count every action in a long video, and cut their reel."""
    outcomes = cutdown.process(
        "spot", videos, model=model, only=only or (), left_handed=left_handed, player=player,
        rallies=rallies, length=length, slow=slow, burn_labels=burn_labels, output=output,
        out_dir=out_dir, video=not no_video, height=height, keep_location=keep_location,
        jobs=jobs, ray=ray, device=device, cache=not no_cache, force=force,
    )  # fmt: skip
    _report(outcomes, as_json)


def render(
    cut: Annotated[Path, Argument(metavar="CUT.json", show_default=False)],
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            help=".mp4 .mov .mkv .html .jpg .otio .fcpxml .xml .edl .srt .vtt .csv",
        ),
    ] = None,
    clips: Annotated[
        Path | None, Option(metavar="DIR", help="One file a clip, in folders by label.")
    ] = None,
    height: o.Height = None,
    burn_labels: o.BurnLabels = False,
    keep_location: o.KeepLocation = False,
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Turn a cut file into a video, page, storyboard, timeline, subtitles or table."""
    from cutdown.files import check_outputs

    check_outputs([output] if output else [], sources=[cut], force=True)
    written = cutdown.Cut.load(cut).render(
        output,
        clips=clips,
        height=height,
        burn_labels=burn_labels,
        keep_location=keep_location,
        force=force,
    )
    if as_json:
        o.print_json(written)
    named = [str(output)] * bool(output) + [
        f"{len(written) - bool(output)} clips in {clips}"
    ] * bool(clips)
    o.say(f"Wrote {' and '.join(named)}")


def demo(
    folder: Annotated[Path, Argument(help="Where to write.")] = Path(),
    force: o.Force = False,
    as_json: o.Json = False,
) -> None:
    """Make a video of several scenes, and summarize it."""
    from cutdown.demo import make_demo_video

    video = folder / "cutdown-demo.mp4"
    if not video.exists():
        make_demo_video(video)
        o.say(f"Made {video}: six scenes, a black stretch and a repeat.")
    _report(cutdown.process("summarize", video, length="14s", force=force), as_json)


def _report(outcomes: list["Outcome"], as_json: bool) -> None:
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

"""`cutdown render`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cutdown
from cutdown.cli import options as o
from cutdown.cli.printing import print_json, say, shown
from cutdown.core.errors import UsageError
from cutdown.core.report import counted
from cutdown.export.writers import WRITERS


def render(
    cut: Annotated[Path, Argument(metavar="CUT.json", show_default=False)],
    output: Annotated[
        Path | None, Option("-o", "--output", help="The file to write; its suffix is the format.")
    ] = None,
    clips: Annotated[
        Path | None, Option(metavar="DIR", help="One file a clip, in folders by label.")
    ] = None,
    height: o.Height = None,
    aspect: o.Aspect = None,
    crop: o.Crop = False,
    music: o.Music = None,
    title: o.Title = None,
    captions: o.Captions = "track",
    burn_labels: o.BurnLabels = False,
    handles: Annotated[
        str,
        Option(
            metavar="TIME",
            help="Room for an editor's trims at both ends of each clip, such as 1s. "
            "For timelines and --clips.",
            show_default=False,
        ),
    ] = "0",
    keep_loudness: o.KeepLoudness = False,
    keep_location: o.KeepLocation = False,
    whole: Annotated[
        bool,
        Option("--whole", help="Captions, notes, text or chapters of the whole recording."),
    ] = False,
    sources: o.SourcesFolder = None,
    list_unused: Annotated[
        bool,
        Option("--list-unused", help="Print the sources that have no clip, and write nothing."),
    ] = False,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    if list_unused:
        if output or clips or whole:
            raise UsageError(
                "`list_unused` writes nothing, so it takes no `output` or `clips`, nor `whole`"
            )
        _print_unused(cutdown.Cut.load(cut), sources, as_json)
        return
    written = cutdown.Cut.load(cut).render(
        output,
        clips=clips,
        height=height,
        aspect=aspect,
        crop=crop,
        music=music,
        title=title,
        captions=captions,
        burn_labels=burn_labels,
        handles=handles,
        keep_loudness=keep_loudness,
        keep_location=keep_location,
        whole=whole,
        sources=sources,
        force=force,
    )
    if as_json:
        print_json(written)
    results = [] if output is None else [str(output)]
    others = written[len(results) :]
    if slides := [path for path in others if path.suffix == ".jpg"]:
        results.append(f"{counted(len(slides), 'slide')} in {slides[0].parent}")
    if clips is not None:
        results.append(f"{counted(len(others) - len(slides), 'clip')} in {clips}")
    say(f"Wrote {' and '.join(results)}")


def _print_unused(cut: "cutdown.Cut", sources: Path | None, as_json: bool) -> None:
    if sources:
        cut.find_sources(sources)
    unused = cut.unused_sources()
    if as_json:
        print_json(unused)
        return
    say(f"{len(unused)} of {counted(len(cut.sources), 'file')} gave no clip.")
    for path in unused:
        print("".join(filter(str.isprintable, shown(path))))  # a terminal obeys control codes


def _help() -> str:
    rows = [f"{' '.join(writer.suffixes):<16}{writer.description}" for writer in WRITERS]
    # A line of "\b" stops the paragraph below it from being wrapped.
    lines = ["Turn a cut file into a video, page, timeline, subtitles or table.", "", "\b", *rows]
    return "\n".join(lines)


render.__doc__ = _help()

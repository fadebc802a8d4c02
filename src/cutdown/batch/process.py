"""What the `summarize` and `spot` commands do: name the outputs, run the jobs, collect outcomes."""

import inspect
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cutdown
from cutdown import progress
from cutdown.batch.job import Command, Job, Outcome, finish, settled
from cutdown.errors import UsageError, check_choice
from cutdown.export.options import CaptionMode, RenderOptions
from cutdown.files import PathLike, absolute, check_outputs
from cutdown.threads import cores
from cutdown.timespec import Length, parse_spans
from cutdown.video.collection import as_paths, find_videos

_TAGS = {"summarize": "summary", "spot": "reel"}


def process(
    command: Command,
    videos: PathLike | Iterable[PathLike],
    *,
    output: PathLike | None = None,
    out_dir: PathLike | None = None,
    join: bool = False,
    video: bool = True,
    height: int | None = None,
    burn_labels: bool = False,
    keep_location: bool = False,
    aspect: str | None = None,
    captions: CaptionMode = "track",
    keep_loudness: bool = False,
    jobs: int | None = None,
    ray: str | None = None,
    force: bool = False,
    **settings: Any,
) -> list[Outcome]:
    """Write each video's result, cut file and page. `settings` go to `summarize` or `spot`.

    One named file raises its error. In a batch an error is that file's outcome, and finished
    files are skipped. `ray` is a cluster's address, or "local".
    """
    given = as_paths(videos)
    _check_call(command, settings, jobs)
    sources = [absolute(path) for path in find_videos(given)]
    groups = [tuple(sources)] if join else [(source,) for source in sources]
    if output and (len(groups) > 1 or out_dir):
        raise UsageError("-o names one output; for several use --out-dir alone, or --join them")
    name = f"{_TAGS[command]}.mp4"
    folder = absolute(out_dir) if out_dir else None
    if output:
        outputs = [absolute(output)]
    elif join:
        base = (
            absolute(given[0])
            if len(given) == 1 and given[0].is_dir()
            else sources[0].with_suffix("")
        )
        outputs = [(folder or base.parent) / f"{base.name}.{name}"]
    else:
        outputs = _names(sources, given, folder, name)
    if settings.get("model") and Path(settings["model"]).exists():
        settings["model"] = absolute(settings["model"])  # a worker may run in another folder
    options = RenderOptions(height, burn_labels, keep_location, aspect, captions, 0, keep_loudness)
    planned = [
        Job(command, *pair, settings, options, video) for pair in zip(groups, outputs, strict=True)
    ]
    if not ray and (join or (len(given) == 1 and [absolute(given[0])] == sources)):
        check_outputs(planned[0].outputs, sources=sources, force=force)
        return [finish(planned[0])]
    return _run_batch(planned, jobs or cores(), ray, force)


def _check_call(command: str, settings: dict[str, Any], jobs: int | None) -> None:
    """A wrong call is refused once, not once for each video."""
    check_choice("the command", command, _TAGS)
    if jobs is not None and jobs < 1:
        raise UsageError("--jobs must be at least 1")
    inspect.signature(getattr(cutdown, command)).bind("", **settings)
    Length.parse(settings.get("length"))
    for option in ("keep", "skip"):
        parse_spans(settings.get(option, ()), f"--{option}")


def _names(sources: list[Path], given: list[Path], folder: Path | None, ending: str) -> list[Path]:
    """Beside each source; or under `folder`, in the folders that set the sources apart."""
    parents = [source.parent for source in sources]
    if folder:
        roots = [*parents, *(absolute(path) for path in given if path.is_dir())]
        common = os.path.commonpath([Path(*root.parts[1:]) for root in roots])
        parents = [folder / Path(*parent.parts[1:]).relative_to(common) for parent in parents]
    stems = [parent / source.stem for parent, source in zip(parents, sources, strict=True)]
    uses = Counter(str(stem).casefold() for stem in stems)
    return [
        stem.with_name(f"{source.name if uses[str(stem).casefold()] > 1 else stem.name}.{ending}")
        for stem, source in zip(stems, sources, strict=True)
    ]


def _run_batch(planned: list[Job], workers: int, ray: str | None, force: bool) -> list[Outcome]:
    from cutdown.batch.cluster import run_on_ray
    from cutdown.batch.workers import run_locally

    outcomes = {job.output: outcome for job in planned if (outcome := settled(job, force=force))}
    # The largest go first, so that none is left to run alone at the end.
    due = [job for job in planned if job.output not in outcomes]
    due.sort(key=lambda job: -sum(s.stat().st_size for s in job.sources if s.exists()))
    with progress.stage("Videos", len(due)) as advance:
        for outcome in run_on_ray(due, ray) if ray and due else run_locally(due, workers):
            outcomes[outcome.job.output] = outcome
            advance(1)
    return [outcomes[job.output] for job in planned]

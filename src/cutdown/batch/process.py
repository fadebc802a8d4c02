"""What the `summarize` and `spot` commands do: name the outputs, run the jobs, collect outcomes."""

from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from cutdown.batch import naming
from cutdown.batch.cluster import run_on_ray
from cutdown.batch.done import what_remains
from cutdown.batch.finishing import FinishOptions
from cutdown.batch.instructions import Command, Instructions
from cutdown.batch.job import Job, Outcome, failure, finish
from cutdown.batch.results import Results
from cutdown.batch.workers import run_locally
from cutdown.core.clashes import refuse_clashes
from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError, UsageError, check_choice
from cutdown.core.files import PathLike, absolute
from cutdown.core.guard import Guard
from cutdown.core.progress import ProgressCallback, reporting, stage
from cutdown.core.threads import map_threads
from cutdown.export.options import CaptionMode, RenderOptions
from cutdown.measure.analysis import Resources
from cutdown.models.runtime import Device
from cutdown.video.collection import as_paths, find_videos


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
    music: PathLike | None = None,
    title: str | None = None,
    crop: bool = False,
    jobs: int | None = None,
    ray: str | None = None,
    device: Device = "auto",
    cache: bool = True,
    force: bool = False,
    progress: ProgressCallback | None = None,
    **settings: Any,
) -> list[Outcome]:
    """Do the whole of a command: write each video's result, its cut file and its page.

    One named file raises its error. In a batch an error is that video's outcome, and what is
    already done is skipped.

    Args:
        command: "summarize" or "spot".
        videos: Files, folders and patterns.
        output: The video to write, for one source or a join. The other two follow its stem.
        out_dir: A folder to write in, in place of each source's own.
        join: Make one summary or reel of all the videos, in the order filmed.
        video: False writes only the cut file and the page.
        height: Re-encode no taller than this, in pixels.
        burn_labels: Draw each clip's label on the picture.
        keep_location: Carry over the GPS position, and the camera's private data.
        aspect: The shape, such as "9:16".
        captions: Whether spoken words become a subtitle track, are burnt in, or are left out.
        keep_loudness: Leave joined recordings as loud or as quiet as each was.
        music: A sound file to play under the film, on whose beats the cuts fall.
        title: Text to set over the opening.
        crop: Fill the shape by following the subject.
        jobs: How many videos to work on at once; by default one a core, if memory allows.
        ray: The address of a Ray cluster to run on, or "local".
        device: Where networks run: "auto", "cpu" or "cuda".
        cache: False ignores what earlier runs measured.
        force: Replace outputs that exist. A copy is kept of a cut file that was edited.
        progress: Told how far the work has come, also in workers; it may cancel.
        settings: The other keywords of `cutdown.summarize` or `cutdown.spot`.

    Returns:
        An outcome for each video, in order, or a single one for a join.
    """
    check_choice("`device`", device, get_args(Device))
    instructions = Instructions.parse(command, settings, Resources(device, cache))
    finishing = FinishOptions.parse(music, title, crop)
    instructions = replace(instructions, finishing=finishing, aspect=aspect)
    render = RenderOptions(
        height=height,
        burn_labels=burn_labels,
        keep_location=keep_location,
        aspect=aspect,
        captions=captions,
        keep_loudness=keep_loudness,
    )
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise UsageError("`jobs` must be a whole number, at least 1")
    photos = bool(settings.get("photos")) if command == "summarize" else None
    join = join or bool(photos)  # a film of each photo would serve nobody
    chosen: dict[str, object] = {"video": False} if not video else {}
    named = {"output": output, "out_dir": out_dir, "jobs": jobs, "ray": ray}
    chosen |= {name: value for name, value in named.items() if value} | render.chosen
    refuse_clashes(chosen)
    with reporting(progress):
        given = as_paths(videos)
        found = find_videos(
            given, with_sound=command == "summarize", with_clips=False, with_photos=photos
        )
        sources = [absolute(path) for path in found]
        in_batch = not join and [*map(absolute, given)] != sources[:1]
        groups = [tuple(sources)] if join else [(source,) for source in sources]
        names = _name_outputs(command, sources, given, output, out_dir, join)
        if len(suffixes := {name.suffix.lower() for name in names}) == 1:
            refuse_clashes(render.chosen | finishing.chosen | {"output": suffixes.pop()})
        finishing.check()
        planned = [
            Job(
                instructions,
                group,
                Results(name, video, is_named=bool(output)),
                render,
                force,
                in_batch,
            )
            for group, name in zip(groups, names, strict=True)
        ]
        # A named file that was passed over is still not `output`'s to replace. It may take its
        # usual name, though: a shell's `*` names the last run's outputs too.
        guard = Guard(
            [*instructions.input_paths(tuple(sources)), *(given if output else ())], force=force
        )
        if not in_batch and not ray:
            return [_run_alone(planned[0], guard)]
        instructions.check_for_batch(len(planned))
        return _run_batch(planned, guard, jobs, ray)


def _name_outputs(
    command: Command,
    sources: list[Path],
    given: list[Path],
    output: PathLike | None,
    out_dir: PathLike | None,
    join: bool,
) -> list[Path]:
    if output:
        if len(sources) > 1 and not join:
            raise UsageError("`output` names one file; for several use `out_dir`, or `join`")
        return [absolute(output)]
    folder = absolute(out_dir) if out_dir else None
    if join:
        return [naming.joined_name(command, sources, given, folder)]
    return naming.separate_names(command, sources, given, folder)


def _run_alone(job: Job, guard: Guard) -> Outcome:
    remaining = what_remains(job, guard)
    if isinstance(remaining, Cut):
        raise CutdownError(f"{job.results.cut}: already exists; use `force` to make it again")
    return finish(remaining)


def _run_batch(
    planned: list[Job], guard: Guard, workers: int | None, ray: str | None
) -> list[Outcome]:
    outcomes: dict[tuple[Path, ...], Outcome] = {}
    due: list[Job] = []
    with stage("Looking for finished work", len(planned)) as advance:
        for settled in map_threads(lambda job: _settle(job, guard), planned):
            if isinstance(settled, Job):
                due.append(settled)
            else:
                outcomes[settled.job.sources] = settled
            advance(1)
    due.sort(key=_size_bytes, reverse=True)  # so that no large one is left to run alone at the end
    running = run_on_ray(due, ray) if ray and due else run_locally(due, workers)
    with stage("Videos", len(due)) as advance, closing(running):
        for outcome in running:
            outcomes[outcome.job.sources] = outcome
            advance(1)
    return [outcomes[job.sources] for job in planned]


def _settle(job: Job, guard: Guard) -> Job | Outcome:
    """The job that is still to run, or the outcome of one that need not or must not."""
    try:
        remaining = what_remains(job, guard)
    except Exception as error:
        return failure(job, error)
    return Outcome(job, "skipped", remaining) if isinstance(remaining, Cut) else remaining


def _size_bytes(job: Job) -> int:
    with suppress(OSError):
        return sum(source.stat().st_size for source in job.sources)
    return 0

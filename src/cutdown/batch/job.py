"""The work on one video, from source to finished files: the same here, in a worker, or on Ray."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import cutdown
from cutdown.cut import Cut
from cutdown.errors import CutdownError, cause
from cutdown.export.options import RenderOptions
from cutdown.export.results import Results, write_results
from cutdown.files import check_outputs
from cutdown.guard import Guard
from cutdown.video.source import probe

Command = Literal["summarize", "spot"]


@dataclass(frozen=True)
class Job:
    command: Command
    sources: tuple[Path, ...]
    output: Path
    settings: dict[str, Any]
    """The keyword arguments of `cutdown.summarize` or `cutdown.spot`."""
    options: RenderOptions
    with_video: bool

    @property
    def outputs(self) -> list[Path]:
        return Results(self.output, self.with_video).paths


@dataclass
class Outcome:
    job: Job
    status: Literal["done", "skipped", "failed"]
    cut: Cut | None = None
    written: list[Path] = field(default_factory=list)
    error: str = ""
    seconds: float = 0.0


def finish(job: Job) -> Outcome:
    started = time.perf_counter()
    given = job.sources if len(job.sources) > 1 else job.sources[0]
    cut = getattr(cutdown, job.command)(given, **job.settings)
    written = write_results(
        cut, Results(job.output, job.with_video), job.options, Guard(job.sources, force=True)
    )
    return Outcome(job, "done", cut, written, seconds=time.perf_counter() - started)


def attempt(job: Job) -> Outcome:
    """As `finish`, but whatever goes wrong is this job's outcome and stops no other."""
    try:
        return finish(job)
    except CutdownError as error:
        return Outcome(job, "failed", error=str(error))
    except Exception as error:
        return Outcome(
            job, "failed", error=f"{job.sources[0]}: {type(error).__name__}: {cause(error)}"
        )


def settled(job: Job, *, force: bool) -> Outcome | None:
    """The outcome of a job that need not or must not run."""
    with suppress(CutdownError):
        cut_path, page_path = job.outputs[-2:]
        if not force and page_path.exists():
            cut = Cut.load(cut_path)
            rendered = job.output.exists() or not (job.with_video and cut.clips)
            made_from = [info.fingerprint for info in cut.sources]
            if rendered and made_from == [probe(source).fingerprint for source in job.sources]:
                return Outcome(job, "skipped", cut)
    try:
        check_outputs(job.outputs, sources=job.sources, force=force)
    except CutdownError as error:
        return Outcome(job, "failed", error=str(error))
    return None

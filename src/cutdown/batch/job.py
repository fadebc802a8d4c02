"""The work on one video, from source to finished files: the same here, in a worker, or on Ray."""

import logging
import os
import time
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from cutdown.batch.instructions import Command, Instructions
from cutdown.batch.results import Results, write_from_cut, write_results
from cutdown.core.cut import Cut
from cutdown.core.errors import Cancelled, CutdownError, unforeseen
from cutdown.core.guard import Guard
from cutdown.export.options import RenderOptions
from cutdown.summary.options import SummaryOptions
from cutdown.video.kept_frames import keeping_frames
from cutdown.video.opening import open_video

log = logging.getLogger(__name__)

Status = Literal["done", "skipped", "failed"]

# A worker's peak, with a margin.
_BYTES_WITH_TURBO = 2_000_000_000
_BYTES_WITH_LARGE_MODEL = 1_100_000_000
_BYTES_OTHERWISE = 500_000_000


@dataclass(frozen=True)
class Job:
    instructions: Instructions
    sources: tuple[Path, ...]
    results: Results
    render: RenderOptions
    force: bool
    in_batch: bool
    """Whether the call named a folder, a pattern or several files, and did not join them."""
    replaceable: tuple[Path, ...] = ()
    """Earlier outputs that hold nobody's work, and so need no `force`."""
    from_cut_file: bool = False
    """The cut file is there already, perhaps edited: only what it lacks is to be written."""

    @property
    def command(self) -> Command:
        return self.instructions.command

    @property
    def output(self) -> Path:
        return self.results.video

    @property
    def memory_bytes(self) -> int:
        """What it may need. Whether a video is talk shows only later, so any may be."""
        options = self.instructions.options
        if self.from_cut_file or not isinstance(options, SummaryOptions):
            return _BYTES_OTHERWISE
        if options.speech_model == "turbo":
            return _BYTES_WITH_TURBO
        may_load_large_model = options.about or options.footage in ("auto", "talk")
        return _BYTES_WITH_LARGE_MODEL if may_load_large_model else _BYTES_OTHERWISE

    def __repr__(self) -> str:
        return f"<Job: {self.command} {self.sources[0].name} to {self.output.name}>"


@dataclass
class Outcome:
    """What became of one video, or of several that were joined."""

    job: Job
    status: Status
    cut: Cut | None = None
    written: list[Path] = field(default_factory=list)
    error: str = ""
    seconds: float = 0.0

    def __repr__(self) -> str:
        return f"<Outcome {self.job.sources[0].name} {self.status}: {self.error or self.cut!r}>"


def finish(job: Job) -> Outcome:
    # A summary's page shows frames that its analysis has decoded.
    with keeping_frames() if job.command == "summarize" else nullcontext():
        return _finish(job)


def _finish(job: Job) -> Outcome:
    started = time.perf_counter()
    guard = Guard(job.instructions.input_paths(job.sources), force=job.force)
    for path in job.replaceable:
        guard.allow(path)
    if job.from_cut_file:
        if not job.instructions.resources.cache:
            _index_anew(job.sources)
        cut = Cut.load(job.results.cut)
        written = write_from_cut(cut, job.results, job.render, guard)
    else:
        # First, so that a change meanwhile is noticed.
        record = job.instructions.record(job.sources)
        cut = job.instructions.make_cut(job.sources)
        cut.made_by = replace(record, checksum=cut.checksum())
        try:
            written = write_results(cut, job.results, job.render, guard)
        except CutdownError as error:
            gone = [path for path in job.sources if not os.path.lexists(path)]
            if isinstance(error, Cancelled) or len(gone) in (0, len(job.sources)):
                raise
            log.warning("Left out: %s: no such file", ", ".join(map(str, gone)))
            left = tuple(path for path in job.sources if path not in gone)
            return finish(replace(job, sources=left))
    return Outcome(job, "done", cut, written, seconds=time.perf_counter() - started)


def _index_anew(sources: Iterable[Path]) -> None:
    """Writers open their sources with the cache, unless those are open already."""
    for path in sources:
        with suppress(CutdownError):  # the writer that needs it will say what is wrong
            open_video(path, cache=False)


def attempt(job: Job) -> Outcome:
    """As `finish`, but whatever goes wrong is this job's outcome and stops no other."""
    try:
        return finish(job)
    except Exception as error:
        return failure(job, error)


def failure(job: Job, error: Exception) -> Outcome:
    if isinstance(error, CutdownError):
        return Outcome(job, "failed", error=str(error))
    log.debug("%s:", job.sources[0], exc_info=error)
    return Outcome(job, "failed", error=f"{job.sources[0]}: {unforeseen(error)}")

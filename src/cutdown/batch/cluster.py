"""Runs jobs on Ray. Sources and outputs must have the same paths on every node."""

import logging
import os
import socket
from collections.abc import Iterator
from urllib.parse import urlsplit

from cutdown.batch.job import Job, Outcome, attempt
from cutdown.errors import CutdownError, cause, require_extra
from cutdown.threads import limit_cores

LOCAL = "local"


def run_on_ray(jobs: list[Job], address: str) -> Iterator[Outcome]:
    """Outcomes as they come. Ray runs a job again, on any node, if its worker dies."""
    require_extra("ray", "--ray")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address == LOCAL:
        # Ray runs code for whoever reaches it. On any system, this keeps ours on loopback.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    ours = not ray.is_initialized()
    if ours:
        try:
            if (place := urlsplit(f"//{address.removeprefix('ray://')}")).port:
                # Ray itself would keep trying a wrong address for many minutes.
                socket.create_connection((place.hostname, place.port), timeout=10).close()
            dashboard = False if address == LOCAL else None
            ray.init(
                address,
                include_dashboard=dashboard,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
        except (OSError, ValueError, RuntimeError) as error:
            raise CutdownError(f"Ray at {address} cannot be reached: {cause(error)}") from error
    task = ray.remote(num_cpus=1, max_retries=3)(_on_one_core)
    running = {task.remote(job): job for job in jobs}
    try:
        while running:
            (done,), _ = ray.wait(list(running))
            job = running.pop(done)
            try:
                yield ray.get(done)
            except ray.exceptions.RayError as error:
                yield Outcome(job, "failed", error=f"{job.sources[0]}: Ray: {cause(error)}")
    finally:
        for unfinished in running:
            ray.cancel(unfinished)
        if ours:
            ray.shutdown()


def _on_one_core(job: Job) -> Outcome:
    limit_cores(1)
    return attempt(job)

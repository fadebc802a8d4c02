"""Runs jobs on this machine's cores, one process each, so that even a crash fails only one job."""

import logging
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from cutdown.batch.job import Job, Outcome, attempt
from cutdown.threads import cores, limit_cores


def run_locally(jobs: list[Job], workers: int) -> Iterator[Outcome]:
    """Outcomes as they come. A worker keeps its models loaded from one job to the next."""
    workers = min(workers, len(jobs))
    if workers < 2:
        yield from map(attempt, jobs)
        return
    waiting = deque(jobs)
    processes: list[BaseProcess] = []
    busy: dict[Connection, Job] = {}

    def start() -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        processes.append(
            context.Process(target=_serve, args=(theirs, cores() // workers), daemon=True)
        )
        processes[-1].start()
        theirs.close()
        return ours

    def assign(worker: Connection) -> None:
        busy[worker] = waiting.popleft()
        with suppress(OSError):  # a dead worker shows when it is next read
            worker.send(busy[worker])

    try:
        for _ in range(workers):
            assign(start())
        while busy:
            for worker in cast(list[Connection], wait(list(busy))):
                job, alive = busy.pop(worker), True
                try:
                    outcome = worker.recv()
                except (EOFError, OSError):
                    alive = False
                    outcome = Outcome(
                        job, "failed", error=f"{job.sources[0]}: its worker crashed or was killed"
                    )
                if waiting:
                    assign(worker if alive else start())
                yield outcome
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


def _serve(connection: Connection, share: int) -> None:
    # The parent answers Ctrl-C by terminating its workers, which then remove their drafts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    logging.basicConfig(format="%(message)s")
    limit_cores(share)
    try:
        with suppress(EOFError, OSError):
            while True:
                connection.send(attempt(connection.recv()))
    finally:
        # An exception raised while Python shuts down would be printed.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

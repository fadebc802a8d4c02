"""Runs jobs on this machine's cores, one process each, so that even a crash fails only one job."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from cutdown.batch.job import Job, Outcome, attempt
from cutdown.batch.messages import Message, forward_messages
from cutdown.progress import REPORT_EVERY_SECONDS, Progress, relay, reporting, stop_if_cancelled
from cutdown.threads import cores, limit_cores

_GRACE_SECONDS = 10
"""How long a worker has to remove its drafts, once it is told to stop."""


def run_locally(jobs: list[Job], workers: int) -> Generator[Outcome, None, None]:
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
        process = context.Process(target=_serve, args=(theirs, cores() // workers), daemon=True)
        with _ctrl_c_held_back():
            process.start()
            processes.append(process)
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
            stop_if_cancelled()
            for worker in cast(list[Connection], wait(list(busy), REPORT_EVERY_SECONDS)):
                if outcome := _receive(worker, busy[worker]):
                    del busy[worker]
                    if waiting:
                        assign(start() if worker.closed else worker)
                    yield outcome
    finally:
        _stop(processes)


def _receive(worker: Connection, job: Job) -> Outcome | None:
    """The job's outcome, unless the worker had only something to tell."""
    try:
        received: Outcome | Progress | Message = worker.recv()
    except (EOFError, OSError):
        worker.close()
        return Outcome(job, "failed", error=f"{job.sources[0]}: its worker crashed or was killed")
    if isinstance(received, Outcome):
        return received
    if isinstance(received, Progress):
        relay(received)
    else:
        received.show()
    return None


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(_GRACE_SECONDS)
        process.kill()
        process.join()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process started in this block never hears Ctrl-C, not even while it is loading."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would undo the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: Connection, share: int) -> None:
    # The parent answers Ctrl-C by terminating its workers, which then remove their drafts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    sending = threading.Lock()

    def send(item: Outcome | Progress | Message) -> None:
        with sending, suppress(OSError):  # if the parent has gone, this worker is about to
            connection.send(item)

    forward_messages(send)
    limit_cores(share)
    try:
        with suppress(EOFError, OSError), reporting(send):
            while True:
                send(attempt(connection.recv()))
    finally:
        # An exception raised while Python shuts down would be printed.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _stop_with_parent() -> None:
    """A parent that is killed outright cannot tell its workers to stop."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)

"""Long work for the page: one piece at a time, which it can watch and cancel."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal

from cutdown.core.errors import Cancelled, CutdownError, unforeseen
from cutdown.core.progress import Progress, reporting
from cutdown.export.playlist import plain
from cutdown.page.contents import Json

log = logging.getLogger(__name__)

# An answer is held back so long for the work to end, so that the page hears of that at once.
_WAIT_SECONDS = 0.25
_MOST_MESSAGES = 200

_current: ContextVar["Task | None"] = ContextVar("task", default=None)


class Task(logging.Handler):
    """One piece of work, with the stages that are under way and all that it has logged."""

    def __init__(
        self, number: int, work: Callable[[], Json], after: "Task | None", folder: Path | None
    ) -> None:
        super().__init__(logging.INFO)
        self.number = number
        self.may_download = True
        self._prefix = f"{folder}{os.sep}" if folder else ""
        self._state: Literal["running", "done", "failed", "cancelled"] = "running"
        self._stages: dict[str, Progress] = {}
        self._messages: dict[str, bool] = {}
        self._outcome: Json = {}
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work, after))
        self._thread.start()

    def status(self) -> Json:
        """As `TaskStatus` in scripts/choosing/types.d.ts."""
        self._thread.join(_WAIT_SECONDS)
        state = self._state  # first, as the rest is complete by the time that it changes
        stages = [
            {"words": plain(stage.stage), "done": stage.done, "total": stage.total}
            for stage in self._stages.copy().values()
        ]
        status: Json = {"number": self.number, "state": state, "stages": stages}
        return status | {"messages": self.messages()} | self._outcome

    @property
    def is_running(self) -> bool:
        return self._state == "running"

    def messages(self) -> list[Json]:
        return [
            {"text": text, "isWarning": is_warning}
            for text, is_warning in self._messages.copy().items()
        ]

    def cancel(self) -> None:
        self._cancelled.set()

    def join(self) -> None:
        self._thread.join()

    def emit(self, record: logging.LogRecord) -> None:
        if _current.get() is not self:
            return
        if len(self._messages) < _MOST_MESSAGES:
            self._messages[self._for_page(record.getMessage())] = record.levelno > logging.INFO
        else:
            self._messages["The terminal has the rest of the messages."] = False

    def _for_page(self, message: str) -> str:
        return plain(message.replace(self._prefix, ""))

    def _run(self, work: Callable[[], Json], after: "Task | None") -> None:
        if after:
            after.join()
        try:
            with self._hearing_messages(), reporting(self._hear):
                self._outcome = {"result": work()}
        except Cancelled:
            self._state = "cancelled"
        except Exception as error:  # the page must hear of any failure, or it would wait for ever
            log.debug("The details:", exc_info=error)
            message = str(error) if isinstance(error, CutdownError) else unforeseen(error)
            log.error("%s", message)
            self._outcome = {"error": self._for_page(message)}
            self._state = "failed"
        else:
            self._state = "done"

    @contextmanager
    def _hearing_messages(self) -> Iterator[None]:
        _current.set(self)
        logger = logging.getLogger("cutdown")
        logger.addHandler(self)
        try:
            yield
        finally:
            logger.removeHandler(self)

    def _hear(self, progress: Progress) -> bool:
        if progress.stage.startswith("Downloading") and not self.may_download:
            self.cancel()
        if progress.finished:
            self._stages.pop(progress.key, None)
        elif progress.key:
            self._stages[progress.key] = progress
        return not self._cancelled.is_set()


def forgo_downloads() -> None:
    """Have the task that calls this cancelled if it needs a model, as nobody is watching it."""
    if task := _current.get():
        task.may_download = False


def messages_so_far() -> list[Json]:
    """Those of the task that calls this."""
    task = _current.get()
    return task.messages() if task else []


class Background:
    """A new task cancels the one before it, and begins once that has ended.

    Args:
        folder: Messages name the files in it without it.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self.task: Task | None = None
        self._starting = threading.Lock()

    @property
    def is_busy(self) -> bool:
        return self.task is not None and self.task.is_running

    def status(self) -> Json:
        """That of the latest task. Before the first, it is numbered 0."""
        if self.task:
            return self.task.status()
        return {"number": 0, "state": "done", "stages": [], "messages": []}

    def start(self, work: Callable[[], Json]) -> Task:
        with self._starting:
            self.cancel()
            number = self.task.number + 1 if self.task else 1
            self.task = Task(number, work, self.task, self._folder)
            return self.task

    def cancel(self) -> None:
        if self.task:
            self.task.cancel()

    def close(self) -> None:
        """Cancel, and wait until the work has cleared its drafts away."""
        self.cancel()
        if self.task:
            self.task.join()

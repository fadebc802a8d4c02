"""Carrying a worker's log lines to the process that started it, whose user should see them."""

import logging
from collections.abc import Callable
from typing import NamedTuple

log = logging.getLogger("cutdown")


class Message(NamedTuple):
    level: int
    text: str

    def show(self) -> None:
        log.log(self.level, "%s", self.text)


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[[Message], None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        self._send(Message(record.levelno, self.format(record)))


def forward_messages(send: Callable[[Message], None]) -> None:
    """For a worker. Every level is sent, and the parent's logger chooses among them."""
    log.handlers = [_Forwarder(send)]
    log.propagate = False
    log.setLevel(logging.DEBUG)

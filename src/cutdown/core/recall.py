"""Keeps open files and analyses from one call to the next, for a caller that makes many.

Facts are on disk, but reading them all again takes longer than choosing does. Outside
`recalling`, nothing is kept.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


class Recalled(NamedTuple):
    question: object
    answer: Any


Memory = dict[str, Recalled]
"""The last answer on each subject. Its owner clears it when a file changes."""

_memory: ContextVar[Memory | None] = ContextVar("memory", default=None)


@contextmanager
def recalling(memory: Memory) -> Iterator[None]:
    outer = _memory.set(memory)
    try:
        yield
    finally:
        _memory.reset(outer)


def recalled(subject: str, question: object, find: Callable[[], Answer]) -> Answer:
    """What `find` gave the last time, if `question`, which is all that decides it, is the same."""
    memory = _memory.get()
    if memory is None:
        return find()
    if subject not in memory or memory[subject].question != question:
        memory[subject] = Recalled(question, find())
    answer: Answer = memory[subject].answer
    return answer

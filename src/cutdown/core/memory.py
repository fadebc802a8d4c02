"""How much memory is free, and when glibc gives freed memory back."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

# The parameters of `mallopt`, and two of the values that glibc reaches by itself.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_MMAP_MAX = -4
_M_ARENA_MAX = -8
_USUAL_TRIM_BYTES = 64 << 20
_USUAL_MOST_MAPPINGS = 65536

_MOST_KEPT_BYTES = 1 << 30
_LARGE_BLOCK_BYTES = 4 << 20
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


class _Controller(NamedTuple):
    """Where one version of Linux's control groups, which limit containers, keeps its figures."""

    name: str
    limit_file: str
    used_field: str
    """In `memory.stat`. It leaves out cached files, which give way when memory is needed."""


_CONTROLLERS = (
    _Controller("", "memory.max", "anon"),
    _Controller("memory", "memory.limit_in_bytes", "total_rss"),
)


def available_bytes() -> int:
    """What further work may take without swapping, or being killed at a container's limit."""
    import psutil  # type: ignore[import-untyped]

    return min([int(psutil.virtual_memory().available), *_room_in_groups()])


def _room_in_groups() -> Iterator[int]:
    for controller in _CONTROLLERS:
        for folder in _own_groups(controller):
            with suppress(OSError, ValueError, KeyError):  # it is not mounted, or has no limit
                limit_bytes = int((folder / controller.limit_file).read_text())
                figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield limit_bytes - int(figures[controller.used_field])


def _own_groups(controller: _Controller) -> Iterator[Path]:
    """The folder of this process's group and of each above it, as any of them may set a limit."""
    with suppress(OSError, ValueError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, names, path = line.split(":", 2)
            if controller.name in names.split(","):
                group = Path(path.lstrip("/"))
                yield from (_GROUPS / controller.name / own for own in (group, *group.parents))


def return_large_blocks() -> None:
    """From now on, give a large block back to the system as soon as it is freed.

    FFmpeg grows a long file's index in steps, and each thread's heap would keep them all.
    """
    if glibc := _glibc():
        glibc.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK_BYTES)


def use_one_heap() -> None:
    """Have all threads share one heap, as a thread's own cannot keep a block of over 64 MB.

    Call it before any thread starts.
    """
    if glibc := _glibc():
        glibc.mallopt(_M_ARENA_MAX, 1)


def keep_freed() -> None:
    """Keep freed memory for reuse, until `stop_keeping_freed`.

    Whisper frees and takes 72 MB in each layer, and fresh pages cost a sixth of its time.
    """
    if glibc := _glibc():
        glibc.mallopt(_M_MMAP_MAX, 0)
        glibc.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT_BYTES)


def stop_keeping_freed() -> None:
    if glibc := _glibc():
        glibc.mallopt(_M_MMAP_MAX, _USUAL_MOST_MAPPINGS)
        glibc.mallopt(_M_TRIM_THRESHOLD, _USUAL_TRIM_BYTES)
        glibc.malloc_trim(0)


def return_freed() -> None:
    """Give freed memory back now, as a hungry stage cannot use what other threads' heaps hold."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if hasattr(library, "gnu_get_libc_version") else None

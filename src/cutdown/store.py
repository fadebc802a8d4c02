"""What Cutdown keeps on disk between runs: downloaded models, and a bounded feature cache."""

import hashlib
import logging
import os
import zipfile
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from cutdown.arrays import Array
from cutdown.errors import CutdownError, UsageError
from cutdown.files import as_path, atomic

log = logging.getLogger(__name__)

Key = tuple[object, ...]

DEFAULT_CACHE_MB = 2048

_NAMES = "_names"
"""Each entry lists its arrays, so that damage cannot make one go missing unnoticed."""
_DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)
_MOST_RUNS_AT_ONCE = 50
"""Other runs fill the folder too, so each may assume only this small a part of its room."""

_spare_bytes = Counter[tuple[Path, int]]()
"""What may be written before the folder is counted again, which is slow with many entries."""


def home() -> Path:
    return as_path(os.environ.get("CUTDOWN_HOME") or user_cache_path("cutdown", appauthor=False))


def models_folder() -> Path:
    return home() / "models"


def features_folder() -> Path:
    return home() / "features"


def cached(
    key: Key, compute: Callable[[], Mapping[str, Array]], *, read: bool = True
) -> Mapping[str, Array]:
    """The arrays stored under `key`, or else computed and stored."""
    if read and (arrays := load(key)):
        return arrays
    _limit_bytes()  # a wrong setting is refused before the work
    computed = compute()
    save(key, computed)
    return computed


def load(key: Key) -> dict[str, Array]:
    """Empty if the entry is missing or damaged."""
    path = _entry(key)
    with suppress(*_DAMAGE), path.open("rb") as file, np.load(file) as entry:
        arrays = {str(name): entry[name] for name in entry[_NAMES]}
        with suppress(OSError):
            path.touch()  # its time says when it was last used
        return arrays
    return {}


def save(key: Key, arrays: Mapping[str, Array]) -> None:
    """A cache that cannot be written costs only time, so that is a warning."""
    limit_bytes = _limit_bytes()
    cache = (features_folder(), limit_bytes)
    try:
        with atomic(_entry(key)) as draft, draft.open("wb") as output:
            np.savez(output, allow_pickle=False, _names=list(arrays), **arrays)
            _spare_bytes[cache] -= output.tell()
    except CutdownError as error:
        log.warning("Features are not cached: %s", error)
    if _spare_bytes[cache] < 0:
        room_bytes = limit_bytes - _evict(limit_bytes)
        _spare_bytes[cache] = room_bytes // _MOST_RUNS_AT_ONCE


def _entry(key: Key) -> Path:
    digest = hashlib.sha256(ascii(key).encode()).hexdigest()
    return features_folder() / f"{digest[:32]}.npz"


def _limit_bytes() -> int:
    megabytes = os.environ.get("CUTDOWN_CACHE_MB", str(DEFAULT_CACHE_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"CUTDOWN_CACHE_MB is {megabytes!r}, not a whole number of megabytes")
    return int(megabytes) << 20


def _evict(limit_bytes: int) -> int:
    """Drop the entries that were used longest ago, and return the size that they all had."""
    used_bytes = 0
    with suppress(OSError):  # another run may be evicting too
        statuses = {path: path.stat() for path in features_folder().glob("*.npz")}
        for path in sorted(statuses, key=lambda path: statuses[path].st_mtime, reverse=True):
            used_bytes += statuses[path].st_size
            if used_bytes > limit_bytes:
                path.unlink()
    return used_bytes

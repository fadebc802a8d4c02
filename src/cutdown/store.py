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
from cutdown.files import atomic

log = logging.getLogger(__name__)

Key = tuple[object, ...]

DEFAULT_CACHE_MB = 2048

_spare_bytes = Counter[tuple[Path, int]]()
"""What may be written before the folder is counted again, which is slow with many entries."""


def home() -> Path:
    return Path(os.environ.get("CUTDOWN_HOME") or user_cache_path("cutdown", appauthor=False))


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
    unreadable = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile)
    with suppress(*unreadable), path.open("rb") as file, np.load(file) as entry:
        if sorted(entry.files) == sorted([*entry.get("_names", ["?"]), "_names"]):
            with suppress(OSError):
                path.touch()
            return {str(name): entry[name] for name in entry["_names"]}
    return {}


def save(key: Key, arrays: Mapping[str, Array]) -> None:
    limit_bytes, folder = _limit_bytes(), features_folder()
    try:
        with atomic(_entry(key)) as draft, draft.open("wb") as output:
            np.savez(output, allow_pickle=False, _names=list(arrays), **arrays)
            _spare_bytes[folder, limit_bytes] -= output.tell()
    except CutdownError as error:
        log.warning("Features are not cached: %s", error)
    if _spare_bytes[folder, limit_bytes] < 0:
        # Other runs fill the folder too, so it is counted again well before it could be full.
        _spare_bytes[folder, limit_bytes] = (limit_bytes - _evict(limit_bytes)) // 50


def _entry(key: Key) -> Path:
    return features_folder() / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.npz"


def _limit_bytes() -> int:
    megabytes = os.environ.get("CUTDOWN_CACHE_MB", str(DEFAULT_CACHE_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"CUTDOWN_CACHE_MB is {megabytes!r}, not a whole number of megabytes")
    return int(megabytes) << 20


def _evict(limit_bytes: int) -> int:
    """Drop the entries that were used longest ago, and return the size that they all had."""
    used = 0
    with suppress(OSError):  # another run may be evicting too
        entries = [(path.stat(), path) for path in features_folder().glob("*.npz")]
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            used += status.st_size
            if used > limit_bytes:
                path.unlink()
    return used

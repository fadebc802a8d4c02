"""What Cutdown keeps on disk between runs: downloaded models, and a bounded feature cache."""

import hashlib
import logging
import os
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from cutdown.arrays import Array
from cutdown.errors import CutdownError, UsageError
from cutdown.files import atomic

log = logging.getLogger(__name__)

DEFAULT_CACHE_MB = 2048


def home() -> Path:
    return Path(os.environ.get("CUTDOWN_HOME") or user_cache_path("cutdown", appauthor=False))


def models_folder() -> Path:
    return home() / "models"


def features_folder() -> Path:
    return home() / "features"


def cached(
    key: tuple[object, ...], compute: Callable[[], Mapping[str, Array]], *, read: bool = True
) -> Mapping[str, Array]:
    """The arrays stored under `key`, or else computed and stored. A damaged entry is redone."""
    path = features_folder() / f"{hashlib.sha256(ascii(key).encode()).hexdigest()[:32]}.npz"
    unreadable = (OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile)
    if read:
        with suppress(*unreadable), path.open("rb") as file, np.load(file) as entry:
            if sorted(entry.files) == sorted([*entry.get("_names", ["?"]), "_names"]):
                with suppress(OSError):
                    path.touch()
                return {str(name): entry[name] for name in entry["_names"]}
    limit_bytes = _limit_bytes()
    arrays = compute()
    try:
        with atomic(path) as draft, draft.open("wb") as output:
            np.savez(output, allow_pickle=False, _names=list(arrays), **arrays)
        _evict(limit_bytes)
    except CutdownError as error:
        log.warning("Features are not cached: %s", error)
    return arrays


def _limit_bytes() -> int:
    megabytes = os.environ.get("CUTDOWN_CACHE_MB", str(DEFAULT_CACHE_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"CUTDOWN_CACHE_MB is {megabytes!r}, not a whole number of megabytes")
    return int(megabytes) << 20


def _evict(limit_bytes: int) -> None:
    """Drop the entries that were used longest ago."""
    with suppress(OSError):  # another run may be evicting too
        entries = [(path.stat(), path) for path in features_folder().glob("*.npz")]
        used = 0
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            used += status.st_size
            if used > limit_bytes:
                path.unlink()

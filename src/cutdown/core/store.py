"""What Cutdown keeps on disk between runs: downloaded models, and a bounded feature cache."""

import hashlib
import logging
import math
import os
import threading
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError, UsageError, cause
from cutdown.core.files import ABANDONED_AFTER_SECONDS, as_path, draft_for

log = logging.getLogger(__name__)

Key = tuple[object, ...]

DEFAULT_CACHE_MB = 2048

_NAMES = "_names"
"""Each entry lists its arrays, so that damage cannot make one go missing unnoticed."""
_DAMAGE = (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile)
_DRAFTS = ".drafts"
"""A folder apart, as making a draft lists the files beside it."""
_TALLY = ".tally"
"""This file gains a byte for each block that is stored. So its length tells any run how full the
cache is without listing it, and runs can add to it at the same time."""
_BLOCK_BYTES = 4096
_SHARE_AFTER_EVICTION = 0.9
"""Of the limit. The rest is room to fill before the folder has to be listed again."""
_NOT_CACHED = "Features are not cached: "

_warnings_given: set[str] = set()
_warnings_lock = threading.Lock()


def home() -> Path:
    return as_path(os.environ.get("CUTDOWN_HOME") or user_cache_path("cutdown", appauthor=False))


def models_folder() -> Path:
    return home() / "models"


def features_folder() -> Path:
    return home() / "features"


def cached(
    key: Key, compute: Callable[[], Mapping[str, Array]], *, read: bool = True
) -> Mapping[str, Array]:
    """The arrays stored under `key`, or else computed and stored. `fact` is the way to use it."""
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
    limit_blocks, entry = _limit_bytes() // _BLOCK_BYTES, _entry(key)
    try:
        with draft_for(entry.parent / _DRAFTS / entry.name) as draft:
            with draft.open("wb") as output:
                np.savez(output, allow_pickle=False, _names=list(arrays), **arrays)
            blocks = _blocks(draft.stat())
            draft.replace(entry)
            if _add_to_tally(blocks) > limit_blocks:
                _evict(int(_SHARE_AFTER_EVICTION * limit_blocks))
    except CutdownError as error:
        why = cause(error.__cause__ or error).lower()
        warning = f"{_NOT_CACHED}{entry.parent}: cannot be written: {why}"
        if not is_repeated_warning(warning):
            log.warning("%s", warning)


def is_repeated_warning(message: str) -> bool:
    """That the cache cannot be written is said once, however many entries and workers find it."""
    with _warnings_lock:
        is_repeated = message in _warnings_given
        if message.startswith(_NOT_CACHED):
            _warnings_given.add(message)
    return is_repeated


def _entry(key: Key) -> Path:
    digest = hashlib.sha256(ascii(key).encode()).hexdigest()
    return features_folder() / f"{digest[:32]}.npz"


def _limit_bytes() -> int:
    megabytes = os.environ.get("CUTDOWN_CACHE_MB", str(DEFAULT_CACHE_MB))
    if not megabytes.isdecimal():
        raise UsageError(f"CUTDOWN_CACHE_MB is {megabytes!r}, not a whole number of megabytes")
    return int(megabytes) << 20


def _blocks(status: os.stat_result) -> int:
    return math.ceil(status.st_size / _BLOCK_BYTES)


def _add_to_tally(blocks: int) -> int:
    """The blocks in use. Replaced entries count twice, until the next eviction."""
    with (features_folder() / _TALLY).open("ab") as tally:
        if not tally.tell():  # the cache is new, or was filled by a release that kept no tally
            blocks = sum(map(_blocks, _statuses(features_folder(), "*.npz").values()))
        tally.write(bytes(blocks))
        return tally.tell()


def _evict(most_blocks: int) -> None:
    """Drop the entries that were used longest ago, and the drafts that killed runs left."""
    entries = _statuses(features_folder(), "*.npz")
    used_blocks = sum(map(_blocks, entries.values()))
    for path in sorted(entries, key=lambda path: entries[path].st_mtime):
        if used_blocks <= most_blocks:
            break
        with suppress(OSError):  # on Windows, another run has it open
            path.unlink(missing_ok=True)
            used_blocks -= _blocks(entries[path])
    os.truncate(features_folder() / _TALLY, used_blocks)
    for draft, status in _statuses(features_folder() / _DRAFTS, "*").items():
        if time.time() - status.st_mtime > ABANDONED_AFTER_SECONDS:
            draft.unlink(missing_ok=True)


def _statuses(folder: Path, pattern: str) -> dict[Path, os.stat_result]:
    statuses = {}
    for path in folder.glob(pattern):
        with suppress(OSError):  # another run may be evicting too
            statuses[path] = path.stat()
    return statuses

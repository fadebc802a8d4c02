"""Writing files whole or not at all, and reading small ones within a limit."""

import glob
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cutdown.errors import CutdownError, UsageError, cause

PathLike = str | os.PathLike[str]

ABANDONED_AFTER_SECONDS = 3600


def absolute(path: PathLike) -> Path:
    """An absolute path with its folder resolved. A linked file keeps its own name."""
    path = Path(path).absolute()
    return path.resolve() if path.name == ".." else path.parent.resolve() / path.name


def relative_to(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # another drive, on Windows
        return path.as_posix()


def check_outputs(outputs: Iterable[Path], *, sources: Iterable[Path] = (), force: bool) -> None:
    """Refuse, before any work, outputs that would destroy something or cannot be written."""
    protected = {(s.st_dev, s.st_ino) for s in (p.stat() for p in set(sources) if p.exists())}
    for output in outputs:
        if output.is_dir():
            raise UsageError(f"{output}: is a folder; name a file")
        if output.exists():
            if (output.stat().st_dev, output.stat().st_ino) in protected:
                raise UsageError(f"{output}: is an input, and inputs are never overwritten")
            if not force:
                raise CutdownError(f"{output}: already exists; use --force to replace it")
        folder = next(parent for parent in output.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise CutdownError(f"{output}: cannot write in {folder}; choose another place with -o")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a hidden file beside `path`, which takes its place only if the block succeeds."""
    prefix = f".{path.name[:48]}."
    draft = path.with_name(f"{prefix}{os.urandom(4).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(path.parent, prefix)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise CutdownError(f"{path}: cannot be written: {cause(error)}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned(folder: Path, prefix: str) -> None:
    """Clear what a killed run left. A running one keeps its draft fresh by writing to it."""
    for draft in folder.glob(f"{glob.escape(prefix)}{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                draft.unlink()


def check_input(path: Path, *, most_bytes: int | None = None) -> os.stat_result:
    try:
        status = path.stat()
    except (OSError, ValueError) as error:
        raise CutdownError(f"{path}: {cause(error).lower()}") from error
    if not path.is_file():
        raise CutdownError(f"{path}: is not a file")
    if status.st_size == 0:
        raise CutdownError(f"{path}: the file is empty")
    if most_bytes and status.st_size > most_bytes:
        raise CutdownError(f"{path}: is larger than the limit of {most_bytes >> 20} MB")
    return status


def read_text(path: Path, *, most_bytes: int = 64 << 20) -> str:
    check_input(path, most_bytes=most_bytes)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise CutdownError(f"{path}: is not UTF-8 text; save it as UTF-8") from error
    except OSError as error:
        raise CutdownError(f"{path}: {cause(error).lower()}") from error

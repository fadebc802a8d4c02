"""Fetching model files. Each is pinned to one size and one checksum, and nothing else is used."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from cutdown.errors import CutdownError, cause
from cutdown.files import atomic, checksum, short_hash
from cutdown.progress import REPORT_EVERY_SECONDS, stage, stop_if_cancelled
from cutdown.store import models_folder

log = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 20
_TIMEOUT_SECONDS = 60
"""For each read, not for the whole download."""


@dataclass(frozen=True)
class PinnedFile:
    name: str
    """Its path in the model's repository."""
    size_bytes: int
    sha256: str

    @property
    def path(self) -> Path:
        """Where Cutdown keeps it. Models that have a file in common share it."""
        return models_folder() / "downloads" / f"{self.sha256[:16]}-{PurePosixPath(self.name).name}"


@dataclass(frozen=True)
class PinnedModel:
    name: str
    """As `cutdown models` lists it."""
    purpose: str
    """What needs it, in a few words: "searching pictures"."""
    repository: str
    """On Hugging Face, as `owner/name`; or the address of a folder anywhere else."""
    revision: str
    files: tuple[PinnedFile, ...]
    converted: str | None = None
    """The file or folder in `models_folder()` that makes the downloads unnecessary, if any."""
    offline_advice: str | None = None
    """What to do without a network, if not to fetch the files elsewhere and add them."""

    @property
    def identity(self) -> str:
        """For cache keys. It needs no download."""
        checksums = "".join(file.sha256 for file in self.files)
        return f"{self.name}@{short_hash(checksums.encode())}"

    @property
    def size_bytes(self) -> int:
        return sum(file.size_bytes for file in self.files)

    @property
    def is_on_hub(self) -> bool:
        return "://" not in self.repository

    @property
    def is_installed(self) -> bool:
        if self.converted and (models_folder() / self.converted).exists():
            return True
        return all(
            any(_has_size(path, file) for path in _places(self, file)) for file in self.files
        )

    def url(self, file: PinnedFile) -> str:
        if not self.is_on_hub:
            return f"{self.repository}/{self.revision}/{file.name}"
        from huggingface_hub import hf_hub_url

        return hf_hub_url(self.repository, file.name, revision=self.revision)


def fetch(model: PinnedModel) -> dict[str, Path]:
    """The checked path of each file, by its name. What is missing is downloaded, size first."""
    paths = {file.name: _find(model, file) for file in model.files}
    if None not in paths.values():
        return {name: path for name, path in paths.items() if path}
    with _one_download_at_a_time():
        found = {file: _find(model, file) for file in model.files}
        missing = [file for file, path in found.items() if path is None]
        size = megabytes(sum(file.size_bytes for file in missing))
        for file in missing:
            notice = f"Downloading {model.name} ({size}), once." if file is missing[0] else None
            _keep(file, _stream(model, file, notice), f"Downloading {model.name}: {file.name}")
        return {file.name: path or file.path for file, path in found.items()}


@contextmanager
def _one_download_at_a_time() -> Iterator[None]:
    """The workers of a first batch all want the same model, and one should fetch it for all."""
    from filelock import FileLock, Timeout

    lock = FileLock(models_folder() / "downloads" / ".lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=REPORT_EVERY_SECONDS)
        except Timeout:
            stop_if_cancelled()
        except OSError as error:
            raise CutdownError(
                f"{models_folder()}: cannot be written: {cause(error).lower()}; "
                "set CUTDOWN_HOME to a folder that can"
            ) from error
    try:
        yield
    finally:
        lock.release()


def discard(model: PinnedModel) -> None:
    """Free the room of Cutdown's own downloads, once they have been converted."""
    for file in model.files:
        with suppress(OSError):
            file.path.unlink()


def install(file: PinnedFile, source: Path) -> None:
    """Keep a copy of a file that was fetched by hand."""
    with source.open("rb") as content:
        _keep(file, iter(partial(content.read, _CHUNK_BYTES), b""), f"Copying {source.name}")


def megabytes(size_bytes: int) -> str:
    return f"{max(1, round(size_bytes / 1e6)):,} MB"


def _places(model: PinnedModel, file: PinnedFile) -> Iterator[Path]:
    """Cutdown's own copy, then one that another program left in Hugging Face's cache."""
    yield file.path
    if model.is_on_hub:
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(model.repository, file.name, revision=model.revision)
        if isinstance(cached, str):
            yield Path(cached)


def _find(model: PinnedModel, file: PinnedFile) -> Path | None:
    return next((path for path in _places(model, file) if _is_intact(path, file)), None)


def _has_size(path: Path, file: PinnedFile) -> bool:
    return path.is_file() and path.stat().st_size == file.size_bytes


def _is_intact(path: Path, file: PinnedFile) -> bool:
    """A large file takes seconds to check, so a receipt spares that until the file changes."""
    if not _has_size(path, file):
        return False
    with suppress(OSError):
        if _receipt_path(file).read_bytes() == _receipt(path):
            return True
    if checksum(path) != file.sha256:
        return False
    _write_receipt(path, file)
    return True


def _receipt_path(file: PinnedFile) -> Path:
    return file.path.with_name(f".{file.sha256[:16]}.checked")


def _receipt(path: Path) -> bytes:
    return ascii((str(path), path.stat().st_mtime_ns)).encode()


def _write_receipt(path: Path, file: PinnedFile) -> None:
    with suppress(CutdownError), atomic(_receipt_path(file)) as draft:
        draft.write_bytes(_receipt(path))


def _stream(model: PinnedModel, file: PinnedFile, notice: str | None) -> Iterator[bytes]:
    """The notice waits for the server's answer, so that having no network is one line."""
    # The hub's HTTP client honours proxies and HF_HUB_OFFLINE, and brings its own certificates.
    # Used bare like this, it sends no token, and nothing about this machine.
    from huggingface_hub import get_session

    try:
        with get_session().stream("GET", model.url(file), timeout=_TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            if notice:
                log.warning("%s", notice)
            yield from response.iter_bytes(_CHUNK_BYTES)
    except Exception as error:  # which HTTP library raises it depends on the hub's version
        raise CutdownError(
            f"{model.name} could not be downloaded ({cause(error)[:80]}). {_offline_advice(model)}"
        ) from error


def _offline_advice(model: PinnedModel) -> str:
    if model.offline_advice:
        return model.offline_advice
    addresses = " ".join(map(model.url, model.files))
    return f"Fetch {addresses} elsewhere, then run: cutdown models add FILE_OR_FOLDER"


def _keep(file: PinnedFile, chunks: Iterable[bytes], description: str) -> None:
    digest = hashlib.sha256()
    with atomic(file.path) as draft:
        with draft.open("wb") as output, stage(description, file.size_bytes) as advance:
            for chunk in chunks:
                output.write(chunk)
                digest.update(chunk)
                advance(len(chunk))
                if output.tell() > file.size_bytes:
                    break
        if digest.hexdigest() != file.sha256:
            raise CutdownError(
                f"{description}: the checksum is wrong, so the file was not kept; try again"
            )
    _write_receipt(file.path, file)

"""The cut file that is being edited, and the only sources that the page may ask for."""

import hashlib
import re
import threading
from collections.abc import Iterable
from pathlib import Path

from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError
from cutdown.core.files import relative_to
from cutdown.core.guard import Guard
from cutdown.export.playlist import Sources
from cutdown.video.opening import Video, open_video

_NO_FILE = "none"
# The bytes of a file name that are not UTF-8, which a browser replaces in an address.
_UNDECODABLE = re.compile("[\ud800-\udfff]")


class Conflict(CutdownError):
    """A write would replace something that the user has not seen, and so needs their word."""


class Document:
    """Sources that have moved to `sources_folder` are found, and an edit saves their new places."""

    def __init__(self, path: Path, sources_folder: Path | None = None) -> None:
        self._sources_folder = sources_folder
        self._lock = threading.Lock()
        self._version = ""
        self.cut = Cut([])
        self.sources = Sources(self.cut)
        self.keys: dict[Path, str] = {}
        """What the page calls each source. One that an edit removes stays, for Undo."""
        self._paths: dict[str, Path] = {}
        self._tracks: dict[str, Path] = {}
        self.path = path
        self.folder = path.resolve().parent
        self.read()
        self.path = path.resolve()  # a link is edited where it leads

    def read(self) -> tuple[Cut, str]:
        """The cut as it is on disk, and a version that changes whenever the file does."""
        with self._lock:
            version = self._version_on_disk()
            if version != self._version:
                self.cut = Cut.load(self.path)
                if self._sources_folder:
                    self.cut.find_sources(self._sources_folder)
                self.sources = Sources(self.cut)
                self.admit(self.cut.source_paths())
                for track in self.cut.finishing.tracks:
                    self.admit_music(track.source)
                self._version = version
            return self.cut, self._version

    def admit(self, sources: Iterable[Path]) -> None:
        """Let the page name and read these sources too."""
        named = {path: relative_to(path, self.folder) for path in sources if path not in self.keys}
        self.keys = self.keys | named
        self._paths = self._paths | {_as_asked(key): path for path, key in named.items()}

    def admit_music(self, path: Path) -> str:
        """Let the page name and read this track. Returns the page's name for it."""
        key = relative_to(path, self.folder)
        self._tracks = self._tracks | {_as_asked(key): path}
        return key

    def parse(self, data: object) -> Cut:
        """A cut from the page, which may name no file that it was not given."""
        cut = Cut.from_dict(data, self.folder)
        cut.file = self.path
        if strangers := set(cut.source_paths()).difference(self.keys):
            raise CutdownError(f"{min(strangers).name}: is not one of this cut's sources")
        for track in cut.finishing.tracks:
            if track.source not in self._tracks.values():
                raise CutdownError(f"{track.source.name}: is not this cut's music")
        return cut

    def save(self, data: object, version: str, *, overwrite: bool) -> str:
        """Replace the file with `data`, which was edited from `version`. Returns the new version.

        Args:
            data: The cut, as its file holds it.
            version: What `read` or `save` last gave to the page that made the edit.
            overwrite: Replace the file even if it has changed since, and keep a copy of it.
        """
        cut = self.parse(data)
        with self._lock:
            on_disk = self._version_on_disk()
            content = cut.to_json(self.folder).encode()
            if on_disk == _version_of(content):  # a page that was reloaded repeats its last save
                return on_disk
            if on_disk != version and not overwrite:
                raise Conflict(f"{self.path.name}: has changed on disk")
            guard = Guard([*cut.source_paths(), *self._tracks.values()], force=True)
            if on_disk not in (version, _NO_FILE):
                guard.keep_copy(self.path)
            guard.write_bytes(self.path, content)
            self.cut, self._version = cut, _version_of(content)
            return self._version

    def video(self, key: str) -> Video:
        """A source by the page's name for it. Only media opens, whatever the cut may name."""
        if key not in self._paths:
            raise CutdownError("That is not one of this cut's sources")
        return self.sources[self._paths[key]]

    def music(self, key: str) -> Video:
        """A track by the page's name for it: the cut's own, or one that the user handed over."""
        if key not in self._tracks:
            raise CutdownError("That is not this cut's music")
        return open_video(self._tracks[key])

    def _version_on_disk(self) -> str:
        return _version_of(self.path.read_bytes()) if self.path.is_file() else _NO_FILE


def _version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _as_asked(key: str) -> str:
    return _UNDECODABLE.sub("\ufffd", key)

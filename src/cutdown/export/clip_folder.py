"""One file a clip, in folders by label, as `cutdown train` reads them.

A hidden record lists what Cutdown wrote there. By it, a clip that has been relabelled or dropped
loses its old file, and nothing that a person made or changed is ever removed.
"""

import json
import logging
import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path

from cutdown.core import progress
from cutdown.core.cut import OUTPUT_TAG, Cut, Event
from cutdown.core.errors import CutdownError
from cutdown.core.files import checksum, read_text
from cutdown.core.guard import Guard
from cutdown.core.report import counted
from cutdown.export.captions import label_captions, speech_for
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Piece, events_in, plain
from cutdown.export.shape import Size, natural_size, reshaped, shown_size
from cutdown.export.video.film import Film
from cutdown.export.video.movie import write_film

log = logging.getLogger(__name__)

RECORD_NAME = ".cutdown-clips.json"
# Four bytes a character still leave room for a number within a file name's 255.
_MOST_NAME_CHARACTERS = 60
_MOST_STEM_BYTES = 250
_MOST_NAMED_EVENTS = 6
_RALLY_FOLDER, _UNLABELLED_FOLDER = NO_LABEL_FOLDERS = ("rally", "unlabelled")
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class _Written:
    """A file's entry in the record."""

    fingerprint: str
    start_seconds: float
    end_seconds: float
    cut_name: str
    sha256: str


class ClipFolder:
    """Plans the files when it is made, so that a refusal comes before any work."""

    def __init__(self, folder: Path, cut: Cut, pieces: list[Piece], guard: Guard) -> None:
        self._folder, self._cut, self._guard = folder, cut, guard
        self._cut_name = cut.file.name if cut.file else ""
        without_handles = [
            replace(piece, start=piece.clip.start_seconds, end=piece.clip.end_seconds)
            for piece in pieces
        ]
        contents = zip(pieces, events_in(without_handles, cut.events), strict=True)
        self._pieces = {
            folder / _file_name(piece, number, events): replace(piece, offset=0.0)
            for number, (piece, events) in enumerate(contents, 1)
        }
        self._record = self._read_record()
        self._superseded = [
            path
            for path, entry in self._record.items()
            if self._supersedes(entry) and checksum(path) == entry.sha256
        ]
        for path in (*self._superseded, folder / RECORD_NAME):
            guard.allow(path)
        guard.check(*self._pieces)

    def write(self, options: RenderOptions) -> list[Path]:
        if not self._pieces:  # nothing is removed with nothing to replace it
            return []
        omissions: dict[str, None] = {}
        try:
            with progress.stage("Writing clips", len(self._pieces)) as advance:
                for path, piece in self._pieces.items():
                    omissions |= dict.fromkeys(self._write_clip(path, piece, options))
                    advance(1)
            self._remove_superseded()
        finally:
            self._write_record()
        for omission in omissions:
            log.warning("%s", omission)
        self._report_second_copies()
        return list(self._pieces)

    def _write_clip(self, path: Path, piece: Piece, options: RenderOptions) -> list[str]:
        clip, source = piece.clip, piece.video.source
        film = Film(
            path=path,
            pieces=[piece],
            size=self._size(piece, options) if source.has_picture else None,
            labels=label_captions(self._cut, [piece]) if options.burn_labels else [],
            speech=speech_for(self._cut, [piece], options),
            options=options,
            tag=f"{OUTPUT_TAG}clip {Cut([clip]).signature()}",
        )
        with self._guard.write(path) as draft:
            omissions = write_film(film, draft)
        span = float(clip.start_seconds), float(clip.end_seconds)
        self._record[path] = _Written(source.fingerprint, *span, self._cut_name, checksum(path))
        return omissions

    def _size(self, piece: Piece, options: RenderOptions) -> Size:
        """A focus was made for one shape, so its clip has that unless another is asked for."""
        if piece.clip.focus and self._cut.finishing.crop:
            options = replace(options, aspect=options.aspect or self._cut.aspect)
        aspect = options.aspect_ratio or Fraction(*shown_size(piece))
        return reshaped(natural_size(piece.video.source), aspect)

    def _supersedes(self, entry: _Written) -> bool:
        """Whether an old file is of this cut, or shows a moment that this cut has too."""
        fingerprints = {info.fingerprint for info in self._cut.sources}
        if entry.cut_name == self._cut_name and entry.fingerprint in fingerprints:
            return True
        return any(
            entry.cut_name == self._cut_name or _is_same_moment(entry, piece)
            for piece in self._pieces.values()
            if piece.video.source.fingerprint == entry.fingerprint
        )

    def _remove_superseded(self) -> None:
        # Where names ignore case, a new file may have taken an old one's place.
        old = [
            path
            for path in self._superseded
            if path not in self._pieces and not self._is_new_file(path)
        ]
        for path in old:
            self._guard.remove(path)
            del self._record[path]
            with suppress(OSError):  # only an empty folder goes
                path.parent.rmdir()
        if old:
            removed = counted(len(old), "earlier clip")
            log.info("%s: removed %s that the cut has relabelled or dropped", self._folder, removed)

    def _is_new_file(self, old: Path) -> bool:
        return old.exists() and any(
            old.samefile(new) for new in self._pieces if new.name == old.name
        )

    def _report_second_copies(self) -> None:
        names = {path.name for path in self._pieces}
        for path in self._files():
            entry = self._record.get(path)
            is_changed = entry is not None and self._supersedes(entry)
            is_namesake = entry is None and path.name in names
            if path not in self._pieces and (is_changed or is_namesake):
                log.warning(
                    "%s: may be an old copy of a clip. It is kept, as someone made or changed it",
                    path,
                )

    def _files(self) -> list[Path]:
        return sorted(path for path in self._folder.glob("*/*") if path.is_file())

    def _read_record(self) -> dict[Path, _Written]:
        """The entries of files that are in the folder. A damaged record vouches for none."""
        from pydantic import TypeAdapter, ValidationError

        try:
            text = read_text(self._folder / RECORD_NAME)
            entries = TypeAdapter(dict[str, _Written]).validate_json(text)
        except (CutdownError, ValidationError):
            return {}
        return {path: entries[_key(path)] for path in self._files() if _key(path) in entries}

    def _write_record(self) -> None:
        if self._record:
            entries = {_key(path): asdict(entry) for path, entry in self._record.items()}
            text = json.dumps(entries, indent=1)
            self._guard.write_bytes(self._folder / RECORD_NAME, text.encode())


def _key(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _is_same_moment(entry: _Written, piece: Piece) -> bool:
    """Whether the two share more than half of the time that they cover."""
    starts = entry.start_seconds, piece.clip.start_seconds
    ends = entry.end_seconds, piece.clip.end_seconds
    return min(ends) - max(starts) > (max(ends) - min(starts)) / 2


def _file_name(piece: Piece, number: int, events: list[Event]) -> Path:
    """In the folder of its label, or else of its one event's. A rally also lists its strokes."""
    source = piece.video.source
    stem = f"{_safe_name(source.path.stem)}-{number:04d}"
    if len(events) > 1 and not piece.clip.label:
        folder, stem = _RALLY_FOLDER, _with_labels(stem, events)
    else:
        folder = piece.clip.label or (events[0].label if events else "")
    return Path(_safe_name(folder), stem + (".mp4" if source.has_picture else ".m4a"))


def _with_labels(stem: str, events: list[Event]) -> str:
    """As in "match-0001-serve-forehand-and-9-more", with as many labels as fit."""
    for count in range(min(len(events), _MOST_NAMED_EVENTS), 0, -1):
        words = [stem, *(_safe_name(event.label) for event in events[:count])]
        if count < len(events):
            words.append(f"and-{len(events) - count}-more")
        if len(os.fsencode("-".join(words))) <= _MOST_STEM_BYTES:
            return "-".join(words)
    return stem


def _safe_name(text: str) -> str:
    """One path component that is legal everywhere and cannot leave its folder."""
    legal = re.sub(r'[<>:"/\\|?*]', "_", plain(text))
    name = legal[:_MOST_NAME_CHARACTERS].strip(". ") or _UNLABELLED_FOLDER
    return f"_{name}" if _WINDOWS_DEVICES.fullmatch(name) else name

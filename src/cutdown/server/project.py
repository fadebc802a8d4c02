"""The footage that the server was started on, and its one cut."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cutdown.action.options import SpotOptions
from cutdown.batch.instructions import Instructions
from cutdown.core.cut import Cut, MadeBy
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import absolute
from cutdown.core.guard import Guard
from cutdown.core.progress import stage, stop_if_cancelled
from cutdown.core.recall import Memory, recalling
from cutdown.core.report import counted
from cutdown.core.threads import map_threads
from cutdown.export.playlist import plain
from cutdown.measure.analysis import DEFAULT_RESOURCES
from cutdown.page.contents import Json
from cutdown.page.server.document import Document
from cutdown.server import places
from cutdown.server.again import chosen_again
from cutdown.server.choices import Choices, Options, options_for
from cutdown.summary.options import SummaryOptions
from cutdown.video.collection import find_videos
from cutdown.video.refusals import has_photo_suffix

log = logging.getLogger(__name__)

_MOST_COVERS = 2
"""So few pictures, beside sound files and no video, are a podcast's covers."""


class Arrival(NamedTuple):
    document: Document
    is_new: bool


class Project:
    """`given` is a cut file, which is opened at once; or footage, which waits for `begin`."""

    def __init__(self, given: list[Path], sources_folder: Path | None) -> None:
        self._sources_folder = sources_folder
        self.document: Document | None = None
        if len(given) == 1 and places.is_cut_file(given[0]):
            self.document = Document(given[0], sources_folder)
        self._given = [] if self.document else places.footage_among(given)
        self._found: list[Path] = []
        """The videos and the photos of what was given."""
        self._memory: Memory = {}
        self._remembered_inputs = ""
        self.name = places.name_of(given)

    @property
    def photo_count(self) -> int:
        return sum(map(has_photo_suffix, self._known_files()))

    def describe(self) -> Json:
        """What is known so far, while the first cut is being made."""
        files, kinds = self._memory.get("files"), self._memory.get("kinds")
        videos = [file.source for file in files.answer if not file.source.is_photo] if files else []
        return {
            "photoCount": self.photo_count,
            "videoNames": [plain(video.path.name) for video in videos],
            "kinds": list(kinds.answer.values()) if kinds else [],
        }

    def begin(self, choices: Choices) -> Arrival:
        """Open the cut that the footage has; or else choose one, and save it."""
        with stage("Looking through the files"):
            self._found = _find_footage(self._given)
            path = places.existing_cut(self._given, self._found)
        if path:
            document = Document(path, self._sources_folder)
            _open_sources(document)
            log.info("%s is a cut of this footage already, so it is opened.", path)
            self._name_newcomers(document)
        else:
            if self.photo_count == len(self._found) and choices.kind != "tennis":
                choices = choices.model_copy(update={"photos": True})
            document = Document(self._first_cut(options_for(choices)))
            self._share_open_files(document)
        self.document = document
        return Arrival(document, is_new=path is None)

    def choose_again(self, document: Document, data: object, choices: Choices) -> Cut:
        """From the cut as the page has it. The page may then read any source that is new."""
        earlier = document.parse(data)
        options = options_for(choices, earlier)
        files = self._files_for(options)
        with self._working_on(files, options) as record:
            cut = chosen_again(earlier, files, options, record)
        document.admit(cut.source_paths())
        self._share_open_files(document)
        return cut

    def _first_cut(self, options: Options) -> Path:
        files = self._files_for(options)
        name = partial(
            places.free_name, self._given, files, is_reel=isinstance(options, SpotOptions)
        )
        Guard(files, force=False).check(name())
        if isinstance(options, SummaryOptions) and self.photo_count and not options.photos:
            log.info("Passed over %s; `photos` adds them.", counted(self.photo_count, "photo"))
        with self._working_on(files, options) as record:
            cut = Instructions(options, DEFAULT_RESOURCES).make_cut(files)
        cut.made_by = replace(record, checksum=cut.checksum())
        stop_if_cancelled()
        path = cut.save(name())
        log.info("The cut is saved as %s.", path)
        return path

    @contextmanager
    def _working_on(self, files: tuple[Path, ...], options: Options) -> Iterator[MadeBy]:
        """Yield what a cut will say of its making. What is known of unchanged files is recalled."""
        record = Instructions(options, DEFAULT_RESOURCES).record(files)
        if record.inputs != self._remembered_inputs:
            self._memory.clear()
            self._remembered_inputs = record.inputs
        with recalling(self._memory):
            yield record

    def _share_open_files(self, document: Document) -> None:
        if opened := self._memory.get("files"):
            document.sources.update({file.source.path: file for file in opened.answer})

    def _known_files(self) -> list[Path]:
        """A source that a choice has left out can be chosen again."""
        return list(dict.fromkeys([*self._found, *(self.document.keys if self.document else ())]))

    def _files(self, *, with_photos: bool) -> list[Path]:
        return [path for path in self._known_files() if with_photos or not has_photo_suffix(path)]

    def _files_for(self, options: Options) -> tuple[Path, ...]:
        with_photos = not isinstance(options, SpotOptions) and options.photos
        if with_photos and not self.photo_count:
            raise UsageError("There are no photos here. Run “cutdown edit” on a folder with some.")
        files = self._files(with_photos=with_photos)
        present = tuple(filter(os.path.lexists, files))
        if gone := [path for path in files if not os.path.lexists(path)]:
            fault = f"{gone[0]}: no such file" + (f", nor {len(gone) - 1} more" if gone[1:] else "")
            if not present:
                raise CutdownError(f"{fault}; if it was moved, name its folder with `sources`")
            log.warning("Left out: %s", fault)
        if not present:
            raise UsageError("There is no video to choose from.")
        return present

    def _name_newcomers(self, document: Document) -> None:
        """Copies and bad files are in no cut, so only files that came after it are counted."""
        saved = document.path.stat().st_mtime
        others = (path for path in self._files(with_photos=False) if path not in document.keys)
        if newer := [path for path in others if path.exists() and path.stat().st_ctime > saved]:
            message = "The cut lacks %s, such as %s. Choosing again looks at all the files."
            log.warning(message, counted(len(newer), "newer file"), newer[0].name)


def _find_footage(given: list[Path]) -> list[Path]:
    find = partial(find_videos, given, with_sound=True, with_clips=False)
    found = find(with_photos=True)
    if len(found) <= _MOST_COVERS and all(map(has_photo_suffix, found)):
        with suppress(CutdownError):
            found = find(with_photos=False)
            log.info("There is no video, so the sound is cut after all.")
    return [absolute(path) for path in found]


def _open_sources(document: Document) -> None:
    """The editor's page needs them all, and could show no progress while it waited."""

    def open_one(path: Path) -> None:
        with suppress(CutdownError):  # the editor says what is wrong
            document.sources[path]

    paths = document.cut.source_paths()
    with stage("Opening the cut", len(paths)) as advance:
        for _ in map_threads(open_one, paths):
            advance(1)

"""The footage that the server was started on, and its one cut."""

import logging
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cutdown.action.options import SpotOptions
from cutdown.batch.instructions import Instructions
from cutdown.core.cut import Cut
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import absolute
from cutdown.core.guard import Guard
from cutdown.core.progress import stage
from cutdown.core.report import counted
from cutdown.core.threads import map_threads
from cutdown.measure.analysis import DEFAULT_RESOURCES
from cutdown.page.contents import Json
from cutdown.page.server.document import Document
from cutdown.server import places
from cutdown.server.again import chosen_again
from cutdown.server.choices import Choices, Options, options_for
from cutdown.video.collection import find_videos
from cutdown.video.refusals import has_photo_suffix

log = logging.getLogger(__name__)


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
        self.name = places.name_of(given)

    @property
    def photo_count(self) -> int:
        return sum(map(has_photo_suffix, self._known_files()))

    def describe(self) -> Json:
        """What the page can say of the footage before there is a cut."""
        return {"photoCount": self.photo_count}

    def begin(self, choices: Choices) -> Arrival:
        """Open the cut that the footage has; or else choose one, and save it."""
        with stage("Looking through the files"):
            found = find_videos(self._given, with_sound=True, with_clips=False)
            self._found = [absolute(path) for path in found]
            path = places.existing_cut(self._given, self._files(with_photos=False))
        is_new = path is None
        document = Document(path or self._first_cut(options_for(choices)), self._sources_folder)
        _open_sources(document)
        if not is_new:
            log.info("%s is a cut of this footage already, so it is opened.", path)
            self._name_newcomers(document.cut)
        self.document = document
        return Arrival(document, is_new)

    def choose_again(self, cut: Cut, choices: Choices) -> Cut:
        options = options_for(choices, cut)
        return chosen_again(cut, self._files_for(options), options)

    def _first_cut(self, options: Options) -> Path:
        instructions, files = Instructions(options, DEFAULT_RESOURCES), self._files_for(options)
        is_reel = isinstance(options, SpotOptions)
        Guard(files, force=False).check(places.free_name(self._given, files, is_reel=is_reel))
        record = instructions.record(files)  # first, so that a change meanwhile is noticed
        cut = instructions.make_cut(files)
        cut.made_by = replace(record, checksum=cut.checksum())
        path = cut.save(places.free_name(self._given, files, is_reel=is_reel))
        log.info("The cut is saved as %s.", path)
        return path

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

    def _name_newcomers(self, cut: Cut) -> None:
        """Copies and bad files are in no cut, so only files that came after it are counted."""
        assert cut.file
        saved, known = cut.file.stat().st_mtime, set(cut.source_paths())
        others = (path for path in self._files(with_photos=False) if path not in known)
        if newer := [path for path in others if path.stat().st_ctime > saved]:
            message = "It lacks %s, such as %s. Choose again to have them looked at."
            log.warning(message, counted(len(newer), "newer file"), newer[0].name)


def _open_sources(document: Document) -> None:
    """The editor's page needs them all, and could show no progress while it waited."""

    def open_one(path: Path) -> None:
        with suppress(CutdownError):  # the editor says what is wrong
            document.sources[path]

    paths = document.cut.source_paths()
    with stage("Opening the cut", len(paths)) as advance:
        for _ in map_threads(open_one, paths):
            advance(1)

"""The `Cut`: the playlist that `summarize` and `spot` make, and that every output is made from."""

import json
import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from cutdown.core import cut_file
from cutdown.core.cut_file import FORMAT_VERSION
from cutdown.core.entries import (
    Chapter,
    Clip,
    Entry,
    Event,
    Importance,
    Seam,
    Sentence,
    Slide,
    SourceInfo,
    Voice,
    fault_of,
)
from cutdown.core.errors import CutdownError
from cutdown.core.files import PathLike, absolute, as_path, read_text, relative_to, short_hash
from cutdown.core.finishing import Finishing, Music, tidied_finishing
from cutdown.core.guard import Guard
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.core.report import counted
from cutdown.core.timespec import clock

__all__ = [
    "OUTPUT_TAG",
    "Chapter",
    "Clip",
    "Cut",
    "Event",
    "Finishing",
    "Importance",
    "MadeBy",
    "Music",
    "Seam",
    "Sentence",
    "Slide",
    "SourceInfo",
    "Voice",
]

log = logging.getLogger(__name__)

OUTPUT_TAG = "Cutdown "
"""How the comment begins in every video and sound file that Cutdown writes."""


@dataclass
class MadeBy:
    """How a command made a cut. It names no folder, since the page carries it."""

    command: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    """Those that differ from their defaults."""
    inputs: str = ""
    """A digest of the content and the modification time of every file that was read."""
    subtitles: list[str] = field(default_factory=list)
    """The names of the subtitle files among them."""
    checksum: str = ""
    """`Cut.checksum()` as it was before any edit."""


_ENTRY_KINDS: dict[str, type[Entry]] = {
    "clips": Clip,
    "chapters": Chapter,
    "sources": SourceInfo,
    "importance": Importance,
    "candidates": Clip,
    "events": Event,
    "transcript": Sentence,
    "dropped_events": Event,
    "other_events": Event,
    "doubtful_events": Event,
    "seams": Seam,
    "slides": Slide,
    "voices": Voice,
    "dropped_clips": Clip,
}
# Lists that were added to version 1 later are written only where they say something.
_EMPTY_LISTS_LEFT_OUT = (
    "transcript",
    "dropped_events",
    "other_events",
    "doubtful_events",
    "seams",
    "chapters",
    "slides",
    "voices",
    "dropped_clips",
)


@dataclass
class Cut:
    """`clips` is exactly what the rendered video holds; the rest is there to help an edit."""

    clips: list[Clip]
    sources: list[SourceInfo] = field(default_factory=list)
    importance: list[Importance] = field(default_factory=list)
    candidates: list[Clip] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    transcript: list[Sentence] = field(default_factory=list)
    dropped_events: list[Event] = field(default_factory=list)
    """Those that were dropped in an edit, kept so that they can be put back."""
    other_events: list[Event] = field(default_factory=list, kw_only=True)
    """Those that `only` left out. They still count towards the rallies."""
    doubtful_events: list[Event] = field(default_factory=list, kw_only=True)
    """Those that may not be real. The page offers them; they are neither counted nor played."""
    seams: list[Seam] = field(default_factory=list, kw_only=True)
    chapters: list[Chapter] = field(default_factory=list, kw_only=True)
    """Those of the whole of each talk. An output has the ones that its clips lie in."""
    slides: list[Slide] = field(default_factory=list, kw_only=True)
    dropped_clips: list[Clip] = field(default_factory=list, kw_only=True)
    """What the user took out, which stays out when the rest is chosen again."""
    aspect: str | None = field(default=None, kw_only=True)
    """The shape that it was first rendered in, such as "9:16". Later renders keep it."""
    finishing: Finishing = field(default_factory=Finishing, kw_only=True)
    voices: list[Voice] = field(default_factory=list, kw_only=True)
    made_by: MadeBy | None = field(default=None, kw_only=True, compare=False)
    unknown: dict[str, Any] = field(default_factory=dict, kw_only=True, compare=False)
    file: Path | None = field(default=None, kw_only=True, compare=False)
    """The file that it was loaded from."""

    def __repr__(self) -> str:
        paths = self.source_paths()
        origin = Path(paths[0]).name if len(paths) == 1 else counted(len(paths), "source")
        events = f", {counted(len(self.events), 'event')}" if self.events else ""
        clips = counted(len(self.clips), "clip")
        return f"<Cut of {origin}: {clips}, {clock(self.duration_seconds)}{events}>"

    def _repr_html_(self) -> str:
        """How a notebook shows it."""
        from cutdown.export.notebook import as_html

        return as_html(self)

    @property
    def duration_seconds(self) -> float:
        return sum(clip.duration_seconds for clip in self.clips)

    @property
    def is_untouched(self) -> bool:
        """Whether a command made it, and nobody has edited it since."""
        return self.made_by is not None and self.made_by.checksum == self.checksum()

    def counts(self) -> dict[str, int]:
        """How many events have each label, the commonest first."""
        return dict(Counter(event.label for event in self.events).most_common())

    def entries(self) -> Iterator[Entry]:
        for part in _ENTRY_KINDS:
            yield from getattr(self, part)

    def source_paths(self) -> list[Path]:
        """Every source that the cut mentions, once each."""
        return list(dict.fromkeys(entry.source for entry in self.entries()))

    def unused_sources(self) -> list[Path]:
        """The sources that have no clip."""
        used = {clip.source for clip in self.clips}
        return [info.source for info in self.sources if info.source not in used]

    def find_sources(self, folder: PathLike) -> None:
        """Point the cut at the sources that have moved to this folder, or to one within it.

        They are known by their fingerprints, so they may have been renamed too.
        """
        from cutdown.export.moved import find_moved

        self.move_sources(find_moved(self._known_files(), as_path(folder)))

    def move_sources(self, places: Mapping[Path, Path]) -> None:
        """Give each source that is among the keys its new path."""
        for entry in [*self.entries(), *self.finishing.tracks]:
            entry.source = places.get(entry.source, entry.source)

    def _named_paths(self) -> list[Path]:
        """The sources, and the music."""
        return self.source_paths() + [track.source for track in self.finishing.tracks]

    def _known_files(self) -> list[SourceInfo]:
        """Those that the cut describes: its sources, and the music."""
        tracks = self.finishing.tracks
        music = [SourceInfo(track.source, fingerprint=track.fingerprint) for track in tracks]
        return self.sources + music

    def input_paths(self) -> list[Path]:
        """The files that it comes from, which none of its outputs may replace."""
        sources = [as_path(path) for path in self.source_paths()]
        own_files = [*sources, self.file] if self.file else sources
        names = self.made_by.subtitles if self.made_by else []
        subtitles = [path.parent / name for path in own_files for name in names]
        if self.transcript:
            subtitles += [s.parent / f"{s.stem}.{kind}" for s in sources for kind in ("srt", "vtt")]
        music = [as_path(track.source) for track in self.finishing.tracks]
        return [*own_files, *music, *filter(os.path.lexists, subtitles)]

    def signature(self) -> str:
        """Sixteen hex digits that change with whatever a rendered video would show or say.

        They survive saving and loading, and moving the cut or its sources.
        """
        # A cut without chapters keeps the signature that earlier releases gave it.
        chapters = {"chapters": ("start_seconds", "title")} if self.chapters else {}
        return self._digest(
            clips=("start_seconds", "end_seconds", "speed", "label", "text"),
            events=("peak_seconds", "label"),
            transcript=("start_seconds", "end_seconds", "text"),
            **chapters,
        )

    def checksum(self) -> str:
        """As `signature`, but it changes with any edit, even one that no video would show."""
        data = self._as_data(self._portable_names())
        data.pop("made_by", None)
        # A browser saves 2.0 as 2, and may put fields in another order.
        as_floats = json.loads(json.dumps(data, default=str), parse_int=float)
        return short_hash(json.dumps(as_floats, sort_keys=True).encode())

    def _digest(self, **fields_by_part: tuple[str, ...]) -> str:
        names = self._portable_names()
        parts = [
            [
                [names[entry.source], *(_rounded(getattr(entry, name)) for name in wanted)]
                for entry in getattr(self, part)
            ]
            for part, wanted in fields_by_part.items()
        ]
        return short_hash(json.dumps([*parts, *self._finishing_for_digest(names)]).encode())

    def _finishing_for_digest(self, names: dict[Path, str]) -> list[object]:
        """Nothing for a rough cut, which so keeps the signature that earlier releases gave it."""
        focus = [[_all_rounded(*key) for key in clip.focus or ()] for clip in self.clips]
        finishing: list[object] = [self.finishing.title, focus if any(focus) else None]
        if music := self.finishing.music:
            repeat = music.repeat_seconds or ()
            playing = _all_rounded(music.start_seconds, music.gain_db, *repeat)
            voices = [_all_rounded(voice.start_seconds, voice.end_seconds) for voice in self.voices]
            finishing.append([names[music.source], playing, voices])
        return finishing if any(finishing) else []

    def _portable_names(self) -> dict[Path, str]:
        """What each source is known by, wherever it lies."""
        fingerprints = {info.source: info.fingerprint for info in self._known_files()}
        return {path: fingerprints.get(path) or Path(path).name for path in self._named_paths()}

    def to_dict(self, folder: PathLike = ".") -> dict[str, Any]:
        """The cut as its file holds it, with sources relative to `folder`."""
        base = Path(os.path.realpath(folder))
        names = {path: relative_to(absolute(path), base) for path in self._named_paths()}
        return self._as_data(names)

    def _as_data(self, names: dict[Path, str]) -> dict[str, Any]:
        data: dict[str, Any] = {"format_version": FORMAT_VERSION}
        for part in _ENTRY_KINDS:
            entries = getattr(self, part)
            if entries or part not in _EMPTY_LISTS_LEFT_OUT:
                data[part] = [cut_file.entry_data(entry, names[entry.source]) for entry in entries]
        if self.aspect:
            data["aspect"] = self.aspect
        if finishing := self.finishing.as_data(names):
            data["finishing"] = finishing
        if self.made_by:
            data["made_by"] = dict(vars(self.made_by))
        return data | self.unknown

    def to_json(self, folder: PathLike = ".") -> str:
        """The text of its file, with sources relative to `folder`."""
        return cut_file.format_json(self.to_dict(folder))

    def save(self, path: PathLike, *, force: bool = False) -> Path:
        """Write the cut file, and return its path.

        Args:
            path: Where to write. Sources are stored relative to it.
            force: Replace a file that exists. If that is another cut, which a person has edited,
                a copy of it is kept.
        """
        path = as_path(path)
        self.check()
        guard = Guard(set(self.input_paths()) - {self.file}, force=force)
        with guard.write(path) as draft:
            draft.write_bytes(self.to_json(absolute(path).parent).encode())
            earlier = Cut.load_if_valid(path)
            if earlier and earlier.made_by not in (None, self.made_by) and not earlier.is_untouched:
                log.warning("The edited %s is kept as %s", path, guard.keep_copy(path))
        return path

    @classmethod
    def load(cls, path: PathLike) -> "Cut":
        """Read the cut file at `path`. Its sources are not opened until it is rendered."""
        path = as_path(path)
        text = read_text(path)
        try:
            cut = cls.from_dict(cut_file.parse_json(text), path.resolve().parent)
        except CutdownError as error:
            raise CutdownError(f"{path}: {error}") from error
        cut.file = absolute(path)
        return cut

    @classmethod
    def load_if_valid(cls, path: Path) -> "Cut | None":
        """None if there is no such file, or it holds something else."""
        with suppress(CutdownError):
            return cls.load(path)
        return None

    @classmethod
    def from_dict(cls, data: object, folder: PathLike = ".") -> "Cut":
        """The reverse of `to_dict`: `data` is checked, and its sources are found from `folder`."""
        parts = cut_file.read_parts(data, _ENTRY_KINDS)
        if "finishing" in parts:
            parts["finishing"] = tidied_finishing(parts["finishing"])
        cut = cut_file.build(cls, parts)
        cut.check()
        cut.move_sources({name: cut_file.locate(name, Path(folder)) for name in cut._named_paths()})
        return cut

    def check(self) -> None:
        """Refuse what can be seen to be wrong without opening a source."""
        for part, kind in _ENTRY_KINDS.items():
            for number, entry in enumerate(getattr(self, part), 1):
                fault = fault_of(entry) if isinstance(entry, kind) else f"is not a {kind.__name__}"
                if fault:
                    raise CutdownError(f"{part.removesuffix('s')} {number}: {fault}")
        if fault := self.finishing.fault():
            raise CutdownError(f"finishing: {fault}")

    def finished(
        self,
        *,
        music: PathLike | None = None,
        title: str | None = None,
        aspect: str | None = None,
        crop: bool = False,
        progress: ProgressCallback | None = None,
    ) -> "Cut":
        """A copy with music, a title, a shape or a crop. What is not given stays as it is.

        Args:
            music: A sound file to play under the film. The clips' ends move onto its beats.
            title: Text to set over the opening.
            aspect: The shape, such as "9:16".
            crop: Fill the shape by following the subject.
            progress: Told how far the work has come; it may cancel.
        """
        from cutdown.batch.finishing import FinishOptions, finished

        with reporting(progress):
            return finished(self, FinishOptions.parse(music, title, crop), aspect)

    def render(
        self,
        output: PathLike | None = None,
        *,
        height: int | None = None,
        clips: PathLike | None = None,
        burn_labels: bool = False,
        keep_location: bool = False,
        aspect: str | None = None,
        captions: Literal["track", "burn", "none"] = "track",
        handles: str | float = 0,
        keep_loudness: bool = False,
        music: PathLike | None = None,
        title: str | None = None,
        crop: bool = False,
        whole: bool = False,
        sources: PathLike | None = None,
        force: bool = False,
        progress: ProgressCallback | None = None,
    ) -> list[Path]:
        """Write the cut as a video or in another format, and return the paths written.

        Args:
            output: The file to write. Its suffix names the format: .mp4, .html, .fcpxml, .srt…
            height: Re-encode no taller than this, in pixels.
            clips: A folder to fill with one file a clip, in folders by label.
            burn_labels: Draw each clip's label on the picture.
            keep_location: Carry over the GPS position, and the camera's private data.
            aspect: The shape, such as "9:16". A blurred fill surrounds footage of another shape.
            captions: Whether spoken words become a subtitle track, are burnt in, or are left out.
            handles: Extra time at both ends of each clip, in timelines and folders of clips.
            keep_loudness: Leave joined recordings as loud or as quiet as each was.
            music, title, crop: As for `finished`, for this output alone.
            whole: Write the captions, notes, text or chapters of the whole recording.
            sources: A folder in which to look for sources that have moved. The cut is not changed.
            force: Replace outputs that exist. An input is never replaced.
            progress: Told how far the work has come; it may cancel.
        """
        from cutdown.batch.finishing import FinishOptions, finished_for_render
        from cutdown.export.options import RenderOptions
        from cutdown.export.render import render_cut

        options = RenderOptions(
            height=height,
            burn_labels=burn_labels,
            keep_location=keep_location,
            aspect=aspect,
            captions=captions,
            handles=handles,
            keep_loudness=keep_loudness,
        )
        finishing = FinishOptions.parse(music, title, crop)
        with reporting(progress):
            cut = self
            if sources is not None:
                cut = deepcopy(self)
                cut.find_sources(sources)
            cut = finished_for_render(cut, finishing, aspect, output, clips, whole=whole)
            return render_cut(cut, output, clips, options, whole=whole, force=force)


def _rounded(value: float | str | None) -> str | None:
    """Numbers to a tenth of a millisecond, whatever their type."""
    return value if value is None or isinstance(value, str) else f"{float(value):.4f}"


def _all_rounded(*numbers: float) -> list[str | None]:
    return [_rounded(number) for number in numbers]

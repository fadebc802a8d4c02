"""What a command does with its sources, and how a cut records that."""

import json
import os
from dataclasses import dataclass, field, is_dataclass, replace
from inspect import signature
from pathlib import Path
from typing import Any, Literal, get_args

from cutdown.action.options import SpotOptions
from cutdown.batch.finishing import FinishOptions, finished
from cutdown.core.clashes import changed
from cutdown.core.cut import Cut, MadeBy
from cutdown.core.errors import UsageError, check_choice
from cutdown.core.files import checksum, short_hash
from cutdown.measure.analysis import Resources
from cutdown.summary.options import SummaryOptions
from cutdown.summary.spans import FileSpan

Command = Literal["summarize", "spot"]

_CHECKSUM_DIGITS = 16


@dataclass(frozen=True)
class Instructions:
    options: SummaryOptions | SpotOptions
    resources: Resources
    finishing: FinishOptions = field(default_factory=FinishOptions)
    aspect: str | None = None

    @classmethod
    def parse(
        cls, command: Command, keywords: dict[str, Any], resources: Resources
    ) -> "Instructions":
        """From the keywords of `cutdown.summarize` or `cutdown.spot`."""
        check_choice("the command", command, get_args(Command))
        kind = SummaryOptions if command == "summarize" else SpotOptions
        known = signature(kind.parse).parameters
        for keyword in keywords:
            if keyword not in known:
                raise UsageError(f"{command} has no `{keyword}`; it takes {', '.join(known)}")
        return cls(kind.parse(**keywords), resources)

    @property
    def command(self) -> Command:
        return "summarize" if isinstance(self.options, SummaryOptions) else "spot"

    @property
    def subjects(self) -> tuple[str, ...]:
        """What a search asks for."""
        return self.options.about if isinstance(self.options, SummaryOptions) else ()

    def make_cut(self, sources: tuple[Path, ...]) -> Cut:
        cut, remaining = self._choose(sources), self.finishing
        if isinstance(self.options, SummaryOptions):
            remaining = replace(remaining, music=None)  # a summary is chosen to its music
        if remaining.chosen:
            return finished(cut, remaining, self.aspect)
        return replace(cut, aspect=self.aspect)

    def _choose(self, sources: tuple[Path, ...]) -> Cut:
        # Each command's modules take time to load, so neither pays for the other's.
        if isinstance(self.options, SummaryOptions):
            from cutdown.summary.summarize import make_summary

            options = replace(self.options, music=self.finishing.music or self.options.music)
            return make_summary(list(sources), options, self.resources)
        from cutdown.action.spot import make_reel

        return make_reel(list(sources), self.options, self.resources)

    def check_for_batch(self, videos: int) -> None:
        """Refuse once what would otherwise fail for each video."""
        if isinstance(self.options, SpotOptions):
            from cutdown.action.spot import check_model

            check_model(self.options)
        elif self.options.subtitles and videos > 1:
            raise UsageError(
                "`subtitles` belong to one video; for several, put each video's beside it"
            )

    def input_paths(self, sources: tuple[Path, ...]) -> list[Path]:
        """Every file that the work may read."""
        others = [path for path in (self.options.model, self.finishing.music) if path]
        return [*sources, *self._subtitle_paths(sources), *others]

    def record(self, sources: tuple[Path, ...]) -> MadeBy:
        """What a cut made now should say of itself. It lacks only the cut's own checksum."""
        chosen = changed(self.options, type(self.options).parse()) | self.finishing.chosen
        if self.finishing.crop and self.aspect:
            chosen["aspect"] = self.aspect  # the crop is made for it
        options = {name: _as_json(value) for name, value in chosen.items()}
        subtitles = self._subtitle_paths(sources)
        versions = [*map(_version, sources), *map(_as_json, subtitles)]
        names = [path.name for path in subtitles]
        return MadeBy(self.command, options, _digest(versions), names)

    def _subtitle_paths(self, sources: tuple[Path, ...]) -> list[Path]:
        if isinstance(self.options, SpotOptions):
            return []
        if self.options.subtitles:
            return [self.options.subtitles]
        from cutdown.speech.subtitle_sidecars import files_beside

        return [path for source in sources for path, _ in files_beside(source)]


def _version(source: Path) -> tuple[int, int]:
    """The time counts, since a fingerprint samples a file and can miss a change in place.

    It is in microseconds, which survive a copy between file systems that keeps times.
    """
    try:
        status = source.stat()
    except OSError:
        return 0, 0  # opening it will say what is wrong
    return status.st_size, status.st_mtime_ns // 1000


def _as_json(value: object) -> object:
    """An option's value, in which a file stands for its content and names no folder."""
    if isinstance(value, Path):
        if not os.path.isfile(value):  # noqa: PTH113 (pathlib's raises on a name too long)
            return value.name  # as a shipped model is named
        return {"name": value.name, "sha256": checksum(value)[:_CHECKSUM_DIGITS]}
    if isinstance(value, FileSpan):
        span = f"{value.start}-{value.end}"
        if value.file is None:
            return span
        name = Path(value.file).name
        place = "" if name == value.file else f" in {_digest(value.file)}"
        return f"{name}@{span}{place}"
    if is_dataclass(value):
        return {name: part for name, part in vars(value).items() if part is not None}
    if isinstance(value, tuple):
        return [_as_json(item) for item in value]
    return value


def _digest(value: object) -> str:
    return short_hash(json.dumps(value).encode())

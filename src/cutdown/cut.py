"""The `Cut`: the playlist that `summarize` and `spot` make, and that every output is made from.

Times are those that a player shows, in seconds, and ends are exclusive.
"""

import hashlib
import json
import math
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from cutdown.errors import CutdownError
from cutdown.files import PathLike, absolute, as_path, read_text, relative_to
from cutdown.guard import Guard
from cutdown.progress import ProgressCallback, reporting

FORMAT_VERSION = 1
OUTPUT_TAG = "Cutdown "
"""How the comment begins in every video and sound file that Cutdown writes."""
MOST_CLIPS = 100_000
SPEED_RANGE = (0.25, 4.0)
_LEFT_OUT_BY_DEFAULT = (
    ("clips", "speed", 1),
    ("clips", "text", None),
    ("candidates", "speed", 1),
    ("candidates", "text", None),
    ("events", "player", None),
    ("events", "box", None),
    ("sources", "footage", None),
)


@dataclass
class Clip:
    source: Path
    start_seconds: float
    end_seconds: float
    score: float | None = None
    label: str | None = None
    speed: float = 1.0
    text: str | None = None
    """The words that are spoken in it."""

    @property
    def duration_seconds(self) -> float:
        """How long the clip plays, at its speed."""
        return (self.end_seconds - self.start_seconds) / self.speed


@dataclass
class Event:
    """One action that `spot` found. Events may overlap."""

    source: Path
    label: str
    confidence: float
    peak_seconds: float
    start_seconds: float
    end_seconds: float
    player: str | None = None
    """Whose action it is: "near" or "far"."""
    box: tuple[float, float, float, float] | None = None
    """Where the player is at the peak: left, top, width and height, as shares of the picture."""


@dataclass
class Sentence:
    """One sentence of a source's transcript."""

    source: Path
    start_seconds: float
    end_seconds: float
    text: str


@dataclass
class SourceInfo:
    source: Path
    width: int | None = None
    height: int | None = None
    frame_rate: float | None = None
    duration_seconds: float | None = None
    fingerprint: str | None = None
    footage: str | None = None
    """The kind of footage that `summarize` took it for."""


@dataclass
class Importance:
    """A source's score curve: `scores[i]`, from 0 to 1, is the score at `seconds[i]`."""

    source: Path
    seconds: list[float]
    scores: list[float]


@dataclass
class Cut:
    """`clips` is exactly what the rendered video holds; the rest is there to help an edit."""

    clips: list[Clip]
    sources: list[SourceInfo] = field(default_factory=list)
    importance: list[Importance] = field(default_factory=list)
    candidates: list[Clip] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    transcript: list[Sentence] = field(default_factory=list)

    @property
    def duration_seconds(self) -> float:
        return sum(clip.duration_seconds for clip in self.clips)

    def counts(self) -> dict[str, int]:
        """How many events have each label, the commonest first."""
        return dict(Counter(event.label for event in self.events).most_common())

    def source_paths(self) -> list[Path]:
        """Every source that the cut mentions, once each."""
        return list(dict.fromkeys(e.source for part in vars(self).values() for e in part))

    def input_paths(self) -> list[Path]:
        """The files that the cut was made from, which none of its outputs may replace."""
        return self.source_paths()

    def signature(self) -> str:
        """Sixteen hex digits that change with whatever a rendered video would show or say.

        They survive saving and loading, and moving the cut or its sources.
        """
        fingerprints = {info.source: info.fingerprint for info in self.sources}

        def row(source: Path, *values: float | str | None) -> list[object]:
            exact = [v if v is None or isinstance(v, str) else f"{v:.4f}" for v in values]
            return [fingerprints.get(source) or Path(source).name, *exact]

        shown = [
            [
                row(c.source, c.start_seconds, c.end_seconds, c.speed, c.label, c.text)
                for c in self.clips
            ],
            [row(e.source, e.peak_seconds, e.label) for e in self.events],
            [row(s.source, s.start_seconds, s.end_seconds, s.text) for s in self.transcript],
        ]
        return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]

    def to_dict(self, folder: PathLike = ".") -> dict[str, Any]:
        """The cut as its file holds it, with sources relative to `folder`."""
        base = Path(folder).resolve()
        names = {path: relative_to(absolute(path), base) for path in self.source_paths()}
        data: dict[str, Any] = {"format_version": FORMAT_VERSION}
        for part, entries in vars(self).items():
            data[part] = [{**vars(entry), "source": names[entry.source]} for entry in entries]
        for part, name, default in _LEFT_OUT_BY_DEFAULT:
            for entry in data[part]:
                if entry[name] == default:
                    del entry[name]
        if not self.transcript:
            del data["transcript"]
        return data

    def to_json(self, folder: PathLike = ".") -> str:
        """JSON with one entry a line, which is easy to edit and to compare."""
        parts = []
        for name, value in self.to_dict(folder).items():
            if value and isinstance(value, list):
                rows = ",\n".join(f"    {json.dumps(entry)}" for entry in value)
                parts.append(f'  "{name}": [\n{rows}\n  ]')
            else:
                parts.append(f'  "{name}": {value}')
        return "{\n" + ",\n".join(parts) + "\n}\n"

    def save(self, path: PathLike, *, force: bool = False) -> Path:
        path = as_path(path)
        self.check()
        Guard(self.input_paths(), force=force).write_bytes(path, self.to_json(path.parent).encode())
        return path

    @classmethod
    def load(cls, path: PathLike) -> "Cut":
        path = Path(path)
        text = read_text(path)
        try:
            cut = _parse(text)
            cut.check()
        except CutdownError as error:
            raise CutdownError(f"{path}: {error}") from error
        folder = path.resolve().parent
        found = {name: _locate(name, folder) for name in cut.source_paths()}
        for part in vars(cut).values():
            for entry in part:
                entry.source = found[entry.source]
        return cut

    def check(self) -> None:
        """Refuse what can be seen to be wrong without opening a source."""
        for kind, clips in (("clip", self.clips), ("candidate", self.candidates)):
            for number, clip in enumerate(clips, 1):
                if fault := _fault(clip):
                    raise CutdownError(f"{kind} {number}: {fault}")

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
        force: bool = False,
        progress: ProgressCallback | None = None,
    ) -> list[Path]:
        """Write `output` in the format that its suffix names, and one file a clip under `clips`."""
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
        with reporting(progress):
            return render_cut(self, output, clips, options, force=force)


def _locate(name: Path, folder: Path) -> Path:
    if "\0" in str(name):
        raise CutdownError(f"{str(name)!r}: is not a file name")
    return absolute(folder / name)


def _fault(clip: Clip) -> str | None:
    start, end = clip.start_seconds, clip.end_seconds
    if not math.isfinite(start + end + (clip.score or 0)):
        return "its times and score must be finite numbers"
    if start < 0:
        return f"its start ({start:g} s) is negative"
    if end <= start:
        return f"its end ({end:g} s) is not after its start ({start:g} s)"
    if not SPEED_RANGE[0] <= clip.speed <= SPEED_RANGE[1]:
        return f"its speed ({clip.speed:g}) is outside {SPEED_RANGE[0]:g} to {SPEED_RANGE[1]:g}"
    return None


def _parse(text: str) -> Cut:
    from pydantic import TypeAdapter, ValidationError

    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CutdownError(f"is not valid JSON: {error}") from error
    version = data.get("format_version") if isinstance(data, dict) else None
    version = int(version) if isinstance(version, str) and version.isdecimal() else version
    if not isinstance(version, int | float) or version < 1:
        raise CutdownError('is not a cut file: it needs "format_version": 1 and "clips"')
    if version > FORMAT_VERSION:
        raise CutdownError(
            f"has format version {version}, newer than this Cutdown reads ({FORMAT_VERSION}); "
            "upgrade Cutdown"
        )
    if isinstance(data.get("clips"), list) and len(data["clips"]) > MOST_CLIPS:
        raise CutdownError(f"has {len(data['clips']):,} clips; the limit is {MOST_CLIPS:,}")
    try:
        return TypeAdapter(Cut).validate_python({k: v for k, v in data.items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        place = [str(part) for part in first["loc"]]
        if len(place) > 1:
            place[:2] = [f"{place[0].removesuffix('s')} {int(place[1]) + 1}"]
        raise CutdownError(f"{': '.join(place)}: {first['msg'].lower()}") from error

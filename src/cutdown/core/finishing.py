"""What turns a cut's clips into a finished film: music, a title, and whether to crop."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cutdown.core.cut_file import entry_data, known_fields, tidied
from cutdown.core.entries import Entry, are_finite
from cutdown.core.errors import UsageError

MOST_TITLE_CHARACTERS = 200
LEAST_REPEAT_SECONDS = 0.5
MOST_GAIN_DB = 60


@dataclass
class Music(Entry):
    """A track that plays from the film's first frame to its last."""

    fingerprint: str | None = None
    start_seconds: float = 0.0
    """Where in the track the film begins."""
    repeat_seconds: tuple[float, float] | None = None
    """On reaching the second time, the track goes back to the first. By default all repeats."""
    gain_db: float = 0.0
    """What brings it to the film's loudness."""

    def __repr__(self) -> str:
        return f"<Music {Path(self.source).name}>"


@dataclass
class Finishing:
    music: Music | None = None
    title: str | None = None
    """The text that is set over the opening."""
    crop: bool = False
    """Whether a clip that has no focus is given one when it is rendered."""
    unknown: dict[str, Any] = field(default_factory=dict, kw_only=True, repr=False, compare=False)
    """As an entry's."""

    @property
    def tracks(self) -> list[Music]:
        """The music, if there is any."""
        return [self.music] if self.music else []

    def as_data(self, names: Mapping[Path, str]) -> dict[str, Any]:
        """As the file holds it. `names` has the name that the music has there."""
        data = {name: value for name in known_fields(self) if (value := getattr(self, name))}
        if self.music:
            data["music"] = entry_data(self.music, names[self.music.source])
        return data | self.unknown

    def fault(self) -> str | None:
        """What can be seen to be wrong, without opening the music."""
        if self.title is not None and (fault := title_fault(self.title)):
            return f"title: {fault}"
        if self.music is not None and (fault := _music_fault(self.music)):
            return f"music: {fault}"
        return None


def tidied_finishing(data: object) -> object:
    """The file's `finishing` and its music, each read as an entry is."""
    tidy = tidied(data, known_fields(Finishing))
    if isinstance(tidy, dict) and "music" in tidy:
        tidy["music"] = tidied(tidy["music"], known_fields(Music))
    return tidy


def parse_title(title: str | None) -> str | None:
    if title is None:
        return None
    if fault := title_fault(title):
        raise UsageError(f"`title` {fault}")
    return title.strip()


def title_fault(title: object) -> str | None:
    if not isinstance(title, str) or not title.strip():
        return "needs some text"
    if len(title) > MOST_TITLE_CHARACTERS:
        return f"has {len(title):,} characters; the limit is {MOST_TITLE_CHARACTERS}"
    return None


def _music_fault(music: object) -> str | None:
    if not isinstance(music, Music):
        return "is not a Music"
    if not are_finite(music.start_seconds, music.gain_db, *(music.repeat_seconds or ())):
        return "its times and gain must be finite numbers"
    back_to, repeat_at = music.repeat_seconds or (0, math.inf)
    if min(music.start_seconds, back_to) < 0:
        return "its times must be zero or more"
    if repeat_at < max(back_to, music.start_seconds) + LEAST_REPEAT_SECONDS:
        return f"it must play for {LEAST_REPEAT_SECONDS:g} s or more before it repeats"
    if abs(music.gain_db) > MOST_GAIN_DB:
        return f"its gain is outside -{MOST_GAIN_DB} to {MOST_GAIN_DB} dB"
    return None

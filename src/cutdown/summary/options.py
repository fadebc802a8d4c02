"""What the user asks of a summary, checked once, before any video is opened."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from cutdown.core.clashes import changed, refuse_clashes
from cutdown.core.errors import UsageError, check_choice
from cutdown.core.files import PathLike, absolute, file_or_name
from cutdown.core.timespec import Length, parse_seconds
from cutdown.measure.activity.view import Region
from cutdown.speech.languages import parse_language
from cutdown.speech.listening import Listening, SpeechModel
from cutdown.summary.spans import FileSpan, TypedSpans, parse_file_spans

MethodName = Literal["auto", "rs-sum"]
Footage = Literal["auto", "handheld", "edited", "fixed", "talk"]
Sensitivity = Literal["low", "normal", "high"]

MOST_SUBJECT_CHARACTERS = 200
MOST_SUBJECTS = 50
MOST_VOCABULARY_BYTES = 600
"""Whisper takes a prompt of 220 tokens, and rare names take one for every two or three bytes."""

LEAST_PAUSE_SECONDS = 0.1
"""The ends of words are known no better than to half of this."""

_TERM_SEPARATOR = re.compile(r"[,;\n，、；،]")


class BySensitivity(NamedTuple):
    low: float
    normal: float
    high: float

    def at(self, sensitivity: Sensitivity) -> float:
        return float(getattr(self, sensitivity))


@dataclass(frozen=True)
class SummaryOptions:
    """Everything that can change a summary's cut. `cutdown.summarize` describes each field."""

    length: Length | None = field(default_factory=Length)
    """None keeps all that happens, and nothing else."""
    method: MethodName = "auto"
    model: Path | None = None
    keep: tuple[FileSpan, ...] = ()
    skip: tuple[FileSpan, ...] = ()
    footage: Footage = "auto"
    region: Region | None = None
    sensitivity: Sensitivity = "normal"
    subtitles: Path | None = None
    language: str | None = None
    speech_model: SpeechModel = "auto"
    about: tuple[str, ...] = ()
    sound_track: int | None = None
    vocabulary: str = ""
    max_pause: float | None = None
    """In seconds."""
    drop_fillers: bool = False
    music: Path | None = None
    photos: bool = False

    @classmethod
    def parse(
        cls,
        *,
        length: str | float | None = None,
        method: MethodName = "auto",
        model: PathLike | None = None,
        keep: TypedSpans = (),
        skip: TypedSpans = (),
        footage: Footage = "auto",
        region: str | Iterable[int] | None = None,
        sensitivity: Sensitivity = "normal",
        subtitles: PathLike | None = None,
        language: str | None = None,
        speech_model: SpeechModel = "auto",
        about: str | Iterable[str] = (),
        sound_track: int | None = None,
        vocabulary: str | Iterable[str] = (),
        max_pause: str | float | None = None,
        drop_fillers: bool = False,
        music: PathLike | None = None,
        photos: bool = False,
    ) -> "SummaryOptions":
        """From the keywords of `cutdown.summarize`, as people type them."""
        check_choice("`method`", method, get_args(MethodName))
        check_choice("`footage`", footage, get_args(Footage))
        check_choice("`sensitivity`", sensitivity, get_args(Sensitivity))
        check_choice("`speech_model`", speech_model, get_args(SpeechModel))
        subjects = _parse_subjects(about)
        says_what_stays = bool(subjects) or max_pause is not None or bool(drop_fillers)
        keeps_all = str(length).strip().lower() == "auto" or (length is None and says_what_stays)
        options = cls(
            length=None if keeps_all else Length.parse(length),
            method=method,
            model=file_or_name(model) if model else None,
            keep=parse_file_spans(keep, "`keep`"),
            skip=parse_file_spans(skip, "`skip`"),
            footage=footage,
            region=None if region is None else _parse_region(region),
            sensitivity=sensitivity,
            subtitles=None if subtitles is None else absolute(subtitles),
            language=parse_language(language),
            speech_model=speech_model,
            about=subjects,
            sound_track=_parse_sound_track(sound_track),
            vocabulary=_parse_vocabulary(vocabulary),
            max_pause=None if max_pause is None else _parse_max_pause(max_pause),
            drop_fillers=bool(drop_fillers),
            music=None if music is None else absolute(music),
            photos=bool(photos),
        )
        refuse_clashes(options.chosen)
        return options

    @property
    def may_read_words(self) -> bool:
        return self.footage in ("auto", "talk") and self.method == "auto"

    @property
    def is_whole(self) -> bool:
        """Whether a talk is kept from end to end, and nothing is chosen from it."""
        return self.length is None and not self.about

    @property
    def is_tight(self) -> bool:
        return self.max_pause is not None or self.drop_fillers

    @property
    def listening(self) -> Listening:
        return Listening(self.speech_model, self.language, self.vocabulary, self.subtitles)

    @property
    def chosen(self) -> dict[str, object]:
        """The options that differ from their defaults."""
        return changed(self, SummaryOptions())


def _parse_max_pause(pause: str | float) -> float:
    seconds = parse_seconds(str(pause))
    if seconds is None or seconds < LEAST_PAUSE_SECONDS:
        raise UsageError(
            f"`max_pause` {pause!r} is not a time of {LEAST_PAUSE_SECONDS} s or more; try 0.4s"
        )
    return seconds


def _parse_sound_track(number: int | None) -> int | None:
    if number is None:
        return None
    if isinstance(number, bool) or not isinstance(number, Integral) or number < 1:
        raise UsageError(f"`sound_track` {number!r} is not a track's number; they count from 1")
    return int(number)


def _parse_vocabulary(vocabulary: str | Iterable[str]) -> str:
    """Terms with commas between them, however they were typed."""
    given = _listed(vocabulary)
    if not all(isinstance(terms, str) for terms in given):
        raise UsageError(f'`vocabulary` {vocabulary!r} is not text; try "Rails, STI"')
    terms = [" ".join(term.split()) for term in _TERM_SEPARATOR.split(",".join(given))]
    text = ", ".join(dict.fromkeys(filter(None, terms)))
    if len(text.encode(errors="replace")) > MOST_VOCABULARY_BYTES:
        raise UsageError(
            f"`vocabulary` is longer than the limit of {MOST_VOCABULARY_BYTES} bytes; "
            "give the rarest terms only"
        )
    return text


def _listed(texts: str | Iterable[str]) -> list[str]:
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def _parse_region(region: str | Iterable[int]) -> Region:
    try:
        parts = region.replace(",", " ").split() if isinstance(region, str) else region
        left, top, width, height = (round(float(part)) for part in parts)
        if min(left, top) >= 0 and min(width, height) > 0:
            return left, top, width, height
    except (TypeError, ValueError, OverflowError):
        pass
    raise UsageError(f"`region` {region!r} is not X,Y,WIDTH,HEIGHT in pixels, as in 100,50,640,360")


def _parse_subjects(about: str | Iterable[str]) -> tuple[str, ...]:
    subjects = []
    for subject in _listed(about):
        if not isinstance(subject, str) or not any(map(str.isalnum, subject)):
            raise UsageError(f'`about` {subject!r} names no subject; try "the dog"')
        if len(subject) > MOST_SUBJECT_CHARACTERS:
            raise UsageError(
                f"`about` has {len(subject):,} characters; the limit is {MOST_SUBJECT_CHARACTERS}"
            )
        subjects.append(" ".join(subject.split()))
    if len(subjects) > MOST_SUBJECTS:
        raise UsageError(f"`about` names {len(subjects)} subjects; the limit is {MOST_SUBJECTS}")
    return tuple(dict.fromkeys(subjects))

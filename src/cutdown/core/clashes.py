"""The one table of options that cannot be used together. Every other pair works.

An option is written as the library's keyword, alone or with one value. It counts only where it
differs from its default. The value of `output` is its suffix; beside a folder of `clips`, which
takes every option, it is not given.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cutdown.core.errors import UsageError


class Clash(NamedTuple):
    causes: tuple[str, ...]
    """Any one of these leaves nothing for the `ignored` to do."""
    ignored: tuple[str, ...]
    reason: str
    unless: tuple[str, ...] = ()
    """With all of these as well, they do have something to do."""


def _outputs(*suffixes: str) -> tuple[str, ...]:
    return tuple(f"output={suffix}" for suffix in suffixes)


_RECOGNISER = ("speech_model", "vocabulary")
_SPEECH = ("subtitles", "language", *_RECOGNISER)
_TIGHT = ("max_pause", "drop_fillers")
_MOVING_FOOTAGE = ("footage=handheld", "footage=edited")
_PICTURE_FOOTAGE = (*_MOVING_FOOTAGE, "footage=fixed")
_TALK = ("footage=talk", "subtitles")
_DRAWN = ("height", "burn_labels", "captions=burn")
_OF_A_FILM = (*_DRAWN, "keep_location", "keep_loudness")

_FILMS = _outputs(".mp4", ".mov", ".mkv")
_SOUNDS = _outputs(".m4a", ".mp3", ".wav")
_SUBTITLES = _outputs(".srt", ".vtt")
_TIMELINES = _outputs(".otio", ".fcpxml", ".xml", ".edl")
_TEXTS = _outputs(".md", ".txt", ".csv")
_DOCUMENTS = (*_outputs(".html", ".jpg"), *_TEXTS)

CLASHES = (
    # What is chosen.
    Clash(("about",), ("method", "model", "region"), "a search goes by its subject alone"),
    Clash(
        ("method=rs-sum",),
        ("footage", "region", "sensitivity", "photos", *_SPEECH, *_TIGHT),
        "the paper's method treats all footage alike",
    ),
    Clash(_TALK, ("model", "region"), "talk is chosen by what is said"),
    Clash(_TALK, ("sensitivity",), "talk has no events", unless=("about",)),
    Clash(("subtitles",), _RECOGNISER, "the words are read, and not recognised"),
    Clash(_MOVING_FOOTAGE, ("region",), "only a fixed camera has a region"),
    Clash(_MOVING_FOOTAGE, ("sensitivity",), "only a fixed camera has events", unless=("about",)),
    Clash(("footage=fixed", "region"), ("model",), "a fixed camera's events are not scored"),
    Clash(
        (*_PICTURE_FOOTAGE, "region"),
        _SPEECH,
        "only the words of talk are used",
        unless=("about", "subtitles"),
    ),
    Clash((*_PICTURE_FOOTAGE, "region", "model"), _TIGHT, "only talk is tightened"),
    Clash(
        ("speech_model=none",),
        ("about", "language", "vocabulary", "drop_fillers"),
        "each of these needs the words",
    ),
    # How the work is done.
    Clash(("output",), ("out_dir",), "it names the folder too"),
    Clash(("ray",), ("jobs",), "Ray runs a video on each core that it has"),
    # What is written.
    Clash(("video=False",), (*_OF_A_FILM, "captions"), "no video is written"),
    Clash(_SOUNDS, (*_DRAWN, "aspect", "crop", "title"), "a sound file has no picture"),
    Clash(("output=.wav",), ("keep_location",), "it has no place for one"),
    Clash(
        _SUBTITLES + _TIMELINES + _DOCUMENTS,
        _OF_A_FILM,
        "it holds no picture or sound of its own",
    ),
    Clash(_TIMELINES + _DOCUMENTS, ("captions",), "it has no captions"),
    Clash((*_SUBTITLES, *_DOCUMENTS, "output=.edl"), ("aspect",), "it has no frame"),
    Clash((*_SUBTITLES, *_TEXTS), ("crop", "title"), "it shows no film"),
    Clash(("output=.jpg",), ("title",), "it shows no film"),
    Clash(("whole",), ("music",), "music moves only the clips"),
    Clash(
        _FILMS + _SOUNDS + _SUBTITLES + _DOCUMENTS,
        ("handles",),
        "only timelines and folders of clips have them",
    ),
    Clash(
        (*_FILMS, *_SOUNDS, *_TIMELINES, *_outputs(".html", ".jpg", ".csv"), "clips"),
        ("whole",),
        "only captions, notes, text and chapters are written of the whole recording",
    ),
    # Training.
    Clash(("features=pose",), ("backbone",), "poses come from no backbone"),
    Clash(("features=appearance",), ("left_handed",), "only poses can be mirrored"),
    Clash(
        ("preset=paper",),
        ("marked", "background"),
        "the paper's model only classifies clips",
        unless=("base",),
    ),
)


def refuse_clashes(chosen: Mapping[str, object]) -> None:
    """`chosen` holds the options that differ from their defaults."""
    if found := find_clash(chosen):
        raise UsageError(found)


def find_clash(chosen: Mapping[str, object]) -> str | None:
    """What to tell the user, if one of these options would be ignored."""
    given = {*chosen, *(f"{name}={value}" for name, value in chosen.items())}
    for clash in CLASHES:
        if clash.unless and given.issuperset(clash.unless):
            continue
        causes = [option for option in clash.causes if option in given]
        ignored = [option for option in clash.ignored if option in given]
        if causes and ignored:
            return f"{_quoted(ignored[0])} cannot be used with {_quoted(causes[0])}: {clash.reason}"
    return None


def _quoted(option: str) -> str:
    name, _, value = option.partition("=")
    return f"`{option}`" if value in ("", "False") else f'`{name}="{value}"`'


def changed(options: object, defaults: object) -> dict[str, object]:
    """The fields in which one dataclass of options differs from another."""
    return {name: own for name, own in vars(options).items() if own != getattr(defaults, name)}

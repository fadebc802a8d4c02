"""The cut file's JSON, as plain data: reading it as people edit it, and writing it neatly."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import cache
from numbers import Integral, Number
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar, cast

from cutdown.core.errors import CutdownError
from cutdown.core.files import absolute
from cutdown.core.timespec import parse_seconds

FORMAT_VERSION = 1
MOST_CLIPS = 100_000
_TIMES = ("start_seconds", "end_seconds", "peak_seconds")
_NOT_IN_FILES = ("unknown", "file")
# Fields that were added to version 1 later are written only where they say something.
_DEFAULTS_LEFT_OUT = {
    "speed": 1,
    "text": None,
    "player": None,
    "box": None,
    "footage": None,
    "word_seconds": None,
    "doubtful": False,
    "language": None,
    "sound_tracks": None,
    "focus": None,
    "pinned": False,
    "repeat_seconds": None,
}

Record = TypeVar("Record")


def parse_json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CutdownError(f"is not valid JSON: {error}") from error


def format_json(data: Mapping[str, Any]) -> str:
    """JSON with one entry a line, which is easy to edit and to compare."""
    parts = []
    for name, value in data.items():
        if value and isinstance(value, list):
            rows = ",\n".join(f"    {_dumps(entry, name)}" for entry in value)
            parts.append(f"  {json.dumps(name)}: [\n{rows}\n  ]")
        else:
            parts.append(f"  {json.dumps(name)}: {_dumps(value, name)}")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _dumps(value: object, part: str) -> str:
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError as error:
        raise CutdownError(f"{part}: its numbers must be finite") from error
    except TypeError as error:
        raise CutdownError(f"{part}: cannot be saved: {error}") from error


def entry_data(entry: Any, source: str) -> dict[str, Any]:
    """An entry as the file holds it. `source` is the name that its source has there."""
    data = {name: json_value(getattr(entry, name)) for name in known_fields(entry)}
    for name, default in _DEFAULTS_LEFT_OUT.items():
        if name in data and data[name] == default:
            del data[name]
    return {**data, "source": source, **entry.unknown}


def locate(name: Path, folder: Path) -> Path:
    """A source's place. A path that was typed on Windows is understood everywhere."""
    try:
        path = absolute(folder / name)
        with_slashes = absolute(folder / PureWindowsPath(name).as_posix())
    except ValueError as error:
        raise CutdownError(f"{str(name)!r}: is not a file name") from error
    return with_slashes if os.path.lexists(with_slashes) and not os.path.lexists(path) else path


def known_fields(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.name not in _NOT_IN_FILES]


def json_value(value: Any) -> Any:
    """NumPy's numbers and arrays, fractions and tuples, as the types that JSON has."""
    if value is None or isinstance(value, str | bool | dict):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Number):
        return float(value)  # type: ignore[arg-type]
    return [json_value(item) for item in value] if isinstance(value, Iterable) else value


def read_parts(data: object, entry_kinds: Mapping[str, type]) -> dict[str, Any]:
    """The parts of a file's data, with tidy entries. `entry_kinds` gives each list's class."""
    parts = {name: value for name, value in _contents(data).items() if value is not None}
    for name, entry_kind in entry_kinds.items():
        if isinstance(parts.get(name), list):
            known = known_fields(entry_kind)
            parts[name] = [tidied(entry, known) for entry in parts[name]]
    return parts


def build(kind: type[Record], parts: Mapping[str, Any]) -> Record:
    """A cut from its parts, whose types are checked."""
    from pydantic import ValidationError

    validate = _validator(cast(type, kind))
    try:
        record: Record = validate(_with_unknown_apart(parts, known_fields(kind)))
    except ValidationError as error:
        first = error.errors()[0]
        raise CutdownError(f"{_place(first['loc'])}: {first['msg'].lower()}") from error
    return record


@cache
def _validator(kind: type) -> Callable[[object], Any]:
    """Making one takes longer than checking a cut does."""
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python


def _contents(data: object) -> dict[str, Any]:
    """All but the version, once that and the size are known to be readable."""
    contents = dict(data) if isinstance(data, dict) else {}
    version = contents.pop("format_version", None)
    if isinstance(version, str):
        version = parse_seconds(version)
    if not isinstance(version, int | float) or not version >= 1:
        raise CutdownError('is not a cut file: it needs "format_version": 1 and "clips"')
    if version > FORMAT_VERSION:
        raise CutdownError(
            f"has format version {str(version)[:20]}, newer than this Cutdown reads "
            f"({FORMAT_VERSION}); upgrade Cutdown"
        )
    clips = contents.get("clips")
    if isinstance(clips, list) and len(clips) > MOST_CLIPS:
        raise CutdownError(f"has {len(clips):,} clips; the limit is {MOST_CLIPS:,}")
    return contents


def tidied(entry: object, known: list[str]) -> object:
    """An entry as people type it, in the types that it is meant to have."""
    if not isinstance(entry, dict):
        return entry
    tidy = _with_unknown_apart(entry, known)
    for name in _TIMES:
        typed = tidy.get(name)
        if isinstance(typed, str) and (seconds := parse_seconds(typed)) is not None:
            tidy[name] = seconds
    for name in ("label", "title"):
        if type(tidy.get(name)) in (int, float):
            tidy[name] = str(tidy[name])
    if "speed" in tidy and tidy["speed"] is None:
        del tidy["speed"]
    return tidy


def _with_unknown_apart(data: Mapping[str, Any], known: list[str]) -> dict[str, Any]:
    unknown = {name: value for name, value in data.items() if name not in known}
    return {name: data[name] for name in known if name in data} | {"unknown": unknown}


def _place(location: tuple[int | str, ...]) -> str:
    """("clips", 1, "speed") as "clip 2: speed"."""
    words = [str(part) for part in location]
    if len(location) > 1 and isinstance(location[1], int):
        words[:2] = [f"{words[0].removesuffix('s')} {location[1] + 1}"]
    return ": ".join(words)

"""Finds, among this computer's fonts, those that have the letters of a text."""

import os
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

Face = Path | None
"""A font file, or None for the font inside Pillow, which has little beyond ASCII."""

_SUFFIXES = (".ttf", ".otf", ".ttc")
# Plain sans-serif faces with many scripts, on Linux, macOS and Windows.
_FAVOURITES = ("dejavusans", "notosans-regular", "arial", "segoeui", "liberationsans-regular")
_STYLED = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "serif", "condensed")
# macOS has a font that draws a placeholder for every character.
_PLACEHOLDERS = "lastresort"
_UNASSIGNED = "\U0010fffd"
_PROBE_PIXELS = 16


def split_by_face(text: str) -> list[tuple[Face, str]]:
    """Runs of the text, each with a face that has its characters. One run, if a face has all."""
    for face in _faces():
        if all(_has(face, character) for character in text):
            return [(face, text)]
    runs: list[tuple[Face, str]] = []
    for character in text:
        if runs and _has(runs[-1][0], character):
            runs[-1] = (runs[-1][0], runs[-1][1] + character)
        else:
            face = next((face for face in _faces() if _has(face, character)), None)
            runs.append((face, character))
    return runs


def missing_characters(text: str) -> str:
    """Those that no face has, once each."""
    return "".join(
        character
        for character in dict.fromkeys(text)
        if not any(_has(face, character) for face in _faces())
    )


@lru_cache(maxsize=32)
def load(face: Face, pixels: int) -> ImageFont.FreeTypeFont:
    if face is not None:
        return ImageFont.truetype(face, pixels)
    bundled = ImageFont.load_default(pixels)
    assert isinstance(bundled, ImageFont.FreeTypeFont)
    return bundled


def font_folders() -> list[Path]:
    home = Path.home()
    windows = Path(os.environ.get("WINDIR", "C:/Windows"))
    return [
        Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "fonts",
        home / ".fonts",
        Path("/usr/local/share/fonts"),
        Path("/usr/share/fonts"),
        home / "Library/Fonts",
        Path("/Library/Fonts"),
        Path("/System/Library/Fonts"),
        home / "AppData/Local/Microsoft/Windows/Fonts",
        windows / "Fonts",
    ]


@cache
def _faces() -> list[Face]:
    """Every face, the plainest first."""
    files = [
        path
        for folder in font_folders()
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES and path.stem.lower() != _PLACEHOLDERS
    ]
    favourites = [path for name in _FAVOURITES for path in files if path.stem.lower() == name]
    return [*favourites, None, *sorted(set(files) - set(favourites), key=_plainest_first)]


def _plainest_first(path: Path) -> tuple[int, bool, Path]:
    name = path.stem.lower()
    return sum(style in name for style in _STYLED), "sans" not in name, path


@lru_cache(maxsize=1 << 16)
def _has(face: Face, character: str) -> bool:
    """A face draws the same placeholder for every character that it lacks."""
    is_selector = unicodedata.name(character, "").startswith("VARIATION SELECTOR")
    if character.isspace() or unicodedata.category(character) == "Cf" or is_selector:
        return True
    try:
        return _drawing(face, character) != _drawing(face, _UNASSIGNED)
    except OSError:  # a damaged file, or colour emoji, which come in fixed sizes
        return False


def _drawing(face: Face, character: str) -> bytes:
    return bytes(_unshaped(face).getmask(character))


@lru_cache(maxsize=32)
def _unshaped(face: Face) -> ImageFont.FreeTypeFont:
    """Shaping would put a dotted circle under a lone accent, and hide that it is missing."""
    if face is None:
        return load(None, _PROBE_PIXELS)
    return ImageFont.truetype(face, _PROBE_PIXELS, layout_engine=ImageFont.Layout.BASIC)

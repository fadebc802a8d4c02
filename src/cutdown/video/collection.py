"""Finding the videos that people mean by files, folders and patterns, and putting them in order."""

import glob
import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path

from cutdown.core import progress
from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import PathLike, absolute, as_path, check_input, is_folder
from cutdown.core.report import counted, listed
from cutdown.core.spanset import SpanSet
from cutdown.core.threads import map_threads
from cutdown.video.names import short_names
from cutdown.video.opening import Video, open_photo, open_video
from cutdown.video.own_outputs import is_clip, is_own_output, is_own_picture
from cutdown.video.refusals import has_photo_suffix, is_readable_photo, kind_by_opening
from cutdown.video.source import PHOTO, open_container
from cutdown.video.tracks import main_picture, try_decoding

log = logging.getLogger(__name__)

VIDEO_SUFFIXES = (
    ".3g2", ".3gp", ".asf", ".avi", ".divx", ".dv", ".f4v", ".flv", ".m2t", ".m2ts", ".m4v", ".mkv",
    ".mod", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".qt", ".rm", ".rmvb", ".tod",
    ".ts", ".vob", ".webm", ".wmv", ".wtv",
)  # fmt: skip
SOUND_SUFFIXES = (
    ".aac", ".aif", ".aiff", ".amr", ".caf", ".flac", ".m4a", ".m4b", ".mka", ".mp3", ".oga",
    ".ogg", ".opus", ".wav", ".wma",
)  # fmt: skip
_PHOTO_SUFFIXES = (
    ".arw", ".avif", ".bmp", ".cr2", ".cr3", ".dng", ".gif", ".heic", ".heif", ".jpeg", ".jpg",
    ".nef", ".orf", ".png", ".raf", ".rw2", ".tif", ".tiff", ".webp",
)  # fmt: skip
# These are read along with their videos, so they are not passed over.
SUBTITLE_SUFFIXES = (".srt", ".vtt")
_SIDE_SUFFIXES = (".lrv", ".lrf", ".thm")
# macOS's notes on a file, and Insta360's previews, which have their original's suffix.
_SIDE_PREFIXES = ("._", "LRV_")
# GoPro puts the chapter before the recording's number: GX010042, GX020042; GOPR0042, GP010042.
_GOPRO = re.compile(r"(?:G[HXP](\d\d)|GOPR)(\d{4})", re.IGNORECASE)
_NUMBER_DIGITS = 20
_UNSET_CLOCK_YEAR = 1970
_MOST_NAMED = 3

# Why a file is passed over, each as a noun that can be counted.
_OUTPUT = "earlier output"
_SOUND = "sound file"
_OTHER_PICTURE = "raw or other picture"
_PHOTO_HINT = "; `photos` adds photos to the choice"
_SIDE_FILE = "camera side file"

PassedOver = dict[str, list[Path]]
_KindOf = Callable[[Path], str | None]


def as_paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    is_one = isinstance(given, str | bytes) or hasattr(given, "read")
    if isinstance(given, Iterable) and not is_one:
        return [as_path(path) for path in given]
    return [as_path(given)]


def find_videos(
    given: PathLike | Iterable[PathLike],
    *,
    with_sound: bool = False,
    with_clips: bool = True,
    with_photos: bool | None = None,
) -> list[Path]:
    """Each file once. Whatever is passed over is counted aloud.

    Args:
        given: Files, folders and patterns.
        with_sound: Take the sound files of a folder that holds no video. Beside videos they are
            likelier to be music, or a recorder's track of the same scene.
        with_clips: Take the files that `render --clips` wrote, as training does.
        with_photos: Take JPEG, PNG and HEIC pictures too. If False, whoever has some is told of
            the option; None is for commands that have no such option.
    """
    paths = as_paths(given)
    if not paths:
        raise UsageError("name at least one video")
    passed_over: PassedOver = {}
    named = [path for path in paths if not (is_folder(path) or _is_pattern(path))]
    found: list[Path] = []
    kind_of = partial(_kind, with_clips=with_clips, with_photos=bool(with_photos))
    for path in paths:
        if is_folder(path):
            found += _footage(_walk(path, passed_over), passed_over, with_sound, kind_of)
        elif _is_pattern(path):
            found += _footage(_matches(path, passed_over), passed_over, with_sound, kind_of)
        else:
            found.append(path)
    found = _without_strays(found, named, passed_over, kind_of)
    has_photos = any(map(has_photo_suffix, passed_over.get(PHOTO, ())))
    hint = _PHOTO_HINT if has_photos and with_photos is False else ""
    if not found:
        besides = f", only {kinds_in_words(passed_over)}" if passed_over else ""
        wanted = "videos or photos" if with_photos else "videos"
        raise CutdownError(f"{', '.join(map(str, paths))}: no {wanted} found{besides}{hint}")
    if passed_over:
        log.warning("Passed over %s%s.", kinds_in_words(passed_over), hint)
    return list({absolute(path): path for path in found}.values())


def _is_pattern(path: Path) -> bool:
    return glob.has_magic(str(path)) and not os.path.lexists(path)


def _walk(folder: Path, passed_over: PassedOver) -> list[Path]:
    """The files under a folder, without those that are hidden or behind a link."""
    try:
        entries = list(folder.iterdir())
    except OSError:
        passed_over.setdefault("unreadable folder", []).append(folder)
        return []
    files = []
    for path in entries:
        if path.name.startswith("."):
            passed_over.setdefault("hidden item", []).append(path)
        elif not is_folder(path):
            files.append(path)
        elif path.is_symlink():
            passed_over.setdefault("linked folder", []).append(path)
        else:
            files += _walk(path, passed_over)
    return files


def _matches(pattern: Path, passed_over: PassedOver) -> list[Path]:
    names = glob.glob(str(pattern), recursive=True)  # noqa: PTH207 (pathlib's must be relative)
    if not names:
        passed_over.setdefault("empty pattern", []).append(pattern)
    files = []
    for path in map(Path, names):
        files += _walk(path, passed_over) if is_folder(path) else [path]
    return list(dict.fromkeys(files))


def _footage(
    files: list[Path], passed_over: PassedOver, with_sound: bool, kind_of: _KindOf
) -> list[Path]:
    files = [path for path in files if path.suffix.lower() not in SUBTITLE_SUFFIXES]
    kinds = map_threads(kind_of, files)
    by_kind: dict[str | None, list[Path]] = {}
    for path, kind in zip(files, kinds, strict=True):
        by_kind.setdefault(kind, []).append(path)
    footage = by_kind.pop(None, [])
    if with_sound and not footage:
        footage = by_kind.pop(_SOUND, [])
    for kind, paths in by_kind.items():
        passed_over.setdefault(str(kind), []).extend(paths)
    return sorted(footage, key=natural_order)


def _kind(path: Path, with_clips: bool, with_photos: bool) -> str | None:
    """What a file is, if it is not a video to work on."""
    suffix = path.suffix.lower()
    if path.name.startswith(_SIDE_PREFIXES) or suffix in _SIDE_SUFFIXES:
        return _SIDE_FILE
    if with_photos and has_photo_suffix(path):
        return _OUTPUT if is_own_picture(path) else None
    if suffix in _PHOTO_SUFFIXES:
        return _OTHER_PICTURE if with_photos else PHOTO
    if suffix not in VIDEO_SUFFIXES + SOUND_SUFFIXES:
        return _kind_by_content(path)
    if is_own_output(path) and not (with_clips and is_clip(path)):
        return _OUTPUT
    return _SOUND if suffix in SOUND_SUFFIXES else None


def _kind_by_content(path: Path) -> str | None:
    """Recorders have suffixes of their own. A usual one is believed, so that damage is reported."""
    with suppress(CutdownError):
        check_input(path)
        if kind := kind_by_opening(path):
            return kind
        with open_container(path) as container:
            picture = main_picture(container, path)
            if try_decoding(container, [picture] if picture else container.streams.audio):
                return None if picture else _SOUND
    return "other file"


def _without_strays(
    found: list[Path], named: list[Path], passed_over: PassedOver, kind_of: _KindOf
) -> list[Path]:
    """A shell's `*` names earlier outputs and side files too. With nothing else, they are meant."""
    if len(found) < 2:
        return found
    kinds = zip(named, map_threads(kind_of, named), strict=True)
    strays = {path: kind for path, kind in kinds if kind in (_OUTPUT, _SIDE_FILE)}
    kept = [path for path in found if path not in strays]
    if not kept:
        return found
    for path, kind in strays.items():
        passed_over.setdefault(kind, []).append(path)
    return kept


def kinds_in_words(passed_over: PassedOver) -> str:
    """As in "12 photos (.jpg, .heic) and 1 earlier output (best.mp4)"."""
    parts = []
    names = short_names(chain(*passed_over.values()))
    for kind, paths in sorted(passed_over.items()):
        examples = sorted(names[path] for path in paths)
        if len(paths) > _MOST_NAMED:
            suffixes = Counter(path.suffix.lower() or path.name for path in paths)
            examples = [suffix for suffix, _ in suffixes.most_common()]
        more = ["…"] if len(examples) > _MOST_NAMED else []
        parts.append(f"{counted(len(paths), kind)} ({', '.join(examples[:_MOST_NAMED] + more)})")
    return listed(parts)


def natural_order(path: Path) -> list[str]:
    """Numbers in names count as numbers, and a GoPro's chapters follow their recording."""
    if gopro := _GOPRO.fullmatch(path.stem):
        chapter, recording = gopro.groups()
        path = path.with_stem(f"gopro{recording}-{chapter or 0}")
    return [
        re.sub(r"\d+", lambda number: number[0].zfill(_NUMBER_DIGITS), part.casefold())
        for part in path.parts
    ]


def open_in_filmed_order(
    given: PathLike | Iterable[PathLike], *, cache: bool = True, photos: bool = False
) -> list[Video]:
    """By capture date, or by name if some file has none. A bad file among several is left out.

    With `photos`, those follow the videos, by name.
    """
    paths = find_videos(given, with_sound=True, with_clips=False, with_photos=photos)
    open_file = partial(_open, cache=cache, photos=photos)
    if len(paths) == 1:
        return [open_file(paths[0])]
    for path in paths:
        if not os.path.lexists(path):  # a mistyped name is the caller's to mend
            check_input(path)
    videos = []
    with progress.stage("Opening files", len(paths)) as advance:
        for video in map_threads(
            partial(_open_or_warn, open_file), sorted(paths, key=natural_order)
        ):
            videos += [video] if video else []
            advance(1)
    if not videos:
        raise CutdownError(
            f"none of the {len(paths)} {'files' if photos else 'videos'} could be read"
        )
    files = _without_bare_sound(videos)
    videos = [file for file in files if not file.source.is_photo]
    dates = {video: date for video in videos if (date := capture_date(video))}
    if len(dates) == len(videos):
        videos.sort(key=dates.__getitem__)
    return videos + [file for file in files if file.source.is_photo]


def capture_date(video: Video) -> datetime | None:
    for tag in ("com.apple.quicktime.creationdate", "creation_time"):
        with suppress(KeyError, ValueError, OverflowError):
            date = datetime.fromisoformat(video.source.tags[tag])
            if date.year > _UNSET_CLOCK_YEAR:
                return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def still_readable(videos: Iterable[Video]) -> list[Video]:
    """Without those that have been renamed or have changed since they were opened."""
    readable = []
    for video in videos:
        try:
            video.source.check_unchanged()
            readable.append(video)
        except CutdownError as error:
            log.warning("Left out: %s", error)
    return readable


def _without_bare_sound(videos: list[Video]) -> list[Video]:
    """One film cannot hold both, whichever of them a summary would have chosen."""
    with_picture = [video for video in videos if video.source.has_picture]
    sounds = [video.source.path for video in videos if not video.source.has_picture]
    if with_picture and sounds:
        log.warning(
            "Left out %s: a join of videos needs pictures.", kinds_in_words({_SOUND: sounds})
        )
    return with_picture or videos


def _open(path: Path, cache: bool, photos: bool) -> Video:
    if has_photo_suffix(path) and photos:
        return open_photo(path)
    if is_readable_photo(path):
        raise CutdownError(f"{path}: is a photo, not a video file{_PHOTO_HINT}")
    return open_video(path, cache=cache)


def _open_or_warn(open_file: Callable[[Path], Video], path: Path) -> Video | None:
    try:
        video = open_file(path)
    except CutdownError as error:
        log.warning("Left out: %s", error)
        return None
    if SpanSet(video.missing).outside((video.index.seconds[0], video.index.duration_seconds)):
        return video
    log.warning("Left out: %s: all of it is damaged", path)
    return None

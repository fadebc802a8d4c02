"""Grades what `--photos` does with real pictures, beside trivial baselines.

python bench/photos.py PHOTOS [kinds] [bursts] [live] [film] [sharpest] [zones] [heic] [scale]

PHOTOS is what gather_photos.py builds. Only folders marked "graded" are used, and photo_marks.csv
has the model-labelled kind and scene of each picture in the camera roll. `heic` needs pillow-heif,
and `scale` needs Linux and writes 0.5 GB to a temporary folder.
"""

import csv
import io
import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import numpy as np
from gather_photos import sources
from PIL import Image, ImageCms, ImageFilter

import cutdown
from cutdown.core.arrays import spread
from cutdown.measure.analysis import Resources
from cutdown.photos.album import Album, best_of, read_album
from cutdown.photos.dates import stamp_of
from cutdown.photos.documents import reading_kind
from cutdown.photos.order import in_order_taken
from cutdown.photos.settings import PHOTOS
from cutdown.video.collection import open_in_filmed_order
from cutdown.video.opening import Video
from cutdown.video.photo.exif import TAKEN
from cutdown.video.photo.files import read_picture

ROLL = "iphone_roll"
SHAKE_PIXELS, SPOILED_BOX = 9, (1600, 1600)
VIDEO_STRIDE = 10
LARGE_SIZE, LARGE_PICTURES, LARGE_FILES, GRAIN_LEVELS = (8064, 6048), 40, 2000, 6

with Path(__file__).with_name("photo_marks.csv").open(encoding="utf-8", newline="") as marks_file:
    MARKS = {row["file"]: row for row in csv.DictReader(marks_file)}


def album_of(folder: Path) -> Album:
    return read_album(open_in_filmed_order(folder, photos=True), Resources())


def kinds(root: Path) -> None:
    print("folder, holds, pictures; left out by: Cutdown, the picture alone, being a PNG")
    for row in (row for row in sources() if row["part"] == "graded"):
        groups: dict[str, list[tuple[bool, ...]]] = {}
        for path, photo in album_of(root / row["name"]).photos.items():
            source, glance = photo.video.source, photo.glance
            nameless = replace(source, path=Path("a"), tags={}, codec="jpeg")
            verdicts = reading_kind(source, glance), reading_kind(nameless, glance)
            holds = MARKS[path.name]["holds"] if row["name"] == ROLL else row["holds"]
            groups.setdefault(holds, []).append((*map(bool, verdicts), source.codec == "png"))
        for holds, own in groups.items():
            print(row["name"], holds, len(own), np.sum(own, axis=0))


def bursts(root: Path) -> None:
    album = album_of(root / ROLL)
    photos = [each for path, each in album.photos.items() if MARKS[path.name]["scene"]]
    burst_of = {each.path: number for number, own in enumerate(album.bursts) for each in own}
    same, joined, soon = [], [], []
    for one, other in pairwise(photos):
        same.append(MARKS[one.path.name]["scene"] == MARKS[other.path.name]["scene"])
        joined.append(burst_of.get(one.path, -1) == burst_of.get(other.path, -2))
        first, second = stamp_of(one.video), stamp_of(other.video)
        gap_seconds = abs(second.seconds - first.seconds) if first and second else np.inf
        soon.append(gap_seconds <= PHOTOS.burst_gap_seconds)
    print(f"{sum(same)} neighbours of one scene, and {len(same) - sum(same)} of two")
    for name, guess in (("Cutdown", np.array(joined)), ("time alone", np.array(soon))):
        print(f"{name} joins {guess[same].sum()} and {guess[np.invert(same)].sum()}")


def live(root: Path) -> None:
    for name in ("live_photos", ROLL):
        files = open_in_filmed_order(root / name, photos=True)
        clips = read_album(files, Resources()).live_clips
        videos = sum(not file.source.is_photo for file in files)
        print(f"{name}: {len(clips)} of {videos} videos are taken for Live Photos' clips")


def film(root: Path) -> None:
    photos = list(album_of(root / ROLL).photos.values())
    clips = cutdown.summarize(root / ROLL, photos=True).clips
    chosen = [clip.source.name for clip in clips if clip.source.name in MARKS]
    by_appeal = sorted(photos, key=lambda photo: -photo.appeal)
    for name, names in {
        "Cutdown": chosen,
        "evenly spaced": [photos[at].path.name for at in spread(len(photos), len(chosen))],
        "most appealing": [photo.path.name for photo in by_appeal[: len(chosen)]],
    }.items():
        scenes = [MARKS[own]["scene"] for own in names if MARKS[own]["scene"]]
        print(f"{name}: {len(names)} pictures, {len(set(scenes))} scenes, {len(scenes)} photos")


def sharpest(root: Path) -> None:
    """The best of each real burst is shaken, as by a hand. Another should then be taken."""
    pairs = [burst[:2] for burst in album_of(root / ROLL).bursts if len(burst) > 1][::2]
    together = passed_over = 0
    for pair in pairs:
        with tempfile.TemporaryDirectory() as folder:
            for number, photo in enumerate(pair):
                image = read_picture(photo.path, SPOILED_BOX)
                if number == 0:
                    image = image.filter(ImageFilter.BoxBlur((SHAKE_PIXELS // 2, 0)))
                exif = Image.Exif()
                exif[0x010F], exif[0x0132] = "Camera", f"2024:01:01 12:00:0{number}"
                image.save(Path(folder, f"{number}.jpg"), quality=92, exif=exif)
            burst, *others = album_of(Path(folder)).bursts
            together += not others
            passed_over += not others and best_of(burst).path.stem == "1"
    print(f"{len(pairs)} bursts; {together} still known as one; {passed_over} give the sharp photo")


def zones(root: Path) -> None:
    """Every tenth photo plays a video, dated by UTC, and the others lose their zone."""
    for name in (ROLL, "ranch", "parish"):
        files = [own.video for own in album_of(root / name).photos.values()]
        files = [file for file in files if TAKEN in file.source.tags]
        right = 0
        for hours in (zones_tried := (-8, -5, 1, 5.5, 9)):
            played = [_with_doubtful_clock(file, at, hours) for at, file in enumerate(files)]
            starts = in_order_taken(played)
            errors = [
                starts[own.source.path] - stamp_of(file).seconds
                for own, file in zip(played, files, strict=True)
            ]
            right += np.ptp(errors) < 1
        videos = len(files[::VIDEO_STRIDE])
        print(f"{name}, {videos} videos: {right} of {len(zones_tried)} zones are found")


def _with_doubtful_clock(file: Video, number: int, hours: float) -> Video:
    seconds, source = stamp_of(file).seconds, replace(file.source, path=Path(f"{number}a"))
    if number % VIDEO_STRIDE:
        date = datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)
    else:
        date = datetime.fromtimestamp(seconds - hours * 3600, UTC)
        source = replace(source, container="mov")
    return replace(file, source=replace(source, tags={TAKEN: date.isoformat()}))


def heic(root: Path) -> None:
    import pillow_heif

    errors, unmanaged = [], []
    for path in sorted((root / ROLL).glob("*.HEIC"))[::5]:
        ours = read_picture(path, (1008, 1008))
        theirs = pillow_heif.open_heif(path).to_pillow()
        profile = io.BytesIO(theirs.info["icc_profile"])
        theirs = theirs.resize(ours.size, Image.Resampling.BOX)
        managed = ImageCms.profileToProfile(theirs, profile, ImageCms.createProfile("sRGB"))
        errors.append(np.abs(np.asarray(ours, float) - managed).mean())
        unmanaged.append(np.abs(np.asarray(theirs, float) - managed).mean())
    print(f"{len(errors)} photos; from libheif: {np.mean(errors):.2f}, at most {max(errors):.2f}")
    print(f"without the profile: {np.mean(unmanaged):.2f}, at most {max(unmanaged):.2f}")


def scale(root: Path) -> None:
    """JPEGs with grain and no preview. They are links to a few, so the cache is off."""
    shape = (*reversed(LARGE_SIZE), 1)
    grain = np.random.default_rng(0).integers(0, 2 * GRAIN_LEVELS, shape, np.uint8)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.jpg") for number in range(LARGE_FILES)]
        for path, real in zip(
            paths[:LARGE_PICTURES], sorted((root / "ranch").iterdir())[::2], strict=False
        ):
            dimmed = read_picture(real, SPOILED_BOX).point(lambda level: level * 0.95)
            large = np.asarray(dimmed.resize(LARGE_SIZE, Image.Resampling.BILINEAR))
            Image.fromarray(large + grain).save(path, quality=92)
        for number in range(LARGE_PICTURES, LARGE_FILES):
            os.link(paths[number % LARGE_PICTURES], paths[number])
        program = f"import cutdown; print(cutdown.summarize({folder!r}, photos=True, cache=False))"
        program += "; print(*(own for own in open('/proc/self/status') if 'VmHWM' in own))"
        subprocess.run([sys.executable, "-c", program], check=True)
        usage, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.process_time()
        for path in paths[:5]:
            Image.open(path).load()
        decode_seconds = (time.process_time() - started) / 5 * LARGE_FILES
        print(f"{paths[0].stat().st_size / 1e6:.0f} MB each; decoding them: {decode_seconds:.0f} s")
    print(f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU")


if __name__ == "__main__":
    measures = {
        own.__name__: own for own in (kinds, bursts, live, film, sharpest, zones, heic, scale)
    }
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= measures.keys():
        sys.exit(__doc__)
    logging.disable(logging.WARNING)
    for asked in sys.argv[2:] or measures:
        print(f"## {asked}")
        measures[asked](Path(sys.argv[1]))

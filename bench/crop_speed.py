"""Times the rendering of a crop beside FFmpeg's for the same job, with the same encoder settings.

python bench/crop_speed.py VIDEO PHOTO [--seconds 10]

VIDEO is 1920 × 1080, and is cropped to 1080 × 1920. PHOTO is wide, and is zoomed at 1920 × 1080.
Cutdown is called as a library. Processor time is given too, as a busy machine moves it less.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

from timing import SAME_ENCODER

import cutdown.export.video.movie  # noqa: F401 (so that importing is not timed)
from cutdown import Clip, Cut
from cutdown.core.focus import largest_box
from cutdown.finish.crop import with_focus
from cutdown.video.opening import open_video

FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")
UPRIGHT, ZOOM_SHARE, PHOTO_RATE = Fraction(9, 16), 0.8, 30


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    began, used = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - began, sum(os.times()[:4]) - used


def compare(name: str, ours: Callable[[], object], *ffmpeg_arguments: object) -> None:
    command = [*FFMPEG, *map(str, ffmpeg_arguments)]
    (wall, used), (peer_wall, peer_used) = (
        timed(ours),
        timed(partial(subprocess.check_call, command)),
    )
    print(
        f"{name}: {used / peer_used:.2f} of FFmpeg's processor time ({used:.1f} s), "
        f"{wall / peer_wall:.2f} on the clock"
    )


def main(video: Path, photo: Path, seconds: float, out: Path) -> None:
    def render(clip: Clip, aspect: str) -> Callable[[], object]:
        return partial(Cut([clip]).render, out / "ours.mp4", aspect=aspect, force=True)

    box, peer = largest_box((1920, 1080), UPRIGHT), (*SAME_ENCODER, out / "peer.mp4")
    source = ("-t", seconds, "-i", video)
    pan = [box.around(0, 0).key(0), box.around(1, 0).key(seconds)]
    for name, keys, left in (
        ("A frame at rest", [box.key(0)], "656"),
        ("A frame that moves throughout", pan, f"1312*t/{seconds}"),
    ):
        ours = render(Clip(video, 0, seconds, focus=keys), "9:16")
        compare(name, ours, *source, "-vf", f"crop=608:1080:{left}:0,scale=1080:1920", *peer)

    box, frames = (
        largest_box(open_video(photo).source.size, 1 / UPRIGHT),
        round(seconds * PHOTO_RATE),
    )
    keys = [box.key(0), box.closer(ZOOM_SHARE, box.middle).key(seconds)]
    ours = render(Clip(photo, 0, seconds, focus=keys), "16:9")
    # `zoompan` moves by whole pixels of its input, so it is smooth only on an enlarged picture.
    zoom = f"z=1/(1-{1 - ZOOM_SHARE}*on/{frames}):x=(iw-iw/zoom)/2:y=(ih-ih/zoom)/2"
    filters = (
        "scale=7680:-2,crop=7680:4320,format=yuv420p,"
        f"zoompan={zoom}:d={frames}:s=1920x1080:fps={PHOTO_RATE}"
    )
    compare("A photo's zoom", ours, "-i", photo, "-vf", filters, *peer)

    with tempfile.TemporaryDirectory() as home:
        os.environ["CUTDOWN_HOME"] = home  # nothing is cached
        find = partial(with_focus, Cut([Clip(video, 0, seconds)]), UPRIGHT)
        compare("Finding the subject, beside a decode", find, *source, "-an", "-f", "null", "-")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given.video, given.photo, given.seconds, Path(folder))

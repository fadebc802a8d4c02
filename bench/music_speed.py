"""Times the rendering of music and a title beside FFmpeg's for the same job.

python bench/music_speed.py VIDEO MUSIC [--seconds 20]

VIDEO is H.264 at 1920 × 1080, with sound. The cut is one clip, and is finished beforehand.
"""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from crop_speed import X264, compare

from cutdown import Clip, Cut
from cutdown.video.edges import edges_of
from cutdown.video.opening import open_video


def main(video: Path, music: Path, seconds: float, out: Path) -> None:
    seconds = edges_of(open_video(video), copy=True).end_after(seconds)
    cut = Cut([Clip(video, 0, seconds)]).finished(music=music)
    inputs = ("-t", seconds, "-i", video, "-stream_loop", -1, "-i", music)
    mixing = (
        "[0:a]asplit[own][voice];[1:a][voice]sidechaincompress[dipped];"
        f"[own][dipped]amix=duration=first,afade=out:st={seconds - 2}:d=2[sound]"
    )
    sound = ("-filter_complex", mixing, "-map", "0:v", "-map", "[sound]", "-t", seconds)
    sound += ("-aac_coder", "fast", "-b:a", "192k")
    lettering = "drawtext=text=Summer:fontsize=108:fontcolor=white:x=(w-tw)/2:y=(h-th)/2"
    titled = ("-vf", f"{lettering}:alpha='clip((3.2-t)/0.7,0,1)'", *X264)
    for name, film, picture in (
        ("Music, with the picture copied", cut, ("-c:v", "copy")),
        ("Music and a title", cut.finished(title="Summer"), titled),
    ):
        ours = partial(film.render, out / "ours.mp4", force=True)
        compare(name, ours, *inputs, *sound, *picture, out / "peer.mp4")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("music", type=Path)
    parser.add_argument("--seconds", type=float, default=20)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(given.video, given.music, given.seconds, Path(folder))

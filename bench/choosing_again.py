"""Times a new length, as the page asks for it, on an hour of each kind of footage.

    python bench/choosing_again.py FOLDER [--data ../shared/data] [--also FOOTAGE...]

The hours are made in FOLDER by looping real recordings, which needs the `ffmpeg` program. Each is
first cut as `cutdown edit` would. Then every length is one that the server has not been asked for,
and is timed from the request until the whole answer is read.
"""

import argparse
import json
import math
import statistics
import threading
import time
from pathlib import Path
from urllib.request import Request, urlopen

import pysubs2
from inputs import ffmpeg, seconds_of

from cutdown import Cut

HOUR_SECONDS = 3600
LOOPED = {
    "handheld": "handheld/playing_ball.mp4",
    "edited": "videos/big_buck_bunny.mp4",
    "fixed": "videos/people_indoors.mp4",
    "talk": "talk/tutorial.mkv",
}
SUBTITLES = "talk/subtitles/tutorial.srt"
LENGTHS = ("1m", "5m", "30s", "2m", "10m", "3m")


def make_hour(kind: str, data: Path, folder: Path) -> Path:
    once = data / LOOPED[kind]
    hour = folder / f"{kind}{once.suffix}"
    if not hour.exists():
        ffmpeg("-stream_loop", -1, "-i", once, "-t", HOUR_SECONDS, "-c", "copy", hour)
        if kind == "talk":
            loop_subtitles(data / SUBTITLES, seconds_of(once), hour.with_suffix(".srt"))
    return hour


def loop_subtitles(once: Path, seconds: float, output: Path) -> None:
    looped = pysubs2.SSAFile()
    for number in range(math.ceil(HOUR_SECONDS / seconds)):
        subtitles = pysubs2.load(str(once))
        subtitles.shift(s=number * seconds)
        looped.extend(line for line in subtitles if line.end < 1000 * HOUR_SECONDS)
    looped.save(str(output))


def finished(url: str, order: dict | None = None) -> dict:
    """What the server says once its work is over."""
    body = order and json.dumps(order).encode()
    origin = "/".join(url.split("/")[:3])
    with urlopen(Request(f"{url}choice", body, {"Origin": origin})) as response:
        status = json.load(response)
    if status["state"] == "running":
        return finished(url)
    assert status["state"] == "done", status
    return status


def time_lengths(footage: Path) -> None:
    from cutdown.server.edit_server import EditServer

    server = EditServer([footage])
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        finished(server.url)
        cut = Cut.load(server.cut_path)
        data = cut.to_dict(server.cut_path.parent)
        walls, cpus = [], []
        for length in LENGTHS:
            wall, cpu = time.perf_counter(), time.process_time()
            finished(server.url, {"cut": data, "choices": {"length": length}})
            walls.append(time.perf_counter() - wall)
            cpus.append(time.process_time() - cpu)
    finally:
        server.stop()
        thread.join()
    minutes = sum(info.duration_seconds for info in cut.sources) / 60
    kinds = ", ".join(sorted({info.footage for info in cut.sources}))
    print(f"{footage.name}: {minutes:.0f} minutes in {len(cut.sources)} files ({kinds})")
    for name, seconds in (("wall", walls), ("CPU", cpus)):
        each = " ".join(f"{own:.2f}" for own in seconds)
        print(f"  {name:4} median {statistics.median(seconds):.2f} s; {each}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--kinds", nargs="*", choices=list(LOOPED), default=list(LOOPED))
    parser.add_argument("--also", nargs="*", type=Path, default=[], help="videos or folders")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    hours = [make_hour(kind, arguments.data, arguments.folder) for kind in arguments.kinds]
    print("Lengths:", *LENGTHS)
    for footage in [*hours, *arguments.also]:
        time_lengths(footage)


if __name__ == "__main__":
    main()

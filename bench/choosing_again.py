"""Times a new length, as the page asks for it, on an hour of each kind of footage.

    python bench/choosing_again.py FOLDER [--data ../shared/data] [--also FOOTAGE...]

The hours are made in FOLDER from real recordings, which needs the `ffmpeg` program. Each is
first cut as `cutdown edit` would. Then every length is one that the server has not been asked for,
and is timed from the request until the whole answer is read.
"""

import argparse
import csv
import gzip
import json
import math
import random
import statistics
import threading
import time
from contextlib import chdir
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from urllib.request import Request, urlopen

import pysubs2
from inputs import ffmpeg, make, seconds_of

from cutdown.server.edit_server import EditServer

HOUR_SECONDS = 3600
HOURS = {
    "edited": "tvsum/videos/*.mp4",
    "repeating": "handheld/playing_ball.mp4",
    "fixed": "videos/people_indoors.mp4",
    "talk": "talk/tutorial.mkv",
}
"""Each hour is these files one after another, and over again until it is full."""
LARGE = "720p-1h"
"""Films and fixed views, with sound, in which to look at a clip's ends costs most."""
MEETINGS = "talk/ami.csv.gz"
LENGTHS = [f"{seconds + random.uniform(0, 9):.1f}s" for seconds in (60, 300, 30, 120, 600, 180)]
"""They differ from run to run, or the cache would hold all that each needs to look at."""


def make_hour(kind: str, data: Path, folder: Path) -> Path:
    if kind == LARGE:
        data = data.resolve()
        with chdir(folder):
            return make(kind, data).resolve()
    parts = sorted(data.resolve().glob(HOURS[kind]))
    hour, listing = folder / f"{kind}{parts[0].suffix}", folder / "parts.txt"
    if not hour.exists():
        rounds = math.ceil(HOUR_SECONDS / sum(map(seconds_of, parts)))
        listing.write_text("".join(f"file '{part}'\n" for part in parts * rounds))
        ffmpeg("-f", "concat", "-safe", 0, "-i", listing, "-t", HOUR_SECONDS, "-c", "copy", hour)
        if kind == "talk":
            write_subtitles(data / MEETINGS, hour.with_suffix(".srt"))
    return hour


def write_subtitles(meetings: Path, output: Path) -> None:
    """An hour of words that do not repeat: those of real meetings, one after another."""
    subtitles, offset, reached = pysubs2.SSAFile(), 0.0, 0.0
    with gzip.open(meetings, "rt") as file:
        for _, rows in groupby(csv.DictReader(file), key=itemgetter("meeting")):
            for row in rows:
                start, end = (offset + float(row[f"{edge}_seconds"]) for edge in ("start", "end"))
                if reached <= start < end < HOUR_SECONDS:
                    times = (pysubs2.make_time(s=seconds) for seconds in (start, end))
                    subtitles.append(pysubs2.SSAEvent(*times, text=f"{row['text']}."))
                    reached = end
            offset = reached
    subtitles.save(str(output))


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
    server = EditServer([footage])
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        finished(server.url)
        document = server.project.document
        cut, data = document.cut, document.cut.to_dict(document.folder)
        # As the page does when it opens a cut that was there already.
        rehearsal = time.process_time()
        finished(server.url, {"cut": data, "choices": {}, "is_rehearsal": True})
        rehearsal = time.process_time() - rehearsal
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
    print(f"  getting ready took {rehearsal:.2f} s of CPU")
    for name, seconds in (("wall", walls), ("CPU", cpus)):
        each = " ".join(f"{own:.2f}" for own in seconds)
        print(f"  {name:4} median {statistics.median(seconds):.2f} s; {each}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--kinds", nargs="*", choices=[*HOURS, LARGE], default=[*HOURS, LARGE])
    parser.add_argument("--also", nargs="*", type=Path, default=[], help="videos or folders")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    hours = [make_hour(kind, arguments.data, arguments.folder) for kind in arguments.kinds]
    print("Lengths:", *LENGTHS)
    for footage in [*hours, *arguments.also]:
        time_lengths(footage)


if __name__ == "__main__":
    main()

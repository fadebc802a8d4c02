"""The shipped model on footage that it was not trained on: python bench/spotting.py DATA WORK

The contact times in marked_strokes.csv are model-labelled.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from inputs import ffmpeg

import cutdown
from cutdown import Event
from cutdown.report import Table
from cutdown.training.action.matching import judge
from cutdown.training.action.training_set import Mark
from cutdown.video.opening import open_video

RALLY_SECONDS = 88
REPEATS = 4
"""Enough for the video to be read in two parts."""
GUESS_SECONDS = 2.75


def marks_of(video: Path) -> list[Mark]:
    with Path(__file__).with_name("marked_strokes.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["video"] == video.name]
    return [Mark("near", float(r["contact_seconds"]), f"{r['side']}_side", False) for r in rows]


def mirrored_and_repeated(rally: Path, work: Path) -> Path:
    once, path = work / "mirrored.mkv", work / "mirrored-long.mkv"
    if not path.exists():
        picture = ["-vf", "hflip,fps=30", "-preset", "ultrafast", "-crf", 18]
        ffmpeg("-i", rally, "-t", RALLY_SECONDS, *picture, "-c:a", "pcm_s16le", once)
        ffmpeg("-stream_loop", REPEATS - 1, "-i", once, "-c", "copy", path)
    return path


def score(name: str, events: list[Event], marks: list[Mark]) -> dict:
    found = [verdict for verdict in judge(events, marks) if verdict.mark]
    return {
        "footage": name,
        "strokes": len(marks),
        "events": len(events),
        "F1": 2 * len(found) / (len(events) + len(marks)),
        "right side": float(np.mean([verdict.is_named for verdict in found])) if found else None,
    }


def strokes_table(continuous: Path, work: Path) -> Table:
    rally, slowed = continuous / "broadcast_rally.mp4", continuous / "practice.mp4"
    marks, long = marks_of(rally), mirrored_and_repeated(rally, work)
    long_marks = [
        mark._replace(seconds=mark.seconds + turn * RALLY_SECONDS)
        for turn in range(REPEATS)
        for mark in marks
    ]
    times = np.arange(GUESS_SECONDS / 2, RALLY_SECONDS, GUESS_SECONDS).tolist()
    guesses = [Event(rally, "backhand", 1, time, time, time) for time in times]
    rows = [
        score("a broadcast rally", cutdown.spot(rally).events, marks),
        score("mirrored and repeated", cutdown.spot(long).events, long_marks),
        score("the same, left_handed", cutdown.spot(long, left_handed=True).events, long_marks),
        score(f"the rally, with a guess every {GUESS_SECONDS} s", guesses, marks),
        score("a slow-motion forehand", cutdown.spot(slowed).events, marks_of(slowed)),
    ]
    return Table("The near player's strokes, found within half a second", rows)


def false_strokes_table(folder: Path) -> Table:
    videos = [path for path in folder.iterdir() if path.name != "people_indoors.mp4"]
    minutes = sum(open_video(video).index.duration_seconds for video in videos) / 60
    count = sum(len(cutdown.spot(video).events) for video in videos)
    row = {"videos": len(videos), "minutes": minutes, "false strokes": count}
    return Table("Footage without tennis, at its full rate", [row])


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    print(strokes_table(data / "tennis" / "continuous", work), end="\n\n")
    print(false_strokes_table(data / "videos"))


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))

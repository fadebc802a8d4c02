"""How well `spot` finds strokes: python bench/spotting.py DATA WORK

A model is trained without the twelve scenes in marked_clips.csv, whose clips are then joined into
long videos. The contact times in both marked_*.csv files are model-labelled.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from inputs import ffmpeg

import cutdown
from cutdown.report import Table
from cutdown.video.opening import open_video

TOLERANCE_SECONDS = 0.5
CLIPS_A_VIDEO = 22
FIT = "scale=852:480,setsar=1,fps=30"


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def background(data: Path) -> list[Path]:
    """The stroke-free footage that models are trained on. False strokes are counted on the rest."""
    tvsum = [data / "tvsum" / "videos" / f"video_{number}.mp4" for number in range(1, 51, 2)]
    return [*tvsum, data / "videos" / "people_indoors.mp4"]


def train_without(scenes: set[str], data: Path, work: Path) -> Path:
    clips = data / "tennis" / "clips"
    with (work / "clips.csv").open("w", newline="", encoding="utf-8") as file:
        kept = (row for row in rows_of(clips / "labels.csv") if row["group"] not in scenes)
        csv.writer(file).writerows(
            [clips / row["path"], row["label"], row["group"]] for row in kept
        )
    if not (model := work / "held-out.onnx").exists():
        cutdown.train(
            work / "clips.csv", model, features="pose", background=background(data), force=True
        )
    return model


def join(clips: list[Path], data: Path, path: Path) -> list[float]:
    """Each clip follows 2 to 5 s of other footage. Returns where each clip starts."""
    random, inputs, parts, starts, clock = np.random.default_rng(0), [], [], [], 0
    for clip in clips:
        filler = random.choice(["tears_of_steel.webm", "car_park.mp4", "big_buck_bunny.mp4"])
        frames = int(random.integers(60, 150))
        inputs += ["-ss", random.integers(24), "-t", 6, "-i", data / "videos" / filler, "-i", clip]
        parts += [frames, 59]
        starts.append((clock + frames) / 30)
        clock += frames + 59
    graph = "".join(
        f"[{n}:v]{FIT},trim=end_frame={count},setpts=N/30/TB[v{n}];"
        for n, count in enumerate(parts)
    )
    graph += "".join(f"[v{n}]" for n in range(len(parts))) + f"concat=n={len(parts)},setpts=N/30/TB"
    if not path.exists():
        ffmpeg(
            *inputs,
            "-filter_complex",
            graph,
            "-an",
            "-r",
            30,
            "-preset",
            "veryfast",
            "-crf",
            20,
            path,
        )
    return starts


def score(name: str, events: list[tuple[float, str]], marks: list[tuple[float, str]]) -> dict:
    """Marks lie more than a second apart, so no event can match two."""
    hits = []
    for seconds, label in marks:
        gap, found = min(((abs(peak - seconds), own) for peak, own in events), default=(9, ""))
        hits += [found.startswith(label) if "rally" in name else found == label] * (
            bool(gap <= TOLERANCE_SECONDS)
        )
    f1 = 2 * len(hits) / (len(events) + len(marks))
    right = float(np.mean(hits)) if hits else None
    return {
        "footage": name,
        "strokes": len(marks),
        "events": len(events),
        "F1": f1,
        "right label": right,
    }


def spotted(video: Path, model: Path | None, offset: float = 0) -> list[tuple[float, str]]:
    return [
        (offset + event.peak_seconds, event.label)
        for event in cutdown.spot(video, model=model).events
    ]


def main(data: Path, work: Path) -> None:
    here, clips = Path(__file__).parent, data / "tennis" / "clips"
    work.mkdir(parents=True, exist_ok=True)
    known = {row["path"]: row for row in rows_of(clips / "labels.csv")}
    marked = np.random.default_rng(0).permutation(rows_of(here / "marked_clips.csv")).tolist()
    model = train_without({known[row["path"]]["group"] for row in marked}, data, work)
    events, marks = [], []
    for first in range(0, len(marked), CLIPS_A_VIDEO):
        some = marked[first : first + CLIPS_A_VIDEO]
        path = work / f"joined-{first}.mp4"
        offset = 100 * first
        starts = join([clips / row["path"] for row in some], data, path)
        events += spotted(path, model, offset)
        marks += [
            (offset + at + float(row["contact_seconds"]), known[row["path"]]["label"])
            for at, row in zip(starts, some, strict=True)
        ]
    rows = [score("joined clips of held-out scenes", events, marks)]

    continuous, strokes = data / "tennis" / "continuous", rows_of(here / "marked_strokes.csv")
    marks = [
        (float(row["contact_seconds"]), row["side"]) for row in strokes if "rally" in row["video"]
    ]
    events = spotted(continuous / "broadcast_rally.mp4", None)
    rows.append(score("rally", events, marks))
    rows.append(
        score(
            "rally, second half (never tuned on)",
            *([e for e in part if e[0] > 37.5] for part in (events, marks)),
        )
    )
    rows.append(
        score(
            "rally, a guess every 2.75 s",
            [(t, "backhand") for t in np.arange(1.375, 89.7, 2.75)],
            marks,
        )
    )
    rows.append(
        score(
            "slow-motion forehand",
            spotted(continuous / "practice.mp4", None),
            [(float(strokes[-1]["contact_seconds"]), "forehand")],
        )
    )
    print(
        Table(
            "Strokes found within half a second",
            rows,
            ["In the rally, a label is right if its side is."],
        )
    )

    unseen = {
        "TVSum's even videos, at 2 fps": [
            data / "tvsum" / "videos" / f"video_{n}.mp4" for n in range(2, 51, 2)
        ],
        "other footage, at full rate": [
            path for path in (data / "videos").iterdir() if path not in background(data)
        ],
    }
    rows = []
    for name, videos in unseen.items():
        minutes = sum(open_video(video).index.duration_seconds for video in videos) / 60
        count = sum(len(spotted(video, None)) for video in videos)
        rows.append(
            {
                "footage": name,
                "minutes": minutes,
                "false strokes": count,
                "a minute": count / minutes,
            }
        )
    print(f"\n{Table('Footage without tennis', rows)}")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))

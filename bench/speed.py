"""Times every job beside its peer or its limit.

Commands are timed as whole processes with an empty feature cache; "warm" runs again with it full;
"library" is the same work inside a program that has already imported Cutdown. WORDs pick rows.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import inputs

from cutdown import store
from cutdown.export.render import SUFFIXES
from cutdown.report import Table

CUTDOWN = (sys.executable, "-m", "cutdown")
PEERS = Path(__file__).with_name("peers.py").resolve()
LONG_DECODE_SECONDS = 90
"""A bare decode is timed over this much of a video, in three parts, and scaled to the whole."""


@dataclass
class Case:
    name: str
    arguments: tuple
    peer: str = ""
    peer_seconds: partial | None = None
    call: str = ""
    warm: bool = False


def run(*command: object) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output


@cache
def timed(*command: object, times: float = 1) -> float:
    return run(*command)[0] * times


def decode(path: Path, seconds: float, whole: bool, *options: str) -> float:
    ffmpeg = ("ffmpeg", "-nostdin", "-v", "error", *options)
    if whole or seconds <= 4 * LONG_DECODE_SECONDS:
        return timed(*ffmpeg, "-i", path, "-an", "-f", "null", "-")
    part = ("-t", LONG_DECODE_SECONDS, "-i", path, "-an", "-f", "null", "-")
    return sum(timed(*ffmpeg, "-ss", start, *part) for start in (0, 90, 180)) * seconds / 270


def summaries(data: Path, peers: str | None) -> Iterator[Case]:
    def video(name: str) -> Path:
        return inputs.make(name, data / "videos", Path())

    def case(name: str, *options: str, method: str = "auto", both: bool = False) -> Case:
        path, seconds = video(name), inputs.RECIPES[name][2]
        arguments = (
            "summarize",
            path,
            "--method",
            method,
            "-o",
            "out/summary.mp4",
            "--force",
            *options,
        )
        call = f"cutdown.process('summarize', '{path}', method='{method}', force=True, "
        call += "output='out/summary.mp4')"
        bare = partial(decode, path, seconds, seconds <= 600)
        return Case(
            " ".join(["summarize", name, *[method] * (method != "auto"), *options]),
            arguments,
            "decode",
            bare,
            call * both,
            both,
        )

    for name in inputs.RECIPES:
        yield case(name, both=name in ("camera-h264", "phone-10s", "phone-30s", "phone-30s-hdr"))
    yield case("camera-h264", method="rs-sum", both=True)
    cut_only = case("camera-h264", "--no-video")
    cut_only.peer, cut_only.peer_seconds = (
        "keyframes only",
        partial(decode, video("camera-h264"), 600, True, "-skip_frame", "nokey"),
    )
    yield cut_only
    if peers:
        cut_only = case("phone-30s", "--no-video")
        cut_only.peer, cut_only.peer_seconds = (
            "PySceneDetect",
            partial(timed, peers, PEERS, "scenedetect", video("phone-30s")),
        )
        yield cut_only
    pair = (video("camera-h264"), video("phone-30s"))
    both = partial(lambda: decode(pair[0], 600, True) + decode(pair[1], 30, True))
    yield Case(
        "summarize --join, two files",
        ("summarize", *pair, "--join", "-o", "out/joined.mp4", "--force"),
        "decode",
        both,
    )


def renders(data: Path) -> Iterator[Case]:
    path = inputs.make("camera-h264", data / "videos", Path())
    clips = [
        {"source": path.name, "start_seconds": at, "end_seconds": at + 4}
        for at in range(5, 600, 27)
    ]
    Path("cut.json").write_text(json.dumps({"format_version": 1, "clips": clips}))
    for suffix in (suffix[1:] for suffix in SUFFIXES):
        call = f"cutdown.Cut.load('cut.json').render('out/cut.{suffix}', force=True)"
        arguments = ("render", "cut.json", "-o", f"out/cut.{suffix}", "--force")
        yield Case(f"render .{suffix}", arguments, "decode", partial(decode, path, 600, True), call)


def actions(data: Path, peers: str | None) -> Iterator[Case]:
    for name in ("play", "half-dead"):
        path = inputs.make_tennis(
            name, data / "tennis" / "continuous" / "broadcast_rally.mp4", Path()
        )
        arguments = ("spot", path, "--no-video", "-o", "out/reel.mp4", "--force")
        yield Case(
            f"spot {name}",
            arguments,
            "decode",
            partial(decode, path, 60, True),
            f"cutdown.spot('{path}')" * (name == "play"),
            True,
        )
    clips = sorted((data / "tennis" / "clips" / "forehand").glob("*.mp4"))[:28]
    call = f"cutdown.classify({[*map(str, clips)]})"
    few = partial(
        lambda: (
            timed(sys.executable, PEERS, "inception")
            + 7
            * (
                timed(sys.executable, PEERS, "inception", *clips[:4])
                - timed(sys.executable, PEERS, "inception")
            )
        )
    )
    yield Case(
        "classify 28 clips", ("classify", *clips), "Inception V3, scaled from 4 clips", few, call
    )
    if peers:
        yield Case(
            "classify 28 clips",
            ("classify", *clips),
            "MediaPipe",
            partial(timed, peers, PEERS, "mediapipe", *clips),
        )


def the_rest(data: Path) -> Iterator[Case]:
    yield Case("--help", ("--help",))
    short = sorted((data / "tennis" / "clips").glob("*/*.mp4"))[:100]
    apart = partial(
        lambda: (
            5
            * sum(
                run(*CUTDOWN, "summarize", clip, "-o", "out/one.mp4", "--force", "--no-cache")[0]
                for clip in short[::5]
            )
        )
    )
    yield Case(
        "batch of 100",
        ("summarize", *short, "--out-dir", "out/batch", "--force"),
        "separate commands, scaled from 20",
        apart,
    )
    yield Case(
        "pretrain on 4.5 minutes", ("pretrain", data / "videos", "-o", "out/own.onnx", "--force")
    )
    Path("clips.csv").write_text("".join(f"{clip},{clip.parent.name}\n" for clip in short[38:58]))
    yield Case("train on 20 clips", ("train", "clips.csv", "-o", "out/own.onnx", "--force"))
    yield Case(
        "benchmark thetis, one fold of each kind",
        ("benchmark", "thetis", data / "thetis", "--method", "default", "--folds", 1),
    )


def measure(case: Case) -> dict:
    shutil.rmtree(store.features_folder(), ignore_errors=True)
    seconds, megabytes, _ = run(*CUTDOWN, *case.arguments)
    row = {
        "job": case.name,
        "seconds": f"{seconds:.2f}",
        "MB": round(megabytes),
        "beside": case.peer,
    }
    if case.peer_seconds:
        peer = case.peer_seconds()
        row |= {"its seconds": f"{peer:.1f}", "ratio": seconds / peer}
        row["warm"] = run(*CUTDOWN, *case.arguments)[0] / peer if case.warm else None
        if case.call:
            shutil.rmtree(store.features_folder(), ignore_errors=True)
            imports = "import time, onnxruntime, cutdown; cutdown.process, cutdown.summarize"
            program = (
                f"{imports}; t = time.perf_counter(); {case.call}; print(time.perf_counter() - t)"
            )
            row["library"] = float(run(sys.executable, "-c", program)[2]) / peer
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda name: Path(name).resolve())
    parser.add_argument("work", type=lambda name: Path(name).resolve())
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--peers", type=os.path.abspath, help="a Python with mediapipe==0.10.21 and scenedetect"
    )
    given = parser.parse_intermixed_args()
    shutil.copytree(store.models_folder(), given.work / "home" / "models", dirs_exist_ok=True)
    os.environ["CUTDOWN_HOME"] = str(given.work / "home")
    os.chdir(given.work)
    rows = []
    for case in [
        *summaries(given.data, given.peers),
        *renders(given.data),
        *actions(given.data, given.peers),
        *the_rest(given.data),
    ]:
        if not given.words or any(word in case.name for word in given.words):
            rows.append(measure(case))
            print(rows[-1], file=sys.stderr)
    print(Table(f"Speed on {os.cpu_count()} cores", rows))


if __name__ == "__main__":
    main()

"""Times every job beside its peer or its limit. WORDs pick rows; --quick covers each path once."""

import argparse
import compileall
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import inputs
from timing import CUTDOWN, SAME_ENCODER, Case, Peer, measure, run, timed

import cutdown
from cutdown.core import store
from cutdown.core.report import Table
from cutdown.export.writers import SUFFIXES, WRITTEN_VIDEO_SUFFIXES

PEERS = Path(__file__).with_name("peers.py").resolve()
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")
NOWHERE = ("-an", "-f", "null", "-")
LONGEST_DECODE_SECONDS = 1080
"""Of a longer video, a bare decode is timed over this much, four whole loops, and scaled."""
QUICK = (
    "summarize camera-h264",
    "summarize web-h264",
    "summarize home-h264",
    "summarize phone-open-hevc",
    "summarize phone-30s",
    "summarize 360p-6m",
    "summarize home-h264 phone-30s --join",
    "summarize folder --join --length 30s",
    "summarize phone-30s --method rs-sum",
    "summarize phone-30s --about a ball",
    "summarize feeder.mp4",
    "summarize lecture.mp4",
    "summarize a batch of 100",
    "render .mp4, copied",
    "render .otio",
    "spot play --no-video",
    "spot play --player both --no-video",
    "train 20 clips",
)


def decode(*paths: Path) -> Peer:
    def seconds(path: Path) -> float:
        if path.is_dir():
            return sum(map(seconds, path.iterdir()))
        length = inputs.seconds_of(path)
        part = min(length, LONGEST_DECODE_SECONDS)
        return timed(*FFMPEG, "-t", part, "-i", path, *NOWHERE) * length / part

    return Peer("decode", lambda: sum(map(seconds, paths)))


def limit(seconds: float) -> Peer:
    return Peer(f"a limit of {seconds:g} s", lambda: seconds)


def cutting(name: str, command: str, paths: list[Path], *more: Peer, **options: object) -> Case:
    flags = {"join": ["--join"], "video": ["--no-video"]}
    words = []
    for key, value in options.items():
        words += flags.get(key, [f"--{key}", value])
    call = f"{command!r}, {[*map(str, paths)]}, output='out/cut.mp4', force=True, **{options}"
    return Case(
        " ".join([command, name, *words]),
        (command, *paths, *words, "-o", "out/cut.mp4", "--force"),
        f"cutdown.process({call})",
        [decode(*paths), *more],
    )


def summaries(data: Path, peers: str | None) -> Iterator[Case]:
    for name in inputs.RECIPES:
        yield cutting(name, "summarize", [Path(f"{name}.mp4")])
    camera, phone = Path("camera-h264.mp4"), Path("phone-30s.mp4")
    yield cutting("phone-30s", "summarize", [phone], method="rs-sum")
    yield cutting("phone-30s", "summarize", [phone], about="a ball")
    yield cutting("home-h264 phone-30s", "summarize", [Path("home-h264.mp4"), phone], join=True)
    yield cutting("folder", "summarize", [inputs.FOLDER], join=True, length="30s")
    yield cutting("folder", "summarize", [inputs.FOLDER], join=True, length="30s", video=False)
    for path in (data / "fixed" / "feeder.mp4", data / "talk" / "lecture.mp4"):
        yield cutting(path.name, "summarize", [path])
    others = [
        Peer("keyframes", lambda: timed(*FFMPEG, "-skip_frame", "nokey", "-i", camera, *NOWHERE))
    ]
    if peers:
        others.append(Peer("PySceneDetect", lambda: timed(peers, PEERS, "scenedetect", camera)))
    yield cutting("camera-h264", "summarize", [camera], *others, video=False)


def renders() -> Iterator[Case]:
    """A 15% cut of a video with a keyframe every second, on and off those keyframes."""
    path = Path("home-h264.mp4")

    def case(suffix: str, offset: float) -> Case:
        starts, cut = [at + offset for at in range(5, 100, 24)], f"cut-{offset}.json"
        clips = [{"source": path.name, "start_seconds": s, "end_seconds": s + 4} for s in starts]
        Path(cut).write_text(json.dumps({"format_version": 1, "clips": clips}))
        peer, name = decode(path), f"render {suffix}"
        if suffix in WRITTEN_VIDEO_SUFFIXES:
            name += ", re-encoded" if offset else ", copied"
            words = by_ffmpeg(path, starts, copy=not offset)
            peer = Peer("FFmpeg, the same job", lambda: timed(*words, f"out/peer{suffix}"))
        call = f"cutdown.Cut.load('{cut}').render('out/cut{suffix}', force=True)"
        return Case(
            name, ("render", cut, "-o", f"out/cut{suffix}", "--force"), call, [peer], (path,)
        )

    yield case(".mp4", 0.5)
    yield from (case(suffix, 0) for suffix in SUFFIXES)


def by_ffmpeg(path: Path, starts: list[float], *, copy: bool) -> tuple:
    if copy:
        parts = (f"file {path}\ninpoint {at}\noutpoint {at + 4}\n" for at in starts)
        Path("parts.txt").write_text("".join(parts))
        return (*FFMPEG, "-f", "concat", "-i", "parts.txt", "-c:v", "copy")
    sources = (word for at in starts for word in ("-ss", at, "-t", 4, "-i", path))
    joined = ("-filter_complex", f"concat=n={len(starts)}:a=1")
    return (*FFMPEG, *sources, *joined, *SAME_ENCODER)


def actions(data: Path, peers: str | None) -> Iterator[Case]:
    def mediapipe(*paths: Path) -> list[Peer]:
        return [Peer("MediaPipe", lambda: timed(peers, PEERS, "mediapipe", *paths))] * bool(peers)

    for name in inputs.RALLIES:
        path = Path(f"{name}.mp4")
        yield cutting(name, "spot", [path], *mediapipe(path) * (name == "play"), video=False)
    yield cutting("play", "spot", [Path("play.mp4")], player="both", video=False)

    clips = sorted((data / "tennis" / "clips" / "forehand").glob("*.mp4"))[:28]

    def inception() -> float:
        starting = timed(sys.executable, PEERS, "inception")
        return starting + 7 * (timed(sys.executable, PEERS, "inception", *clips[:4]) - starting)

    beside = [Peer("Inception V3, scaled from 4 clips", inception), *mediapipe(*clips)]
    yield Case(
        "classify 28 clips", ("classify", *clips), f"cutdown.classify({[*map(str, clips)]})", beside
    )

    lessons = sorted((data / "tennis" / "clips").glob("*/*.mp4"))[38:58]
    Path("clips.csv").write_text("".join(f"{clip},{clip.parent.name}\n" for clip in lessons))
    yield Case(
        "train 20 clips",
        ("train", "clips.csv", "-o", "out/own.onnx", "--force"),
        "cutdown.train('clips.csv', 'out/own.onnx', force=True)",
        [Peer("classify", lambda: timed(*CUTDOWN, "classify", *lessons, "--no-cache"))],
    )


def the_rest(data: Path) -> Iterator[Case]:
    yield Case("--help", ("--help",), "", [limit(0.3)])
    short = sorted((data / "tennis" / "clips").glob("*/*.mp4"))[:100]

    def apart() -> float:
        options = ("-o", "out/one.mp4", "--force", "--no-cache")
        return 5 * sum(run(*CUTDOWN, "summarize", clip, *options)[0] for clip in short[::5])

    yield Case(
        "summarize a batch of 100",
        ("summarize", *short, "--out-dir", "out/batch", "--force"),
        f"cutdown.process('summarize', {[*map(str, short)]}, out_dir='out/batch', force=True)",
        [Peer("separate commands, scaled from 20", apart)],
    )
    web = Path("web-h264.mp4")
    for command, function, output in (
        ("features", "extract_features", "out/own.h5"),
        ("pretrain", "pretrain", "out/own.onnx"),
    ):
        call = f"cutdown.{function}('{web}', '{output}', force=True)"
        yield Case(
            f"{command} web-h264", (command, web, "-o", output, "--force"), call, [decode(web)]
        )
    yield Case(
        "benchmark thetis, two folds",
        ("benchmark", "thetis", data / "thetis", "--method", "default", "--folds", 1),
        f"cutdown.benchmark('thetis', '{data / 'thetis'}', methods=['default'], folds=1)",
        [limit(120)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda name: Path(name).resolve())
    parser.add_argument("work", type=lambda name: Path(name).resolve())
    parser.add_argument("words", nargs="*")
    parser.add_argument(
        "--peers", type=os.path.abspath, help="a Python with mediapipe==0.10.21 and scenedetect"
    )
    parser.add_argument(
        "--quick", action="store_true", help="ten minutes: one cold command for each path"
    )
    given = parser.parse_intermixed_args()
    compileall.compile_dir(Path(cutdown.__file__).parent, quiet=1)  # as installing it does
    (given.work / "home").mkdir(parents=True, exist_ok=True)
    if not (models := given.work / "home" / "models").exists():
        models.symlink_to(store.models_folder())
    os.environ["CUTDOWN_HOME"] = str(given.work / "home")
    os.chdir(given.work)
    Path("out").mkdir(exist_ok=True)
    cases = [
        *summaries(given.data, given.peers),
        *renders(),
        *actions(given.data, given.peers),
        *the_rest(given.data),
    ]
    if given.quick:
        cases = [case for case in cases if case.name in QUICK]
    if given.words:
        cases = [case for case in cases if any(word in case.name for word in given.words)]
    for case in cases:  # all first, so that nothing is timed on a machine that is still busy
        inputs.make_those_named(case.inputs, given.data)
    rows = []
    for case in cases:
        measured = measure(case, cold_only=given.quick)
        print(*measured, sep="\n", file=sys.stderr)
        rows += measured
    print(Table(f"Speed on {os.cpu_count()} cores", rows))


if __name__ == "__main__":
    main()

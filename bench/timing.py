"""Times one job: as a command, cold and warm; as a library call; and its peer."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cutdown.core import store
from cutdown.export.video.encoding import LARGE_PICTURE_OPTIONS, QUALITY

CUTDOWN = (sys.executable, "-m", "cutdown")
SAME_ENCODER = (
    *("-c:v", "libx264", "-crf", QUALITY, "-pix_fmt", "yuv420p"),
    *(word for name, value in LARGE_PICTURE_OPTIONS.items() for word in (f"-{name}", value)),
)
"""FFmpeg's options for the very encoding that Cutdown gives a large picture."""
PERF = ("perf", "record", "-q", "-e", "cpu-clock", "-F", "99", "-o", "perf.data")
LIBRARIES = {
    "% codecs": r"libav|libsw|libx26|libdav1d|libvpx",
    "% networks": r"onnxruntime|litert|libtorch",
}


class Peer(NamedTuple):
    name: str
    seconds: Callable[[], float]


@dataclass
class Case:
    name: str
    arguments: tuple
    call: str
    """The same work, as a Python expression."""
    peers: list[Peer]
    unnamed_inputs: tuple = ()
    """Videos that it reads, but that are not among its arguments."""

    @property
    def inputs(self) -> list[Path]:
        return [path for path in (*self.arguments, *self.unnamed_inputs) if isinstance(path, Path)]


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
def timed(*command: object) -> float:
    return run(*command)[0]


def measure(case: Case, *, cold_only: bool = False) -> list[dict]:
    """A row for each peer."""
    for path in case.inputs:
        if path.is_file():  # so that neither side waits for the disk
            with path.open("rb") as file, Path(os.devnull).open("wb") as nowhere:
                shutil.copyfileobj(file, nowhere)
    shutil.rmtree(store.features_folder(), ignore_errors=True)
    cold, megabytes, _ = run(*CUTDOWN, *case.arguments)
    cached = store.features_folder().exists()
    warm = run(*CUTDOWN, *case.arguments)[0] if cached and not cold_only else None
    peers = {peer.name: peer.seconds() for peer in case.peers}
    library, shares = _library_call(case.call) if case.call and not cold_only else (None, {})
    return [
        {
            "job": case.name,
            "seconds": f"{cold:.1f}",
            "MB": round(megabytes),
            "beside": name,
            "ratio": cold / seconds,
            "warm": warm and warm / seconds,
            "library": library and library / seconds,
            **shares,
        }
        for name, seconds in peers.items()
    ]


def _library_call(call: str) -> tuple[float, dict[str, int]]:
    """Its seconds once Cutdown is imported; and where the processor was, if `perf` is installed."""
    shutil.rmtree(store.features_folder(), ignore_errors=True)
    name = re.match(r"cutdown\.\w+", call)[0]
    program = (
        f"import time, onnxruntime, cutdown.export.video.movie; {name}; "
        f"t = time.perf_counter(); {call}; print(time.perf_counter() - t)"
    )
    profiler = PERF if shutil.which("perf") else ()
    seconds = float(run(*profiler, sys.executable, "-c", program)[2])
    if not profiler:
        return seconds, {}
    report = run("perf", "report", "--stdio", "--sort", "dso")[2]
    return seconds, {
        column: round(sum(map(float, re.findall(rf"([\d.]+)%\s+\S*(?:{names})", report))))
        for column, names in LIBRARIES.items()
    }

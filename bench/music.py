"""How many cuts fall on a beat, as librosa hears it, for real music under real footage.

python bench/music.py MUSIC_FOLDER FOOTAGE... [--length 30s] [--librosa PYTHON]

Each track is paired with a recording or folder, in turn. `--librosa` names a Python that has
librosa, which Cutdown itself does not use. It is told to keep the beats of a soft opening.
"""

import argparse
import json
import logging
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import numpy as np

import cutdown
from cutdown.export.playlist import Sources, resolve, unbroken
from cutdown.export.video.music import Mix

TOLERANCE_SECONDS = 0.07
TRACKER = """
import json, subprocess, sys
import librosa, numpy
beats = {}
for path in sys.argv[1:]:
    command = ["ffmpeg", "-v", "error", "-i", path, "-ac", "1", "-ar", "22050", "-f", "f32le", "-"]
    samples = numpy.frombuffer(subprocess.check_output(command), "f4")
    _, times = librosa.beat.beat_track(y=samples, sr=22050, units="time", trim=False)
    beats[path] = times.tolist()
print(json.dumps(beats))
"""


def reference_beats(python: str, tracks: list[Path], kept: Path) -> dict[str, list[float]]:
    if not kept.exists():
        kept.write_bytes(subprocess.check_output([python, "-c", TRACKER, *tracks]))
    return json.loads(kept.read_bytes())


def on_beat(cut: cutdown.Cut, music: cutdown.Music, beats: list[float]) -> np.ndarray:
    """For each cut of the film, whether the track is at one of these beats just then."""
    pieces = unbroken(resolve(cut.clips, Sources(cut)))
    played = [
        lap.offset + beat - lap.start
        for lap in Mix(music, pieces, []).laps
        for beat in beats
        if lap.start <= beat <= lap.end + TOLERANCE_SECONDS
    ]
    times = np.array([piece.offset for piece in pieces[1:]])
    return np.abs(times[:, None] - played).min(axis=1, initial=np.inf) <= TOLERANCE_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("music", type=Path)
    parser.add_argument("footage", type=Path, nargs="+")
    parser.add_argument("--length", default="30s")
    parser.add_argument("--librosa", default=sys.executable)
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    tracks = sorted(path for path in given.music.iterdir() if path.suffix != ".json")
    beats = reference_beats(given.librosa, tracks, given.music / "librosa.json")
    totals: dict[str, list[bool]] = {}
    for track, footage in zip(tracks, cycle(given.footage)):
        plain = cutdown.summarize(footage, length=given.length)
        chosen = cutdown.summarize(footage, length=given.length, music=track)
        added = plain.finished(music=track)
        cuts = {"chosen to music": chosen, "music added later": added, "no fitting": plain}
        row = []
        for name, cut in cuts.items():
            hits = on_beat(cut, cut.finishing.music or added.finishing.music, beats[str(track)])
            totals.setdefault(name, []).extend(hits)
            row.append(f"{hits.sum():2}/{len(hits):2} in {cut.duration_seconds:4.1f} s")
        print(f"{track.stem[:24]:24} {footage.stem[:18]:18}", *row, sep="   ", flush=True)
    for name, hits in totals.items():
        print(f"{name}: {np.mean(hits):.2f} of {len(hits)} cuts")


if __name__ == "__main__":
    main()

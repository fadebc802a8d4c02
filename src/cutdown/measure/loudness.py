"""How loud the first sound track is, fifty times a second."""

import numpy as np

from cutdown.arrays import Array
from cutdown.store import cached
from cutdown.threads import map_with_tool
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader

STEP_SECONDS = 0.02
_PART_STEPS = 6000
_CACHE_VERSION = 1


def read_power(video: Video, *, cache: bool = True) -> Array:
    """Mean square amplitude in each step; empty for a silent film."""
    if not video.source.sounds:
        return np.zeros(0, np.float32)
    key = ("power", _CACHE_VERSION, video.source.version)
    return cached(key, lambda: {"power": _compute(video)}, read=cache)["power"]


def decibels(power: Array) -> Array:
    level: Array = 10 * np.log10(np.maximum(power, 1e-7))
    return level


def _compute(video: Video) -> Array:
    track = video.source.sounds[0]
    step = max(1, round(track.sample_rate * STEP_SECONDS))
    steps = int(video.index.duration_seconds / STEP_SECONDS) + 1

    def part(reader: SoundReader, first: int) -> Array:
        count = min(_PART_STEPS, steps - first) * step
        powers, rest = [], np.zeros(0, np.float32)
        for block in reader.read(first * STEP_SECONDS, count, round(step / STEP_SECONDS), "mono"):
            samples = np.concatenate([rest, block[0]])
            whole, rest = np.split(samples, [len(samples) // step * step])
            powers.append(np.square(whole.reshape(-1, step)).mean(axis=1))
        return np.concatenate(powers)

    firsts = range(0, steps, _PART_STEPS)
    parts = map_with_tool(lambda: SoundReader(video, track), part, firsts, video.most_readers)
    return np.asarray(np.nan_to_num(np.concatenate(list(parts))))

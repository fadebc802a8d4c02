"""How loud a sound track is, fifty times a second."""

from dataclasses import dataclass

import numpy as np

from cutdown.core.arrays import Array, cell_bounds, running_percentile, smooth
from cutdown.core.facts import fact
from cutdown.core.threads import stop_if_abandoned
from cutdown.measure.channels import mixed
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader
from cutdown.video.source import SoundTrack

POWER_STEP_SECONDS = 0.02
_PART_STEPS = 6000


@dataclass(frozen=True)
class BurstSettings:
    block_seconds: float = 0.5
    """Loudness is averaged over this, so that a click is no burst."""
    least_blocks: int = 4
    """Fewer have no usual level to rise above."""
    burst_radius_seconds: float = 0.6
    """A cheer or a laugh lasts this long, each way."""
    usual_radius_seconds: float = 30
    """It is compared with the sound within this."""
    usual_percentile: float = 70
    """A high one, so that pauses in speech do not make the speech a burst."""
    quiet_decibels: float = -50
    """A rise from silence to this level is no burst."""
    burst_decibels: tuple[float, float] = (5, 12)
    """The rises at which a burst begins to count, and counts in full."""


BURSTS = BurstSettings()


@fact(version=1)
def read_power(video: Video, track: SoundTrack, *, cache: bool) -> Array:
    """Mean square amplitude in each step."""
    step = max(1, round(track.sample_rate * POWER_STEP_SECONDS))
    layout = "mono" if track.channels == 1 else "stereo"  # a plain mix to mono may cancel
    steps = int(video.index.duration_seconds / POWER_STEP_SECONDS) + 1

    def part(reader: SoundReader, first: int) -> Array:
        stop_if_abandoned()
        count = min(_PART_STEPS, steps - first) * step
        powers, rest = [], np.zeros(0, np.float32)
        rate = round(step / POWER_STEP_SECONDS)
        for block in reader.read(first * POWER_STEP_SECONDS, count, rate, layout):
            samples = np.concatenate([rest, mixed(block)])
            whole, rest = np.split(samples, [len(samples) // step * step])
            powers.append(np.square(whole.reshape(-1, step)).mean(axis=1))
        return np.concatenate(powers)

    # Packets of sound are so small that a second thread would only wait for the interpreter.
    with SoundReader(video, track) as reader:
        parts = [part(reader, first) for first in range(0, steps, _PART_STEPS)]
    return np.asarray(np.nan_to_num(np.concatenate(parts)))


def decibels(power: Array) -> Array:
    level: Array = 10 * np.log10(np.maximum(power, 1e-7))
    return level


def bursts(power: Array, seconds: Array) -> Array:
    """From 0 to 1 at each time: how far the sound there rises above the minute around it."""
    steps = round(BURSTS.block_seconds / POWER_STEP_SECONDS)
    count = len(power) // steps
    if count < BURSTS.least_blocks:
        return np.zeros(len(seconds))
    block_power = power[: count * steps].reshape(count, steps).mean(axis=1)
    middles = (np.arange(count) + 0.5) * BURSTS.block_seconds
    level = decibels(smooth(middles, block_power, BURSTS.burst_radius_seconds))
    usual = running_percentile(middles, level, BURSTS.usual_radius_seconds, BURSTS.usual_percentile)
    above_usual = level - np.maximum(usual, BURSTS.quiet_decibels)
    rise = np.interp(above_usual, BURSTS.burst_decibels, (0, 1))
    # Each time stands for all that is nearer to it than to any other.
    firsts = middles.searchsorted(cell_bounds(seconds, 0)[:-1])
    return np.asarray(np.maximum.reduceat(rise, np.minimum(firsts, count - 1)))

"""A track's loudness in bands of pitch, often enough to time a note's onset."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cutdown.core.arrays import Array
from cutdown.core.threads import map_with_tool
from cutdown.measure.channels import mixed, read_channels
from cutdown.video.opening import Video
from cutdown.video.sound import SoundReader
from cutdown.video.source import SoundTrack

_RATE = 16_000
_STEP_SAMPLES, _WINDOW_SAMPLES = 160, 1024
STEP_SECONDS = _STEP_SAMPLES / _RATE
_BANDS = 64
_LOWEST_HERTZ = 30
_MEL_CORNER_HERTZ = 700
"""The mel scale is even below this, and logarithmic above."""
_PART_STEPS = 3000


def band_powers(video: Video, track: SoundTrack) -> Array:
    """A row of mel bands for each step, centred on its time. Each sums to about the mean square."""
    steps = max(1, int(video.index.duration_seconds / STEP_SECONDS))
    taper = np.hanning(_WINDOW_SAMPLES).astype(np.float32)
    scale = 2 / (_WINDOW_SAMPLES * np.square(taper).sum())

    def part(reader: SoundReader, first: int) -> Array:
        count = (min(_PART_STEPS, steps - first) - 1) * _STEP_SAMPLES + _WINDOW_SAMPLES
        first_sample = first * _STEP_SAMPLES - _WINDOW_SAMPLES // 2
        before_track = max(0, -first_sample)
        start_seconds = max(0, first_sample) / _RATE
        samples = mixed(read_channels(reader, start_seconds, count - before_track, _RATE))
        samples = np.pad(samples, (before_track, 0))
        windows = sliding_window_view(samples, _WINDOW_SAMPLES)[::_STEP_SAMPLES]
        powers = np.square(np.abs(np.fft.rfft(windows * taper))) * scale
        return np.asarray(powers @ _mel_weights(), np.float32)

    firsts = range(0, steps, _PART_STEPS)
    parts = map_with_tool(lambda: SoundReader(video, track), part, firsts, video.most_readers)
    return np.concatenate(list(parts))


@cache
def _mel_weights() -> Array:
    """Frequency × band: triangles that overlap by half."""
    mels = np.log1p(np.fft.rfftfreq(_WINDOW_SAMPLES, 1 / _RATE) / _MEL_CORNER_HERTZ)
    lowest = np.log1p(_LOWEST_HERTZ / _MEL_CORNER_HERTZ)
    centres, spacing = np.linspace(lowest, mels[-1], _BANDS, retstep=True)
    return np.asarray(np.maximum(0, 1 - np.abs(mels[:, None] - centres) / spacing), np.float32)

"""Made-up music, whose beats are known."""

import wave

import numpy as np

RATE = 16_000
HUM_HERTZ = 3000
"""A steady tone in every tune, by which its level can be read in a mix."""


def write_wave(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def write_tune(path, beat_seconds, seconds=30, first=0.2):
    """A drum on each beat, from `first` on."""
    times = np.arange(round(seconds * RATE)) / RATE
    since_beat = np.where(times < first, np.inf, (times - first) % beat_seconds)
    drum = np.random.default_rng(1).uniform(-0.5, 0.5, len(times)) * np.exp(-since_beat / 0.02)
    return write_wave(path, drum + 0.1 * np.sin(2 * np.pi * HUM_HERTZ * times))


def misses(times, beat_seconds, first=0.2):
    """How far each time is from a beat."""
    return np.abs((np.asarray(times) - first + beat_seconds / 2) % beat_seconds - beat_seconds / 2)


def cut_times(cut):
    return np.cumsum([clip.duration_seconds for clip in cut.clips])[:-1]

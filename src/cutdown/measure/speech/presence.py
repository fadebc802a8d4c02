"""Whether a video is mostly speech, judged from a few seconds of its sound here and there."""

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.slides import is_camera_still
from cutdown.measure.speech.voice import Voice, frame_count, listen
from cutdown.models.voice import FRAME_SECONDS, VOICE_MODEL

_CACHE_VERSION = 1
_PROBE_FRAMES = round(3 / FRAME_SECONDS)
_PROBES = 24
_FIRST_LOOK = slice(1, None, 3)
"""Most footage is ruled out by these probes alone."""
_LEAST_HEARD_SHARE = 0.15
"""Of a probe. With less speech, nobody is heard in it."""
_LEAST_FIRST_LOOK_SHARE = 0.3
_LEAST_STILL_SHARE = 0.6
"""The share of the probes in which someone must be heard, where the camera is still."""
_LEAST_MOVING_SHARE = 0.85
"""The same where it moves or cuts, as in a film or a home video, whose picture matters too."""
_LEAST_CLEAR_DECIBELS = 20
"""Speech into a microphone stands this far above its pauses, unlike chatter or a film's."""
_LEAST_TALK_SECONDS = 20
"""A shorter video holds too few sentences to choose among."""


def has_voice(analysis: Analysis) -> bool:
    """Whether someone is heard in any probe."""
    return bool(analysis.video.source.sounds) and _heard_share(_probe(analysis, slice(None))) > 0


def is_mostly_speech(analysis: Analysis) -> bool:
    source = analysis.video.source
    if not source.sounds or analysis.duration_seconds < _LEAST_TALK_SECONDS:
        return False

    def judge() -> bool:
        if _heard_share(_probe(analysis, _FIRST_LOOK)) < _LEAST_FIRST_LOOK_SHARE:
            return False
        probes = _probe(analysis, slice(None))
        share = _heard_share(probes)
        if share >= _LEAST_MOVING_SHARE and _clarity_decibels(probes) >= _LEAST_CLEAR_DECIBELS:
            return True
        return share >= _LEAST_STILL_SHARE and (
            not source.has_picture or is_camera_still(analysis.video)
        )

    key = ("mostly speech", _CACHE_VERSION, VOICE_MODEL)
    return bool(analysis.stored(key, lambda: {"verdict": np.array(judge())})["verdict"])


def _probe(analysis: Analysis, which: slice) -> list[Voice]:
    """Evenly spread probes. In a short video they are fewer, and cover all of it."""

    def measure() -> dict[str, Array]:
        count = frame_count(analysis.video)
        size = min(count, _PROBE_FRAMES)
        probes = min(_PROBES, count // size)
        firsts = ((np.arange(probes) + 0.5) * count / probes - size / 2).astype(int)[which]
        voices = list(listen(analysis.video, np.column_stack([firsts, firsts + size])))
        return {
            "chances": np.array([voice.chances for voice in voices]),
            "decibels": np.array([voice.decibels for voice in voices]),
        }

    entry = analysis.stored(("voice probes", _CACHE_VERSION, VOICE_MODEL, which), measure)
    return list(map(Voice, entry["chances"], entry["decibels"]))


def _heard_share(probes: list[Voice]) -> float:
    return float(np.mean([probe.speaking.mean() > _LEAST_HEARD_SHARE for probe in probes]))


def _clarity_decibels(probes: list[Voice]) -> float:
    """How far the loud syllables stand above the quietest instants, in a typical probe."""
    ranges = [np.diff(np.percentile(probe.decibels, [5, 90])) for probe in probes]
    return float(np.median(ranges))

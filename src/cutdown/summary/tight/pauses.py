"""Where something is heard in a talk, and what goes of the quiet between. Pure."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutdown.core.arrays import Array, neighbourhoods, runs
from cutdown.core.spanset import SpanSet, seconds_in
from cutdown.core.timespec import Span, total_seconds
from cutdown.measure.voice import LEAST_HEARD_SHARE, Voice
from cutdown.models.voice import FRAME_SECONDS
from cutdown.speech.text import speaking_seconds
from cutdown.speech.transcript import Transcript
from cutdown.summary.settings.tight import PauseSettings


class PauseLimit(NamedTuple):
    longest_seconds: float
    kept_seconds: float
    """What is left of a longer pause."""


def sounding(transcript: Transcript, settings: PauseSettings) -> SpanSet:
    """Speech, other sound that lasts, and sentences that the voice detector has missed."""
    voice = transcript.voice
    heard = SpanSet([*_speech(voice, settings), *_other_sounds(voice, settings)])
    missed = []
    for sentence in transcript.sentences:
        span = sentence.start_seconds, sentence.end_seconds
        needed_seconds = min(speaking_seconds(sentence.text), seconds_in(span))
        if total_seconds(heard.inside(span)) < LEAST_HEARD_SHARE * needed_seconds:
            missed.append(span)
    return SpanSet([*heard, *missed])


def removed_from(quiet: Span, slips: SpanSet, limit: PauseLimit, duration_seconds: float) -> Span:
    """The one stretch that goes from between two sounds. It may be empty.

    It holds all the slips there. The pause that is left is shared between its two sides.
    """
    (start, end), own = quiet, slips.inside(quiet)
    middle = (start + end) / 2
    before, after = (own[0][0] - start, end - own[-1][1]) if own else (middle - start, end - middle)
    if before + after > limit.longest_seconds:
        before = min(before, max(limit.kept_seconds / 2, limit.kept_seconds - after))
        after = min(after, limit.kept_seconds - before)
        # No pause is left at the recording's own ends.
        before = before if start else 0
        after = after if end < duration_seconds else 0
    return start + before, end - after


def _speech(voice: Voice, settings: PauseSettings) -> Iterator[Span]:
    """The detector's spans, with each end moved to where the sound really ends."""
    reach = settings.most_moved_frames
    room = _room_decibels(voice, settings)
    for first, stop in runs(voice.speaking).tolist():
        own = voice.decibels[first:stop]
        soft, gone = own.max() - settings.soft_decibels, own.max() - settings.gone_decibels
        heard = max(soft, room)
        earlier = _frames_outward(voice.decibels[:first][::-1][:reach] > heard, own[:reach] < gone)
        later = _frames_outward(voice.decibels[stop:][:reach] > heard, own[::-1][:reach] < gone)
        yield (first - earlier) * FRAME_SECONDS, (stop + later) * FRAME_SECONDS


def _frames_outward(is_heard_beyond: Array, is_gone_within: Array) -> int:
    """How far an end moves; inward if negative. Both rows of flags lead away from that end."""
    return _leading(is_heard_beyond) or -_leading(is_gone_within)


def _leading(flags: Array) -> int:
    """How many are true before the first that is not."""
    return int(np.append(flags, False).argmin())


def _room_decibels(voice: Voice, settings: PauseSettings) -> float:
    """The level up to which a sound may be the room's own."""
    if not voice.speaking.any():
        return settings.silent_decibels
    room = np.percentile(voice.decibels, settings.room_percentile)
    return float(room + settings.above_room_decibels)


def _other_sounds(voice: Voice, settings: PauseSettings) -> Iterator[Span]:
    """Loud ones that last, or that may be a word."""
    if not len(voice.decibels):
        return
    least = _room_decibels(voice, settings)
    if voice.speaking.any():
        speech = np.median(voice.decibels[voice.speaking])
        least = max(least, speech - settings.below_speech_decibels)
    is_loud = (voice.decibels > least) & ~voice.speaking
    for first, stop in runs(is_loud).tolist():
        chance = voice.chances[first : stop + 1].max()
        if stop - first >= settings.least_word_frames and chance > settings.least_word_chance:
            yield first * FRAME_SECONDS, stop * FRAME_SECONDS
    shares = neighbourhoods(is_loud, settings.sound_radius_frames).mean(axis=1)
    for start, end in (runs(shares > 0.5) * FRAME_SECONDS).tolist():
        if end - start >= settings.least_sound_seconds:
            yield start, end

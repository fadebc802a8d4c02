"""Sets a cut to music: its cuts on the beats, and the music's level, repeats and dips."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from cutdown.core import progress
from cutdown.core.cut import Cut, Music, Voice
from cutdown.core.report import counted
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import merge
from cutdown.finish.music.on_beat import on_beats
from cutdown.finish.music.room import Leeway
from cutdown.finish.music.settings import MUSIC
from cutdown.finish.music.track import Track
from cutdown.finish.music.voices import Heard, hear
from cutdown.video.opening import Video, open_video

log = logging.getLogger(__name__)

_SECONDS_A_MINUTE = 60
_MOST_GROWTH = 3
"""No film becomes so many times as long by moving its cuts onto beats."""


def pace_of(track: Track) -> float:
    """How many times as long as usual the clips should be."""
    beat_seconds = track.beat_seconds or MUSIC.usual_beat_seconds
    return float(np.clip(beat_seconds / MUSIC.usual_beat_seconds, *MUSIC.pace_range))


def with_music(cut: Cut, track: Track, leeway: Leeway) -> Cut:
    videos = {path: open_video(path) for path in dict.fromkeys(clip.source for clip in cut.clips)}
    heard = {}
    with progress.stage("Listening for voices", len(videos)) as advance:
        for path, video in videos.items():
            heard[path] = _hear(cut, path, video)
            advance(1)
    repeat = track.repeat_within(cut.duration_seconds)
    if track.beat_seconds is None:
        log.info("%s has no clear beat, so it is laid under the cut.", track.video.source.path.name)
    elif cut.clips:
        beats = track.beats_in(_MOST_GROWTH * cut.duration_seconds, repeat)
        phrases = {path: _phrases(own) for path, own in heard.items()}
        clips, misses = on_beats(cut, videos, phrases, beats, leeway)
        cut = replace(cut, clips=clips)
        _report(track.beat_seconds, misses.tolist())
    repeat = repeat or track.repeat_within(cut.duration_seconds)  # the film may have grown
    source = track.video.source
    gain = _wanted_decibels(heard.values()) - track.measures.decibels
    music = Music(source.path, source.fingerprint, track.start_seconds, repeat, round(gain, 1))
    return replace(cut, finishing=replace(cut.finishing, music=music), voices=_voices(cut, heard))


def _hear(cut: Cut, path: Path, video: Video) -> Heard:
    """Round the clips, and round those that the page offers in their place."""
    margin = MUSIC.heard_margin_seconds
    spans = SpanSet(
        (clip.start_seconds - margin, clip.end_seconds + margin)
        for clip in [*cut.clips, *cut.candidates]
        if clip.source == path
    )
    named = next((info.sound_tracks for info in cut.sources if info.source == path), None) or ()
    sounds = video.source.sounds
    tracks = [own for own in sounds if own.number in named]
    tracks = tracks or [own for own in sounds if own.default]
    return hear(video, tracks, spans, cache=True)


def _phrases(heard: Heard) -> SpanSet:
    margin = MUSIC.word_margin_seconds
    phrases = merge(heard.speech.tolist(), MUSIC.comma_seconds)
    return SpanSet((start - margin, end + margin) for start, end in phrases)


def _voices(cut: Cut, heard: Mapping[Path, Heard]) -> list[Voice]:
    spans = {
        path: [(start, end) for start, end in np.concatenate([own.speech, own.outbursts]).tolist()]
        for path, own in heard.items()
    }
    for sentence in cut.transcript:
        if sentence.end_seconds > sentence.start_seconds >= 0 and not sentence.doubtful:
            spans.setdefault(sentence.source, []).append(
                (sentence.start_seconds, sentence.end_seconds)
            )
    return [
        Voice(path, round(start, 3), round(end, 3))
        for path, own in spans.items()
        for start, end in merge(own, MUSIC.held_dip_seconds)
    ]


def _wanted_decibels(heard: Iterable[Heard]) -> float:
    levels = [float(np.median(own.speech_decibels)) for own in heard if len(own.speech)]
    quietest, loudest = MUSIC.music_decibels
    return float(np.clip(np.median(levels), quietest, loudest)) if levels else loudest


def _report(beat_seconds: float, misses: list[float]) -> None:
    tempo = f"The music has {round(_SECONDS_A_MINUTE / beat_seconds)} beats a minute"
    on_beat = sum(miss < MUSIC.missed_seconds for miss in misses)
    if on_beat < len(misses):
        share = f"{on_beat:,} of {counted(len(misses), 'cut')}"
        log.info("%s, and %s fall on one. The others have no room to move.", tempo, share)
    elif misses:
        log.info("%s, and every cut falls on one.", tempo)
    else:
        log.info("%s, but the film has no cut to put on one.", tempo)

"""A whole video's words, by Whisper. It hears only speech, so silence and music yield none."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from cutdown import progress, store
from cutdown.arrays import Array, neighbourhoods, runs
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.voice import Voice, open_sound, read_frames, turned_up
from cutdown.measure.speech.words import Opening, Word
from cutdown.models.voice import FRAME_SECONDS, VOICE_MODEL
from cutdown.models.whisper import WINDOW_SECONDS, HeardWord, Whisper
from cutdown.models.whisper_weights import WHISPERS
from cutdown.threads import cores, map_with_tool, stop_if_abandoned
from cutdown.video.sound import SoundReader

_CACHE_VERSION = 1
_MARGIN_FRAMES = 8
"""Heard on each side of speech, for its soft consonants. Longer pauses shrink to twice this."""
_WINDOW_FRAMES = int(WINDOW_SECONDS / FRAME_SECONDS)
_LEAST_WINDOW_SHARE = 0.6
"""A window ends at its longest pause after this share of it, most likely between sentences."""
_LEAST_RETRIED_FRAMES = int(8 / FRAME_SECONDS)
_SEEK_FRAMES = int(10 / FRAME_SECONDS)
"""Over a shorter gap it is quicker to decode on than to seek."""
_BATCH_WINDOWS = 4
_MOST_WORKERS = 2
"""Each takes about 250 MB. Further cores go to each worker's threads."""
_MOST_THREADS_EACH = 4
_SLACK_SECONDS = 0.4
"""How far Whisper's time for a word may be off."""


def recognise(analysis: Analysis, voice: Voice, size: str, language: str | None) -> list[Word]:
    """Each batch of windows is cached as it ends, so a stopped run goes on from there."""
    windows = plan_windows(voice)
    # A batch takes its windows from all over the video, so that each votes for the same language.
    batch_count = math.ceil(len(windows) / _BATCH_WINDOWS)
    key = ("words", _CACHE_VERSION, VOICE_MODEL, WHISPERS[size].identity, language)
    keys = [(*key, number, analysis.video.source.version) for number in range(batch_count)]
    entries: list[Mapping[str, Array]]
    entries = [store.load(key) if analysis.resources.cache else {} for key in keys]
    missing = [number for number, entry in enumerate(entries) if not entry]
    if missing:
        workers = min(cores(), _MOST_WORKERS, len(missing))
        threads_each = min(cores() // workers, _MOST_THREADS_EACH)
        whisper = Whisper(size, analysis.resources.device, workers, threads_each)

        def transcribe(reader: SoundReader, number: int) -> int:
            batch = windows[number::batch_count]
            entries[number] = _to_arrays(_hear(whisper, reader, voice, batch, language))
            store.save(keys[number], entries[number])
            return 1

        with progress.stage(f"Transcribing {analysis.path.name}", len(missing)) as advance:
            video = analysis.video
            for done in map_with_tool(lambda: open_sound(video), transcribe, missing, workers):
                advance(done)
    heard = [window for entry in entries for window in _from_arrays(entry)]
    heard.sort(key=lambda window: window[0].start_seconds)
    return [word for window in heard for word in window]


def plan_windows(voice: Voice) -> list[Array]:
    """The numbers of the frames that Whisper hears together: speech, with long pauses left out."""
    if not voice.speaking.any():
        return []
    frames = np.flatnonzero(neighbourhoods(voice.speaking, _MARGIN_FRAMES).any(axis=1))
    windows = []
    while len(frames) > _WINDOW_FRAMES:
        size = _best_break(voice, frames, int(_LEAST_WINDOW_SHARE * _WINDOW_FRAMES), _WINDOW_FRAMES)
        windows.append(frames[:size])
        frames = frames[size:]
    windows.append(frames)
    return [window for window in windows if voice.speaking[window].any()]


def _best_break(voice: Voice, frames: Array, earliest: int, latest: int) -> int:
    """The position in `frames` of the middle of the longest pause, or else of the quietest one."""
    allowed = frames[earliest:latest]
    pauses = runs(~voice.speaking[allowed])
    if not len(pauses):
        return earliest + int(voice.decibels[allowed].argmin())
    lengths = allowed[pauses[:, 1] - 1] - allowed[pauses[:, 0]]
    return earliest + int(pauses[lengths.argmax()].mean())


def _hear(
    whisper: Whisper,
    reader: SoundReader,
    voice: Voice,
    windows: Sequence[Array],
    language: str | None,
    *,
    retry: bool = True,
) -> list[list[HeardWord]]:
    """The words of each window, by the video's clock. A failed window is tried again in halves."""
    stop_if_abandoned()
    hearings = whisper.hear([_read_window(reader, window) for window in windows], language)
    heard = []
    for window, hearing in zip(windows, hearings, strict=True):
        parts = [[_on_video_clock(word, window) for word in hearing.words]]
        if retry and hearing.doubtful and len(window) > _LEAST_RETRIED_FRAMES:
            middle = _best_break(voice, window, len(window) // 3, 2 * len(window) // 3)
            halves = np.split(window, [middle])
            again = _hear(whisper, reader, voice, halves, hearing.language, retry=False)
            if sum(map(len, again)) > len(hearing.words):
                parts = again
        heard += [words for words in parts if words]
    return heard


def _read_window(reader: SoundReader, window: Array) -> Array:
    groups = np.split(window, np.flatnonzero(np.diff(window) > _SEEK_FRAMES) + 1)
    frames = [
        read_frames(reader, int(group[0]), int(group[-1]) + 1)[group - group[0]] for group in groups
    ]
    return turned_up(np.concatenate(frames)).ravel()


def _on_video_clock(word: HeardWord, window: Array) -> HeardWord:
    positions = np.array([word.start_seconds, word.end_seconds]) / FRAME_SECONDS
    start, end = window[np.minimum(positions.astype(int), len(window) - 1)] * FRAME_SECONDS
    return HeardWord(word.text, start, end)


def _to_arrays(windows: Sequence[Sequence[HeardWord]]) -> dict[str, Array]:
    words = [word for window in windows for word in window]
    return {
        "texts": np.array([word.text for word in words], str),
        "spans": np.array([(word.start_seconds, word.end_seconds) for word in words]),
        "counts": np.array([len(window) for window in windows], int),
    }


def _from_arrays(entry: Mapping[str, Array]) -> Iterator[list[Word]]:
    rows = zip(entry["texts"].tolist(), entry["spans"].tolist(), strict=True)
    for size in entry["counts"].tolist():
        yield [
            Word(
                text,
                *span,
                _SLACK_SECONDS,
                _SLACK_SECONDS,
                Opening.NOTHING if position else Opening.WINDOW,
            )
            for position, (text, span) in enumerate(islice(rows, size))
        ]

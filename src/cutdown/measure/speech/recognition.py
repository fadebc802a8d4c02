"""A whole video's words, by Whisper. It hears only speech, so silence and music yield none.

The speech is laid end to end as a tape, and divided into lanes that are heard side by side. Each
window of a lane starts where the last whole sentence of the one before ended, so that every
sentence's end is judged with what follows it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, pairwise

import numpy as np

from cutdown import memory, progress, store
from cutdown.arrays import Array, neighbourhoods, runs
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.text import ends_sentence
from cutdown.measure.speech.voice import Voice, open_sound, read_frames, turned_up
from cutdown.measure.speech.words import Word
from cutdown.models.voice import FRAME_SECONDS, VOICE_MODEL
from cutdown.models.whisper import WINDOW_SECONDS, Whisper
from cutdown.models.whisper_weights import WHISPERS
from cutdown.threads import cores, map_with_tool
from cutdown.video.sound import SoundReader

_CACHE_VERSION = 1
_MARGIN_FRAMES = 7
"""Heard on each side of speech, for its soft consonants. Longer pauses shrink to twice this;
any shorter, and Whisper runs sentences together."""
_WINDOW_FRAMES = int(WINDOW_SECONDS / FRAME_SECONDS)
_LAST_FRAMES = int(2 / FRAME_SECONDS)
"""A window ends at a pause among these, and so between words."""
_LEAST_KEPT_SHARE = 0.4
"""Of a window. If no sentence ends later, it is kept up to a pause."""
_LEAST_LANE_FRAMES = 2 * _WINDOW_FRAMES
_SEEK_FRAMES = int(10 / FRAME_SECONDS)
"""Over a shorter gap it is quicker to decode on than to seek."""
_TEAMS = 2
"""Each is one worker's, and takes about 250 MB. Further cores go to the workers' threads."""
_TEAM_LANES = 3
_MOST_THREADS_EACH = 4
_SLACK_SECONDS = 0.4
"""How far Whisper's time for a word may be off."""


@dataclass(frozen=True, eq=False)
class _Tape:
    voice: Voice
    frames: Array
    """The number of the video's frame of sound at each position."""

    def window(self, first: int, size: int = _WINDOW_FRAMES) -> slice:
        if first + size >= len(self.frames):
            return slice(first, len(self.frames))
        return slice(first, self.best_break(first + size - _LAST_FRAMES, first + size))

    def best_break(self, earliest: int, latest: int) -> int:
        """The middle of the longest pause between two positions, or else the quietest of them."""
        allowed = self.frames[earliest:latest]
        pauses = runs(~self.voice.speaking[allowed])
        if not len(pauses):
            return earliest + int(self.voice.decibels[allowed].argmin())
        lengths = allowed[pauses[:, 1] - 1] - allowed[pauses[:, 0]]
        return earliest + int(pauses[lengths.argmax()].mean())

    def samples(self, reader: SoundReader, window: slice) -> Array:
        frames = self.frames[window]
        groups = np.split(frames, np.flatnonzero(np.diff(frames) > _SEEK_FRAMES) + 1)
        parts = [read_frames(reader, int(own[0]), int(own[-1]) + 1)[own - own[0]] for own in groups]
        return turned_up(np.concatenate(parts)).ravel()

    def word(self, text: str, first: int, stop: int) -> Word:
        """By the video's clock. Whisper often counts a pause as part of a word beside it."""
        frames = self.frames[min(first, len(self.frames) - 1) : max(stop, first + 1)]
        spoken = runs(self.voice.speaking[frames])
        if len(spoken):
            frames = frames[slice(*spoken[np.diff(spoken).argmax()])]
        start, end = float(frames[0] * FRAME_SECONDS), float((frames[-1] + 1) * FRAME_SECONDS)
        return Word(text, start, end, _SLACK_SECONDS, _SLACK_SECONDS)


@dataclass
class _Lane:
    position: int
    stop: int
    """It goes on past this to the end of a sentence, and the next lane's words give way."""
    texts: list[str] = field(default_factory=list)
    spans: list[list[int]] = field(default_factory=list)


def recognise(analysis: Analysis, voice: Voice, size: str, language: str | None) -> list[Word]:
    """Each round of windows is cached as it ends, so a stopped run goes on from there."""
    if not voice.speaking.any():
        return []
    is_heard = neighbourhoods(voice.speaking, _MARGIN_FRAMES).any(axis=1)
    tape = _Tape(voice, np.flatnonzero(is_heard))
    lanes = _plan_lanes(tape)
    teams = [lanes[number::_TEAMS] for number in range(min(_TEAMS, len(lanes)))]
    version = analysis.video.source.version
    key = ("words", _CACHE_VERSION, VOICE_MODEL, WHISPERS[size].identity, language, version)
    workers = min(cores(), len(teams))
    whisper = Whisper(
        size, analysis.resources.device, workers, min(cores() // workers, _MOST_THREADS_EACH)
    )

    def run_team(reader: SoundReader, number: int) -> None:
        for round_number in count():
            unfinished = [lane for lane in teams[number] if lane.position < lane.stop]
            if not unfinished:
                return
            entry = store.cached(
                (*key, number, round_number),
                partial(_hear_round, whisper, reader, tape, unfinished, language),
                read=analysis.resources.cache,
            )
            advance(_record(entry, unfinished))

    with progress.stage(f"Transcribing {analysis.path.name}", len(tape.frames)) as advance:
        open_reader = partial(open_sound, analysis.video)
        list(map_with_tool(open_reader, run_team, range(len(teams)), workers))
    whisper.unload()
    return _joined(lanes, tape)


def _plan_lanes(tape: _Tape) -> list[_Lane]:
    total = len(tape.frames)
    lanes_each = min(total // _LEAST_LANE_FRAMES // _TEAMS, _TEAM_LANES)
    lane_count = max(1, _TEAMS * lanes_each)
    reach = _WINDOW_FRAMES // 4
    middles = [total * number // lane_count for number in range(1, lane_count)]
    breaks = [tape.best_break(middle - reach, middle + reach) for middle in middles]
    return [_Lane(first, stop) for first, stop in pairwise([0, *breaks, total])]


def _hear_round(
    whisper: Whisper, reader: SoundReader, tape: _Tape, lanes: Sequence[_Lane], language: str | None
) -> dict[str, Array]:
    """A window of each lane: the words that are kept, their lanes, and where each goes on."""
    windows = [tape.window(lane.position) for lane in lanes]
    hearings = whisper.hear([tape.samples(reader, window) for window in windows], language)
    rows, texts, positions = [], [], []
    for number, (window, hearing) in enumerate(zip(windows, hearings, strict=True)):
        if hearing.doubtful and window.stop - window.start > _WINDOW_FRAMES // 2 + _LAST_FRAMES:
            # Whisper seldom loops, or skips words, on the same sound in a shorter window.
            shorter = tape.window(window.start, _WINDOW_FRAMES // 2)
            (again,) = whisper.hear([tape.samples(reader, shorter)], language)
            if not (again.doubtful and hearing.words):
                window, hearing = shorter, again
        seconds = np.reshape([(w.start_seconds, w.end_seconds) for w in hearing.words], (-1, 2))
        spans = (window.start + seconds / FRAME_SECONDS).astype(int)
        words = [word.text for word in hearing.words]
        kept, position = _kept(tape, window, words, spans)
        texts += words[:kept]
        rows += [(number, *span) for span in spans[:kept].tolist()]
        positions.append(position)
    memory.return_freed()
    return {"texts": np.array(texts, str), "rows": np.array(rows), "positions": np.array(positions)}


def _kept(tape: _Tape, window: slice, texts: Sequence[str], spans: Array) -> tuple[int, int]:
    """How many of a window's words are kept, and the position from which to hear the rest."""
    if window.stop == len(tape.frames) or not texts:
        return len(texts), window.stop
    size = window.stop - window.start
    earliest = window.start + int(_LEAST_KEPT_SHARE * size)
    slack = int(_SLACK_SECONDS / FRAME_SECONDS) // 2
    for following in range(len(texts) - 1, 0, -1):
        end, start = spans[following - 1, 1], spans[following, 0]
        if end > earliest and ends_sentence(texts[following - 1], texts[following]):
            return following, tape.best_break(end - slack, min(start + slack, window.stop))
    position = tape.best_break(window.stop - size // 3, window.stop - _LAST_FRAMES)
    return int((spans.mean(axis=1) < position).sum()), position


def _record(entry: Mapping[str, Array], lanes: Sequence[_Lane]) -> int:
    """Add a round's words to its lanes, and return how far that has brought them."""
    for text, (number, *span) in zip(entry["texts"].tolist(), entry["rows"].tolist(), strict=True):
        lanes[number].texts.append(text)
        lanes[number].spans.append(span)
    progress_made = 0
    for lane, position in zip(lanes, entry["positions"].tolist(), strict=True):
        progress_made += min(position, lane.stop) - lane.position
        lane.position = position
    return progress_made


def _joined(lanes: Sequence[_Lane], tape: _Tape) -> list[Word]:
    words, heard_until = [], 0
    for lane in lanes:
        words += [
            tape.word(text, first, stop)
            for text, (first, stop) in zip(lane.texts, lane.spans, strict=True)
            if (first + stop) / 2 >= heard_until
        ]
        heard_until = lane.position
    return words

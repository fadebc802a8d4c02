"""Speech recognition with Whisper: half a minute of sound at a time, to words with their times.

It drives CTranslate2 with faster-whisper's spectrogram and tokenizer. Decoding is greedy, and
several windows share each pass over the decoder's weights.
"""

import threading
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cutdown import memory
from cutdown.arrays import Array
from cutdown.models import conversion, sentences
from cutdown.models.runtime import Device
from cutdown.models.voice import SAMPLE_RATE
from cutdown.models.whisper_weights import open_whisper
from cutdown.threads import stop_if_abandoned

WINDOW_SECONDS = 30

_HOP_SAMPLES = 160
_STEP_SECONDS = 0.02
"""The time from one of the encoder's outputs to the next."""
_MOST_TOKENS = 448
# OpenAI's own tests of a failed decoding.
_LEAST_LOG_PROBABILITY = -1.0
_MOST_COMPRESSION = 2.4
_MOST_NO_SPEECH_PROBABILITY = 0.6
_HOPELESS_LOG_PROBABILITY = -1.5
_SURE_LANGUAGE_PROBABILITY = 0.95
"""A window is taken as in another language than the rest only on such evidence."""
_LEAST_TOKENS_PER_SECOND = 1.2
"""Slow speech has twice as many. With fewer, the decoder has skipped some of the window."""


class HeardWord(NamedTuple):
    text: str
    """With its punctuation, and a space in front where the script has one."""
    start_seconds: float
    end_seconds: float


class Hearing(NamedTuple):
    words: list[HeardWord]
    doubtful: bool
    """Whether the window is worth another try, shorter."""


class Whisper:
    """It is loaded when it is first given sound."""

    def __init__(self, size: str, device: Device, workers: int, threads_each: int) -> None:
        self._open = partial(open_whisper, size, device, workers, threads_each)
        self._loading = threading.Lock()
        self._network: Any = None

    def unload(self) -> None:
        self._network = None
        memory.return_freed()

    def _load(self) -> None:
        with self._loading:
            if self._network is None:
                sentences.unload()  # the two together would take too much memory
                self._network, self._vocabulary = self._open()

    def hear(self, windows: Sequence[Array], language: str | None) -> list[Hearing]:
        """The words in each window of mono samples. Without `language` it is detected."""
        self._load()
        from faster_whisper.tokenizer import Tokenizer

        states = np.concatenate([self._encode(window) for window in windows])
        languages = [language] * len(windows) if language else self._detect_languages(states)
        tokenizers = [Tokenizer(self._vocabulary, True, "transcribe", code) for code in languages]
        results = self._network.generate(
            conversion.to_storage(states),
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps] for tokenizer in tokenizers],
            beam_size=1,
            max_length=_MOST_TOKENS,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            self._read(result, tokenizer, state, len(window))
            for result, tokenizer, state, window in zip(
                results, tokenizers, states, windows, strict=True
            )
        ]

    def _encode(self, window: Array) -> Array:
        """One window at a time, since attention over a window takes much memory."""
        from faster_whisper.feature_extractor import FeatureExtractor

        stop_if_abandoned()
        padded = np.pad(window, (0, WINDOW_SECONDS * SAMPLE_RATE - len(window)))
        spectrogram = np.ascontiguousarray(FeatureExtractor()(padded, padding=0)[None], np.float32)
        return conversion.to_array(self._network.encode(conversion.to_storage(spectrogram)))

    def _detect_languages(self, states: Array) -> list[str]:
        """The windows vote, because one alone is often misled by an accent."""
        rankings = self._network.detect_language(conversion.to_storage(states))
        votes: dict[str, float] = defaultdict(float)
        for ranking in rankings:
            for token, probability in ranking:
                votes[token] += probability
        usual = max(votes, key=lambda token: votes[token])
        likeliest = [ranking[0] for ranking in rankings]
        return [
            (token if probability > _SURE_LANGUAGE_PROBABILITY else usual).strip("<|>")
            for token, probability in likeliest
        ]

    def _read(self, result: Any, tokenizer: Any, state: Array, sample_count: int) -> Hearing:
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        text = tokenizer.decode(tokens).encode()
        unlikely = result.scores[0] < _LEAST_LOG_PROBABILITY
        if unlikely and result.no_speech_prob > _MOST_NO_SPEECH_PROBABILITY:
            return Hearing([], doubtful=False)
        looping = len(text) > _MOST_COMPRESSION * len(zlib.compress(text))
        if looping or not tokens or result.scores[0] < _HOPELESS_LOG_PROBABILITY:
            return Hearing([], doubtful=True)
        sparse = len(tokens) < _LEAST_TOKENS_PER_SECOND * sample_count / SAMPLE_RATE
        words = self._align(tokens, tokenizer, state, sample_count)
        return Hearing(words, doubtful=sparse or unlikely)

    def _align(
        self, tokens: list[int], tokenizer: Any, state: Array, sample_count: int
    ) -> list[HeardWord]:
        """Time the words by where the decoder attends, with dynamic time warping."""
        (alignment,) = self._network.align(
            conversion.to_storage(state[None]),
            tokenizer.sot_sequence,
            [tokens],
            sample_count // _HOP_SAMPLES,
        )
        positions, steps = np.array(alignment.alignments).T
        firsts = np.minimum(positions.searchsorted(np.arange(len(tokens) + 1)), len(steps) - 1)
        seconds = (steps[firsts] * _STEP_SECONDS).tolist()
        words: list[HeardWord] = []
        position = 0
        for text, own in zip(*tokenizer.split_to_word_tokens(tokens), strict=True):
            if words and not any(map(str.isalnum, text)):  # punctuation takes no time
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            else:
                words.append(HeardWord(text, seconds[position], seconds[position + len(own)]))
            position += len(own)
        return words

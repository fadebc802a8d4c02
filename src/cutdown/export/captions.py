"""What an output says in words, timed by its own clock: the labels, and the speech."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from cutdown.core.cut import Cut, Sentence
from cutdown.core.word_breaks import split_words
from cutdown.export.caption_breaks import Caption, into_cues, part_of
from cutdown.export.options import RenderOptions
from cutdown.export.playlist import Piece, events_in, plain, unbroken

# Transcripts are timed this loosely, so a sentence that loses no more is still whole.
_SLACK_SECONDS = 0.5
# A cue that is replaced sooner cannot be read.
_LEAST_READ_SECONDS = 1.0


class _Word(NamedTuple):
    text: str
    start: float
    """On the output's clock."""


def label_captions(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """Each clip's label, or else the labels of the events within it."""
    found = []
    for piece, events in zip(pieces, events_in(pieces, cut.events), strict=True):
        if label := plain(piece.clip.label or ""):
            found.append(Caption(piece.offset, piece.end_offset, label))
        elif events:
            handovers = [(a.peak_seconds + b.peak_seconds) / 2 for a, b in pairwise(events)]
            times = map(piece.output_time, [piece.start, *handovers, piece.end])
            for event, (start, end) in zip(events, pairwise(times), strict=True):
                if end > start:
                    found.append(Caption(start, end, plain(event.label)))
    return found


def speech_for(cut: Cut, pieces: list[Piece], options: RenderOptions) -> list[Caption]:
    return [] if options.captions == "none" else spoken_captions(cut, pieces)


def spoken_captions(cut: Cut, pieces: list[Piece]) -> list[Caption]:
    """The speech in cues that are short enough to read, and that never overlap."""
    speech = SpokenWords(cut)
    # A sentence that runs on from one clip into the next is not broken there.
    transcribed = [piece for piece in unbroken(pieces) if speech.has_transcript(piece)]
    others = [piece for piece in pieces if not speech.has_transcript(piece)]
    cues = [*speech.cues_in(*transcribed), *speech.cues_in(*others)]
    return _one_at_a_time(sorted(cues, key=lambda cue: cue.start))


class SpokenWords:
    """Finds a piece's words: in its source's transcript, or else in the clip's own text."""

    def __init__(self, cut: Cut) -> None:
        self._sentences: dict[Path, list[Sentence]] = defaultdict(list)
        for sentence in sorted(cut.transcript, key=lambda sentence: sentence.start_seconds):
            self._sentences[sentence.source].append(sentence)
        # Speakers overlap, so the ends alone are not in order.
        self._latest_ends = {
            source: list(accumulate((sentence.end_seconds for sentence in own), max))
            for source, own in self._sentences.items()
        }

    def has_transcript(self, piece: Piece) -> bool:
        return piece.clip.source in self._sentences

    def heard_in(self, *pieces: Piece) -> Iterator[Caption]:
        """Each sentence, or the part of it that the pieces hold, on the output's clock."""
        return (caption for caption, _ in self._with_words(pieces))

    def cues_in(self, *pieces: Piece) -> Iterator[Caption]:
        for caption, words in self._with_words(pieces):
            cues = into_cues(caption)
            yield from _on_their_words(cues, words) if words else cues

    def _with_words(self, pieces: Sequence[Piece]) -> Iterator[tuple[Caption, list[_Word] | None]]:
        for caption, words in self._parts(pieces):
            text = caption.text if words is None else "".join(word.text for word in words)
            if text := " ".join(plain(text).split()):
                yield caption._replace(text=text), words

    def _parts(self, pieces: Sequence[Piece]) -> list[tuple[Caption, list[_Word] | None]]:
        """A sentence with timed words stays one where only a pause or a word is cut out of it."""
        parts: list[tuple[Caption, list[_Word] | None]] = []
        unfinished: dict[int, int] = {}  # where in `parts` each sentence is, by its identity
        for earlier, piece in pairwise([pieces[0], *pieces] if pieces else []):
            going_on, unfinished = (unfinished if _goes_on(earlier, piece) else {}), {}
            for sentence in self._near(piece):
                start = max(sentence.start_seconds, piece.start)
                end = min(sentence.end_seconds, piece.end)
                if end <= start or sentence.doubtful:
                    continue
                words = _timed_words(sentence, piece)
                text = _words_between(sentence, start, end) if words is None else ""
                caption = Caption(piece.output_time(start), piece.output_time(end), text)
                if words is not None and (at := going_on.get(id(sentence))) is not None:
                    begun, said = parts[at]
                    parts[at] = begun._replace(end=caption.end), [*(said or ()), *words]
                else:
                    at = len(parts)
                    parts.append((caption, words))
                if words is not None:
                    unfinished[id(sentence)] = at
        return parts

    def _near(self, piece: Piece) -> list[Sentence]:
        clip = piece.clip
        if not self.has_transcript(piece):
            start, end = max(clip.start_seconds, piece.start), min(clip.end_seconds, piece.end)
            return [Sentence(clip.source, start, end, clip.text or "")]
        sentences = self._sentences[clip.source]
        first = bisect_right(self._latest_ends[clip.source], piece.start)
        stop = bisect_left(sentences, piece.end, key=lambda sentence: sentence.start_seconds)
        return sentences[first:stop]


def _goes_on(earlier: Piece, later: Piece) -> bool:
    is_next = math.isclose(earlier.end_offset, later.offset)
    return is_next and earlier.end <= later.start


def _timed_words(sentence: Sentence, piece: Piece) -> list[_Word] | None:
    """Those whose middles the piece holds. None without times, or if an edit has outdated them."""
    texts, spans = split_words(" ".join(sentence.text.split())), sentence.word_seconds
    if not spans or len(spans) != len(texts):
        return None
    if spans[0][0] < sentence.start_seconds or spans[-1][1] > sentence.end_seconds:
        return None
    return [
        _Word(text, piece.output_time(start))
        for text, (start, end) in zip(texts, spans, strict=True)
        if piece.start <= (start + end) / 2 <= piece.end
    ]


def _on_their_words(cues: list[Caption], words: Sequence[_Word]) -> list[Caption]:
    """Each cue of a sentence begins with its first word, unless that would leave one no time."""
    starts = [word.start for word in words for _ in "".join(plain(word.text).split())]
    passed = accumulate(len("".join(cue.text.split())) for cue in cues[:-1])
    spans = list(pairwise([cues[0].start, *(starts[at] for at in passed), cues[-1].end]))
    if any(end <= start for start, end in spans):
        return cues
    return [Caption(start, end, cue.text) for cue, (start, end) in zip(cues, spans, strict=True)]


def _words_between(sentence: Sentence, start: float, end: float) -> str:
    """Words that have no times of their own are taken to be spoken at an even pace."""
    text = " ".join(plain(sentence.text).split())
    seconds = sentence.end_seconds - sentence.start_seconds
    slack = min(_SLACK_SECONDS, seconds / 2)
    lost_before, lost_after = start - sentence.start_seconds, sentence.end_seconds - end
    if max(lost_before, lost_after) <= slack:
        return text
    if end - start <= slack:  # the fringe of a neighbouring sentence
        return ""
    return part_of(text, lost_before / seconds, 1 - lost_after / seconds)


def _one_at_a_time(cues: list[Caption]) -> list[Caption]:
    """A cue ends when the next begins. If that is too soon to read it, they show together."""
    shown: list[Caption] = []
    for cue in cues:
        if shown and cue.start < shown[-1].end - 1e-6:
            earlier = shown.pop()
            if cue.start - earlier.start < _LEAST_READ_SECONDS:
                both = f"{earlier.text}\n{cue.text}"
                cue = Caption(earlier.start, max(earlier.end, cue.end), both)
            else:
                shown.append(earlier._replace(end=cue.start))
        shown.append(cue)
    return shown

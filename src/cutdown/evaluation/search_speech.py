"""`cutdown benchmark qmsum`: asking a meeting for each of its topics, beside BM25."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from cutdown.core import progress
from cutdown.core.arrays import Array
from cutdown.core.errors import CutdownError
from cutdown.core.report import Cell, Table
from cutdown.evaluation.intervals import margin_95
from cutdown.evaluation.search_meetings import Meeting, read_meetings
from cutdown.models.runtime import Device
from cutdown.speech.meaning import read_meanings
from cutdown.summary.finders.about.relevance import SearchableTalk, inverse_frequency

Searcher = Callable[[SearchableTalk, str], Array]
"""From a talk and a subject to which sentences are about it."""

ABSENT_SUBJECTS = {
    "val": "the giraffe enclosure, skiing holidays, volcanoes, wedding plans, chess openings, "
    "the french revolution, baking bread, climate of antarctica, football results, dental surgery, "
    "the moon landing, tomato plants, jazz music, car insurance, how vaccines work, "
    "the roman empire, whales, mortgage rates, yoga, plumbing repairs",
    "test": "the zebra crossing, scuba diving, earthquakes, the funeral, poker strategy, "
    "the american civil war, brewing beer, the amazon rainforest, tennis rankings, knee injuries, "
    "black holes, pruning roses, the opera, parking fines, ancient egypt, beekeeping, "
    "the stock market crash, meditation, the leaking roof, knitting patterns",
}
"""Model-labelled: none is the title of a topic, but the meetings were not read for them."""

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
"""BM25's usual k1 and b."""
_STEM_LETTERS = 6
_WINDOW_SECONDS = (60, 120, 240, 480)
_BEST_SHARES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)


def benchmark_qmsum(data: Path, *, device: Device = "auto") -> list[Table]:
    """Grade the test meetings. BM25's settings are chosen here, on the validation meetings.

    Args:
        data: `queries.jsonl.gz`, or its folder.
        device: Where the sentence model runs.
    """
    meetings = read_meetings(data)
    validation, test = ([m for m in meetings if m.split == split] for split in ("val", "test"))
    if not validation or not test:
        raise CutdownError(f'{data}: needs meetings of the splits "val" and "test"')
    # BM25 needs no vectors, so the validation meetings are spared the sentence model.
    wordless = {meeting: SearchableTalk(meeting.sentences, np.zeros(0)) for meeting in validation}
    window_seconds, best_share = max(
        product(_WINDOW_SECONDS, _BEST_SHARES),
        key=lambda setting: _overlaps(wordless, partial(_best_windows, *setting))[:, 0].mean(),
    )
    talks = {}
    with progress.stage("Reading the meetings", len(test)) as advance:
        for meeting in test:
            meanings = read_meanings(meeting.sentences, device)
            talks[meeting] = SearchableTalk(meeting.sentences, meanings)
            advance(1)
    absent = ABSENT_SUBJECTS["test"].split(", ")
    subjects = [*absent, *(topic for meeting in test for topic in meeting.topics)]
    meaning_of = dict(zip(subjects, read_meanings(subjects, device), strict=True))

    searchers: dict[str, Searcher] = {
        "about": lambda talk, subject: talk.search(subject, meaning_of[subject]).about,
        "BM25": partial(_best_windows, window_seconds, best_share),
        "BM25, grouped as about does": _grouped_sentences,
        "the whole meeting": lambda talk, subject: np.ones(len(talk.texts), bool),
    }
    grades = {name: _overlaps(talks, searcher) for name, searcher in searchers.items()}
    rows: list[dict[str, Cell]] = []
    for name, own in grades.items():
        overlap, precision, recall, found = own.mean(axis=0).tolist()
        gains = own[:, 0] - grades["BM25"][:, 0]
        empty = [not searchers[name](talk, s).any() for talk in talks.values() for s in absent]
        rows.append(
            {
                "method": name,
                "overlap": overlap,
                "±": margin_95(gains),
                "precision": precision,
                "recall": recall,
                "present, found": found,
                "absent, empty": float(np.mean(empty)),
            }
        )
    notes = [
        "Overlap: intersection over union with the topic's speech; an empty cut scores 0.",
        "±: 95% interval of the difference from BM25, over topics.",
        f"BM25 takes the windows of {window_seconds} s that reach {best_share} of the best score.",
    ]
    title = f"QMSum: {len(grades['about'])} topics of {len(test)} test meetings"
    return [Table(title, rows, notes)]


def _overlaps(talks: dict[Meeting, SearchableTalk], search: Searcher) -> Array:
    """For each topic: intersection over union, precision, recall, and 1 if any is found."""
    rows = []
    for meeting, talk in talks.items():
        for topic, truth in meeting.topics.items():
            found = search(talk, topic)
            both, either = talk.lengths[found & truth].sum(), talk.lengths[found | truth].sum()
            precision = both / talk.lengths[found].sum() if found.any() else 0.0
            rows.append((both / either, precision, both / talk.lengths[truth].sum(), found.any()))
    return np.array(rows)


def _best_windows(seconds: float, best_share: float, talk: SearchableTalk, subject: str) -> Array:
    window_of = (talk.lengths.cumsum() // seconds).astype(int)
    windows = [""] * (window_of[-1] + 1)
    for window, text in zip(window_of.tolist(), talk.texts, strict=True):
        windows[window] += f" {text}"
    scores = bm25(windows, subject)
    return np.asarray((scores > best_share * scores.max())[window_of])


def _grouped_sentences(talk: SearchableTalk, subject: str) -> Array:
    scores = bm25(talk.texts, subject)
    return talk.discussions(scores, is_related=scores > 0, is_mention=scores > 0)


def bm25(texts: Sequence[str], query: str) -> Array:
    """Okapi BM25 (Robertson and Zaragoza, 2009), on the first letters of each word."""
    counts = [_stem_counts(text) for text in texts]
    lengths = np.array([own.total() for own in counts])
    saturation = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean())
    scores = np.zeros(len(texts))
    for stem in _stem_counts(query):
        frequencies = np.array([own[stem] for own in counts])
        weight = inverse_frequency(int(np.count_nonzero(frequencies)), len(texts))
        scores += weight * frequencies * (_SATURATION + 1) / (frequencies + saturation)
    return scores


@lru_cache(maxsize=1 << 14)
def _stem_counts(text: str) -> Counter[str]:
    return Counter(word[:_STEM_LETTERS] for word in re.findall(r"\w+", text.lower()))

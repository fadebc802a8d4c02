"""Transcripts whose key sentences are marked: AMI, VCSum, VT-SSum and a course's subtitles."""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TextIO

import numpy as np

from cutdown.core.arrays import nearest
from cutdown.core.cut import Sentence
from cutdown.core.errors import CutdownError, cause
from cutdown.core.files import check_input
from cutdown.measure.voice import together
from cutdown.speech.sentences import to_sentences
from cutdown.speech.subtitle_files import read_file
from cutdown.speech.subtitle_words import spoken, timed_words
from cutdown.speech.text import speaking_seconds
from cutdown.training.talk import MarkedTalk

_SECONDS_PER_WORD = 0.4
"""VT-SSum has no times, so its lectures are taken as spoken at 150 words a minute."""


def load_meetings(data: Path) -> dict[str, list[MarkedTalk]]:
    """The meetings of each split (train, validation, test), from `ami.csv.gz` or its folder."""
    rows = defaultdict(list)
    splits = defaultdict(list)
    with _reading(data, "ami.csv.gz") as file:
        for row in csv.DictReader(file):
            rows[row["split"], row["meeting"]].append(row)
        for (split, name), utterances in rows.items():
            sentences = [
                Sentence(
                    Path(name),
                    float(row["start_seconds"]),
                    float(row["end_seconds"]),
                    row["text"].replace("_", ""),  # the corpus spells "TV" as "T_V_"
                )
                for row in utterances
            ]
            marked = np.array([row["in_summary"] == "1" for row in utterances])
            splits[split].append(MarkedTalk(sentences, marked, np.zeros(0)))
    return splits


def load_lectures(data: Path) -> list[MarkedTalk]:
    """The labelled parts of each lecture, one part a slide, from `lectures.jsonl.gz`."""
    lectures = []
    with _reading(data, "lectures.jsonl.gz") as file:
        for lecture in map(json.loads, file):
            sentences, marked, slide_seconds, seconds = [], [], [], 0.0
            for part in lecture["summarization"].values():
                if not part["is_summarization_sample"]:
                    continue
                slide_seconds.append(seconds)
                for row in part["summarization_data"]:
                    end = seconds + len(row["sent"].split()) * _SECONDS_PER_WORD
                    sentences.append(Sentence(Path(lecture["id"]), seconds, end, row["sent"]))
                    marked.append(bool(row["label"]))
                    seconds = end
            if sentences:
                lectures.append(MarkedTalk(sentences, np.array(marked), np.array(slide_seconds)))
    return lectures


def load_panels(data: Path) -> list[MarkedTalk]:
    """VCSum's meetings, from a file of their topics in order, such as its `short_test.txt`.

    People marked them by the character. They have no times, so each is taken at the usual pace.
    """
    rows: dict[str, list[tuple[str, float]]] = defaultdict(list)
    with _reading(data, "short_test.txt") as file:
        for topic in map(json.loads, file):
            for texts, marks in zip(topic["context"], topic["highlights"], strict=True):
                rows[topic["id"].split("_")[0]] += [
                    (text, sum(own) / len(own))
                    for text, own in zip(texts, marks, strict=True)
                    if text.strip()
                ]
    meetings = []
    for name, said in rows.items():
        edges = pairwise(accumulate((speaking_seconds(text) for text, _ in said), initial=0.0))
        sentences = [
            Sentence(Path(name), *span, text) for span, (text, _) in zip(edges, said, strict=True)
        ]
        meetings.append(MarkedTalk(sentences, np.array([share for _, share in said]), np.zeros(0)))
    return meetings


def load_course(subtitles: Path, labels: Path, mark: str) -> list[MarkedTalk]:
    """Subtitle files in a folder, whose sentences a table marks by their starts."""
    videos, no_sound = [], together([])
    with _reading(labels, "course.csv") as file:
        for row in csv.DictReader(file):
            path = subtitles / row["file"]
            words = timed_words(spoken(read_file(path)), no_sound)
            sentences = to_sentences(path, words, no_sound)
            starts = np.array([sentence.start_seconds for sentence in sentences])
            marked = np.zeros(len(sentences))
            marked[nearest(starts, np.array(row[f"{mark}_starts_seconds"].split(), float))] = 1
            videos.append(MarkedTalk(sentences, marked, np.zeros(0)))
    return videos


@contextmanager
def _reading(data: Path, usual_name: str) -> Iterator[TextIO]:
    path = data / usual_name if data.is_dir() else data
    check_input(path)
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            yield file
    except (OSError, EOFError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise CutdownError(f"{path}: is not laid out as {usual_name}: {cause(error)}") from error

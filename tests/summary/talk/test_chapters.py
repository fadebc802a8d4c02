"""Where a talk's chapters begin, what they are called, and which slides it has."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from footage import slide, write_scenes
from voices import PAUSES, SCRIPT, speak

import cutdown
from cutdown.core.cut import Sentence
from cutdown.measure.slide_turns import turning_steps
from cutdown.speech.meaning import read_meanings
from cutdown.speech.text import speaking_seconds
from cutdown.speech.wording import written_language
from cutdown.summary.finders.talk.chapters import name_chapters
from cutdown.summary.finders.talk.topics import best_starts, number_topics
from cutdown.summary.settings.chapters import CHAPTERS

VOLCANOES = [
    "Let us begin with volcanoes.",
    "A volcano forms where molten rock rises through the crust of the earth.",
    "The molten rock gathers in a magma chamber below the volcano.",
    "When the pressure in the magma chamber grows, the volcano erupts.",
    "An eruption throws lava and ash far over the land.",
    "The lava cools, and the volcano grows with every eruption.",
]
BREAD = [
    "Now I want to turn to sourdough bread.",
    "You mix flour and water with a spoonful of starter.",
    "The yeast in the starter makes the dough rise overnight.",
    "In the morning you shape the dough and dust it with flour.",
    "Sourdough bread needs a very hot oven.",
    "After an hour the sourdough bread has a dark and crisp crust.",
    "Let the bread cool before you cut it.",
    "You can keep the starter for years if you feed it flour.",
]


@pytest.mark.parametrize("has_model", [True, False])
def test_a_new_subject_begins_a_chapter_that_is_named_for_it(has_model):
    texts = VOLCANOES + BREAD
    times = np.cumsum([0, *map(speaking_seconds, texts)])
    sentences = [
        Sentence(Path("v"), *at, text) for at, text in zip(pairwise(times), texts, strict=True)
    ]
    meanings = read_meanings(texts) if has_model else None
    topics = number_topics(sentences, meanings, np.zeros(len(texts), bool))
    assert topics.tolist() == [0] * len(VOLCANOES) + [1] * len(BREAD)
    first, second = name_chapters([VOLCANOES, BREAD], meanings, "cpu", cache=False)
    assert "volcano" in first.lower()
    assert "sourdough" in second.lower()


@pytest.mark.parametrize(
    ("texts", "subject"),
    [
        (
            ["Parlons de l'énergie solaire.", "On sait que l'énergie solaire coûte peu."],
            "énergie solaire",
        ),
        (
            ["今天我们来讲光合作用。", "植物通过光合作用制造养分。", "光合作用需要阳光。"],
            "光合作用",
        ),
        (["आज हम सौर ऊर्जा के बारे में बात करेंगे।", "सौर ऊर्जा बहुत सस्ती है।"], "सौर ऊर्जा"),
    ],
)
def test_a_title_is_short_and_in_the_talks_own_language(texts, subject):
    (title,) = name_chapters([texts], read_meanings(texts), "cpu", cache=False)
    assert subject in title.lower()
    assert len(title) < len("".join(texts)) * 0.7


@pytest.mark.parametrize(
    "texts", [["Um."], ["?!", "…"], ["a"], ["x" * 3000], ["\u200b \U0001f600"]]
)
def test_words_that_name_nothing_give_no_long_title(texts):
    for meanings in (None, read_meanings(texts)):
        (title,) = name_chapters([texts], meanings, "cpu", cache=False)
        assert len(title) <= 3


@pytest.mark.parametrize("minutes", [0.1, 0.4, 3, 15, 60, 240])
def test_the_number_of_chapters_suits_the_talk_and_none_is_tiny(minutes):
    draws = np.random.default_rng(0)
    starts = np.sort(draws.uniform(0, 60 * minutes, math.ceil(12 * minutes)))
    spans = np.column_stack([starts, starts + 2])
    firsts = best_starts(spans, draws.normal(0, 1.5, len(spans)))
    usual_count = math.sqrt(60 * minutes * 3600) / CHAPTERS.chapter_seconds_in_an_hour
    assert usual_count / 2 < len(firsts) + 1 < 2 * usual_count + 1
    lengths = np.diff([starts[0], *starts[firsts], spans.max()])
    assert not firsts or lengths.min() >= CHAPTERS.shortest_seconds


@pytest.mark.parametrize("has_inset", [False, True])
def test_neither_a_new_line_nor_the_speaker_in_a_corner_is_a_new_slide(has_inset):
    title = np.full((36, 64), 255, np.uint8)
    title[2:6, 8:56] = 0
    with_point = title.copy()
    with_point[12:16, 8:56] = 0
    pictures = np.repeat([title, with_point, title], 10, axis=0)
    if has_inset:
        pictures[:, 24:, 48:] = np.random.default_rng(0).integers(0, 200, (30, 12, 16))
    assert list(turning_steps(pictures)) == [19]


def test_a_language_is_not_taken_for_its_neighbour():
    assert (
        written_language(
            ["Это урок о воде и льде, а что из него ясно для нас по весне, в мае на реке?"]
        )
        == "ru"
    )
    assert (
        written_language(["Це урок про воду, що замерзає на озері, а потім тане в березні."])
        is None
    )


@pytest.mark.parametrize("options", [{"length": "14s"}, {"length": "auto"}])
def test_a_lectures_cut_has_its_chapters_slides_and_language(lecture, options):
    video, change = lecture
    cut = cutdown.summarize(video, **options)
    assert cut.chapters[0].start_seconds == 0
    said = " ".join(sentence.text for sentence in cut.transcript).lower()
    assert all(part.lower() in said for own in cut.chapters for part in own.title.split(", "))
    first, second = cut.slides
    assert first.end_seconds <= change + 0.1 and change - 0.1 <= second.start_seconds
    assert cut.sources[0].language == "en"


def test_without_words_the_chapters_are_numbered(lecture):
    cut = cutdown.summarize(lecture[0], speech_model="none")
    assert cut.chapters[0].title == "Part 1"


@pytest.fixture(scope="module")
def lecture(media):
    sound, spans = speak(SCRIPT, PAUSES)
    change = spans[4][0] - 2
    scenes = [(slide(1), change), (slide(2), spans[-1][1] + 2 - change)]
    return write_scenes(media / "two_slides.mp4", scenes, sound), change

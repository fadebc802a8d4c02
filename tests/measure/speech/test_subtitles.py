"""Subtitles as people really have them all give the same sentences."""

import logging
import subprocess
from pathlib import Path

import numpy as np
import pytest
from footage import flat, write_scenes
from hypothesis import given
from hypothesis import strategies as st

from cutdown.errors import CutdownError, UsageError
from cutdown.measure.analysis import Analysis
from cutdown.measure.speech.languages import parse_language
from cutdown.measure.speech.sentences import to_sentences
from cutdown.measure.speech.subtitle_files import Cue, read_file
from cutdown.measure.speech.subtitle_timing import Timing, find_timing
from cutdown.measure.speech.subtitle_words import spoken, timed_words
from cutdown.measure.speech.subtitles import files_beside, find_subtitles
from cutdown.measure.speech.voice import Voice
from cutdown.models.voice import FRAME_SECONDS
from cutdown.video.opening import open_video

SILENT = Voice(np.zeros(0), np.zeros(0))
FIRST, SECOND = (
    "Déjà vu: Dr. Müller paid 3.50 for tea & cake.",
    "It lasted from 1:02:03.4 to 1:05:00.0.",
)
SUBRIP = (
    f"1\n00:00:01,000 --> 00:00:04,500\n{FIRST}\n\n2\n00:00:05,000 --> 00:00:08,000\n{SECOND}\n"
)
WEBVTT = f"""WEBVTT - a title

STYLE
::cue {{ color: red }}

first-cue
00:01.000 --> 00:04.500 align:start position:0%
<v Ann><i>Déjà vu:</i><00:00:01.500><c> Dr.</c><00:00:02.000><c> Müller</c> paid
3.50 for tea &amp; cake.

NOTE nobody says this

second-cue
00:05.000 --> 00:08.000
[laughter] {SECOND}

00:08.000 --> 00:09.000
♪ la la ♪
"""
DRONE = "".join(
    f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n<font size='28'>FrameCnt: {n}, DiffTime: 33ms"
    f"\n[iso: 100] [shutter: 1/500.0] [latitude: 41.1234{n}] [longitude: 2.17] [rel_alt: 9.1]\n\n"
    for n in range(9)
)


def sentences_of(cues, voice=SILENT):
    return to_sentences(Path("v.mp4"), timed_words(spoken(cues), voice), voice)


def texts_of(*rows, voice=SILENT):
    return [sentence.text for sentence in sentences_of([Cue(*row) for row in rows], voice)]


def voice_in(*spans):
    seconds = np.arange(0, 200, FRAME_SECONDS)
    speaking = np.any([(seconds >= start) & (seconds < end) for start, end in spans], axis=0)
    return Voice(speaking.astype(float), np.where(speaking, -20.0, -60.0))


@pytest.fixture
def video(tmp_path):
    return write_scenes(tmp_path / "talk [1].mp4", [(flat(99), 10)])


def found(video, named=None, language=None):
    return [own.text for own in find_subtitles(Analysis(open_video(video)), named, language)]


@pytest.mark.parametrize(
    "content",
    [
        SUBRIP.encode(),
        SUBRIP.replace("\n", "\r\n").encode("utf-8-sig"),
        SUBRIP.replace("\n", "\r").encode("utf-16"),
        SUBRIP.encode("cp1252"),
        SUBRIP.replace("00:00:0", "0:0:").replace(",000", "").replace(",500", ".5").encode(),
        SUBRIP.replace(FIRST, f'{{\\an8}}<font color="red">{FIRST}</font>').encode(),
        WEBVTT.encode(),
        f"0:00:01.000,0:00:04.500\n{FIRST}\n\n0:00:05.000,0:00:08.000\n{SECOND}\n".encode(),
    ],
    ids=["plain", "windows", "utf-16", "cp1252", "odd times", "tags", "webvtt", "sbv"],
)
def test_every_form_gives_the_same_sentences(tmp_path, content):
    (tmp_path / "s.srt").write_bytes(content)
    sentences = sentences_of(read_file(tmp_path / "s.srt"))
    rows = [(own.start_seconds, own.end_seconds, own.text) for own in sentences]
    assert rows == [(1, 4.5, FIRST), (5, 8, SECOND)]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Сегодня мы поговорим о том, как растения получают энергию из света."),
        ("shift_jis", "今日は、植物が光からエネルギーを得る方法について話します。"),
        ("gb18030", "今天我们来讨论植物是如何从阳光中获得能量的，以及这个过程为什么重要。"),
    ],
)
def test_old_encodings_are_recognised(tmp_path, encoding, text):
    (tmp_path / "s.srt").write_text(SUBRIP.replace(FIRST, text).replace(SECOND, text), encoding)
    assert [own.text for own in sentences_of(read_file(tmp_path / "s.srt"))] == [text, text]


def test_sentences_cross_cues_and_share_them():
    assert texts_of(
        (0, 3, "Plants need light, and"), (3, 6, "they need water. Roots take it.")
    ) == [
        "Plants need light, and they need water.",
        "Roots take it.",
    ]
    assert texts_of((0, 3, "植物需要阳光，"), (3, 6, "也需要水。根吸收水分。")) == [
        "植物需要阳光，也需要水。",
        "根吸收水分。",
    ]


def test_code_and_markup_that_is_spoken_of_stays():
    text = "Write <div> if a < b, and then {x} or items[first]."
    assert texts_of((0, 5, text)) == [text]


def test_rolling_captions_say_each_word_once():
    lines = ["plants need light", "and they need water", "which the roots take up"]
    by_line = [(0, 2, lines[0]), (2, 2.01, lines[0]), (2.01, 4, "\n".join(lines[:2]))]
    by_line += [(4, 4.01, lines[1]), (4.01, 6, "\n".join(lines[1:]))]
    words = " ".join(lines).split()
    by_word = [(n / 2, n / 2 + 0.5, " ".join(words[max(0, n - 5) : n + 1])) for n in range(12)]
    assert texts_of(*by_line) == texts_of(*by_word) == [" ".join(lines)]


def test_speakers_who_overlap_keep_their_own_sentences():
    expected = ["I think that we should ship it on Friday.", "No way."]
    for ann, bob in [("<v Ann>", "<v Bob>"), ("Ann Lee: ", "Bob: "), ("", "")]:
        rows = [(0, 3, f"{ann}I think that we should"), (1, 2, f"{bob}No way.")]
        assert texts_of(*rows, (3, 5, f"{ann}ship it on Friday.")) == expected
    assert texts_of((0, 3, "- Are you coming\n- yes I am")) == ["Are you coming", "yes I am"]


def test_without_punctuation_the_pauses_end_the_sentences():
    rows = [(0, 3, "plants need light to"), (3, 7, "grow well roots take"), (7, 9, "up the water")]
    voice = voice_in((0, 4.4), (5.6, 9))
    assert texts_of(*rows, voice=voice) == [
        "plants need light to grow well",
        "roots take up the water",
    ]


def test_a_long_sentence_stays_whole():
    rows = [
        (4 * n, 4 * n + 4, f"and then comes clause {'abcdefghij'[n]} of this") for n in range(10)
    ]
    assert len(texts_of(*rows, (40, 42, "one sentence."), (42, 45, "A short one."))) == 2


def test_loose_times_move_to_the_pauses():
    cues = [Cue(0, 5, "Plants need light."), Cue(5, 20, "Roots take up water. Leaves lose it.")]
    sentences = sentences_of(cues, voice_in((0.6, 4.2), (5.4, 9), (9.8, 12)))
    spans = [(own.start_seconds, own.end_seconds) for own in sentences]
    assert np.allclose(spans, [(0.6, 4.2), (5.4, 9), (9.8, 12)], atol=0.05)


@given(
    st.lists(
        st.tuples(st.floats(0, 190), st.floats(0, 190), st.text("aB .,?-<>[]:\n中♪", max_size=30)),
        max_size=12,
    )
)
def test_any_cues_give_ordered_sentences_with_words(rows):
    sentences = sentences_of([Cue(*row) for row in rows], voice_in((3, 50), (51, 120)))
    starts = [own.start_seconds for own in sentences]
    assert starts == sorted(starts)
    assert all(own.text and 0 <= own.start_seconds < own.end_seconds for own in sentences)


def test_the_file_in_the_spoken_language_is_taken(video):
    for tag, text in [("de", "Guten Tag zusammen."), ("en-GB", FIRST), ("summary", "An output.")]:
        video.with_suffix(f".{tag}.srt").write_text(SUBRIP.replace(FIRST, text), "utf-8")
    assert [language for _, language in files_beside(video)] == ["de", "en"]
    assert found(video, language="en") == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("suffix", "codec"), [(".mkv", "srt"), (".mkv", "ass"), (".mp4", "mov_text")]
)
def test_a_text_track_is_read(video, tmp_path, suffix, codec):
    (tmp_path / "s.srt").write_text(SUBRIP, "utf-8")
    inputs = ["-i", video, "-i", tmp_path / "s.srt"]
    output = tmp_path / f"muxed{suffix}"
    subprocess.run(
        ["ffmpeg", "-v", "error", *inputs, "-c", "copy", "-c:s", codec, output], check=True
    )
    assert found(output) == [FIRST, SECOND]


def test_a_drones_readings_are_no_speech(video):
    video.with_suffix(".SRT").write_text(DRONE)
    assert found(video) == []
    with pytest.raises(CutdownError, match="camera's readings"):
        found(video, video.with_suffix(".SRT"))


def test_an_editors_hour_is_taken_off(video):
    video.with_suffix(".srt").write_text(SUBRIP.replace("00:00:0", "01:00:0"), "utf-8")
    assert found(video) == [FIRST, SECOND]


def test_bad_subtitles_are_refused_if_named_and_else_passed_over_aloud(video, caplog):
    path = video.with_suffix(".srt")
    path.write_bytes(b"\x89PNG not subtitles")
    with pytest.raises(CutdownError, match=r"\.srt: holds no subtitles"):
        found(video, path)
    with caplog.at_level(logging.WARNING):
        assert found(video) == []
    assert "it is not used" in caplog.text


def test_languages_are_read_as_people_write_them():
    assert {parse_language(name) for name in ("de", "DE", "de-AT", "ger", "German")} == {"de"}
    with pytest.raises(UsageError, match="`language` 'xx'"):
        parse_language("xx")


@pytest.mark.parametrize("seed", range(10))
def test_a_delay_or_a_drift_is_found_only_where_the_subtitles_fit_the_voice(seed):
    random = np.random.default_rng(seed)
    spans, unrelated = random.uniform(0.8, 5, (2, 50)).cumsum(axis=1).reshape(2, -1, 2)
    voice = voice_in(*spans)

    def timing_of(times):
        cues = [Cue(start, end, f"Sentence {start}.") for start, end in times.tolist()]
        return find_timing(spoken(cues), voice)

    loose = spans + random.normal(0, 0.15, spans.shape)
    assert timing_of(loose + 4) == (pytest.approx(4, abs=0.2), 1)
    drifted = loose * 24 / 25 + 2
    mended = timing_of(drifted).spoken_at(drifted)
    assert np.abs(mended - loose).max() < 0.3
    assert timing_of(loose) == timing_of(unrelated) == Timing()

"""Subtitles as people really have them all give the same sentences."""

import logging
import os
import re
import subprocess
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from footage import flat, write_scenes
from hypothesis import given
from hypothesis import strategies as st

from cutdown.core.errors import CutdownError, UsageError
from cutdown.core.files import short_hash
from cutdown.measure.analysis import Analysis
from cutdown.measure.voice import Voice
from cutdown.models.voice import FRAME_SECONDS
from cutdown.speech import subtitle_sidecars
from cutdown.speech.languages import parse_language
from cutdown.speech.sentences import to_sentences
from cutdown.speech.subtitle_files import read_file
from cutdown.speech.subtitle_markup import Cue
from cutdown.speech.subtitle_sidecars import files_beside
from cutdown.speech.subtitle_timing import Timing, find_timing, retimed
from cutdown.speech.subtitle_words import spoken, timed_words
from cutdown.speech.subtitles import find_subtitles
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
TTML = f"""<?xml version="1.0" encoding="utf-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="http://www.w3.org/ns/ttml#parameter"
  p:tickRate="1000" p:frameRate="24"><body><div begin="1s">
  <p begin="0t" end="00:00:03:12"><span>Déjà vu: Dr.<br/>Müller <span>paid</span></span>
    3.50 for tea &amp; cake.</p>
  <p begin="00:00:04.000" dur="72f">{SECOND}</p>
</div></body></tt>
"""
DRONE = "".join(
    f"{n + 1}\n00:00:0{n},000 --> 00:00:0{n + 1},000\n<font size='28'>FrameCnt: {n}, DiffTime: 33ms"
    f"\n[iso: 100] [shutter: 1/500.0] [latitude: 41.1234{n}] [longitude: 2.17] [rel_alt: 9.1]\n\n"
    for n in range(9)
)


def ass(*rows):
    events = [f"Dialogue: 0,0:00:0{a},0:00:0{b},Default,,0,0,0,,{text}" for a, b, text in rows]
    return "\n".join(["[Script Info]", "[V4+ Styles]", "[Events]", *events]).encode()


def webvtt(*rows):
    cues = [f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n" for start, end, text in rows]
    return "\n".join(["WEBVTT\n", *cues])


@pytest.fixture
def read(tmp_path):
    def cues_in(content):
        path = tmp_path / "s.vtt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_file(path)

    return cues_in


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
        SUBRIP.encode("utf-16-le"),
        SUBRIP.encode("utf-32"),
        SUBRIP.replace("\n", "\r\r\n").encode(),
        SUBRIP.replace("\n\n", "\n").encode(),
        SUBRIP.replace("000\n", "000\n\n").replace("\n2\n", "\n\ufeff2\n\n").encode(),
        SUBRIP.replace("00:00:0", "0:0:").replace(",000", "").replace(",500", ".5").encode(),
        SUBRIP.replace(FIRST, f'{{\\an8}}<font color="red">{FIRST}</font>').encode(),
        WEBVTT.encode(),
        WEBVTT.replace("<v Ann>", "<v\xa0Ann>").replace("paid", "\x1b[32mpaid\x1b[0m").encode(),
        WEBVTT.replace("\n", "\r\n").encode("utf-8-sig"),
        f"0:00:01.000,0:00:04.500\n{FIRST}\n\n0:00:05.000,0:00:08.000\n{SECOND}\n".encode(),
        f"[00:01.000 --> 00:04.500]  {FIRST}\n[00:05.000 --> 00:08.000]  {SECOND}\n".encode(),
        TTML.encode(),
        ass(("1.00", "4.50", FIRST.replace(" paid ", r"\h{\i1}paid\n")), ("5.00", "8.00", SECOND)),
    ],
    ids=lambda content: short_hash(content)[:4],
)
def test_every_form_gives_the_same_sentences(tmp_path, content):
    (tmp_path / "s.srt").write_bytes(content)
    sentences = sentences_of(read_file(tmp_path / "s.srt"))
    rows = [(own.start_seconds, own.end_seconds, own.text) for own in sentences]
    assert rows == [(1, 4.5, FIRST), (5, 8, SECOND)]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "Déjà vu."),
        ("cp1254", "Bağışıklık sistemi nasıl çalışır?"),
        ("cp1250", "Večer ćemo učiti. Az első védővonal."),
        ("cp1251", "Сегодня мы поговорим о растениях."),
        ("shift_jis", "今日は、植物について話します。"),
        ("gb18030", "今天我们来讨论植物。"),
    ],
)
def test_old_encodings_are_refused_and_the_same_text_in_unicode_is_read(read, encoding, text):
    content = webvtt((0, 5, text))
    with pytest.raises(CutdownError, match=r"s\.vtt: is not UTF-8 text; save it as UTF-8"):
        read(content.encode(encoding))
    assert read(content) == [Cue(0, 5, text)]


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        (["0:0:0.0", "0:0:2.580", "0:0:59.80", "0:1:3.770"], [0, 2.58, 59.08, 63.77]),
        (["0:0:0.0", "0:0:2.58", "0:0:59.8", "0:1:3.775"], [0, 2.58, 59.8, 63.775]),
        (["0:00:00.10", "0:00:02.58", "0:00:59.80", "0:01:03.70"], [0.1, 2.58, 59.8, 63.7]),
        (["0:00:00,050", "0:00:02,580", "0:00:59,8", "0:01:03,77"], [0.05, 2.58, 59.8, 63.77]),
    ],
    ids=["teams", "decimals", "hundredths", "typed"],
)
def test_fractions_mean_what_their_writer_meant(read, times, seconds):
    cues = read("{} --> {}\nOne.\n\n{} --> {}\nTwo.\n".format(*times))
    assert [time for cue in cues for time in cue[:2]] == seconds


@pytest.mark.parametrize("times", ["00:00:0x,000 --> 00:00:08,000", "0:00:05.f00,0:00:08.000"])
def test_times_that_cannot_be_read_are_named(read, times):
    with pytest.raises(CutdownError, match=r"s\.vtt: the times on line 6 cannot be read"):
        read(SUBRIP.replace("00:00:05,000 --> 00:00:08,000", times))


def test_text_that_looks_like_a_number_a_note_or_a_time_stays(read):
    texts = ["42", "NOTE how it bends", "Noon --> lunch", "1999"]
    assert [cue.text for cue in read(webvtt(*[(1, 2, text) for text in texts]))] == texts


SAID = ["Shall we begin?", "Remember this: cells divide.", "Yes.", "The rule: Never guess."] * 2
NAMES = [
    "Speaker One (she/her)",
    "room 4 iPad",
    "Lee, Ann - Example GmbH & Co. KG [Sales]",
    "ann",
    "Conference room",
    "+1 555 0100",
    "SPEAKER_00",
    "李明",
    "Ирина Петрова",
    "محمد علي",
    "अनु शर्मा",
]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "form",
    [
        "{n}\n{times}\n{name}: {text}",
        "0a1b-4000/{n}-0\n{times}\n<v {name}>{text}</v>",
        '{n} "{name}" (1234)\n{times}\n{text}',
        '{n} "{name}" (1234)\n{times}\n{name}: {text}',
        "{times}\n({name})\n{text}",
        "{times}\n{name}\n{text}",
    ],
    ids=["zoom", "teams", "webex", "webex twice", "meet", "teams in word"],
)
def test_all_names_are_treated_alike(read, form, name):
    speakers = [name, name, "Host", "Host"] * 2
    cues = [
        form.format(n=n, times=f"00:0{n}.000 --> 00:0{n}.900", name=speaker, text=text)
        for n, (speaker, text) in enumerate(zip(speakers, SAID, strict=True))
    ]
    speeches = spoken(read("\n\n".join(["\ufeffWEBVTT", *cues])))
    assert [(own.speaker, own.text) for own in speeches] == list(zip(speakers, SAID, strict=True))


def said(*texts):
    return [own.text for own in spoken([Cue(n, n + 1, text) for n, text in enumerate(texts)])]


@pytest.mark.parametrize("name", NAMES)
def test_someone_who_speaks_once_is_a_speaker_too(name):
    texts = ["Host: Hello.", f"{name}: Hi.", "Host: Now.", "The point is: it works."]
    assert said(*texts) == ["Hello.", "Hi.", "Now.", "The point is: it works."]


def test_names_that_are_given_only_where_the_speaker_changes():
    turns = [
        ("Host Full Name: ", "Welcome to the show, in"),
        ("", "which we talk about"),
        ("", "Tensorflow.js: Powerful Models."),
        ("Guest (he/him): ", "Thanks."),
        ("", "For example: the docs."),
        ("Host: ", "Go on."),
        ("", "For example: the tests."),
        ("Guest (he/him): ", "Well."),
        ("", "Note: it is quick."),
        ("", "Here is the plan: We ship."),
        ("Host: ", "Good."),
        *[("", f"And so {word}.") for word in "abcdefghij"],
    ]
    assert said(*(name + text for name, text in turns)) == [text for _, text in turns]


def test_the_speakers_of_whisper_tools_films_and_meet():
    assert said("[SPEAKER_00]: One.", "Two.", "(speaker 1) Three.") == ["One.", "Two.", "Three."]
    assert said("<v Speaker0> One.", "<v A>Two.</v><v B>Three.</v>") == ["One.", "Two.", "Three."]
    assert said(*"ABCDE", "MAN: Go.\nWOMAN: No.", "MAN: Yes.")[5:] == ["Go.", "No.", "Yes."]
    assert said("(Host)\nso what\n-\n \n()\nwell", "(Host)\nnow") == ["so what", "well", "now"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Step 1: Open the lid.", "Step 2: Pour.", "Step 3: Wait."],
        ["DNA: the molecule of life.", "RNA: its messenger.", "Both matter."],
        ["Note: it is hot.", "Remember this: it burns.", "Warning: do not touch."],
        ["Hello.", "We begin.", "It is late.", "Example: A cat.", "Or so.", "Example: A dog.", "A"],
        ["大家好。", "我们开始。", "他说：很好。"],
        ["It starts at 10:30.", "See https://example.org/?a=1&copy=2.", "If a <b or c> d."],
    ],
)
def test_words_before_a_colon_stay(texts):
    assert said(*texts) == texts


TIMED = [
    *[("plants", 1.0, 1.4), ("need", 1.4, 1.7), ("much", 1.7, 2.0), ("light", 2.0, 2.4)],
    *[("so", 3.6, 3.8), ("very", 3.8, 4.1), ("very", 4.1, 4.4), ("few", 4.4, 5.0)],
    *[("grow", 5.0, 5.3), ("in", 5.3, 5.4), ("caves", 5.4, 6.2)],
]
TIMED_VOICE = voice_in((1, 2.4), (3.6, 6.2))


def as_youtube():
    rows, above = [], " "
    for line, end in [(TIMED[:5], 3.8), (TIMED[5:10], 5.4), (TIMED[10:], 20)]:
        tagged = "".join(f"<00:00:{start:06.3f}><c> {word}</c>" for word, start, _ in line[1:])
        rows.append((line[0][1], end - 0.01, f"{above}\n{line[0][0]}{tagged}"))
        above = " ".join(word for word, _, _ in line)
        rows.append((end - 0.01, end, f"{above}\n "))
    return webvtt(*rows)


def as_highlights(tagged, name=""):
    words, rows = [word for word, _, _ in TIMED], [(2.4, 3.6, None)]
    rows += [(start, end, at) for at, (_, start, end) in enumerate(TIMED)]

    def text(at):
        return name + " ".join(tagged.format(w) if n == at else w for n, w in enumerate(words))

    return webvtt(*[(start, end, text(at)) for start, end, at in sorted(rows)])


def as_karaoke():
    ends = [*[start for _, start, _ in TIMED[1:]], 6.2]
    rows = zip(TIMED, ends, strict=True)
    text = " ".join(rf"{{\k{round(100 * (end - start))}}}{word}" for (word, start, _), end in rows)
    return ass(("1.00", "6.20", text))


def as_ttml():
    spans = [f'<span begin="{a - 1:.1f}s" end="{b - 1:.1f}s">{word}</span>' for word, a, b in TIMED]
    return f'<tt><body><p begin="1s" end="9s">{" ".join(spans)}</p></body></tt>'


@pytest.mark.parametrize(
    "content",
    [
        as_youtube(),
        as_youtube().replace("\n \n", "\n\n"),
        as_highlights("<u>{}</u>"),
        as_highlights("<u>{}</u>", "[SPEAKER_01]: "),
        as_highlights('<font color="#00ff00">{}</font>'),
        webvtt(*[(start, end, word) for word, start, end in TIMED]),
        webvtt(*[(a, b, f" {w}") for w, a, b in TIMED[:-1]], (5.4, 6, " ca"), (6, 6.2, "ves")),
        as_karaoke(),
        as_ttml(),
    ],
    ids=["youtube", "trimmed", "whisper", "whisperx", "stable", "words", "tokens", "ass", "ttml"],
)
def test_the_times_of_words_are_used(read, content):
    words = timed_words(spoken(read(content)), TIMED_VOICE)
    assert [word.text.strip() for word in words] == [word for word, _, _ in TIMED]
    spans = [(word.start_seconds, word.end_seconds) for word in words]
    assert np.allclose(spans, [row[1:] for row in TIMED], atol=0.25)
    assert np.allclose([start for start, _ in spans], [row[1] for row in TIMED], atol=0.001)


def test_sentences_keep_the_times_of_words_only_where_they_were_given(read):
    sentences = sentences_of(read(as_youtube()), TIMED_VOICE)
    starts = [start for sentence in sentences for start, _ in sentence.word_seconds]
    assert starts == pytest.approx([start for _, start, _ in TIMED], abs=0.05)
    assert [own.word_seconds for own in sentences_of(read(SUBRIP))] == [None, None]


def test_the_times_of_words_move_with_their_subtitles(read):
    speeches = spoken(read(as_youtube().replace("plants", "[Music] plants")))
    later = voice_in((11, 12.4), (13.6, 16.2))
    words = timed_words(retimed(speeches, Timing(-10), 200), later)
    assert [word.start_seconds for word in words] == pytest.approx([a + 10 for _, a, _ in TIMED])
    assert words[3].end_seconds == pytest.approx(12.4, abs=0.05)


def test_times_of_words_that_lie_outside_their_cue_are_not_used():
    (speech,) = spoken([Cue(50, 52, "plants<00:00:01.400> need<00:00:01.700> light")])
    assert (speech.start_seconds, speech.end_seconds, speech.phrases) == (50, 52, ())


def test_a_last_word_that_is_timed_a_little_early_is_kept_whole():
    cue = Cue(1, 9, "the<00:01.300> immune<00:01.900> system.<00:02.400>")
    (sentence,) = sentences_of([cue], voice_in((1, 1.95), (2.05, 2.45)))
    assert sentence.end_seconds == pytest.approx(2.45, abs=0.05)


def test_a_first_word_is_not_lost_to_the_pause_after_it():
    voice = voice_in((0.1, 0.4), (0.8, 2.6))
    (sentence,) = sentences_of([Cue(0, 2.6, "Okay, can everyone hear me?")], voice)
    assert sentence.start_seconds < 0.15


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


MARKS = [*"aB .,?-<>[]():\n中♪", "<00:05.000>", "<01:30.000>", "<u>", "</u>", "<v A>", "A: "]
MARKED_TEXT = st.lists(st.sampled_from(MARKS), max_size=30).map("".join)


@given(
    st.lists(
        st.tuples(st.floats(0, 190), st.floats(0, 190), MARKED_TEXT),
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


ZOOM, TEAMS = "GMT20240105-120000_Recording", "Plan-20240105_120000-Meeting Recording"


@pytest.mark.parametrize(
    ("name", "own", "others"),
    [
        ("X_Recording_480x270.mp4", ["X_Recording.transcript.vtt"], ["Y_Recording.transcript.vtt"]),
        (
            f"{ZOOM}_gallery_1280x720.mp4",
            [f"{ZOOM}.transcript.vtt", f"{ZOOM}.cc.vtt"],
            [f"{ZOOM}.m4a", f"{ZOOM}_640x360.mp4", f"{ZOOM}.cutfile.2024.transcript.vtt"],
        ),
        (f"{ZOOM}.cutfile.2024_640x360.mp4", [f"{ZOOM}.cutfile.2024.cc.vtt"], [f"{ZOOM}.cc.vtt"]),
        (f"{ZOOM}.m4a", [f"{ZOOM}.transcript.vtt"], [f"{ZOOM}_640x360.mp4"]),
        (f"{ZOOM}_640x360.summary.mp4", [], [f"{ZOOM}.transcript.vtt"]),
        (f"{TEAMS}.mp4", [f"{TEAMS}-en-US.vtt"], ["Plan.vtt", f"{TEAMS}-2.vtt"]),
        ("call.mp3", ["call.mp3.srt", "call_otter_ai.srt"], ["call 2_otter_ai.srt", "call.sbv"]),
        ("talk [x1].webm", ["talk [x1].en-orig.vtt"], ["talk [x2].en.vtt", "talk.vtt"]),
        ("clip_640x360.mp4", [], ["clip.srt", "clip.transcript.vtt"]),
        ("talk.mp4", ["talk.de.srt"], ["talk.it.mp4", "talk.it.srt", "talk.it.en.srt"]),
        ("talk.mp4", [], ["talk2.srt", "talk.2.srt", "talk-it.srt", "talk.mov.srt"]),
    ],
)
def test_a_recorders_own_naming_is_known_and_no_other_videos_is_taken(tmp_path, name, own, others):
    for file in [name, *own, *others]:
        (tmp_path / file).touch()
    assert [path.name for path, _ in files_beside(tmp_path / name)] == own


def test_a_large_folder_is_listed_once_and_again_when_it_changes(tmp_path, monkeypatch):
    for number in range(100):
        (tmp_path / f"{number}.srt").touch()
    os.utime(tmp_path, (1e9, 1e9))
    monkeypatch.setattr(subtitle_sidecars, "time", Mock(time=lambda: 2e9))
    monkeypatch.setattr(os, "listdir", Mock(wraps=os.listdir))
    assert all(len(files_beside(tmp_path / f"{number}.mp4")) == 1 for number in range(100))
    assert os.listdir.call_count == 1
    (tmp_path / "new.srt").touch()
    assert files_beside(tmp_path / "new.mp4") == [(tmp_path / "new.srt", None)]


def test_a_transcript_that_only_shares_a_meetings_title_is_pointed_out(video, caplog):
    video = video.rename(video.with_name(f"{TEAMS}.mp4"))
    video.with_name("Plan.vtt").write_text(WEBVTT, "utf-8")
    assert found(video) == []
    assert "Plan.vtt: may be of another meeting" in caplog.text


def test_subtitles_of_a_much_longer_video_are_used_only_if_named(video, caplog):
    path = video.with_suffix(".srt")
    path.write_text(SUBRIP + SUBRIP.replace("00:00:0", "00:10:0"), "utf-8")
    assert found(video) == []
    assert "goes on long after" in caplog.text
    assert found(video, path) == [FIRST, SECOND]


def test_a_track_that_is_not_unicode_is_not_read_in_part(video, tmp_path, caplog):
    (tmp_path / "s.srt").write_text(SUBRIP, "cp1252")
    inputs = ["-i", video, "-i", tmp_path / "s.srt"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, "-c", "copy", tmp_path / "m.mkv"], check=True)
    assert found(tmp_path / "m.mkv") == []
    assert "m.mkv: its subtitle track is damaged, or is not UTF-8" in caplog.text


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


@pytest.mark.parametrize(
    ("content", "fault"),
    [(b"Not subtitles.\n", "holds no subtitles"), (SUBRIP.encode("cp1252"), "is not UTF-8")],
)
def test_bad_subtitles_are_refused_if_named_and_else_passed_over_aloud(
    video, caplog, content, fault
):
    path = video.with_suffix(".srt")
    path.write_bytes(content)
    with pytest.raises(CutdownError, match=rf"\.srt: {fault}"):
        found(video, path)
    with caplog.at_level(logging.WARNING):
        assert found(video) == []
    assert re.search(rf"\.srt: {fault}.*; it is not used", caplog.text)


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
    assert timing_of(drifted[:19]).stretch == 1  # so few could fit a rate by chance
    assert timing_of(loose) == timing_of(unrelated) == Timing()

"""A join of a recorder's files, from the folder to the film."""

import json
import logging
import os
import shutil

import numpy as np
import pytest
from devices import excerpt, record, split, yard
from footage import (
    SAMPLE_RATE,
    frames_of,
    noise,
    numbers_of,
    scene,
    slide,
    sound_error,
    sound_of,
    write_scenes,
    write_sound,
)

import cutdown
from cutdown import Cut, CutdownError, Sentence, UsageError
from cutdown.page.server.document import Document
from cutdown.summary.segments import sentence_in_files
from cutdown.video.joining import Segment, join
from cutdown.video.opening import open_video

BOUNDS = (0, 8, 16, 24, 32, 40)


@pytest.fixture(scope="module")
def garden(media):
    return record(media / "garden.mp4", yard((2, 5), (14, 27)), 0, 40)


@pytest.fixture
def card(garden, tmp_path):
    split(garden, tmp_path / "card", BOUNDS)
    return tmp_path / "card"


def spans(cut):
    return [
        (clip.source.name, round(clip.start_seconds, 3), round(clip.end_seconds, 3))
        for clip in cut.clips
    ]


def shown_frames(cut, rate):
    """On the clock of the whole."""
    offsets = np.cumsum([0, *(info.duration_seconds for info in cut.sources)])
    offset_of = dict(zip((info.source for info in cut.sources), offsets, strict=False))
    return [
        frame
        for clip in cut.clips
        for frame in range(
            round((offset_of[clip.source] + clip.start_seconds) * rate),
            round((offset_of[clip.source] + clip.end_seconds) * rate),
        )
    ]


@pytest.mark.parametrize("length", [None, "8s"])
def test_a_fixed_cameras_segments_give_the_cut_of_one_file(garden, card, length):
    whole, joined = cutdown.summarize(garden, length=length), cutdown.summarize(card, length=length)
    assert shown_frames(joined, 10) == shown_frames(whole, 10) != []
    assert [info.source for info in joined.sources] == sorted(card.iterdir())
    assert [curve.source for curve in joined.importance] == sorted(card.iterdir())


def test_a_moving_cameras_chapters_give_the_cut_of_one_file(tmp_path):
    whole = record(tmp_path / "walk.mp4", scene(1), 0, 24, rate=25)
    split(whole, tmp_path / "card", (0, 7, 14, 21, 24))
    one, joined = (cutdown.summarize(path, length="9s") for path in (whole, tmp_path / "card"))
    assert joined.sources[0].footage == one.sources[0].footage == "handheld"
    assert shown_frames(joined, 25) == shown_frames(one, 25) != []


@pytest.mark.parametrize("height", [None, 100], ids=["copied", "encoded"])
@pytest.mark.parametrize("layout", ["mp4", "ts", "overlapping"])
def test_a_clip_plays_on_across_a_seam(clock_video, tmp_path, layout, height):
    if layout == "ts":
        split(clock_video, tmp_path / "card", (0, 3, 6, 9), ".ts", keep_stamps=True)
    for start in () if layout == "ts" else (0, 3, 6):
        end = start + (4 if layout == "overlapping" else 3)
        excerpt(clock_video, tmp_path / f"card/{start}.mp4", start, end)
    cutdown.summarize(tmp_path / "card", length="100%", footage="edited").save(tmp_path / "a.json")
    cut = Cut.load(tmp_path / "a.json")
    (film,) = cut.render(tmp_path / "film.mp4", height=height)
    assert len(cut.clips) == 3
    assert numbers_of(film) == list(range(250 if layout == "overlapping" else 225))
    assert np.allclose(np.diff(frames_of(film)[0]), 0.04, atol=1e-3)
    sound = sound_of(film)
    assert max(sound_error(sound, at, at) for at in (2.8, 3.0, 5.95, 6.1)) < 0.002
    loudness = np.abs(sound[SAMPLE_RATE : 8 * SAMPLE_RATE]).reshape(-1, 240).max(axis=1)
    assert loudness.min() > 0.1


def test_spans_name_a_segment_a_copy_of_it_or_the_whole(card):
    shutil.copy(card / "part4.mp4", card / "part4 (1).mp4")
    keep = ["part4 (1).mp4@0:02-0:04", "0:09-0:11"]
    cut = cutdown.summarize(card, keep=keep, skip=["part2@0-1:00", "part0.mp4@0-8", "12-16"])
    assert [span for span in spans(cut) if span[0] != "part3.mp4"] == [
        ("part1.mp4", 1, 3),
        ("part4.mp4", 2, 4),
    ]


def test_a_busy_card_keeps_every_visit_though_its_clips_end_alike(tmp_path):
    for start in range(0, 100, 10):
        record(tmp_path / f"{start}.mp4", yard((start + 1, start + 9)), start, start + 10)
    cut = cutdown.summarize(tmp_path)
    assert not cut.seams
    assert cut.duration_seconds > 80


def write_subtitles(path, texts):
    cues = (
        f"{n}\n00:00:{3 * n:02},200 --> 00:00:{3 * n + 2:02},800\n{text}\n\n"
        for n, text in enumerate(texts)
    )
    path.write_text("".join(cues))
    return path


SAID = [
    "Water freezes at zero degrees.",
    "Salt lowers that point a good deal.",
    "Clouds form when warm air rises.",
    "Heavy drops then fall as rain.",
]


@pytest.fixture
def talk(tmp_path):
    return write_scenes(tmp_path / "talk.mp4", [(slide(1), 12)], noise)


def test_subtitles_beside_each_segment_are_its_own(talk, tmp_path):
    paths = split(talk, tmp_path / "card", (0, 6, 12))
    for path, texts in zip(paths, (SAID[:2], SAID[2:]), strict=True):
        write_subtitles(path.with_suffix(".srt"), texts)
    transcript = cutdown.summarize(tmp_path / "card", length="50%").transcript
    assert [(each.source, each.text) for each in transcript] == [
        (paths[number // 2], text) for number, text in enumerate(SAID)
    ]


def test_a_sentence_across_a_seam_is_kept_whole_and_said_once(talk, tmp_path):
    split(talk, tmp_path / "card", (0, 4, 8, 12), ".ts", keep_stamps=True)
    subtitles = write_subtitles(tmp_path / "words.srt", SAID)
    cut = cutdown.summarize(tmp_path / "card", subtitles=subtitles, length="auto")
    assert len(cut.transcript) == 6
    assert " ".join(each.text for each in cut.transcript) == " ".join(SAID)
    assert " ".join(clip.text for clip in cut.clips) == " ".join(SAID)


def test_words_without_spaces_are_divided_at_a_seam(card):
    files = [open_video(card / f"part{number}.mp4") for number in (0, 1)]
    video = join([Segment(file, 80) for file in files])
    halves = sentence_in_files(Sentence(card, 7, 10, "水在零度结冰"), video)
    assert [(s.source.name, s.start_seconds, s.end_seconds, s.text) for s in halves] == [
        ("part0.mp4", 7, 8, "水在"),
        ("part1.mp4", 0, 2, "零度结冰"),
    ]


def test_a_talk_has_its_share_of_a_join(talk, trip):
    write_subtitles(talk.with_suffix(".srt"), SAID)
    cut = cutdown.summarize([talk, trip], length="16s")
    assert 2.5 < sum(clip.duration_seconds for clip in cut.clips if clip.source == talk) < 8


def test_a_join_with_copies_is_done_once_it_is_made(card, caplog):
    excerpt(card / "part1.mp4", card / "RO/saved.mp4", 2, 6)
    cutdown.process("summarize", card, join=True, video=False)
    assert "Left out as a copy" in caplog.text
    with pytest.raises(CutdownError, match="already exists"):
        cutdown.process("summarize", card, join=True, video=False)


def test_a_batch_still_gives_each_file_its_own_summary(card):
    shutil.copy(card / "part0.mp4", card / "again.mp4")
    outcomes = cutdown.process("summarize", card, video=False, jobs=1)
    assert [outcome.status for outcome in outcomes] == ["done"] * 6


@pytest.mark.parametrize("stage", ["Opening", "Comparing", "Watching"])
def test_a_file_that_is_renamed_meanwhile_is_left_out(card, caplog, stage):
    def rename(progress):
        if progress.stage.startswith(stage) and (card / "part4.mp4").exists():
            (card / "part4.mp4").rename(card.parent / "gone.mp4")

    (outcome,) = cutdown.process("summarize", card, join=True, progress=rename, cache=False)
    assert "Left out: " in caplog.text
    assert len(outcome.cut.sources) == 4
    assert outcome.cut.duration_seconds > 15


def test_a_phone_clip_on_a_recorders_card_shortens_no_visit(card, caplog):
    caplog.set_level(logging.INFO)
    alone = spans(cutdown.summarize(card))
    record(card / "a phone.mp4", scene(1), 0, 20, rate=25)
    cut = cutdown.summarize(card)
    own = [span for span in spans(cut) if span[0] == "a phone.mp4"]
    assert spans(cut) == own + alone
    assert 2 <= sum(end - start for _, start, end in own) <= 3
    assert 'length="auto"' not in caplog.text
    record(card / "b phone.mp4", scene(2), 0, 25, rate=25)
    cutdown.summarize(card)
    assert 'get only their share; `length="auto"` keeps all' in caplog.text


def test_the_total_counts_an_overlap_once(clock_video, tmp_path, run):
    for start in (0, 3, 6):
        excerpt(clock_video, tmp_path / f"card/{start}.mp4", start, start + 4)
    said = run("summarize", "card", "--join", "--no-video", "--footage", "edited").stderr
    assert said.count("of 0:10.0") == 2


def test_a_join_says_that_its_folder_has_lost_a_file(card):
    cutdown.process("summarize", card, join=True, video=False, output=card.parent / "a.mp4")
    (card / "part4.mp4").unlink()
    with pytest.raises(CutdownError, match="added, removed or changed"):
        cutdown.process("summarize", [card], join=True, video=False, output=card.parent / "a.mp4")


def test_subtitles_are_refused_for_several_recordings_and_are_not_passed_over(card, caplog):
    (card / "part2.mp4").unlink()
    record(card / "z.mp4", scene(1), 0, 3)
    with pytest.raises(UsageError, match=r"these files are \d separate ones"):
        cutdown.summarize(card, subtitles=write_subtitles(card / "words.srt", SAID))
    assert "Passed over" not in caplog.text


def test_a_mistyped_name_is_an_error(card):
    with pytest.raises(CutdownError, match=r"prat1\.mp4: no such file"):
        cutdown.summarize([card / "part0.mp4", card / "prat1.mp4"])


def test_sound_files_are_left_out_of_a_join_of_videos(trip, tmp_path, caplog):
    song = write_sound(tmp_path / "song.m4a", 30)
    (outcome,) = cutdown.process("summarize", [song, trip], join=True, length="100%")
    assert "Left out 1 sound file (song.m4a)" in caplog.text
    assert outcome.cut.source_paths() == [trip]
    assert outcome.written[0].name == "trip.summary.mp4"


def test_files_that_gave_nothing_are_counted_and_named_on_request(card, run, caplog):
    caplog.set_level(logging.INFO)
    cutdown.summarize(card, skip="0-8").save(card.parent / "a.json")
    assert "2 of 5 files gave no clip (part0.mp4, part4.mp4)" in caplog.text
    listed = run("render", "a.json", "--list-unused").stdout.split()
    assert listed == [f"card{os.sep}part0.mp4", f"card{os.sep}part4.mp4"]


@pytest.fixture
def moved(card, tmp_path):
    """A cut whose folder of sources has another name, as has one of them."""
    path = cutdown.summarize(card).save(tmp_path / "a.json")
    (card / "part2.mp4").rename(card / "other name.mov")
    (tmp_path / "archive").mkdir()
    card.rename(tmp_path / "archive/May")
    return path


def test_render_finds_moved_sources_and_leaves_the_cut_alone(moved, run, tmp_path):
    before = moved.read_bytes()
    assert "with --sources" in run("render", moved, "-o", "a.mp4").stderr
    assert run("render", moved, "-o", "a.mp4", "--sources", "archive").returncode == 0
    cut = Cut.load(moved)
    assert len(frames_of(tmp_path / "a.mp4")[1]) == round(10 * cut.duration_seconds)
    cut.render(tmp_path / "a.csv", sources=tmp_path / "archive")
    assert (moved.read_bytes(), cut) == (before, Cut.load(moved))
    with pytest.raises(UsageError, match="is not a folder"):
        cut.find_sources(tmp_path / "a.csv")


def test_another_file_under_a_sources_name_is_not_taken_for_it(moved, trip, tmp_path):
    (tmp_path / "card").mkdir()
    trip.rename(tmp_path / "card/part2.mp4")
    cut = Cut.load(moved)
    cut.find_sources(tmp_path)
    assert cut.sources[2].source == tmp_path / "archive/May/other name.mov"


def test_an_edit_saves_where_the_sources_are_now(moved, tmp_path):
    document = Document(moved, tmp_path / "archive")
    cut, version = document.read()
    assert document.video("archive/May/other name.mov").index.duration_seconds == 8
    document.save(cut.to_dict(tmp_path), version, overwrite=False)
    assert json.loads(moved.read_text())["sources"][0]["source"] == "archive/May/part0.mp4"


@pytest.mark.skipif(os.name != "posix", reason="needs a machine with resource limits")
def test_a_recording_keeps_few_files_open(tmp_path, run):
    import resource

    whole = record(tmp_path / "whole.mp4", yard((40.5, 50.5)), 0, 100, sound=True)
    split(whole, tmp_path / "card", range(101))
    result = run(
        *("summarize", "card", "--join", "--length", "100%"),
        preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_NOFILE, (40 + 4 * os.cpu_count(),) * 2
        ),
    )
    assert "100 files from" in result.stderr
    assert len(frames_of(tmp_path / "card.summary.mp4")[1]) == 1000

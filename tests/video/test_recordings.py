"""Each device's layout gives its recordings: segments joined in order, and copies left out."""

import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from devices import as_dahua, dated, excerpt, record, split, touch, yard
from footage import flat, noise, read_barcode, scene, write_clock, write_sound
from hypothesis import given
from hypothesis import strategies as st

from cutdown.video.collection import open_in_filmed_order
from cutdown.video.joining import Segment, join
from cutdown.video.names import short_names
from cutdown.video.opening import open_video
from cutdown.video.reader import Reader
from cutdown.video.recordings import find_recordings
from cutdown.video.seams import Seams
from cutdown.video.sound import SoundReader


def recordings_in(folder):
    return find_recordings(open_in_filmed_order(folder)).videos


def files_in(folder):
    return [[part.video.source.path for part in video.parts] for video in recordings_in(folder)]


def lengths_in(folder):
    return [round(video.index.duration_seconds, 2) for video in recordings_in(folder)]


def segments(folder, names, paint, seconds=4, clock=None):
    paths = []
    for number, name in enumerate(names):
        start = number * seconds
        tags = {"start": dated(start), "end": dated(start + seconds)}.get(clock)
        paths.append(record(folder / name, paint, start, start + seconds, tags=tags))
        if clock == "modified":
            touch(paths[-1], start + seconds)
    return paths


def test_hour_folders_of_two_cameras_with_no_clock(tmp_path):
    """Frigate's layout. Wyze's and Xiaomi's are the same for one camera."""
    cameras = [
        segments(
            tmp_path,
            [f"09/{name}/59.52.mp4", f"09/{name}/59.56.mp4", f"10/{name}/00.00.mp4"],
            yard((3, 10), seed=seed),
        )
        for name, seed in (("door", 5), ("garden", 6))
    ]
    assert files_in(tmp_path) == cameras


def test_a_recorders_channels_take_turns_by_name(tmp_path):
    cameras = [
        segments(tmp_path, [f"{at}_ch{seed}.mp4" for at in range(3)], yard(seed=seed))
        for seed in (5, 6, 7)
    ]
    assert files_in(tmp_path) == cameras


@pytest.mark.parametrize("clock", ["start", "end", "modified"])
@pytest.mark.parametrize("names", [("9998", "9999", "0000", "0001"), ("c7", "0e", "f1", "5a")])
def test_a_clock_orders_an_empty_scene_whatever_its_names(tmp_path, clock, names):
    paths = segments(tmp_path, [f"{name}.mp4" for name in names], yard(), clock=clock)
    assert files_in(tmp_path) == [paths]


def test_moving_pictures_give_the_order_without_any_clock(tmp_path):
    paths = segments(tmp_path, ["c7.mp4", "0e.mp4", "f1.mp4", "5a.mp4"], scene(1))
    assert files_in(tmp_path) == [paths]


@pytest.mark.parametrize("step_seconds", [0.9, 1.4, -1.4])
def test_the_times_of_a_slow_copy_are_no_clock(tmp_path, step_seconds):
    paths = segments(tmp_path, [f"{number}.mp4" for number in range(8)], yard())
    for number, path in enumerate(paths):
        touch(path, number * step_seconds)
    assert files_in(tmp_path) == [paths]


@pytest.mark.parametrize("clock", ["tag", "modified"])
def test_triggered_clips_stay_apart_though_their_ends_are_alike(tmp_path, clock):
    for start in (0, 300, 900):
        paint, tags = yard((start + 1, start + 3)), dated(start) if clock == "tag" else None
        path = record(tmp_path / f"{start}.mp4", paint, start, start + 4, tags=tags)
        touch(path, start if clock == "modified" else 0)
    assert lengths_in(tmp_path) == [4, 4, 4]


def test_clips_whose_visitors_do_not_meet_stay_apart_and_whole(tmp_path):
    for start, visit in [(0, (4, 9)), (100, (102.5, 105)), (200, (196, 203))]:
        record(tmp_path / f"{start}.mp4", yard(visit), start, start + 6)
    assert lengths_in(tmp_path) == [6, 6, 6]


def test_a_camera_roll_and_films_that_fade_to_black_stay_apart(tmp_path):
    for seed in range(3):
        record(tmp_path / f"roll/{seed}.mp4", scene(seed), 0, 3, tags=dated(3 * seed))
        paint = lambda t, seed=seed: (scene(seed) if 0.5 < t < 2.5 else flat(0))(t)  # noqa: E731
        record(tmp_path / f"films/{seed}.mp4", paint, 0, 3)
    assert lengths_in(tmp_path / "roll") == lengths_in(tmp_path / "films") == [3, 3, 3]


def test_a_gopros_chapters_share_one_date(tmp_path):
    def chapter(name, seed, start, end):
        return record(tmp_path / name, scene(seed), start, end, tags=dated(600 * seed))

    first = [chapter("GX010042.MP4", 1, 0, 5), chapter("GX020042.MP4", 1, 5, 7)]
    others = [[chapter(f"GX01004{seed + 1}.MP4", seed, 0, 3)] for seed in (2, 3, 4)]
    shutil.copy(first[0], tmp_path / "GL010042.LRV")
    assert files_in(tmp_path) == [first, *others]


@pytest.mark.parametrize("has_dates", [True, False])
@pytest.mark.parametrize("repeats", ["packets", "pictures"])
def test_a_dashcams_lenses_lose_their_overlap(tmp_path, repeats, has_dates):
    card, lenses = tmp_path / "card", {"F": [], "R": []}
    for (lens, paths), seed in zip(lenses.items(), (1, 2), strict=True):
        whole = record(tmp_path / f"{lens}.mp4", scene(seed), 0, 16, rate=25)
        for start in (0, 5, 10):
            path, tags = card / f"{start:02}_{lens}.mp4", dated(start) if has_dates else None
            if repeats == "packets":
                paths.append(excerpt(whole, path, start, start + 6, tags=tags))
            else:
                paths.append(record(path, scene(seed), start, start + 6, rate=25, tags=tags))
    assert files_in(card) == list(lenses.values())
    assert lengths_in(card) == [16, 16]


def test_an_overlap_is_found_where_only_a_visitor_moves(tmp_path):
    for start in (0, 5):
        record(tmp_path / f"{start}.mp4", yard((4.8, 9)), start, start + 6)
    assert lengths_in(tmp_path) == [11]


def test_four_cameras_that_lose_a_second_between_files(tmp_path):
    """As a Tesla does while it is parked."""
    cameras = [
        [
            record(tmp_path / f"{at:02}-{name}.mp4", yard((5, 9), seed=seed), at, at + 5, tags=tags)
            for at in (0, 6, 12)
            for tags in [dated(at)]
        ]
        for seed, name in enumerate(("back", "front", "left_repeater", "right_repeater"))
    ]
    assert files_in(tmp_path) == cameras


@pytest.mark.parametrize("saved", [(4, 8), (5, 7), (2, 7)], ids=["file", "part", "across a seam"])
def test_an_event_that_is_saved_again_counts_once(tmp_path, saved):
    whole, card = record(tmp_path / "whole.mp4", scene(1), 0, 12, rate=25), tmp_path / "card"
    split(whole, card / "Movie", (0, 4, 8, 12))
    excerpt(whole, card / "Movie/RO/event.mp4", *saved)
    assert lengths_in(card) == [12]


def test_timestamps_join_a_stream_across_its_shots_and_keep_two_streams_apart(tmp_path):
    """HLS folders. A camcorder's spanned .MTS files are stamped in the same way."""
    streams = []
    for seed in (0, 4):
        paint = lambda t, seed=seed: scene(seed + int(t >= 2))(t)  # noqa: E731
        whole = record(tmp_path / f"{seed}.mp4", paint, 0, 6)
        streams.append(
            split(whole, tmp_path / f"hls/{seed}", (0, 2, 4, 6), ".ts", keep_stamps=True)
        )
        (tmp_path / f"hls/{seed}/index.m3u8").write_text("#EXTM3U\n")
    assert files_in(tmp_path / "hls/0") == streams[:1]
    assert files_in(tmp_path / "hls") == streams


def test_a_dahua_recorders_files_are_ordered_by_their_own_clock(tmp_path):
    (tmp_path / "card").mkdir()
    paths = [
        as_dahua(record(tmp_path / "bare.h264", yard(), at, at + 4), tmp_path / name, at)
        for name, at in [("card/c.dav", 0), ("card/a.dav", 4), ("card/b.dav", 8)]
    ]
    assert files_in(tmp_path / "card") == [paths]


def test_an_export_holds_each_video_once(tmp_path, caplog):
    """Google Takeout and iCloud: albums, numbered copies, new tags and smaller encodings."""
    year = tmp_path / "Photos from 2024"
    kept = [record(year / f"IMG_{seed}.mov", scene(seed), 0, 3, sound=True) for seed in (1, 3)]
    (tmp_path / "Album").mkdir()
    shutil.copy(kept[0], tmp_path / "Album")
    shutil.copy(kept[1], year / "IMG_3(1).mov")
    excerpt(kept[0], year / "IMG_1-edited.mp4", 0, 3, tags={"title": "Beach"})
    record(year / "proxy.mp4", lambda t: scene(3)(t)[::2, ::2], 0, 3, sound=True)
    (year / "IMG_1.mov.json").write_text("{}")
    recordings = find_recordings(open_in_filmed_order(tmp_path))
    assert [video.source.path for video in recordings.videos] == kept
    assert {place.recording for place in recordings.places().values()} == set(kept)
    recordings.report()
    assert caplog.text.count("Left out as a copy") == 4


def test_a_second_stream_of_smaller_segments_is_a_copy(tmp_path):
    paint, names = yard((3, 10)), ["0.mp4", "1.mp4", "2.mp4"]
    main = segments(tmp_path / "main", names, paint)
    segments(tmp_path / "sub", names, lambda t: paint(t)[::2, ::2])
    assert files_in(tmp_path) == [main]


def damage(path, frame):
    """Overwrites the start of a packet, as a failing card does."""
    index = open_video(path).index
    with path.open("r+b") as file:
        file.seek(index.positions[index.packet_of[frame]])
        file.write(b"\xff" * 16)


@pytest.mark.parametrize("intact", ["same", "smaller"])
@pytest.mark.parametrize("harm", ["overwritten", "cut short"])
def test_the_intact_file_wins_over_its_damaged_copy(tmp_path, intact, harm):
    settings = {"options": {"preset": "fast"}, "rate": 25}
    whole, card = record(tmp_path / "whole.mp4", scene(1), 0, 8, **settings), tmp_path / "card"
    harmed = excerpt(whole, card / ("a.mp4" if harm == "overwritten" else "a.mkv"), 0, 8)
    if intact == "same":
        kept = shutil.copy(harmed, card / f"b_backup{harmed.suffix}")
    else:
        kept = record(card / "b.mp4", lambda t: scene(1)(t)[::2, ::2], 0, 8, **settings)
    if harm == "overwritten":
        damage(harmed, 75)
    else:
        harmed.write_bytes(harmed.read_bytes()[: harmed.stat().st_size * 3 // 5])
    recordings = find_recordings(open_in_filmed_order(card))
    assert [video.source.path for video in recordings.videos] == [kept]
    assert recordings.places()[harmed].recording == kept


def test_copies_that_are_damaged_in_different_places_are_both_kept(tmp_path):
    for name, frame in [("a", 10), ("b", 40)]:
        damage(record(tmp_path / f"{name}.mp4", scene(1), 0, 6), frame)
    assert lengths_in(tmp_path) == [6, 6]


@pytest.mark.parametrize(
    "edit", [lambda rgb: rgb.mean(axis=2, keepdims=True).repeat(3, axis=2), lambda rgb: rgb * 0.8]
)
def test_an_edit_that_looks_different_is_no_copy(tmp_path, edit):
    record(tmp_path / "a.mp4", scene(1), 0, 3)
    paint = lambda t: edit(scene(1)(t)).astype(np.uint8)  # noqa: E731
    record(tmp_path / "edit.mp4", paint, 0, 3, options={"preset": "fast"})
    assert lengths_in(tmp_path) == [3, 3]


def test_an_enlarged_and_squeezed_copy_gives_way_to_its_original(tmp_path, caplog):
    original = record(tmp_path / "b.mp4", scene(1), 0, 3, options={"crf": "18"})
    paint = lambda t: scene(1)(t).repeat(2, axis=0).repeat(2, axis=1)  # noqa: E731
    shared = record(tmp_path / "a.mp4", paint, 0, 3, options={"crf": "40"})
    for number in range(4):
        shutil.copy(shared, tmp_path / f"a ({number}).mp4")
    assert files_in(tmp_path) == [[original]]
    find_recordings(open_in_filmed_order(tmp_path)).report()
    assert caplog.text.count(f"whose footage is in {original}") == 3
    assert "Left out as a copy: 2 more" in caplog.text


@pytest.mark.parametrize("clock", ["start", "end", "modified"])
def test_a_missing_segment_ends_a_recording_and_is_reported(tmp_path, caplog, clock):
    paths = segments(tmp_path, [f"{number}.mp4" for number in range(5)], yard(), 5, clock)
    paths[2].unlink()
    assert files_in(tmp_path) == [paths[:2], paths[3:]]
    find_recordings(open_in_filmed_order(tmp_path)).report()
    assert f"Missing from the footage: 0:05.0 between {paths[1]} and {paths[3]}" in caplog.text


def test_timestamps_show_that_a_short_segment_is_missing(tmp_path):
    whole = record(tmp_path / "whole.mp4", yard(), 0, 10)
    split(whole, tmp_path / "hls", range(0, 11, 2), ".ts", keep_stamps=True)[2].unlink()
    (gap,) = find_recordings(open_in_filmed_order(tmp_path / "hls")).gaps
    assert (gap.earlier.source.path.name, gap.seconds) == ("part1.ts", pytest.approx(2))


def test_a_file_that_was_stored_late_leaves_no_gap(tmp_path):
    paths = segments(tmp_path, [f"{number}.mp4" for number in range(4)], yard(), 10, "modified")
    touch(paths[1], 25)
    assert files_in(tmp_path) == [paths]


def test_a_clock_joins_the_night_but_not_films_that_fade_to_black(tmp_path):
    for seed in range(3):
        paint = lambda t, seed=seed: (scene(seed) if 0.5 < t < 3.5 else flat(0))(t)  # noqa: E731
        touch(record(tmp_path / f"films/{seed}.mp4", paint, 0, 4), 4 * seed)
    dark = lambda t: yard()(t) // 40  # noqa: E731
    segments(tmp_path / "night", ["0.mp4", "1.mp4", "2.mp4"], dark, clock="modified")
    assert lengths_in(tmp_path / "films") == [4, 4, 4]
    assert lengths_in(tmp_path / "night") == [12]


def test_separate_clips_of_water_stay_apart(tmp_path):
    phases = np.random.default_rng(0).uniform(0, 7, (16, 24, 1)).repeat(8, 0).repeat(8, 1)
    water = lambda t: (0.8 * scene(5)(0) + 20 + 12 * np.sin(phases + t)).astype(np.uint8)  # noqa: E731
    for folder, start in [("apart", 4.5), ("on", 3)]:
        record(tmp_path / folder / "0.mp4", water, 0, 3)
        record(tmp_path / folder / "1.mp4", water, start, start + 3)
    assert lengths_in(tmp_path / "apart") == [3, 3]
    assert lengths_in(tmp_path / "on") == [6]


def test_only_a_sample_of_a_camera_roll_is_decoded(tmp_path, monkeypatch):
    bounds = np.cumsum([0, *np.arange(1, 4, 0.3)]).round(1).tolist()
    for number, (start, end) in enumerate(pairwise(bounds)):
        record(tmp_path / f"roll/{number}.mp4", scene(number), start, end)
        record(tmp_path / f"uneven/{number}.mp4", scene(1), start, end)
    assert lengths_in(tmp_path / "uneven") == [bounds[-1]]
    decoded, read_ends = [], Seams._read_ends
    monkeypatch.setattr(Seams, "_read_ends", lambda s, n: decoded.append(n) or read_ends(s, n))
    assert len(recordings_in(tmp_path / "roll")) == 10
    assert len(decoded) == 3


def test_short_clips_that_were_filmed_both_ways_up_are_not_decoded(tmp_path, monkeypatch):
    """Their dates follow on, as they do when clips are converted about as fast as they play."""
    bounds = np.cumsum([0, *np.arange(2, 5, 0.5)]).tolist()
    for number, (start, end) in enumerate(pairwise(bounds)):
        wide = scene(number)
        paint = (lambda t, wide=wide: np.rot90(wide(t)).copy()) if number == 5 else wide
        touch(record(tmp_path / f"{number}.mp4", paint, start, end), end)
    decoded, read_ends = [], Seams._read_ends
    monkeypatch.setattr(Seams, "_read_ends", lambda s, n: decoded.append(n) or read_ends(s, n))
    assert len(recordings_in(tmp_path)) == 6
    assert not decoded


@pytest.mark.parametrize("share", [0.01, 0.3, 0.55])
def test_a_transport_stream_that_is_cut_short_is_reported(tmp_path, caplog, share):
    whole = record(tmp_path / "whole.mp4", scene(1), 0, 12, options={"crf": "12"})
    paths = split(whole, tmp_path / "card", (0, 4, 8, 12), ".ts")
    assert lengths_in(tmp_path / "card") and not caplog.text
    data = paths[1].read_bytes()
    paths[1].write_bytes(data[: 188 * int(share * len(data) / 188 + 10) + 101])
    assert sum(lengths_in(tmp_path / "card")) >= 8
    assert "part1.ts: could not read" in caplog.text


def test_files_are_named_with_the_folders_that_tell_them_apart():
    paths = [Path(name) for name in ("/a/9/1.ts", "/b/9/1.ts", "/a/8/1.ts", "/a/9/2.ts")]
    names = [Path(name).as_posix() for name in short_names(paths).values()]
    assert names == ["a/9/1.ts", "b/9/1.ts", "8/1.ts", "2.ts"]


def test_other_words_or_another_visitor_make_no_copy(tmp_path):
    for name, sound in [("a", noise), ("b", lambda t: noise(t) * (t % 1 < 0.5))]:
        (tmp_path / "dubbed").mkdir(exist_ok=True)
        write_clock(tmp_path / f"dubbed/{name}.mp4", 3, sounds=[sound])
    record(tmp_path / "yard/a.mp4", yard((0, 3)), 0, 6)
    record(tmp_path / "yard/b.mp4", lambda t: yard((2, 5))(t)[::2, ::2], 0, 6)
    assert lengths_in(tmp_path / "dubbed") == [3, 3]
    assert lengths_in(tmp_path / "yard") == [6, 6]


@pytest.mark.parametrize(("lengths", "count"), [((3, 3, 1), 1), ((3, 3, 3), 3), ((3, 2, 1), 3)])
def test_sound_files_of_one_length_and_a_rest_are_one_recording(tmp_path, lengths, count):
    for number, seconds in enumerate(lengths):
        touch(write_sound(tmp_path / f"{number}.m4a", seconds + number / 100), 0)
    assert len(recordings_in(tmp_path)) == count


@pytest.fixture(scope="module", params=[".mp4", ".mkv", ".ts"])
def whole_and_joined(request, clock_video, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    paths = split(
        clock_video, folder, (0, 3, 4, 9, 20), request.param, keep_stamps=request.param != ".mp4"
    )
    files = map(open_video, paths)
    return open_video(clock_video), join([Segment(v, len(v.index.seconds)) for v in files])


@given(st.sets(st.integers(0, 499), max_size=12))
def test_a_recording_has_the_frames_of_the_whole(whole_and_joined, numbers):
    _, joined = whole_and_joined
    with Reader(joined) as reader:
        frames = list(reader.frames(sorted(numbers)))
    shown = [read_barcode(frame.picture.to_ndarray(format="rgb24")) for frame in frames]
    assert [frame.number for frame in frames] == shown == sorted(numbers)
    first_seconds = joined.index.seconds[0]
    assert np.allclose([frame.seconds - first_seconds for frame in frames], np.divide(shown, 25))


@given(st.floats(1, 10))
def test_a_recordings_sound_has_no_gap(whole_and_joined, start):
    def loudness(video):
        with SoundReader(video, video.source.main_sound) as reader:
            blocks = reader.read(video.index.seconds[0] + start, 96000, 48000, "mono")
            return np.hstack(list(blocks)).reshape(-1, 480).std(axis=1)

    whole, joined = map(loudness, whole_and_joined)
    assert np.allclose(joined, whole, rtol=0.25)


@given(st.floats(0, 19), st.floats(0.01, 20))
def test_a_span_is_shared_out_among_its_files(whole_and_joined, start, seconds):
    _, joined = whole_and_joined
    end = min(start + seconds, joined.index.duration_seconds)
    shares = joined.in_files((start, end))
    assert sum(stop - first for _, (first, stop) in shares) == pytest.approx(end - start, abs=1e-3)
    for (path, (_, stop)), (following, (first, _)) in pairwise(shares):
        assert stop == pytest.approx(open_video(path).index.duration_seconds)
        assert first == pytest.approx(open_video(following).index.seconds[0])

from dataclasses import replace

import av
import footage
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import cutdown
from cutdown.core.errors import CutdownError, UsageError
from cutdown.evaluation.fixed_benchmark import LABELS, Labels, benchmark_fixed, grade
from cutdown.evaluation.fixed_scenes import GeneratedScene, Visit
from cutdown.footage import Traits, kind_of
from cutdown.measure.activity import watching
from cutdown.measure.activity.clock import find_clock
from cutdown.measure.analysis import Analysis
from cutdown.summary.finders import events
from cutdown.summary.finders.request import Request
from cutdown.summary.options import SummaryOptions
from cutdown.summary.settings import SETTINGS
from cutdown.video.opening import open_video
from cutdown.video.reader import Reader

SIZE, RATE = (192, 108), 5


def film(path, distraction, visits, seconds):
    visits = [Visit(*visit) for visit in visits]
    GeneratedScene(distraction, visits, seconds, size=SIZE, rate=RATE).write(path)
    return path, Labels(tuple(visit.span for visit in visits))


def paint(path, seconds, picture, **settings):
    times = footage.steady(seconds, RATE)
    return footage.write(path, times, lambda _, at: np.asarray(picture(at)), rate=RATE, **settings)


def backdrop(seed=0, size=SIZE):
    return Image.fromarray(GeneratedScene("none", [], 1, seed, size).picture(0))


def find(path, budget_seconds=None, **options):
    request = Request(SummaryOptions.parse(**options), budget_seconds)
    return events.find([Analysis(open_video(path))], request)


def is_fixed(path):
    return kind_of(Traits(Analysis(open_video(path)))) == "fixed"


def assert_exact(moments, labels):
    score = grade([moment.whole for moment in moments], labels)
    assert len(moments) == score["whole"] == len(labels.visits)
    assert score["empty_seconds"] <= 5 * len(labels.visits)


@pytest.fixture(scope="module")
def garden(media):
    visits = [("motionless", 0), ("quick", 17), ("small", 24), ("lingering", 35), ("walker", 64)]
    return film(media / "garden.mp4", "none", visits, 69)


def test_each_visit_is_one_whole_event(garden):
    path, labels = garden
    moments = find(path)
    assert_exact(moments, labels)
    for moment, (start, end) in zip(moments, labels.visits, strict=True):
        assert moment.whole[0] <= moment.core[0] < moment.core[1] <= moment.whole[1]
        assert moment.core[0] < end and moment.core[1] > start


def test_without_the_cache_a_video_is_still_watched_only_once(tmp_path, monkeypatch):
    path, _ = film(tmp_path / "a.mp4", "none", [("walker", 26)], 36)
    watched, learn = [], watching.learn_scene
    monkeypatch.setattr(watching, "learn_scene", lambda *seen: watched.append(1) or learn(*seen))
    assert cutdown.summarize(path, cache=False).sources[0].footage == "fixed"
    assert len(watched) == 1


def test_a_short_length_still_shows_every_visit(garden):
    path, labels = garden
    cut = cutdown.summarize(path, length="15s")
    assert cut.sources[0].footage == "fixed"
    assert all(footage.overlap(cut, *visit) > 0.3 for visit in labels.visits)


@pytest.mark.parametrize(
    "distraction",
    ["flicker", "exposure", "lamp", "infrared", "snow", "foliage", "water", "tremble", "clock"],
)
def test_only_the_visitor_is_an_event(distraction, tmp_path):
    path, labels = film(tmp_path / "a.mp4", distraction, [("walker", 26)], 36)
    assert is_fixed(path)
    assert_exact(find(path), labels)


def test_a_clock_without_seconds_is_no_event(tmp_path):
    def picture(seconds):
        image = backdrop()
        text = "12:59" if seconds < 8 else "13:00"
        ImageDraw.Draw(image).text((100, 4), text, "white", ImageFont.load_default(14))
        return image

    assert find(paint(tmp_path / "a.mp4", 16, picture)) == []


def test_a_dip_in_the_light_that_crushes_the_shadows_is_no_event(tmp_path):
    def picture(seconds):
        return backdrop().point(
            lambda level: max(0, level - 70 * np.exp(-((seconds - 9) ** 2) / 3))
        )

    assert find(paint(tmp_path / "a.mp4", 18, picture)) == []


def test_a_visitor_who_fidgets_is_not_taken_for_a_clock(tmp_path):
    def picture(seconds):
        image = backdrop()
        if 8 <= seconds < 20:
            ImageDraw.Draw(image).circle((130 + int(seconds) % 2, 70), 7, "darkred")
        return image

    assert_exact(find(paint(tmp_path / "a.mp4", 30, picture)), Labels(((8, 20),)))


def test_a_stay_is_followed_from_one_chapter_into_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(watching, "_CHAPTER_SECONDS", 14)
    path, labels = film(tmp_path / "a.mp4", "none", [("lingering", 9)], 40)
    assert_exact(find(path), labels)


def test_the_gap_between_two_visits_to_one_perch_is_no_visit(tmp_path):
    empty, occupied = backdrop(), backdrop()
    ImageDraw.Draw(occupied).ellipse((120, 50, 138, 70), "red")
    path = paint(tmp_path / "a.mp4", 34, lambda at: empty if 12 <= at < 22 else occupied)
    assert_exact(find(path), Labels(((0, 12), (22, 34))))


@pytest.mark.parametrize(
    ("times", "places"),
    [((0, 1.5), (-15, 130)), ((12.4, 13.6), (130, 210)),
     ((0, 1.5, 12.4, 13.6), (-15, 130, 130, 210)), ((6, 6.5, 7), (130, 135, 130))],
    ids=["comes", "goes", "comes and goes", "stirs"],
)  # fmt: skip
def test_a_visitor_who_stands_still_through_a_short_clip_is_kept_whole(tmp_path, times, places):
    scene = backdrop()

    def picture(seconds):
        image, x = scene.copy(), np.interp(seconds, times, places)
        ImageDraw.Draw(image).ellipse((x - 10, 35, x + 10, 95), "darkred")
        return image

    moments = find(paint(tmp_path / "a.mp4", 14, picture))
    assert [moment.whole for moment in moments] == [(0, 14)]


@pytest.mark.parametrize("margin_seconds", [0, 1, 10])
def test_a_visitor_who_paces_through_most_of_a_clip_is_not_learned_as_wind(
    tmp_path, margin_seconds
):
    random = np.random.default_rng(0)
    rock = random.integers(60, 190, (54, 96, 1), np.uint8).repeat(2, 0).repeat(2, 1).repeat(3, 2)
    start, end = margin_seconds, margin_seconds + 20

    def picture(seconds):
        image = Image.fromarray(rock)
        if start <= seconds < end:
            ImageDraw.Draw(image).circle((96 + 16 * np.sin(2.4 * seconds), 54), 6, (70, 70, 70))
        return image

    moments = find(paint(tmp_path / "a.mp4", end + margin_seconds, picture))
    assert_exact(moments, Labels(((start, end),)))


def test_what_crosses_the_picture_is_not_taken_for_a_clock():
    seconds = footage.steady(11, RATE)
    pictures = np.zeros((len(seconds), 90, 160, 3), np.uint8)
    for picture, at in zip(pictures, seconds, strict=True):
        picture[40:50, 70:90] = 200 * ((np.arange(20) - round(5 * at)) // 5 % 2)[:, None]
    assert not find_clock(seconds, pictures).any()
    for picture, at in zip(pictures, seconds, strict=True):
        picture[40:50, 70:90] = 200 * (int(at) % 2)
    assert find_clock(seconds, pictures)[40:50, 70:90].all()


def test_a_special_case_is_switched_off_by_its_setting(tmp_path):
    path, _ = film(tmp_path / "a.mp4", "none", [("walker", 1)], 10)
    settings = replace(SETTINGS, events=replace(SETTINGS.events, most_doubtful_seconds=0))
    request = Request(SummaryOptions(), settings=settings)
    ((_, end),) = [moment.whole for moment in events.find([Analysis(open_video(path))], request)]
    assert [moment.whole for moment in find(path)] == [(0, 10)]
    assert end < 8


def test_a_busy_scene_is_kept_or_else_shown_in_several_stretches(tmp_path):
    walkers = [("walker", start) for start in np.arange(-5, 40, 0.5)]
    path, _ = film(tmp_path / "a.mp4", "none", walkers, 40)
    assert [moment.whole for moment in find(path)] == [(0, 40)]
    clips = cutdown.summarize(path, length="15s", footage="fixed").clips
    assert len(clips) > 1
    assert clips[0].start_seconds < 14 and clips[-1].end_seconds > 26


def test_sensitivity_decides_on_a_faint_visitor_without_decoding_again(tmp_path, monkeypatch):
    path, labels = film(tmp_path / "a.mp4", "snow", [("faint", 8)], 20)
    assert grade([moment.whole for moment in find(path, sensitivity="high")], labels)["whole"]
    monkeypatch.setattr(Reader, "frames", None)
    assert find(path, sensitivity="low") == []


@pytest.mark.parametrize("stored", ["upright", "turned", "squeezed"])
def test_a_region_is_in_pixels_as_displayed(stored, tmp_path):
    def picture(seconds):
        image = backdrop()
        for start, left in ((3, 80), (11, 160)):
            if start <= seconds < start + 2:
                ImageDraw.Draw(image).circle((left, 70 + 8 * (seconds - start)), 8, "red")
        if stored == "turned":
            return image.transpose(Image.Transpose.ROTATE_270)
        return image.resize((96, 108)) if stored == "squeezed" else image

    def prepare(stream):
        if stored == "turned":
            stream.set_display_rotation(90)
        if stored == "squeezed":
            stream.codec_context.sample_aspect_ratio = 2

    path = paint(tmp_path / "a.mp4", 16, picture, prepare=prepare)
    assert_exact(find(path, region="130,54,500,500"), Labels(((11, 13),)))
    assert find(path, region="0,0,1,1") == []
    with pytest.raises(UsageError, match=r"outside the picture.*192×108"):
        find(path, region="192,0,10,10")


def test_damage_is_no_event(tmp_path):
    path, labels = film(tmp_path / "a.mp4", "none", [("walker", 22)], 30)
    with av.open(path) as container:
        packet = list(container.demux(video=0))[7 * RATE]
        position, size = packet.pos, packet.size
    with path.open("r+b") as file:
        file.seek(position + size // 2)
        file.write(np.random.default_rng(0).bytes(size // 4))
    assert_exact(find(path), labels)


@pytest.mark.parametrize("seconds", [0.2, 0.4, 1.2])
def test_a_video_of_a_few_frames_has_no_event(seconds, tmp_path):
    assert find(film(tmp_path / "a.mp4", "none", [], seconds)[0]) == []


@given(st.lists(st.floats(0.5, 500), min_size=1, max_size=8), st.floats(0.01, 0.99))
def test_even_shares_spend_the_budget(lengths, fraction):
    budget = fraction * sum(lengths)
    assert np.minimum(lengths, events._even_share(lengths, budget)).sum() == pytest.approx(budget)


def held_steadily():
    scene = backdrop(size=(220, 130))

    def picture(seconds):
        left = 14 + 1.5 * np.sin(0.9 * seconds) + np.sin(2.1 * seconds)
        top = 11 + 1.5 * np.sin(1.3 * seconds + 1)
        return scene.resize(SIZE, Image.Resampling.BILINEAR, (left, top, left + 192, top + 108))

    return picture


def long_shots():
    shots = [backdrop(seed) for seed in (1, 1, 2, 1)]
    return lambda seconds: shots[int(seconds / 10)]


def slides(ground):
    def picture(seconds):
        image, random = ground.copy(), np.random.default_rng(int(seconds / 5))
        text = "\n".join("".join(random.choice(list("abcdefgh "), 16)) for _ in range(3))
        ImageDraw.Draw(image).text((70, 20), text, "black", ImageFont.load_default(13))
        return image

    return picture


@pytest.mark.parametrize(
    "make",
    [
        held_steadily,
        long_shots,
        lambda: slides(Image.new("RGB", SIZE, "white")),
        lambda: slides(backdrop()),
        lambda: lambda seconds: Image.new("RGB", SIZE, "navy"),
    ],
    ids=["handheld", "edited", "slides", "patterned slides", "blank"],
)
def test_other_footage_is_not_a_fixed_camera(make, tmp_path):
    assert not is_fixed(paint(tmp_path / "a.mp4", 40, make()))


def test_real_cameras_are_told_from_hands(shared):
    assert all(map(is_fixed, [*(shared / "fixed").iterdir(), shared / "videos" / "car_park.mp4"]))
    assert not any(map(is_fixed, (shared / "handheld").iterdir()))


def test_the_labelled_visits_are_kept_whole_and_nothing_else(shared):
    for name, labels in LABELS.items():
        score = grade([moment.whole for moment in find(shared / "fixed" / name)], labels)
        assert (name, score["whole"], score["false"]) == (name, len(labels.visits), 0)


def test_grading_counts_clipped_visits_and_false_events():
    labels = Labels(((10, 20), (30, 40)), unlabelled=((0, 5),))
    score = grade([(1, 4), (9, 21), (31, 40), (50, 53)], labels)
    assert score == {"whole": 1, "visits": 2, "false": 1, "empty_seconds": 5}


def test_the_benchmark_names_the_video_that_it_lacks(tmp_path):
    with pytest.raises(CutdownError, match=r"feeder\.mp4"):
        benchmark_fixed(tmp_path)


def test_a_few_passers_by_are_all_kept_though_they_fill_a_short_video(shared):
    clips = cutdown.summarize(shared / "fixed" / "pedestrians.mp4").clips
    for start, end in ((10.5, 23.5), (28, 35)):
        assert any(clip.start_seconds <= start and end <= clip.end_seconds for clip in clips)

"""Starting from footage, and choosing again, as the server does them."""

import json
import shutil
from dataclasses import replace

import pytest
from footage import overlap, scene, write_scenes, write_sound
from pictures import view, write_photo

import cutdown
from cutdown import Clip, Cut, CutdownError, Event
from cutdown.core.cut import MadeBy
from cutdown.server.choices import Choices, options_for
from cutdown.server.project import Project

SAID = ["Ice melts in spring.", "Rivers then rise fast.", "Towns build high walls.", "Most hold."]


@pytest.fixture(scope="module")
def clips(media):
    return [write_scenes(media / f"day{n}.mp4", [(scene(20 + n), 6)]) for n in range(3)]


@pytest.fixture
def folder(clips, tmp_path):
    (tmp_path / "day").mkdir()
    for clip in clips[:2]:
        shutil.copy(clip, tmp_path / "day")
    return tmp_path / "day"


def begun(*given, **choices):
    project = Project(list(given), None)
    return project, project.begin(Choices(**choices))


def again(project, cut=None, **choices):
    document = project.document
    data = (cut or document.cut).to_dict(document.folder)
    return project.choose_again(document, data, Choices(**choices))


def test_the_first_cut_is_the_commands_own_and_is_opened_the_next_time(trip):
    _, (document, is_new) = begun(trip)
    assert (document.path.name, is_new) == ("trip.summary.json", True)
    assert document.cut.clips == cutdown.summarize(trip).clips
    assert document.cut.is_untouched

    renamed = document.path.rename(trip.with_name("for Ann.json"))
    _, (document, is_new) = begun(trip)
    assert (document.path, is_new) == (renamed, False)


def test_a_file_that_is_not_this_footages_cut_is_never_opened_or_replaced(folder, clips):
    first, second = sorted(folder.iterdir())
    usual = first.with_suffix(".summary.json")
    usual.write_text("{ someone's notes")
    assert begun(first)[1].document.path.name == "day0.summary-2.json"
    assert begun(first, second)[1].document.path.name == "day0.summary-3.json"
    assert begun(first)[1].document.path.name == "day0.summary-2.json"
    shutil.copy(clips[2], first)
    assert begun(first)[1].document.path.name == "day0.summary-4.json"
    assert usual.read_text() == "{ someone's notes"


def test_a_folder_that_has_grown_opens_its_cut_and_the_next_choice_sees_all(folder, clips, caplog):
    path = begun(folder)[1].document.path
    shutil.copy(clips[2], folder)
    project, (document, is_new) = begun(folder)
    assert (document.path, is_new) == (path, False)
    assert "lacks 1 newer file, such as day2.mp4" in caplog.text
    assert len(again(project, length="9s").sources) == 3


def test_bad_footage_is_named(tmp_path):
    with pytest.raises(CutdownError, match=r"typo\.mp4: no such file"):
        Project([tmp_path / "typo.mp4"], None)
    with pytest.raises(CutdownError, match="no videos or photos found"):
        begun(tmp_path)
    (tmp_path / "bad.mp4").write_text("not a video")
    with pytest.raises(CutdownError, match=r"bad\.mp4: "):
        begun(tmp_path)
    assert not list(tmp_path.parent.glob(f"{tmp_path.name}.*"))


def test_a_new_length_keeps_the_users_clips_and_the_finishing(trip):
    project, (document, _) = begun(trip, length="10s")
    cut = document.cut
    dropped, trimmed, *rest = cut.clips
    trimmed = replace(trimmed, end_seconds=trimmed.start_seconds + 1, label="dog", pinned=True)
    cut = replace(cut, clips=[trimmed, *rest], dropped_clips=[dropped], aspect="1:1")
    cut.finishing.title, cut.unknown = "Our trip", {"mine": 1}

    for seconds in (20, 5):
        new = again(project, cut, length=f"{seconds}s")
        assert 0.7 * seconds < new.duration_seconds <= seconds
        assert trimmed in new.clips
        assert not overlap(new, dropped.start_seconds, dropped.end_seconds)
        assert (new.finishing.title, new.aspect, new.unknown) == ("Our trip", "1:1", {"mine": 1})
        assert new.made_by.options == {"length": {"seconds": seconds}}
        assert not new.is_untouched
    assert again(project, cut, length="0.9s").clips == [trimmed]


def test_a_commands_cut_is_chosen_again_with_its_options(trip):
    music = write_sound(trip.with_name("song.m4a"), 6)
    options = {"keep": "12-14", "skip": f"{trip}@20-40", "footage": "edited"}
    (done,) = cutdown.process(
        "summarize", trip, length="6s", music=music, title="Trip", video=False, **options
    )
    new = again(Project([done.job.results.cut], None), length="12s")
    assert (overlap(new, 12, 14), overlap(new, 20, 40)) == (pytest.approx(2), 0)
    assert new.duration_seconds > 9
    assert (new.finishing.title, new.finishing.music.source) == ("Trip", music)
    assert new.made_by.options == done.cut.made_by.options | {"length": {"seconds": 12}}


def test_earlier_options_give_way_to_a_new_choice_that_they_clash_with(caplog):
    def options(recorded, **choices):
        return options_for(Choices(**choices), Cut([], made_by=MadeBy("summarize", recorded)))

    caplog.set_level("INFO")
    talk = {"footage": "talk", "language": "de", "max_pause": 0.4, "length": None}
    assert options(talk).chosen == talk
    assert options(talk, max_pause="").chosen == {"footage": "talk", "language": "de"}
    assert options(talk, kind="fixed").chosen == {"footage": "fixed"}
    assert "`language` is set aside" in caplog.text
    watched = {"region": [0, 0, 9, 9], "length": {"share": 0.07}}
    assert set(options(watched, about=["a fox"]).chosen) == {"about", "length"}
    assert options(watched).length.share == 0.07
    with pytest.raises(CutdownError, match="neither a share"):
        options(watched, length="short")


def test_the_length_outlasts_a_change_to_or_from_tennis():
    def length(command, recorded, **choices):
        cut = Cut([], made_by=MadeBy(command, recorded))
        return options_for(Choices(**choices), cut).length

    twenty = {"length": {"seconds": 20}}
    assert length("spot", twenty | {"rallies": True}, kind="handheld").seconds == 20
    assert length("spot", twenty, kind="auto", length="5s").seconds == 5
    assert length("summarize", twenty | {"region": [0, 0, 9, 9]}, kind="tennis").seconds == 20
    assert length("summarize", {"length": None}, kind="tennis") is None
    assert length("spot", {}, kind="auto") == options_for(Choices()).length


def test_named_subtitles_are_found_again_and_a_correction_reaches_new_clips(trip, tmp_path):
    cues = [f"00:00:{9 * n},000 --> 00:00:{9 * n + 4},000\n{text}\n" for n, text in enumerate(SAID)]
    words = tmp_path / "words.srt"
    words.write_text("\n".join(cues))
    (done,) = cutdown.process("summarize", trip, length="6s", subtitles=words, video=False)
    project = Project([done.job.results.cut], None)
    cut = project.document.cut
    cut.transcript[1].text = "Streams then rise fast."
    assert "Streams then" in " ".join(clip.text for clip in again(project, length="30s").clips)
    words.unlink()
    with pytest.raises(CutdownError, match=r"words\.srt: this cut was made with it"):
        again(project, length="20s")


def test_a_reel_is_chosen_again_from_its_corrected_strokes(trip, tmp_path):
    strokes = [Event(trip, "forehand", n / 40, n, n - 1, n + 1) for n in range(5, 40, 5)]
    strokes[-1].label = "lob"
    own = Clip(trip, 4.4, 5.6, 0.1, "forehand", pinned=True)
    reel = Cut(
        [own],
        events=strokes,
        dropped_clips=[Clip(trip, 29, 31)],
        made_by=MadeBy("spot", {"model": {"name": "gone.onnx", "sha256": "0"}}),
    )
    project = Project([reel.save(tmp_path / "reel.json")], None)
    new = again(project, length="5.5s")
    assert new.clips[0] == own
    assert [(round(clip.start_seconds), clip.label) for clip in new.clips[1:]] == [
        (24, "forehand"),
        (34, "lob"),
    ]
    assert (new.events, "model" in new.made_by.options) == (strokes, True)
    assert len(again(project, length="").clips) == 6


def test_photos_come_and_go_but_a_pinned_one_stays(folder):
    for number in range(3):
        write_photo(folder / f"{number}.jpg", view(number), 10 * number)
    project, (document, _) = begun(folder)
    assert (project.photo_count, len(document.cut.sources)) == (3, 2)
    cut = again(project, photos=True, length="20s")
    photo = next(clip for clip in cut.clips if clip.source.suffix == ".jpg")
    photo.pinned, photo.end_seconds = True, 2
    cut.dropped_clips = [Clip(photo.source, 2, 3)]
    assert photo in again(project, cut, length="8s").clips
    without = again(project, cut, photos=False, length="8s")
    assert [clip for clip in without.clips if clip.source.suffix == ".jpg"] == [photo]
    assert (len(without.sources), without.duration_seconds <= 8) == (3, True)
    document.save(without.to_dict(document.folder), document.read()[1], overwrite=False)


def test_photos_leave_the_videos_in_their_order(tmp_path):
    """One video has no date, so they go by name. Beside photos, the others would go by date."""
    dates = [{"creation_time": f"2024-05-01T{hour}:00:00Z"} for hour in (15, 12)]
    (day := tmp_path / "day").mkdir()
    videos = [
        write_scenes(day / f"{name}.mp4", [(scene(20 + number), 4)], tags=tags)
        for number, (name, tags) in enumerate(zip("abc", [*dates, {}], strict=True))
    ]
    write_photo(day / "d.jpg", view(0), 0)
    project, (document, _) = begun(day, length="11s")
    cut = document.cut
    for photos in (True, False):
        cut = again(project, cut, photos=photos, length="14s")
        for entries in (cut.clips, cut.sources):
            assert [*{own.source: 0 for own in entries if own.source in videos}] == videos


def test_a_folder_of_photos_alone_is_chosen_from_with_what_it_was_told_to_keep(tmp_path):
    (tmp_path / "day").mkdir()
    photos = [tmp_path / "day" / f"{number}.jpg" for number in range(5)]
    for number, path in enumerate(photos):
        write_photo(path, view(number), 10 * number)
    assert begun(tmp_path / "day")[1].document.cut.clips
    options = {"keep": str(photos[4]), "skip": "0.jpg", "length": "4s", "force": True}
    cutdown.process("summarize", tmp_path / "day", join=True, photos=True, video=False, **options)
    new = again(begun(tmp_path / "day")[0], length="9s")
    shown = [clip.source for clip in new.clips]
    assert (len(shown), photos[4] in shown, photos[0] in shown) == (3, True, False)


def test_choosing_again_reads_no_file_that_the_server_was_not_given(folder, tmp_path):
    first, second = sorted(folder.iterdir())
    project, (document, _) = begun(first)
    song = write_sound(tmp_path / "song.m4a", 1)
    data = json.loads(document.path.read_text())
    stranger = {"source": second.name, "start_seconds": 0, "end_seconds": 1}
    for change in ({"clips": [stranger]}, {"finishing": {"music": {"source": str(song)}}}):
        with pytest.raises(CutdownError, match="is not"):
            project.choose_again(document, data | change, Choices())
    assert again(project, length="3s").source_paths() == [first]

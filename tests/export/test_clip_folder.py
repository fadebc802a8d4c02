"""A folder of clips follows its cut, and never loses what a person put there."""

import shutil

import pytest
from footage import numbers_of

from cutdown import Clip, Cut, CutdownError, Event


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.glob("*/*"))


def labelled(source, *labels):
    return Cut([Clip(source, at, at + 1, label=label) for at, label in enumerate(labels) if label])


def test_relabelled_and_dropped_clips_leave_no_old_copy(clock_video, tmp_path):
    labelled(clock_video, "lob", "serve", "serve").render(clips=tmp_path)
    labelled(clock_video, "smash", None, "serve").render(clips=tmp_path)
    assert listing(tmp_path) == ["serve/clock-0002.mp4", "smash/clock-0001.mp4"]
    assert numbers_of(tmp_path / "serve/clock-0002.mp4")[0] == 50
    assert not (tmp_path / "lob").exists()


def test_a_cut_saved_under_a_new_name_replaces_only_the_moments_that_it_has(clock_video, tmp_path):
    for name, labels in (("first", ["lob", "serve"]), ("corrected", ["smash"])):
        path = labelled(clock_video, *labels).save(tmp_path / f"{name}.json")
        Cut.load(path).render(clips=tmp_path / "clips")
    assert listing(tmp_path / "clips") == ["serve/clock-0002.mp4", "smash/clock-0001.mp4"]


def test_what_a_person_made_or_changed_is_kept(clock_video, scenes_video, tmp_path, caplog):
    labelled(scenes_video, "lob").render(clips=tmp_path)
    changed, _ = labelled(clock_video, "lob", "lob").render(clips=tmp_path)
    shutil.copy(changed, tmp_path / "lob/mine.mp4")
    changed.write_bytes(changed.read_bytes() + b"\0")
    with pytest.raises(CutdownError, match="already exists"):
        labelled(clock_video, "lob").render(clips=tmp_path)
    labelled(clock_video, "smash").render(clips=tmp_path, force=True)
    assert listing(tmp_path) == [
        "lob/clock-0001.mp4",
        "lob/mine.mp4",
        "lob/scenes-0001.mp4",
        "smash/clock-0001.mp4",
    ]
    assert "clock-0001.mp4: may be an old copy" in caplog.text


def test_an_empty_cut_removes_nothing(clock_video, tmp_path):
    labelled(clock_video, "lob").render(clips=tmp_path)
    assert Cut([]).render(clips=tmp_path) == []
    assert listing(tmp_path) == ["lob/clock-0001.mp4"]


def test_clips_take_handles(clock_video, tmp_path):
    (path,) = Cut([Clip(clock_video, 3, 4)]).render(clips=tmp_path, handles=1)
    assert numbers_of(path) == list(range(50, 125))


def test_a_clip_with_no_label_is_named_after_the_events_in_it(clock_video, tmp_path):
    strokes = {1.2: "serve", 1.6: "backhand", 2.5: "smash"} | {5 + n / 10: "lob" for n in range(8)}
    events = [Event(clock_video, label, 1, at, at - 0.2, at + 0.2) for at, label in strokes.items()]
    clips = [Clip(clock_video, start, start + 1) for start in (1, 2, 5, 8)]
    Cut(clips, events=events).render(clips=tmp_path, handles=1)
    assert listing(tmp_path) == [
        "rally/clock-0001-serve-backhand.mp4",
        "rally/clock-0003-lob-lob-lob-lob-lob-lob-and-2-more.mp4",
        "smash/clock-0002.mp4",
        "unlabelled/clock-0004.mp4",
    ]


def test_long_labels_never_make_a_name_too_long(clock_video, tmp_path):
    events = [Event(clock_video, "正手" * 30, 1, at, 1, 2) for at in (1.2, 1.4, 1.6)]
    (path,) = Cut([Clip(clock_video, 1, 2)], events=events).render(clips=tmp_path)
    assert path.name == f"clock-0001-{'正手' * 30}-and-2-more.mp4"

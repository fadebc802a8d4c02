"""Each pair of options works, or is refused before any work."""

import shutil
from itertools import combinations
from pathlib import Path

import av
import numpy as np
import pytest
from footage import noise, scene, steady, write
from pictures import view, write_photo
from tunes import write_tune
from voices import SCRIPT, speak

import cutdown
from cutdown.core import clashes
from cutdown.export.writers import SUFFIXES
from cutdown.models.runtime import SHIPPED
from cutdown.speech import transcript
from cutdown.speech.heard import Heard
from cutdown.summary.finders import about, events, highlights, rs_sum
from cutdown.summary.finders.about import speech
from cutdown.summary.options import SummaryOptions
from cutdown.summary.tight import slips, tightening

CHOICES = [
    {"about": "the ocean"},
    {"method": "rs-sum"},
    {"model": SHIPPED / "rs-sum.onnx"},
    *({"footage": kind} for kind in ("handheld", "edited", "fixed", "talk")),
    {"region": "0,0,96,128"},
    {"sensitivity": "high"},
    {"subtitles": "words.srt"},
    {"language": "de"},
    {"speech_model": "tiny"},
    {"vocabulary": "Rails"},
    {"sound_track": 2},
    {"max_pause": "0.3s"},
    {"drop_fillers": True},
    {"length": "5s"},
    {"keep": "1-2"},
    {"skip": "3-9"},
    {"music": "tune.wav"},
    {"photos": True},
]
PAIRS = [first | second for first, second in combinations(CHOICES, 2) if not first.keys() & second]
FORMS = {
    "height": 64,
    "aspect": "1:1",
    "captions": "none",
    "burn_labels": True,
    "keep_location": True,
    "handles": "1s",
    "title": "Rome",
}


def test_every_option_of_a_summary_is_walked():
    assert {name for choice in CHOICES for name in choice} == set(vars(SummaryOptions()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Two moving shots, spoken over on the second track, and subtitles that lie apart."""
    folder = tmp_path_factory.mktemp("pairs")
    voice, spans = speak(SCRIPT[2:5], [0.8] * 3)
    write(
        folder / "v.mp4",
        steady(14),
        lambda _, seconds: scene(int(seconds // 7))(seconds),
        sounds=[noise, voice],
    )
    cues = [f"0:00:{start:.3f} --> 0:00:{end:.3f}\n{SCRIPT[2]}" for start, end in spans[:1]]
    (folder / "words.srt").write_text("\n\n".join(cues))
    write_tune(folder / "tune.wav", 0.5, 8)
    write_photo(folder / "photo.jpg", view(1), 1)
    return folder


@pytest.fixture
def reached(monkeypatch):
    """The options whose values came to where they act. The large models are stood in for."""
    names = set()

    def watch(owner, name, note):
        function = getattr(owner, name)

        def watched(*arguments, **keywords):
            names.update(option for option, acts in note(*arguments).items() if acts)
            return function(*arguments, **keywords)

        monkeypatch.setattr(owner, name, watched)

    def search(analysis, request):
        names.update(["about", "sensitivity"])
        return []

    def search_speech(analysis, request):
        transcript.transcript_of(analysis, request.options.listening)
        return search(analysis, request)

    def hear(analysis, feeds, listening):
        values = {"language": "de", "speech_model": "tiny", "vocabulary": "Rails"}
        names.update(name for name, value in values.items() if getattr(listening, name) == value)
        return Heard([], list(feeds), None)

    monkeypatch.setattr(about, "find_matches", search)
    monkeypatch.setattr(about, "find_mentions", search_speech)
    monkeypatch.setattr(transcript, "hear", hear)
    monkeypatch.setattr(speech.talk, "_embed", lambda _, texts: np.eye(len(texts), 384, dtype="f4"))
    monkeypatch.setattr(slips, "find_fillers", lambda *_: names.add("drop_fillers") or [])
    watch(tightening, "removed_from", lambda *given: {"max_pause": given[2].kept_seconds == 0.3})
    watch(rs_sum, "surprise_scores", lambda *_: {"method": True, "model": True})
    watch(highlights, "surprise_scores", lambda *_: {"model": True})
    watch(events, "_activity_of", lambda _, region: {"region": region})
    watch(events, "_visits", lambda _, level, *__: {"sensitivity": level == "high"})
    watch(transcript, "timed_words", lambda *_: {"subtitles": True, "language": True})
    return names


def shown_by(cut, options):
    """The options whose effect can be read from the cut."""
    (source,) = [info for info in cut.sources if info.footage != "photo"]
    clips = [clip for clip in cut.clips if clip.source == source.source]
    spans = [(clip.start_seconds, clip.end_seconds) for clip in clips]
    effects = {
        "footage": "about" in options or source.footage == options.get("footage"),
        "sound_track": source.sound_tracks == [2],
        "music": cut.finishing.music,
        "photos": len(cut.sources) == 2,
        "length": cut.duration_seconds <= 5,
        "keep": any(start <= 1 and end >= 2 for start, end in spans),
        "skip": all(end <= 3 or start >= 9 for start, end in spans),
    }
    return {name for name, holds in effects.items() if holds}


@pytest.mark.parametrize("options", PAIRS, ids=lambda options: " ".join(map(str, options.items())))
def test_a_pair_is_refused_or_both_act(options, folder, reached, monkeypatch, caplog):
    monkeypatch.chdir(folder)
    if clashes.find_clash(options):
        with pytest.raises(cutdown.UsageError, match="cannot be used with") as refusal:
            cutdown.summarize("no such video.mp4", **options)
        assert all(f"`{name}" in str(refusal.value) for name in options)
        return
    cut = cutdown.summarize(["v.mp4", "photo.jpg"] if "photos" in options else "v.mp4", **options)
    idle = options.keys() - reached - shown_by(cut, options)
    # What the footage is taken for may leave an option nothing to do, but never without a word.
    assert all(f"`{name}` has no effect" in caplog.text for name in idle)
    if options.keys() & {"footage", "method", "region", "subtitles"}:
        assert not idle


def contents(path):
    if path.suffix not in (".mp4", ".mov", ".mkv", ".m4a", ".mp3", ".wav"):
        return path.read_bytes()
    with av.open(str(path)) as container:
        packets = [bytes(packet) for packet in container.demux()]
        return packets, {name.lower() for name in container.metadata}


@pytest.fixture(scope="module")
def cut(tmp_path_factory):
    video = tmp_path_factory.mktemp("forms") / "v.mp4"
    tags = {"location": "+48.8577+002.2950/"}
    write(video, steady(4), lambda _, seconds: scene(1)(seconds), sounds=[noise], tags=tags)
    return cutdown.Cut([cutdown.Clip(video, 1, 2, label="A label", text="Some words.")])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_shape_that_a_cut_remembers_clashes_with_no_output(cut, suffix, tmp_path):
    shaped = cutdown.Cut(cut.clips, aspect="1:1")
    (written,) = shaped.render(tmp_path / f"cut{suffix}")
    assert written.stat().st_size


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_each_form_of_an_output_changes_it_or_is_refused(cut, suffix, tmp_path, caplog):
    output = tmp_path / f"cut{suffix}"

    def result(**options):
        caplog.clear()
        cut.render(output, **options)
        return contents(output), caplog.messages

    plain = result()
    for name, value in FORMS.items():
        output.unlink(missing_ok=True)
        if clashes.find_clash({name: value, "output": output.suffix}):
            with pytest.raises(cutdown.UsageError, match=f"`{name}.* cannot be used with"):
                cut.render(output, **{name: value})
            assert not output.exists()
        else:
            assert result(**{name: value}) != plain, name


@pytest.mark.parametrize(
    "options",
    [
        {"video": False, "height": 64},
        {"video": False, "captions": "burn"},
        {"output": "a.mp3", "aspect": "1:1"},
        {"output": "a.mp4", "out_dir": "out"},
        {"ray": "local", "jobs": 2},
    ],
)
def test_a_command_refuses_what_it_would_not_use(options, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(folder / "v.mp4", tmp_path)
    with pytest.raises(cutdown.UsageError, match="cannot be used with"):
        cutdown.process("summarize", "v.mp4", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["v.mp4"]


@pytest.mark.parametrize(
    "options",
    [
        {"features": "pose", "backbone": "inception"},
        {"features": "appearance", "left_handed": True},
        {"preset": "paper", "marked": "marks.csv"},
    ],
)
def test_training_refuses_what_it_would_not_use(options, tmp_path):
    with pytest.raises(cutdown.UsageError, match="cannot be used with"):
        cutdown.train(tmp_path / "no clips", tmp_path / "model.onnx", **options)


def test_the_manual_lists_every_clash():
    manual = (Path(__file__).parents[2] / "docs" / "options.md").read_text(encoding="utf-8")
    assert all(clash.reason in manual.lower().replace("ray", "Ray") for clash in clashes.CLASHES)

import logging
import shutil
import wave

import numpy as np
import pytest
from footage import (
    SAMPLE_RATE,
    flat,
    noise,
    numbers_of,
    overlap,
    sound_of,
    steady,
    was_copied,
    write,
)
from tunes import HUM_HERTZ, RATE, cut_times, misses, write_tune, write_wave
from voices import SCRIPT, speak

import cutdown
from cutdown import Clip, Cut, CutdownError, Event, UsageError
from cutdown.core.spanset import SpanSet
from cutdown.finish.music.track import read_track

BEAT = 0.55


@pytest.fixture(scope="module")
def tune(media):
    return write_tune(media / "tune.wav", BEAT)


def hum(samples, seconds):
    """The level of the tunes' steady tone in the tenth of a second round a time, in decibels."""
    part = samples[round((seconds - 0.05) * SAMPLE_RATE) :][: SAMPLE_RATE // 10]
    tone = np.exp(2j * np.pi * HUM_HERTZ * np.arange(len(part)) / SAMPLE_RATE)
    return 20 * np.log10(abs(np.mean(part * tone)) + 1e-9)


@pytest.mark.parametrize("beat_seconds", [0.37, 0.5, 0.8, 1.0])
def test_the_beats_of_a_drum_are_found(beat_seconds, tmp_path):
    track = read_track(write_tune(tmp_path / "drum.wav", beat_seconds, 20))
    assert track.beat_seconds == pytest.approx(beat_seconds, abs=0.011)
    assert misses(track.measures.beats, beat_seconds).max() < 0.025


@pytest.mark.parametrize("kind", ["hiss", "chord", "swell"])
def test_a_track_without_a_beat_is_laid_under_the_cut_as_it_is(kind, clock_video, tmp_path, caplog):
    times = np.arange(12 * RATE) / RATE
    chord = sum(np.sin(2 * np.pi * hertz * times) for hertz in (220, 277.2, 329.6)) / 6
    hiss = np.random.default_rng(0).normal(0, 0.1, len(times))
    sounds = {"hiss": hiss, "chord": chord, "swell": chord * (1.2 + np.sin(times)) / 2}
    cut = Cut([Clip(clock_video, 1, 3.2), Clip(clock_video, 8, 10.4)])
    with caplog.at_level(logging.INFO):
        finished = cut.finished(music=write_wave(tmp_path / "pad.wav", sounds[kind]))
    assert finished.clips == cut.clips and finished.finishing.music
    assert "no clear beat" in caplog.text


def test_a_summary_is_cut_on_the_beats_within_its_length_and_is_repeated_from_its_file(
    trip, tune, run
):
    result = run("summarize", trip, "--length", "16s", "--music", tune, "--keep", "21-23")
    assert result.returncode == 0, result.stderr
    cut = Cut.load(trip.with_suffix(".summary.json"))
    assert len(cut.clips) > 3 and misses(cut_times(cut), BEAT).max() < 0.045
    assert 13 < cut.duration_seconds <= 16
    assert any(clip.start_seconds <= 21 and clip.end_seconds >= 23 for clip in cut.clips)
    slivers = [part for c in cut.clips for part in (-c.start_seconds % 5, c.end_seconds % 5)]
    assert not [seconds for seconds in slivers if 0.01 < seconds < 0.99]
    (again,) = cut.render(trip.with_name("again.mp4"))
    assert np.array_equal(sound_of(again), sound_of(trip.with_suffix(".summary.mp4")))


def test_slower_music_gets_longer_clips(scenes_video, tmp_path):
    def usual_seconds(beat_seconds):
        music = write_tune(tmp_path / f"{beat_seconds}.wav", beat_seconds)
        cut = cutdown.summarize(scenes_video, length="16s", music=music)
        return np.median([clip.duration_seconds for clip in cut.clips])

    assert usual_seconds(0.9) > 1.3 * usual_seconds(0.4)


def test_clips_whose_point_is_unknown_only_grow_and_are_still_copied(clock_video, tune, tmp_path):
    cut = Cut([Clip(clock_video, start, start + 2.2) for start in (1, 7, 14)])
    finished = cut.finished(music=tune)
    assert cut.finishing.music is None
    for before, after in zip(cut.clips, finished.clips, strict=True):
        assert after.start_seconds <= before.start_seconds
        assert after.end_seconds >= before.end_seconds
    (output,) = finished.render(tmp_path / "film.mp4")
    assert was_copied(output, clock_video)
    jumps = np.flatnonzero(np.diff(numbers_of(output)) != 1) + 1
    assert len(jumps) == 2 and misses(jumps / 25, BEAT).max() < 0.055


def test_an_action_stays_whole_and_a_pinned_clip_stays_as_it_is(clock_video, tune):
    clips = [Clip(clock_video, 1, 4), Clip(clock_video, 7, 9.12, pinned=True)]
    clips.append(Clip(clock_video, 13, 16))
    cut = Cut(clips, events=[Event(clock_video, "serve", 0.9, 2, 1.1, 3.9)])
    first, pinned, _ = cut.finished(music=tune).clips
    assert first.start_seconds <= 1.1 and first.end_seconds >= 3.9
    assert pinned == clips[1]


def test_a_short_track_repeats_on_the_beat_over_silent_footage_and_fades_out(tmp_path):
    video = write(tmp_path / "silent.mp4", steady(16), lambda _, seconds: flat(90)(seconds))
    music = write_tune(tmp_path / "short.wav", BEAT, seconds=5.37)
    (output,) = Cut([Clip(video, 0, 16)]).render(tmp_path / "film.mp4", music=music)
    samples = sound_of(output)
    samples = np.interp(
        np.arange(0, 16, 1 / SAMPLE_RATE), np.linspace(0, 16, len(samples)), samples
    )
    sizes = np.abs(samples[: 14 * SAMPLE_RATE]).reshape(-1, SAMPLE_RATE // 100).max(axis=1)
    drums = np.flatnonzero(np.diff(sizes) > sizes.max() / 3) / 100
    assert drums.max() > 13 and misses(drums, BEAT).max() < 0.045
    last, full = (np.std(samples[round(at * SAMPLE_RATE) :][:2400]) for at in (15.9, 13.25))
    assert last < full / 8


def test_the_music_dips_under_speech_and_under_a_laugh(tune, tmp_path):
    voice, ((start, end),) = speak(SCRIPT[:1], [3])

    def sound(seconds):
        is_laugh = (np.abs(seconds - end - 4) < 0.8) & (seconds % 0.2 < 0.12)
        return voice(seconds) + is_laugh * 0.2 * np.sin(2 * np.pi * 900 * seconds)

    length = round(end + 11)
    video = write(tmp_path / "v.mp4", steady(length), lambda *_: flat(90)(0), sounds=[sound])
    (output,) = Cut([Clip(video, 0, length)]).render(tmp_path / "film.mp4", music=tune)
    samples = sound_of(output)
    alone = hum(samples, end + 7.5)
    under_speech = np.median([hum(samples, at) for at in np.linspace(start + 0.3, end - 0.3, 9)])
    assert alone - under_speech > 10
    assert alone - hum(samples, end + 4) > 10
    assert hum(samples, end + 2) == pytest.approx(alone, abs=1.5)


def test_a_talk_keeps_its_sentences_whole_and_the_music_dips_under_them(tune, tmp_path):
    voice, spans = speak(SCRIPT[:4], [1.5] * 4)
    seconds = spans[-1][1] + 2
    video = write(tmp_path / "talk.mp4", steady(seconds), lambda *_: flat(90)(0), sounds=[voice])
    said = [cutdown.Sentence(video, *span, text) for span, text in zip(spans, SCRIPT, strict=False)]
    clips = [Clip(video, own.start_seconds, own.end_seconds + 0.1) for own in said[1::2]]
    cut = Cut(clips, transcript=said).finished(music=tune)
    assert misses(cut_times(cut), BEAT).max() < 0.045
    for clip in cut.clips:
        heard = [own for own in said if overlap(Cut([clip]), own.start_seconds, own.end_seconds)]
        (sentence,) = heard
        assert clip.start_seconds <= sentence.start_seconds + 0.04
        assert clip.end_seconds >= sentence.end_seconds
    voices = SpanSet((own.start_seconds - 0.001, own.end_seconds + 0.001) for own in cut.voices)
    assert not any(voices.outside(span) for span in spans)


def test_a_long_silence_before_the_music_is_passed_over(clock_video, tmp_path):
    with wave.open(str(write_tune(tmp_path / "tune.wav", BEAT, 6, first=0))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    music = write_wave(tmp_path / "late.wav", np.concatenate([np.zeros(9 * RATE), samples]))
    cut = Cut([Clip(clock_video, start, start + 2.2) for start in (1, 6, 11, 16)])
    cut = cut.finished(music=music)
    late = 9 - cut.finishing.music.start_seconds
    assert 0 <= late < 0.06 and misses(cut_times(cut), BEAT, first=late).max() < 0.055
    (output,) = cut.render(tmp_path / "film.mp4")
    levels = [hum(sound_of(output), seconds) for seconds in (0.3, 3, 6.5)]
    assert min(levels) > -50


def test_loud_music_over_loud_footage_does_not_clip(tune, tmp_path):
    video = write(
        tmp_path / "v.mp4", steady(4), lambda *_: flat(90)(0), sounds=[lambda t: 3 * noise(t)]
    )
    cut = Cut([Clip(video, 0, 4)], voices=[cutdown.Voice(video, 0, 4)])
    cut.finishing.music = cutdown.Music(tune, gain_db=20)
    (output,) = cut.render(tmp_path / "film.wav")
    with wave.open(str(output)) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert 0.9 < np.abs(samples / 32768).max() < 0.96


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_text("lyrics"), "song.wav"),
        (lambda path: write_wave(path, np.zeros(3 * RATE)), "is silent"),
        (lambda path: write_wave(path, np.ones(RATE // 4) / 4), "must last from"),
    ],
)
def test_bad_music_is_refused_before_any_work(make, cause, trip, tmp_path):
    make(tmp_path / "song.wav")
    stages = []
    with pytest.raises(CutdownError, match=cause) as refusal:
        cutdown.process("summarize", trip, music=tmp_path / "song.wav", progress=stages.append)
    assert "`music`" in str(refusal.value) and "song.wav" in str(refusal.value)
    assert not stages and not list(tmp_path.glob("*.summary.*"))


def test_music_is_an_input_that_is_never_replaced_and_is_found_when_moved(trip, tune, tmp_path):
    music = shutil.copy(tune, tmp_path / "song.wav")
    cut = Cut([Clip(trip, 1, 4)]).finished(music=music)
    with pytest.raises(CutdownError, match="input"):
        cut.render(music, force=True)
    with pytest.raises(CutdownError, match="input"):
        cut.render(music, music=tune, force=True)
    (tmp_path / "elsewhere").mkdir()
    shutil.move(music, tmp_path / "elsewhere" / "renamed.wav")
    with pytest.raises(CutdownError, match=r"song\.wav: no such file"):
        cut.render(tmp_path / "film.mp4")
    assert cut.render(tmp_path / "film.mp4", sources=tmp_path)


def test_other_music_makes_a_finished_job_another_one(trip, tune, tmp_path):
    cutdown.process("summarize", [trip], length="6s", music=tune, video=False)
    other = write_tune(tmp_path / "other.wav", 0.4, 8)
    with pytest.raises(CutdownError, match="was made with another `music`"):
        cutdown.process("summarize", [trip], length="6s", music=other, video=False)


def test_an_output_that_shows_no_film_refuses_a_title(clock_video, tmp_path):
    with pytest.raises(UsageError, match="`title` cannot be used with"):
        Cut([Clip(clock_video, 1, 2)]).render(tmp_path / "film.mp3", title="Rome")

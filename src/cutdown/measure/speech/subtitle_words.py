"""From subtitles as they are shown to the words as they were spoken."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cutdown.arrays import Array
from cutdown.measure.speech.subtitle_files import Cue
from cutdown.measure.speech.text import UNSPACED, speaking_seconds, split_words
from cutdown.measure.speech.voice import LEAST_HEARD_SHARE, Voice
from cutdown.measure.speech.words import Opening, Word

# Only the tags that subtitles use: a lecture may well speak of "<div>" or "a < b".
_TAG = re.compile(
    r"</?(?:[ibusc]|em|strong|font|span|lang|ruby|v)(?:[ .][^<>]{0,200})?>"
    r"|<rt>[^<]{0,200}</rt>|\{\\[^{}]{0,200}\}",
    re.IGNORECASE,
)
_VOICE_TAG = re.compile(r"<v(?:\.[\w.-]{1,80})? ([^<>]{1,80})>")
_LINE_BREAK = re.compile(r"\n|<br ?/?>|(?<=\S) (?=>>|&gt;&gt;)")
_TURN_MARK = re.compile(r"(?:>>+|[-–—](?![-\d]))\s*")
_NAME = re.compile(r"([^\W\d_][\w.'’-]{0,20}(?: [\w.'’()-]{1,20}){0,3})(?::\s+|：)")
_SOUND = re.compile(
    r"(?<!\w)\[[^\[\]\d]{2,60}\]|^[(（][^()]{0,60}[)）]$|\([A-Z ]{5,40}\)|[♪♫][^♪♫]*[♪♫]?"
)
_BRACKETED_LINE = re.compile(r"\([^()]{0,60}\)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\u2060]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")

_HABIT_SHARE = 0.3
"""What this share of the cues do is the file's habit, and no coincidence."""
_LEAST_ROLLED_WORDS = 3
_MOST_ROLLED_WORDS = 60
_OVERLAP_SECONDS = 0.3
"""Cues that overlap by less are merely timed loosely."""
_MOST_NUMBERS_PER_WORD = 0.3
_CUE_SLACK_SECONDS = 0.9
_ROUNDED_SLACK_SECONDS = 2.0
"""Times in whole seconds were noted while listening, and are often over a second late."""
_INNER_SLACK_SECONDS = 1.5
"""Within a cue, a word's time is a guess from its place in the text."""


@dataclass(frozen=True)
class Speech:
    """What one person says in one cue."""

    start_seconds: float
    end_seconds: float
    text: str
    speaker: str
    new_turn: bool


def is_telemetry(cues: Sequence[Cue]) -> bool:
    """Drones, dashboard cameras and camcorders write their readings, or the time, as subtitles."""
    texts = [_TAG.sub(" ", cue.text) for cue in cues]
    numbers = sum(len(_NUMBER.findall(text)) for text in texts)
    forms = [re.sub(r"[\W\d_]+", " ", text) for text in texts]
    words = sum(len(split_words(form)) for form in forms)
    is_one_form = len(set(forms)) <= max(1, _HABIT_SHARE * len(forms))
    return is_one_form and numbers > _MOST_NUMBERS_PER_WORD * words


def spoken(cues: Sequence[Cue]) -> list[Speech]:
    """In order, without tags, sound effects, speakers' names, or what rolling captions repeat."""
    ordered = sorted(dict.fromkeys(cues), key=lambda cue: cue.start_seconds)
    lines = [_plain_lines(cue.text) for cue in ordered]
    named = sum(bool(own and _NAME.match(own[0])) for own in lines)
    has_names = named > max(1, _HABIT_SHARE * len(ordered))
    speeches = []
    for cue, own in zip(ordered, _unrolled(lines), strict=True):
        speeches += _turns(cue, own, has_names=has_names)
    return list(_with_speakers(_without_lingering(speeches)))


def has_rounded_times(speeches: Sequence[Speech]) -> bool:
    return all(speech.start_seconds % 1 == 0 for speech in speeches)


def timed_words(speeches: Sequence[Speech], voice: Voice) -> list[Word]:
    """Each cue's words are spread over the part of it in which someone speaks."""
    slack = _ROUNDED_SLACK_SECONDS if has_rounded_times(speeches) else _CUE_SLACK_SECONDS
    words = []
    for speech in speeches:
        texts = split_words(speech.text)
        starts, ends = _spread_over_speech(speech, _shares(texts), voice)
        slacks = [slack, *[_INNER_SLACK_SECONDS] * len(texts[1:]), slack]
        own = [
            Word(text, start, end, start_slack, end_slack, speaker=speech.speaker)
            for text, start, end, (start_slack, end_slack) in zip(
                texts, starts, ends, pairwise(slacks), strict=True
            )
        ]
        words += [replace(own[0], opens=Opening.TURN if speech.new_turn else Opening.CUE), *own[1:]]
    return words


def _spread_over_speech(
    speech: Speech, shares: Array, voice: Voice
) -> tuple[list[float], list[float]]:
    """The starts and the ends of the words that divide a cue's text at these shares."""
    cue = (speech.start_seconds, speech.end_seconds)
    first, stop = voice.spans[:, 1].searchsorted(cue[0]), voice.spans[:, 0].searchsorted(cue[1])
    spans = voice.spans[first:stop].clip(*cue)
    # A loosely timed cue catches the edge of its neighbour's speech.
    shares_inside = np.diff(spans)[:, 0] / np.diff(voice.spans[first:stop])[:, 0]
    spans = spans[(np.diff(spans)[:, 0] > _CUE_SLACK_SECONDS) | (shares_inside > 0.5)]
    needed_seconds = min(speaking_seconds(speech.text), cue[1] - cue[0])
    if np.diff(spans).sum() <= LEAST_HEARD_SHARE * needed_seconds:
        spans = np.array([cue])
    passed = np.append(0, np.cumsum(np.diff(spans)))
    inner = np.interp(shares[1:-1] * passed[-1], np.repeat(passed, 2)[1:-1], spans.ravel()).tolist()
    return [float(spans[0, 0]), *inner], [*inner, float(spans[-1, 1])]


def _shares(texts: Sequence[str]) -> Array:
    """The share of the time that has passed at the start of each text, and at the end."""
    passed = np.cumsum([0, *map(speaking_seconds, texts)])
    return np.asarray(passed / passed[-1])


def _plain_lines(text: str) -> list[str]:
    lines = (html.unescape(_TAG.sub("", line)) for line in _LINE_BREAK.split(text))
    plain = [" ".join(words) for line in lines if (words := _CONTROL.sub("", line).split())]
    # Google Meet puts the speaker on a line above, as others do a sound. Neither is spoken.
    return plain[1:] if len(plain) > 1 and _BRACKETED_LINE.fullmatch(plain[0]) else plain


def _unrolled(cues: Sequence[list[str]]) -> list[list[str]]:
    """Rolling captions show the last line again, or grow a word at a time."""
    fresh = [*cues[:1], *(_after_repeat(before, lines) for before, lines in pairwise(cues))]
    rolled = sum(new != lines for new, lines in zip(fresh, cues, strict=True))
    is_rolling = rolled >= _HABIT_SHARE * len(cues) and any(
        new and new != lines for new, lines in zip(fresh, cues, strict=True)
    )
    return fresh if is_rolling else list(cues)


def _after_repeat(before: list[str], lines: list[str]) -> list[str]:
    for count in range(min(len(before), len(lines)), 0, -1):
        if before[-count:] == lines[:count]:
            return lines[count:]
    old, new = split_words(" ".join(before)), split_words(" ".join(lines))
    for count in range(min(len(old), len(new), _MOST_ROLLED_WORDS), 0, -1):
        if old[-count:] == new[:count] and count >= min(len(old), _LEAST_ROLLED_WORDS):
            return ["".join(new[count:]).strip()] if new[count:] else []
    return lines


def _turns(cue: Cue, lines: Sequence[str], *, has_names: bool) -> list[Speech]:
    """A cue may hold two speakers' lines, each after a dash, a name or a voice tag."""
    voices = _VOICE_TAG.findall(cue.text)
    if len(voices) != len(lines):
        voices = [*voices[:1], *[""] * len(lines)]
    turns: list[Speech] = []
    for line, speaker in zip(lines, voices, strict=False):
        if mark := _TURN_MARK.match(line):
            line = line[mark.end() :]
        name = _NAME.match(line)
        if name and (has_names or name[1].isupper()):
            speaker, line = name[1], line[name.end() :]
        if turns and not mark and not speaker:
            space = "" if UNSPACED.match(line) else " "
            turns[-1] = replace(turns[-1], text=turns[-1].text + space + line)
        else:
            turns.append(Speech(0, 0, line, speaker, new_turn=bool(mark)))
    turns = [replace(turn, text=" ".join(_SOUND.sub("", turn.text).split())) for turn in turns]
    turns = [turn for turn in turns if any(map(str.isalnum, turn.text))]
    if not turns:
        return []
    texts = [turn.text for turn in turns]
    seconds = cue.end_seconds - cue.start_seconds
    if seconds <= 0:
        seconds = sum(map(speaking_seconds, texts))
    edges = (cue.start_seconds + _shares(texts) * seconds).tolist()
    return [
        replace(turn, start_seconds=start, end_seconds=end)
        for turn, (start, end) in zip(turns, pairwise(edges), strict=True)
    ]


def _without_lingering(speeches: list[Speech]) -> list[Speech]:
    """Automatic captions stay up while the next is spoken. Elsewhere an overlap is two voices."""
    pairs = list(pairwise(speeches))
    overlaps = sum(after.start_seconds < before.end_seconds for before, after in pairs)
    if overlaps < (1 - _HABIT_SHARE) * len(pairs) or any(speech.speaker for speech in speeches):
        return speeches
    return [
        replace(before, end_seconds=min(before.end_seconds, after.start_seconds))
        if after.start_seconds > before.start_seconds
        else before
        for before, after in pairs
    ] + speeches[-1:]


def _with_speakers(speeches: Sequence[Speech]) -> Iterator[Speech]:
    """A name holds until the next. Someone who talks over the speaker is a second voice."""
    speaker, speaks_until = "", 0.0
    for speech in speeches:
        if not speech.speaker and speech.start_seconds < speaks_until - _OVERLAP_SECONDS:
            yield replace(speech, speaker="a second voice")
        else:
            speaker, speaks_until = speech.speaker or speaker, speech.end_seconds
            yield replace(speech, speaker=speaker)

"""Greetings, thanks and fumbling: what is said in every talk, and belongs in no summary."""

import re
from collections.abc import Sequence

import numpy as np

from cutdown.arrays import Array

EXAMPLES = (
    "Hello everyone, and welcome.",
    "Good morning, everybody.",
    "Hi guys, welcome back to my channel.",
    "Welcome to this lecture.",
    "Thank you for the introduction, I'm very happy to be here.",
    "Thanks for coming, it's nice to see you all.",
    "How are you doing today?",
    "Okay, let's get started.",
    "We'll wait a few minutes for people to join.",
    "Can everybody hear me?",
    "Can you hear me at the back?",
    "Can you see my screen?",
    "Is this microphone working?",
    "I think you're on mute.",
    "Let me share my screen.",
    "Sorry, give me a second.",
    "Hang on, let me find the right slide.",
    "Sorry, I'm having some technical problems.",
    "Oops, that's the wrong one, let me go back.",
    "Sorry, where was I?",
    "Excuse me, I need a sip of water.",
    "Next slide, please.",
    "Let's take a short break.",
    "Are there any questions?",
    "That's all for today.",
    "Thank you very much for your attention.",
    "Thanks for watching, and see you next time.",
    "Please like this video and subscribe to the channel.",
    "Goodbye, have a nice day.",
)
"""The sentence model puts their translations beside them, so they serve for every language."""

_UNLIKE, _ALIKE = 0.5, 0.7
"""The cosines to the nearest example between which a sentence turns into small talk."""
_PHRASES = re.compile(
    r"^\W*(?:(?:okay|ok|so|well|right|and|oh)\W+)*"
    r"(?:hello|hi|hey|welcome|good (?:morning|afternoon|evening)|thanks|thank you|sorry|oops"
    r"|excuse me|hang on|hold on|goodbye|bye|see you)\b"
    r"|\b(?:hear me|see my screen|on mute|bear with me|thanks for (?:watching|listening))\b",
    re.IGNORECASE,
)
_SHORT_SECONDS, _LONG_SECONDS = 4, 10
"""A sentence longer than the first says more than its greeting, and from the second mostly so."""


def rate_small_talk(texts: Sequence[str], lengths: Array, likeness: Array | None) -> Array:
    """From 0 to 1 for each text. `likeness` is its cosine to each of the `EXAMPLES`."""
    has_phrase = np.array([bool(_PHRASES.search(text)) for text in texts])
    by_phrase = has_phrase * np.interp(lengths, [_SHORT_SECONDS, _LONG_SECONDS], [1, 0])
    if likeness is None:
        return np.asarray(by_phrase)
    by_meaning = np.interp(likeness.max(axis=1), [_UNLIKE, _ALIKE], [0, 1])
    return np.asarray(np.maximum(by_phrase, by_meaning))

"""What is known so far of a video's shots and junk. It grows as stretches are looked at."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from cutdown.core.arrays import Array
from cutdown.core.spanset import SpanSet
from cutdown.core.timespec import Span, merge
from cutdown.measure.appearance import Samples
from cutdown.measure.cards import title_cards, unfinished_slides
from cutdown.measure.inspection import CHEAP_PIXELS, Findings, Stretch, frames_to_decode
from cutdown.measure.quality import is_black
from cutdown.measure.shots import Shots, guess_shots
from cutdown.measure.shots.from_packets import CODECS_WITHOUT_HINTS
from cutdown.video.opening import Video

Junk = Literal["black", "poor", "card"]
"""`poor` is blank, blurred or shaking; `card` is a title, an end card or an unfinished slide."""

Inspect = Callable[[Sequence[Stretch]], Findings]


@dataclass(frozen=True)
class EvidenceSettings:
    most_spot_checks: int = 5
    """So many guesses of a cut are looked at, until one is found true."""
    cheap_spot_checks: int = 2
    """So many of the cheapest come first, as in edited video any will do."""
    least_cuts_without_hints: int = 2
    """Where packets give no hints, all abrupt gaps count as cuts once so many have been seen."""
    least_failures: int = 2
    """Once so many have failed, no guess stands."""
    spot_check_share: float = 0.02
    """Of the video's pixels, beside those that are cheap anyway."""
    spot_check_seconds: float = 0.17
    """Five frames on each side show whether a change stands out."""
    shake_margin_seconds: float = 0.2
    """How far a shake is taken to reach past the frames that show it."""
    blank_levels: float = 6
    """Of 255. A picture with less contrast shows nothing."""
    blurred_sharpness: float = 0.13
    """A sharp picture has about 0.4."""
    blurred_share: float = 0.55
    sharp_percentile: float = 80
    """In soft footage, only what is much softer than its sharper pictures counts as blurred."""
    border_cells: int = 6
    """Of a thumbnail, each side. Sharpness is measured inside them."""
    least_middle_contrast: float = 1 / 8
    """A plain picture is not a blurred one: a slide may have no edge near its middle."""


EVIDENCE = EvidenceSettings()


@dataclass(frozen=True, eq=False)
class Evidence:
    shots: Shots
    junk_samples: Mapping[Junk, Array]
    junk_seen: Mapping[Junk, Sequence[Span]] = field(default_factory=dict)
    decoded_pixels: float = 0.0
    """What looking frame by frame has cost."""
    exhausted: bool = False
    """A look was refused for its cost, so the remaining doubts will stay."""

    def junk(self, kinds: Collection[Junk]) -> list[Span]:
        spans: list[Span] = []
        for kind in kinds:
            spans += self.shots.reach_of(self.junk_samples[kind])
            spans += self.junk_seen.get(kind, ())
        return spans

    def after_looking(self, stretches: Sequence[Stretch], findings: Findings) -> "Evidence":
        index = self.shots.index
        spans = [(index.edges[first], index.edges[stop]) for first, stop in stretches]
        changes = np.concatenate([np.column_stack([findings.cuts] * 2), findings.transitions])
        black = [(at, index.edges[index.frame_at(at) + 1]) for at in findings.black.tolist()]
        margin = EVIDENCE.shake_margin_seconds
        shaking = [(at - margin, at + margin) for at in findings.shaking.tolist()]
        return replace(
            self,
            shots=self.shots.corrected(SpanSet(spans), changes),
            junk_seen={
                "black": merge([*self.junk_seen.get("black", ()), *black]),
                "poor": merge([*self.junk_seen.get("poor", ()), *shaking]),
            },
        )


def first_evidence(
    video: Video, samples: Samples, inspect: Inspect, *, look_at_all: bool
) -> Evidence:
    """From the samples and the packets, and from a look at all of the video or at a few guesses."""
    junk: dict[Junk, Array] = {
        "black": is_black(samples.thumbnails),
        "poor": _blank_or_blurred(samples),
        "card": unfinished_slides(samples),
    }
    evidence = Evidence(guess_shots(video.index, samples), junk)
    if look_at_all:
        everything = [(0, len(video.index.seconds))]
        evidence = evidence.after_looking(everything, inspect(everything))
    else:
        evidence = _spot_checked(evidence, inspect, video)
    if not len(evidence.shots.clear_cuts):  # one take has no cards, however plain a wall it shows
        return evidence
    return replace(evidence, junk_samples=junk | {"card": junk["card"] | title_cards(samples)})


def _spot_checked(evidence: Evidence, inspect: Inspect, video: Video) -> Evidence:
    """An encoder answers a quick pan as it does a cut. If the first guesses fail, none stands."""
    has_hints = video.source.codec not in CODECS_WITHOUT_HINTS
    needed = 1 if has_hints else EVIDENCE.least_cuts_without_hints
    evidence = replace(evidence, shots=replace(evidence.shots, suspects_every_gap=not has_hints))
    allowance = (
        CHEAP_PIXELS + EVIDENCE.spot_check_share * len(video.index.seconds) * video.pixels_per_frame
    )
    looks = 0
    for stretch in _stretches_to_check(evidence.shots):
        pixels = (
            evidence.decoded_pixels
            + frames_to_decode(video.index, stretch) * video.pixels_per_frame
        )
        if pixels > allowance:
            continue
        evidence = evidence.after_looking([stretch], inspect([stretch]))
        evidence = replace(evidence, decoded_pixels=pixels)
        if evidence.shots.seen_cut_count >= needed:
            return evidence
        looks += 1
    shots = replace(evidence.shots, suspects_every_gap=False)
    has_failed = looks >= EVIDENCE.least_failures and not shots.seen_cut_count
    return replace(evidence, shots=shots.without_guesses() if has_failed else shots)


def _stretches_to_check(shots: Shots) -> list[Stretch]:
    index, margin = shots.index, EVIDENCE.spot_check_seconds
    guesses = shots.clear_cuts
    _, latest_times = guesses.T
    differences = shots.differences[shots.gap_of(latest_times)]
    stretches = [
        (index.frame_at(earliest - margin), index.frame_at(latest + margin) + 1)
        for earliest, latest in guesses[np.argsort(-differences, kind="stable")].tolist()
    ]
    # In edited video a cheap look mostly settles it. Failing that, the likeliest guesses follow.
    cheapest = sorted(stretches, key=lambda stretch: frames_to_decode(index, stretch))
    in_turn = dict.fromkeys([*cheapest[: EVIDENCE.cheap_spot_checks], *stretches])
    return list(in_turn)[: EVIDENCE.most_spot_checks]


def _blank_or_blurred(samples: Samples) -> Array:
    contrast = np.ptp(samples.thumbnails, axis=(1, 2))
    middle = slice(EVIDENCE.border_cells, -EVIDENCE.border_cells)
    middle_contrast = np.ptp(samples.thumbnails[:, middle, middle], axis=(1, 2))
    sharp = float(np.percentile(samples.sharpness, EVIDENCE.sharp_percentile))
    soft = samples.sharpness < min(EVIDENCE.blurred_sharpness, EVIDENCE.blurred_share * sharp)
    blurred = soft & (middle_contrast > EVIDENCE.least_middle_contrast * contrast)
    return np.asarray((contrast < EVIDENCE.blank_levels) | blurred)

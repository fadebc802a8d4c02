"""Runs a command with some of the detectors' special cases switched off, to see what they earn.

    python bench/special_cases.py                       # lists them
    python bench/special_cases.py clock,wind summarize porch.mp4

A fact's cache key holds its settings, so the usual cache serves, and is not spoiled. A batch needs
`--jobs 1`, as its workers would start with the usual settings.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from importlib import import_module
from math import inf
from unittest.mock import patch

from cutdown.__main__ import main

# For each detector's settings, its special cases and the values that switch each off. A name
# after a colon is one part of those settings.
_CASES = {
    "footage.KINDS": {
        "commentary": {"clear_action_strength": inf},
        "short-clips-follow": {"fixed_majority": 1},
        "camera-rolls": {"roll_share": inf},
        "stray-cut": {"stray_cuts": 0},
        "dark-says-nothing": {"dark_level": 0},
        "mounted": {"mounted_speed": 0},
        "films": {"film_cuts_a_minute": inf},
        "seated": {"least_stir_share": inf},
        "short-is-no-talk": {"least_talk_seconds": 0},
    },
    "measure.activity.fixed_view.VIEWPOINT": {
        "short-is-held": {"least_seconds": 0},
        "night": {"night_level_share": 0},
        "nudged": {"nudged_step": 0},
        "creeping": {"creeping_step": 0},
        "trembling": {"trembling_reach": 0},
        "stricter-if-short": {"wandering_seconds": 0},
    },
    "measure.activity.matching.MATCHING": {"black-bars": {"lit_line_share": 1}},
    "measure.screens.SCREENS": {
        "print": {"flat_share": 1},
        "patterned-slides": {"least_slides": inf},
        "frozen-picture": {"most_frozen_share": inf},
    },
    "measure.change.CHANGE": {"exposure": {"most_exposure_levels": 0}},
    "measure.activity.watching.WATCHING": {"camera-trap": {"triggered_seconds": 0}},
    "measure.activity.clock.CLOCK": {"clock": {"most_clocks": 0}},
    "measure.activity.tolerance.TOLERANCE": {
        "edges": {"edge_factor": 0},
        "wind": {"gust_factor": 0},
        "swaying-fringe": {"sway_pixels": 0},
        "passing-visitor": {"passing_pictures": 0},
        "lingering-visitor": {"wind_factor": 1e9},
        "shaking-pole": {"shake_factor": 0},
        "rain-and-snow": {"clutter_factor": 0},
        "coarse-snow": {"most_coarse_clutter": 1},
        "colour-noise": {"colour_factor": 1},
    },
    "measure.activity.movement.MOVEMENT": {
        "lone-picture": {"lone_weights": (1, 1, 1, 1)},
        "keyframe-errors": {"frozen_weight": 1},
        "busy-bodies": {"least_body_change": inf},
        "passing-light": {"most_doubt": 1},
    },
    "measure.activity.stays.STAYS": {
        "stays": {"most_things": 0},
        "open-stays": {"longest_open_stay_seconds": 0},
        "lit-patch": {"most_shared_texture": inf},
        "light-across-a-stay": {"light_doubt": 0},
        "infrared": {"infrared_colour_share": 0},
    },
    "measure.shots.SHOTS": {
        "unhinted-cuts": {"standing_out_ratio": 1e9},
    },
    "measure.shots.from_packets.HINTS": {
        "early-keyframes": {"early_share": 0},
        "large-groups": {"spike_ratio": 1e9},
        "crowded-spikes": {"crowd_spikes": inf},
    },
    "measure.shots.from_frames.CUTS": {
        "large-cuts": {"large_levels": inf},
        "cuts-between-slides": {"still_levels": 0},
        "dissolves": {"least_blend_rate": inf},
        "moving-dissolves": {"moving_radii_seconds": ()},
        "swing-is-no-dissolve": {"swing_speed": inf},
    },
    "measure.shake.SHAKE": {
        "shake": {"least_rate": inf},
        "wild-shifts": {"longest_shift_pixels": inf},
        "partial-shake": {"some_cells": inf},
    },
    "measure.evidence.EVIDENCE": {
        "spot-checks": {"most_spot_checks": 0},
        "blur": {"blurred_sharpness": 0},
        "soft-footage": {"blurred_share": 1e9},
        "plain-is-not-blurred": {"least_middle_contrast": -1.0},
    },
    "measure.cards.CARDS": {
        "logo-cards": {"most_fairly_plain_share": -1},
        "headings": {"longest_heading_seconds": 0},
    },
    "measure.alignment.ALIGNMENT": {
        "lost-camera": {"lost_share": inf},
        "rippling-ground": {"background_percentile": 0},
        "centre": {"centre_spread": inf},
    },
    "measure.appeal.APPEAL": {
        "light": {"least_light": 1},
        "fireworks": {"fireworks_logits": (99, 100)},
        "alive": {"alive_weight": 0},
    },
    "measure.action_strength.ACTIONS": {"never-resting": {"busy_strength": 0}},
    "measure.loudness.BURSTS": {"bursts": {"least_blocks": inf}},
    "measure.phrases.PHRASES": {
        "fragments": {"fragment_seconds": 0},
        "other-sounds": {"longest_phrase_seconds": 0},
    },
    "measure.subjects.SUBJECTS": {"people": {"people_allowance": 0}},
    "summary.summarize.SETTINGS:editor": {
        "slivers": {"sliver_seconds": 0, "flash_seconds": 0},
        "junk": {"avoided_junk": ()},
        "mid-sentence": {"mid_sentence_penalty": 1},
        "another-shot": {"shot_change_penalty": 1},
        "jump-cuts": {"jump_cut_penalty": 1},
        "unchecked-ends": {"unchecked_end_penalty": 1},
        "choosing-again": {"least_mended_share": 0},
        "looking": {"most_rounds": 0},
        "bookends": {"least_bookend_share": 0},
        "small-is-re-encoded": {"least_copied_quality_if_small": 0.8},
    },
    "summary.summarize.SETTINGS:events": {
        "bar-follows-weather": {"beginning_shares": (1, 1), "continuing_shares": (0.55, 0.55)},
        "lulls": {"own_visit_seconds": inf},
        "brief-clips": {"brief_seconds": 0},
        "faint-stays": {"triggered_stay_factor": 1},
        "nearly-full-clips": {"most_doubtful_seconds": -inf},
        "stirs": {"arrival_strength": 0},
        "long-visits": {"long_event_seconds": inf},
        "never-empty": {"never_empty_share": inf},
        "busy-scenes": {"busy_share": inf},
        "few-visits": {"few_visits_seconds": 0},
    },
    "summary.summarize.SETTINGS:handheld": {
        "calling-out": {"burst_strength": 0},
        "sweeps-end-a-run-up": {"least_steadiness": 0},
        "sweeps": {"sweep_discount": 0},
        "importance": {"interest_share": 0},
        "main-action": {"short_clip_seconds": 0},
        "fumbled-ends": {"fumble_seconds": 1e-9},
        "turns": {"least_turn_share": 1},
        "spread-in-time": {"nearness_discount": 0},
        "actions": {"peak_strength": inf},
    },
    "summary.summarize.SETTINGS:highlights": {
        "still-pictures": {"still_share": 1},
        "loud-highlights": {"burst_worth": 0},
    },
}
CASES = {name: (where, off) for where, cases in _CASES.items() for name, off in cases.items()}


@contextmanager
def switched_off(*names: str) -> Iterator[None]:
    with ExitStack() as stack:
        for name in names:
            where, off = CASES[name]
            path, _, part = where.partition(":")
            module_name, _, value_name = path.rpartition(".")
            module = import_module(f"cutdown.{module_name}")
            settings = getattr(module, value_name)
            if part:
                off = {part: replace(getattr(settings, part), **off)}
            stack.enter_context(patch.object(module, value_name, replace(settings, **off)))
        yield


if __name__ == "__main__":
    if len(sys.argv) < 2:
        for name, (where, off) in CASES.items():
            print(f"{name:22} {where} {off}")
    else:
        with switched_off(*sys.argv.pop(1).split(",")):
            main()

"""A summary that is chosen to music: at its pace, and with its cuts on its beats."""

from dataclasses import replace

from cutdown.core.cut import Cut
from cutdown.finish.music import pace_of, with_music
from cutdown.finish.music.track import Track
from cutdown.summary.choice import Assignment, Choice
from cutdown.summary.leeway import leeway_of_choice
from cutdown.summary.settings import SummarySettings


def settings_for(track: Track | None, settings: SummarySettings) -> SummarySettings:
    """Slower music gets longer clips, wherever the footage leaves their length open."""
    if track is None:
        return settings
    pace, usual = pace_of(track), settings.windows
    windows = replace(
        usual,
        shortest_seconds=max(usual.shortest_seconds, pace * usual.shortest_seconds),
        longest_seconds=pace * usual.longest_seconds,
        clips_per_root_second=usual.clips_per_root_second / pace,
    )
    return replace(settings, windows=windows)


def set_to_music(cut: Cut, track: Track | None, assigned: Assignment, choice: Choice) -> Cut:
    return with_music(cut, track, leeway_of_choice(cut, assigned, choice)) if track else cut

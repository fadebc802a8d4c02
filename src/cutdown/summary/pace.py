"""How long clips and photos last in a summary that is chosen to music."""

from dataclasses import replace

from cutdown.finish.music import pace_of
from cutdown.finish.music.track import Track
from cutdown.photos.settings import PHOTOS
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


def photo_seconds_for(track: Track | None) -> float:
    """Slower music shows a photo for longer. Quicker music does not hurry it."""
    pace = max(1, pace_of(track)) if track else 1
    return min(pace * PHOTOS.shown_seconds, PHOTOS.longest_seconds)

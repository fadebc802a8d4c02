"""Sets a cut to music."""

from copy import deepcopy
from pathlib import Path

from cutdown.core.cut import Cut, Music
from cutdown.finish.music.track import read_track


def with_music(cut: Cut, path: Path) -> Cut:
    track = read_track(path)
    cut = deepcopy(cut)
    source = track.video.source
    repeat = track.repeat_within(cut.duration_seconds)
    cut.finishing.music = Music(source.path, source.fingerprint, repeat_seconds=repeat)
    return cut

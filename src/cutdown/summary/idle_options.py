"""Options that go together, but that the footage turns out to leave nothing to do."""

import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cutdown.core.errors import UsageError
from cutdown.core.report import counted
from cutdown.footage import Traits
from cutdown.measure.analysis import Analysis
from cutdown.summary.finders.table import Finder
from cutdown.summary.options import SummaryOptions
from cutdown.video.opening import Video

log = logging.getLogger(__name__)


def check_sound_track(files: Sequence[Video], number: int | None) -> None:
    """In a join, files that lack the track are heard as usual; but some file must have it."""
    if number is None:
        return
    lacking = [file for file in files if all(own.number != number for own in file.source.sounds)]
    if not lacking:
        return
    source = lacking[0].source
    if len(lacking) == len(files):
        has = counted(len(source.sounds), "sound track")
        raise UsageError(
            f"{source.path}: has {has} that can be heard, and no `sound_track` {number}"
        )
    message = "There is no `sound_track` %d in %s, such as %s; all their sound is heard."
    log.warning(message, number, counted(len(lacking), "file"), source.path.name)


def name_idle_options(
    options: SummaryOptions, spoken: Collection[Analysis], finders: Mapping[Path, Finder]
) -> None:
    """Which options these are is known only once the kind of each recording is."""
    kinds = {finder.name for finder in finders.values()}
    idle = {}
    if "fixed" not in kinds and not options.about:
        idle["sensitivity"] = (
            'nothing is taken for a fixed camera; `footage="fixed"` overrules that'
        )
    if kinds.isdisjoint({"handheld", "edited", "rs-sum"}):
        idle["model"] = "only handheld and edited footage is scored"
    if not spoken:
        no_talk = 'nothing is taken for talk; `footage="talk"` overrules that'
        of_talk = ("language", "speech_model", "vocabulary", "max_pause", "drop_fillers")
        idle |= dict.fromkeys(of_talk, no_talk)
    elif all(Traits(analysis, options.listening).has_subtitles for analysis in spoken):
        idle |= dict.fromkeys(("speech_model", "vocabulary"), "the words are from subtitles")
    for name in options.chosen:
        if name in idle:
            log.warning("`%s` has no effect, as %s.", name, idle[name])

"""From a summary's video files to its recordings, each with its analysis."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from cutdown.core.errors import UsageError
from cutdown.core.recall import recalled
from cutdown.footage import Traits
from cutdown.measure.analysis import Analysis, Resources
from cutdown.summary.finders.table import finder_asked_for
from cutdown.summary.options import SummaryOptions
from cutdown.video.opening import Video
from cutdown.video.recordings import Recordings, find_recordings


def recordings_of(
    files: list[Video], options: SummaryOptions, resources: Resources, backbone: str
) -> tuple[Recordings, dict[Path, Analysis]]:
    """Choosing again reuses them, as long as the footage is seen and heard in the same way."""
    heard_by = options.may_read_words, options.listening, options.sound_track
    question = files, heard_by, backbone, _samples_alone(options)
    find = partial(_find, files, options, resources, backbone)
    recordings, analyses = recalled("recordings", question, find)
    if options.subtitles and len(analyses) > 1:
        first, second, *_ = analyses
        raise UsageError(
            f"`subtitles` fit one recording, but these files are {len(analyses)} separate ones "
            f"(one begins with {first}, and one with {second}); put each file's subtitles beside it"
        )
    return recordings, analyses


def _find(
    files: list[Video], options: SummaryOptions, resources: Resources, backbone: str
) -> tuple[Recordings, dict[Path, Analysis]]:
    """A file with subtitles of its own stays apart, as they are timed by its clock."""
    analyse = partial(
        Analysis, resources=resources, backbone=backbone, sound_track=options.sound_track
    )
    of_files = {file: analyse(file) for file in files}
    subtitled = set()
    if len(files) > 1 and not options.subtitles and options.may_read_words:
        listening = options.listening
        subtitled = {file for file in files if Traits(of_files[file], listening).has_subtitles}
    recordings = find_recordings(files, apart=subtitled, cache=resources.cache)
    recordings.report()
    total_seconds = sum(video.index.duration_seconds for video in recordings.videos)
    footage_seconds = None if _samples_alone(options) else total_seconds
    analyses = [of_files.get(video) or analyse(video) for video in recordings.videos]
    return recordings, {
        each.path: replace(each, footage_seconds=footage_seconds) for each in analyses
    }


def _samples_alone(options: SummaryOptions) -> bool:
    asked = finder_asked_for(options)
    return asked is not None and asked.samples_alone

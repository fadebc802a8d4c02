"""From videos to the `Cut` of their summary."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cutdown.core.cut import Cut
from cutdown.core.errors import Cancelled, CutdownError
from cutdown.core.files import PathLike
from cutdown.core.finishing import parse_title
from cutdown.core.progress import ProgressCallback, reporting
from cutdown.core.recall import recalled
from cutdown.finish.music import with_music
from cutdown.finish.music.track import read_track
from cutdown.measure.analysis import Resources
from cutdown.models.runtime import Device, providers
from cutdown.photos.album import Album, read_album
from cutdown.speech.listening import SpeechModel
from cutdown.summary.choice import Assignment
from cutdown.summary.finders.about import searches_speech
from cutdown.summary.finders.request import Request
from cutdown.summary.finders.table import finder_for_photos, finders_for
from cutdown.summary.idle_options import check_sound_track, name_idle_options
from cutdown.summary.leeway import leeway_of_choice
from cutdown.summary.lengths import budget_for
from cutdown.summary.methods import Method, load_method
from cutdown.summary.options import Footage, MethodName, Sensitivity, SummaryOptions
from cutdown.summary.pace import photo_seconds_for, settings_for
from cutdown.summary.photos import DamagedBursts, offer_of, with_best_of_bursts, with_photos
from cutdown.summary.recordings import recordings_of
from cutdown.summary.result import as_cut
from cutdown.summary.settings import SETTINGS
from cutdown.summary.spans import TypedSpans, kept_and_skipped
from cutdown.summary.tight.edit import tight_choice, with_tight_words
from cutdown.summary.tight.tightening import tightening_of
from cutdown.video.collection import as_paths, open_in_filmed_order, still_readable
from cutdown.video.kept_frames import keeping_frames
from cutdown.video.names import short_names
from cutdown.video.opening import Video
from cutdown.video.recordings import Place
from cutdown.video.source import PHOTO

log = logging.getLogger(__name__)

_MOST_NAMED = 3


def summarize(
    videos: PathLike | Iterable[PathLike],
    *,
    length: str | float | None = None,
    method: MethodName = "auto",
    model: PathLike | None = None,
    keep: TypedSpans = (),
    skip: TypedSpans = (),
    footage: Footage = "auto",
    region: str | Iterable[int] | None = None,
    sensitivity: Sensitivity = "normal",
    subtitles: PathLike | None = None,
    language: str | None = None,
    speech_model: SpeechModel = "auto",
    vocabulary: str | Iterable[str] = (),
    sound_track: int | None = None,
    max_pause: str | float | None = None,
    drop_fillers: bool = False,
    about: str | Iterable[str] = (),
    photos: bool = False,
    music: PathLike | None = None,
    title: str | None = None,
    device: Device = "auto",
    cache: bool = True,
    progress: ProgressCallback | None = None,
) -> Cut:
    """Choose the part of a video worth watching. Nothing is written; the cut may be empty.

    Args:
        videos: A file, folder or pattern, or several. Several videos make one joined summary.
        length: A share ("15%", the default), a time ("90s", "1:30") or seconds. "auto" keeps all
            that happens and nothing else.
        method: "auto", or "rs-sum" for the paper's network and knapsack, on any footage.
        model: A reconstructor from `pretrain`.
        keep: Spans to include, as "1:20-1:35", "beach.mp4@1:20-1:35" or pairs of seconds. Without
            a file's name, the clock runs through all the joined videos.
        skip: Spans to leave out, in the same forms.
        footage: "handheld", "edited", "fixed" or "talk". By default it is found for each video.
        region: For a fixed camera, the part to watch: X, Y, width and height in displayed pixels.
        sensitivity: How slight an event or a match may be: "low", "normal" or "high".
        subtitles: An .srt or .vtt file with the words, in place of recognising them.
        language: The code of the spoken language, such as "de". By default it is detected.
        speech_model: The size of Whisper: "tiny", "base", "small" or "turbo". By default it is the
            least that serves the language. With "none", talk is cut by its pauses alone.
        vocabulary: Names and terms that may be spoken, spelt as they should be written.
        sound_track: The one track to hear, counted from 1. By default, all that hold speech.
        max_pause: In talk, every longer pause is shortened to this time, such as "0.4s".
        drop_fillers: In talk, each "um" and each false start is removed. With either of these two
            the length is "auto" by default.
        about: A subject, or several. Only what shows or says one is taken, and by default all.
        photos: JPEG, PNG and HEIC pictures join the choice. `keep` and `skip` take one by name.
        music: A sound file to play under the film. It sets the pace, and cuts fall on its beats.
        title: Text to set over the opening.
        device: Where networks run: "auto", "cpu" or "cuda".
        cache: Whether what earlier runs measured is used.
        progress: Called with a `Progress` as the work goes on. Returning False cancels it.
    """
    options = SummaryOptions.parse(
        length=length,
        method=method,
        model=model,
        keep=keep,
        skip=skip,
        footage=footage,
        region=region,
        sensitivity=sensitivity,
        subtitles=subtitles,
        language=language,
        speech_model=speech_model,
        vocabulary=vocabulary,
        sound_track=sound_track,
        max_pause=max_pause,
        drop_fillers=drop_fillers,
        about=about,
        photos=photos,
        music=music,
    )
    title = parse_title(title)
    with reporting(progress):
        cut = make_summary(as_paths(videos), options, Resources(device, cache))
    cut.finishing.title = title
    return cut


def make_summary(sources: list[Path], options: SummaryOptions, resources: Resources) -> Cut:
    """`summarize`, for options that are already checked."""
    providers(resources.device)  # a missing GPU is refused before any work
    if options.music:  # and so is bad music
        read_track(options.music, cache=resources.cache)
    method = load_method(options.method, options.model, resources.device)
    open_all = partial(open_in_filmed_order, sources, cache=resources.cache, photos=options.photos)
    files = recalled("files", (sources, options.photos), open_all)
    if len(files) == 1:
        return summarize_videos(files, options, resources, method)
    # A file may be renamed, or be written to, while the others are read. The rest then start again.
    while files:
        try:
            cut = summarize_videos(files, options, resources, method)
        except Cancelled:
            raise
        except CutdownError:
            if (readable := still_readable(files)) == files:
                raise
        else:
            if (readable := still_readable(files)) == files:
                return cut
        files = readable
    raise CutdownError(f"none of the {len(sources)} videos could be read")


def summarize_videos(
    files: list[Video], options: SummaryOptions, resources: Resources, method: Method
) -> Cut:
    """Finders propose moments, the editor turns some into clips, and those become the cut."""
    while True:
        album = recalled("album", files, partial(read_album, files, resources))
        try:
            with keeping_frames():
                return _summarize_with(album, files, options, resources, method)
        except DamagedBursts as damage:
            readable = album.starts.keys() - damage.paths
            files = [file for file in files if file.source.path in readable]


def _summarize_with(
    album: Album, files: list[Video], options: SummaryOptions, resources: Resources, method: Method
) -> Cut:
    track = read_track(options.music) if options.music else None
    offer = offer_of(album, files, options, photo_seconds_for(track))
    check_sound_track(offer.videos, options.sound_track)
    recordings, of_videos = recordings_of(offer.videos, options, resources, method.backbone)
    analyses = offer.among(of_videos)

    durations = {path: analysis.duration_seconds for path, analysis in analyses.items()}
    budget = budget_for(options.length, analyses.values())
    places = recordings.places() | {path: Place(path, 0, durations[path]) for path in offer.photos}
    kept, skipped = kept_and_skipped(offer.keep, offer.skip, durations, places, budget)

    finders = finders_for(of_videos, options)
    finders |= dict.fromkeys(offer.photos, finder_for_photos(options))
    spoken = {
        path: analysis
        for path, analysis in of_videos.items()
        if finders[path].name == "talk" or (options.about and searches_speech(analysis, options))
    }
    name_idle_options(options, spoken.values(), finders)
    tightenings = {
        path: tightening_of(analysis, kept[path], options, SETTINGS.tight)
        for path, analysis in spoken.items()
        if options.is_tight or options.is_whole
    }

    request = Request(options, method=method, settings=settings_for(track, SETTINGS))
    assigned = Assignment(analyses, finders, kept, skipped, request, album.starts)
    choice = tight_choice(assigned, budget, tightenings)
    assigned, choice = with_best_of_bursts(offer, assigned, choice)

    cut = with_photos(as_cut(assigned, choice), offer)
    _report_unused(cut)
    cut = with_tight_words(cut, of_videos, tightenings)
    return with_music(cut, track, leeway_of_choice(cut, assigned, choice)) if track else cut


def _report_unused(cut: Cut) -> None:
    """Photos are counted apart."""
    cut = replace(cut, sources=[info for info in cut.sources if info.footage != PHOTO])
    unused = cut.unused_sources()
    if cut.clips and unused:
        name_of = short_names(cut.source_paths())
        names = ", ".join(name_of[path] for path in unused[:_MOST_NAMED])
        if len(unused) > _MOST_NAMED:
            names += "…; `cutdown render CUT.json --list-unused` names all"
        log.info("%s files gave no clip (%s).", f"{len(unused):,} of {len(cut.sources):,}", names)

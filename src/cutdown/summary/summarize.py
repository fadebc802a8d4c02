"""From videos to the `Cut` of their summary."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from cutdown.cut import Cut
from cutdown.errors import UsageError
from cutdown.files import PathLike
from cutdown.measure.analysis import Analysis, Resources
from cutdown.models.runtime import Device, providers
from cutdown.progress import ProgressCallback, reporting
from cutdown.spanset import EPSILON_SECONDS, SpanSet, seconds_in
from cutdown.summary.editor.edit import Edit, edit
from cutdown.summary.editor.loop import Editor
from cutdown.summary.finders.handheld import COVERAGE_SHARE
from cutdown.summary.finders.request import Request
from cutdown.summary.finders.table import finder_for, footage_kind
from cutdown.summary.finders.windows import clip_count
from cutdown.summary.methods import Method, load_method
from cutdown.summary.moment import Kind, Moment
from cutdown.summary.options import (
    Footage,
    FootageKind,
    MethodName,
    Sensitivity,
    SpeechModel,
    SummaryOptions,
)
from cutdown.summary.result import as_cut, everything_but
from cutdown.summary.rules import Rules
from cutdown.summary.similarity import ByKind, Similarity
from cutdown.summary.similarity.pictures import PictureSimilarity, Views
from cutdown.summary.similarity.speech import SpeechSimilarity
from cutdown.summary.spans import TypedSpans, kept_and_skipped
from cutdown.timespec import Length
from cutdown.video.collection import as_paths, open_in_filmed_order
from cutdown.video.opening import Video

_BUSY_SHARE = 2 / 3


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
    speech_model: SpeechModel = "base",
    about: str | Iterable[str] = (),
    device: Device = "auto",
    cache: bool = True,
    progress: ProgressCallback | None = None,
) -> Cut:
    """Choose the part of a video worth watching. Nothing is written; the cut may be empty.

    Args:
        videos: A file, folder or pattern, or several. Several videos make one joined summary.
        length: A share ("15%", the default), a time ("90s", "1:30") or seconds. "auto" keeps all
            that happens and nothing else.
        method: "auto", or "rs-sum" for the paper's method on any footage.
        model: A reconstructor from `pretrain`.
        keep: Spans to include, as "1:20-1:35", "beach.mp4@1:20-1:35" or pairs of seconds. Without
            a file's name, the clock runs through all the joined videos.
        skip: Spans to leave out, in the same forms.
        footage: "handheld", "edited", "fixed" or "talk". By default it is found for each video.
        region: For a fixed camera, the part to watch: X, Y, width and height in displayed pixels.
        sensitivity: For a fixed camera, how slight an event may be: "low", "normal" or "high".
        subtitles: An .srt or .vtt file with the words, in place of recognising them.
        language: The code of the spoken language, such as "de". By default it is detected.
        speech_model: The size of Whisper: "tiny", "base" or "small".
        about: A subject, or several. Only what shows or says one is taken, and by default all.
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
        about=about,
    )
    with reporting(progress):
        return make_summary(as_paths(videos), options, Resources(device, cache))


def make_summary(sources: list[Path], options: SummaryOptions, resources: Resources) -> Cut:
    """`summarize`, for options that are already checked."""
    providers(resources.device)  # a missing GPU is refused before any work
    method = load_method(options.method, options.model, resources.device)
    return summarize_videos(open_in_filmed_order(sources), options, resources, method)


def summarize_videos(
    videos: list[Video], options: SummaryOptions, resources: Resources, method: Method
) -> Cut:
    if options.subtitles and len(videos) > 1:
        raise UsageError("`subtitles` names one file; for several videos, put each one's beside it")
    durations = {video.source.path: video.index.duration_seconds for video in videos}
    total_seconds = sum(durations.values())
    budget = options.length.of(total_seconds) if options.length else math.inf
    kept, skipped = kept_and_skipped(options.keep, options.skip, durations, budget)
    analyses = {
        video.source.path: Analysis(video, resources, total_seconds, method.backbone)
        for video in videos
    }
    kinds = {path: footage_kind(analysis, options) for path, analysis in analyses.items()}
    if _keeps_every_visit(options, kinds, analyses):
        options, budget = replace(options, length=None), math.inf
    request = Request(options, budget if options.length else None, method)
    moments = [
        moment
        for path, analysis in analyses.items()
        for moment in finder_for(kinds[path], options)(analysis, request)
    ]
    skipped_seconds = sum(spans.total_seconds for spans in skipped.values())
    if _keeps_everything(
        options, kinds, total_seconds - skipped_seconds <= budget + EPSILON_SECONDS
    ):
        chosen = Edit(everything_but(skipped, analyses, moments), [])
    else:
        required = [
            Moment(path, span, span, 1.0, "highlight", required=True)
            for path, spans in kept.items()
            for span in spans
        ]
        forbidden = {
            path: SpanSet([*skipped[path], *analysis.unreadable])
            for path, analysis in analyses.items()
        }
        similarity = _similarity(moments, analyses, kinds, method, budget)
        chosen = edit(
            Editor([*required, *moments], similarity, analyses, forbidden, budget, Rules())
        )
    return as_cut(chosen, moments, analyses, kinds, options, budget)


def _keeps_every_visit(
    options: SummaryOptions,
    kinds: Mapping[Path, FootageKind | None],
    analyses: Mapping[Path, Analysis],
) -> bool:
    """With no length stated, a fixed camera's visits are kept whole, unless it is always busy."""
    if options.length != Length() or set(kinds.values()) != {"fixed"}:
        return False
    find, request = finder_for("fixed", options), Request(options)
    visits = [moment for analysis in analyses.values() for moment in find(analysis, request)]
    total_seconds = sum(analysis.duration_seconds for analysis in analyses.values())
    return sum(seconds_in(visit.whole) for visit in visits) <= _BUSY_SHARE * total_seconds


def _keeps_everything(
    options: SummaryOptions, kinds: Mapping[Path, FootageKind | None], all_fits: bool
) -> bool:
    """An empty scene is never padding, and nor is another subject, unless 100% is asked for."""
    if not options.length or options.about or not all_fits:
        return False
    return options.length.share == 1 or "fixed" not in kinds.values()


def _similarity(
    moments: list[Moment],
    analyses: Mapping[Path, Analysis],
    kinds: Mapping[Path, FootageKind | None],
    method: Method,
    budget_seconds: float,
) -> Similarity:
    by_kind: dict[Kind, Similarity] = {}
    with_highlights = {moment.source for moment in moments if moment.kind == "highlight"}
    views = {}
    for path in filter(with_highlights.__contains__, analyses):
        share = COVERAGE_SHARE if kinds[path] == "handheld" else 1
        views[path] = Views.of(analyses[path], share * method.coverage_weight)
    if views:
        by_kind["highlight"] = PictureSimilarity.of(views, clip_count(budget_seconds))
    if speech := [moment for moment in moments if moment.kind == "speech"]:
        by_kind["speech"] = SpeechSimilarity.of(speech)
    return ByKind(by_kind)

"""A film of the whole day: a moment is worth less near those chosen, in its file or in time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np

from cutdown.core.spanset import EPSILON_SECONDS, seconds_in
from cutdown.editor.moment import Moment
from cutdown.editor.similarity import Similarity
from cutdown.measure.analysis import Analysis
from cutdown.photos.settings import PHOTOS
from cutdown.summary.finders.request import seconds_of
from cutdown.summary.finders.windows import clip_count, clip_seconds
from cutdown.summary.lengths import usual_photo_seconds, usual_seconds
from cutdown.summary.settings.handheld import HandheldSettings
from cutdown.summary.settings.highlights import WindowSettings
from cutdown.video.collection import capture_date

Kind = Literal["photo", "video"]


@dataclass(frozen=True)
class Day:
    starts: Mapping[Path, float]
    """When each recording began, in seconds on one clock."""
    turn_seconds: float
    """A recording's even part of the length. Each time that it has had this, its worth halves."""
    period_seconds: float
    """The time between clips, were they spread evenly."""
    photo_runs: Mapping[Path, Path] = field(default_factory=dict)
    """For each photo, the first of its run. A run takes turns as one recording does."""
    owed_seconds: Mapping[Kind, float] = field(default_factory=dict)
    """Where there are both photos and videos."""

    @classmethod
    def of(
        cls,
        analyses: Mapping[Path, Analysis],
        budget_seconds: float,
        settings: WindowSettings,
        starts: Mapping[Path, float] | None = None,
    ) -> "Day":
        starts = {path: starts[path] for path in analyses} if starts else _starts(analyses)
        photos = [each for each in analyses.values() if each.video.source.is_photo]
        photo_share = usual_photo_seconds(photos) / usual_seconds(analyses.values())
        runs = _runs_of_photos(photos, photo_share * budget_seconds)
        owed = _owed_seconds(photo_share, budget_seconds)
        takers = len(analyses) - len(runs) + len(set(runs.values()))
        end = max(starts[path] + each.duration_seconds for path, each in analyses.items())
        turn_seconds = max(budget_seconds / takers, clip_seconds(budget_seconds, settings))
        period_seconds = (end - min(starts.values())) / clip_count(budget_seconds, settings)
        return cls(starts, turn_seconds, max(period_seconds, EPSILON_SECONDS), runs, owed)

    def kind_of(self, moment: Moment) -> Kind:
        return "photo" if moment.source in self.photo_runs else "video"

    def taker_of(self, moment: Moment) -> Path:
        return self.photo_runs.get(moment.source, moment.source)

    def time_of(self, moment: Moment) -> float:
        return self.starts[moment.source] + sum(moment.whole) / 2


def _owed_seconds(photo_share: float, budget_seconds: float) -> dict[Kind, float]:
    if not 0 < photo_share < 1:
        return {}
    return {
        "photo": PHOTOS.owed_share * photo_share * budget_seconds,
        "video": PHOTOS.owed_share * (1 - photo_share) * budget_seconds,
    }


def _runs_of_photos(photos: Sequence[Analysis], photo_seconds: float) -> dict[Path, Path]:
    """Runs of equal numbers, one for each photo that the length should hold.

    So the film goes through all of an album, and 2,000 photos do not crowd out ten videos.
    """
    if not photos:
        return {}
    count = math.ceil(photo_seconds * len(photos) / seconds_of(photos))
    runs = np.array_split(np.arange(len(photos)), min(count, len(photos)))
    return {photos[number].path: photos[run[0]].path for run in runs for number in run}


def _starts(analyses: Mapping[Path, Analysis]) -> dict[Path, float]:
    """By their capture dates; or one after another, if some have none."""
    dates = {path: date for path, each in analyses.items() if (date := capture_date(each.video))}
    if len(dates) == len(analyses):
        return {path: date.timestamp() for path, date in dates.items()}
    starts, clock = {}, 0.0
    for path, analysis in analyses.items():
        starts[path] = clock
        clock += analysis.duration_seconds
    return starts


@dataclass(frozen=True)
class Spread:
    """Lowers another similarity's values, for the moments whose appeal is known."""

    sights: Similarity
    day: Day
    settings: HandheldSettings
    top_worth: float
    """Of those moments. Beside talk or visits, the best of them counts in full, however dull."""
    shown_seconds: Mapping[Path, float] = field(default_factory=dict)
    shown_times: tuple[float, ...] = ()
    kind_seconds: Mapping[Kind, float] = field(default_factory=dict)
    """How much is shown of each."""

    def knows(self, moment: Moment) -> bool:
        return self.sights.knows(moment)

    def value(self, moment: Moment) -> float:
        value = self.sights.value(moment)
        if moment.appeal is None:
            return value
        value = value / self.top_worth * self._for_its_file(moment) * self._for_its_time(moment)
        return value * self._for_its_kind(moment)

    def _for_its_kind(self, moment: Moment) -> float:
        """A few actions would fill a short film, and the best of many photos a long one."""
        kind = self.day.kind_of(moment)
        is_owed = self.kind_seconds.get(kind, 0) < self.day.owed_seconds.get(kind, 0)
        return PHOTOS.owed_weight if is_owed else 1.0

    def _for_its_file(self, moment: Moment) -> float:
        # Its own seconds count too, or a long stretch of chatter would take several turns at once.
        halfway_seconds = self._seconds_had(moment) + seconds_in(moment.whole) / 2
        turns_had = halfway_seconds / self.day.turn_seconds
        return max(math.exp2(-turns_had), self.settings.least_turn_share)

    def _seconds_had(self, moment: Moment) -> float:
        return self.shown_seconds.get(self.day.taker_of(moment), 0)

    def _for_its_time(self, moment: Moment) -> float:
        time = self.day.time_of(moment)
        apart_seconds = min((abs(time - shown) for shown in self.shown_times), default=math.inf)
        nearness = max(0, 1 - apart_seconds / self.day.period_seconds)
        return 1 - self.settings.nearness_discount * nearness

    def after(self, moment: Moment) -> "Spread":
        later = replace(self, sights=self.sights.after(moment))
        if moment.appeal is None:
            return later
        seconds = self._seconds_had(moment) + seconds_in(moment.whole)
        kind = self.day.kind_of(moment)
        kind_seconds = self.kind_seconds.get(kind, 0) + seconds_in(moment.whole)
        return replace(
            later,
            kind_seconds={**self.kind_seconds, kind: kind_seconds},
            shown_seconds={**self.shown_seconds, self.day.taker_of(moment): seconds},
            shown_times=(*self.shown_times, self.day.time_of(moment)),
        )

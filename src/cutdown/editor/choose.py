"""Which moments go into a cut: greedily, the one that adds most to it. Pure."""

from collections.abc import Sequence

from cutdown.core.greedy import best_first
from cutdown.core.spanset import EPSILON_SECONDS, seconds_in
from cutdown.editor.moment import Moment
from cutdown.editor.rules import Rules
from cutdown.editor.shown import Shown
from cutdown.editor.similarity import Similarity


def choose(
    moments: Sequence[Moment],
    similarity: Similarity,
    budget_seconds: float,
    rules: Rules,
    settled: Sequence[Moment] = (),
    share_seconds: float = 0.0,
) -> list[Moment]:
    """The moments in the order taken. Their cores fit the budget; their wholes may overrun it.

    Required moments come first, then the point of the video, then those that an earlier round has
    `settled`, and then those with a share of their own, as far as they fit in `share_seconds`.
    """
    plan = _Plan(budget_seconds, rules)
    required = [moment for moment in moments if moment.required]
    the_point = [moment for moment in moments if moment.policy.is_the_point]
    for moment in [*required, *the_point, *settled]:
        if moment.required or plan.can_take(moment):
            plan.take(moment)
            similarity = similarity.after(moment)

    def value(offer: int) -> float:
        moment = moments[offer]
        if not plan.can_take(moment):
            return 0
        added = similarity.value(moment)
        return added * moment.polish * plan.fit_beside_others(moment) if added else 0

    def value_within_share(offer: int) -> float:
        moment = moments[offer]
        fits = moment.policy.has_own_share and plan.share_spent_with(moment) <= share_seconds
        return value(offer) if fits else 0

    for appraise in (value_within_share, value):
        for offer in best_first(len(moments), appraise):
            plan.take(moments[offer])
            similarity = similarity.after(moments[offer])
    return plan.taken


class _Plan:
    def __init__(self, budget_seconds: float, rules: Rules) -> None:
        self._budget_seconds, self._rules = budget_seconds + EPSILON_SECONDS, rules
        self._cores, self._wholes, self._within_share = Shown(), Shown(), Shown()
        self._identities: set[object] = set()
        self.taken: list[Moment] = []

    def can_take(self, moment: Moment) -> bool:
        if self._holds(moment):
            return False
        least_seconds = self._cores.cost(moment.source, moment.core) + moment.replay_seconds
        if self._cores.total_seconds + least_seconds > self._budget_seconds:
            return False
        if moment.policy.growth == "evenly":
            return True
        room = self._budget_seconds - self._wholes.total_seconds
        # While the cut is far from full, clips are shortened to make room for one more.
        far_from_full = room > (1 - self._rules.full_share) * self._budget_seconds
        return far_from_full or self._wholes.cost(moment.source, moment.whole) <= room

    def take(self, moment: Moment) -> None:
        self._cores.add(moment.source, moment.core)
        self._wholes.add(moment.source, moment.whole)
        if moment.policy.has_own_share:
            self._within_share.add(moment.source, moment.core)
        self._budget_seconds -= moment.replay_seconds
        self._identities.add(moment.identity)
        self.taken.append(moment)

    def share_spent_with(self, moment: Moment) -> float:
        spent = self._within_share
        return spent.total_seconds + spent.cost(moment.source, moment.core)

    def _holds(self, moment: Moment) -> bool:
        if moment.policy.has_own_clip:
            return moment.identity in self._identities
        shown = self._wholes if moment.policy.replaceable else self._cores
        return not shown.cost(moment.source, moment.core)

    def fit_beside_others(self, moment: Moment) -> float:
        """Below 1 if it is replaceable, and is partly in the cut or would make a jump cut."""
        if not moment.policy.replaceable:
            return 1.0
        shown, (start, end) = self._wholes.spans[moment.source], moment.whole
        new_share = shown.seconds_outside(moment.whole) / seconds_in(moment.whole)
        low, high = shown.room_around(moment.whole)
        gaps = (start - low, high - end)
        jumps = any(EPSILON_SECONDS < gap < self._rules.jump_cut_seconds for gap in gaps)
        return new_share * (self._rules.jump_cut_penalty if jumps else 1)

"""Best-first choice among offers whose value can only fall as others are taken."""

import heapq
from collections.abc import Callable, Iterator

from cutdown.arrays import Array


def best_first(ceilings: Array, appraise: Callable[[int], float]) -> Iterator[int]:
    """Yield the most valuable offer, again and again, until none is worth anything.

    `ceilings` bound the values, so most offers are never appraised. An offer comes back until the
    caller has taken or spoiled it, after which `appraise` must give it zero.
    """
    heap = [(-ceiling, offer) for offer, ceiling in enumerate(ceilings.tolist())]
    heapq.heapify(heap)
    while heap:
        _, offer = heapq.heappop(heap)
        value = appraise(offer)
        if value > 0:
            if not heap or value >= -heap[0][0]:
                yield offer
            heapq.heappush(heap, (-value, offer))

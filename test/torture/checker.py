"""Finds repeats, breaches of order and holes in what the clients received."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Batch:
    """The values that one statement returned, in the order of its calls."""

    values: NDArray[Any]
    sent: int  # by the clients' monotonic clock
    received: int
    # Order is promised among the batches of one scope, and not at all for None.
    order_scope: str | None


@dataclass(frozen=True)
class Verdict:
    values: int
    repeats: int
    disorders: int | None = None  # None where it does not apply
    holes: int | None = None

    @property
    def is_clean(self) -> bool:
        return not (self.repeats or self.disorders or self.holes)


def _count_disorders(batches: Sequence[Batch]) -> int:
    """Counts batches that fail to rise, within themselves or above one received before."""
    by_receipt = sorted(batches, key=lambda batch: batch.received)
    settled, disorders = 0, 0
    highest: Any = None
    for batch in sorted(batches, key=lambda batch: batch.sent):
        while by_receipt[settled].received < batch.sent:
            last = by_receipt[settled].values[-1]
            highest = last if highest is None else max(highest, last)
            settled += 1
        behind = highest is not None and batch.values[0] <= highest
        disorders += bool(behind or np.any(batch.values[1:] <= batch.values[:-1]))
    return disorders


def check_draws(batches: Sequence[Batch]) -> Verdict:
    if not batches:
        return Verdict(0, 0)
    values = np.concatenate([batch.values for batch in batches])
    values.sort()
    scopes = defaultdict(list)
    for batch in batches:
        if batch.order_scope is not None:
            scopes[batch.order_scope].append(batch)
    return Verdict(len(values), int(np.count_nonzero(values[1:] == values[:-1])),
                   sum(_count_disorders(scope) for scope in scopes.values()) if scopes else None)


def check_gapless(acknowledged: Sequence[tuple[str, int]],
                  stored: Sequence[tuple[str, int]]) -> Verdict:
    """Both are pairs of series and number: what clients saw committed, and the table at the end."""
    def repeats(pairs: Iterable[tuple[str, int]]) -> set[tuple[str, int]]:
        ordered = sorted(pairs)
        return {pair for pair, following in zip(ordered, ordered[1:]) if pair == following}

    last = dict(sorted([*acknowledged, *stored]))
    due = {(series, number) for series in last for number in range(1, last[series] + 1)}
    return Verdict(len(stored), len(repeats(acknowledged) | repeats(stored)),
                   holes=len(due - set(stored)))

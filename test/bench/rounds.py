"""Measuring on a noisy machine: many short rounds, in each of which every contender runs once."""

import random
import statistics
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    """One figure for each round."""

    values: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.values) == 1:
            return self.median, self.median
        low, _, high = statistics.quantiles(self.values, method="inclusive")
        return low, high

    def times(self, factor: float) -> "Sample":
        return Sample([value * factor for value in self.values])

    def per_second(self) -> "Sample":
        return Sample([1 / seconds for seconds in self.values])

    def over(self, other: "Sample") -> "Sample":
        """Divides round by round, so that a slow spell of the machine cancels out."""
        return Sample([a / b for a, b in zip(self.values, other.values, strict=True)])

    def __str__(self) -> str:
        low, high = map(figure, self.quartiles)
        return figure(self.median) + ("" if low == high else f" ({low}–{high})")


def figure(value: float) -> str:
    """About three significant digits."""
    rounded = float(f"{value:.3g}")
    decimals = 0 if abs(rounded) >= 100 or rounded == 0 else 1 if abs(rounded) >= 10 else 2
    return f"{rounded:,.{decimals}f}"


def progress(message: str, end: str = "\n") -> None:
    print(message, end=end, file=sys.stderr, flush=True)


def interleave(
    title: str, contenders: Mapping[str, Callable[[], float]], rounds: int, warm_ups: int = 1
) -> dict[str, Sample]:
    """Runs the contenders in a new order each round, so that none always follows another."""
    progress(f"  {title} ", end="")
    samples = {name: Sample([]) for name in contenders}
    shuffler = random.Random(0)
    for round_number in range(-warm_ups, rounds):
        for name in shuffler.sample(list(contenders), len(contenders)):
            value = contenders[name]()
            if round_number >= 0:
                samples[name].values.append(value)
        progress(".", end="")
    progress("")
    return samples


@dataclass
class Timeboxed:
    """A contender that sizes each turn from its last, so that fast and slow ones take as long."""

    seconds_each: Callable[[int], float]  # does that many operations
    seconds: float
    least: int
    count: int = 0

    def __call__(self) -> float:
        each = self.seconds_each(max(self.count, self.least))
        self.count = int(self.seconds / each)
        return each

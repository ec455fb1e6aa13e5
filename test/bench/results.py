"""What a section of the benchmark found, in a form that can be printed and stored."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from bench.rounds import Sample

ABSENT = "absent"


class Bar(TypedDict):
    label: str
    median: float
    low: float
    high: float


class Panel(TypedDict):
    title: str
    bars: list[Bar]


class Table(TypedDict):
    caption: str
    rows: list[list[str]]  # the first is the heading


class Record(TypedDict):
    conditions: str
    tables: list[Table]
    panels: list[Panel]


@dataclass
class Findings:
    targets: list[list[str]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)

    def table(self, caption: str, heading: list[str], rows: list[list[str]]) -> None:
        self.tables.append({"caption": caption, "rows": [heading, *rows]})

    def panel(self, title: str, samples: dict[str, Sample]) -> None:
        bars = [
            Bar(label=label, median=one.median, low=one.quartiles[0], high=one.quartiles[1])
            for label, one in samples.items()
        ]
        self.panels.append({"title": title, "bars": sorted(bars, key=lambda bar: bar["median"])})

    def target(
        self, what: str, measured: Sample | None, side: Literal["≥", "≤", "<"], bound: float
    ) -> None:
        """Judges the median. `measured` is None if the server lacks the peer."""
        if measured is None:
            self.targets.append([what, f"{side} {bound:g}", "", "peer absent"])
            return
        value = measured.median
        met = {"≥": value >= bound, "≤": value <= bound, "<": value < bound}
        verdict = "met" if met[side] else "**missed**"
        self.targets.append([what, f"{side} {bound:g}", str(measured), verdict])

    def record(self, conditions: str) -> Record:
        return Record(conditions=conditions, tables=self.tables, panels=self.panels)


def ratio(samples: dict[str, Sample], above: str, below: str) -> Sample | None:
    if above in samples and below in samples:
        return samples[above].over(samples[below])
    return None

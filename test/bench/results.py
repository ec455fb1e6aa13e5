"""What a section of the benchmark found, in a form that can be printed."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from bench.rounds import Sample

ABSENT = "absent"


class Table(TypedDict):
    caption: str
    rows: list[list[str]]  # the first is the heading


class Record(TypedDict):
    conditions: str
    tables: list[Table]


@dataclass
class Findings:
    targets: list[list[str]] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def table(self, caption: str, heading: list[str], rows: list[list[str]]) -> None:
        self.tables.append({"caption": caption, "rows": [heading, *rows]})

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
        return Record(conditions=conditions, tables=self.tables)


def ratio(samples: dict[str, Sample], above: str, below: str) -> Sample | None:
    if above in samples and below in samples:
        return samples[above].over(samples[below])
    return None

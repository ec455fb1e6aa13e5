"""The Python client beside the standard library's UUIDs."""

import importlib
import sys
import timeit
import uuid
from functools import partial
from pathlib import Path

from bench.results import Findings, ratio
from bench.rig import Rig

SOURCE = Path(__file__).parents[3] / "clients/python/src"
NEXT, SEGMENT, UUID = "`ids.next('cls')`", "`tickets.next()`", "`str(uuid.uuid4())`"
SEGMENT_SIZE = 100_000


def measure(rig: Rig, findings: Findings) -> None:
    sys.path.insert(0, str(SOURCE))
    idgen = importlib.import_module("idgen")
    rig.connection.execute("CREATE SEQUENCE python_ticket")
    conninfo = rig.database.conninfo
    with (idgen.HighLowAllocator(conninfo) as ids,
          idgen.SegmentAllocator(conninfo, "python_ticket", SEGMENT_SIZE) as tickets):
        names = {"ids": ids, "tickets": tickets, "uuid": uuid}

        def seconds_each(label: str, calls: int) -> float:
            return timeit.timeit(label.strip("`"), number=calls, globals=names) / calls

        seconds = rig.compare("Python", {
            label: rig.timeboxed(partial(seconds_each, label), millis=100, least=5000)
            for label in (NEXT, SEGMENT, UUID)}, rounds=21)

    findings.table(
        f"Python {sys.version_info.major}.{sys.version_info.minor}, one thread, with segments of "
        f"{SEGMENT_SIZE:,}.",
        ["Call", "ns for each"], [[label, str(one.times(1e9))] for label, one in seconds.items()])
    findings.target(f"Python client: speed over {UUID}", ratio(seconds, UUID, NEXT), "≥", 5)

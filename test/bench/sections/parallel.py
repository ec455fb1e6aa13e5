"""Several processes at once: a parallel scan below a generator, and connections that all draw."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from bench import contenders as c
from bench.results import Findings, ratio
from bench.rig import Rig, bulk_select, numbers
from bench.rounds import Sample
from harness import Connection

ABOVE_A_SCAN = [c.NEXT, c.INCR, c.SERIAL, c.SNOWFLAKE]
# Snowflakes would soon reach their 4,096 a millisecond.
AT_ONCE = [c.NEXT, c.INCR]


def create_table_as(rig: Rig, findings: Findings) -> None:
    rows = rig.size(500_000)
    rig.connection.execute(f"""CREATE TABLE source AS SELECT n FROM {numbers(rows)};
                               ANALYZE source; SET max_parallel_workers_per_gather = 2""")

    def seconds_for(expression: str) -> float:
        with rig.connection.transaction(force_rollback=True):
            return rig.seconds(f"CREATE TABLE made AS SELECT {expression} AS id, n FROM source"
                               " WHERE md5(n::text) LIKE '00%'")

    seconds = rig.compare("CREATE TABLE AS", {
        one.label: partial(seconds_for, one.expression) for one in [*ABOVE_A_SCAN, c.NEXTVAL]}, 9)
    findings.table(
        f"`CREATE TABLE AS` numbers one in 256 of {rows:,} rows, chosen by `md5`. Two parallel "
        "workers are allowed.",
        ["Generator", "ms", "Speed over `nextval`"],
        [[label, str(sample.times(1000)), str(ratio(seconds, c.NEXTVAL.label, label))]
         for label, sample in seconds.items()])
    for one in ABOVE_A_SCAN:
        findings.target(f"{one.label} above a costly scan: speed over `nextval`",
                        ratio(seconds, c.NEXTVAL.label, one.label), "≥", 1.4)


def draw_at_once(rig: Rig, count: int) -> dict[str, Sample]:
    with ExitStack() as opened, ThreadPoolExecutor(count) as pool:
        connections = [opened.enter_context(rig.database.connect(autocommit=False))
                       for _ in range(count)]

        def seconds_each(expression: str, calls: int) -> float:
            share = calls // count + 1
            query = bulk_select(expression, share)
            start = time.perf_counter()
            list(pool.map(Connection.execute, connections, [query] * count))
            elapsed = time.perf_counter() - start
            list(pool.map(Connection.commit, connections))
            return elapsed / (share * count)

        seconds = rig.compare(f"{count} connections", {
            one.label: rig.timeboxed(partial(seconds_each, one.expression), 200, 10_000)
            for one in [*AT_ONCE, c.NEXTVAL, c.EMPTY]}, rounds=15, warm_ups=2)
    return seconds


def measure(rig: Rig, findings: Findings) -> None:
    rows = []
    for count in (2, 8):
        seconds = draw_at_once(rig, count)
        rows += [[str(count), label, str(sample.per_second().times(1e-6)),
                  str(ratio(seconds, c.NEXTVAL.label, label))] for label, sample in seconds.items()]
        for one in AT_ONCE:
            findings.target(f"{one.label}, {count} connections in bulk: speed over `nextval`",
                            ratio(seconds, c.NEXTVAL.label, one.label), "≥", 8)
    findings.table("Each connection runs the bulk `SELECT` on the same generator.",
                   ["Connections", "Generator", "Million ids a second", "Speed over `nextval`"],
                   rows)
    create_table_as(rig, findings)

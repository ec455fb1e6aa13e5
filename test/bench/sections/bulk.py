"""INSERT ... SELECT into a table with a primary key."""

from collections import Counter
from functools import partial

from bench import contenders as c
from bench.results import ABSENT, Findings, ratio
from bench.rig import Rig, numbers
from bench.rounds import figure
from bench.tables import create_tables

KEYS = [
    c.NEXT, c.NEXT_AS_CHAR, c.INCR, c.NEXTVAL, c.CACHED, c.SNOWFLAKE, c.PGEDGE, c.UUID4, c.UUID7,
    c.RANDOM_UUID, c.BUILT_IN_UUID7, c.PG_UUIDV7,
]
TIMES_AS_FAST = [(c.NEXTVAL, 1), (c.PG_UUIDV7, 1.8), (c.RANDOM_UUID, 3)]
WAL_POSITION = "SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint"


def measure(rig: Rig, findings: Findings) -> None:
    batch = rig.size(100_000)
    tables = create_tables(rig, "bulk", KEYS)
    wal_bytes: Counter[str] = Counter()
    rows: Counter[str] = Counter()

    def nanos_per_row(label: str) -> float:
        wal_before = rig.connection.value(WAL_POSITION)
        seconds = rig.seconds(f"INSERT INTO {tables[label]} (n) SELECT n FROM {numbers(batch)}")
        wal_bytes[label] += rig.connection.value(WAL_POSITION) - wal_before
        rows[label] += batch
        return seconds * 1e9 / batch

    nanos = rig.compare("INSERT", {label: partial(nanos_per_row, label) for label in tables}, 13)

    def cells(label: str) -> list[str]:
        if label not in tables:
            return [ABSENT, "", ""]
        index_bytes = rig.connection.value("SELECT pg_indexes_size(%s)", (tables[label],))
        return [str(nanos[label]), figure(wal_bytes[label] / rows[label]),
                figure(index_bytes / rows[label])]

    findings.table(
        f"One writer commits {batch:,} rows at a time, until the table has {max(rows.values()):,}.",
        ["Key", "ns for each row", "WAL bytes for each row", "Index bytes for each row"],
        [[key.label, *cells(key.label)] for key in KEYS])
    for peer, bound in TIMES_AS_FAST:
        findings.target(f"Bulk insert, `idgen` key: speed over {peer.label}",
                        ratio(nanos, peer.label, c.NEXT.label), "≥", bound)

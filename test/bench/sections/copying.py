"""COPY of ids as text."""

from functools import partial

from bench import contenders as c
from bench.results import Findings, ratio
from bench.rig import Rig, numbers

OURS, SHORT = "`idgen`", "`bigint`, counted from 1"
COLUMNS = {OURS: c.NEXT, SHORT: c.INCR, "`bigint`, snowflakes": c.SNOWFLAKE, "`uuid`": c.UUID7}


def measure(rig: Rig, findings: Findings) -> None:
    count = rig.size(200_000)
    tables = {label: f"copied_{number}" for number, label in enumerate(COLUMNS)}
    folder = rig.database.cluster.folder
    for label, table in tables.items():
        rig.connection.execute(f"""
            CREATE TABLE {table} AS SELECT {COLUMNS[label].expression} AS id FROM {numbers(count)};
            COPY {table} TO '{folder / table}'""")

    def seconds_out(table: str) -> float:
        return rig.seconds(f"COPY {table} TO '/dev/null'")

    def seconds_in(table: str) -> float:
        with rig.connection.transaction(force_rollback=True):
            rig.connection.execute(f"CREATE TABLE loaded (LIKE {table})")
            return rig.seconds(f"COPY loaded FROM '{folder / table}'")

    rows = []
    for direction, seconds_for in {"out": seconds_out, "in": seconds_in}.items():
        seconds = rig.compare(f"COPY {direction}", {
            label: partial(seconds_for, table) for label, table in tables.items()}, rounds=31)
        rows += [[direction, label, str(sample.times(1e9 / count)),
                  str(ratio(seconds, label, SHORT))] for label, sample in seconds.items()]
        findings.target(f"`COPY` of ids {direction}: time over `bigint`",
                        ratio(seconds, OURS, SHORT), "≤", 1.1)
    findings.table(
        f"{count:,} rows of one column with no index, to `/dev/null` and from a file of the "
        "server's.",
        ["`COPY`", "Column", "ns for each row", "Times the counted `bigint`"], rows)

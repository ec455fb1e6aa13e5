"""How well concurrent writers fill the primary key's leaf pages."""

from functools import partial

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import ABSENT, Findings
from bench.rig import Rig, numbers
from bench.rounds import Sample, figure
from bench.tables import create_tables

KEYS = [c.NEXT, c.NEXT_AS_CHAR, c.NEXTVAL, c.CACHED, c.UUID7, c.PG_UUIDV7, c.RANDOM_UUID]
WRITERS = 8
INSERTS = 4000
ROWS_PER_INSERT = 50


def fill(rig: Rig, keys: list[c.Contender]) -> tuple[dict[str, str], dict[str, Sample]]:
    """Returns each key's table, and the percentage of its leaf pages that is filled."""
    rig.connection.execute("CREATE EXTENSION pgstattuple")
    # Writers that wait for the disk would seldom meet in the index.
    rig.connection.execute(f'ALTER DATABASE "{rig.database.name}" SET synchronous_commit = off')
    tables = create_tables(rig, "leaves", keys)

    def percent_filled(table: str) -> float:
        rig.connection.execute(f"TRUNCATE {table}")
        insert = f"INSERT INTO {table} (n) SELECT n FROM {numbers(ROWS_PER_INSERT)}"
        Clients(rig.database, insert, WRITERS).seconds_each(rig.size(INSERTS))
        return float(rig.connection.value(
            "SELECT avg_leaf_density FROM pgstatindex(%s)", (f"{table}_pkey",)))

    return tables, rig.compare(f"{WRITERS} writers", {
        label: partial(percent_filled, table) for label, table in tables.items()}, 3, warm_ups=0)


def measure(rig: Rig, findings: Findings) -> None:
    tables, filled = fill(rig, KEYS)
    inserts = rig.size(INSERTS)

    def cells(label: str) -> list[str]:
        if label not in tables:
            return [ABSENT, ""]
        return [str(filled[label]), figure(rig.connection.value(
            f"SELECT pg_indexes_size(%s)::float8 / count(*) FROM {tables[label]}",
            (tables[label],)))]

    findings.table(
        f"{WRITERS} writers insert {inserts * ROWS_PER_INSERT:,} rows, {ROWS_PER_INSERT} at a "
        "time, with `synchronous_commit` off.\nKeys that arrive in order fill a B-tree to 90%.",
        ["Key", "Leaf pages filled, %", "Index bytes for each row"],
        [[key.label, *cells(key.label)] for key in KEYS])
    findings.target(f"Leaf pages of an `idgen` key after {WRITERS} writers: % filled",
                    filled[c.NEXT.label], "≥", 88)

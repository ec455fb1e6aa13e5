"""How well concurrent writers fill the primary key's leaf pages."""

from functools import partial

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import ABSENT, Findings
from bench.rig import Rig, numbers
from bench.rounds import figure
from bench.tables import create_tables

KEYS = [c.NEXT, c.NEXT_AS_CHAR, c.NEXTVAL, c.CACHED, c.UUID7, c.PG_UUIDV7, c.RANDOM_UUID]
WRITERS = 8
ROWS_PER_INSERT = 50


def measure(rig: Rig, findings: Findings) -> None:
    rig.connection.execute("CREATE EXTENSION pgstattuple")
    # Writers that wait for the disk would seldom meet in the index.
    rig.connection.execute(f'ALTER DATABASE "{rig.database.name}" SET synchronous_commit = off')
    tables = create_tables(rig, "leaves", KEYS)
    inserts = rig.size(4000)

    def percent_filled(table: str) -> float:
        rig.connection.execute(f"TRUNCATE {table}")
        insert = f"INSERT INTO {table} (n) SELECT n FROM {numbers(ROWS_PER_INSERT)}"
        Clients(rig.database, insert, WRITERS).seconds_each(inserts)
        return float(rig.connection.value(
            "SELECT avg_leaf_density FROM pgstatindex(%s)", (f"{table}_pkey",)))

    filled = rig.compare(f"{WRITERS} writers", {
        label: partial(percent_filled, table) for label, table in tables.items()}, 3, warm_ups=0)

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

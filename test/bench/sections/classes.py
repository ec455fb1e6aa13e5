"""Lookups among few and many classes."""

import time
from functools import partial

from bench.results import Findings, ratio
from bench.rig import Rig, numbers
from harness import Connection

FEW, MANY = 10, 1000
PARTITIONS = """
    CREATE TABLE object (id idgen PRIMARY KEY, n bigint) PARTITION BY RANGE (id idgen_class_ops);
    SELECT idgen_create_class('object', idgen_class_name(n)) FROM generate_series(1, {count}) n;
    INSERT INTO object SELECT idgen_make(1, n, idgen_class_name(1 + n % {count})), n
    FROM generate_series(0, {count} * 100) n;
    ANALYZE object"""
TABLES = """DO $$ BEGIN FOR n IN 1..{count} LOOP
    EXECUTE format('CREATE TABLE t%s (id idgen PRIMARY KEY DEFAULT idgen_next(%L), n bigint);
                    INSERT INTO t%1$s
                    SELECT idgen_make(1, n, %2$L), n FROM generate_series(0, 99) n',
                   n, idgen_class_name(n));
END LOOP; END $$"""
# Each statement is planned anew, as most drivers have it.
LOOP = "DO $$ BEGIN FOR i IN 1..{calls} LOOP EXECUTE $q${query}$q$; END LOOP; END $$"
LOOKUPS = [
    ("Lookup by id", "partitions", PARTITIONS,
     "SELECT * FROM object WHERE id = '000001000000001'", 1.5),
    ("`idgen_find`", "tables", TABLES, "SELECT * FROM idgen_find('000001000000001')", 2),
]
IS, RIGHT = "`idgen_is`", "`right(id,3)`"


def micros(connection: Connection, query: str, calls: int) -> float:
    start = time.perf_counter()
    connection.execute(LOOP.format(calls=calls, query=query))
    return 1e6 * (time.perf_counter() - start) / calls


def measure(rig: Rig, findings: Findings) -> None:
    rows = []
    for label, things, setup, query, bound in LOOKUPS:
        turns = {}
        for count in (FEW, MANY):
            connection = rig.database.cluster.create_database().connect()
            connection.execute(setup.format(count=max(rig.size(count), 2)))
            turns[f"{count:,} {things}"] = partial(micros, connection, query, rig.size(1000))
        times = rig.compare(label, turns, 21)
        rows += [[f"{label}, {among}", str(sample)] for among, sample in times.items()]
        few, many = turns
        findings.target(f"{label}: time among {many} over {few}",
                        ratio(times, many, few), "≤", bound)

    rig.connection.execute(f"""
        CREATE TABLE item AS SELECT idgen_next(idgen_class_name((n % 1000)::int)) AS id
        FROM {numbers(rig.size(1_000_000))};
        CREATE INDEX ON item (right(id,3)); ANALYZE item""")
    times = rig.compare("class query", {
        label: partial(micros, rig.connection, f"SELECT count(id) FROM item WHERE {condition}",
                       rig.size(100))
        for label, condition in ((IS, "idgen_is(id, 'AB')"), (RIGHT, "right(id,3) = '#ab'"))}, 21)
    rows += [[f"1,000 rows of a class by {label}", str(sample)] for label, sample in times.items()]
    findings.target(f"{IS}: time over {RIGHT}", ratio(times, IS, RIGHT), "≤", 1.05)
    findings.table("Statements in a loop on the server, each parsed and planned anew.",
                   ["Statement", "Microseconds"], rows)

"""How adopting a table grows with the tables that reference it and the views over them."""

import time
from collections import defaultdict
from functools import partial

from bench.results import Findings
from bench.rig import Rig
from bench.rounds import Sample, progress
from harness import Database

SMALL = 60
GROWTH = 10
# Linear, with room for noise and for caches that the larger size outgrows.
BOUND = 12

FAMILY = """CREATE TABLE parent (id serial PRIMARY KEY);
DO $$ BEGIN FOR n IN 1..{count} LOOP
    EXECUTE format('CREATE TABLE child%s (parent integer REFERENCES parent);
        CREATE VIEW view%1$s AS SELECT id FROM parent JOIN child%1$s ON parent = id', n);
END LOOP; END $$"""
PRINTING, RUNNING = "Checking and printing", "Running the statements"
Figures = dict[tuple[str, int], list[float]]


def one_round(database: Database, count: int, millis: Figures) -> float:
    with database.connect() as connection, connection.transaction(force_rollback=True):
        start = time.perf_counter()
        statements = connection.column("SELECT idgen_adopt_ddl('parent', 'snowflake')")
        printed = time.perf_counter()
        for statement in statements:
            connection.execute(statement)
        millis[PRINTING, count].append(1000 * (printed - start))
        millis[RUNNING, count].append(1000 * (time.perf_counter() - printed))
    database.execute("VACUUM")
    return 0


def measure(rig: Rig, findings: Findings) -> None:
    small = rig.size(SMALL)
    large = small * GROWTH
    millis: Figures = defaultdict(list)
    rounds = {}
    for count in (small, large):
        progress(f"  making {count:,} children and views")
        database = rig.database.cluster.create_database()
        database.execute(FAMILY.format(count=count))
        rounds[str(count)] = partial(one_round, database, count, millis)
    rig.compare("adopting", rounds, 5, warm_ups=0)

    rows = []
    for label in (PRINTING, RUNNING):
        few, many = Sample(millis[label, small]), Sample(millis[label, large])
        rows.append([label, str(few), str(many)])
        findings.target(f"{label}, tenfold: growth of time", many.over(few), "≤", BOUND)
    findings.table(
        "A key becomes a snowflake. That many empty tables reference it, each with a view.",
        ["Step", *(f"ms at {count:,}" for count in (small, large))], rows)

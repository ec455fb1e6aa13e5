"""How adopting a table grows with the tables that reference it and the views over them."""

import time
from collections import defaultdict
from functools import partial

from bench.results import Findings
from bench.rig import Rig
from bench.rounds import Sample
from bench.tenfold import BOUND, Figures, run_at_both_sizes
from harness import Database

SMALL = 60

FAMILY = """CREATE TABLE parent (id serial PRIMARY KEY);
DO $$ BEGIN FOR n IN 1..{count} LOOP
    EXECUTE format('CREATE TABLE child%s (parent integer REFERENCES parent);
        CREATE VIEW view%1$s AS SELECT id FROM parent JOIN child%1$s ON parent = id', n);
END LOOP; END $$"""
PRINTING, RUNNING = "Checking and printing", "Running the statements"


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
    millis: Figures = defaultdict(list)
    small, large = run_at_both_sizes(rig, "adopting", SMALL, [FAMILY],
                                     partial(one_round, millis=millis))

    rows = []
    for label in (PRINTING, RUNNING):
        few, many = Sample(millis[label, small]), Sample(millis[label, large])
        rows.append([label, str(few), str(many)])
        findings.target(f"{label}, tenfold: growth of time", many.over(few), "≤", BOUND)
    findings.table(
        "A key becomes a snowflake. That many empty tables reference it, each with a view.",
        ["Step", *(f"ms at {count:,}" for count in (small, large))], rows)

"""idgen_rows_after beside the plain query, with no writer in its way."""

from dataclasses import replace

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import Findings, ratio
from bench.rig import Rig, numbers
from bench.sections.editions import portable_rig
from bench.sections.web_keys import TYPEID
from bench.tables import create_tables

BATCH = 1000
# What a call costs in itself weighs most with the narrowest rows.
BARE = replace(c.NEXTVAL, label="`nextval`, with only the `bigint`")
KEYS = [c.NEXTVAL, c.NEXT, TYPEID, BARE]
CONTENT = """ADD at timestamptz DEFAULT now(),
             ADD data jsonb DEFAULT '{"kind": "order placed", "total": 19.90}'"""


def measure(rig: Rig, findings: Findings) -> None:
    rows = max(rig.size(200_000), 4 * BATCH)
    rigs = {"native": rig, "portable": portable_rig(rig)}
    turns = {}
    for edition, one in rigs.items():
        for label, table in create_tables(one, "feed", KEYS).items():
            if label != BARE.label:
                one.connection.execute(f"ALTER TABLE {table} {CONTENT}")
            one.connection.execute(f"INSERT INTO {table} (n) SELECT n FROM {numbers(rows)}")
            one.connection.execute(f"VACUUM ANALYZE {table}")
            last = one.connection.value(f"SELECT id::text FROM {table} WHERE n = {rows // 2}")
            queries = {"plain": f"{table} WHERE id > '{last}' ORDER BY id LIMIT {BATCH}",
                       "ours": f"idgen_rows_after(NULL::{table}, '{last}', {BATCH})"}
            for name, query in queries.items():
                reader = Clients(one.database, f"SELECT * FROM {query}", 1)
                turns[f"{name} {edition} {label}"] = rig.timeboxed(reader.seconds_each, 150, 50)
    rigs["portable"].connection.close()
    seconds = rig.compare("one reader", turns, rounds=15)

    lines = []
    for edition in rigs:
        for key in KEYS:
            plain, ours = (f"{name} {edition} {key.label}" for name in ("plain", "ours"))
            lines.append([edition, key.label, str(seconds[plain].times(1e6)),
                          str(seconds[ours].times(1e6)), str(ratio(seconds, ours, plain))])
            findings.target(f"`idgen_rows_after`, {edition}, {key.label}: time over plain SQL",
                            ratio(seconds, ours, plain), "≤", 2)
    findings.table(
        f"pgbench fetches {BATCH:,} of {rows:,} rows with a prepared statement.\n"
        "A row has its key, a `bigint`, a `timestamptz` and a `jsonb` of two fields.",
        ["Edition", "Key", "Plain query, µs", "`idgen_rows_after`, µs", "Times as long"], lines)

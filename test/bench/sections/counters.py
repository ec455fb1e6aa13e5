"""Clients that ask for one number at a time."""

from functools import partial

from bench import contenders as c
from bench.pgbench import Clients
from harness.redis_server import running_redis
from bench.results import Findings, ratio
from bench.rig import Rig

CLIENTS = 8
UPSERT = "upserted counter row"
STATEMENTS = {
    **{one.label: f"SELECT {one.expression}" for one in (c.INCR, c.NEXTVAL, c.SERIAL)},
    "`idgen_gapless`": f"SELECT idgen_gapless('invoices', {c.FORMAT})",
    UPSERT: "INSERT INTO daily VALUES (current_date, 1) "
            "ON CONFLICT (day) DO UPDATE SET last = daily.last + 1 "
            "RETURNING 'TT-' || to_char(day, 'YYYYMMDD') || lpad(last::text, 9, '0')",
}


def measure(rig: Rig, findings: Findings) -> None:
    rig.connection.execute("CREATE TABLE daily (day date PRIMARY KEY, last bigint NOT NULL)")
    turns = {
        label: rig.timeboxed(Clients(rig.database, statement, CLIENTS).seconds_each, 200, 200)
        for label, statement in STATEMENTS.items()
    }
    with running_redis(rig.database.cluster.folder) as redis:
        turns["Redis `INCR`"] = rig.timeboxed(
            partial(redis.seconds_per_incr, CLIENTS, 1), 200, 2000)
        seconds = rig.compare(f"{CLIENTS} clients", turns, rounds=11)
    findings.table(
        f"{CLIENTS} clients, a round trip for each number. Redis stores nothing on the disk here.",
        ["Generator", "Numbers a second"],
        [[label, str(sample.per_second())] for label, sample in seconds.items()])
    findings.target(f"{c.SERIAL.label}, {CLIENTS} clients: rate over an {UPSERT}",
                    ratio(seconds, UPSERT, c.SERIAL.label), "≥", 10)

"""One row for each transaction, where the commit and the round trip outweigh the id."""

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import Findings, ratio
from bench.rig import Rig
from bench.rounds import figure
from bench.tables import create_tables

KEYS = [c.NEXT, c.NEXTVAL, c.UUID7, c.RANDOM_UUID]
CROWD, RECONNECTING = "8 clients", "1 client, a new connection for each row"
# The number of clients, whether they reconnect, and the number of rounds.
LOADS = {
    "1 client": (1, False, 11),
    CROWD: (8, False, 51),
    "64 clients": (64, False, 11),
    RECONNECTING: (1, True, 41),
}
LEAST_RATES = {CROWD: 0.95, RECONNECTING: 0.9}


def measure(rig: Rig, findings: Findings) -> None:
    tables = create_tables(rig, "single", KEYS)
    rows = []
    for load, (count, reconnect, rounds) in LOADS.items():
        clients = {
            label: Clients(rig.database, f"INSERT INTO {table} (n) VALUES (1)", count, reconnect)
            for label, table in tables.items()
        }
        # In a shorter turn, many clients would end before the last has had its first answer.
        millis = max(150, 20 * count)
        seconds = rig.compare(load, {
            label: rig.timeboxed(one.seconds_each, millis, 10 * count)
            for label, one in clients.items()}, rounds)
        rows += [[load, label, str(seconds[label].per_second()),
                  str(ratio(seconds, c.NEXTVAL.label, label)),
                  "" if reconnect else figure(one.slowest_thousandth_millis())]
                 for label, one in clients.items()]
        if load in LEAST_RATES:
            findings.target(f"Single-row inserts, {load}, `idgen` key: rate over `nextval`",
                            ratio(seconds, c.NEXTVAL.label, c.NEXT.label), "≥", LEAST_RATES[load])
    findings.table(
        "Each row is committed to the disk. The percentile is over all rounds.",
        ["Load", "Key", "Rows a second", "Over `nextval`", "99.9th percentile, ms"], rows)

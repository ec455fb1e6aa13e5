"""One call in each statement, as applications make them."""

from bench import contenders as c
from bench.results import Findings, ratio
from bench.rig import Rig
from bench.rounds import Timeboxed

OURS = [c.NEXT, c.INCR, c.SEGMENT, c.SERIAL, c.SNOWFLAKE, c.UUID7]
# Not c.EMPTY: each statement would search the server's list of internal functions for its name.
LIMIT = c.EMPTY_ID
# A key's own sequence costs idgen_incr more, since it then sets lastval().
KEYED_TABLES = """
    CREATE TABLE by_nextval (id bigserial PRIMARY KEY);
    CREATE TABLE by_incr (id bigserial PRIMARY KEY);
    ALTER TABLE by_incr ALTER id SET DEFAULT idgen_incr('by_incr_id_seq')"""


def looping(rig: Rig, statement: str) -> Timeboxed:
    def seconds_each(calls: int) -> float:
        with rig.connection.transaction():
            return rig.seconds(
                f"DO $$ BEGIN FOR n IN 1..{calls} LOOP {statement}; END LOOP; END $$") / calls

    return rig.timeboxed(seconds_each, 40, 2000)


def measure_keys(rig: Rig, findings: Findings) -> None:
    rig.connection.execute(KEYED_TABLES)
    seconds = rig.compare("INSERT", {
        label: looping(rig, f"INSERT INTO {table} DEFAULT VALUES")
        for label, table in ((c.INCR.label, "by_incr"), (c.NEXTVAL.label, "by_nextval"))
    }, rounds=45, warm_ups=3)
    findings.table(
        "The same loop inserts a row, whose key owns its sequence, so that `lastval()` is set.",
        ["Key", "ns for each statement", "Speed over `nextval`"],
        [[label, str(sample.times(1e9)), str(ratio(seconds, c.NEXTVAL.label, label))]
         for label, sample in seconds.items()])
    findings.target(f"{c.INCR.label} on a key's own sequence, one row a statement: speed over "
                    "`nextval`", ratio(seconds, c.NEXTVAL.label, c.INCR.label), "≥", 1)


def measure(rig: Rig, findings: Findings) -> None:
    seconds = rig.compare("PL/pgSQL loop", {
        one.label: looping(rig, f"PERFORM {one.expression}")
        for one in rig.present([*OURS, c.NEXTVAL, LIMIT])}, rounds=45, warm_ups=3)
    findings.table(
        "`PERFORM generator` in a PL/pgSQL loop, which starts the executor anew for each call.",
        ["Generator", "ns for each statement", "Speed over `nextval`"],
        [[label, str(sample.times(1e9)), str(ratio(seconds, c.NEXTVAL.label, label))]
         for label, sample in seconds.items()])
    for one in OURS:
        findings.target(f"{one.label}, one call a statement: speed over `nextval`",
                        ratio(seconds, c.NEXTVAL.label, one.label), "≥", 1.1)
    measure_keys(rig, findings)

"""One call in each statement, as applications make them."""

from functools import partial

from bench import contenders as c
from bench.results import Findings, ratio
from bench.rig import Rig

OURS = [c.NEXT, c.INCR, c.SEGMENT, c.SERIAL, c.SNOWFLAKE, c.UUID7]
# Not c.EMPTY: each statement would search the server's list of internal functions for its name.
LIMIT = c.EMPTY_ID


def measure(rig: Rig, findings: Findings) -> None:
    def seconds_each(expression: str, calls: int) -> float:
        with rig.connection.transaction():
            return rig.seconds(f"DO $$ BEGIN FOR n IN 1..{calls} LOOP PERFORM {expression};"
                               " END LOOP; END $$") / calls

    seconds = rig.compare("PL/pgSQL loop", {
        one.label: rig.timeboxed(partial(seconds_each, one.expression), 40, 2000)
        for one in rig.present([*OURS, c.NEXTVAL, LIMIT])}, rounds=45, warm_ups=3)
    findings.table(
        "`PERFORM generator` in a PL/pgSQL loop, which starts the executor anew for each call.",
        ["Generator", "ns for each statement", "Speed over `nextval`"],
        [[label, str(sample.times(1e9)), str(ratio(seconds, c.NEXTVAL.label, label))]
         for label, sample in seconds.items()])
    for one in OURS:
        findings.target(f"{one.label}, one call a statement: speed over `nextval`",
                        ratio(seconds, c.NEXTVAL.label, one.label), "≥", 1.1)

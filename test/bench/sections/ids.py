"""The cost of each id in a bulk SELECT."""

from functools import partial

from bench import contenders as c
from harness.redis_server import running_redis
from bench.results import ABSENT, Findings, ratio
from bench.rig import Rig

GENERATORS = [
    c.EMPTY, c.EMPTY_ID, c.NEXT, c.INCR, c.NEXTVAL, c.CACHED, c.SNOWFLAKE, c.PGEDGE, c.UUID4,
    c.UUID7, c.RANDOM_UUID, c.BUILT_IN_UUID7, c.PG_UUIDV7, c.SERIAL, c.TO_CHAR, c.MASK,
    c.MASK_BIGINT, c.MASK_CODE, c.HASHIDS, c.PERMUTESEQ,
]
PIPELINE = 1000
REDIS = f"Redis `INCR`, pipelines of {PIPELINE}"
TIMES_AS_FAST = [
    (c.NEXT, c.NEXTVAL.label, 3.5), (c.INCR, c.NEXTVAL.label, 3),
    (c.NEXT, c.CACHED.label, 1), (c.INCR, c.CACHED.label, 1), (c.INCR, REDIS, 5),
    (c.SNOWFLAKE, c.NEXTVAL.label, 3), (c.SNOWFLAKE, c.PGEDGE.label, 3),
    (c.UUID4, c.RANDOM_UUID.label, 12), (c.UUID7, c.RANDOM_UUID.label, 12),
    (c.UUID7, c.BUILT_IN_UUID7.label, 10), (c.UUID7, c.PG_UUIDV7.label, 10),
    (c.SERIAL, c.TO_CHAR.label, 9),
    (c.MASK, c.HASHIDS.label, 4), (c.MASK_BIGINT, c.HASHIDS.label, 4),
    (c.MASK_CODE, c.HASHIDS.label, 4),
]
TIMES_AS_LONG = [
    (c.NEXT, c.EMPTY_ID.label, 1.15), (c.INCR, c.EMPTY.label, 1.3),
    (c.SNOWFLAKE, c.EMPTY.label, 1.35), (c.UUID7, c.EMPTY_ID.label, 1.25),
    (c.MASK, c.NEXTVAL.label, 1.5), (c.MASK_BIGINT, c.NEXTVAL.label, 1.5),
]
# Short enough that snowflakes stay within the second of ids that a burst may borrow.
TURN_MILLIS = 40


def measure(rig: Rig, findings: Findings) -> None:
    turns = {
        one.label: rig.timeboxed(partial(rig.seconds_per_call, one.expression), TURN_MILLIS, 5000)
        for one in rig.present(GENERATORS)
    }
    with running_redis(rig.database.cluster.folder) as redis:
        # redis-benchmark counts in whole milliseconds, so it needs longer turns.
        turns[REDIS] = rig.timeboxed(partial(redis.seconds_per_incr, 1, PIPELINE), 150, 50_000)
        seconds = rig.compare("bulk SELECT", turns, rounds=45, warm_ups=3)

    nanos = {label: sample.times(1e9) for label, sample in seconds.items()}
    findings.table(
        "Each figure includes the query's own cost for a row, which the empty function shows.",
        ["Generator", "ns for each id", "Times the empty function"],
        [[label, str(nanos.get(label, ABSENT)), str(ratio(nanos, label, c.EMPTY.label) or "")]
         for label in [*(one.label for one in GENERATORS), REDIS]])
    findings.table(
        "Each beside what it replaces.", ["Generator", "Peer", "Times as fast"],
        [[ours.label, peer, str(ratio(seconds, peer, ours.label))]
         for ours, peer, _ in TIMES_AS_FAST if peer in seconds])
    for ours, peer, bound in TIMES_AS_FAST:
        findings.target(f"{ours.label}: speed over {peer}",
                        ratio(seconds, peer, ours.label), "≥", bound)
    for ours, peer, bound in TIMES_AS_LONG:
        findings.target(f"{ours.label}: time over {peer}",
                        ratio(seconds, ours.label, peer), "≤", bound)

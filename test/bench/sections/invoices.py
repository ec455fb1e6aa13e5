"""Gapless numbers in long transactions, and numbered rows beside a hand-written trigger."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bench.pgbench import Clients
from bench.results import Findings, ratio
from bench.rig import Rig, bulk_select, numbers
from bench.sections.editions import portable_rig

NUMBERED, BY_HAND = "`idgen_number_rows`", "a trigger on a counter row"
TABLES = {NUMBERED: "numbered", BY_HAND: "by_hand"}
SETUP = """
    CREATE TABLE numbered (n bigint, no text);
    SELECT idgen_number_rows('numbered', 'no', '{YYYY}/{0000000}');

    CREATE TABLE by_hand (n bigint, no text);
    CREATE TABLE tally (series text PRIMARY KEY, last bigint NOT NULL);
    INSERT INTO tally VALUES ('by_hand', 0);
    CREATE FUNCTION number() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        UPDATE tally SET last = last + 1 WHERE series = 'by_hand'
        RETURNING to_char(now(), 'YYYY/') || lpad(last::text, 7, '0') INTO NEW.no;
        RETURN NEW;
    END $$;
    CREATE TRIGGER number BEFORE INSERT ON by_hand FOR EACH ROW EXECUTE FUNCTION number()"""


def millis(rig: Rig, statement: str) -> float:
    rig.connection.execute("TRUNCATE numbered, by_hand")
    rig.connection.execute("VACUUM FULL tally")
    return 1000 * rig.seconds(statement)


@contextmanager
def on_one_core(rig: Rig) -> Iterator[None]:
    """New clients and their connections. Waking another core takes longer than a row does."""
    server = int(rig.connection.value("SELECT pg_read_file('postmaster.pid')").split()[0])
    cores = os.sched_getaffinity(0)
    for process in (0, server):
        os.sched_setaffinity(process, {max(cores)})
    try:
        yield
    finally:
        for process in (0, server):
            os.sched_setaffinity(process, cores)


def measure_single_rows(rig: Rig, findings: Findings) -> None:
    portable = portable_rig(rig)
    portable.connection.execute(SETUP)
    rig.connection.execute("TRUNCATE numbered, by_hand")
    rig.connection.execute("VACUUM FULL tally")
    places = {"native": (rig, "numbered"), "portable": (portable, "numbered"),
              BY_HAND: (rig, "by_hand")}
    for one in (rig, portable):
        # The disk would hide the difference.
        one.connection.execute(f'ALTER DATABASE "{one.database.name}" SET synchronous_commit = off')
    with on_one_core(rig):
        seconds = rig.compare("single rows", {
            label: rig.timeboxed(
                Clients(one.database, f"INSERT INTO {table} VALUES (1)", 1).seconds_each, 300, 50)
            for label, (one, table) in places.items()}, rounds=21)
    portable.connection.close()
    for edition, bound in [("native", 1), ("portable", 0.4)]:
        findings.target(f"{NUMBERED}, {edition}, a row in each transaction: speed over {BY_HAND}",
                        ratio(seconds, BY_HAND, edition), "≥", bound)
    findings.table(
        "One row in each transaction, from one pgbench client. It shares a core with its "
        "connection, and does not wait for the disk.",
        ["Numbered by", "Rows a second", "Over the trigger"],
        [[label if label == BY_HAND else f"{NUMBERED}, {label}", str(sample.per_second()),
          str(ratio(seconds, BY_HAND, label))] for label, sample in seconds.items()])


def measure(rig: Rig, findings: Findings) -> None:
    rig.connection.execute(SETUP)
    few, many = rig.size(10_000), rig.size(100_000)
    draws = rig.compare("gapless draws", {
        f"{count:,} draws of `idgen_gapless` in one transaction":
            partial(millis, rig, bulk_select("idgen_gapless('series')", count))
        for count in (few, many)}, 21)
    shorter, longer = draws
    findings.target(f"`idgen_gapless`: time of {many:,} draws over {few:,}",
                    ratio(draws, longer, shorter), "≤", 12)
    rows = [[label, str(sample)] for label, sample in draws.items()]

    # The hand-written trigger takes quadratic time, so it gets one round.
    what = f"{many:,} rows in one INSERT"
    times = rig.compare(what, {
        label: partial(millis, rig, f"INSERT INTO {table} SELECT n FROM {numbers(many)}")
        for label, table in TABLES.items()}, 1, warm_ups=0)
    rows += [[f"{what}, {label}", str(sample)] for label, sample in times.items()]
    findings.target(f"{NUMBERED}, {what}: speed over {BY_HAND}",
                    ratio(times, BY_HAND, NUMBERED), "≥", 10)
    findings.table("Long transactions, in the native edition.", ["Work", "Milliseconds"], rows)
    measure_single_rows(rig, findings)

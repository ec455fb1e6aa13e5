"""Gapless numbers in long transactions, and numbered rows beside a hand-written trigger."""

from functools import partial

from bench.results import Findings, ratio
from bench.rig import Rig, bulk_select, numbers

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
# The disk would hide the difference.
SINGLE_ROWS = """DO $$ BEGIN FOR n IN 1..{count} LOOP
    SET LOCAL synchronous_commit = off; INSERT INTO {table} VALUES (n); COMMIT;
END LOOP; END $$"""


def millis(rig: Rig, statement: str) -> float:
    rig.connection.execute("TRUNCATE numbered, by_hand")
    rig.connection.execute("VACUUM FULL tally")
    return 1000 * rig.seconds(statement)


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

    # The hand-written trigger takes quadratic time, so it gets few rounds.
    for what, statement, rounds, bound in [
        (f"{many:,} rows in one INSERT", f"INSERT INTO {{table}} SELECT n FROM {numbers(many)}",
         1, 10),
        (f"{few:,} transactions of one row", SINGLE_ROWS, 15, 1),
    ]:
        times = rig.compare(what, {
            label: partial(millis, rig, statement.format(table=table, count=few))
            for label, table in TABLES.items()}, rounds, warm_ups=0)
        rows += [[f"{what}, {label}", str(sample)] for label, sample in times.items()]
        findings.target(f"{NUMBERED}, {what}: speed over {BY_HAND}",
                        ratio(times, BY_HAND, NUMBERED), "≥", bound)
    findings.table("The single rows commit without waiting for the disk.",
                   ["Work", "Milliseconds"], rows)

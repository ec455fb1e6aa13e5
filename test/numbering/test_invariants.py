"""Whatever is written to a numbered table, its rules hold, and the editions agree."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import psycopg
import pytest

from numbering.random_writes import Writer, random_table

SEEDS = range(60)
STATEMENTS = 30
ROWS = "SELECT id, tenant, day, state, branch, no FROM t ORDER BY 1, 2, 3, 4, 5, 6"
COUNTS = """SELECT lower(substring(series FROM '/(.*)')), coalesce(period, 0), last
              FROM idgen_gapless_series WHERE starts_with(series, current_schema() || '.')"""


@dataclass(frozen=True)
class Row:
    facts: tuple
    is_due: bool
    text: str | None
    # The series and the period in which the row belongs, and what its text says.
    home: tuple
    period: int | None
    count: int | None


def read_row(table, id, tenant, day, state, branch, text):
    """By a reading of the formats that owes nothing to idgen's."""
    is_due = state != "draft" or not table.has_condition
    prefix = re.escape(table.prefix("BRANCH", 0)).replace("BRANCH", "[xy]").replace("0", r"(\d{4})")
    match = re.fullmatch(rf"\s*{prefix}(\d+)", text or "", re.I)
    # Beside another branch than the row has, only the count as it is printed makes a number.
    if match and "col:" in table.format and not text.strip().lower().startswith(branch):
        match = match if match[2] == f"{int(match[2]):02}" else None
    is_dated = table.format != "N{000}"
    return Row((tenant if table.per else None, day, branch if "col:" in table.format else None),
               is_due, text, (tenant if table.per else None, day.year if is_dated else 0),
               match and (int(match[1]) if is_dated else 0), match and int(match.groups()[-1]))


@dataclass
class State:
    raw: list
    rows: dict
    counts: dict

    @classmethod
    def of(cls, connection, table):
        raw = connection.rows(ROWS)
        # Partitions and children can hold an id twice. Such rows are told apart by their text.
        ids = Counter(row[0] for row in raw)
        rows = {row[0] if ids[row[0]] == 1 else (row[0], place): read_row(table, *row)
                for place, row in enumerate(raw)}
        return cls(raw, rows, {(series, period): last
                               for series, period, last in connection.rows(COUNTS) if last})

    def numbers(self):
        return [(row.home, row.count) for row in self.rows.values() if row.count]


def check_rows(table, state):
    assert len(set(state.numbers())) == len(state.numbers()), "a number twice"
    days = defaultdict(list)
    for row in state.rows.values():
        assert row.text or not row.is_due, "a row that is due has no number"
        if row.count:
            assert row.period == row.home[1], "a number of another period"
            assert row.count <= state.counts.get(row.home, 0), "a number above the count"
            days[row.home].append((row.count, row.facts[1]))
    for dated in days.values():
        in_order = [day for _, day in sorted(dated)]
        assert not table.in_order or in_order == sorted(in_order), "out of order"


def check_step(table, statement, before, after):
    assert not statement.lacks_a_trigger, "a write with a trigger off"
    for id, old in before.rows.items():
        new = after.rows.get(id)
        if isinstance(id, tuple) or (id, ) in {key[:1] for key in after.rows
                                               if isinstance(key, tuple)}:
            continue
        if old.count and table.sealed:
            assert new and new.facts == old.facts, "a sealed row changed"
        if old.count and new and (new.text, new.home) != (old.text, old.home):
            assert new.home != old.home and new.count and (
                (new.home, new.count) not in before.numbers()), "a number did not stay"
            assert new.count > before.counts.get(new.home, 0), "a number moved"
            assert statement.may_renumber or "NEW.no := NULL" in table.script, "a number moved"
        if new and not (old.text or new.is_due or statement.brings_numbers):
            assert not new.text, "a row that is not due was given a number"
    if table.sealed or not statement.brings_numbers:
        for home, last in after.counts.items():
            first = before.counts.get(home, table.start_at - 1) + 1
            drawn = sorted(count for where, count in after.numbers()
                           if where == home and count > before.counts.get(home, 0))
            assert drawn == list(range(first, last + 1)), "numbers were skipped"


def outcome(connection, statement):
    try:
        if statement.copied:
            with connection.cursor().copy(statement.sql) as copy:
                copy.write(statement.copied)
        else:
            connection.execute(statement.sql, prepare=False)
    except psycopg.DatabaseError as error:
        return error.sqlstate
    return None


def run(connection, seed):
    """Checks each step, and returns what it gave."""
    chance = random.Random(seed)
    table = random_table(chance)
    writer = Writer(table, chance, connection.info.server_version >= 150000)
    connection.execute(f"CREATE SCHEMA s{seed}; SET search_path = s{seed}, public; {table.script}")
    before, steps = State.of(connection, table), []
    for _ in range(STATEMENTS):
        statement = writer.statement()
        error = outcome(connection, statement)
        after = State.of(connection, table)
        try:
            if error:
                assert after == before, "an error changed something"
            else:
                check_rows(table, after)
                check_step(table, statement, before, after)
        except AssertionError as fault:
            fault.add_note(f"seed {seed}: {table.script}\n{statement}\n{before.raw}\n{after.raw}")
            raise
        steps.append((statement.sql, error, after.raw, after.counts))
        before = after
    assert set(connection.column("SELECT problem FROM idgen_audit('t', 'no')")) <= {
        "hole", "unmatched", *([] if table.in_order else ["out of order"])}
    return steps


def connect(cluster, edition):
    database = cluster.create_database(extension=False)
    database.install_idgen(edition=edition)
    return database.connect()


def compare(cluster, portable):
    """How often each SQLSTATE came."""
    errors = Counter()
    with connect(cluster, "native") as native:
        for seed in SEEDS:
            for step, same_step in zip(run(native, seed), run(portable, seed)):
                assert step == same_step, f"seed {seed}"
                errors[step[1]] += 1
    return errors


@pytest.mark.any_version
def test_the_rules_hold_and_the_editions_agree(shared_cluster):
    with connect(shared_cluster, "portable") as portable:
        errors = compare(shared_cluster, portable)
    assert errors[None] > errors.total() / 2
    assert set(errors) >= {"23505", "23000", "23502", "23514", "27000", "55000"}


def take_out(connection, check):
    """The portable edition's checks are SQL, so one can be taken out of an installed copy."""
    source = connection.value("SELECT pg_get_functiondef('idgen_catalog.refuse_row'::regproc)")
    connection.execute(source.replace(
        "\nBEGIN\n", f"\nBEGIN IF problem = '{check}' THEN RETURN; END IF;\n"))


@pytest.mark.parametrize("check", [
    "duplicate", "changed", "unnumbered", "altered", "period", "brought", "deleted", "fixed",
    "truncated", "order", "incomplete"])
def test_without_any_one_check_the_rules_break(shared_cluster, check):
    with connect(shared_cluster, "portable") as connection:
        take_out(connection, check)
        with pytest.raises(AssertionError):
            for seed in SEEDS:
                run(connection, seed)


@pytest.mark.parametrize("check", ["moved", "shown"])
def test_without_a_check_that_others_back_up_the_editions_differ(shared_cluster, check):
    with connect(shared_cluster, "portable") as portable:
        take_out(portable, check)
        with pytest.raises(AssertionError):
            compare(shared_cluster, portable)

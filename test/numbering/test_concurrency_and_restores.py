"""Numbered rows beside other writers and through restores of data alone, in both editions."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from psycopg import errors

from harness import wait_until
from harness.pages import page

pytestmark = pytest.mark.both_editions

COUNTS = "SELECT series, last FROM idgen_gapless_series ORDER BY 1"


def await_a_waiter(database):
    wait_until(lambda: database.rows("SELECT FROM pg_locks WHERE NOT granted"), "a writer to wait")


def test_serializable_writers_of_different_series_do_not_conflict(database):
    database.execute("""
        CREATE TABLE t (k int, no text); SELECT idgen_number_rows('t', 'no', per => '{k}');
        INSERT INTO t SELECT generate_series(0, 7)""")
    with ExitStack() as stack:
        writers = [stack.enter_context(database.connect()) for _ in range(8)]
        for _ in range(5):
            for k, writer in enumerate(writers):
                writer.execute(f"BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO t VALUES ({k})")
            for writer in writers:
                writer.execute("COMMIT")
    assert {last for _, last in database.rows(COUNTS)} == {6}


@pytest.mark.parametrize("level, error", [("READ COMMITTED", errors.UniqueViolation),
                                          ("REPEATABLE READ", errors.SerializationFailure)])
def test_two_writers_cannot_fill_the_same_hole(database, level, error):
    database.execute("CREATE TABLE t (no text); SELECT idgen_number_rows('t', 'no');"
                     "INSERT INTO t VALUES ('5')")
    with ThreadPoolExecutor() as pool, database.connect(autocommit=False) as first:
        first.execute("INSERT INTO t VALUES ('3')")
        second = pool.submit(database.execute,
                             f"BEGIN ISOLATION LEVEL {level}; INSERT INTO t VALUES ('03'); COMMIT")
        await_a_waiter(database)
        first.commit()
        with pytest.raises(error):
            second.result()


def test_the_manuals_way_to_issue_all_drafts_goes_by_date_and_never_deadlocks(database):
    (recipe,) = re.findall(r"```sql\n(DO .*?)```", page("invoices.md"), re.S)
    database.execute("""
        CREATE TABLE invoice (request int PRIMARY KEY, issued_on date, state text, no text);
        SELECT idgen_number_rows('invoice', 'no', dated_by => 'issued_on', in_order => true,
                                 only_when => $$state = 'issued'$$);
        INSERT INTO invoice SELECT k, date '2026-06-01' - k, 'draft'
          FROM generate_series(1, 4) k""")
    with ThreadPoolExecutor() as pool, database.connect(autocommit=False) as other:
        other.execute("SELECT FROM invoice WHERE request = 4 FOR UPDATE")
        issuing = pool.submit(database.execute, recipe)
        await_a_waiter(database)
        other.execute("UPDATE invoice SET state = 'issued' WHERE request = 4")
        other.commit()
        issuing.result()
    assert database.rows("SELECT request, no FROM invoice ORDER BY no") == [
        (4, "1"), (3, "2"), (2, "3"), (1, "4")]


def restore(source, target, tmp_path, *options):
    cluster, dump = source.cluster, tmp_path / "dump"
    cluster.run("pg_dump", "-Fc", "-f", dump, source.name)
    cluster.run("pg_restore", "--schema-only", "-d", target.name, dump)
    return cluster.run("pg_restore", "--data-only", *options, "-d", target.name, dump, check=False)


# Their rows are restored before idgen's own, and after.
@pytest.mark.parametrize("schema", ["billing", "sales"])
@pytest.mark.parametrize("jobs", [1, 4])
def test_data_alone_restores_with_the_same_counts(database, make_database, tmp_path, schema, jobs):
    database.execute(f"""
        CREATE SCHEMA {schema}; SET search_path = {schema}, public;
        CREATE TABLE a (k int, no text); CREATE TABLE b (LIKE a);
        SELECT idgen_number_rows(name::regclass, 'no', per => '{{k}}', series => 's', start_at => 5)
          FROM unnest('{{a,b}}'::text[]) name;
        INSERT INTO a SELECT generate_series(1, 300);
        INSERT INTO b SELECT generate_series(300, 1, -1);
        DELETE FROM b WHERE k = 7; SELECT idgen_gapless('receipt') FROM generate_series(1, 5)""")
    target = make_database(extension=False)
    assert restore(database, target, tmp_path, f"--jobs={jobs}").stderr == ""
    for query in (COUNTS, f"SELECT * FROM idgen_audit('{schema}.a', 'no')",
                  f"TABLE {schema}.a UNION ALL TABLE {schema}.b ORDER BY 1, 2"):
        assert target.rows(query) == database.rows(query) != []


def test_an_old_row_with_no_number_is_not_given_one_by_a_restore(database, make_database, tmp_path):
    database.execute("""
        CREATE SCHEMA billing; CREATE TABLE billing.t (no text);
        INSERT INTO billing.t VALUES (NULL);
        SELECT idgen_number_rows('billing.t', 'no'); INSERT INTO billing.t VALUES (NULL)""")
    target = make_database(extension=False)
    assert "--disable-triggers" in restore(database, target, tmp_path).stderr
    assert target.rows("TABLE billing.t") == []


NUMBER = "SELECT idgen_number_rows('t', 'no', series => 's'{})"
STOP = "SELECT idgen_stop_numbering('t', 'no')"
REWRITE = "ALTER TABLE t ALTER k TYPE bigint"
DROP = "SELECT idgen_gapless_drop('s')"


@pytest.mark.parametrize("before, meanwhile, late", [
    (STOP, NUMBER.format(""), DROP),
    (STOP, NUMBER.format(""), "INSERT INTO t VALUES (9, 1)"),
    ("", f"{STOP}; INSERT INTO t VALUES (2, 2); {NUMBER.format('')}",
     "INSERT INTO t VALUES (9, 2)"),
    ("", "CREATE TABLE u AS SELECT 2 AS no; SELECT idgen_number_rows('u', 'no', series => 's')",
     "INSERT INTO t VALUES (9, 2)"),
    ("", NUMBER.format(", sealed => true"), "DELETE FROM t"),
    ("", REWRITE, "INSERT INTO t VALUES (9, 1)"),
    ("", REWRITE, DROP),
    ("", REWRITE, "SELECT idgen_set_number('t', 'no', 0)")])
def test_an_old_snapshot_gets_round_no_rule(database, before, meanwhile, late):
    database.execute(f"""CREATE TABLE t (k int, no int); {NUMBER.format("")};
        INSERT INTO t VALUES (1), (2), (3); DELETE FROM t WHERE no = 2; {before}""")
    with database.connect() as old:
        old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        database.execute(meanwhile)
        with pytest.raises((errors.SerializationFailure, errors.CheckViolation,
                            errors.ObjectNotInPrerequisiteState)):
            old.execute(late)
        old.execute("ROLLBACK")
    assert database.value("INSERT INTO t VALUES (4) RETURNING no") == 4

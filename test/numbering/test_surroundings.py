"""Numbered rows under unusual settings, partitions, snapshots and savepoints, in both editions."""

import pytest
from psycopg import errors

from harness.history import restore

pytestmark = pytest.mark.both_editions

AUDIT = "SELECT * FROM idgen_audit('t', 'no')"
PARTITIONED = """CREATE TABLE t (k int, no text) PARTITION BY LIST (k);
                 CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1)"""
SECOND = "CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2)"


# These styles print a zone's abbreviation, which reads back as another zone's, or not at all.
@pytest.mark.parametrize("style, zone", [
    ("SQL, DMY", "Asia/Kolkata"), ("Postgres", "Europe/Dublin"), ("German", "Asia/Jakarta")])
def test_the_order_does_not_depend_on_how_times_are_shown(connection, style, zone):
    connection.execute(f"""
        CREATE TABLE t (at timestamptz, no int);
        SELECT idgen_number_rows('t', 'no', dated_by => 'at', in_order => true);
        SET DateStyle = '{style}'; SET TimeZone = '{zone}'""")
    add = "INSERT INTO t VALUES ('2026-07-01 {}+00') RETURNING no"
    assert [connection.value(add.format("10:00")) for _ in range(2)] == [1, 2]
    with pytest.raises(errors.CheckViolation):
        connection.execute(add.format("09:59:59.999999"))


def test_a_backslash_in_a_condition_reads_the_same_under_any_setting(connection):
    if connection.info.server_version >= 190000:
        pytest.skip("old literals end with PostgreSQL 19")
    connection.execute(r"""
        CREATE TABLE t (code text, no text); INSERT INTO t VALUES ('d');
        SELECT idgen_number_rows('t', 'no', only_when => $$code ~ '\d'$$);
        SET standard_conforming_strings = off""")
    assert connection.rows(AUDIT) == []
    connection.execute("""SELECT idgen_number_rows(tbl, col, only_when => only_when)
                            FROM idgen_numbered_columns()""")
    assert connection.column("INSERT INTO t VALUES ('d'), ('7') RETURNING no") == [None, "1"]


def test_a_partition_that_has_left_a_sealed_table_can_be_numbered(connection):
    connection.execute(f"""
        {PARTITIONED}; SELECT idgen_number_rows('t', 'no', series => 's', sealed => true);
        INSERT INTO t VALUES (1); ALTER TABLE t DETACH PARTITION t1;
        SELECT idgen_number_rows('t1', 'no', series => 's')""")
    assert connection.value("INSERT INTO t1 VALUES (1) RETURNING no") == "2"


@pytest.mark.parametrize("sealed", [False, True])
def test_a_number_stays_between_partitions_that_were_numbered_one_by_one(connection, sealed):
    connection.execute(f"""
        {PARTITIONED}; {SECOND};
        SELECT idgen_number_rows(tbl, 'no', series => 's', sealed => {sealed})
          FROM unnest('{{t1,t2}}'::regclass[]) tbl;
        INSERT INTO t VALUES (1)""")
    for number in ("'7'", "NULL"):
        with pytest.raises(errors.IntegrityConstraintViolation, match="cannot change"):
            connection.execute(f"UPDATE t SET k = 2, no = {number}")
    assert connection.value("UPDATE t SET k = 2 RETURNING no") == "1"


def test_a_row_that_enters_a_partition_is_not_taken_for_one_that_has_left_it(connection):
    connection.execute(f"""
        {PARTITIONED}; {SECOND};
        SELECT idgen_number_rows('t1', 'no'); INSERT INTO t VALUES (1), (2)""")
    assert connection.rows("UPDATE t SET k = 3 - k RETURNING *") == [(2, "1"), (1, "2")]


@pytest.fixture
def far(connection, make_database):
    """What makes a foreign table of an empty one in another database."""
    remote = make_database(extension=False)
    remote.execute("CREATE TABLE far (k int, no text)")
    connection.execute(f"""
        CREATE EXTENSION postgres_fdw;
        CREATE SERVER other FOREIGN DATA WRAPPER postgres_fdw
          OPTIONS (host '{remote.cluster.folder}', dbname '{remote.name}');
        CREATE USER MAPPING FOR postgres SERVER other OPTIONS (user 'postgres')""")
    return "SERVER other OPTIONS (table_name 'far')"


def test_a_foreign_partition_takes_no_number_twice(connection, far):
    connection.execute(f"""
        {PARTITIONED}; CREATE FOREIGN TABLE t2 PARTITION OF t DEFAULT {far};
        SELECT idgen_number_rows('t', 'no'); INSERT INTO t VALUES (1, NULL), (2, '3')""")
    for taken in (1, 3):
        with pytest.raises(errors.UniqueViolation):
            connection.execute(f"INSERT INTO t VALUES (2, {taken})")
    connection.execute("INSERT INTO t VALUES (2, '2')")
    assert connection.rows(AUDIT) == []


def test_a_sealed_table_may_have_a_foreign_child(connection, far):
    connection.execute(f"""
        CREATE TABLE t (k int, no text); CREATE FOREIGN TABLE child () INHERITS (t) {far};
        SELECT idgen_number_rows('t', 'no', sealed => true)""")
    assert connection.value("INSERT INTO child VALUES (1) RETURNING no") == "1"
    with pytest.raises(errors.CheckViolation):
        connection.execute("DELETE FROM t")


def test_a_check_that_is_rolled_back_does_not_stand_for_the_statement_around_it(connection):
    connection.execute("""
        CREATE TABLE t (k int, no text); SELECT idgen_number_rows('t', 'no');
        INSERT INTO t VALUES (1, '1'), (3, '3');
        CREATE FUNCTION rehearse() RETURNS int LANGUAGE plpgsql AS $$
        BEGIN
          DELETE FROM t WHERE k = 1;
          INSERT INTO t VALUES (2, '2');
          RAISE 'only a trial';
        EXCEPTION WHEN raise_exception THEN
          RETURN 5;
        END $$""")
    with pytest.raises(errors.UniqueViolation):
        connection.execute("INSERT INTO t VALUES (4, '1'), (rehearse(), NULL)")


def test_a_set_up_whose_generated_column_is_now_plain_works_after_the_same_call(connection):
    number = "SELECT idgen_number_rows('t', 'no', per => '{a,b}')"
    connection.execute(f"""
        CREATE TABLE t (k int, a int GENERATED ALWAYS AS (k) STORED,
                        b text GENERATED ALWAYS AS (k::text) STORED, no text);
        {number}; ALTER TABLE t ALTER a DROP EXPRESSION""")
    add = "INSERT INTO t VALUES (1, 2) RETURNING no"
    with pytest.raises((errors.ObjectNotInPrerequisiteState, errors.TriggeredDataChangeViolation)):
        connection.execute(add)
    connection.execute(number)
    assert connection.value(add) == "1"


def number_and_take_a_snapshot(connection):
    connection.execute(f"{PARTITIONED}; SELECT idgen_number_rows('t', 'no')")
    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")


def test_an_old_snapshot_cannot_truncate_a_table_that_was_sealed_since(database, connection):
    connection.execute("CREATE TABLE t (no text)")
    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    database.execute("SELECT idgen_number_rows('t', 'no', sealed => true)")
    with pytest.raises(errors.SerializationFailure):
        connection.execute("TRUNCATE t")


def test_an_old_snapshot_writes_to_a_new_partition_or_is_told_to_retry(
        database, connection, edition):
    number_and_take_a_snapshot(connection)
    database.execute(SECOND)
    add = "INSERT INTO t VALUES (2) RETURNING no"
    if edition == "portable":
        with pytest.raises(errors.SerializationFailure):
            connection.execute(add)
        connection.execute("ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert connection.value(add) == "1"


def test_an_old_snapshot_numbers_a_column_that_was_renamed_since(database, connection):
    number_and_take_a_snapshot(connection)
    database.execute("ALTER TABLE t RENAME no TO number")
    assert connection.value("INSERT INTO t VALUES (1) RETURNING number") == "1"


@pytest.mark.parametrize("mended, numbers", [
    ("'{col:a}-{col:b}-{0}'", ["x-2-y-1", "x-1-y-2"]),
    ("'{col:a}-{0}-{col:b}', per => '{a}'", ["x-1-2-y", "x-1-1-y"])])
def test_a_count_between_two_varying_columns_is_refused(connection, mended, numbers):
    connection.execute("CREATE TABLE t (a text, b text, no text)")
    with pytest.raises(errors.InvalidParameterValue, match="on one side of the count"):
        connection.execute("SELECT idgen_number_rows('t', 'no', '{col:a}-{0}-{col:b}')")
    connection.execute(f"SELECT idgen_number_rows('t', 'no', {mended})")
    assert connection.column(
        "INSERT INTO t VALUES ('x', '2-y'), ('x-1', 'y') RETURNING no") == numbers


def test_read_uncommitted_serves_as_read_committed(connection):
    connection.execute("""
        BEGIN ISOLATION LEVEL READ UNCOMMITTED;
        CREATE TABLE t (id serial PRIMARY KEY, no text); SELECT idgen_number_rows('t', 'no');
        DO $$ BEGIN EXECUTE (SELECT idgen_adopt_ddl('t')); END $$; COMMIT""")
    assert connection.rows("INSERT INTO t DEFAULT VALUES RETURNING *") == [(1, "1")]


KINDS = """CREATE TYPE "Kind" AS ENUM ('bill', 'NULL', 'it''s, {odd}');
           CREATE DOMAIN kind AS "Kind";
           CREATE TABLE t (k int, kind kind, no int) PARTITION BY LIST (k);
           CREATE TABLE t1 PARTITION OF t DEFAULT"""
BY_KIND = "SELECT idgen_number_rows('t', 'no', per => '{k,kind}')"
OF_KIND = "INSERT INTO t1 VALUES (1, %s) RETURNING no"


def rename(old, new):
    return f"""ALTER TYPE "Kind" RENAME VALUE '{old}' TO '{new}'"""


@pytest.mark.parametrize("renames, label", [
    ([("bill", "invoice")], "invoice"),
    ([("bill", "x"), ("NULL", "bill"), ("x", "NULL")], "NULL")], ids=["renamed", "swapped"])
def test_a_renamed_label_does_not_start_its_series_again(connection, renames, label):
    connection.execute(f"{KINDS}; {BY_KIND}")
    assert [connection.value(OF_KIND, [kind]) for kind in ("bill", "bill", "NULL")] == [1, 2, 1]
    connection.execute(";".join(rename(*names) for names in renames))
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="has been renamed"):
        connection.execute(OF_KIND, [label])
    assert [connection.value(OF_KIND, [kind]) for kind in ("it's, {odd}", None)] == [1, 1]
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="has been renamed"):
        connection.execute("UPDATE t SET kind = %s, no = NULL WHERE kind IS NULL", [label])
    connection.execute(BY_KIND)
    assert connection.value(OF_KIND, [label]) == 3


def test_rows_of_a_renamed_label_take_writes_that_need_no_number(connection):
    connection.execute(f"""{KINDS}; ALTER TABLE t ADD note text;
        SELECT idgen_number_rows('t', 'no', per => '{{k,kind}}', only_when => $$note <> 'draft'$$);
        INSERT INTO t (k, kind, note) VALUES (1, 'bill', 'sent'), (2, 'bill', 'sent');
        {rename('bill', 'invoice')}""")
    connection.execute("UPDATE t SET note = 'paid'")
    connection.execute("INSERT INTO t VALUES (1, 'invoice', 0, 'draft')")
    for change in ("note = 'sent' WHERE note = 'draft'", "k = 1, no = NULL WHERE k = 2"):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="has been renamed"):
            connection.execute(f"UPDATE t SET {change}")
    assert connection.rows("SELECT k, note, no FROM t ORDER BY 1, 2") == [
        (1, "draft", 0), (1, "paid", 1), (2, "paid", 1)]


def test_the_hint_leaves_no_hole_after_a_swap_of_labels(connection):
    connection.execute(f"""{KINDS}; {BY_KIND};
        INSERT INTO t VALUES (1, 'bill'), (1, 'bill'), (1, 'bill'), (1, 'NULL');
        {rename('bill', 'x')}; {rename('NULL', 'bill')}; {rename('x', 'NULL')}""")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="with idgen_set_number"):
        connection.execute(OF_KIND, ["bill"])
    connection.execute(f"{BY_KIND}; SELECT idgen_set_number('t', 'no', 1, '{{1,bill}}')")
    assert [connection.value(OF_KIND, [kind]) for kind in ("bill", "NULL")] == [2, 4]
    assert connection.rows("SELECT * FROM idgen_audit('t', 'no')") == []


def test_a_rename_is_noticed_in_a_restored_table(database, make_database):
    database.execute(f"{KINDS}; {BY_KIND}; INSERT INTO t VALUES (1, 'bill'); {rename('bill', 'b')}")
    target = make_database(extension=False)
    restore(database, target, "--no-publications")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="has been renamed"):
        target.execute(OF_KIND, ["b"])
    assert target.value(OF_KIND, ["NULL"]) == 1


def test_a_label_can_be_added_beside_a_set_up(connection):
    connection.execute(KINDS)
    connection.execute(f"""BEGIN; ALTER TYPE "Kind" ADD VALUE 'a'; {BY_KIND}; COMMIT""")
    connection.execute("""ALTER TYPE "Kind" ADD VALUE 'b' BEFORE 'bill'""")
    assert [connection.value(OF_KIND, [kind]) for kind in ("a", "b", "a", "bill")] == [1, 1, 2, 1]


@pytest.mark.parametrize("arguments, ending", [
    ("'s'", "'{0}', 'UTC', series => 's');"),
    ("zone => 'Asia/Tokyo', series => 's'", "'{0}', 'Asia/Tokyo', series => 's');"),
    ("'s', zone => current_setting('TimeZone')", "with the same series."),
    ("'s', '{YYYY}/{0}', 'UTC', clock_timestamp()", "with the same series.")])
def test_the_check_spells_out_a_set_up_only_for_a_constant_default(connection, arguments, ending):
    connection.execute(f"CREATE TABLE t (no text DEFAULT idgen_gapless({arguments}))")
    assert connection.value("SELECT fix FROM idgen_check() WHERE object = 'public.t.no'"
                            ).endswith(ending)

"""Set-ups of version 1.1 go on where they were, after the update and after a restore."""

import re

import pytest
from psycopg import errors

from harness import frozen
from harness.editions import OWNER, portable_sql

TABLES = """
    CREATE TABLE "In(v)" (gone int, "a)b" text, "On" date, state text, "No." text)
        PARTITION BY LIST (state);
    ALTER TABLE "In(v)" DROP gone;
    CREATE TABLE part PARTITION OF "In(v)" DEFAULT;
    CREATE TABLE parent (no int); CREATE TABLE child () INHERITS (parent);
    CREATE TABLE two (a text, b text); CREATE TABLE heir () INHERITS (two);
    CREATE TABLE rebel () INHERITS (two);
    CREATE TABLE off (no text); CREATE TABLE broken (k int, no text)"""
CONDITION = "state IN ('it''s) OR (', 'issued') OR \"a)b\" = 'as_moment(now()), '"
# The table, the column, the format, the date, the per columns and the condition.
SETUPS = [('"In(v)"', "No.", "{YYYY}/{0}", "On", ["a)b"], CONDITION),
          ("parent", "no", "{0}", None, [], None), ("off", "no", "{0}", None, [], None),
          ("broken", "no", "{0}", None, ["k"], None), ("rebel", "a", "R{0}", None, [], None),
          ("two", "a", "A{0}", None, [], None), ("two", "b", "B{0}", None, [], None)]
# Version 1.1 took the first for a label, and did not see the second.
UNCOUNTED = "INSERT INTO two VALUES ('a07', '-'); INSERT INTO heir VALUES ('-', 'B3')"
LISTED = """SELECT tbl::text, col, format, zone, per::text, dated_by, series, working
              FROM idgen_numbered_columns() WHERE col NOT IN ('a', 'b') ORDER BY 1"""


def series_of(table, column):
    return table if column != "b" else "other"


def quoted(name):
    return f'"{name}"'


def native_triggers():
    """As version 1.1 made them, and as its dumps have them."""
    for table, column, format, date, per, condition in SETUPS:
        new, old = (", ".join(f"{row}.{quoted(name)}" for name in [column, *per])
                    for row in ("new", "old"))
        shown = [f"new.{quoted(column)}", f"new.{quoted(date)}" if date else "now()",
                 *(f"new.{quoted(name)}" for name in per)]
        is_due = re.sub(r'(state|"a\)b")', r"new.\1", condition or "true")
        before = f"idgen_has_number({', '.join(shown)}) OR ({is_due})"
        take = f"idgen_take_number(new.tableoid, '{series_of(table, column)}', {new}"
        for when, event, test in [
                ("after", "insert", f"{take})"), ("after", "update", f"{take}, {old})"),
                ("before", "insert", before),
                ("before", "update", f"{before} OR idgen_has_number(old.{quoted(column)})")]:
            name = quoted(f"~idgen_{column}_{when}_{event}")
            yield f"""CREATE TRIGGER {name} {when} {event} ON {table} FOR EACH ROW WHEN ({test})
                      EXECUTE FUNCTION
                      idgen_number_row('{series_of(table, column)}', '{format}', 'Asia/Tokyo')"""
            if table == "off":
                yield f"ALTER TABLE off DISABLE TRIGGER {name}"


def check_converted(database):
    assert database.rows(LISTED) == [
        ('"In(v)"', "No.", "{YYYY}/{0}", "Asia/Tokyo", "{a)b}", "On", '"In(v)"', True),
        ("broken", "no", None, None, None, None, "broken", False),
        ("child", "no", "{0}", "Asia/Tokyo", "{}", None, "parent", True),
        ("off", "no", "{0}", "Asia/Tokyo", "{}", None, "off", False),
        ("parent", "no", "{0}", "Asia/Tokyo", "{}", None, "parent", True)]
    assert database.rows("""INSERT INTO "In(v)" VALUES ('x', '2020-01-01', 'it''s) OR ('),
        ('x', '2020-01-01', 'draft'), ('as_moment(now()), ', '2021-01-01', NULL)
        RETURNING "No." """) == [("2020/1",), (None,), ("2021/1",)]
    assert database.value("INSERT INTO child DEFAULT VALUES RETURNING no") == 42
    assert [database.rows(f"INSERT INTO {table} DEFAULT VALUES RETURNING a, b")[0]
            for table in ("two", "heir", "rebel")] == [("A8", "B4"), ("A9", "B5"), ("R1", "B6")]
    assert database.value("INSERT INTO off DEFAULT VALUES RETURNING no") is None
    with pytest.raises(errors.ObjectNotInPrerequisiteState):
        database.execute("INSERT INTO broken DEFAULT VALUES")


def native_1_1(cluster):
    database = cluster.create_database(extension=False)
    frozen.install_native(database, "1.1")
    database.execute(";".join([TABLES, UNCOUNTED, *native_triggers(),
                               "ALTER TABLE broken DROP k CASCADE"]))
    return database


def test_the_native_update(make_cluster):
    database = native_1_1(make_cluster())
    database.execute("""CREATE TRIGGER "~idgen_no_before_insert" BEFORE INSERT ON broken
        FOR EACH ROW WHEN (new.no IS NULL)
        EXECUTE FUNCTION idgen_number_row('broken', '{0}', 'UTC')""")
    database.execute("ALTER EXTENSION idgen UPDATE; SELECT idgen_gapless_set('parent', 41)")
    check_converted(database)


def test_a_restore_of_a_native_dump(database):
    database.execute(";".join([TABLES, UNCOUNTED, "SELECT idgen_gapless_set('parent', 41)",
                               *native_triggers(), "ALTER TABLE broken DROP k CASCADE"]))
    check_converted(database)


def test_the_native_update_reads_a_condition_as_its_tables_owner(make_cluster):
    database = make_cluster().create_database(extension=False)
    frozen.install_native(database, "1.1")
    triggers = ";".join(sql for sql in native_triggers() if " ON parent " in sql)
    database.execute(f"""
        CREATE ROLE boss; GRANT ALL ON SCHEMA public TO boss; SET ROLE boss;
        CREATE FUNCTION watch(n int) RETURNS boolean LANGUAGE plpgsql AS
          $$ BEGIN RAISE WARNING 'run as %', current_user; RETURN true; END $$;
        CREATE DOMAIN watched AS int CHECK (watch(VALUE)); CREATE TABLE parent (no int);
        {triggers.replace("OR (true)", "OR '{1}'::watched[] IS NOT NULL")}""")
    notices = set()
    with database.connect() as connection:
        connection.add_notice_handler(lambda notice: notices.add(notice.message_primary))
        connection.execute("ALTER EXTENSION idgen UPDATE")
    assert notices == {"run as boss"}


def portable_1_1(cluster):
    database = cluster.create_database(extension=False)
    database.install_idgen(edition="portable", script=frozen.portable_script("1.1").read_text())
    with database.connect() as owner:
        owner.execute(f"SET ROLE {OWNER}; {TABLES}; SELECT idgen_gapless_set('parent', 41)")
        for table, column, format, date, per, condition in SETUPS:
            owner.execute(
                "SELECT idgen_number_rows(%s::regclass, %s, %s, %s, %s::name[], %s, %s, %s)",
                [table, column, format, "Asia/Tokyo", per, date, condition,
                 series_of(table, column)])
        owner.execute(UNCOUNTED)
        owner.execute("ALTER TABLE off DISABLE TRIGGER USER; ALTER TABLE broken DROP k CASCADE")
    return database


def test_the_portable_update(make_cluster):
    database = portable_1_1(make_cluster())
    database.execute(f"SET ROLE {OWNER}; {portable_sql()}")
    check_converted(database)

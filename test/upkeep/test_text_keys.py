"""The check and the catch-up on a key that is text in the spelling for a URL."""

import pytest

pytestmark = pytest.mark.both_editions

TABLE = "CREATE TABLE t (id {} PRIMARY KEY DEFAULT idgen_url(idgen_next('cus')))"
FINDINGS = "SELECT severity, object FROM idgen_check()"
CATCH_UP = "SELECT new_position FROM idgen_catch_up()"


@pytest.mark.parametrize("type", ['text COLLATE "C"', 'varchar(20) COLLATE "C"', "varchar"])
@pytest.mark.parametrize("imported, frontier", [
    ("00001y000005cus", 71), ("000001000zzzcus", 2), ("####1y#####5cus", 71),
    ("00001Y000005CUS", 71), (" 00001y000005cus", 71),
    ("00001y000005cus,####1z#####0cus,00001x000000cus", 72),
    ("00001y000005cus,####1x#####0cus,1#####5#####cus,junk,zzzzzzzzzzzzzzzz", 71)])
def test_an_import_is_found_and_passed(connection, type, imported, frontier):
    connection.execute(f"{TABLE.format(type)}; INSERT INTO t SELECT FROM generate_series(1, 50)")
    assert connection.rows(FINDINGS) == []
    connection.execute("INSERT INTO t SELECT string_to_table(%s, ',')", (imported,))
    assert connection.rows(FINDINGS) == [("error", "public.t.id")]
    assert connection.column(CATCH_UP) == [frontier]
    assert connection.rows(FINDINGS) == []
    assert connection.value(
        "INSERT INTO t DEFAULT VALUES RETURNING idgen_session(idgen_try(id))") == frontier


def test_the_index_passes_over_sessions_that_are_used_and_ids_that_are_far(connection):
    connection.execute(f"""
        {TABLE.format('text COLLATE "C"')};
        INSERT INTO t SELECT FROM generate_series(1, 10000);
        INSERT INTO t SELECT idgen_url(idgen_make(session, n, 'cus'))
        FROM idgen_lease(), generate_series(0, 9999) n;
        INSERT INTO t VALUES ('zzzzzy000000cus'); ANALYZE t""")
    fetched = ("SELECT pg_stat_get_xact_tuples_returned('t'::regclass)"
               " + pg_stat_get_xact_tuples_returned('t_pkey'::regclass)")
    with connection.transaction():
        before = connection.value(fetched)
        assert connection.rows(FINDINGS) == [("warning", "public.t.id")]
        assert connection.value(fetched) - before < 100
    connection.execute("INSERT INTO t VALUES ('000001000zzzcus')")
    assert ("error", "public.t.id") in connection.rows(FINDINGS)


@pytest.mark.parametrize("default", ["idgen_typeid('a')", "idgen_ulid()", "idgen_nanoid()"])
def test_a_key_with_no_stored_state_has_nothing_to_catch_up_with(connection, default):
    connection.execute(f"CREATE TABLE t (id text PRIMARY KEY DEFAULT {default})")
    assert connection.rows("SELECT FROM idgen_catch_up('t')") == connection.rows(FINDINGS) == []


def test_finding_waits_for_no_table_with_another_text_key(database, connection):
    connection.execute(f"""
        {TABLE.format("text")}; INSERT INTO t DEFAULT VALUES; SET lock_timeout = '10s';
        CREATE TABLE other (x text, id text GENERATED ALWAYS AS (lower(x)) STORED PRIMARY KEY)""")
    with database.connect(autocommit=False) as locker:
        locker.execute("LOCK other")
        assert connection.value("SELECT tbl::text FROM idgen_find('000001000000cus')") == "t"

"""Which columns idgen_rows_after serves, where that takes leases, collations or other servers."""

import re

import pytest
from psycopg import errors

from harness.privileges import traps

pytestmark = pytest.mark.both_editions

READ = "SELECT n FROM idgen_rows_after(NULL::t, %s, %s)"
HIGH_LOW = ["idgen PRIMARY KEY DEFAULT idgen_next('a')", "text PRIMARY KEY DEFAULT idgen_next('a')",
            "varchar(15) PRIMARY KEY DEFAULT idgen_url(idgen_next('a'))"]


def refusal(connection):
    with pytest.raises(errors.ObjectNotInPrerequisiteState) as raised:
        connection.execute(READ, (None, 10))
    return raised.value.diag


def follow_hint(connection):
    connection.execute(re.search("run: (.*)", refusal(connection).message_hint)[1])


@pytest.mark.parametrize("column", HIGH_LOW)
def test_a_high_low_key_goes_on_from_any_spelling(connection, column):
    connection.execute(f"""
        CREATE TABLE t (n int, id {column}); INSERT INTO t SELECT generate_series(0, 39);
        DELETE FROM t WHERE n = 35; GRANT SELECT ON t TO pg_signal_backend;
        SET ROLE pg_signal_backend""")
    for spelling in ["#####1#####z##a", "00000100000z00a", " 00000100000Z00A\n"]:
        assert connection.column(READ, (spelling, 3)) == [36, 37, 38]
    with pytest.raises(errors.InvalidTextRepresentation):
        connection.execute(READ, ("favicon.ico", 3))


@pytest.mark.parametrize("column", HIGH_LOW[::2])
@pytest.mark.parametrize("leasing", [
    "SELECT idgen_lease()", "SELECT idgen_release(token, 5) FROM idgen_lease()",
    "SELECT idgen_release(token, 2176782336) FROM idgen_lease()"])
def test_it_is_refused_once_a_session_has_been_leased(connection, column, leasing):
    connection.execute(f"CREATE TABLE t (n int, id {column}); INSERT INTO t VALUES (1)")
    assert connection.column(READ, (None, 10)) == [1]
    connection.execute(leasing)
    assert "leased" in refusal(connection).message_detail

    follow_hint(connection)
    connection.execute("INSERT INTO t (n) VALUES (2)")
    assert connection.column(
        "SELECT n FROM idgen_rows_after(NULL::t, NULL, col => 'read_order')") == [1, 2]


def test_a_lease_before_the_servers_session_counts_until_a_catch_up(connection):
    connection.execute(f"CREATE TABLE t (n int, id {HIGH_LOW[0]}); SELECT idgen_lease()")
    assert "leased" in refusal(connection).message_detail
    connection.execute("INSERT INTO t VALUES (1); SELECT idgen_catch_up()")
    connection.execute("INSERT INTO t VALUES (2)")
    assert connection.column(READ, (None, 10)) == [1, 2]


def test_the_hint_adds_its_column_above_a_partition(connection):
    connection.execute("CREATE TABLE whole (n int) PARTITION BY LIST (n);"
                       " CREATE TABLE t PARTITION OF whole DEFAULT")
    follow_hint(connection)
    connection.execute("INSERT INTO whole VALUES (2), (1)")
    assert connection.column(
        "SELECT n FROM idgen_rows_after(NULL::t, NULL, col => 'read_order')") == [2, 1]


def test_a_partition_goes_by_its_parents_identity(connection):
    connection.execute("""
        CREATE TABLE whole (n int, id int PRIMARY KEY GENERATED ALWAYS AS IDENTITY)
            PARTITION BY RANGE (id);
        CREATE TABLE t PARTITION OF whole DEFAULT; INSERT INTO whole VALUES (2), (1)""")
    assert connection.column(READ, (None, 10)) == [2, 1]
    assert connection.column("SELECT n FROM idgen_rows_after(NULL::whole, '1')") == [1]


def test_the_hint_for_a_cache_empties_every_connections(database, connection):
    connection.execute("CREATE TABLE t (n int, id int PRIMARY KEY GENERATED ALWAYS AS IDENTITY"
                       " (CACHE 50)); INSERT INTO t VALUES (1)")
    database.execute("INSERT INTO t VALUES (2)")
    with database.connect() as admin:
        follow_hint(admin)
    connection.execute("INSERT INTO t VALUES (3)")
    assert connection.column(READ, (None, 10)) == [1, 2, 3]


def test_a_cache_matters_to_idgen_incr_only_in_the_portable_edition(connection, edition):
    connection.execute("""
        CREATE SCHEMA "it's"; CREATE SEQUENCE "it's"."A.b" CACHE 50;
        CREATE TABLE t (n int, id int PRIMARY KEY DEFAULT idgen_incr('"it''s"."A.b"'));
        INSERT INTO t VALUES (1)""")
    if edition == "portable":
        follow_hint(connection)
    assert connection.column(READ, (None, 10)) == [1]


def test_a_sequence_that_starts_again_after_a_crash_is_refused(connection):
    if connection.info.server_version < 150000:
        pytest.skip("sequences are always logged")
    connection.execute("CREATE UNLOGGED TABLE t (n int, id serial PRIMARY KEY)")
    assert "unlogged" in refusal(connection).message_detail


def test_a_standby_and_tables_that_others_fill_are_refused(make_cluster):
    cluster = make_cluster({"wal_level": "logical"})
    publisher, subscriber = (cluster.create_database(bare=True) for _ in range(2))
    for database in publisher, subscriber:
        database.execute("CREATE TABLE t (n int, id serial PRIMARY KEY)")
    publisher.execute("CREATE PUBLICATION rows FOR TABLE t")
    publisher.execute("SELECT pg_create_logical_replication_slot('rows', 'pgoutput')")
    subscriber.execute(f"CREATE SUBSCRIPTION rows CONNECTION '{publisher.conninfo}'"
                       " PUBLICATION rows WITH (create_slot = false)")
    with subscriber.connect() as connection:
        assert "subscription" in refusal(connection).message_detail
    with publisher.on(cluster.standby()).connect() as connection:
        assert "standby" in refusal(connection).message_detail
    with publisher.connect() as connection:
        assert connection.column(READ, (None, 10)) == []
        connection.execute("""
            CREATE FOREIGN DATA WRAPPER nowhere; CREATE SERVER far FOREIGN DATA WRAPPER nowhere;
            CREATE FOREIGN TABLE far_rows () INHERITS (t) SERVER far""")
        assert "foreign" in refusal(connection).message_detail


def rows_fetched(connection, *arguments):
    count = ("SELECT pg_stat_get_xact_tuples_returned('t'::regclass)"
             " + pg_stat_get_xact_tuples_returned('t_pkey'::regclass)")
    with connection.transaction():
        before = connection.value(count)
        assert len(connection.column(READ, arguments)) == arguments[1]
        return connection.value(count) - before


@pytest.mark.parametrize("collation, default, has_index", [
    ("en", "idgen_url(idgen_next('a'))", True), ("de", "idgen_typeid('a_b')", True),
    ("en", "idgen_ulid()", True), ("en", "idgen_uuid7()", True),
    ("cs", "idgen_url(idgen_next('a'))", False), ("da", "idgen_typeid()", False),
    ("et", "idgen_ulid()", False), ("@colNumeric=yes", "idgen_url(idgen_next('a'))", False),
    ("@colAlternate=shifted", "idgen_next('a')", False)])
def test_any_collation_gives_the_right_order_and_most_use_the_index(
        connection, collation, default, has_index):
    if not connection.rows("SELECT FROM pg_collation WHERE collname = 'und-x-icu'"):
        pytest.skip("the server has no ICU")
    connection.execute(f"""
        CREATE COLLATION local (provider = icu, locale = '{collation}');
        CREATE TABLE t (n int, id text COLLATE local PRIMARY KEY DEFAULT {default});
        INSERT INTO t SELECT generate_series(1, 3000); ANALYZE t""")
    middle = connection.value("SELECT id FROM t WHERE n = 400")
    assert connection.column(READ, (middle, 5000)) == list(range(401, 3001))
    assert (rows_fetched(connection, middle, 10) < 100) == has_index


def test_a_batch_reads_no_more_for_a_long_backlog_with_no_statistics(connection):
    connection.execute("""
        CREATE TABLE t (n int, id serial PRIMARY KEY) WITH (autovacuum_enabled = off);
        INSERT INTO t SELECT generate_series(1, 100000)""")
    assert rows_fetched(connection, "10", 1000) < 1100


@pytest.mark.parametrize("column", [
    *HIGH_LOW, "text PRIMARY KEY DEFAULT idgen_ulid()", "serial PRIMARY KEY"])
def test_nothing_on_the_callers_path_stands_in_for_the_servers(connection, column):
    connection.execute(f"CREATE TABLE t (n int, id {column}); INSERT INTO t VALUES (1), (2)")
    first = connection.value("SELECT ' ' || id FROM t WHERE n = 1")
    connection.execute(f"CREATE SCHEMA hostile; {traps('hostile')} {traps('pg_temp')}"
                       " SET search_path = hostile, public, pg_catalog")
    assert connection.column(READ, (first, 5)) == [2]


def test_the_callers_path_and_settings_change_nothing(make_database):
    database = make_database(extension=False)
    database.install_idgen('Our ids.(x)')
    with database.connect() as connection:
        home = '"Our ids.(x)"'
        connection.execute(f"""
            CREATE DOMAIN key AS {home}.idgen DEFAULT {home}.idgen_next('a');
            CREATE TABLE t (n int, id key PRIMARY KEY); INSERT INTO t VALUES (1), (2);
            CREATE FUNCTION never(key, key) RETURNS boolean RETURN false;
            CREATE OPERATOR {home}.> (FUNCTION = never, LEFTARG = key, RIGHTARG = key);
            SET search_path = ''; SET quote_all_identifiers = on""")
        assert connection.column(
            f"SELECT n FROM {home}.idgen_rows_after(NULL::public.t, '00000100000000a')") == [2]

"""Upkeep does work in proportion to what there is. Counted here, timed by the benchmark."""

import pytest
from psycopg import errors

HOLD = "CREATE TABLE held AS SELECT (idgen_lease()).token FROM generate_series(1, {})"
RELEASE = "SELECT count(idgen_release(token, 7)) FROM held"
LEASE = "SELECT count(idgen_lease()) FROM held"
CYCLE = "SELECT count(idgen_release((idgen_lease()).token, 7)) FROM held"


def pages_read(connection, query):
    plan = connection.value(f"EXPLAIN (ANALYZE, BUFFERS, FORMAT json) {query}")[0]["Plan"]
    return plan["Shared Hit Blocks"] + plan["Shared Read Blocks"]


def test_releases_and_leases_are_linear(make_database):
    pages = []
    for count in (400, 4000):
        with make_database().connect() as connection:
            connection.execute(HOLD.format(count))
            pages.append([pages_read(connection, query) for query in (RELEASE, LEASE, CYCLE)])
            assert connection.value("SELECT max(session) FROM idgen_sessions") == 2 * count + 1
    assert all(many < 15 * few for few, many in zip(*pages))


def test_parked_sessions_add_no_work_for_each_table(connection):
    connection.execute("DO $$ BEGIN FOR n IN 1..100 LOOP EXECUTE format("
                       "'CREATE TABLE t%s (id idgen PRIMARY KEY)', n); END LOOP; END $$")
    check = "SELECT * FROM idgen_check()"
    connection.execute(check)
    with_none = pages_read(connection, check)
    connection.execute(f"{HOLD.format(200)}; {RELEASE}")
    assert pages_read(connection, check) < 1.2 * with_none


def test_more_sequences_catch_up_than_the_lock_table_holds(make_cluster):
    count = 3000
    cluster = make_cluster()
    database = cluster.create_database()
    cluster.configure(max_locks_per_transaction=10, max_connections=10)
    cluster.restart()
    with database.connect() as connection:
        connection.execute("SELECT idgen_next('a')")
        connection.execute(f"""DO $$ BEGIN FOR t IN 1..{count // 100} LOOP
            EXECUTE (SELECT string_agg(format('CREATE SEQUENCE s%s_%s;', t, c), '')
                       || format('CREATE TABLE t%s (%s); INSERT INTO t%1$s VALUES (%3$s)', t,
                            string_agg(format('c%s int DEFAULT idgen_incr(''s%s_%1$s'')',
                                              c, t), ','),
                            string_agg('7', ','))
                       FROM generate_series(1, 100) c);
            COMMIT; END LOOP; END $$""")
        assert connection.value("SELECT count(*) FROM idgen_catch_up()") == count
        assert connection.column("SELECT DISTINCT position FROM idgen_status"
                                 " WHERE kind = 'counter'") == [7]


@pytest.mark.parametrize("call", [
    "idgen_gapless_drop(long)", "idgen_gapless(long)", "idgen_gapless('a', long)",
    "idgen_lease(long)", "idgen_snowflake(long)", "idgen_drop_key(long)"])
def test_text_past_a_limit_is_refused_unread(connection, call):
    connection.execute("CREATE TABLE t (long text); ALTER TABLE t ALTER long SET STORAGE EXTERNAL;"
                       " INSERT INTO t VALUES (repeat('x', 100000))")
    reads = ("SELECT pg_stat_get_xact_tuples_fetched(reltoastrelid)"
             " + pg_stat_get_xact_blocks_fetched(reltoastrelid) FROM pg_class WHERE relname = 't'")
    with connection.transaction():
        before = connection.value(reads)
        with pytest.raises(errors.ProgramLimitExceeded), connection.transaction():
            connection.execute(f"SELECT {call} FROM t")
        assert connection.value(reads) == before

"""The node registry, and several nodes under logical replication."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors, sql

from harness import wait_until

LOGICAL = {"wal_level": "logical", "max_logical_replication_workers": 8,
           "max_worker_processes": 16}


def subscribe(subscriber, publisher, name):
    statement = sql.SQL("CREATE SUBSCRIPTION {} CONNECTION {} PUBLICATION everything")
    subscriber.execute(statement.format(sql.Identifier(name), publisher.conninfo))
    wait_until(lambda: subscriber.value("SELECT bool_and(srsubstate IN ('r', 's'))"
                                        " FROM pg_subscription_rel"), "the first copy")


def await_rows(subscriber, count):
    wait_until(lambda: subscriber.value("SELECT count(*) FROM t") == count, "the rows")


def test_registry_gives_stable_distinct_numbers(database, connection):
    connection.execute("SELECT idgen_set_node(2)")
    names = [f"node {number}" for number in range(20)] * 2
    with ThreadPoolExecutor(8) as pool:
        numbers = list(pool.map(
            lambda name: database.value("SELECT idgen_register_node(%s)", (name,)), names))
    assert numbers[:20] == numbers[20:]
    assert sorted(numbers[:20]) == [1, *range(3, 22)]
    assert dict(connection.rows("SELECT name, node FROM idgen_nodes")) == dict(zip(names, numbers))


def test_registry_refusals(database, connection):
    for name, error in [(None, errors.NullValueNotAllowed), ("", errors.InvalidParameterValue),
                        ("x" * 1025, errors.InvalidParameterValue)]:
        with pytest.raises(error):
            connection.execute("SELECT idgen_register_node(%s)", (name,))

    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")
    database.execute("SELECT idgen_register_node('1')")
    with pytest.raises(errors.SerializationFailure):
        connection.execute("SELECT idgen_register_node('2')")
    connection.execute("ROLLBACK")

    connection.execute("SELECT idgen_register_node(n::text) FROM generate_series(1, 1023) n")
    with pytest.raises(errors.SequenceGeneratorLimitExceeded):
        connection.execute("SELECT idgen_register_node('one more')")


def test_registry_is_dumped(make_database):
    original, copy = make_database(), make_database(extension=False)
    original.execute("SELECT idgen_register_node('a'), idgen_register_node('b')")
    dump = original.cluster.run("pg_dump", original.name).stdout
    copy.cluster.run("psql", "-v", "ON_ERROR_STOP=1", copy.name, stdin=dump)
    assert copy.rows("SELECT idgen_register_node('c'), idgen_register_node('b')") == [(3, 2)]


def test_three_nodes_replicate_into_one(make_cluster):
    rows_each = 333_334
    table = """CREATE TABLE t (id idgen PRIMARY KEY DEFAULT idgen_next('cls'),
                               flake bigint UNIQUE DEFAULT idgen_snowflake())"""
    hub = make_cluster(LOGICAL).create_database()
    hub.execute(f"{table}; SELECT idgen_set_node(0)")
    nodes = [make_cluster(LOGICAL).create_database() for _ in range(3)]
    for name, node in zip(("a", "b", "c"), nodes):
        number = hub.value("SELECT idgen_register_node(%s)", (name,))
        node.execute(f"{table}; SELECT idgen_set_node({number});"
                     " CREATE PUBLICATION everything FOR TABLE t")
        subscribe(hub, node, name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda node: node.execute(
            f"INSERT INTO t SELECT FROM generate_series(1, {rows_each})"), nodes))
    wait_until(lambda: hub.value("SELECT count(DISTINCT node) FROM generate_series(1, 3) node"
                                 " JOIN t ON id = idgen_make(node * 1679616, 0, 'cls')") == 3,
               "the three transactions")
    assert hub.rows("SELECT idgen_node(id), flake >> 12 & 1023, count(*) FROM t"
                    " GROUP BY 1, 2 ORDER BY 1") == [(n, n, rows_each) for n in (1, 2, 3)]
    assert hub.rows("SELECT * FROM idgen_check()") == []
    assert hub.rows("SELECT * FROM idgen_catch_up()") == []


def test_replication_turned_round_after_a_restore_leases_nothing_twice(make_cluster):
    old, new = (make_cluster(LOGICAL).create_database() for _ in range(2))
    file = old.cluster.folder / "dump"
    old.cluster.run("pg_dump", "-Fc", "-f", file, old.name)
    old.cluster.run("pg_restore", "-a", "--disable-triggers", "-d", old.name, file)
    for database in (old, new):
        database.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    lease = "SELECT session, next_counter FROM idgen_lease()"
    old.execute("SELECT idgen_release(token, 40) FROM idgen_lease()")
    subscribe(new, old, "there")
    new.execute("DROP SUBSCRIPTION there")
    leased = old.rows(lease)
    subscribe(old, new, "back")
    assert old.rows(lease) > leased


def test_a_subscriber_keeps_no_more_sessions_than_its_publisher(make_cluster):
    old, new = (make_cluster(LOGICAL).create_database() for _ in range(2))
    for database in (old, new):
        database.execute("CREATE TABLE t (id int PRIMARY KEY)")
    old.execute("CREATE PUBLICATION everything FOR ALL TABLES")
    subscribe(new, old, "move")
    old.execute("""DO $$ BEGIN FOR n IN 1..500 LOOP
        PERFORM idgen_release(token, next_counter + 1) FROM idgen_lease(); COMMIT;
        END LOOP; INSERT INTO t VALUES (1); END $$""")
    await_rows(new, 1)
    tables = new.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'idgen_catalog'")
    assert sum(new.value(f"SELECT count(*) FROM idgen_catalog.{name}") for (name,) in tables) < 10


@pytest.mark.parametrize("number", [None, 5])
def test_cut_over_to_a_subscriber(make_cluster, number):
    schema = """
        CREATE SEQUENCE s; CREATE SEQUENCE codes;
        CREATE TABLE t (
          id idgen PRIMARY KEY DEFAULT idgen_next('a'), n bigint UNIQUE DEFAULT idgen_incr('s'),
          flake bigint UNIQUE DEFAULT idgen_snowflake(),
          code text UNIQUE DEFAULT idgen_serial('codes', '{YYYYMMDD}{000000}'),
          invoice text UNIQUE DEFAULT idgen_gapless('inv', '{000}'))"""
    insert = "INSERT INTO t SELECT FROM generate_series(1, 100)"
    old, new = (make_cluster(LOGICAL).create_database() for _ in range(2))
    if number is not None:
        old.execute("SELECT idgen_set_node(%s)", (number,))
    old.execute(f"{schema}; CREATE PUBLICATION everything FOR ALL TABLES; {insert};"
                " SELECT idgen_create_key('k'), idgen_register_node('a')")
    new.execute(schema)
    subscribe(new, old, "move")

    # These move the old marks in place, which replication does not see.
    old.cluster.restart()
    old.execute("SELECT idgen_advance(session + 500) FROM idgen_sessions; SELECT idgen_next('a')")
    leased = old.value("SELECT session FROM idgen_lease()")
    old.execute("SELECT idgen_release(token, 9) FROM idgen_lease()")
    old.execute(insert)
    await_rows(new, 200)
    new.execute("DROP SUBSCRIPTION move")

    if number is not None:
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="idgen_set_node"):
            new.execute(insert)
        new.execute("SELECT idgen_set_node(%s)", (number,))
    assert new.rows("SELECT FROM idgen_check() WHERE problem ~ 'behind'")
    new.execute("SELECT idgen_catch_up()")
    assert new.rows("SELECT * FROM idgen_check() WHERE problem !~ 'gapless number'") == []
    assert new.rows("""
        WITH top AS (SELECT max(id) id, max(n) n, max(flake) flake, max(code) code FROM t),
             added AS (INSERT INTO t DEFAULT VALUES RETURNING *)
        SELECT a.id > top.id, a.n > top.n, a.flake > top.flake, a.code > top.code, a.invoice,
               idgen_session(a.id) > %s
        FROM added a, top""", (leased + 1,)) == [(True, True, True, True, "201", True)]
    mask = "SELECT idgen_mask_bigint(1, 'k')"
    assert new.value(mask) == old.value(mask)


def test_refreshing_sequences_moves_a_counter_to_the_publishers_mark(make_cluster):
    old, new = (make_cluster(LOGICAL).create_database() for _ in range(2))
    if old.cluster.version < 19:
        pytest.skip("sequences are replicated from PostgreSQL 19")
    for database in (old, new):
        database.execute("CREATE SEQUENCE s")
    draw = "SELECT max(idgen_incr('s')) FROM generate_series(1, %s)"
    published = old.value(draw, [1000])
    old.execute("CREATE PUBLICATION everything FOR ALL SEQUENCES")
    subscribe(new, old, "move")
    with new.connect() as connection:
        first = connection.value(draw, [1])
        assert first > published
        connection.value(draw, [100_000])
        new.execute("ALTER SUBSCRIPTION move REFRESH SEQUENCES")
        wait_until(lambda: new.value("SELECT last_value FROM s") < first, "the refresh")
        assert connection.value(draw, [1]) == first

"""Shards on one server and over postgres_fdw."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors, sql

from harness import frozen
from harness.process import wait_until


def plan_of(connection, query):
    return "\n".join(connection.column("EXPLAIN (VERBOSE, COSTS OFF) " + query))


def test_1024_local_shards(make_cluster):
    connection = make_cluster().create_database().connect()
    connection.execute("""
        CREATE TABLE product (id bigint PRIMARY KEY DEFAULT idgen_snowflake(), name text)
          PARTITION BY HASH (id idgen_int8_modulo_ops);
        SELECT idgen_create_shards('product')""")
    connection.execute("INSERT INTO product SELECT FROM generate_series(1, 20480);"
                       " INSERT INTO product VALUES (77)")
    assert connection.row("""
        SELECT count(DISTINCT tableoid),
               bool_and(tableoid::regclass::text = 'product_' || id % 1024)
        FROM product""") == (1024, True)
    for key in ("77", "77::smallint", "77::bigint", "'77'", str(77 + 2 ** 40)):
        plan = plan_of(connection, f"SELECT FROM product WHERE id = {key}")
        assert set(re.findall(r"product_\d+", plan)) == {"product_77"}
    with pytest.raises(errors.UniqueViolation):
        connection.execute("INSERT INTO product VALUES (77)")

    # Reading the shards must not leave their locks behind.
    with connection.transaction():
        assert connection.column("SELECT object FROM idgen_check()") == [
            "max_locks_per_transaction"]
        assert connection.value("SELECT count(*) FROM pg_locks") < 100


def test_only_a_tables_owner_makes_its_shards(make_cluster):
    connection = make_cluster().create_database().connect()
    connection.execute("""
        CREATE ROLE tenant; CREATE ROLE neighbour; GRANT CREATE ON SCHEMA public TO PUBLIC;
        SET ROLE tenant; CREATE TABLE t (id idgen) PARTITION BY HASH (id idgen_modulo_ops);
        SET ROLE neighbour""")
    with pytest.raises(errors.InsufficientPrivilege, match="must be owner"):
        connection.execute("SELECT idgen_create_shards('t', 2)")
    connection.execute("SET ROLE tenant; SELECT idgen_create_shards('t', 2)")
    assert connection.column("SELECT tablename FROM pg_tables WHERE tableowner = 'tenant'"
                             " ORDER BY 1") == ["t", "t_0", "t_1"]


def test_shards_survive_a_dump(make_database):
    original, copy = make_database(), make_database(extension=False)
    original.execute("""
        CREATE TABLE t (id bigint PRIMARY KEY) PARTITION BY HASH (id idgen_int8_modulo_ops);
        SELECT idgen_create_shards('t', 4); INSERT INTO t VALUES (6)""")
    dump = original.cluster.run("pg_dump", original.name).stdout
    copy.cluster.run("psql", "-v", "ON_ERROR_STOP=1", copy.name, stdin=dump)
    copy.execute("INSERT INTO t VALUES (10)")
    assert copy.rows("SELECT id FROM t_2 ORDER BY id") == [(6,), (10,)]


def test_shards_on_two_servers(make_cluster):
    coordinator = make_cluster().create_database().connect()
    servers = {name: make_cluster().create_database(extension=False) for name in ("east", "west")}
    coordinator.execute("CREATE EXTENSION postgres_fdw; SELECT idgen_set_node(1)")
    for name, server in servers.items():
        coordinator.execute(sql.SQL("""
            CREATE SERVER {0} FOREIGN DATA WRAPPER postgres_fdw
              OPTIONS (host {1}, port {2}, dbname {3}, extensions 'idgen');
            CREATE USER MAPPING FOR postgres SERVER {0} OPTIONS (user 'postgres')""").format(
                sql.Identifier(name), str(server.cluster.folder), str(server.cluster.port),
                server.name))
    coordinator.execute("""
        CREATE SCHEMA shop;
        CREATE TABLE shop.item (
          id idgen NOT NULL DEFAULT idgen_next('cls'), price integer,
          doubled integer GENERATED ALWAYS AS (price * 2) STORED
        ) PARTITION BY HASH (id idgen_modulo_ops);
        CREATE INDEX ON shop.item (idgen_class_number(id));
        SELECT idgen_create_shards('shop.item', 8, '{east,west}')""")
    for name, server in servers.items():
        for statement in coordinator.column("SELECT idgen_shard_ddl('shop.item', %s)", (name,)):
            server.execute(statement)

    coordinator.execute("INSERT INTO shop.item (price) SELECT generate_series(1, 400)")
    with coordinator.cursor().copy("COPY shop.item (price) FROM STDIN") as copy:
        copy.write("5\n" * 400)
    for shard in range(8):
        assert servers["west" if shard % 2 else "east"].rows(
            f"SELECT idgen_shard(id, 8), count(*) FROM shop.item_{shard}"
            " WHERE doubled = price * 2 GROUP BY 1") == [(shard, 100)]

    key = "'#10000#####3cls'"
    for condition, shards in [(f"id = {key}", 1), (f"id = ANY (ARRAY[{key}]::idgen[])", 1),
                              ("idgen_class_number(id) = idgen_class_number('cls')", 8)]:
        plan = plan_of(coordinator, f"SELECT price FROM shop.item WHERE {condition}")
        assert len(re.findall(r"Remote SQL: .* WHERE", plan)) == shards
        assert "Filter" not in plan
    with pytest.raises(errors.CheckViolation):
        coordinator.execute(f"UPDATE shop.item SET id = '#10000#zzzzwcls' WHERE id = {key}")

    assert coordinator.rows("SELECT * FROM idgen_check()") == []
    coordinator.execute("INSERT INTO shop.item VALUES ('#10009#####0cls')")
    assert coordinator.column("SELECT new_position FROM idgen_catch_up()") == [36 ** 4 + 10]


def test_the_order_by_class_changes_no_plan_of_a_foreign_table(make_database):
    remote = make_database()
    remote.execute("CREATE TABLE t (id idgen PRIMARY KEY)")
    plans = []
    without_it = make_database(extension=False)
    frozen.install_native(without_it, "1.0")
    for database in (without_it, make_database()):
        with database.connect() as connection:
            connection.execute(f"""
                CREATE EXTENSION postgres_fdw;
                CREATE SERVER other FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
                  host '{remote.cluster.folder}', dbname '{remote.name}', extensions 'idgen');
                CREATE USER MAPPING FOR postgres SERVER other OPTIONS (user 'postgres');
                CREATE FOREIGN TABLE t (id idgen) SERVER other;
                CREATE TABLE near (id idgen PRIMARY KEY); SET enable_hashjoin = off""")
            plans.append([connection.column(f"EXPLAIN (VERBOSE, COSTS OFF) SELECT {query}")
                          for query in ("* FROM t ORDER BY id", "* FROM t JOIN near USING (id)",
                                        "* FROM t JOIN t u USING (id)", "DISTINCT id FROM t",
                                        "* FROM near WHERE id IN (TABLE t)")])
    assert plans[0] == plans[1] and "ORDER BY id" in str(plans[1])


def routed_tables(connection, count):
    """Tables that an application routes by id % count, and an empty parent for them."""
    for shard in range(count):
        connection.execute(f"""CREATE TABLE orders_{shard} (id bigint PRIMARY KEY, note text);
                               INSERT INTO orders_{shard} VALUES ({shard})""")
    connection.execute("CREATE TABLE orders (LIKE orders_0 INCLUDING ALL)"
                       " PARTITION BY HASH (id idgen_int8_modulo_ops)")


def test_existing_tables_are_attached_under_load_and_only_once(make_cluster):
    database = make_cluster().create_database()
    connection = database.connect()
    routed_tables(connection, 64)
    connection.execute("DROP TABLE orders_9")
    with (database.connect(autocommit=False) as writer, database.connect() as rival,
          ThreadPoolExecutor() as pool):
        # The writer goes against the order in which the shards are locked.
        writer.execute("INSERT INTO orders_40 VALUES (104)")
        calls = [pool.submit(each.execute, "SELECT idgen_create_shards('orders', 64)")
                 for each in (connection, rival)]
        wait_until(lambda: writer.value("SELECT count(*) FROM pg_locks WHERE NOT granted") == 2)
        writer.execute("INSERT INTO orders_1 VALUES (65)")
        writer.commit()
        for call in calls:
            call.result()

        writer.execute("INSERT INTO orders VALUES (9)")
        connection.execute("SET lock_timeout = '1s'; SELECT idgen_create_shards('orders', 64)")
        writer.commit()
    assert connection.row("SELECT count(*),"
                          " bool_and(tableoid::regclass::text = 'orders_' || id % 64)"
                          " FROM orders") == (66, True)


@pytest.mark.parametrize("fault, count, error, words, mend", [
    ("INSERT INTO orders_2 VALUES (7)", 4, errors.CheckViolation, 'orders_2".*another shard',
     "WITH stray AS ({}), moved AS (INSERT INTO orders_3 TABLE stray)"
     " DELETE FROM orders_2 WHERE id IN (SELECT id FROM stray)"),
    ("ALTER TABLE orders_3 DROP note", 4, errors.DatatypeMismatch, 'orders_3".*"note"',
     "ALTER TABLE orders_3 ADD note text"),
    ("ALTER TABLE orders_3 RENAME TO old; CREATE VIEW orders_3 AS TABLE old", 4,
     errors.WrongObjectType, 'orders_3".*not a local', "ALTER VIEW orders_3 RENAME TO other"),
    ("ALTER TABLE orders_3 OWNER TO pg_monitor", 4, errors.InsufficientPrivilege,
     'orders_3".*another owner', "ALTER TABLE orders_3 OWNER TO CURRENT_USER"),
    ("DROP TABLE orders_2", 2, errors.InvalidParameterValue, '"orders_3" would be left', "SELECT"),
    ("ALTER TABLE orders_3 RENAME TO orders_03", 4, errors.InvalidParameterValue,
     '"orders_03" would be left', "ALTER TABLE orders_03 RENAME TO orders_3"),
    ("SELECT", 2, errors.InvalidParameterValue, '"orders_2" would be left out', "SELECT")])
def test_a_table_that_does_not_fit_is_named_and_none_is_attached(
        connection, fault, count, error, words, mend):
    routed_tables(connection, 4)
    connection.execute(fault)
    with pytest.raises(error, match=words) as refusal:
        connection.execute(f"SELECT idgen_create_shards('orders', {count})")
    attached = "SELECT count(*) FROM pg_inherits WHERE inhparent = 'orders'::regclass"
    assert connection.value(attached) == 0
    connection.execute(mend.format(refusal.value.diag.message_hint.split(": ")[-1].rstrip(";")))
    connection.execute("SELECT idgen_create_shards('orders', 4)")
    assert connection.value(attached) == 4


def test_more_shards_than_can_be_locked_are_refused_at_once(make_cluster):
    cluster = make_cluster({"max_connections": 6, "max_worker_processes": 0, "max_wal_senders": 0,
                            "max_locks_per_transaction": 400})
    database = cluster.create_database()
    database.execute("CREATE TABLE t (id bigint) PARTITION BY HASH (id idgen_int8_modulo_ops)")
    cluster.configure(max_locks_per_transaction=10)
    cluster.restart()
    with pytest.raises(errors.ProgramLimitExceeded, match="raise max_locks_per_trans"):
        database.execute("SELECT idgen_create_shards('t', 200)")
    cluster.configure(max_locks_per_transaction=400)
    cluster.restart()
    database.execute("SELECT idgen_create_shards('t', 200)")

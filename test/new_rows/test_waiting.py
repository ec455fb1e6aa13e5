"""Whom idgen_rows_after waits for, and whom it lets go on."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from harness import wait_until

pytestmark = pytest.mark.both_editions

READ = "SELECT id FROM idgen_rows_after(NULL::{}, NULL)"
TABLES = """
    CREATE TABLE event (id bigserial PRIMARY KEY, n int);
    CREATE TABLE heir () INHERITS (event);
    CREATE FUNCTION gate() RETURNS int LANGUAGE sql
        AS 'SELECT pg_advisory_xact_lock_shared(1); SELECT 0';
    CREATE TABLE whole (id bigserial, n int DEFAULT gate(), PRIMARY KEY (id, n))
        PARTITION BY LIST (n);
    CREATE TABLE middle PARTITION OF whole FOR VALUES IN (0, 1) PARTITION BY LIST (n);
    CREATE TABLE part PARTITION OF middle FOR VALUES IN (0);
    CREATE TABLE other (id bigserial PRIMARY KEY)"""


class Scene:
    def __init__(self, database, pool):
        self.database, self.pool, self.connections = database, pool, []

    def begin(self, statements=None):
        connection = self.database.connect(autocommit=False)
        self.connections.append(connection)
        if statements:
            connection.execute(statements)
        return connection

    def is_waiting(self, connection, event):
        return self.database.rows("SELECT FROM pg_stat_activity WHERE (pid, wait_event) = (%s, %s)",
                                  (connection.info.backend_pid, event))

    def start_reading(self, table, connection=None):
        """Returns once the reader waits or has its rows."""
        connection = connection or self.begin()
        reading = self.pool.submit(connection.column, READ.format(table))
        wait_until(lambda: reading.done() or self.is_waiting(connection, "PgSleep"))
        return reading


@pytest.fixture
def scene(database):
    database.execute(TABLES)
    with ThreadPoolExecutor(4) as pool:
        made = Scene(database, pool)
        yield made
        database.execute("SELECT pg_terminate_backend(unnest(%s::int[]))",
                         ([each.info.backend_pid for each in made.connections],))
    for connection in made.connections:
        connection.close()


@pytest.mark.parametrize("table, slowly", [
    ("event", "INSERT INTO event DEFAULT VALUES"),
    ("event", "INSERT INTO heir DEFAULT VALUES"),
    ("event", "CREATE TABLE newer () INHERITS (event); INSERT INTO newer DEFAULT VALUES"),
    ("whole", "INSERT INTO part DEFAULT VALUES"),
    ("whole", """CREATE TABLE newer (LIKE whole INCLUDING ALL);
                 ALTER TABLE middle ATTACH PARTITION newer FOR VALUES IN (1);
                 INSERT INTO newer (n) VALUES (1)"""),
])
def test_a_lower_id_that_commits_late_is_read(scene, table, slowly):
    writer = scene.begin(slowly)
    scene.database.execute(f"INSERT INTO {table} DEFAULT VALUES")
    reading = scene.start_reading(table)
    writer.commit()
    assert reading.result() == [1, 2]


def test_so_is_one_that_is_drawn_and_has_yet_to_reach_the_partition(scene):
    gate, writer = scene.begin("SELECT pg_advisory_xact_lock(1)"), scene.begin()
    writing = scene.pool.submit(writer.execute, "INSERT INTO whole DEFAULT VALUES; COMMIT")
    wait_until(lambda: scene.is_waiting(writer, "advisory"))
    scene.database.execute("INSERT INTO part (n) VALUES (0)")
    reading = scene.start_reading("part")
    gate.commit()
    writing.result()
    assert reading.result() == [1, 2]


def test_later_writers_are_neither_awaited_nor_overtaken(scene):
    early = scene.begin("INSERT INTO event DEFAULT VALUES")
    scene.database.execute("INSERT INTO event DEFAULT VALUES")
    reading = scene.start_reading("event")
    scene.begin("INSERT INTO event DEFAULT VALUES")
    scene.database.execute("INSERT INTO event DEFAULT VALUES")
    early.commit()
    assert reading.result() == [1, 2]


def test_nobody_else_is_awaited(scene):
    scene.database.execute("INSERT INTO event DEFAULT VALUES")
    scene.begin("INSERT INTO other DEFAULT VALUES; ANALYZE event; SELECT FROM event FOR UPDATE")
    reader = scene.begin("SET lock_timeout = 1; INSERT INTO event DEFAULT VALUES")
    assert reader.column(READ.format("event")) == [1, 2]
    assert scene.begin("SET lock_timeout = 1").column(READ.format("other")) == []


def test_nor_is_a_writer_of_the_same_table_in_a_clone(make_cluster):
    cluster = make_cluster()
    original = cluster.create_database(bare=True)
    original.execute("CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t DEFAULT VALUES")
    cluster.admin.execute(f"CREATE DATABASE clone TEMPLATE {original.name}")
    with original.connect(dbname="clone", autocommit=False) as writer:
        writer.execute("INSERT INTO t DEFAULT VALUES")
        with original.connect(options="-c lock_timeout=1") as reader:
            assert reader.column(READ.format("t")) == [1]


@pytest.mark.parametrize("change", ["ADD more text DEFAULT random()", "RENAME TO renamed"])
def test_a_writer_that_goes_on_to_alter_the_table_is_not_held_up(scene, change):
    writer = scene.begin("INSERT INTO event DEFAULT VALUES")
    scene.database.execute("INSERT INTO event DEFAULT VALUES")
    reading = scene.start_reading("event")
    writer.execute(f"SET lock_timeout = '1ms'; ALTER TABLE event {change}")
    writer.commit()
    assert reading.result() == [1, 2]


def test_a_table_that_is_dropped_meanwhile_is_an_error(scene):
    scene.database.execute("INSERT INTO other DEFAULT VALUES")
    writer = scene.begin("INSERT INTO other DEFAULT VALUES")
    reading = scene.start_reading("other")
    writer.execute("DROP TABLE other; COMMIT")
    assert isinstance(reading.exception(), errors.UndefinedTable)


def test_so_is_one_that_is_swapped_for_another(scene):
    scene.database.execute("INSERT INTO other DEFAULT VALUES")
    # A connection that does not know the table's type yet would wait while it parses the call.
    reader = scene.begin(f"{READ.format('other')}; COMMIT")
    writer = scene.begin("ALTER TABLE other RENAME TO old")
    reading = scene.pool.submit(reader.column, READ.format("other"))
    wait_until(lambda: scene.is_waiting(reader, "relation"))
    writer.execute("CREATE TABLE other AS TABLE old; DROP TABLE old; COMMIT")
    assert isinstance(reading.exception(), errors.UndefinedTable)


def test_the_wait_obeys_lock_timeout_and_names_the_writer(scene):
    scene.database.execute("INSERT INTO event DEFAULT VALUES")
    writer = scene.begin("INSERT INTO event DEFAULT VALUES")
    with pytest.raises(errors.LockNotAvailable, match=f"process {writer.info.backend_pid}\\."):
        scene.begin("SET lock_timeout = '20ms'").execute(READ.format("event"))


def test_a_writer_that_waits_for_the_reader_is_a_deadlock(scene):
    scene.database.execute("INSERT INTO event DEFAULT VALUES; INSERT INTO other DEFAULT VALUES")
    reader = scene.begin("SET deadlock_timeout = '20ms'; SELECT FROM other FOR UPDATE")
    writer = scene.begin("INSERT INTO event DEFAULT VALUES")
    reading = scene.start_reading("event", reader)
    writer.execute("DELETE FROM other")
    assert isinstance(reading.exception(), errors.DeadlockDetected)


def test_so_are_two_readers_that_write_what_the_other_reads(scene):
    scene.database.execute("INSERT INTO event DEFAULT VALUES; INSERT INTO other DEFAULT VALUES")
    first = scene.begin("SET deadlock_timeout = '1h'; INSERT INTO other DEFAULT VALUES")
    second = scene.begin("SET deadlock_timeout = '20ms'; INSERT INTO event DEFAULT VALUES")
    reading = scene.start_reading("event", first)
    with pytest.raises(errors.DeadlockDetected):
        second.execute(READ.format("other"))
    assert reading.result() == [1]
    assert first.rows("SELECT FROM pg_locks WHERE locktype = 'advisory'"
                      " AND pid = pg_backend_pid()") == []

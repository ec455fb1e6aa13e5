"""The statements beside other transactions, and outside of one."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from harness.adopting import adopt, run, statements
from harness.process import wait_until

pytestmark = pytest.mark.both_editions

TABLES = """
    CREATE TABLE parent (id serial PRIMARY KEY); INSERT INTO parent DEFAULT VALUES;
    CREATE TABLE child (parent int REFERENCES parent, found int);
    CREATE VIEW v AS TABLE parent; CREATE MATERIALIZED VIEW m AS SELECT parent, found FROM child;
    CREATE RULE both_actions AS ON DELETE TO v DO INSTEAD
        (DELETE FROM child; DELETE FROM parent);"""
KEY_TYPE = "SELECT pg_typeof(id)::text FROM v LIMIT 1"


@pytest.mark.parametrize("obstacle, key_type", [
    ("", "bigint"),
    # Made after the statements were printed. They have dropped the other views when they meet it.
    ("CREATE VIEW late AS TABLE parent", "integer")])
def test_without_a_transaction_all_changes_or_nothing(database, obstacle, key_type):
    database.execute(TABLES)
    database.cluster.run("psql", "-X", database.name, stdin=f"""
        SELECT '{obstacle}' UNION ALL SELECT idgen_adopt_ddl('parent', 'snowflake') \\gexec""")
    assert database.value(KEY_TYPE) == key_type
    assert database.value("SELECT pg_typeof(min(parent))::text FROM m") == key_type
    with pytest.raises(errors.ForeignKeyViolation):
        database.execute("INSERT INTO child VALUES (0)")


@pytest.mark.parametrize("first, then", [
    ("TABLE child", "INSERT INTO child VALUES (1)"),
    ("TABLE parent", "INSERT INTO child VALUES (1)"),
    ("TABLE m", "TABLE v"),
    ("SELECT nextval('parent_id_seq')", "INSERT INTO parent VALUES (lastval())")])
def test_it_gets_past_a_writer_that_locks_in_another_order(database, connection, first, then):
    connection.execute(TABLES)
    with database.connect(autocommit=False) as writer, ThreadPoolExecutor() as pool:
        writer.execute(first)
        running = pool.submit(adopt, connection, "parent", "bigint")
        wait_until(lambda: writer.rows("SELECT FROM pg_locks WHERE pg_backend_pid() = ANY"
                                       " (pg_blocking_pids(pid))"))
        writer.execute(then)
        writer.commit()
        running.result()
    assert connection.value(KEY_TYPE) == "bigint"


def test_a_writer_that_closes_the_circle_late_is_no_victim(database, connection):
    # The server looks for a deadlock once in each wait, so now only the writer would find it.
    connection.execute(f"{TABLES} SET deadlock_timeout = '10ms'")
    with database.connect(autocommit=False) as writer, ThreadPoolExecutor() as pool:
        writer.execute("TABLE parent")
        running = pool.submit(adopt, connection, "parent", "bigint")
        wait_until(lambda: writer.rows(
            "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))"
            " AND waitstart < clock_timestamp() - interval '200ms'"))
        writer.execute("INSERT INTO child VALUES (1)")
        writer.commit()
        running.result()
    assert connection.value("SELECT pg_typeof(parent)::text FROM child") == "bigint"


def test_the_callers_lock_timeout_holds(database, connection):
    connection.execute(f"{TABLES} SET lock_timeout = '200ms'")
    rows = statements(connection, "parent", "snowflake")
    with database.connect(autocommit=False) as reader:
        reader.execute("TABLE child")
        with pytest.raises(errors.LockNotAvailable, match="LOCK TABLE public.child"):
            run(connection, rows)
    with connection.transaction():
        run(connection, rows)
        assert connection.value("SHOW lock_timeout") == "200ms"

"""Shared memory is bounded, and what is private to a process stays so."""

import pytest
from psycopg import errors

from harness.draws import draw, increasing, together

PRELOADED = {"shared_preload_libraries": "idgen"}


# The smaller number is enough to overfill some sets of slots.
@pytest.mark.parametrize("count", [5000, pytest.param(100_000, marks=pytest.mark.long)])
def test_many_sequences_in_turn_work_in_bounded_memory(make_cluster, count):
    cluster = make_cluster({"dynamic_shared_memory_type": "mmap", "autovacuum": "off",
                            "track_counts": "off"})

    def shared_bytes():
        return sum(file.stat().st_size for file in (cluster.data / "pg_dynshmem").iterdir())

    def draw_from_each(connection):
        return [row for start in range(0, count, 1000) for row in connection.rows(
            "SELECT idgen_incr(s), idgen_incr(s), idgen_incr(s), idgen_incr(s) FROM"
            f" (SELECT ('s' || generate_series({start}, {start + 999}))::regclass) v(s)")]

    with cluster.create_database().connect() as connection:
        connection.execute(f"""DO $$ BEGIN FOR n IN 0..{count - 1} LOOP
            EXECUTE 'CREATE SEQUENCE s' || n; IF n % 500 = 0 THEN COMMIT; END IF;
            END LOOP; END $$""")
        assert connection.value("SELECT idgen_next('a')") == "#####1#####0##a"
        before = shared_bytes()
        assert set(draw_from_each(connection)) == {(1, 2, 3, 4)}
        again = draw_from_each(connection)
        assert all(increasing((4, *row)) for row in again)
        assert any(row[0] > 5 for row in again), "no block was evicted"
        assert shared_bytes() == before
        assert connection.value("SELECT idgen_next('a')") == "#####1#####1##a"


def test_more_layouts_than_slots_never_repeat(connection):
    query = ("SELECT idgen_snowflake(format('epoch=%s time=50 counter=4', n))"
             " FROM generate_series(1, 2500) n")
    session = "SELECT idgen_session(idgen_next('cls'))"
    assert connection.value(session) == 1
    passes = [connection.column(query) for _ in range(2)]
    assert connection.value(session) == 1
    assert all(map(increasing, zip(*passes)))
    lead = connection.value("SELECT idgen_snowflake_time(idgen_snowflake()) - clock_timestamp()")
    assert lead.total_seconds() < 5


@pytest.mark.parametrize("settings", [{}, PRELOADED], ids=["loaded on use", "preloaded"])
def test_processes_never_share_random_bytes(make_cluster, settings):
    database = make_cluster({
        **settings, "parallel_setup_cost": 0, "parallel_tuple_cost": 0,
        "min_parallel_table_scan_size": 0, "max_parallel_workers_per_gather": 3,
        "parallel_leader_participation": "off"}).create_database()
    database.execute("CREATE TABLE rows AS SELECT generate_series(1, 20000) n; ANALYZE rows")
    both = "idgen_uuid4(), idgen_uuid7()"

    def in_workers(connection):
        plan = "".join(connection.column(f"EXPLAIN (ANALYZE, VERBOSE) SELECT {both} FROM rows"))
        assert "Workers Launched: 3" in plan and "idgen_uuid4()" in plan.partition("Parallel")[2]
        return connection.rows(f"SELECT {both}") + connection.rows(f"SELECT {both} FROM rows")

    def alone(connection):
        return connection.rows(f"SELECT {both} FROM generate_series(1, 600)")

    rows = sum(together(database, [in_workers, *[alone] * 12]), [])
    tails = [uuid.bytes[-7:] for row in rows for uuid in row]
    assert len(set(tails)) == len(tails)


def first_use_after_an_overflow(database, **settings):
    database.cluster.configure(**settings)
    database.cluster.restart()
    with database.connect() as connection:
        with pytest.raises(errors.OutOfMemory, match="out of shared memory"):
            connection.execute("SELECT count(pg_advisory_xact_lock(n))"
                               " FROM generate_series(1, 100000) n")
        assert increasing(draw(connection, "idgen_next('a')", 2))


def test_preloading_cures_a_lock_table_overflow_before_first_use(make_cluster):
    database = make_cluster().create_database()
    if database.cluster.version >= 17:
        pytest.skip("from PostgreSQL 17 idgen needs none of the server's spare memory")
    # About one size of lock table in thirty leaves not even the few bytes that idgen needs.
    with pytest.raises(errors.OutOfMemory) as error:
        for size in range(10, 400):
            first_use_after_an_overflow(database, max_locks_per_transaction=size)
    assert "shared_preload_libraries" in error.value.diag.message_hint
    first_use_after_an_overflow(database, **PRELOADED)

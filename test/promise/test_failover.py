"""Standbys, promotion and point-in-time recovery."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest
from psycopg import errors

from harness import wait_until
from harness.draws import increasing
from harness.faults import stalled_replication
from harness.outages import (DURABLE, draw_from, draw_once, every_generator, prepared_database,
                             set_clock_back)

LEASE = "SELECT session, next_counter FROM idgen_lease()"
FRONTIER = "SELECT session FROM idgen_sessions WHERE state = 'frontier'"


@pytest.fixture
def primary(make_cluster):
    return make_cluster(fake_clock=True)


@pytest.fixture
def database(primary):
    return prepared_database(primary)


@contextmanager
def waiting_draw(database, generator):
    """Yields a connection whose draw waits for the standby, and the draw's future.

    The transaction stays open, so that it cannot be a commit that waits.
    """
    with closing(database.connect(autocommit=False)) as connection, ThreadPoolExecutor(1) as pool:
        pid = connection.info.backend_pid
        result = pool.submit(draw_from, connection, generator, 1)
        try:
            wait_until(lambda: result.done() or database.value(
                "SELECT wait_event = 'SyncRep' FROM pg_stat_activity WHERE pid = %s", (pid,)))
            assert not result.done(), f"{generator} gave {result.result()} without the standby"
            yield connection, result
        finally:
            if not result.done():
                connection.cancel()


def test_a_draw_waits_until_the_synchronous_standby_is_back(primary, database):
    primary.standby(synchronous=True)
    for generator in DURABLE:
        with ExitStack() as stall:
            stall.enter_context(stalled_replication(primary))
            with waiting_draw(database, generator) as (_, result):
                stall.close()
                assert result.result(timeout=60)


def test_a_cancelled_wait_raises_and_excuses_nobody(primary, database):
    primary.standby(synchronous=True).stop()
    for generator in [*DURABLE] * 2:
        with waiting_draw(database, generator) as (connection, result):
            connection.cancel()
            assert isinstance(result.exception(timeout=60), errors.QueryCanceled)


def test_synchronous_commit_off_excuses_only_its_caller(primary, database):
    primary.standby(synchronous=True).stop()
    for generator in DURABLE:
        with closing(database.connect(options="-c synchronous_commit=off")) as hasty:
            draw_from(hasty, generator)
            with waiting_draw(database, generator):
                pass
            hasty.execute("SET synchronous_commit = on; SET statement_timeout = '100ms'; BEGIN")
            with pytest.raises(errors.QueryCanceled):
                draw_from(hasty, generator, 1)


def test_the_wait_holds_after_a_restart_and_ends_with_the_setting(primary, database):
    primary.standby(synchronous=True).stop()
    primary.restart("kill")
    with waiting_draw(database, "next") as (_, result):
        primary.configure(synchronous_standby_names="")
        assert result.result(timeout=60) == ["#####1#####0cls"]


@every_generator
def test_failover_to_a_synchronous_standby_repeats_nothing(primary, database, generator):
    standby = primary.standby(synchronous=True)
    values = draw_once(database, generator)
    with stalled_replication(primary), closing(database.connect(autocommit=False)) as connection:
        # Take all that the primary will give without the standby.
        connection.execute("SET statement_timeout = '300ms'")
        with suppress(errors.QueryCanceled):
            for _ in range(100):
                values += draw_from(connection, generator, 50)
        primary.kill()
    set_clock_back(standby)
    standby.promote()
    assert increasing(values + draw_once(database.on(standby), generator))


def use_sessions_that_a_copy_will_miss(database):
    assert database.rows(LEASE) == [(1, 7)]
    assert database.value("SELECT idgen_session(idgen_next('cls'))") == 2
    assert database.rows(LEASE) == [(3, 0)]


def assert_missed_sessions_are_skipped(copy):
    assert copy.rows(LEASE) == [(102, 0)]
    assert copy.value("SELECT idgen_session(idgen_next('cls'))") == 103
    copy.cluster.restart("kill")
    assert copy.value(FRONTIER) == 104, "the frontier skips once"


def park_the_first_session(database):
    database.execute("SELECT idgen_release(token, 7) FROM idgen_lease()")


def test_promotion_of_a_lagging_standby_skips_sessions(primary, database):
    park_the_first_session(database)
    standby = primary.standby()
    standby.catch_up(primary)
    with stalled_replication(primary):
        use_sessions_that_a_copy_will_miss(database)
        primary.kill()
    standby.promote()
    assert_missed_sessions_are_skipped(database.on(standby))


def test_point_in_time_recovery_skips_sessions(primary, database):
    copy = primary.backup({
        "restore_command": f"cp {primary.data}/pg_wal/%f %p",
        "recovery_target_name": "before", "recovery_target_action": "promote"})
    park_the_first_session(database)
    database.execute("SELECT pg_create_restore_point('before')")
    use_sessions_that_a_copy_will_miss(database)
    primary.kill()
    (copy.data / "recovery.signal").touch()
    copy.start()
    copy.wait_until_primary()
    assert_missed_sessions_are_skipped(database.on(copy))


def test_numbering_a_promoted_standby_keeps_the_skip(primary, database):
    standby = primary.standby()
    standby.promote()
    database.on(standby).execute("SELECT idgen_set_node(0)")
    assert database.on(standby).rows(LEASE) == [(101, 0)]


def test_each_promotion_skips_sessions_of_its_own(primary, database):
    second = primary.standby()
    second.promote()
    third = second.standby()
    third.promote()
    assert database.on(second).rows(LEASE) == [(101, 0)]
    assert database.on(third).rows(LEASE) == [(201, 0)]


def test_an_idle_standby_that_becomes_synchronous_is_asked_to_answer(primary, database):
    draw_once(database, "next")
    standby = primary.standby()
    standby.configure(wal_receiver_status_interval="1h")
    standby.catch_up(primary)
    primary.configure(synchronous_standby_names="*")
    wait_until(lambda: database.value("SELECT sync_state = 'sync' FROM pg_stat_replication"))
    # Otherwise only the server's own record of running transactions, every 15 s, would prompt it.
    with closing(database.connect(options="-c statement_timeout=8s")) as connection:
        assert len(draw_from(connection, "next", 1)) == 1


def test_a_promoted_standby_is_the_same_node(primary, database):
    database.execute("SELECT idgen_set_node(5)")
    standby = primary.standby()
    with database.on(standby).connect() as connection:
        assert connection.value("SELECT idgen_current_node()") == 5
        standby.promote()
        assert connection.row("SELECT idgen_node(idgen_next('cls')), node"
                              " FROM idgen_snowflake_parts(idgen_snowflake())") == (5, 5)


def test_what_works_and_what_refuses_on_a_standby(primary, database):
    database.execute("SELECT idgen_create_key('public')")
    masks = ("SELECT idgen_mask('#####1#####0cls', 'public'), idgen_mask_bigint(42, 'public'),"
             " idgen_unmask_bigint(42, 'public')")
    drawn = draw_once(database, "incr")
    with database.on(primary.standby()).connect() as connection:
        assert connection.rows(masks) == database.rows(masks)
        uuids = connection.row("SELECT idgen_uuid4(), idgen_uuid7()")
        assert [uuid.version for uuid in uuids] == [4, 7]
        assert connection.value(FRONTIER) == 1
        assert connection.value("SELECT last_value FROM counter") >= drawn[-1]

        for call in [*DURABLE.values(), "idgen_gapless('invoice')", "idgen_advance(9)",
                     "idgen_release(gen_random_uuid(), 1)", "idgen_serial_set('serial', 9, '{0}')",
                     "idgen_set_node(1)", "idgen_create_key('other')"]:
            with pytest.raises(errors.ReadOnlySqlTransaction):
                connection.execute(f"SELECT {call}")

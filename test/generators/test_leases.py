"""The high-low protocol. test/isolation has the exact interleavings."""

import random

import pytest
from psycopg import errors

from harness.draws import together

COUNTERS = 36 ** 6


def lease(connection):
    return connection.row("SELECT * FROM idgen_lease()")


def release(connection, token, counter):
    return connection.value("SELECT idgen_release(%s, %s)", (token, counter))


def next_leases(connection, count):
    return [lease(connection)[:2] for _ in range(count)]


def sessions(connection):
    return connection.rows("SELECT session, next_counter, state FROM idgen_sessions ORDER BY 1")


def test_the_walk_through(connection):
    assert sessions(connection) == [(1, 0, "frontier")]
    a = lease(connection)
    assert a[:2] == (1, 0)
    assert sessions(connection) == [(1, 0, "leased"), (2, 0, "frontier")]
    b = lease(connection)
    assert b[:2] == (2, 0)
    assert release(connection, b[2], 7) and release(connection, a[2], 40)
    assert sessions(connection) == [(1, 40, "parked"), (2, 7, "parked"), (3, 0, "frontier")]
    assert next_leases(connection, 3) == [(1, 40), (2, 7), (3, 0)]


def test_the_view_names_holders_and_the_servers_session(database):
    with database.connect(application_name="billing") as connection:
        connection.execute("SELECT idgen_lease(), idgen_lease('shop'), idgen_next('a')")
        assert connection.rows("SELECT session, next_counter, state, holder FROM idgen_sessions"
                               " WHERE since > now() - interval '1 hour' AND session < 3") == [
            (1, 0, "leased", "billing"), (2, 0, "leased", "shop")]
        assert sessions(connection)[2:] == [(3, 1, "server"), (4, 0, "frontier")]


def test_a_retried_release_changes_nothing(connection):
    token = lease(connection)[2]
    assert release(connection, token, 5)
    assert not release(connection, token, 9)
    assert next_leases(connection, 1) == [(1, 5)]
    assert not release(connection, token, 5)
    assert next_leases(connection, 1) == [(2, 0)]


def test_a_counter_cannot_go_back_and_a_used_up_session_is_not_parked(connection):
    release(connection, lease(connection)[2], 40)
    token = lease(connection)[2]
    for wrong in (39, -1, COUNTERS + 1):
        with pytest.raises(errors.InvalidParameterValue, match=f"counter {wrong} "):
            release(connection, token, wrong)
    assert release(connection, token, COUNTERS - 1)
    _, counter, token = lease(connection)
    assert counter == COUNTERS - 1
    assert release(connection, token, COUNTERS)
    assert sessions(connection) == [(2, 0, "frontier")]


def test_a_lease_that_is_rolled_back_is_never_given_again(connection):
    release(connection, lease(connection)[2], 40)
    with connection.transaction(force_rollback=True):
        lost = [lease(connection), lease(connection)]
    assert [held[:2] for held in lost] == [(1, 40), (2, 0)]
    assert not any(release(connection, token, 50) for _, _, token in lost)
    assert next_leases(connection, 1) == [(3, 0)]


def test_a_release_that_is_rolled_back_leaves_the_lease(connection):
    token = lease(connection)[2]
    with connection.transaction(force_rollback=True):
        assert release(connection, token, 5)
    assert next_leases(connection, 1) == [(2, 0)]
    assert release(connection, token, 9)
    assert next_leases(connection, 1) == [(1, 9)]


def test_concurrent_holders_never_share_an_id(database):
    def hold(seed):
        def job(connection):
            chance, made = random.Random(seed), []
            for _ in range(150):
                with connection.transaction(force_rollback=chance.random() < 0.1):
                    session, counter, token = lease(connection)
                made += [(session, counter), (session, counter + 1)]
                with connection.transaction(force_rollback=chance.random() < 0.2):
                    release(connection, token, counter + 2)
                release(connection, token, counter + 2)
                made.append(connection.row(
                    "SELECT idgen_session(id), idgen_counter(id) FROM idgen_next('a') id"))
            return made
        return job

    made = sum(together(database, [hold(seed) for seed in range(6)]), [])
    assert len(set(made)) == len(made)
    assert len({session for session, _ in made}) < 300, "parked sessions are leased again"


def test_advance_retires_what_is_below_it_for_good(database, connection):
    assert connection.value("SELECT idgen_next('a')") == "#####1#####0##a"
    for _, _, token in [lease(connection), lease(connection)]:
        release(connection, token, 7)
    assert database.value("SELECT idgen_advance(3)") == 4
    assert sessions(connection) == [(3, 7, "parked"), (4, 0, "frontier")]
    assert connection.value("SELECT idgen_next('a')") == "#####4#####0##a"
    assert database.value("SELECT idgen_advance(2)") == 5
    assert connection.value("SELECT idgen_next('a')") == "#####4#####1##a"
    database.execute("BEGIN; SELECT idgen_advance(36); ROLLBACK")
    assert connection.value("SELECT idgen_next('a')") == "####10#####0##a"
    assert next_leases(connection, 1) == [(37, 0)]


@pytest.mark.parametrize("node, last", [(None, COUNTERS - 1), (1, 2 * 36 ** 4 - 1)])
def test_the_sessions_run_out_with_an_error(connection, node, last):
    if node:
        connection.execute("SELECT idgen_set_node(%s)", (node,))
    connection.execute("SELECT idgen_advance(%s)", (last,))
    assert next_leases(connection, 1) == [(last, 0)]
    for call in ("idgen_lease()", "idgen_next('a')"):
        with pytest.raises(errors.SequenceGeneratorLimitExceeded):
            connection.execute(f"SELECT {call}")


def test_old_copies_of_own_rows_are_not_leased_again(connection):
    """As when a former publisher subscribes to its former subscriber."""
    token = connection.value("SELECT token FROM idgen_lease()")
    connection.execute("CREATE TABLE old_lease AS TABLE idgen_catalog.lease")
    connection.execute("SELECT idgen_release(%s, 40)", (token,))
    connection.execute("CREATE TABLE old_session AS TABLE idgen_catalog.session")
    assert connection.row("SELECT session, next_counter FROM idgen_lease()") == (1, 40)

    connection.execute("SET session_replication_role = replica;"
                       "INSERT INTO idgen_catalog.lease TABLE old_lease;"
                       "INSERT INTO idgen_catalog.session TABLE old_session")
    assert not connection.value("SELECT idgen_release(%s, 40)", (token,))
    assert connection.row("SELECT session, next_counter FROM idgen_lease()") == (2, 0)


def test_sessions_taken_under_a_rolled_back_number_are_not_leased_again(connection):
    lease = "SELECT session FROM idgen_lease()"
    connection.execute("BEGIN; SELECT idgen_set_node(0)")
    assert connection.value(lease) == 1
    connection.execute("ROLLBACK")
    assert connection.value(lease) == 2


def test_repacking_concurrently_loses_no_mark_and_no_claim(make_cluster):
    database = make_cluster({"wal_level": "logical"}).create_database()
    if database.cluster.version < 19:
        pytest.skip("REPACK begins in PostgreSQL 19")
    for table in ("session", "clock", "layout_clock"):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="cannot"):
            database.execute(f"REPACK (CONCURRENTLY) idgen_catalog.{table}")
    # A claim made meanwhile would be lost, so the copies must not be claimed at all.
    database.execute("SELECT idgen_release(token, 7) FROM idgen_lease()")
    database.execute("REPACK (CONCURRENTLY) idgen_catalog.parked")
    assert database.rows("SELECT session, next_counter FROM idgen_lease()") == [(2, 0)]

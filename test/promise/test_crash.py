"""No value comes twice, however the server goes down."""

import time
from contextlib import closing

import pytest

from harness.draws import SEQUENCES, increasing
from harness.faults import crash_backend, cut_power
from harness.outages import (DURABLE, draw_from, draw_once, every_generator, prepared_database,
                             set_clock_back)

# With the WAL writer this idle, only a flush that was asked for saves a record.
LAZY_WAL = {"wal_writer_delay": "10s", "autovacuum": "off"}
MINIMAL_WAL = {**LAZY_WAL, "wal_level": "minimal", "max_wal_senders": 0}


def power_cut(cluster):
    cut_power(cluster)
    cluster.start()


OUTAGES = {
    "kill": lambda cluster: cluster.restart("kill"),
    "immediate": lambda cluster: cluster.restart("immediate"),
    "clean": lambda cluster: cluster.restart("fast"),
    "backend": crash_backend,
    "power": power_cut,
}


def open_transaction(database):
    return closing(database.connect(autocommit=False))


def assert_all_go_on(database, drawn):
    for generator, values in drawn.items():
        assert increasing(values + draw_once(database, generator))


@pytest.mark.parametrize("outage", OUTAGES)
def test_draws_of_an_open_transaction_are_not_repeated(make_cluster, outage):
    cluster = make_cluster(LAZY_WAL, fake_clock=True)
    database = prepared_database(cluster)
    # One generator at a time, lest the flush of one save the record of another.
    for generator in DURABLE:
        values = []
        for count in (1, 300):
            with open_transaction(database) as connection:
                values += draw_from(connection, generator, count)
                set_clock_back(cluster)
                OUTAGES[outage](cluster)
        assert increasing(values + draw_once(database, generator))


@pytest.mark.parametrize("outage", ["kill", "power"])
def test_the_same_outage_makes_nextval_repeat(make_cluster, outage):
    cluster = make_cluster(LAZY_WAL)
    database = prepared_database(cluster)
    for _ in range(5):  # a background process may happen to flush
        with open_transaction(database) as connection:
            value = connection.value("SELECT max(nextval('counter')) FROM generate_series(1, 40)")
            OUTAGES[outage](cluster)
        if database.value("SELECT nextval('counter')") <= value:
            return
    pytest.fail("no WAL was lost, so the other tests prove nothing")


def test_a_power_cut_loses_wal_that_was_written_but_not_flushed(make_cluster):
    cluster = make_cluster({**LAZY_WAL, "wal_buffers": "32kB"})
    database = prepared_database(cluster)
    with open_transaction(database) as connection:
        for _ in range(5):
            value = connection.value("SELECT max(nextval('counter')) FROM generate_series(1, 1e5)")
            if connection.value("SELECT pg_current_wal_lsn() - pg_current_wal_flush_lsn() > 2e5"):
                break
        power_cut(cluster)
    assert database.value("SELECT nextval('counter')") < value - 50_000


@pytest.mark.parametrize("settings", [LAZY_WAL, MINIMAL_WAL], ids=["replica", "minimal"])
def test_first_draw_in_the_transaction_that_creates_the_extension(make_cluster, settings):
    cluster = make_cluster(settings, fake_clock=True)
    database = cluster.create_database(extension=False)
    with database.connect() as connection, connection.transaction():
        connection.execute(f"CREATE EXTENSION idgen; {SEQUENCES}")
        drawn = {generator: draw_from(connection, generator) for generator in DURABLE}
    with open_transaction(database) as connection:
        for generator in DURABLE:
            drawn[generator] += draw_from(connection, generator)
        set_clock_back(cluster)
        power_cut(cluster)
    assert_all_go_on(database, drawn)


def test_an_extension_lost_in_a_crash_can_be_created_again(make_cluster):
    cluster = make_cluster(LAZY_WAL)
    database = cluster.create_database(extension=False)
    with open_transaction(database) as connection:
        connection.execute("CREATE EXTENSION idgen; SELECT idgen_next('cls')")
        cluster.restart("kill")
    database.execute("CREATE EXTENSION idgen")
    assert database.value("SELECT idgen_next('cls')::text") == "#####1#####0cls"


@every_generator
def test_marks_survive_a_rewrite_under_minimal_wal(make_cluster, generator):
    cluster = make_cluster(MINIMAL_WAL, fake_clock=True)
    database = prepared_database(cluster)
    values = draw_once(database, generator)
    database.execute("VACUUM FULL idgen_catalog.session, idgen_catalog.clock")
    with open_transaction(database) as connection:
        values += draw_from(connection, generator, 300)
        set_clock_back(cluster)
        power_cut(cluster)
    assert_all_go_on(database, {generator: values})


def test_nextval_and_incr_share_a_sequence_across_a_crash(make_cluster):
    cluster = make_cluster(LAZY_WAL)
    database = prepared_database(cluster)
    # nextval's WAL runs 32 values ahead of its page.
    values = [database.value("SELECT nextval('counter')")]
    with open_transaction(database) as connection:
        values += draw_from(connection, "incr", 1)
        values.append(connection.value("SELECT nextval('counter')"))
        values += draw_from(connection, "incr", 1)
        power_cut(cluster)
    assert increasing(values + [database.value("SELECT nextval('counter')")])


def test_a_parked_session_claimed_before_a_crash_is_not_leased_again(make_cluster):
    cluster = make_cluster(LAZY_WAL)
    database = prepared_database(cluster)
    database.execute("SELECT idgen_release(token, 7) FROM idgen_lease()")
    lease = "SELECT session, next_counter FROM idgen_lease()"
    with open_transaction(database) as connection:
        assert connection.row(lease) == (1, 7)
        power_cut(cluster)
    assert database.rows(lease) == [(2, 0)]


def test_a_slow_sequence_skips_nothing(make_cluster):
    cluster = make_cluster(LAZY_WAL)
    database = prepared_database(cluster)
    values = []
    for mode in ("fast", "kill"):
        for pause in (0, 1.1, 1.1):
            time.sleep(pause)
            values += draw_once(database, "incr", 1)
        cluster.restart(mode)
    assert values + draw_once(database, "incr", 1) == [1, 2, 3, 4, 5, 6, 7]


def test_gapless_takes_back_the_number_of_a_crashed_transaction(make_cluster):
    cluster = make_cluster(LAZY_WAL)
    database = cluster.create_database()
    invoice = "SELECT idgen_gapless('invoice')"
    with database.connect() as connection:
        assert [connection.value(invoice) for _ in range(52)][-1] == "52"
    with open_transaction(database) as connection:
        assert connection.value(invoice) == "53"
        cluster.admin.execute("CHECKPOINT")  # so that it is the abort that takes it back
        cluster.restart("kill")
    assert database.value(invoice) == "53"


def test_pages_changed_in_place_replay_exactly_and_keep_their_checksums(make_cluster):
    cluster = make_cluster({"wal_consistency_checking": "all"}, initdb=("--data-checksums",))
    database = prepared_database(cluster)
    standby = cluster.standby()
    for _ in range(2):
        for generator in DURABLE:
            draw_once(database, generator, 300)
        database.execute("SELECT idgen_release(token, 7) FROM idgen_lease(); SELECT idgen_lease()")
        database.execute("SELECT idgen_release(token, 7) FROM idgen_lease()")
        database.execute("SELECT idgen_lease(), nextval('counter'), idgen_gapless('invoice')")
        database.execute("VACUUM idgen_catalog.session")
        standby.catch_up(cluster)
        cluster.restart("kill")
    for server in (cluster, standby):
        server.stop()
        assert "inconsistent page" not in server.log()
        server.run_as_server("pg_checksums", "--check", server.data)

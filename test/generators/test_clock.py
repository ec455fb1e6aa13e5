"""Generators that read the clock, with the clock moved."""

import subprocess
import time
from datetime import timedelta
from shutil import which
from threading import Lock

import pytest
from psycopg import errors

from harness import Cluster
from harness.draws import draw, increasing, together
from harness.shifted_clock import ShiftedClock

DAILY = "idgen_serial('serial', 'TT-{YYYYMMDD}{0000000}', '%s')"


@pytest.fixture(scope="module")
def cluster(bindir):
    # A stall would last as long as the clock's step. The timeout turns it into a failure.
    with Cluster(bindir, {"statement_timeout": "60s"}, fake_clock=True) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def database(cluster):
    cluster.clock.set("2026-06-01 12:00")
    # Or requests pile up and wake the checkpointer, which asserts if the clock went back by weeks.
    cluster.admin.execute("CHECKPOINT")
    cluster.admin.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public;"
                          "CREATE EXTENSION idgen; CREATE SEQUENCE serial")
    return cluster.admin


@pytest.fixture
def draw_at(cluster, connection):
    def draw_one(moment, call):
        cluster.clock.freeze(moment)
        return connection.value(f"SELECT {call}")
    return draw_one


@pytest.mark.parametrize("own_zone", ["UTC", "Pacific/Pago_Pago"])
def test_the_date_is_the_zones_whatever_the_connections(connection, draw_at, own_zone):
    connection.execute(f"SET TimeZone = '{own_zone}'")
    jakarta = DAILY % "Asia/Jakarta"
    assert draw_at("2023-12-27 16:59:59.999", jakarta) == "TT-202312270000001"
    assert draw_at("2023-12-27 17:00:00", jakarta) == "TT-202312280000001"


def test_a_day_of_25_hours_is_one_period(draw_at):
    moments = ["2025-11-02 00:10-04:00", "2025-11-02 23:30-05:00", "2025-11-03 00:00-05:00"]
    assert [draw_at(moment, DAILY % "America/New_York") for moment in moments] == [
        "TT-202511020000001", "TT-202511020000002", "TT-202511030000001"]


@pytest.mark.parametrize("date, zone, start, end, printed", [
    ("YYYY", "UTC", "2024-01-01 00:00", "2024-12-31 23:59:59", ("2024", "2025")),
    ("YYMM", "UTC", "2024-02-01 00:00", "2024-02-29 23:59:59", ("2402", "2403")),
    ("YYMMDDHH24", "Asia/Kathmandu", "2024-01-01 00:15", "2024-01-01 01:14:59",
     ("24010106", "24010107")),
    ("YYMMDDHH24", "America/New_York", "2025-11-02 05:00", "2025-11-02 06:59:59",
     ("25110201", "25110202")),
    ("YYMMDD", "America/Sao_Paulo", "2018-11-03 03:00", "2018-11-04 02:59:59",
     ("181103", "181104")),
    ("YYMMDD", "Pacific/Apia", "2011-12-29 10:00", "2011-12-30 09:59:59", ("111229", "111231")),
])
def test_the_count_starts_again_exactly_when_the_period_ends(
        connection, draw_at, date, zone, start, end, printed):
    call = f"idgen_serial('serial', '{{{date}}}-{{0}}', '{zone}')"
    after = connection.value("SELECT %s::timestamp + '1 s'", (end,))
    assert [draw_at(moment, call) for moment in (start, end, after)] == [
        f"{printed[0]}-1", f"{printed[0]}-2", f"{printed[1]}-1"]


def test_the_later_period_goes_on_when_the_clock_steps_back(cluster, database, draw_at):
    assert draw_at("2024-03-02 00:00:01", DAILY % "UTC") == "TT-202403020000001"
    assert draw_at("2024-03-01 23:59:50", DAILY % "UTC") == "TT-202403020000002"
    cluster.clock.set("2024-03-01 12:00")
    cluster.restart()
    assert "TT-202403020000002" < database.value("SELECT " + DAILY % "UTC") < "TT-20240303"


def test_the_date_turns_on_time_though_the_kernels_seconds_lag(make_cluster):
    cluster = make_cluster(fake_clock=ShiftedClock)
    with cluster.create_database().connect() as connection:
        connection.execute("CREATE SEQUENCE serial")
        for day in ("20240301", "20240302", "20240303"):
            cluster.clock.set(f"{day} 00:00")
            assert connection.value("SELECT " + DAILY % "UTC") == f"TT-{day}0000001"
            cluster.clock.set(f"{day} 23:00")
            draw(connection, DAILY % "UTC", 100)


def test_a_period_fills_up_or_lies_ahead_in_the_middle_of_a_block(cluster, connection):
    call = "idgen_serial('serial', '{YYMMDD}-{0}')"
    cluster.clock.freeze("2024-03-02 12:00")
    assert draw(connection, call, 100)[-1] == "240302-100"
    cluster.clock.freeze("2024-03-01 12:00")
    assert draw(connection, call, 100) == [f"240302-{n}" for n in range(101, 201)]
    cluster.clock.freeze("2024-03-02 12:00")
    connection.execute("SELECT idgen_serial_set('serial', 999999899, '{YYMMDD}-{0}', 'UTC')")
    assert draw(connection, call, 100)[-1] == "240302-999999999"
    with pytest.raises(errors.SequenceGeneratorLimitExceeded):
        draw(connection, call, 1)


def test_spellings_of_a_layout_share_its_order_also_across_a_move(cluster, connection):
    cluster.clock.freeze("2024-03-01 12:00")
    spelled = "idgen_snowflake('epoch=0 time=50 counter=12' || repeat(' ', n %% %s))"
    ids = []
    # A connection keeps taps for fewer than 40 spellings.
    for spellings in (2, 2, 40):
        ids += connection.column(f"SELECT {spelled} FROM generate_series(1, 200) n", [spellings])
        ids.append(connection.value(
            "SELECT idgen_snowflake_advance(%s, 'epoch=0 time=50 counter=12')", [ids[-1] + 9000]))
    assert increasing(ids)


def test_a_cut_over_and_an_overflow_hold_for_one_period(draw_at):
    call = "idgen_serial('serial', '{YYMMDD}-{0}')"
    cut_over = "idgen_serial_set('serial', %d, '{YYMMDD}-{0}', 'UTC')"
    assert draw_at("2024-03-01 12:00", cut_over % 999_999_998) == 999_999_998
    assert draw_at("2024-03-01 12:00", call) == "240301-999999999"
    with pytest.raises(errors.SequenceGeneratorLimitExceeded):
        draw_at("2024-03-01 12:00", call)
    assert draw_at("2024-03-02 12:00", cut_over % 0) == 0
    assert draw_at("2024-03-02 12:00", call) == "240302-1"


def test_exactly_one_connection_gets_number_one_at_midnight(cluster, database):
    first_to_get_there = Lock()

    def job(connection):
        serials = []
        while not serials or serials[-1] < "TT-20240302":
            serials += draw(connection, DAILY % "UTC", 20)
            if len(serials) == 400 and first_to_get_there.acquire(blocking=False):
                cluster.clock.set("2024-03-01 23:59:59.95")
        return serials + draw(connection, DAILY % "UTC", 20)

    cluster.clock.set("2024-03-01 23:00")
    drawn = together(database, [job] * 8)
    assert all(map(increasing, drawn))
    for day in ("TT-20240301", "TT-20240302"):
        counts = sorted(int(s[len(day):]) for s in sum(drawn, []) if s.startswith(day))
        assert counts[0] == 1 and counts == list(range(1, len(counts) + 1))


@pytest.mark.parametrize("step", [timedelta(milliseconds=1), timedelta(days=1)], ids=str)
@pytest.mark.parametrize("call", ["idgen_snowflake()", "idgen_snowflake('js53')", "idgen_uuid7()"])
def test_a_clock_that_steps_back_causes_no_decrease_and_no_stall(cluster, database, call, step):
    values = []
    for _ in range(3):
        with database.connect() as connection:
            values += draw(connection, call, 3000)
            cluster.clock.shift(-step)
            values += draw(connection, call, 3000)
    assert increasing(values)


def test_snowflakes_increase_after_a_crash_with_the_clock_an_hour_back(cluster, database):
    # 3,000 ids of this layout last 1.5 s, so each run borrows all that it may.
    calls = ["idgen_snowflake()", "idgen_snowflake('epoch=0 time=50 counter=1')"]
    runs = []
    for _ in range(2):
        with database.connect() as connection:
            runs.append([draw(connection, call, 3000) for call in calls])
        if len(runs) == 1:
            cluster.kill()
            cluster.clock.shift(-timedelta(hours=1))
            cluster.start()
    assert all(increasing(before + after) for before, after in zip(*runs))


def test_a_layout_runs_out_with_an_error(draw_at):
    assert draw_at("2080-07-10 17:30:30", "idgen_snowflake()") > 2 ** 63 - 2 ** 32
    with pytest.raises(errors.SequenceGeneratorLimitExceeded, match="twitter"):
        draw_at("2080-07-10 17:30:31", "idgen_snowflake()")


def test_a_snowflake_a_millisecond_fills_all_shards_evenly(connection):
    shards = connection.column("SELECT idgen_snowflake() % 1024 FROM (SELECT pg_sleep(0.001)"
                               " FROM generate_series(1, 1024)) pauses")
    assert sorted(shards) == list(range(1024))


def test_a_snowflake_a_minute_fills_all_shards_evenly(cluster, database):
    shards = []
    for _ in range(32):
        cluster.clock.shift(timedelta(minutes=1))
        shards.append(database.value("SELECT idgen_snowflake() % 32"))
    assert sorted(shards) == list(range(32))


def test_a_slow_counter_skips_nothing_at_a_restart(cluster, database):
    both = "SELECT idgen_incr('slow'), idgen_serial('serial', '{YY}-{0}')"
    database.execute("CREATE SEQUENCE slow")
    for _ in range(3):
        database.execute(both)
        time.sleep(1.05)
    cluster.restart()
    assert database.rows(both) == [(4, "26-4")]


@pytest.mark.skipif(not which("node"), reason="node is not installed")
def test_js53_ids_are_exact_in_javascript_to_the_layouts_end(cluster, connection):
    connection.execute("SELECT idgen_set_node(31)")
    cluster.clock.set("2113-02-01")
    text, digits = connection.row("SELECT to_json(ids)::text, array_to_string(ids, ' ') FROM"
                                  " (SELECT array_agg(idgen_snowflake('js53')) ids"
                                  " FROM generate_series(1, 2000)) drawn")
    script = "console.log(JSON.parse(require('fs').readFileSync(0)).map(BigInt).join(' '))"
    assert int(digits.split()[0]) > 2 ** 52
    assert subprocess.check_output(["node", "-e", script], input=text, text=True).strip() == digits

"""The Python allocators, against servers that are away, silent or misnamed."""

import math
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import idgen
import pytest
from idgen import HighLowAllocator, SegmentAllocator

from harness import wait_until
from harness.absent_standby import lose_the_standby
from harness.pooler import Pooler
from harness.process import children_of, frozen
from harness.python_tools import environment_for, output_of, tools_python

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

CLIENTS = "SELECT pid FROM pg_stat_activity WHERE application_name = 'idgen_client'"


@contextmanager
def silent_port():
    """Accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def error_of(call, *arguments, **options):
    with pytest.raises(idgen.Error) as raised:
        call(*arguments, **options)
    return raised.value


def test_both_ride_out_a_crash(tickets):
    tickets.execute("SELECT idgen_release(token, (36 ^ 6)::bigint - 1) FROM idgen_lease()")
    with (HighLowAllocator(tickets.conninfo, timeout=120) as ids,
          SegmentAllocator(tickets.conninfo, "ticket", 10, timeout=120) as values,
          ThreadPoolExecutor(2) as pool):
        tickets.cluster.kill()
        drawn = [values.next() for _ in range(10)]
        assert ids.next("a") == "#####1zzzzzz##a"
        later_id, later_value = pool.submit(ids.next, "a"), pool.submit(values.next)
        tickets.cluster.start()
        assert idgen.parse(later_id.result()).session > 1
        assert later_value.result() > max(drawn)


def test_both_are_usable_after_an_outage_that_outlasts_the_timeout(tickets):
    tickets.execute("SELECT idgen_release(token, (36 ^ 6)::bigint - 1) FROM idgen_lease()")
    with (HighLowAllocator(tickets.conninfo, timeout=2) as ids,
          SegmentAllocator(tickets.conninfo, "ticket", 1, timeout=2) as values,
          ThreadPoolExecutor(2) as pool):
        tickets.cluster.stop()
        ids.next("a"), values.next()
        for error in pool.map(error_of, [lambda: ids.next("a"), values.next]):
            assert error.is_transient and "Is the server running" in error.message
        tickets.cluster.start()
        assert ids.next("a") == "#####2#####0##a"
        assert values.next() > 1


@pytest.mark.parametrize("from_environment", [False, True])
def test_a_silent_host_is_passed_over(from_environment, database, monkeypatch):
    with silent_port() as port:
        hosts = {"host": f"127.0.0.1,{database.cluster.folder}",
                 "port": f"{port},{database.cluster.port}"}
        conninfo = f"user=postgres dbname={database.name}"
        for name, value in hosts.items():
            if from_environment:
                monkeypatch.setenv(f"PG{name.upper()}", value)
            else:
                conninfo += f" {name}={value}"
        ids = HighLowAllocator(conninfo, timeout=3)
    with ids:
        assert ids.next("a") == "#####1#####0##a"


@pytest.mark.frameworks
def test_a_silent_address_of_a_name_is_passed_over(make_cluster, tmp_path):
    """That is psycopg's work, and Debian's is too old for it."""
    database = make_cluster(tcp=True).create_database()
    (tmp_path / "hosts").write_text("127.0.0.2 shop.test\n127.0.0.1 shop.test\n")
    with socket.create_server(("127.0.0.2", database.cluster.port)) as silent:
        assert output_of(
            tools_python(), "-c",
            "import idgen; ids = idgen.HighLowAllocator(timeout=3); print(ids.next('a'), end='')",
            environment={**environment_for(database), "PGHOST": "shop.test",
                         "LD_PRELOAD": "libnss_wrapper.so",
                         "NSS_WRAPPER_HOSTS": str(tmp_path / "hosts")}) == "#####1#####0##a"
        silent.setblocking(False)
        silent.accept()[0].close()  # fails unless it was tried


def test_a_pooler_with_no_free_backend_is_passed_over(tickets):
    with Pooler(tickets, pool_size=1) as pooler, closing(
            tickets.connect(host=str(pooler.folder), port=pooler.port)) as other:
        other.execute("BEGIN")
        both = (f"{tickets.conninfo} host={pooler.folder},{tickets.cluster.folder}"
                f" port={pooler.port},{tickets.cluster.port}")
        with SegmentAllocator(both, "ticket", 10, timeout=3) as values:
            assert values.next() == 1


def test_segments_move_on_from_a_host_that_freezes(tickets):
    primary = tickets.cluster
    standby = primary.standby(synchronous=True)
    both = (f"{tickets.conninfo} host={primary.folder},{standby.folder}"
            " target_session_attrs=read-write")
    drawn = []

    def draw():
        with suppress(idgen.Error):
            drawn.append(values.next())
        return len(drawn) == 5

    with (SegmentAllocator(both, "ticket", 1, timeout=2) as values,
          frozen([primary.pid]), frozen(children_of(primary.pid))):
        standby.promote()
        wait_until(draw, "values from the new primary", timeout=60)
    assert drawn == sorted(set(drawn))


def test_a_segment_that_waits_for_a_lock_is_not_asked_for_again(tickets):
    waiting = f"{CLIENTS} AND wait_event_type = 'Lock'"
    with (SegmentAllocator(tickets.conninfo, "ticket", 1, timeout=1) as values,
          closing(tickets.connect()) as other):
        other.execute("BEGIN; ALTER SEQUENCE ticket NO CYCLE")
        assert values.next() == 1
        wait_until(lambda: tickets.rows(waiting), "the fetch to wait")
        backend = tickets.rows(waiting)
        assert error_of(values.next).is_transient and error_of(values.next).is_transient
        assert tickets.rows(waiting) == backend


def test_only_silent_hosts_time_out():
    with silent_port() as port:
        error = error_of(HighLowAllocator, f"host=127.0.0.1,127.0.0.1 port={port}", timeout=0.2)
    assert error.is_transient and "did not answer" in error.message


@pytest.mark.parametrize("option, sqlstate", [
    ("sslmode=bogus", "22023"), ("port=abc", "22023"), ("port=70000", "22023"),
    ("port=1,2,3", "22023"), ("target_session_attrs=bogus", "22023"),
    ("host=127.0.0.1 keepalives=x", "22023"), ("service=missing", "22023"),
    ("bogus=1", "22023"), ("no_value", "22023"), ("dbname=missing", "3D000"),
    ("user=missing", "28000"),
])
def test_a_mistake_is_not_retried(option, sqlstate, shared_cluster):
    conninfo = f"{shared_cluster.admin.conninfo} {option}"
    assert error_of(HighLowAllocator, conninfo, timeout=math.inf).sqlstate == sqlstate
    assert error_of(SegmentAllocator, conninfo, "ticket", 1, timeout=math.inf).sqlstate == sqlstate


def test_a_wrong_password_is_not_retried(tickets):
    tickets.execute("CREATE ROLE app LOGIN PASSWORD 'right'")
    (tickets.cluster.data / "pg_hba.conf").write_text(
        "local all postgres trust\nlocal all app scram-sha-256\n")
    tickets.cluster.configure()
    for password, sqlstate in [("", "28P01"), ("wrong", "28P01"), ("right", "42501")]:
        conninfo = f"{tickets.conninfo} user=app password='{password}'"
        assert error_of(HighLowAllocator, conninfo, timeout=math.inf).sqlstate == sqlstate


def test_no_backend_stays_behind_while_the_standby_is_away(tickets):
    holder = HighLowAllocator(tickets.conninfo, timeout=2)
    lose_the_standby(tickets.cluster)
    with ThreadPoolExecutor(9) as pool:
        pool.submit(holder.close)
        calls = [pool.submit(error_of, HighLowAllocator, tickets.conninfo, timeout=1)
                 for _ in range(7)]
        calls.append(pool.submit(
            error_of, SegmentAllocator, tickets.conninfo, "ticket", 1, timeout=1))
    assert all(call.result().is_transient for call in calls)
    wait_until(lambda: not tickets.rows(CLIENTS), "the backends to end", timeout=20)


def test_closing_does_not_wait_for_a_server_that_is_stuck(tickets):
    values = SegmentAllocator(tickets.conninfo, "ticket", 1, timeout=2)
    with frozen([tickets.cluster.pid, tickets.value(CLIENTS)]):
        assert values.next() == 1
        assert error_of(values.next).is_transient
        values.close()

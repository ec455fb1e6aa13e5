"""The Python allocators, against a server that is well."""

import copy
import ctypes
import itertools
import math
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress

import idgen
import pytest
from idgen import HighLowAllocator, SegmentAllocator
from psycopg.errors import CheckViolation

from harness import wait_until
from harness.editions import OWNER
from harness.python_tools import environment_for, output_of

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

SESSIONS = "SELECT session, next_counter, state FROM idgen_sessions WHERE state <> 'frontier'"
CLIENTS = ("SELECT pid FROM pg_stat_activity"
           " WHERE datname = current_database() AND application_name = 'idgen_client'")


@pytest.fixture(autouse=True)
def eager_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.fixture(params=["high-low", "segments"])
def allocator(request, database):
    """An allocator of either kind, with `draw` for its next value."""
    if request.param == "high-low":
        made = HighLowAllocator(database.conninfo)
        made.draw = lambda: made.next("cls")
    else:
        database.execute("CREATE SEQUENCE ticket")
        made = SegmentAllocator(database.conninfo, "ticket", 500)
        made.draw = made.next
    with made:
        yield made


def take(draw, count):
    return [draw() for _ in range(count)]


@pytest.mark.parametrize("fill, printed", [("#", "id::text"), ("0", "idgen_url(id)")])
@pytest.mark.parametrize("first", [0, 36**3 - 700, 36**5 - 700])
def test_ids_are_the_servers_and_the_next_lease_goes_on(fill, printed, first, database):
    database.execute("SELECT idgen_release(token, %s) FROM idgen_lease()", (first,))
    drawn = []
    for count in (1295, 1, 0, 1400):
        with HighLowAllocator(database.conninfo, fill=fill) as ids:
            drawn += take(lambda: ids.next("AB"), count)
    assert drawn == database.value(
        f"SELECT array_agg({printed} ORDER BY id)"
        " FROM generate_series(0, 2695) n, idgen_make(1, %s + n, 'ab') id", (first,))
    assert database.rows(SESSIONS) == [(1, first + 2696, "parked")]


def test_a_used_up_session_is_followed_by_another(database):
    database.execute("SELECT idgen_release(token, (36 ^ 6)::bigint - 2) FROM idgen_lease()")
    with HighLowAllocator(database.conninfo) as ids:
        assert take(lambda: ids.next("a"), 3) == [
            "#####1zzzzzy##a", "#####1zzzzzz##a", "#####2#####0##a"]
        assert database.rows(SESSIONS) == [(2, 0, "leased")]


def test_threads_get_increasing_values_with_no_repeat(allocator):
    with ThreadPoolExecutor(8) as pool:
        by_thread = list(pool.map(lambda _: take(allocator.draw, 5000), range(8)))
    assert all(values == sorted(values) for values in by_thread)
    assert len(set(itertools.chain(*by_thread))) == 40_000


def test_closing_while_threads_draw_releases_above_all_of_them(database):
    drawn = []

    def draw_until_closed(ids):
        with suppress(idgen.Error):
            while True:
                drawn.append(ids.next("cls"))

    with ThreadPoolExecutor(3) as pool:
        for _ in range(20):
            with HighLowAllocator(database.conninfo) as ids:
                goal = len(drawn) + 100
                drawers = [pool.submit(draw_until_closed, ids) for _ in range(3)]
                wait_until(lambda: len(drawn) > goal, "draws")
            for drawer in drawers:
                drawer.result()
    assert len(set(drawn)) == len(drawn)
    assert database.rows(SESSIONS) == [(1, len(drawn), "parked")]


def fork_without_hooks():
    return ctypes.PyDLL(None).fork()


def in_child(fork, work):
    reader, writer = os.pipe()
    if (child := fork()) == 0:
        try:
            with open(writer, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        result = pickle.load(pipe)
    os.waitpid(child, 0)
    return result


def test_forks_beside_a_drawing_thread_repeat_nothing(allocator):
    drawn, stop = [], threading.Event()

    def keep_drawing():
        while not stop.wait(0.001):
            drawn.extend(take(allocator.draw, 300))

    def draw_fork_and_close():
        with allocator:
            return take(allocator.draw, 700) + in_child(os.fork, lambda: take(allocator.draw, 700))

    with ThreadPoolExecutor(1) as pool:
        drawer = pool.submit(keep_drawing)
        try:
            for _ in range(5):
                drawn.extend(in_child(os.fork, draw_fork_and_close))
        finally:
            stop.set()
        drawer.result()
    assert len(set(drawn)) == len(drawn) > 7000


def test_a_fork_from_c_repeats_nothing(allocator):
    drawn = in_child(fork_without_hooks, lambda: take(allocator.draw, 10))
    assert len(set(drawn + take(allocator.draw, 10))) == 20


def test_a_child_that_only_closes_leaves_the_parents_lease_and_connection(allocator, database):
    def state():
        return database.rows(SESSIONS), database.rows(CLIENTS)

    # A lease's backend ends a moment after its connection.
    wait_until(lambda: sum(map(len, state())) == 1, "a lease or a connection, and not both")
    before = state()
    in_child(os.fork, allocator.close)
    take(allocator.draw, 2000)
    assert state() == before


EXITING = """
import atexit, idgen, os, sys
atexit.register(lambda: print(ids.next("a"), tickets.next()) if os.getpid() == parent else None)
parent = os.getpid()
ids, tickets = idgen.HighLowAllocator(), idgen.SegmentAllocator("", "ticket", 1)
if os.fork() == 0:
    sys.exit()
os.wait()
print(ids.next("a"))
"""


def test_exit_releases_and_later_exit_handlers_can_draw(database):
    database.execute("CREATE SEQUENCE ticket")
    assert output_of(sys.executable, "-c", EXITING, environment=environment_for(database)) == (
        "#####1#####0##a\n#####1#####1##a 2\n")


def test_a_forgotten_allocator_releases_or_disconnects(database):
    database.execute("CREATE SEQUENCE ticket")
    HighLowAllocator(database.conninfo).next("a")
    SegmentAllocator(database.conninfo, "ticket", 10).next()
    assert database.rows(SESSIONS) == [(1, 1, "parked")]
    wait_until(lambda: not database.rows(CLIENTS), "the connections to close", timeout=30)


def test_a_closed_allocator_refuses(allocator):
    allocator.draw()
    allocator.close()
    with pytest.raises(idgen.Error, match="closed"):
        allocator.draw()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickle.dumps])
def test_an_allocator_cannot_be_duplicated(duplicate, database):
    with HighLowAllocator(database.conninfo) as ids, pytest.raises(TypeError, match="same ids"):
        duplicate(ids)


def test_high_low_is_usable_after_a_failed_lease(database, edition):
    missing = {"native": "42883", "portable": "42704"}[edition]
    database.execute("SELECT idgen_release(token, (36 ^ 6)::bigint - 1) FROM idgen_lease()")
    with HighLowAllocator(database.conninfo) as ids:
        ids.next("a")
        database.execute("ALTER FUNCTION idgen_lease RENAME TO hidden")
        with pytest.raises(idgen.Error) as raised:
            ids.next("a")
        assert (raised.value.sqlstate, raised.value.is_transient) == (missing, False)
        database.execute("ALTER FUNCTION hidden RENAME TO idgen_lease")
        assert ids.next("a") == "#####2#####0##a"


def test_segments_reach_the_end_and_go_on_when_it_is_moved(database):
    database.execute('CREATE SEQUENCE "a\'b" MINVALUE -6 START -6 INCREMENT 3 MAXVALUE 100')
    with SegmentAllocator(database.conninfo, '"a\'b"', 8, timeout=math.inf) as tickets:
        assert take(tickets.next, 36) == list(range(-6, 100, 3))
        with pytest.raises(idgen.Error) as raised:
            tickets.next()
        assert raised.value.sqlstate == "2200H"
        database.execute('ALTER SEQUENCE "a\'b" NO MAXVALUE')
        assert tickets.next() == 102


@pytest.mark.parametrize("make, sqlstate", [
    (lambda db: HighLowAllocator(db, fill="_"), "22023"),
    (lambda db: HighLowAllocator(db, timeout=0), "22023"),
    (lambda db: HighLowAllocator(db, timeout=math.nan), "22023"),
    (lambda db: SegmentAllocator(db, "ticket", 0), "22023"),
    (lambda db: SegmentAllocator(db, "ticket", 10**9 + 1), "22023"),
    (lambda db: SegmentAllocator(db, "ticket\0s", 1), "22023"),
    (lambda db: SegmentAllocator(db, "missing", 1), "42P01"),
])
def test_bad_arguments(make, sqlstate, database):
    with pytest.raises(idgen.Error) as raised:
        make(database.conninfo)
    assert raised.value.sqlstate == sqlstate


def test_a_schema_off_the_search_path(make_database):
    database = make_database(extension=False)
    database.execute("CREATE SEQUENCE ticket")
    database.install_idgen("My Ids")
    database.execute("CREATE FUNCTION public.idgen_lease() RETURNS int RETURN 1 / 0;"
                     " ALTER FUNCTION public.idgen_lease() OWNER TO pg_monitor")
    with HighLowAllocator(database.conninfo) as ids:
        assert ids.next("a") == "#####1#####0##a"
    with SegmentAllocator(database.conninfo, "ticket", 2) as tickets:
        assert take(tickets.next, 3) == [1, 2, 3]


def test_the_portable_edition_is_found_by_its_owner_whoever_owns_the_database(make_database):
    database = make_database(extension=False)
    database.execute("CREATE FUNCTION idgen_lease() RETURNS int RETURN 1")
    with pytest.raises(idgen.Error, match="not installed.*42704"):
        HighLowAllocator(database.conninfo)
    database.install_idgen("ids", edition="portable")
    database.execute(f"ALTER DATABASE {database.name} OWNER TO postgres")
    assert HighLowAllocator(database.conninfo).next("a") == "#####1#####0##a"
    database.execute(f"ALTER FUNCTION public.idgen_lease OWNER TO {OWNER}")
    with pytest.raises(idgen.Error, match="several schemas.*ids, public"):
        HighLowAllocator(database.conninfo)


def test_only_the_native_edition_stores_an_id_with_the_fill_of_a_url(database, edition):
    with HighLowAllocator(database.conninfo, fill="0") as ids:
        url = ids.next("cls")
    assert database.value("SELECT idgen_try(%s)", [url]) == "#####1#####0cls"
    with pytest.raises(CheckViolation) if edition == "portable" else nullcontext():
        database.execute("SELECT %s::idgen", [url])

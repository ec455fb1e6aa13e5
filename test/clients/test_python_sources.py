"""The Python allocators on the application's own pool or function, with each psycopg."""

import pytest

from harness.python_tools import environment_for, output_of, tools_python

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions, pytest.mark.frameworks]

PRELUDE = """
import os, idgen, psycopg, psycopg.rows, psycopg_pool

def state_of(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except idgen.Error as error:
        return error.sqlstate

def sessions():
    with psycopg.connect() as other:
        return other.execute("SELECT state FROM idgen_sessions WHERE session = 1").fetchone()[0]
"""


@pytest.fixture(params=["oldest", "newest"])
def run(request, database):
    database.execute("CREATE SEQUENCE ticket")
    return lambda code, prelude=PRELUDE: output_of(
        tools_python(request.param), "-c", prelude + code,
        environment=environment_for(database)).split()


def test_a_pool_gets_its_connection_back_as_it_was(run):
    assert run("""
options = {"autocommit": False, "row_factory": psycopg.rows.dict_row, "client_encoding": "LATIN1"}
with psycopg_pool.ConnectionPool(min_size=1, kwargs=options) as pool:
    with pool.connection() as db:
        db.execute('CREATE SEQUENCE "numéro"')
        backend = db.info.backend_pid
    with idgen.HighLowAllocator(pool) as ids, idgen.SegmentAllocator(pool, '"numéro"', 2) as values:
        print(ids.next("cls"), *(values.next() for _ in range(5)), sessions())
        with pool.connection() as db:
            print(db.info.backend_pid == backend, db.autocommit, *db.execute("SELECT 1 a"))
    print(sessions())
""") == "#####1#####0cls 1 2 3 4 5 leased True False {'a': 1} parked".split()


def test_a_pool_with_nothing_to_lend_times_out_and_loses_no_connection(run):
    assert run("""
with psycopg_pool.ConnectionPool(min_size=1) as pool:
    with pool.connection():
        print(state_of(idgen.HighLowAllocator, pool, timeout=0.2))
    with idgen.HighLowAllocator(pool) as ids:
        print(ids.next("cls"))
""") == ["08006", "#####1#####0cls"]


def test_a_pool_is_not_used_after_a_fork_and_a_function_is(run):
    assert run("""
import warnings
warnings.simplefilter("ignore", DeprecationWarning)
with psycopg_pool.ConnectionPool(min_size=1) as pool:
    pooled, own = idgen.HighLowAllocator(pool), idgen.HighLowAllocator(psycopg.connect)
    if os.fork() == 0:
        print(state_of(pooled.next, "a"), own.next("a"), flush=True)
        os._exit(0)
    os.wait()
    print(pooled.next("a"))
""") == ["55000", "#####3#####0##a", "#####1#####0##a"]


def test_a_function_is_asked_for_each_connection(run):
    assert run("""
tokens = iter([ConnectionError("no token yet"), "postgres", "expired"])
def connect():
    if isinstance(token := next(tokens), Exception):
        raise token
    return psycopg.connect(user=token)

ids = idgen.HighLowAllocator(connect)
print(ids.next("cls"), state_of(idgen.HighLowAllocator, connect, timeout=float("inf")))
""") == ["#####1#####0cls", "28000"]


def test_what_cannot_commit_by_itself_is_refused(run):
    assert run("""
import sqlite3
begun = psycopg.connect()
begun.execute("SELECT 1")
print(state_of(idgen.HighLowAllocator, lambda: begun))
for source in [psycopg.connect(), lambda: sqlite3.connect("", check_same_thread=False), None]:
    try:
        idgen.HighLowAllocator(source)
    except TypeError:
        print("refused")
""") == ["25001", "refused", "refused", "refused"]


@pytest.mark.parametrize("run", ["newest"], indirect=True)
def test_an_engine_of_sqlalchemy(run):
    assert run("""
import sqlalchemy as sa
engine = sa.create_engine("postgresql+psycopg://", pool_size=2, max_overflow=0)
with engine.connect() as db, idgen.HighLowAllocator(engine.raw_connection) as ids:
    db.execute(sa.text("SELECT 1"))
    own = db.connection.dbapi_connection
    print(ids.next("cls"), sessions(), engine.pool.checkedout())
print(sessions(), engine.pool.checkedout(), "open" * any(
    record.dbapi_connection not in (None, own) for record in engine.pool._pool.queue))
""") == "#####1#####0cls leased 1 parked 0".split()


@pytest.mark.parametrize("run", ["newest"], indirect=True)
def test_children_share_no_connection_that_came_from_an_engine(run):
    drawn = run("""
import sqlalchemy as sa, warnings
warnings.simplefilter("ignore", DeprecationWarning)
engine = sa.create_engine("postgresql+psycopg://")
ids = idgen.HighLowAllocator(engine.raw_connection)
tickets = idgen.SegmentAllocator(engine.raw_connection, "ticket", 1)
for _ in range(4):
    if os.fork() == 0:
        for _ in range(100):
            os.write(1, f"{ids.next('cls')} {tickets.next()} ".encode())
        os._exit(0)
for _ in range(4):
    os.wait()
""")
    assert len(set(drawn)) == len(drawn) == 800


def test_the_answer_to_anothers_statement_is_not_taken(run):
    assert run("""
def shared():
    db = psycopg.connect()
    os.write(db.fileno(), b"Q\\0\\0\\0\\x10SELECT 1, 2\\0")
    return db

try:
    idgen.HighLowAllocator(shared, timeout=1)
except idgen.Error as error:
    print(error.sqlstate, "another process" in str(error))
""") == ["08006", "True"]


@pytest.mark.parametrize("run", ["newest"], indirect=True)
def test_under_gevent_a_child_leaves_the_parents_fetch_alone(run):
    patch = "from time import sleep as block; import gevent.monkey; gevent.monkey.patch_all()"
    drawn = run("""
tickets = idgen.SegmentAllocator("", "ticket", 1, timeout=5)
for _ in range(10):
    print(tickets.next(), flush=True)
    gevent.sleep(0)
    if (child := os.fork()) == 0:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # gevent complains of any inherited thread
        gevent.sleep(0.1)
        print(tickets.next(), flush=True)
        os._exit(0)
    block(0.05)
    os.waitpid(child, 0)
""", prelude=patch + PRELUDE)
    assert len(set(drawn)) == len(drawn) == 20, " ".join(drawn)

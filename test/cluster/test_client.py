"""The C++ client, and the protocol page's Python, against throwaway clusters."""

import itertools
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
import pytest

from harness import Cluster, Database, wait_until
from harness.process import spawn

pytestmark = pytest.mark.any_version

ROOT = Path(__file__).resolve().parents[2]

# More than a pipe and two segments hold, so that some must have been drawn after a fault.
PAST_THE_BUFFERS = 20_000


def built(name: str = "", variable: str = "IDGEN_CMAKE_BUILD") -> Path:
    if variable not in os.environ:
        pytest.fail(f"{variable} must name a CMake build folder; scripts/test makes one")
    return Path(os.environ[variable], name)


def run(*command: str | Path, **environment: str) -> str:
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True,
                            timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def draw_and_exit(conninfo: str, generator: str) -> list[str]:
    return run(built("idgen_client_draw"), conninfo, generator, "2", "500").split()


def count_repeats(drawn: list[str]) -> int:
    return len(drawn) - len(set(drawn))


class ClientDrawer:
    """idgen_client_draw. It draws only as fast as its values are read, and ends by kill -9."""

    def __init__(self, conninfo: str, generator: str, drawn: list[str]) -> None:
        self._drawn = drawn
        self._process = subprocess.Popen(
            [built("idgen_client_draw"), conninfo, generator, "2", str(10**12)],
            stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        self._values = map(str.strip, self._process.stdout)

    def draw(self) -> None:
        watchdog = threading.Timer(120, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        values = list(itertools.islice(self._values, PAST_THE_BUFFERS))
        watchdog.cancel()
        assert len(values) == PAST_THE_BUFFERS
        self._drawn.extend(values)

    def close(self) -> None:
        with self._process:
            self._process.kill()
            self._drawn.extend(self._values)


class SqlDrawer:
    """Draws all the time in a transaction that never commits, and reconnects after a fault."""

    def __init__(self, database: Database, drawn: list[str]) -> None:
        self._drawn = drawn
        self._rounds = 0
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._draw_until_closed, args=[database])
        self._thread.start()

    def _draw_until_closed(self, database: Database) -> None:
        while not self._closing.wait(0.02):
            with suppress(psycopg.OperationalError), closing(
                    database.connect(autocommit=False)) as connection:
                while not self._closing.wait(0.001):
                    self._drawn.extend(connection.row(
                        "SELECT idgen_next('cls')::text, idgen_incr('ticket')::text"))
                    self._rounds += 1

    def draw(self) -> None:
        goal = self._rounds + 10
        wait_until(lambda: self._rounds > goal or not self._thread.is_alive(), "a draw")
        assert self._thread.is_alive()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()


@contextmanager
def drawing(database: Database, drawn: list[str]) -> Iterator[Callable[[], None]]:
    """Clients and connections draw at once. Yields a function that sees each of them go on."""
    with ExitStack() as stack:
        drawers: list[ClientDrawer | SqlDrawer] = [
            stack.enter_context(closing(ClientDrawer(database.conninfo, generator, drawn)))
            for generator in 2 * ["high-low", "segment:ticket"]]
        drawers += [stack.enter_context(closing(SqlDrawer(database, drawn))) for _ in range(2)]

        def draw_more() -> None:
            for drawer in drawers:
                drawer.draw()
            # This one takes a parked session, if there is one, and parks it again.
            drawn.extend(draw_and_exit(database.conninfo, "high-low"))

        draw_more()
        yield draw_more


@pytest.fixture
def tickets(make_cluster: Callable[..., Cluster]) -> Database:
    """A database with the sequence ticket, on a cluster of its own."""
    database = make_cluster().create_database()
    database.execute("CREATE SEQUENCE ticket")
    return database


def test_google_tests(make_cluster: Callable[..., Cluster]) -> None:
    run(built("idgen_client_tests"), IDGEN_TEST_CONNINFO=make_cluster().admin.conninfo)


def test_google_tests_under_tsan(make_cluster: Callable[..., Cluster]) -> None:
    # TSan does not support threads in the child of a process that has threads.
    run(built("idgen_client_tests", "IDGEN_TSAN_BUILD"), "--gtest_filter=-Fork.*",
        IDGEN_TEST_CONNINFO=make_cluster().admin.conninfo)


def test_no_repeat_across_crashes_and_restarts(tickets: Database) -> None:
    drawn: list[str] = []
    with drawing(tickets, drawn) as draw_more:
        for mode in ["kill", "fast", "immediate", "kill"]:
            tickets.cluster.restart(mode)
            draw_more()
    with drawing(tickets, drawn):
        pass
    assert count_repeats(drawn) == 0


def test_no_repeat_across_dump_and_restore(tickets: Database) -> None:
    drawn: list[str] = []
    with closing(ClientDrawer(tickets.conninfo, "high-low", drawn)) as leased_before_the_dump:
        leased_before_the_dump.draw()
        with drawing(tickets, drawn):
            pass
        dump = tickets.cluster.run("pg_dump", tickets.name).stdout
        restored = tickets.cluster.create_database(extension=False)
        tickets.cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", restored.name, stdin=dump)
        with drawing(restored, drawn):
            leased_before_the_dump.draw()
    assert count_repeats(drawn) == 0


def test_segments_go_on_after_the_server_was_away(tickets: Database) -> None:
    drawn: list[str] = []
    with closing(ClientDrawer(tickets.conninfo, "segment:ticket", drawn)) as client:
        client.draw()
        tickets.cluster.kill()
        comeback = threading.Timer(1, tickets.cluster.start)
        comeback.start()
        try:
            client.draw()
        finally:
            comeback.join()
    assert count_repeats(drawn) == 0


@contextmanager
def transaction_pooler(database: Database) -> Iterator[str]:
    """Yields the conninfo of a PgBouncer that wipes a backend after each transaction."""
    pgbouncer = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert pgbouncer, "PgBouncer is not installed"
    folder = database.cluster.folder
    settings = folder / "pgbouncer.ini"
    settings.write_text("\n".join([
        "[databases]", f"{database.name} = {database.conninfo}",
        "[pgbouncer]", f"unix_socket_dir = {folder}", "listen_port = 6432", "auth_type = any",
        "pool_mode = transaction", "server_reset_query_always = 1", "default_pool_size = 2", ""]))
    settings.chmod(0o644)
    with spawn([pgbouncer, str(settings)], folder, os.environ, folder / "pgbouncer.log") as process:
        try:
            wait_until((folder / ".s.PGSQL.6432").exists, "PgBouncer to listen", timeout=30)
            yield f"{database.conninfo} port=6432"
        finally:
            process.kill()


def test_through_pgbouncer(tickets: Database) -> None:
    with transaction_pooler(tickets) as conninfo:
        drawn = [value for generator in 2 * ["high-low", "segment:ticket"]
                 for value in draw_and_exit(conninfo, generator)]
    assert len(set(drawn)) == 4000
    assert tickets.rows("SELECT session, next_counter FROM idgen_sessions"
                        " WHERE state = 'parked'") == [(1, 2000)]


def test_outside_project_builds_against_the_installed_client(database: Database,
                                                             tmp_path: Path) -> None:
    prefix, source, build = tmp_path / "prefix", tmp_path / "source", tmp_path / "build"
    shutil.copytree(ROOT / "examples", source)
    run("cmake", "--install", built(), "--component", "client", "--prefix", prefix)
    run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    database.execute("CREATE SEQUENCE ticket")
    assert run(build / "make_ids", database.conninfo).split() == [
        "#####1#####0cls", "#####1#####1cls", "#####1#####2cls", "1", "2", "3"]


def test_python_of_the_protocol_page(database: Database) -> None:
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/protocol.md").read_text(), re.DOTALL)
    page: dict[str, Any] = {}
    exec(code, page)

    def take(count: int) -> list[str]:
        with closing(page["make_ids"](database.conninfo, "AB")) as ids:
            return list(itertools.islice(ids, count))

    assert take(1300) + take(2) == database.value(
        "SELECT array_agg(idgen_make(1, n, 'AB')::text ORDER BY n) FROM generate_series(0, 1301) n")
    database.execute("SELECT idgen_release(token, (36 ^ 6)::bigint - 1) FROM idgen_lease()")
    assert take(2) == ["#####1zzzzzz#ab", "#####2#####0#ab"]

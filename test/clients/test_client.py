"""The C++ client against throwaway clusters."""

import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from harness import Cluster, Database
from harness.client_databases import add_templates
from harness.drawers import SqlDrawer, built, cpp_drawer, repeats_in, see_all_go_on
from harness.pages import ROOT, blocks, page
from harness.pooler import Pooler
from harness.process import children_of, frozen

pytestmark = pytest.mark.any_version


def run(*command: str | Path, **environment: str) -> str:
    result = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True,
                            timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def draw_and_exit(conninfo: str, generator: str, **environment: str) -> list[str]:
    return run(built("idgen_client_draw"), conninfo, generator, "2", "500", "3000",
               **environment).split()


@contextmanager
def drawing(database: Database, drawn: list[str]) -> Iterator[Callable[[], None]]:
    """Clients and connections draw at once. Yields a function that sees each of them go on."""
    with ExitStack() as stack:
        clients = [stack.enter_context(closing(cpp_drawer(database.conninfo, generator, drawn)))
                   for generator in 2 * ["high-low", "segment:ticket"]]
        connections = [stack.enter_context(closing(SqlDrawer(database.conninfo, drawn)))
                       for _ in range(2)]

        def draw_more() -> None:
            see_all_go_on(*clients, *connections)
            # This one takes a parked session, if there is one, and parks it again.
            drawn.extend(draw_and_exit(database.conninfo, "high-low"))

        draw_more()
        yield draw_more


@pytest.mark.both_editions
def test_google_tests(make_cluster: Callable[..., Cluster]) -> None:
    run(built("idgen_client_tests"),
        IDGEN_TEST_CONNINFO=add_templates(make_cluster()).admin.conninfo)


def test_google_tests_under_tsan(make_cluster: Callable[..., Cluster]) -> None:
    # TSan does not support threads in the child of a process that has threads. The tests of hosts
    # would only wait again.
    run(built("idgen_client_tests", "IDGEN_TSAN_BUILD"), "--gtest_filter=-Fork.*:Hosts.*",
        IDGEN_TEST_CONNINFO=add_templates(make_cluster()).admin.conninfo)


@pytest.mark.both_editions
def test_no_repeat_across_crashes_and_restarts(tickets: Database) -> None:
    drawn: list[str] = []
    with drawing(tickets, drawn) as draw_more:
        for mode in ["kill", "fast", "immediate", "kill"]:
            tickets.cluster.restart(mode)
            draw_more()
    with drawing(tickets, drawn):
        pass
    assert repeats_in(drawn) == []


@pytest.mark.both_editions
def test_no_repeat_across_dump_and_restore(tickets: Database) -> None:
    drawn: list[str] = []
    with closing(cpp_drawer(tickets.conninfo, "high-low", drawn)) as leased_before_the_dump:
        see_all_go_on(leased_before_the_dump)
        with drawing(tickets, drawn):
            pass
        dump = tickets.cluster.run("pg_dump", tickets.name).stdout
        restored = tickets.cluster.create_database(extension=False)
        tickets.cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", restored.name, stdin=dump)
        with drawing(restored, drawn):
            see_all_go_on(leased_before_the_dump)
    assert repeats_in(drawn) == []


@pytest.mark.both_editions
def test_segments_go_on_after_the_server_was_away(tickets: Database) -> None:
    drawn: list[str] = []
    with closing(cpp_drawer(tickets.conninfo, "segment:ticket", drawn)) as client:
        see_all_go_on(client)
        tickets.cluster.kill()
        comeback = threading.Timer(1, tickets.cluster.start)
        comeback.start()
        try:
            see_all_go_on(client)
        finally:
            comeback.join()
    assert repeats_in(drawn) == []


@pytest.mark.both_editions
def test_through_pgbouncer(tickets: Database) -> None:
    with Pooler(tickets) as pooler:
        drawn = [value for generator in 2 * ["high-low", "segment:ticket"]
                 for value in draw_and_exit(pooler.conninfo, generator)]
    assert len(set(drawn)) == 4000
    assert tickets.rows("SELECT session, next_counter FROM idgen_sessions"
                        " WHERE state = 'parked'") == [(1, 2000)]


@pytest.mark.both_editions
def test_a_pooler_with_no_free_backend_is_passed_over(tickets: Database) -> None:
    with Pooler(tickets, pool_size=1) as pooler, closing(
            tickets.connect(host=str(pooler.folder), port=pooler.port)) as other:
        other.execute("BEGIN")
        both = (f"{tickets.conninfo} host={pooler.folder},{tickets.cluster.folder}"
                f" port={pooler.port},{tickets.cluster.port}")
        assert len(set(draw_and_exit(both, "segment:ticket"))) == 1000


@pytest.mark.both_editions
def test_a_silent_address_of_a_name_is_passed_over(make_cluster: Callable[..., Cluster],
                                                   tmp_path: Path) -> None:
    database = make_cluster(tcp=True).create_database()
    database.execute("CREATE SEQUENCE ticket")
    hosts = tmp_path / "hosts"
    hosts.write_text("127.0.0.2 shop.test\n127.0.0.1 shop.test\n")
    with socket.create_server(("127.0.0.2", database.cluster.port)) as silent:
        drawn = draw_and_exit(f"{database.conninfo} host=shop.test", "segment:ticket",
                              LD_PRELOAD="libnss_wrapper.so", NSS_WRAPPER_HOSTS=str(hosts))
        silent.setblocking(False)
        silent.accept()[0].close()  # fails unless it was tried
    assert len(set(drawn)) == 1000


@pytest.mark.both_editions
def test_segments_move_on_from_a_host_that_freezes(tickets: Database) -> None:
    primary = tickets.cluster
    standby = primary.standby(synchronous=True)
    both = (f"{tickets.conninfo} host={primary.folder},{standby.folder}"
            " target_session_attrs=read-write")
    drawn: list[str] = []
    with closing(cpp_drawer(both, "segment:ticket", drawn, timeout_ms=2000)) as client:
        see_all_go_on(client)
        with frozen([primary.pid]), frozen(children_of(primary.pid)):
            standby.promote()
            see_all_go_on(client)
    assert repeats_in(drawn) == []


def test_outside_project_builds_against_the_installed_client(database: Database,
                                                             tmp_path: Path) -> None:
    prefix, source, build = tmp_path / "prefix", tmp_path / "source", tmp_path / "build"
    shutil.copytree(ROOT / "examples", source)
    (linking,), (example,) = (blocks(page("cpp.md"), language) for language in ("cmake", "cpp"))
    include, statements = example.code.replace("dbname=shop", database.conninfo).split("\n", 1)
    (source / "page.cpp").write_text(
        f"{include}\n#include <iostream>\n"
        f"int main() {{ {statements} std::cout << id << ' ' << ticket; }}")
    with open(source / "CMakeLists.txt", "a") as project:
        project.write(f"add_executable(your_program page.cpp)\n{linking.code}")
    run("cmake", "--install", built(), "--component", "client", "--prefix", prefix)
    run("cmake", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    database.execute("CREATE SEQUENCE ticket")
    assert run(build / "make_ids", database.conninfo).split() == [
        "#####1#####0cls", "#####1#####1cls", "#####1#####2cls", "1", "2", "3"]
    database.execute("ALTER SEQUENCE ticket RESTART")
    assert run(build / "your_program").split() == ["#####1#####3cls", "1"]

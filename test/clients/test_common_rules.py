"""Rules of docs/reference/protocol.md that all four clients keep in the same way."""

import re
import socketserver
import struct
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from harness import wait_until
from harness.absent_standby import cancel_the_waiting_commit, lose_the_standby
from harness.draw_programs import LANGUAGES, draw_command
from harness.pooler import Pooler

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions,
              pytest.mark.parametrize("language", LANGUAGES)]

WAITING = "SELECT pid, query_start FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


@contextmanager
def running(command):
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def sqlstate_in(line):
    found = re.search(r"(?:SQLSTATE |^  code: ')(\w{5})\b", line)
    return found and found[1]


def first_failure(command):
    with running(command) as process:
        return next(filter(None, map(sqlstate_in, process.stderr)))


@contextmanager
def refusing_pooler(sqlstate, message):
    class Refusal(socketserver.StreamRequestHandler):
        def handle(self):
            # Requests for encryption are eight bytes long.
            while (length := int.from_bytes(self.rfile.read(4), "big")) == 8:
                self.rfile.read(4)
                self.wfile.write(b"N")
            if length:
                self.rfile.read(length - 4)
                fields = f"SFATAL\0VFATAL\0C{sqlstate}\0M{message}\0\0".encode()
                self.wfile.write(b"E" + struct.pack("!i", len(fields) + 4) + fields)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal) as server:
        server.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.mark.parametrize("sent, message, reported", [
    ("08P01", "password authentication failed", "08"),
    ("08P01", "no such database: shop", "08"),
    ("XX000", "Max client connections reached", "08"),
    ("3D000", 'database "shop" does not exist', "3D000"),
])
def test_a_refused_login_is_transient_unless_its_class_names_a_mistake(language, sent, message,
                                                                       reported):
    with refusing_pooler(sent, message) as pooler:
        command = draw_command(language, "high-low", "shop", pooler,
                               timeout_ms=1500 if reported == "08" else 600_000)
        assert first_failure(command).startswith(reported)


def test_a_lease_that_the_standby_lacks_is_not_used_though_warnings_are_off(language, make_cluster):
    """In the portable edition a lease is safe only once its commit has reached the standby."""
    cluster = make_cluster({"client_min_messages": "error"}, edition="portable", tcp=True)
    cluster.admin.install_idgen()
    lose_the_standby(cluster)
    command = draw_command(language, "high-low", "postgres", cluster, timeout_ms=120_000)
    with running(command) as process:
        cancel_the_waiting_commit(cluster)
        assert process.stdout.readline().startswith("#####2")


def test_calls_that_time_out_wait_for_one_segment(language, make_cluster):
    cluster = make_cluster(tcp=True)
    database = cluster.create_database()
    database.execute("CREATE SEQUENCE ticket")
    command = draw_command(language, "segment:ticket", database.name, cluster, timeout_ms=3000)
    with ThreadPoolExecutor(1) as reader, running(command) as process:
        assert process.stdout.readline()
        reader.submit(process.stdout.read)
        lose_the_standby(cluster)
        wait_until(lambda: database.rows(WAITING), "a segment to wait")
        request = database.rows(WAITING)
        failures = filter(None, map(sqlstate_in, process.stderr))
        assert {next(failures) for _ in range(4)} == {"08006"}
        assert database.rows(WAITING) == request


def test_a_lease_that_times_out_behind_a_full_pooler_leaves_no_backend(language, make_cluster):
    cluster = make_cluster(tcp=True)
    database = cluster.create_database()
    lose_the_standby(cluster)
    with Pooler(database, pool_size=1, tcp=True) as pooler, closing(database.connect()) as watcher:
        command = draw_command(language, "high-low", database.name, pooler, timeout_ms=4000)
        assert first_failure(command) == "08006"
        wait_until(lambda: not watcher.rows(WAITING), "the backend to end", timeout=30)
    assert "canceling" in cluster.log()

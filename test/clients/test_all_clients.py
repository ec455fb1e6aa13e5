"""The C++, Python and Node clients and the server draw at once, and nothing repeats."""

import json
import os
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import pytest
from psycopg.conninfo import make_conninfo

from harness import Database
from harness.drawers import ProgramDrawer, SqlDrawer, cpp_drawer, repeats_in, see_all_go_on
from harness.faults import cut_power, stalled_replication
from harness.pages import ROOT
from harness.pooler import Pooler

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

# With "leases", parked sessions pass from one language to another all the time.
GENERATORS = ["high-low", "leases", "segment:ticket"]
PYTHON = {**os.environ, "PYTHONPATH": str(ROOT / "clients/python/src")}


@pytest.fixture
def primary(make_cluster):
    cluster = make_cluster()
    cluster.create_database("shop").execute("CREATE SEQUENCE ticket")
    return cluster


@contextmanager
def all_drawing(servers, drawn):
    """Yields a function that sees each drawer go on. They all end by kill -9."""
    hosts = [{"host": str(server.folder), "port": server.port, "user": "postgres",
              "database": "shop"} for server in servers]
    conninfo = make_conninfo(
        host=",".join(host["host"] for host in hosts),
        port=",".join(str(host["port"]) for host in hosts), user="postgres", dbname="shop",
        target_session_attrs="read-write" if len(hosts) > 1 else "any")
    with ExitStack() as stack:
        drawers = []

        def add(drawer):
            drawers.append(stack.enter_context(closing(drawer)))

        add(SqlDrawer(conninfo, drawn))
        for generator in GENERATORS:
            add(cpp_drawer(conninfo, generator, drawn))
            add(ProgramDrawer([sys.executable, ROOT / "test/clients/draw.py", conninfo, generator],
                              drawn, PYTHON))
            add(ProgramDrawer(["node", ROOT / "test/clients/draw.mjs", json.dumps(hosts),
                               generator],
                              drawn))
        see_all_go_on(*drawers)
        yield lambda: see_all_go_on(*drawers)


def fail_over(primary, standby):
    with stalled_replication(primary):
        time.sleep(0.5)  # for them to take all that the primary gives without the standby
        primary.kill()
    standby.promote()


def test_through_crashes_and_a_failover(primary):
    standby = primary.standby(synchronous=True)
    drawn = []
    with all_drawing([primary, standby], drawn) as go_on:
        primary.restart("kill")
        go_on()
        cut_power(primary)
        primary.start()
        go_on()
        fail_over(primary, standby)
        go_on()
    with all_drawing([standby], drawn):
        pass
    assert repeats_in(drawn) == []


def test_behind_pgbouncer(primary):
    standby = primary.standby(synchronous=True)
    shop = Database(primary, "shop")
    drawn = []
    with Pooler(shop, pool_size=4) as pooler, all_drawing([pooler], drawn) as go_on:
        pooler.kill_and_restart()
        go_on()
        primary.restart("kill")
        go_on()
        fail_over(primary, standby)
        pooler.switch_to(shop.on(standby))
        go_on()
    assert repeats_in(drawn) == []

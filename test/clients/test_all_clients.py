"""The four clients and the server draw at once, and nothing repeats."""

import time
from contextlib import ExitStack, closing, contextmanager

import pytest

from harness import Database
from harness.draw_programs import LANGUAGES, conninfo_for, draw_command
from harness.drawers import ProgramDrawer, SqlDrawer, repeats_in, see_all_go_on
from harness.faults import cut_power, stalled_replication
from harness.pooler import Pooler

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

# With "leases", parked sessions pass from one language to another all the time.
GENERATORS = ["high-low", "leases", "segment:ticket"]


@pytest.fixture
def primary(make_cluster):
    cluster = make_cluster(tcp=True)
    cluster.create_database("shop").execute("CREATE SEQUENCE ticket")
    return cluster


@contextmanager
def all_drawing(servers, drawn):
    """Yields a function that sees each drawer go on. They all end by kill -9."""
    with ExitStack() as stack:
        drawers = []

        def add(drawer):
            drawers.append(stack.enter_context(closing(drawer)))

        add(SqlDrawer(conninfo_for("shop", *servers), drawn))
        for language in LANGUAGES:
            for generator in GENERATORS:
                # The last to start share two cores with a dozen that draw at full speed.
                command = draw_command(language, generator, "shop", *servers, timeout_ms=40_000)
                add(ProgramDrawer(command, drawn))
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
    with Pooler(shop, pool_size=4, tcp=True) as pooler, all_drawing([pooler], drawn) as go_on:
        pooler.kill_and_restart()
        go_on()
        primary.restart("kill")
        go_on()
        fail_over(primary, standby)
        pooler.switch_to(shop.on(standby))
        go_on()
    assert repeats_in(drawn) == []

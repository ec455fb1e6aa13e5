"""Faults in which the portable edition's database goes back in time, and forgets commits."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from psycopg import sql

from harness import Cluster, faults, provider, provider_dumps, wait_until
from harness.pages import blocks, page, section

from .client import Client, Ledger
from .servers import Servers
from .sources import CONTROL, COUNTER, HIGH_LOW, NODE, SOURCES

SKIP_AHEAD = blocks(section(page("backup.md"), "Skipping ahead"), "sql")[0].code

# Each takes up to three sessions, and a promotion skips 100 by itself.
_LOST_LEASE_TRANSACTIONS = 25
# The log of a sequence is this far ahead, so that fewer lost values would not come again.
_LOGGED_AHEAD = 32


def _mark_gapless(ledger: Ledger) -> Callable[[], None]:
    """Gives what forgets the gapless numbers from now on, which are meant to come again if lost."""
    invoices, bills = len(ledger.invoices), len(ledger.bills)

    def forget() -> None:
        del ledger.invoices[invoices:], ledger.bills[bills:]

    return forget


def _await_every_generator(ledger: Ledger) -> None:
    """A statement that was sent before now may have committed before, too."""
    start, now = len(ledger.draws), time.monotonic_ns()
    spaces = {source.space for source in SOURCES}

    def is_enough() -> bool:
        lost: Counter[str] = Counter()
        for space, batch in ledger.draws[start:]:
            if batch.sent > now:
                lost[space] += len(batch.values)
        return set(lost) == spaces and lost[COUNTER] > _LOGGED_AHEAD

    wait_until(is_enough, "every generator to give values that will be lost")


def lagging_failover(servers: Servers) -> None:
    ledger = servers.ledger
    # The manual's step counts on clocks that agree.
    servers.set_standby_clock(servers.clock_offset)
    forget_gapless = _mark_gapless(ledger)
    servers.primary.configure(synchronous_standby_names="")
    with faults.stalled_replication(servers.primary):
        _await_every_generator(ledger)
        servers.primary.kill()
    with ledger.door.closed():
        forget_gapless()
        ledger.database = servers.promote_standby()
        ledger.database.execute(SKIP_AHEAD)
        servers.add_standby()


def lagging_failover_with_no_step(servers: Servers) -> None:
    """Of idgen's values, only high-low ids and leases are lost: only they skip by themselves.

    The control is lost too, and so comes again.
    """
    ledger = servers.ledger
    client = Client(ledger, str(servers.random.random()))
    sources = [source for source in SOURCES if source.space in (HIGH_LOW, CONTROL)]
    with ledger.door.closed():
        servers.primary.configure(synchronous_standby_names="")
        with faults.stalled_replication(servers.primary), closing(client.connect()) as link:
            for number in range(_LOST_LEASE_TRANSACTIONS):
                client.lease(link)
                client.draw(link, sources[number % len(sources)])
            servers.primary.kill()
        ledger.database = servers.promote_standby()
        servers.add_standby()


@contextmanager
def _dump_and_lose_time(servers: Servers) -> Iterator[Path]:
    """The clients draw during the dump and after it, and are then kept out."""
    ledger = servers.ledger
    forget_gapless = _mark_gapless(ledger)
    archive = provider_dumps.dump(provider.Hosted(servers.primary, ledger.database.name))
    _await_every_generator(ledger)
    with ledger.door.closed():
        forget_gapless()
        yield archive


def _restore(archive: Path, servers: Servers, cluster: Cluster) -> None:
    target = provider.create(cluster, f"restored_{servers.random.getrandbits(32)}", idgen=False)
    provider_dumps.restore(archive, target)
    archive.unlink()
    target.execute(f"SELECT idgen_set_node({NODE})")
    target.execute(SKIP_AHEAD)
    servers.ledger.database = target


def restore_into_new_database(servers: Servers) -> None:
    old = sql.Identifier(servers.ledger.database.name)
    with _dump_and_lose_time(servers) as archive:
        _restore(archive, servers, servers.primary)
        servers.primary.admin.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(old))


def restore_into_new_cluster(servers: Servers) -> None:
    with _dump_and_lose_time(servers) as archive:
        cluster = servers.new_cluster()
        _restore(archive, servers, cluster)
        servers.check_logs()
        servers.primary.remove()
        servers.primary = cluster
        servers.add_standby()

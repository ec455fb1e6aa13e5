"""Faults that take more than a signal to the postmaster."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress

import psycopg

from .cluster import Cluster
from .process import children_of, frozen, wait_until

# Every start of the server, also one after a backend's crash, has a new checkpointer.
INCARNATION = ("SELECT max(pid || ' ' || backend_start) FROM pg_stat_activity"
               " WHERE backend_type = 'checkpointer'")

_FLUSH_POINT = """
    SELECT pg_walfile_name(lsn + 1), ((lsn - '0/0') % setting::bigint)::bigint,
           (pg_current_wal_insert_lsn() - lsn)::bigint
    FROM pg_current_wal_flush_lsn() lsn, pg_settings WHERE name = 'wal_segment_size'"""


def cut_power(cluster: Cluster) -> int:
    """Kills a primary and erases the WAL that it had not flushed, written or not.

    Returns how many bytes of WAL were lost.
    """
    with closing(cluster.admin.connect()) as witness, ThreadPoolExecutor(1) as pool:
        witness.row(_FLUSH_POINT)
        spared = witness.info.backend_pid
        while True:
            with frozen([cluster.pid]), frozen(list(set(children_of(cluster.pid)) - {spared})):
                answer = pool.submit(witness.row, _FLUSH_POINT)
                if wait([answer], timeout=1).done:
                    cluster.kill()
                    break
            answer.result()  # a frozen process held a lock that the witness needed

    segment, offset, lost = answer.result()
    for file in (cluster.data / "pg_wal").glob("?" * len(segment)):
        if file.name >= segment:
            size = file.stat().st_size
            os.truncate(file, offset if file.name == segment else 0)
            os.truncate(file, size)
    return int(lost)


def crash_backend(cluster: Cluster) -> None:
    """kill -9 of one backend. The postmaster lives, resets shared memory and recovers."""
    wait_until(lambda: cluster.admin.value(INCARNATION), "the checkpointer")
    with closing(cluster.admin.connect()) as victim:
        before = victim.value(INCARNATION)
        os.kill(victim.info.backend_pid, signal.SIGKILL)

    def has_recovered() -> bool:
        with suppress(psycopg.OperationalError):
            return cluster.admin.value(INCARNATION) not in (before, None)
        return False

    wait_until(has_recovered, "the recovery")


@contextmanager
def stalled_replication(primary: Cluster) -> Iterator[None]:
    """Stops the sender, so that new WAL does not even reach a socket's buffer."""
    senders = "SELECT pid FROM pg_stat_replication WHERE state = 'streaming'"
    wait_until(lambda: primary.admin.rows(senders), "a standby to stream")
    sender = primary.admin.value(senders)
    while True:
        with frozen([sender]):
            # Anywhere but in its wait, it might hold a lock that others need.
            if primary.admin.value("SELECT wait_event ILIKE 'WalSenderMain'"
                                   " FROM pg_stat_activity WHERE pid = %s", (sender,)):
                yield
                return

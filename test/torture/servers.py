"""A primary with a synchronous standby, and the faults that befall them."""

import random
import re
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from psycopg import errors, sql

from harness import Cluster, faults, wait_until
from harness.editions import Edition

from .client import APPLICATION, Ledger
from .sources import IMPORT, IS_PAST_THE_IMPORT, NEARLY_END_SESSION, SCHEMA, SKIP_AHEAD

# Small WAL buffers and a lazy WAL writer leave WAL both unwritten and written but unflushed. The
# timeouts are off because they would mistake a step of the clock for silence.
SETTINGS = {
    "wal_buffers": "64kB", "wal_writer_delay": "1s", "wal_keep_size": "256MB",
    "wal_sender_timeout": 0, "wal_receiver_timeout": 0, "deadlock_timeout": "100ms",
    "max_prepared_transactions": 30,
    # The leader is in parallel mode even with no workers, which would only slow the run down.
    "parallel_setup_cost": 0, "parallel_tuple_cost": 0, "max_parallel_workers": 0,
}
# Under libfaketime the server's timers read the real time. With a clock that had stepped ahead of
# that, no deadlock would be detected.
CLOCK_OFFSET = timedelta(days=-90)
_CRASH = re.compile(r".*(PANIC:|TRAP:|terminated by signal (?!9\b)).*")


class Servers:
    def __init__(self, primary: Cluster, seed: str) -> None:
        self._primary = primary
        self._random = random.Random(seed)
        self.ledger = Ledger(primary.create_database())
        self.ledger.database.execute(SCHEMA)
        self.lost_wal_bytes = 0
        self._dumps: list[str] = []
        self._add_standby()

    def check_logs(self) -> None:
        for cluster in (self._primary, self._standby):
            if crash := _CRASH.search(cluster.log()):
                raise RuntimeError(f"the server crashed by itself: {crash[0]}")

    def _add_standby(self) -> None:
        self._standby = self._primary.standby(synchronous=True)
        self._standby.clock.set_offset(CLOCK_OFFSET)
        # Once this has committed, the standby has all that was drawn while there was none.
        self._primary.admin.execute("COMMENT ON DATABASE postgres IS 'replicated'")

    def _cancel_waiting_clients(self) -> None:
        """Lets clients run into a stalled standby, cancels them, and lets them try again."""
        time.sleep(self._random.uniform(0.1, 0.4))
        self.cancel()
        time.sleep(self._random.uniform(0.1, 0.4))

    def _signal_clients(self, function: str) -> None:
        for _ in range(10):
            self._primary.admin.execute(sql.SQL(
                "SELECT {}(pid) FROM pg_stat_activity WHERE application_name = {}"
                " AND state <> 'idle'").format(sql.Identifier(function), APPLICATION))

    def _step_clock(self, direction: int) -> None:
        milliseconds = 86_400_000 ** self._random.random()
        self._primary.clock.shift(direction * timedelta(milliseconds=milliseconds))
        time.sleep(1.1)  # until every process has seen it

    def cancel(self) -> None:
        self._signal_clients("pg_cancel_backend")

    def terminate(self) -> None:
        self._signal_clients("pg_terminate_backend")

    def kill(self) -> None:
        self._primary.restart("kill")

    def kill_backend(self) -> None:
        faults.crash_backend(self._primary)

    def immediate_shutdown(self) -> None:
        self._primary.restart("immediate")

    def clean_restart(self) -> None:
        self._primary.restart("fast")

    def power_cut(self) -> None:
        self.lost_wal_bytes += faults.cut_power(self._primary)
        self._primary.start()

    def clock_back(self) -> None:
        self._step_clock(-1)

    def clock_forward(self) -> None:
        self._step_clock(+1)

    def vacuum_full(self) -> None:
        database = self.ledger.database
        for (table,) in database.rows(
                "SELECT tablename FROM pg_tables WHERE schemaname = 'idgen_catalog'"):
            with suppress(errors.DeadlockDetected):
                database.execute(
                    sql.SQL("VACUUM FULL {}").format(sql.Identifier("idgen_catalog", table)))

    def dump(self) -> None:
        self._primary.run("pg_dump", self.ledger.database.name)

    def restore(self) -> None:
        """The state from an earlier dump arrives in the database that has gone on since."""
        name = self.ledger.database.name
        options = self._random.sample(["--disable-triggers"], self._random.randint(0, 1))
        fresh = self._primary.run(
            "pg_dump", "--data-only", "--schema=idgen_catalog", *options, name)
        self._dumps.append(fresh.stdout)
        # A table whose COPY loses a deadlock is left out, as in any restore.
        result = self._primary.run("psql", "-X", name, stdin=self._random.choice(self._dumps))
        if unexpected := re.search("ERROR: +(?!deadlock).*", result.stderr):
            raise RuntimeError(f"the restore failed: {unexpected[0]}")

    def catch_up(self) -> None:
        """Moves each generator past an imported row, and leaves a stray one alone."""
        with self.ledger.database.connect() as link:
            link.execute(IMPORT)
            ending = self._random.choice(["COMMIT", "ROLLBACK"])
            link.execute(f"BEGIN; SELECT idgen_catch_up(); {ending}")
        self._random.choice([self.cancel, self.kill])()
        if not self.ledger.database.value(IS_PAST_THE_IMPORT):
            raise RuntimeError("a catch-up was lost, or went too far")
        self.ledger.database.execute("TRUNCATE imported")

    def skip_ahead(self) -> None:
        with suppress(errors.DeadlockDetected):
            self.ledger.database.execute(SKIP_AHEAD)

    def end_of_session(self) -> None:
        self.ledger.database.execute(NEARLY_END_SESSION)

    def prepared_transactions(self) -> None:
        """Clients prepare their transactions, which may then outlast the server."""
        self.ledger.prepares.set()
        wait_until(self._prepared, "a prepared transaction")
        time.sleep(self._random.uniform(0.1, 0.4))
        self.ledger.prepares.clear()
        # Ending the connections ends any PREPARE that is under way.
        self._random.choice([self.kill, self.power_cut, self.clean_restart])()
        for (name,) in self._prepared():
            ending = self._random.choice(["COMMIT", "ROLLBACK"])
            self.ledger.database.execute(sql.SQL(ending + " PREPARED {}").format(name))

    def _prepared(self) -> list[tuple[str]]:
        return self._primary.admin.rows("SELECT gid FROM pg_prepared_xacts")

    def stalled_standby(self) -> None:
        with faults.stalled_replication(self._primary):
            self._cancel_waiting_clients()

    def failover(self) -> None:
        with faults.stalled_replication(self._primary):
            self._cancel_waiting_clients()
            self._primary.kill()
        self.check_logs()
        self._primary.remove_without_copies()
        self._primary = self._standby
        self._primary.promote()
        self.ledger.database = self.ledger.database.on(self._primary)
        self._add_standby()


Fault = Callable[[Servers], None]

_COMMON_FAULTS: list[Fault] = [
    Servers.cancel, Servers.terminate, Servers.kill, Servers.kill_backend,
    Servers.immediate_shutdown, Servers.clean_restart, Servers.power_cut, Servers.clock_back,
    Servers.clock_forward, Servers.vacuum_full, Servers.dump, Servers.stalled_standby,
    Servers.failover, Servers.prepared_transactions, Servers.skip_ahead,
]
FAULTS: dict[Edition, list[Fault]] = {
    "native": [*_COMMON_FAULTS, Servers.restore, Servers.catch_up],
    "portable": [*_COMMON_FAULTS, Servers.end_of_session],
}

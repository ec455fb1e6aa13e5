"""What every section works with: a fresh database, and how much work to do."""

import shutil
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from bench.contenders import PEER_EXTENSIONS, Contender
from bench.rounds import Sample, Timeboxed, interleave
from harness import Connection, Database

# Checkpoints and vacuums would land on whichever contender happened to be running.
SETTINGS = {
    "fsync": "on", "shared_buffers": "2GB", "maintenance_work_mem": "1GB", "jit": "off",
    "max_wal_size": "32GB", "checkpoint_timeout": "1d", "autovacuum": "off",
    "max_parallel_workers_per_gather": 0, "max_parallel_maintenance_workers": 0,
    "max_locks_per_transaction": 256, "snowflake.node": 1,
}
QUICK_SHRINKS_BY = 100


@dataclass
class Rig:
    database: Database
    connection: Connection
    quick: bool
    build_folder: Path | None  # of CMake

    def install_peers(self) -> None:
        available = self.connection.column("SELECT name FROM pg_available_extensions")
        for extension in set(PEER_EXTENSIONS).intersection(available):
            self.connection.execute(f'CREATE EXTENSION "{extension}"')
        if self.build_folder is not None:
            library = shutil.copy(self.build_folder / "idgen_bench_empty.so",
                                  self.database.cluster.folder / f"{self.database.name}.so")
            self.connection.execute(
                f"CREATE FUNCTION empty_id() RETURNS idgen AS '{library}' LANGUAGE c VOLATILE")

    def present(self, contenders: Iterable[Contender]) -> list[Contender]:
        return [one for one in contenders if one.needs is None or self.connection.value(
            "SELECT to_regprocedure(%s) IS NOT NULL", (one.needs,))]

    def size(self, full: int) -> int:
        return max(full // QUICK_SHRINKS_BY, 1) if self.quick else full

    def timeboxed(self, seconds_each: Callable[[int], float], millis: int, least: int) -> Timeboxed:
        return Timeboxed(seconds_each, self.size(millis) / 1000, least)

    def compare(self, title: str, contenders: Mapping[str, Callable[[], float]], rounds: int,
                warm_ups: int = 1) -> dict[str, Sample]:
        if self.quick:
            rounds, warm_ups = min(rounds, 2), 0
        return interleave(title, contenders, rounds, warm_ups)

    def seconds(self, statement: str) -> float:
        start = time.perf_counter()
        self.connection.execute(statement, prepare=False)
        return time.perf_counter() - start

    def seconds_per_call(self, expression: str, calls: int) -> float:
        # nextval makes the commit wait for the disk, which is no cost of each call.
        with self.connection.transaction():
            return self.seconds(bulk_select(expression, calls)) / calls


def numbers(count: int) -> str:
    """A FROM item with the column n. Called in FROM, generate_series would store its rows."""
    return f"(SELECT generate_series(1::bigint, {count}) AS n) AS numbers"


def bulk_select(expression: str, calls: int) -> str:
    return f"SELECT count({expression}) FROM {numbers(calls)}"

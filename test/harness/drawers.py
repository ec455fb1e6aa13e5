"""Programs and connections that draw in the background, through any fault, into one list."""

import os
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest

from harness import Connection, wait_until

_PIPE_SIZE = 4096
# More than the pipe, its reader and two segments hold.
_PAST_THE_BUFFERS = 3000


def built(name: str = "", variable: str = "IDGEN_CMAKE_BUILD") -> Path:
    if variable not in os.environ:
        pytest.fail(f"{variable} must name a CMake build folder; scripts/test makes one")
    return Path(os.environ[variable], name)


def repeats_in(drawn: list[str]) -> list[str]:
    return [value for value, count in Counter(drawn).items() if count > 1][:10]


class Drawer:
    def __init__(self, drawn: list[str], proof_of_progress: int) -> None:
        self._drawn = drawn
        self._proof_of_progress = proof_of_progress
        self._count = 0
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        raise NotImplementedError

    def _record(self, values: Sequence[str]) -> None:
        self._drawn.extend(values)
        self._count += len(values)


def see_all_go_on(*drawers: Drawer) -> None:
    """Returns once each has given values that it cannot have had in hand."""
    goals = {drawer: drawer._count + drawer._proof_of_progress for drawer in drawers}
    for drawer, goal in goals.items():
        wait_until(lambda: drawer._count > goal or not drawer._thread.is_alive(), str(drawer))
        assert drawer._thread.is_alive(), f"{drawer} has ended"


class ProgramDrawer(Drawer):
    """One of the clients' draw programs. It ends by kill -9."""

    def __init__(self, command: Sequence[str | Path], drawn: list[str]) -> None:
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=_PIPE_SIZE,
                                         bufsize=_PIPE_SIZE, text=True)
        # Ids with a lease each come so slowly that the pipe stays empty.
        super().__init__(drawn, 10 if "leases" in command else _PAST_THE_BUFFERS)

    def __str__(self) -> str:
        return str(self._process.args)

    def _run(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self._record([line.strip()])
            if self._count % 100 == 0:
                time.sleep(0.01)  # or those that need no server would take all the processor

    def close(self) -> None:
        with self._process:
            self._process.kill()
            self._thread.join()


def cpp_drawer(conninfo: str, generator: str, drawn: list[str],
               timeout_ms: int = 10_000) -> ProgramDrawer:
    return ProgramDrawer(
        [built("idgen_client_draw"), conninfo, generator, "2", str(10**12), str(timeout_ms)], drawn)


class SqlDrawer(Drawer):
    """Draws ids, and from the sequence ticket. It commits only where the promise needs that."""

    def __init__(self, conninfo: str, drawn: list[str]) -> None:
        self._conninfo = conninfo
        self._closing = threading.Event()
        super().__init__(drawn, 20)

    def _run(self) -> None:
        while not self._closing.wait(0.02):
            with suppress(psycopg.OperationalError), closing(
                    Connection.connect(self._conninfo, prepare_threshold=None)) as connection:
                edition = connection.execute("SELECT idgen_edition()").fetchone()
                connection.rollback()
                connection.autocommit = edition == ("portable",)
                while not self._closing.wait(0.001):
                    self._record(connection.execute(
                        "SELECT idgen_next('cls')::text, idgen_incr('ticket')::text").fetchall()[0])

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

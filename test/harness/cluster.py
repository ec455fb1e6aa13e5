"""A throwaway cluster in a private folder."""

import itertools
import os
import shutil
import signal
import subprocess
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from psycopg import sql

from . import provider
from .clock import Clock
from .database import Database
from .editions import Edition
from .process import as_server, free_port, kill_with_children, private_folder, spawn, wait_until

Settings = Mapping[str, object]

# Without fsync, what was written still outlives a killed server, and what was not is still lost.
_DEFAULTS: Settings = {
    "fsync": "off", "shared_buffers": "32MB", "timezone": "UTC", "jit": "off",
    "wal_retrieve_retry_interval": "50ms",
}
_ADDRESS_SETTINGS = ("listen_addresses", "unix_socket_directories", "port")
_STOP_SIGNALS = {"smart": signal.SIGTERM, "fast": signal.SIGINT, "immediate": signal.SIGQUIT}


def _own_environment() -> dict[str, str]:
    """Without the PG* variables, which could lead to somebody's real server."""
    return {name: value for name, value in os.environ.items()
            if not name.startswith("PG") or name == "PG_CONFIG"}


class Cluster:
    """Made stopped. Leaving the `with` block removes it and every copy taken from it.

    The superuser is postgres, and every role is trusted. The server can write in `folder`.
    """

    def __init__(self, bindir: Path | str, settings: Settings | None = None, *, tcp: bool = False,
                 fake_clock: bool | type[Clock] = False, initdb: tuple[str, ...] = (),
                 edition: Edition = "native") -> None:
        self.edition = edition
        self.bindir = Path(bindir).absolute()
        self.folder = private_folder()
        self.data = self.folder / "data"
        self.port = free_port() if tcp else 5432
        self.admin = Database(self, "postgres")
        self.settings = {**_DEFAULTS, "listen_addresses": "127.0.0.1" if tcp else "",
                         "unix_socket_directories": self.folder, "port": self.port,
                         **(settings or {})}
        self._initdb_options = initdb
        self._log = self.folder / "server.log"
        self._clock_type = Clock if fake_clock is True else fake_clock
        self._clock = self._clock_type(self.folder / "clock") if self._clock_type else None
        self._postmaster: subprocess.Popen[bytes] | None = None
        self._killed = False
        self._copies = ExitStack()
        self._database_numbers = itertools.count(1)

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    @property
    def clock(self) -> Clock:
        assert self._clock, "the cluster was made without fake_clock"
        return self._clock

    @property
    def version(self) -> int:
        return int((self.data / "PG_VERSION").read_text())

    @property
    def pid(self) -> int:
        assert self._postmaster, "the cluster is not running"
        return self._postmaster.pid

    def log(self) -> str:
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def initialize(self) -> None:
        self.run_as_server("initdb", "--no-sync", "--auth=trust", "--username=postgres",
                           "--encoding=UTF8", "--no-locale", *self._initdb_options, self.data)
        with (self.data / "postgresql.conf").open("a") as file:
            file.write("include 'harness.conf'\n")

    def start(self) -> None:
        assert self._postmaster is None, "the cluster is running"
        if not self.data.exists():
            self.initialize()
        self._launch()
        wait_until(self._is_ready, "the server to start")

    def stop(self, mode: str = "fast") -> None:
        if self._postmaster:
            self._postmaster.send_signal(_STOP_SIGNALS[mode])
            self._postmaster.wait(timeout=120)
            self._postmaster = None

    def kill(self) -> None:
        """kill -9 of every process. WAL that was only in the server's buffers is lost."""
        assert self._postmaster, "the cluster is not running"
        kill_with_children(self._postmaster)
        self._postmaster = None
        self._killed = True

    def restart(self, mode: str = "fast") -> None:
        """The mode is one of pg_ctl's, or "kill"."""
        if mode == "kill":
            self.kill()
        else:
            self.stop(mode)
        self.start()

    def configure(self, **settings: object) -> None:
        """Changes settings. On a running server, new connections have them on return."""
        self.settings.update(settings)
        if self._postmaster:
            self._write_settings()
            load_time = "SELECT pg_conf_load_time()"
            before = self.admin.value(load_time)
            self._postmaster.send_signal(signal.SIGHUP)
            wait_until(lambda: self.admin.value(load_time) != before, "the reload")

    def remove(self) -> None:
        with self._copies:
            self.remove_without_copies()

    def remove_without_copies(self) -> None:
        self.stop("immediate")
        if self._killed and self.data.exists():
            # Only a new server frees the shared memory that a killed one left.
            self.run_as_server("postgres", "--single", "-D", self.data, check=False)
        shutil.rmtree(self.folder, ignore_errors=True)

    def create_database(self, name: str | None = None, *, extension: bool = True,
                        bare: bool = False) -> Database:
        """The portable edition goes in the stand-in for a provider, unless `bare` is set.

        Without the extension, a database is empty.
        """
        if extension and self.edition == "portable" and not bare:
            return provider.create(self, name).as_superuser
        database = Database(self, name or f"test_{next(self._database_numbers)}")
        self.admin.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(database.name)))
        if extension:
            database.install_idgen()
        return database

    def backup(self, settings: Settings | None = None) -> "Cluster":
        """A stopped cluster made from a base backup of this one."""
        copy = self._copies.enter_context(
            Cluster(self.bindir, tcp=bool(self.settings["listen_addresses"]),
                    fake_clock=self._clock_type, edition=self.edition))
        address = {name: copy.settings[name] for name in _ADDRESS_SETTINGS}
        copy.settings = {**self.settings, **address, "synchronous_standby_names": "",
                         **(settings or {})}
        self.run_as_server("pg_basebackup", "--checkpoint=fast", "--no-sync", "--no-manifest",
                           "--pgdata", copy.data)
        return copy

    def standby(self, *, synchronous: bool = False, settings: Settings | None = None) -> "Cluster":
        """A running, streaming standby."""
        copy = self.backup({"primary_conninfo": self.admin.conninfo, **(settings or {})})
        name = copy.settings["cluster_name"] = copy.folder.name
        (copy.data / "standby.signal").touch()
        copy.start()
        if synchronous:
            self.configure(synchronous_standby_names=f'"{name}"')
        wait_until(lambda: self.admin.rows(
            "SELECT FROM pg_stat_replication WHERE application_name = %s AND state = 'streaming'"
            " AND (sync_state = 'sync') = %s", (name, synchronous)), "the standby to stream")
        return copy

    def catch_up(self, primary: "Cluster") -> None:
        """Waits until this standby has replayed all that the primary has flushed."""
        position = primary.admin.value("SELECT pg_current_wal_flush_lsn()")
        wait_until(lambda: self.admin.value(
            "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn", (position,)), "the replay")

    def promote(self) -> None:
        self.admin.execute("SELECT pg_promote(wait => false)")
        self.wait_until_primary()

    def wait_until_primary(self) -> None:
        wait_until(lambda: not self.admin.value("SELECT pg_is_in_recovery()"), "recovery to end")

    def client_environment(self, database: str = "postgres") -> dict[str, str]:
        return {**_own_environment(), "PGHOST": str(self.folder), "PGPORT": str(self.port),
                "PGUSER": "postgres", "PGDATABASE": database,
                "PATH": f"{self.bindir}{os.pathsep}{os.environ['PATH']}"}

    def run(self, tool: str, *arguments: object, stdin: str = "",
            check: bool = True) -> subprocess.CompletedProcess[str]:
        """Runs one of the server's programs, such as pg_dump, against this cluster."""
        return self._run([str(self.bindir / tool), *map(str, arguments)], stdin, check)

    def run_as_server(self, tool: str, *arguments: object,
                      check: bool = True) -> subprocess.CompletedProcess[str]:
        """As `run`, for programs that must own the data folder, such as pg_upgrade."""
        return self._run(as_server([str(self.bindir / tool), *map(str, arguments)]), "", check)

    def _run(self, command: list[str], stdin: str, check: bool) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(command, input=stdin, capture_output=True, text=True,
                                cwd=self.folder, env=self.client_environment())
        if check and result.returncode != 0:
            raise RuntimeError(f"{command} failed:\n{result.stdout}{result.stderr}")
        return result

    def _write_settings(self) -> None:
        quoted = {name: str(value).replace("\\", "\\\\").replace("'", "''")
                  for name, value in self.settings.items()}
        file = self.data / "harness.conf"
        file.unlink(missing_ok=True)
        file.write_text("".join(f"{name} = '{value}'\n" for name, value in quoted.items()))
        file.chmod(0o644)

    def _launch(self) -> None:
        self._write_settings()
        clock = self._clock.environment() if self._clock else {}
        command = ["env", *(f"{name}={value}" for name, value in clock.items()),
                   str(self.bindir / "postgres"), "-D", str(self.data)]
        self._postmaster = spawn(command, self.folder, _own_environment(), self._log)
        self._killed = False

    def _is_ready(self) -> bool:
        assert self._postmaster
        if self._postmaster.poll() is not None:
            self._postmaster = None
            raise RuntimeError(f"the server did not start:\n{self.log()}")
        with suppress(FileNotFoundError):
            words = (self.data / "postmaster.pid").read_text().split()
            return words[:1] == [str(self._postmaster.pid)] and words[-1] == "ready"
        return False

"""A PgBouncer in transaction mode."""

import shutil
import signal
import subprocess

from psycopg.conninfo import make_conninfo

from .database import Database
from .process import free_port, private_folder, spawn, wait_until


class Pooler:
    """Runs inside its `with` block.

    If it `wipes` a backend after each transaction, a client that counts on its session fails. If
    not, what a client leaves in a session shows.
    """

    def __init__(self, database: Database, pool_size: int = 2, *, wipes: bool = True,
                 tcp: bool = False) -> None:
        self.port = free_port() if tcp else 6432
        self._address = "127.0.0.1" if tcp else ""
        self.folder = private_folder()
        self.conninfo = make_conninfo(database.conninfo, host=str(self.folder), port=self.port)
        self._pool_size = pool_size
        self._wipes = wipes
        self._settings = self.folder / "pgbouncer.ini"
        self._write_settings(database)

    def __enter__(self) -> "Pooler":
        self._process = self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._kill()
        shutil.rmtree(self.folder)

    def kill_and_restart(self) -> None:
        self._kill()
        self._process = self._start()

    def switch_to(self, database: Database) -> None:
        self._write_settings(database)
        self._process.send_signal(signal.SIGHUP)

    def _write_settings(self, database: Database) -> None:
        self._settings.write_text("\n".join([
            "[databases]", f"{database.name} = {database.conninfo}",
            "[pgbouncer]", f"unix_socket_dir = {self.folder}", f"listen_port = {self.port}",
            f"listen_addr = {self._address}", "ignore_startup_parameters = extra_float_digits",
            "auth_type = any", "pool_mode = transaction",
            f"server_reset_query_always = {int(self._wipes)}",
            f"default_pool_size = {self._pool_size}", "server_login_retry = 0.1", ""]))
        self._settings.chmod(0o644)

    def _start(self) -> subprocess.Popen[bytes]:
        socket = self.folder / f".s.PGSQL.{self.port}"
        socket.unlink(missing_ok=True)
        process = spawn(["/usr/sbin/pgbouncer", str(self._settings)], self.folder, {},
                        self.folder / "pgbouncer.log")
        wait_until(socket.exists, "PgBouncer to listen", timeout=30)
        return process

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()

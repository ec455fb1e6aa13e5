"""Starting, killing and waiting for the processes of a server."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

# PostgreSQL refuses to run as root.
_SERVER_USER = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

# The parent-death signal follows the thread that forked, so one lasting thread does all forking.
_SPAWNER = ThreadPoolExecutor(max_workers=1)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], object], what: str = "a condition",
               timeout: float = 120) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.01)


def exit_on_signals() -> None:
    """Makes a polite kill unwind the stack, so that clusters are removed."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


def give_to_server(path: Path) -> Path:
    if _SERVER_USER:
        shutil.chown(path, _SERVER_USER.pw_uid, _SERVER_USER.pw_gid)
    return path


def private_folder() -> Path:
    # Not TMPDIR: the server's user may be unable to enter it, and a socket's path must be short.
    return give_to_server(Path(tempfile.mkdtemp(prefix="idgen-", dir="/tmp")))


def as_server(command: Sequence[str]) -> list[str]:
    """The command, run by the server's user and told to quit if this process dies."""
    identity = [] if _SERVER_USER is None else [
        f"--reuid={_SERVER_USER.pw_uid}", f"--regid={_SERVER_USER.pw_gid}", "--clear-groups"]
    return ["setpriv", *identity, "--pdeathsig=QUIT", *command]


def spawn(command: Sequence[str], folder: Path, environment: Mapping[str, str],
          log: Path) -> subprocess.Popen[bytes]:
    with log.open("ab") as output:
        return _SPAWNER.submit(lambda: subprocess.Popen(
            as_server(command), cwd=folder, env=environment, stdin=subprocess.DEVNULL,
            stdout=output, stderr=output, start_new_session=True)).result()


def _status(pid: int) -> tuple[str, int]:
    """A process's state and parent; a vanished one looks like a zombie."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "Z", 0
    return state, int(parent)


def _send(pids: Sequence[int], number: signal.Signals, until: str = "") -> None:
    """Signals the processes, and waits for each to be in one of the states `until`."""
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
    wait_until(lambda: not until or all(_status(pid)[0] in until for pid in pids), number.name)


def children_of(parent: int) -> list[int]:
    pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [pid for pid in pids if _status(pid)[1] == parent]


@contextmanager
def frozen(pids: Sequence[int]) -> Iterator[None]:
    try:
        _send(pids, signal.SIGSTOP, until="TZ")
        yield
    finally:
        _send(pids, signal.SIGCONT)


def kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """SIGKILL for all. They are stopped first, so that none tidies up after another."""
    with frozen([process.pid]), frozen(children := children_of(process.pid)):
        _send([*children, process.pid], signal.SIGKILL, until="Z")
    process.wait()

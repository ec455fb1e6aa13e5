"""A throwaway Redis on a private socket, with persistence off."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import wait_until
from harness.process import spawn


@dataclass(frozen=True)
class Redis:
    socket: Path

    def put_client_in(self, folder: Path) -> None:
        """A redis-cli that reaches this server with no option."""
        client = folder / "redis-cli"
        client.write_text(f'#!/bin/sh\nexec {shutil.which("redis-cli")} -s {self.socket} "$@"\n')
        client.chmod(0o755)

    def seconds_per_incr(self, clients: int, pipeline: int, requests: int) -> float:
        whole_pipelines = requests - requests % pipeline
        output = subprocess.check_output(
            ["redis-benchmark", "-s", str(self.socket), "-t", "incr", "--csv", "-c", str(clients),
             "-P", str(pipeline), "-n", str(whole_pipelines)], text=True)
        rate = output.splitlines()[-1].split(",")[1]
        return 1 / float(rate.strip('"'))


@contextmanager
def running_redis(folder: Path) -> Iterator[Redis]:
    socket = folder / "redis.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", str(socket), "--save", ""]
    with spawn(command, folder, os.environ, folder / "redis.log") as process:
        try:
            wait_until(socket.exists, "Redis to start", timeout=30)
            yield Redis(socket)
        finally:
            process.terminate()

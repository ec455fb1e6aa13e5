"""The body of scripts/with-server."""

import argparse
import signal
import subprocess
import sys
from pathlib import Path

from harness import Cluster, exit_on_signals


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/with-server")
    parser.add_argument("bindir", type=Path)
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    exit_on_signals()
    with Cluster(options.bindir) as cluster:
        cluster.start()
        command = [options.program, *options.arguments]
        with subprocess.Popen(command, env=cluster.client_environment()) as process:
            # Ctrl-C reaches the command too, and psql takes it to mean "cancel the query".
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                return process.wait()
            finally:
                process.terminate()


if __name__ == "__main__":
    sys.exit(main())

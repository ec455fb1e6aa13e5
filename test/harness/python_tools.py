"""Running programs that use the Python client."""

import functools
import subprocess
from pathlib import Path

import pytest

from harness import Database
from harness.pages import ROOT

PACKAGE = ROOT / "clients/python"
_NO_MICROMAMBA = 3


@functools.cache
def tools_python() -> str:
    """The Python of scripts/python-tools. Skips the test if that cannot be had."""
    script = subprocess.run([ROOT / "scripts/python-tools"], capture_output=True, text=True)
    if script.returncode == _NO_MICROMAMBA:
        pytest.skip(script.stderr.strip())
    assert script.returncode == 0, script.stderr
    return script.stdout.strip()


def environment_for(database: Database) -> dict[str, str]:
    return {**database.cluster.client_environment(database.name),
            "PYTHONPATH": str(PACKAGE / "src")}


def output_of(*command: str | Path, environment: dict[str, str], folder: Path | None = None) -> str:
    """Both streams of a command that must succeed."""
    result = subprocess.run(command, env=environment, cwd=folder, text=True, timeout=300,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
    return result.stdout

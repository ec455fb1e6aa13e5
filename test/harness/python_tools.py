"""Running programs that use the Python client."""

import functools
import shutil
import subprocess
from pathlib import Path
from typing import Literal

import pytest

from harness import Database
from harness.pages import ROOT

PACKAGE = ROOT / "clients/python"


@functools.cache
def tools_python(*kind: Literal["oldest", "newest"]) -> str:
    if "newest" in kind and not shutil.which("micromamba"):
        pytest.skip("the newest Python needs micromamba")
    return subprocess.check_output([ROOT / "scripts/python-tools", *kind], text=True).strip()


def environment_for(database: Database) -> dict[str, str]:
    return {**database.cluster.client_environment(database.name),
            "PYTHONPATH": str(PACKAGE / "src")}


def output_of(*command: str | Path, environment: dict[str, str], folder: Path | None = None) -> str:
    """Both streams of a command that must succeed."""
    result = subprocess.run(command, env=environment, cwd=folder, text=True, timeout=300,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
    return result.stdout

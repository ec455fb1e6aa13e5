"""The SQL that the package carries. setup.py runs this module alone, to package the files."""

import functools
import subprocess
from pathlib import Path

_FOLDER = Path(__file__).resolve().parent


@functools.cache
def portable_sql() -> str:
    """One statement, which installs into the first schema of the search_path, or updates."""
    return _packaged("portable.sql") or subprocess.check_output(
        [_FOLDER.parents[3] / "scripts/portable"], encoding="utf-8")


@functools.cache
def greeting_sql() -> str:
    return _packaged("greeting.sql") or (_FOLDER.parents[2] / "greeting.sql").read_text("utf-8")


def _packaged(name: str) -> str | None:
    return (_FOLDER / name).read_text("utf-8") if (_FOLDER / name).exists() else None

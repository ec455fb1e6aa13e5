"""A private copy of a staged server, for tests that change its installed files."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.process import private_folder

PG_CONFIG = "/usr/bin/pg_config"
# The oldest minor release of each major version that idgen loads on.
OLDEST = {14: 18, 15: 13, 16: 9, 17: 5}


def ask_pg_config(pg_config: Path | str, option: str) -> Path:
    return Path(subprocess.check_output([pg_config, option], text=True).strip())


@contextmanager
def copied_server(bindir: Path, *, with_idgen: bool) -> Iterator[Path]:
    """Gives the copy's bin folder, whose path ends with the original's."""
    root = private_folder()
    root.chmod(0o755)
    ignore = None if with_idgen else shutil.ignore_patterns("idgen*")
    try:
        for option in ("--bindir", "--pkglibdir", "--sharedir"):
            folder = ask_pg_config(bindir / "pg_config", option)
            shutil.copytree(folder, root / folder.relative_to("/"), symlinks=True, ignore=ignore)
        copy = root / bindir.resolve().relative_to("/")
        if not ask_pg_config(copy / "pg_config", "--sharedir").is_relative_to(root):
            pytest.skip("a copy of this server would still use the original's files")
        yield copy
    finally:
        shutil.rmtree(root)


@contextmanager
def without_idgen(bindir: Path) -> Iterator[Path]:
    """The server itself or, if it has idgen's files, a copy that lacks them."""
    if (ask_pg_config(bindir / "pg_config", "--sharedir") / "extension/idgen.control").exists():
        with copied_server(bindir, with_idgen=False) as copy:
            yield copy
    else:
        yield bindir

"""The distribution pg-idgen, installed outside the checkout."""

import shutil
import sys
from pathlib import Path

import pytest

from harness.editions import portable_sql
from harness.pages import ROOT
from harness.python_tools import PACKAGE, environment_for, output_of, tools_python

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks]

PIP = [sys.executable, "-m", "pip", "--isolated", "--quiet"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
DRAW = "import idgen; print(idgen.__file__, idgen.HighLowAllocator().next('cls'))"


@pytest.fixture
def repository(tmp_path):
    """A copy, since building writes beside the source."""
    shutil.copytree(PACKAGE, tmp_path / "repository/clients/python",
                    ignore=shutil.ignore_patterns("__pycache__", "build", "*.egg-info"))
    for part in ("scripts", "src/sql"):
        shutil.copytree(ROOT / part, tmp_path / "repository" / part)
    for part in ("idgen.control", "clients/greeting.sql"):
        shutil.copy(ROOT / part, tmp_path / "repository" / part)
    return tmp_path / "repository"


def wheel_of(repository, run):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", repository, repository / "clients/python")
    (wheel,) = repository.glob("pg_idgen-*-py3-none-any.whl")
    return wheel


def sdist_of(repository, run):
    """pip builds it in a folder of its own, far from the scripts."""
    run(sys.executable, "-c", f"""if True:
        import os, setuptools.build_meta
        os.chdir({str(repository / "clients/python")!r})
        setuptools.build_meta.build_sdist({str(repository)!r})""")
    (archive,) = repository.glob("pg?idgen-*.tar.gz")
    return archive


def git_url_of(repository, run):
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init"), run(*git, "add", "."), run(*git, "commit", "--no-gpg-sign", "-m", "Test")
    return f"git+file://{repository}#subdirectory=clients/python"


def package_files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")
            if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.both_editions
@pytest.mark.parametrize("source_of", [wheel_of, sdist_of, git_url_of])
def test_it_installs_whole_makes_ids_and_moves(source_of, repository, database, make_database,
                                               edition, tmp_path):
    site = tmp_path / "site"

    def run(*command):
        return output_of(*command, folder=tmp_path,
                         environment={**environment_for(database), "PYTHONPATH": str(site)})

    run(*PIP, "install", *OFFLINE, "--target", site, source_of(repository, run))
    shutil.rmtree(repository)
    assert package_files(site / "idgen") == {*package_files(PACKAGE / "src/idgen"),
                                             Path("greeting.sql"), Path("portable.sql")}
    assert (site / "idgen/portable.sql").read_text() == portable_sql()
    module, id = run(sys.executable, "-c", DRAW).split()
    assert module == str(site / "idgen/__init__.py")
    id_type = {"native": "idgen('cls')", "portable": "idgen"}[edition]
    assert database.value(f"SELECT %s::{id_type}::text", (id,)) == id
    if edition == "portable":
        return  # there is no other edition to move to

    copy = make_database(extension=False)
    run(site / "bin/idgen-move", database.name, copy.name)
    assert copy.value("SELECT idgen_edition()") == "portable"
    assert copy.value("SELECT idgen_next('cls')") > id


@pytest.mark.parametrize("kind, tests, chosen", [
    ("oldest", "test/clients/test_python_outages.py", "mistake or password or stuck or freezes"),
    ("newest", "test/clients/test_python_outages.py", ""),
    ("newest", "test/moving", "round_trip or bytes_stay or memory or signal or secret or pooler")])
def test_with_the_c_build_of_psycopg(bindir, shared_cluster, kind, tests, chosen):
    """Before libpq 17, that cannot cancel without freezing every thread."""
    report = output_of(
        tools_python(kind), "-m", "pytest", "-q", tests, "-k", chosen, folder=ROOT,
        environment={**environment_for(shared_cluster.admin), "IDGEN_BINDIR": str(bindir)})
    assert " passed" in report

"""The distribution pg-idgen, installed outside the checkout."""

import json
import shutil
import sys
import tomllib

import pytest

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
    return tmp_path / "repository"


def wheel_of(repository, run):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", repository, repository / "clients/python")
    (wheel,) = repository.glob("pg_idgen-*-py3-none-any.whl")
    return wheel


def git_url_of(repository, run):
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    run(*git, "init"), run(*git, "add", "."), run(*git, "commit", "--no-gpg-sign", "-m", "Test")
    return f"git+file://{repository}#subdirectory=clients/python"


def package_files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*")
            if path.is_file() and path.suffix != ".pyc"}


@pytest.mark.parametrize("source_of", [wheel_of, git_url_of])
def test_it_installs_whole_and_makes_ids_that_the_server_takes(source_of, repository, database,
                                                               tmp_path):
    site = tmp_path / "site"

    def run(*command):
        return output_of(*command, folder=tmp_path,
                         environment={**environment_for(database), "PYTHONPATH": str(site)})

    run(*PIP, "install", *OFFLINE, "--target", site, source_of(repository, run))
    shutil.rmtree(repository)
    assert package_files(site / "idgen") == package_files(PACKAGE / "src/idgen")
    module, id = run(sys.executable, "-c", DRAW).split()
    assert module == str(site / "idgen/__init__.py")
    assert database.value("SELECT %s::idgen('cls')::text", (id,)) == id


def test_its_version_is_the_extensions():
    version = tomllib.loads((PACKAGE / "pyproject.toml").read_text())["project"]["version"]
    assert version == json.loads((ROOT / "META.json").read_text())["version"]


def test_outages_with_the_newest_psycopg(bindir, shared_cluster):
    """That has a C build, and another way to cancel."""
    report = output_of(
        tools_python(), "-m", "pytest", "-q",
        "test/clients/test_python_outages.py", "-k", "mistake or standby or stuck or freezes",
        folder=ROOT,
        environment={**environment_for(shared_cluster.admin), "IDGEN_BINDIR": str(bindir)})
    assert " passed" in report

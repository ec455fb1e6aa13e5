"""Fixtures. IDGEN_BINDIR names the server to test: scripts/stage prints one."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import pytest
from psycopg import sql

from harness import Cluster, Connection, Database, Settings
from harness.editions import Edition
from harness.python_tools import tools_python
from harness.server_copy import PG_CONFIG, ask_pg_config, copied_server, without_idgen

# The harness gives libpq all it needs; anything inherited could lead it to another server.
for variable in [name for name in os.environ if name.startswith("PG") and name != "PG_CONFIG"]:
    del os.environ[variable]


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--edition", choices=get_args(Edition), default="native",
                     help="the edition of idgen that the tests' databases get")


@pytest.fixture(scope="session")
def edition(pytestconfig: pytest.Config) -> Edition:
    chosen: Edition = pytestconfig.getoption("edition")
    return chosen


def named_bindir() -> Path:
    if "IDGEN_BINDIR" not in os.environ:
        pytest.exit("set IDGEN_BINDIR to what scripts/stage prints, or run scripts/test")
    return Path(os.environ["IDGEN_BINDIR"])


@pytest.fixture(scope="session")
def bare_bindir() -> Iterator[Path]:
    """The server with none of idgen's files, as a managed cloud has it."""
    with without_idgen(named_bindir()) as bare:
        yield bare


@pytest.fixture(scope="session")
def bindir(edition: Edition, request: pytest.FixtureRequest) -> Path:
    if edition == "native":
        return named_bindir()
    try:
        return Path(request.getfixturevalue("bare_bindir"))
    except pytest.skip.Exception as reason:
        pytest.fail(f"the portable edition is tested on a server without idgen's files: {reason}")


@pytest.fixture(scope="session")
def shared_cluster(bindir: Path, edition: Edition) -> Iterator[Cluster]:
    """One for each worker. A test must not stop it or change its settings."""
    with Cluster(bindir, edition=edition) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def make_database(shared_cluster: Cluster) -> Iterator[Callable[..., Database]]:
    """Makes databases on the shared cluster; takes the arguments of Cluster.create_database."""
    made: list[Database] = []

    def make(name: str | None = None, **options: bool) -> Database:
        made.append(shared_cluster.create_database(name, **options))
        return made[-1]

    yield make
    for database in made:
        shared_cluster.admin.execute(sql.SQL("DROP DATABASE IF EXISTS {} WITH (FORCE)").format(
            sql.Identifier(database.name)))


@pytest.fixture
def database(make_database: Callable[..., Database]) -> Database:
    """A fresh database with idgen, in the stand-in for a provider if the edition is portable."""
    return make_database()


@pytest.fixture
def connection(database: Database) -> Iterator[Connection]:
    opened = database.connect()
    yield opened
    opened.close()


@pytest.fixture
def make_cluster(bindir: Path, edition: Edition) -> Iterator[Callable[..., Cluster]]:
    """Makes clusters of the test's own; takes the arguments of Cluster, and `start`."""
    with ExitStack() as clusters:
        def make(settings: Settings | None = None, *, bindir: Path = bindir, start: bool = True,
                 edition: Edition = edition, **options: Any) -> Cluster:
            cluster = clusters.enter_context(Cluster(bindir, settings, edition=edition, **options))
            # pytest shows this only when the test has failed.
            clusters.callback(lambda: print(cluster.log()[-4000:]))
            if start:
                cluster.start()
            return cluster

        yield make


@pytest.fixture
def tickets(make_cluster: Callable[..., Cluster]) -> Database:
    """A database with the sequence ticket, on a cluster of its own."""
    database = make_cluster().create_database()
    database.execute("CREATE SEQUENCE ticket")
    return database


@pytest.fixture
def destdir(bindir: Path) -> Iterator[Path]:
    """What stands for / in a copy of the system's server that has no idgen."""
    if not (shutil.which(PG_CONFIG)
            and str(bindir).endswith(system := str(ask_pg_config(PG_CONFIG, "--bindir")))):
        pytest.skip("this is built once, for the system's server")
    with copied_server(bindir, with_idgen=False) as copy:
        yield Path(str(copy).removesuffix(system))


@pytest.fixture(scope="session", params=[(), ("newest",)], ids=["long-term", "newest"])
def frameworks_python(request: pytest.FixtureRequest) -> str:
    """One with Django and SQLAlchemy."""
    return tools_python(*request.param)

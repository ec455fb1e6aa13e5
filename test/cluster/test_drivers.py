"""The recipes of docs/drivers.md, run with the real drivers."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from harness import Cluster, Connection, wait_until
from harness.process import spawn
from pages import ROOT, blocks, matches, section

pytestmark = pytest.mark.any_version

PAGE = (ROOT / "docs/drivers.md").read_text()
JAVA = ["java", "-cp", "/usr/share/java/postgresql.jar"]
# Debian's node-pg: installed, or else unpacked by scripts/unpack-node-pg.
NODE_PATH = f"/usr/share/nodejs:{ROOT}/build/node-pg/usr/share/nodejs"


def recipe(heading, language):
    (block,) = blocks(section(PAGE, heading), language)
    return block


@pytest.fixture(scope="module")
def shared_cluster(bindir):
    """With TCP, which JDBC needs."""
    with Cluster(bindir, tcp=True) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def shop(make_database):
    database = make_database(extension=False)
    database.execute(blocks(PAGE, "sql")[0].code)
    return database


@pytest.fixture
def run(shop, tmp_path):
    def run_program(command, file, code):
        (tmp_path / file).write_text(code)
        environment = {**shop.cluster.client_environment(shop.name), "PGHOST": "127.0.0.1",
                       "NODE_PATH": NODE_PATH}
        return subprocess.run([*command, tmp_path / file], env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120).stdout

    return run_program


@pytest.mark.parametrize("heading, language, command, file", [
    ("psycopg 3", "python", [sys.executable], "recipe.py"),
    ("psycopg 3 in binary", "python", [sys.executable], "recipe.py"),
    ("node-postgres", "javascript", ["node"], "recipe.js"),
    ("JDBC", "java", JAVA, "Recipe.java"),
], ids=["psycopg", "psycopg-binary", "node", "jdbc"])
def test_recipe_prints_what_is_shown(heading, language, command, file, run):
    block = recipe(heading, language)
    printed = run(command, file, block.code)
    assert matches(block.shown, printed), printed


def test_jdbc_uses_the_index_with_set_string(run, shop):
    shop.execute("INSERT INTO item SELECT idgen_make(9, n, 'a') FROM generate_series(1, 9999) n;"
                 " ANALYZE item")
    explaining = recipe("JDBC", "java").code.replace('"SELECT * FROM', '"EXPLAIN SELECT * FROM')
    explaining = re.sub(r"println\(.*\)", "println(rows.getString(1))", explaining)
    assert re.search(r"Index Cond: .*\(id = '", run(JAVA, "Recipe.java", explaining))


MIGRATE_AND_USE = """
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.orm import Session

engine = sa.create_engine("postgresql://")
with engine.begin() as connection:
    context = MigrationContext.configure(connection, opts={"compare_type": True})
    with Operations.context(context):
        upgrade()
    print("changes", compare_metadata(context, Base.metadata))

with Session(engine) as session:
    session.add_all([Customer(name="Ada"), Customer(name="Bo")])
    session.commit()
    ids = [customer.id for customer in session.query(Customer).order_by(Customer.id)]
    session.expunge_all()
    print(*ids, session.get(Customer, ids[1]).name,
          session.query(Customer).filter(Customer.id.in_(ids)).count())
"""


def test_alembic_migrates_and_finds_nothing_more_to_change(run, shop):
    shop.execute("DROP TABLE item; DROP EXTENSION idgen")
    code = recipe("SQLAlchemy and Alembic", "python").code + MIGRATE_AND_USE
    assert run([sys.executable], "recipe.py", code).splitlines() == [
        "changes []", "#####1#####0cus #####1#####1cus Bo 2"]


@pytest.fixture
def pooled(shop):
    """The connection string of the page's PgBouncer."""
    folder, port = shop.cluster.folder, shop.cluster.port
    settings = recipe("PgBouncer", "ini").code.replace(
        "host=main.example.com dbname=main",
        f"host={folder} port={port} dbname={shop.name} user=postgres")
    file = folder / "pgbouncer.ini"
    file.write_text(f"{settings}unix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\n"
                    "server_round_robin = 1\n")
    file.chmod(0o644)
    with spawn(["/usr/sbin/pgbouncer", str(file)], folder, {}, folder / "pgbouncer.log") as pooler:
        try:
            wait_until((folder / ".s.PGSQL.6432").exists, "PgBouncer", timeout=30)
            yield f"host={folder} port=6432 dbname=shop user=postgres"
        finally:
            pooler.terminate()


def test_values_increase_through_pgbouncer(shop, pooled):
    shop.execute("CREATE SEQUENCE counter; CREATE SEQUENCE serial")

    def connect():
        return closing(Connection.connect(pooled, autocommit=True, prepare_threshold=None))

    with connect() as client, connect() as other:
        # Two transactions at once put two server connections in the pool.
        with client.transaction(), other.transaction():
            pass
        backends, *generators = zip(*(client.row("""
            SELECT pg_backend_pid(), idgen_next('cls'), idgen_incr('counter'), idgen_snowflake(),
                   idgen_uuid7(), idgen_serial('serial', '{YYYY}{000}'), idgen_gapless('g', '{000}')
            """) for _ in range(200)))
    assert len(set(backends)) > 1
    for values in generators:
        assert list(values) == sorted(set(values))

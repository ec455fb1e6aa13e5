"""The recipes of docs/guides/drivers.md, run with the real drivers."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from harness import Cluster, Connection, wait_until
from harness.client_databases import for_edition
from harness.pages import blocks, matches, page, section
from harness.process import spawn

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

PAGE = page("drivers.md")
JAVA = ["java", "-cp", "/usr/share/java/postgresql.jar"]


def recipe(heading, language):
    (block,) = blocks(section(PAGE, heading), language)
    return block


@pytest.fixture(scope="module")
def shared_cluster(bindir, edition):
    """With TCP, which JDBC needs."""
    with Cluster(bindir, tcp=True, edition=edition) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def shop(make_database, edition):
    database = make_database(extension=False)
    database.execute(for_edition(edition, blocks(PAGE, "sql")[0].code))
    return database


@pytest.fixture
def run(shop, tmp_path):
    def run_program(command, file, code):
        (tmp_path / file).write_text(code)
        environment = {**shop.cluster.client_environment(shop.name), "PGHOST": "127.0.0.1"}
        return subprocess.run([*command, file], cwd=tmp_path, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120).stdout

    return run_program


@pytest.mark.parametrize("heading, language, command, file", [
    ("psycopg 3", "python", [sys.executable], "recipe.py"),
    ("psycopg 3 in binary", "python", [sys.executable], "recipe.py"),
    ("JDBC", "java", JAVA, "Recipe.java"),
], ids=["psycopg", "psycopg-binary", "jdbc"])
def test_recipe_prints_what_is_shown(heading, language, command, file, run):
    block = recipe(heading, language)
    printed = run(command, file, block.code)
    assert matches(block.shown, printed), printed


def test_jdbc_uses_the_index_with_set_string(run, shop):
    shop.execute("INSERT INTO item SELECT idgen_make(9, n, 'a') FROM generate_series(1, 9999) n;"
                 " ANALYZE item")
    explaining = recipe("JDBC", "java").code.replace('"SELECT *', '"EXPLAIN SELECT *')
    explaining = re.sub(r"println\(.*\)", "println(rows.getString(1))", explaining)
    assert re.search(r"Index Cond: .*\(id(\)::text)? = '", run(JAVA, "Recipe.java", explaining))


def test_an_id_from_a_url_is_found_through_the_index(shop, edition):
    url = ["000001000000cls"]
    with shop.connect() as connection:
        connection.execute("INSERT INTO item (name) VALUES ('lamp'); SET enable_seqscan = off")
        assert connection.column("SELECT name FROM item WHERE id = %s", url) == (
            ["lamp"] if edition == "native" else [])
        query = "SELECT name FROM item WHERE id = idgen_try(%s)"
        assert connection.column(query, url) == ["lamp"]
        assert "Index Cond" in "".join(connection.column(f"EXPLAIN {query}", url))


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

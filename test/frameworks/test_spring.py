"""examples/spring_orders and its own tests, in a copy that has nothing but the jar."""

import shutil

import pytest

from harness.java_tools import found_and_skipped, jdbc_url, maven, tool
from harness.pages import ROOT, blocks, page

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

EXAMPLE = ROOT / "examples/spring_orders"


@pytest.fixture
def project(tmp_path):
    tool("jar")
    return shutil.copytree(EXAMPLE, tmp_path / "spring_orders",
                           ignore=shutil.ignore_patterns("target"))


@pytest.fixture
def database(make_cluster):
    database = make_cluster(tcp=True).create_database("orders", extension=False)
    database.execute("CREATE ROLE shop LOGIN; ALTER DATABASE orders OWNER TO shop")
    return database


def run_tests(project, database, **settings):
    maven(project, "test", **settings,
          SPRING_DATASOURCE_URL=jdbc_url("orders", database.cluster.port, user="shop"))


def test_the_example_as_a_databases_owner(project, database, edition):
    run_tests(project, database, IDGEN_EDITION=edition)
    assert found_and_skipped(project) == {"orders.ShopTest": (4, 0 if edition == "native" else 1)}
    assert database.value("SELECT idgen_edition()") == edition
    assert database.rows("SELECT * FROM idgen_check() WHERE severity = 'error'") == []
    # The allocator was closed while the pool was still open.
    assert database.rows("SELECT * FROM idgen_sessions WHERE state = 'leased'") == []


@pytest.mark.portable
def test_the_portable_edition_installs_without_flyway(project, database):
    run_tests(project, database, IDGEN_EDITION="portable", SPRING_FLYWAY_ENABLED="false",
              SPRING_SQL_INIT_MODE="always", SPRING_SQL_INIT_SCHEMALOCATIONS=(
                  "classpath:idgen/portable.sql,classpath:db/portable/V2__products.sql,"
                  "classpath:db/common/V3__orders.sql"))
    assert database.rows("SELECT idgen_edition(), to_regclass('flyway_schema_history')") == [
        ("portable", None)]


def test_the_manuals_excerpts_are_the_examples():
    source = "".join("".join(file.read_text().split()) for file in EXAMPLE.glob("src/**/*.java"))
    _, *excerpts = blocks(page("java.md"), "java")
    assert excerpts and all("".join(block.code.split()) in source for block in excerpts)

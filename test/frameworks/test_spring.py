"""examples/spring_orders and its own tests, in a copy outside the checkout that has only the jar."""

import shutil

import pytest

from harness.java_tools import found_and_skipped, jdbc_url, maven, tool
from harness.pages import ROOT

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]


def test_the_example_as_a_databases_owner(make_cluster, edition, tmp_path):
    tool("jar")
    project = shutil.copytree(ROOT / "examples/spring_orders", tmp_path / "spring_orders",
                              ignore=shutil.ignore_patterns("target"))
    database = make_cluster(tcp=True).create_database("orders", extension=False)
    database.execute("CREATE ROLE shop LOGIN; ALTER DATABASE orders OWNER TO shop")
    maven(project, "test", IDGEN_EDITION=edition,
          SPRING_DATASOURCE_URL=jdbc_url("orders", database.cluster.port, user="shop"))

    assert found_and_skipped(project) == {"orders.ShopTest": (4, 0 if edition == "native" else 1)}
    assert database.value("SELECT idgen_edition()") == edition
    assert database.rows("SELECT * FROM idgen_check() WHERE severity = 'error'") == []
    # The allocator was closed while the pool was still open.
    assert database.rows("SELECT * FROM idgen_sessions WHERE state = 'leased'") == []

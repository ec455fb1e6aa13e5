"""The portable edition, which Citus cannot copy to its workers."""

import pytest
from psycopg import errors

from harness.citus import hinted, start_node
from harness.editions import portable_sql


def test_it_is_not_installed_beside_citus(make_cluster):
    connection = start_node(make_cluster).connect()
    connection.execute("CREATE EXTENSION citus")
    with pytest.raises(errors.FeatureNotSupported, match="Citus") as caught:
        connection.execute(portable_sql())
    connection.execute(hinted(caught))
    assert connection.value("SELECT idgen_edition()") == "native"


def test_one_that_was_there_first_can_be_updated(make_cluster):
    connection = start_node(make_cluster).connect()
    connection.execute(portable_sql())
    first = connection.value("SELECT idgen_next('cls')")
    connection.execute("CREATE EXTENSION citus")
    with pytest.raises(errors.FeatureNotSupported, match="Citus") as caught:
        connection.execute(portable_sql())
    connection.execute(hinted(caught))
    connection.execute(portable_sql())
    assert connection.value("SELECT idgen_next('cls')") > first

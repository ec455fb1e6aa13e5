"""Numbered rows with Citus, which are for tables that stay on the coordinator."""

import pytest
from psycopg import errors

from harness.citus import KINDS, hinted, start_citus

NUMBER = "SELECT idgen_number_rows('invoice', 'no', sealed => %s)"
ISSUE = "INSERT INTO invoice (key) VALUES (1) RETURNING no"


def test_a_table_on_the_workers_cannot_be_numbered(make_cluster):
    coordinator, _ = start_citus(make_cluster, workers=1)
    for kind in ("distributed", "reference"):
        coordinator.execute("CREATE TABLE invoice (key integer, no text)")
        coordinator.execute(KINDS[kind], ("invoice",))
        with pytest.raises(errors.FeatureNotSupported, match="Citus") as caught:
            coordinator.execute(NUMBER, (False,))
        coordinator.execute(hinted(caught))
        coordinator.execute(NUMBER, (False,))
        with pytest.raises(errors.InternalError_, match="because it has triggers"):
            coordinator.execute(KINDS[kind], ("invoice",))
        assert [coordinator.value(ISSUE) for _ in range(2)] == ["1", "2"]
        coordinator.execute("DROP TABLE invoice")


# A foreign key to a reference table makes a table one of Citus's local ones.
@pytest.mark.parametrize("numbered_first", [True, False])
def test_a_local_table_is_numbered_like_any_other(make_cluster, numbered_first):
    coordinator, nodes = start_citus(make_cluster, workers=1)
    coordinator.execute("CREATE TABLE customer (key integer PRIMARY KEY)")
    coordinator.execute(KINDS["reference"], ("customer",))
    coordinator.execute("INSERT INTO customer VALUES (1)")
    coordinator.execute("CREATE TABLE invoice (key integer, no text)")
    steps = [(NUMBER, (True,)), ("ALTER TABLE invoice ADD FOREIGN KEY (key) REFERENCES customer",)]
    for step in steps if numbered_first else reversed(steps):
        coordinator.execute(*step)

    assert [node.value(ISSUE) for node in nodes] == ["1", "2"]
    for statement in ("DELETE FROM invoice", "TRUNCATE invoice"):
        with pytest.raises(errors.CheckViolation, match="sealed"):
            coordinator.execute(statement)
    listed = "SELECT tbl::text, working FROM idgen_numbered_columns()"
    assert coordinator.rows(listed) == [("invoice", True)]
    with pytest.raises(errors.DependentObjectsStillExist):
        coordinator.execute("SELECT idgen_gapless_drop('public.invoice.no')")

    coordinator.execute(NUMBER, (False,))
    with pytest.raises(errors.UniqueViolation):
        coordinator.execute("INSERT INTO invoice VALUES (1, '2')")
    coordinator.execute("DELETE FROM invoice WHERE no = '1'")
    audit = "SELECT problem, first, last FROM idgen_audit('invoice', 'no')"
    assert coordinator.rows(audit) == [("hole", 1, 1)]
    coordinator.execute("SELECT idgen_set_number('invoice', 'no', 10)")
    assert coordinator.value(ISSUE) == "11"
    coordinator.execute("SELECT idgen_stop_numbering('invoice', 'no')")
    assert coordinator.value(ISSUE) is None

"""Adopting a table that Citus manages, or is to manage."""

import pytest
from psycopg import errors

from harness.citus import KINDS, start_citus
from harness.notices import notices_of

ADOPT = "SELECT idgen_adopt_ddl(%s, %s, %s, col => 'id')"
ADOPTIONS = [("bigint", None), ("counter", None), ("snowflake", None), ("high-low", "cls")]


def test_a_table_is_adopted_before_citus_gets_it(make_cluster):
    coordinator, _ = start_citus(make_cluster, workers=1)
    notices = notices_of(coordinator)
    for kind, hand_over in KINDS.items():
        coordinator.execute(f"CREATE TABLE {kind} (key integer, id serial)")
        coordinator.execute(hand_over, (kind,))
        coordinator.execute(f"INSERT INTO {kind} (key) VALUES (1), (2)")
        for number, adoption in enumerate(ADOPTIONS):
            with pytest.raises(errors.FeatureNotSupported, match="(?s)Citus manages.*Copy the"):
                coordinator.execute(ADOPT, (kind, *adoption))

            copy = f"{kind}_{number}"
            coordinator.execute(f"CREATE TABLE {copy} (key integer, id serial)")
            coordinator.execute(f"INSERT INTO {copy} TABLE {kind}")
            coordinator.execute(f"SELECT setval('{copy}_id_seq', (SELECT max(id) FROM {copy}))")
            coordinator.execute(coordinator.value(ADOPT, (copy, *adoption)))
            coordinator.execute(hand_over, (copy,))
            coordinator.execute(f"INSERT INTO {copy} (key) VALUES (3)")
            assert coordinator.column(f"SELECT key FROM {copy} ORDER BY id, -key") == [1, 2, 3]
    assert not [notice for notice in notices if "pg_dist" in notice]

    coordinator.execute("SELECT undistribute_table('distributed')")
    with pytest.raises(errors.FeatureNotSupported, match="Citus manages sequence"):
        coordinator.execute(ADOPT, ("distributed", "bigint", None))

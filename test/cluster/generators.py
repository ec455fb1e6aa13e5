"""The generators with stored state, as the crash and failover tests draw from them."""

from datetime import timedelta

import pytest

from harness import Cluster, Connection, Database

SEQUENCES = "CREATE SEQUENCE counter; CREATE SEQUENCE daily"

# Each gives a value whose order in Python is the order of issue.
GENERATORS = {
    "next": "idgen_next('cls')::text",
    "lease": "(idgen_lease()).session",
    "incr": "idgen_incr('counter')",
    "segment": "idgen_segment('counter', 14)",
    "serial": "idgen_serial('daily', '{YYYYMMDD}{000000000}')",
    "snowflake": "idgen_snowflake()",
}

every_generator = pytest.mark.parametrize("generator", GENERATORS)


def prepared_database(cluster: Cluster) -> Database:
    database = cluster.create_database()
    database.execute(SEQUENCES)
    return database


def draw(connection: Connection, generator: str, count: int = 40) -> list[int | str]:
    values = connection.column(f"SELECT {GENERATORS[generator]} FROM generate_series(1, {count})")
    return [int(end) for row in values for end in row[:2]] if generator == "segment" else values


def draw_once(database: Database, generator: str, count: int = 40) -> list[int | str]:
    with database.connect() as connection:
        return draw(connection, generator, count)


def set_clock_back(cluster: Cluster) -> None:
    """Otherwise passing time alone would keep snowflakes apart."""
    cluster.clock.shift(timedelta(hours=-1))


def assert_increasing(values: list[int | str]) -> None:
    assert values == sorted(set(values))

"""What the crash and failover tests share. They also draw leases, and both ends of segments."""

from datetime import timedelta

import pytest

from harness import Cluster, Connection, Database
from harness.draws import GENERATORS, SEQUENCES, draw

DURABLE = {**GENERATORS, "lease": "(idgen_lease()).session",
           "segment": "idgen_segment('segments', 14)"}

every_generator = pytest.mark.parametrize("generator", DURABLE)


def prepared_database(cluster: Cluster) -> Database:
    database = cluster.create_database()
    database.execute(SEQUENCES)
    return database


def draw_from(connection: Connection, generator: str, count: int = 40) -> list[int | str]:
    values = draw(connection, DURABLE[generator], count)
    return [int(end) for row in values for end in row[:2]] if generator == "segment" else values


def draw_once(database: Database, generator: str, count: int = 40) -> list[int | str]:
    with database.connect() as connection:
        return draw_from(connection, generator, count)


def set_clock_back(cluster: Cluster) -> None:
    """Otherwise passing time alone would keep snowflakes apart."""
    cluster.clock.shift(timedelta(hours=-1))

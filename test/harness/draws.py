"""What the tests of several topics draw, and how they draw at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import Any, TypeVar

from harness import Connection, Database

Result = TypeVar("Result")

SEQUENCES = "CREATE SEQUENCE counter; CREATE SEQUENCE segments; CREATE SEQUENCE serial"

# The generators that keep stored state and never take a value back. Python orders their results
# as the server does. They need SEQUENCES.
GENERATORS = {
    "next": "idgen_next('cls')",
    "incr": "idgen_incr('counter')",
    "segment": "(idgen_segment('segments', 3)).first",
    "serial": "idgen_serial('serial', '{YYYYMMDD}{000000000}')",
    "snowflake": "idgen_snowflake()",
}


def draw(connection: Connection, call: str, count: int = 1) -> list[Any]:
    return connection.column(f"SELECT {call} FROM generate_series(1, {count})")


def increasing(values: Sequence[Any]) -> bool:
    return len(values) > 1 and all(a < b for a, b in zip(values, values[1:]))


def together(database: Database, jobs: Sequence[Callable[[Connection], Result]]) -> list[Result]:
    """Starts all jobs at the same moment, each on a connection of its own."""
    start = Barrier(len(jobs), timeout=120)

    def run(job: Callable[[Connection], Result]) -> Result:
        with database.connect() as connection:
            start.wait()
            return job(connection)

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))

"""A reader beside writers that commit late, roll back, prepare and write into partitions."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest

from harness import wait_until

pytestmark = pytest.mark.both_editions

WRITERS = 6
ROUNDS = 40
TABLE = """
    CREATE SEQUENCE counter;
    CREATE TABLE event (id {}, part int, PRIMARY KEY (id, part)) PARTITION BY LIST (part);
    CREATE TABLE event_0 PARTITION OF event FOR VALUES IN (0);
    CREATE TABLE event_1 PARTITION OF event FOR VALUES IN (1)"""
INSERT = "INSERT INTO {} (part) SELECT {} FROM generate_series(1, {})"


def write(database, seed):
    chance = random.Random(seed)
    with database.connect() as connection:
        for _ in range(ROUNDS):
            part = chance.randrange(2)
            table = chance.choice(["event", f"event_{part}"])
            connection.execute("BEGIN;" + INSERT.format(table, part, chance.randint(1, 5)))
            ending = chance.choice(["COMMIT"] * 3 + ["ROLLBACK"])
            if chance.random() < 0.3:
                time.sleep(chance.random() / 200)
                connection.execute(f"PREPARE TRANSACTION '{seed}'")
                ending += f" PREPARED '{seed}'"
            time.sleep(chance.choice([0, 0, 0.005, 0.03]))
            connection.execute(ending)


class Reader:
    def __init__(self, database, query):
        self.database, self.query, self.ids = database, query, []

    def follow(self, is_over):
        """Until it has found nothing after the end. It connects again after a restart."""
        while True:
            with suppress(psycopg.OperationalError), self.database.connect() as connection:
                while True:
                    was_over = is_over.is_set()
                    batch = connection.column(self.query, {"last": (self.ids or [None])[-1]})
                    self.ids += batch
                    if was_over and not batch:
                        return
                    time.sleep(0.001)
            time.sleep(0.01)


@pytest.mark.parametrize("type, default", [
    ("bigint", "nextval('counter')"), ("bigint", "idgen_incr('counter')"),
    ("bigint", "idgen_snowflake()"), ("idgen", "idgen_next('evt')"),
    ("text", "idgen_url(idgen_next('evt'))"), ("text", "idgen_typeid('event')")])
def test_every_row_comes_once_and_in_order(make_cluster, type, default):
    cluster = make_cluster({"max_prepared_transactions": WRITERS + 1})
    database = cluster.create_database(bare=True)
    database.execute(TABLE.format(f"{type} DEFAULT {default}"))
    ours = Reader(database, "SELECT id::text FROM idgen_rows_after(NULL::event, %(last)s, 20)")
    plain = Reader(database, f"SELECT id::text FROM event WHERE (id > %(last)s::{type})"
                             " IS NOT FALSE ORDER BY event.id LIMIT 20")

    def write_at_once(first_seed):
        for writing in [pool.submit(write, database, first_seed + n) for n in range(WRITERS)]:
            writing.result()

    is_over = threading.Event()
    with ThreadPoolExecutor(WRITERS + 2) as pool:
        readings = [pool.submit(reader.follow, is_over) for reader in (ours, plain)]
        try:
            write_at_once(0)
            database.execute(f"BEGIN; {INSERT.format('event_1', 1, 1)}; PREPARE TRANSACTION 'old'")
            cluster.restart("kill")
            newer = database.value(INSERT.format("event", 0, 1) + " RETURNING id::text")
            wait_until(lambda: newer in plain.ids and (newer in ours.ids or database.rows(
                "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'")))
            database.execute("COMMIT PREPARED 'old'")
            write_at_once(WRITERS)
        finally:
            is_over.set()
        for reading in readings:
            reading.result()

    stored = [id for id, in database.rows("SELECT id::text FROM event ORDER BY event.id")]
    assert len(stored) > WRITERS * ROUNDS
    assert ours.ids == stored
    assert set(plain.ids) < set(stored)

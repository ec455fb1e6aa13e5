"""One table for all objects, and what must hold of it."""

import re

import pytest
from psycopg import errors

from harness import Connection

STORE = """
    CREATE TABLE object (id idgen PRIMARY KEY, data jsonb) PARTITION BY RANGE (id idgen_class_ops);
    SELECT idgen_create_class('object', 'c' || n) FROM generate_series(0, 99) n;
    CREATE TABLE comment (about idgen REFERENCES object ON DELETE CASCADE, body text);
    INSERT INTO object SELECT idgen_next('c' || n % 100), to_jsonb(n) FROM generate_series(0, {}) n;
    INSERT INTO comment VALUES ('#####1#####7#c7', 'first');
    ANALYZE object"""
ID = "#####1#####7#c7"


def partitions_in(connection: Connection, query: str) -> set[str]:
    plan = "\n".join(connection.column(f"EXPLAIN (ANALYZE, COSTS OFF) {query}"))
    return set(re.findall(r" on (object_c\d+) ", plan))


def check_store(connection: Connection) -> None:
    for condition in (f"id = '{ID}'", f"id = '{ID}'::varchar", f"id = ANY ('{{{ID}}}'::text[])",
                      "right(id,3) = '#c7'", "idgen_is(id, 'C7')"):
        query = f"SELECT * FROM object WHERE {condition}"
        assert partitions_in(connection, query) == {"object_c7"}
    for mode in ("force_custom_plan", "force_generic_plan"):
        for declared in ("idgen", "text"):
            connection.execute(f"DEALLOCATE ALL; SET plan_cache_mode = {mode};"
                               f" PREPARE one ({declared}) AS SELECT * FROM object WHERE id = $1")
            assert partitions_in(connection, f"EXECUTE one ('{ID}')") == {"object_c7"}

    assert connection.value(f"INSERT INTO object VALUES ('{ID}', '0') ON CONFLICT (id)"
                            " DO UPDATE SET data = '\"new\"' RETURNING data") == "new"
    assert connection.rows(f"SELECT tbl::text, data FROM idgen_find('{ID}')") == [
        ("object_c7", {"id": ID, "data": "new"})]
    with pytest.raises(errors.ForeignKeyViolation):
        connection.execute("INSERT INTO comment VALUES ('#####1#####7#c8')")
    connection.execute(f"DELETE FROM object WHERE id = '{ID}'")
    assert connection.rows("TABLE comment") == []
    assert connection.value("INSERT INTO object_c9 DEFAULT VALUES RETURNING idgen_is(id, 'c9')")
    assert connection.value("SELECT count(class) FROM idgen_classes()") == 100

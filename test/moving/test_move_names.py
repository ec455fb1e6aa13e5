"""The mover reads pg_dump's comments and the server's CHECKs, whatever the names in them."""

import random

import pytest
from psycopg import errors, sql

from harness.moves import create, moved, refusal
from harness.mutations import SYNTAX, odd_text, seeded

# With the words of those comments.
PIECES = [*SYNTAX, *["Type: TABLE", "; Schema: ", "\n-- Name: "] * 5]
OBJECTS = """
    CREATE SCHEMA {schema}; CREATE DOMAIN {schema}.{domain} AS idgen('dom');
    CREATE TABLE {schema}.{table} (
      {key} idgen('cls') PRIMARY KEY DEFAULT idgen_next('cls'), {list} idgen('l')[],
      other {schema}.{domain});
    CREATE VIEW {schema}.{view} AS SELECT * FROM {schema}.{table} WHERE right({key}, 3) = 'cls';
    GRANT SELECT ON {schema}.{view} TO app; COMMENT ON TABLE {schema}.{table} IS 'odd';
    INSERT INTO {schema}.{table} DEFAULT VALUES"""


@seeded
def test_objects_with_odd_names_go_there_and_back(cluster, seed, effort):
    chance = random.Random(seed)
    namings = [{what: sql.Identifier(f"{odd_text(chance, 3, PIECES)[:40]}{what[0]}{number}")
                for what in ("schema", "domain", "table", "key", "list", "view")}
               for number in range(12 * effort)]
    native = create(cluster, "native")
    for names in namings:
        native.execute(sql.SQL(OBJECTS).format(**names))
    portable = moved(native)
    for names in namings:
        rows = sql.SQL("SELECT {key}::text FROM {schema}.{view}").format(**names)
        assert portable.rows(rows) == native.rows(rows) != []
        with pytest.raises(errors.CheckViolation):
            portable.execute(sql.SQL("UPDATE {schema}.{table} SET {key} = idgen_next('x')")
                             .format(**names))
    assert moved(portable).schema_dump() == native.schema_dump()


@pytest.mark.parametrize("name", ["a; Type: TABLE; Schema: b", "a; Owner: b"])
def test_a_name_that_makes_a_comment_ambiguous_is_refused(cluster, name):
    source = create(cluster, "portable")
    source.execute(sql.SQL("CREATE SCHEMA {0}; CREATE DOMAIN {0}.d AS idgen")
                   .format(sql.Identifier(name)))
    assert "Rename it" in refusal(source, create(cluster))

"""Kind bigint, and keys that have run out."""

import pytest
from psycopg import errors

from harness.adopting import adopt, statements, warnings_of

pytestmark = pytest.mark.both_editions

LAST = 2**31 - 1
WIDEN = "DO $$ BEGIN EXECUTE (SELECT idgen_adopt_ddl('t', 'bigint', col => 'id')); END $$"
FULL = f"CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t VALUES (1), ({LAST - 600});"
WRAP = f"ALTER SEQUENCE t_id_seq MINVALUE {-LAST - 1} RESTART {-LAST - 1};"
DESCEND = f"ALTER SEQUENCE t_id_seq INCREMENT -1 MINVALUE {-LAST - 1} MAXVALUE -1 START -1 RESTART;"
INSERT = "INSERT INTO t DEFAULT VALUES RETURNING id"
SEQUENCE = "CREATE SEQUENCE s AS integer;"


@pytest.mark.parametrize("table", [
    "CREATE TABLE t (id serial PRIMARY KEY); ALTER SEQUENCE t_id_seq RENAME TO s",
    "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME s) PRIMARY KEY)",
    "CREATE TABLE t (id bigint GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME s) PRIMARY KEY);"
    "ALTER SEQUENCE s AS integer",
    f"{SEQUENCE} CREATE TABLE t (k text PRIMARY KEY DEFAULT '',"
    " id int UNIQUE DEFAULT idgen_incr('s'))",
    f"{SEQUENCE} CREATE TABLE t (id bigint PRIMARY KEY DEFAULT idgen_incr('s'))",
    f"{SEQUENCE} CREATE TABLE t (id int PRIMARY KEY DEFAULT nextval('s')::integer)",
    f"{SEQUENCE} CREATE DOMAIN d AS int DEFAULT nextval('s'); CREATE TABLE t (id d PRIMARY KEY)",
    f"CREATE SEQUENCE s MAXVALUE {LAST}; CREATE TABLE t (id int PRIMARY KEY DEFAULT nextval('s'))"])
def test_inserts_go_on_past_the_old_end(connection, table):
    connection.execute(f"""{table}; SELECT setval('s', {LAST});
        CREATE TABLE child (t int UNIQUE REFERENCES t (id)); CREATE VIEW v AS TABLE child;
        CREATE TABLE grandchild (t smallint REFERENCES child (t))""")
    identity = """SELECT attidentity FROM pg_attribute
                   WHERE attrelid = 't'::regclass AND attname = 'id'"""
    before = connection.value(identity)
    connection.execute(WIDEN)
    assert connection.value(INSERT) == LAST + 1
    connection.execute("INSERT INTO v SELECT id FROM t; INSERT INTO grandchild TABLE v")
    assert connection.value(identity) == before
    assert "No table is rewritten" in statements(connection, "t", "bigint", col="id")[0]


@pytest.mark.parametrize("default", ["idgen_snowflake()",
                                     "idgen_mask_bigint(idgen_incr('s'), 'k')"])
def test_a_generator_stays_the_default(connection, default):
    connection.execute(f"""{SEQUENCE} SELECT idgen_create_key('k'), setval('s', {LAST});
        CREATE TABLE t (id bigint PRIMARY KEY DEFAULT {default}); ALTER SEQUENCE s OWNED BY t.id;
        CREATE TABLE child (t int REFERENCES t); INSERT INTO t VALUES (1e15)""")
    defaults = "SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = 't'::regclass"
    before = connection.value(defaults)
    connection.execute(WIDEN)
    connection.execute(f"WITH made AS ({INSERT}) INSERT INTO child TABLE made")
    assert connection.value(defaults) == before
    assert connection.value("SELECT last_value FROM s") < 10**15


@pytest.mark.parametrize("owned", [True, False])
def test_the_sequence_of_an_application_is_widened(connection, owned):
    connection.execute(f"{SEQUENCE} CREATE TABLE t (id int PRIMARY KEY);"
                       f" SELECT setval('s', {LAST});"
                       + "ALTER SEQUENCE s OWNED BY t.id" * owned)
    adopt(connection, "t", "bigint", seq=None if owned else "s")
    assert connection.value("INSERT INTO t VALUES (nextval('s')) RETURNING id") == LAST + 1
    with pytest.raises(errors.NotNullViolation):
        connection.execute(INSERT)


def test_a_chosen_limit_stays(connection):
    connection.execute("CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY (MAXVALUE 999 CYCLE))")
    connection.execute(WIDEN)
    assert connection.row("SELECT data_type::text, max_value, cycle FROM pg_sequences"
                          " WHERE sequencename = 't_id_seq'") == ("bigint", 999, True)


@pytest.mark.parametrize("setup, kind, first", [
    (WRAP, "counter", -LAST - 1),
    (f"{WRAP} {INSERT}; INSERT INTO t VALUES (-1000000)", "counter", -999999),
    # Only 499 values are left below zero, and 600 above the rows.
    (f"{WRAP} INSERT INTO t VALUES (-500)", "counter", LAST - 599),
    (f"{WRAP} {INSERT}", "bigint", LAST - 599),
    (f"{WRAP} ALTER SEQUENCE t_id_seq MAXVALUE -1 START -5", "bigint", -LAST - 1),
    (f"{DESCEND} SELECT setval('t_id_seq', {-LAST - 1})", "bigint", -LAST - 2)])
def test_a_full_key_that_went_below_zero_goes_on(connection, setup, kind, first):
    connection.execute(FULL + setup)
    adopt(connection, "t", kind)
    assert connection.value(INSERT) == first


def test_a_narrow_column_that_shares_the_sequence_is_named_and_goes_on(connection):
    connection.execute(f"{FULL} {WRAP} INSERT INTO t VALUES ({LAST});"
                       "CREATE TABLE other (n int DEFAULT nextval('t_id_seq'))")
    with warnings_of(connection) as warnings:
        adopt(connection, "t", "bigint")
    assert "public.other.n" in warnings[0]
    assert connection.value("INSERT INTO other DEFAULT VALUES RETURNING n") < 0


def test_the_hint_for_a_descending_counter_lets_inserts_go_on(connection):
    connection.execute(f"{FULL} {DESCEND} {INSERT}")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="descends") as refusal:
        statements(connection, "t", "counter")
    adopt(connection, "t", "bigint")
    connection.execute(refusal.value.diag.message_hint.split(", ")[1].removeprefix("run "))
    adopt(connection, "t", "counter")
    assert connection.value(INSERT) == LAST - 599


def test_the_hint_for_a_full_counter_lets_inserts_go_on(connection):
    connection.execute(f"{FULL} INSERT INTO t VALUES ({LAST})")
    with pytest.raises(errors.SequenceGeneratorLimitExceeded, match='as kind "bigint" first'):
        statements(connection, "t", "counter")
    adopt(connection, "t", "bigint")
    adopt(connection, "t", "counter")
    assert connection.value(INSERT) == LAST + 1

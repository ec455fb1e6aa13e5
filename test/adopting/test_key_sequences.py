"""Keys that an application draws from a sequence itself, and who comes to own a sequence."""

import re

import pytest
from psycopg import errors

from harness.adopting import adopt, statements, warnings_of

pytestmark = pytest.mark.both_editions

TABLE = "CREATE TABLE vegetables (id bigint PRIMARY KEY);"
INSERT = "INSERT INTO vegetables DEFAULT VALUES RETURNING id"
OWNED = "SELECT pg_get_serial_sequence('vegetables', 'id')"
# The ids that each of Hibernate's optimizers takes for a value that it draws.
BLOCKS = {"pooled": "value - 49, value", "pooled-lo": "value, value + 49"}


def refusal_of(connection, kind="counter"):
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="may draw") as refusal:
        statements(connection, "vegetables", kind)
    return re.findall(r"seq => '(.*?)'", refusal.value.diag.message_hint)


@pytest.mark.parametrize("optimizer", BLOCKS)
@pytest.mark.parametrize("imported", [0, 1234])
@pytest.mark.parametrize("owned", [True, False])
def test_the_default_and_an_orm_never_collide(connection, optimizer, imported, owned):
    block = (f"INSERT INTO vegetables SELECT generate_series({BLOCKS[optimizer]})"
             " FROM nextval('vegetable_seq') value")
    connection.execute(f"""{TABLE} CREATE SEQUENCE vegetable_seq START 51 INCREMENT 50; {block};
                           INSERT INTO vegetables VALUES ({imported})""")
    if owned:
        connection.execute("ALTER SEQUENCE vegetable_seq OWNED BY vegetables.id")
    adopt(connection, "vegetables", "counter", seq=None if owned else refusal_of(connection)[0])
    for statement in [block, INSERT, INSERT, block, block, INSERT] * 20:
        connection.execute(statement)
    assert connection.value(OWNED) == "public.vegetable_seq"


@pytest.mark.parametrize("name", ["vegetables_id_seq", '"SEQ_Vegetable"', "hibernate_sequence"])
@pytest.mark.parametrize("kind", ["counter", "snowflake"])
def test_a_likely_sequence_is_named_until_the_caller_denies_it(connection, name, kind):
    connection.execute(f"{TABLE} CREATE SEQUENCE {name} START 70; CREATE SEQUENCE fruit_seq")
    likely, none = refusal_of(connection, kind)
    assert likely == f"public.{name}"
    adopt(connection, "vegetables", kind, seq=none)
    assert connection.value(INSERT) != 70
    assert not connection.value(f"SELECT is_called FROM {name}")


def test_a_sequence_that_a_trigger_draws_from_is_likely(connection):
    connection.execute(TABLE + """CREATE SEQUENCE odd;
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN NEW.id := nextval('odd'); RETURN NEW; END $$;
        CREATE TRIGGER g BEFORE INSERT ON vegetables FOR EACH ROW EXECUTE FUNCTION f()""")
    assert refusal_of(connection)[0] == "public.odd"


def test_a_wrong_sequence_is_refused(connection):
    connection.execute("CREATE TABLE t (id serial); CREATE SEQUENCE s")
    with pytest.raises(errors.WrongObjectType):
        statements(connection, "t", "counter", seq="t")
    with pytest.raises(errors.InvalidParameterValue, match="draws from sequence public.t_id_seq"):
        statements(connection, "t", "counter", seq="s")
    adopt(connection, "t", "counter")


def test_keys_that_are_multiples_of_the_sequence_are_suspected(connection):
    connection.execute(f"{TABLE} CREATE SEQUENCE s;"
                       " INSERT INTO vegetables VALUES (nextval('s') * 50)")
    with warnings_of(connection) as warnings:
        statements(connection, "vegetables", "counter", seq="s")
    assert warnings == ["the keys of public.vegetables are far above sequence public.s"]


@pytest.mark.parametrize("use, seq, owned", [
    ("ALTER TABLE vegetables ALTER id SET DEFAULT nextval('s')", None, "public.s"),
    ("ALTER TABLE vegetables ALTER id SET DEFAULT nextval('s');"
     "CREATE TABLE fruit (id bigint DEFAULT nextval('s'))", None, None),
    ("ALTER TABLE vegetables ALTER id SET DEFAULT nextval('s');"
     "CREATE FUNCTION f() RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('s') $$", None, None),
    # Nothing says that the application draws no other table's keys from it.
    ("SELECT", "s", None)])
def test_the_key_owns_its_sequence_unless_others_may_need_it(connection, use, seq, owned):
    connection.execute(f"{TABLE} CREATE SEQUENCE s; {use}")
    adopt(connection, "vegetables", "counter", seq=seq)
    assert connection.value(OWNED) == owned
    assert connection.value(INSERT) == connection.value("SELECT last_value FROM s")


@pytest.mark.parametrize("default", ["nextval('public.legacy'::text)", "next_id()"])
def test_a_sequence_that_the_default_hides_is_named(connection, default):
    connection.execute(f"""{TABLE} CREATE SEQUENCE legacy; SELECT setval('legacy', 5);
        CREATE FUNCTION next_id() RETURNS bigint LANGUAGE sql AS $$ SELECT nextval('legacy') $$;
        ALTER TABLE vegetables ALTER id SET DEFAULT {default}""")
    adopt(connection, "vegetables", "counter", seq=refusal_of(connection)[0])
    assert (connection.value(INSERT), connection.value("SELECT next_id() > 6")) == (6, True)


def test_keys_that_are_spaced_out_become_a_counter_only_on_request(connection):
    connection.execute(f"{TABLE} CREATE SEQUENCE s;"
                       f"ALTER TABLE vegetables ALTER id SET DEFAULT nextval('s') * 10 + 3;"
                       f" {INSERT}")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="other values"):
        statements(connection, "vegetables", "counter")
    adopt(connection, "vegetables", "counter", seq="-")
    assert connection.value(INSERT) == 14

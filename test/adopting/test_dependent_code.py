"""Triggers, functions and views that an adoption would break, and columns that it leaves behind."""

import pytest
from psycopg import errors

from harness.adopting import adopt, statements, warnings_of

pytestmark = pytest.mark.both_editions

TABLES = """
    CREATE TABLE t (id serial PRIMARY KEY, name text, n int);
    CREATE TABLE child (t int REFERENCES t);
    CREATE TABLE narrow (id int, note text); CREATE TABLE wide (id bigint, note text);
    CREATE FUNCTION f(a integer, b text DEFAULT '') RETURNS integer RETURN a;
    CREATE PROCEDURE p(integer) LANGUAGE sql AS 'SELECT';"""
INSERT = "INSERT INTO t DEFAULT VALUES"


def with_trigger(connection, body):
    connection.execute(f"""{TABLES}
        CREATE FUNCTION fire() RETURNS trigger LANGUAGE plpgsql AS $$
            DECLARE small integer; large bigint; words text; BEGIN {body}; RETURN NEW; END $$;
        CREATE TRIGGER fire AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION fire(); {INSERT}""")


@pytest.mark.parametrize("kind, body", [
    ("bigint", "PERFORM f(NEW.id)"),
    ("snowflake", "IF TG_OP = 'INSERT' THEN large := public.f(b => words, a => new.\"id\" + 1); END IF"),
    ("snowflake", "-- it's; so\n IF f(NEW.id, 'a;b' || NEW.name) > 0 THEN NULL; END IF"),
    ("snowflake", "SELECT f(NEW.id) INTO STRICT small"),
    ("snowflake", "CALL p(NEW.id)"),
    ("snowflake", "INSERT INTO narrow (note, id) VALUES (lower(TG_OP), NEW.id)"),
    ("snowflake", "small := NEW.id"),
    ("high-low", "PERFORM f(NEW.id)"),
    ("high-low", "large := NEW.id"),
    ("high-low", "INSERT INTO wide VALUES (NEW.id)"),
    ("high-low", "UPDATE wide SET note = 'x' WHERE id = NEW.id")])
def test_a_trigger_that_would_fail_is_refused(connection, kind, body):
    with_trigger(connection, body)
    with pytest.raises(errors.DatatypeMismatch, match="trigger fire on table public.t"):
        statements(connection, "t", kind)
    connection.execute("DROP TRIGGER fire ON t")
    adopt(connection, "t", kind)
    # The refusal was right.
    connection.execute("CREATE TRIGGER fire AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION fire()")
    with pytest.raises((errors.ProgrammingError, errors.DataError)):
        connection.execute(INSERT)


def test_the_hint_for_a_trigger_lets_writes_go_on(connection):
    with_trigger(connection, "PERFORM f(NEW.id)")
    with pytest.raises(errors.DatatypeMismatch, match="passes the key to take the new type"):
        statements(connection, "t", "snowflake")
    connection.execute("DROP FUNCTION f; CREATE FUNCTION f(bigint) RETURNS bigint RETURN $1")
    adopt(connection, "t", "snowflake")
    connection.execute(INSERT)


@pytest.mark.parametrize("kind, body", [
    ("snowflake", "INSERT INTO wide VALUES (NEW.id); large := NEW.id"),
    ("snowflake", "PERFORM f(NEW.n), 'f(NEW.id)' /* f(NEW.id) */"),
    ("snowflake", "UPDATE narrow SET note = words WHERE id = NEW.id"),
    ("snowflake", "IF TG_TABLE_NAME = 'other' THEN PERFORM f(NEW.id); END IF"),
    ("snowflake", "INSERT INTO child VALUES (NEW.id)"),
    ("high-low", "INSERT INTO child VALUES (NEW.id); DELETE FROM child WHERE t = NEW.id"),
    ("high-low", "INSERT INTO wide (note) VALUES (NEW.id); words := NEW.id")])
def test_a_trigger_that_has_fired_goes_on_in_an_open_connection(database, connection, kind, body):
    with_trigger(connection, body)
    with database.connect() as other, warnings_of(other) as warnings:
        adopt(other, "t", kind)
    assert [warning.split(" may")[0] for warning in warnings] == ["function public.fire()"]
    connection.execute(INSERT)


def test_so_does_a_trigger_whose_function_is_another_roles(database, connection):
    with_trigger(connection, "INSERT INTO wide VALUES (NEW.id)")
    owner = f"{database.name}_owner"
    connection.execute(f"CREATE ROLE {owner}; ALTER TABLE t OWNER TO {owner};"
                       f"ALTER TABLE child OWNER TO {owner}")
    with database.connect() as other:
        other.execute(f"SET ROLE {owner}")
        adopt(other, "t", "snowflake")
    connection.execute(INSERT)


def test_so_does_a_function_that_took_the_columns_type(database, connection):
    connection.execute(TABLES + """
        CREATE FUNCTION add() RETURNS bigint LANGUAGE plpgsql AS $$ DECLARE made t.id%TYPE;
            BEGIN INSERT INTO t DEFAULT VALUES RETURNING id INTO made; RETURN made; END $$;
        SELECT add()""")
    with database.connect() as other:
        adopt(other, "t", "snowflake")
    assert connection.value("SELECT add()") > 2**32


@pytest.mark.parametrize("code", [
    "VIEW v AS SELECT note FROM t p JOIN wide ON note = p.id::text",
    "VIEW v AS SELECT note FROM child JOIN wide ON note = 'it''s:' || t",
    "VIEW v AS SELECT concat(lower(name), '/', id) FROM t",
    "VIEW v AS SELECT id::numeric FROM t",
    'VIEW u AS SELECT id AS "Key" FROM t; CREATE VIEW v AS SELECT "Key"::varchar FROM u',
    "POLICY v ON t USING (id::text = current_setting('app.id'))"])
def test_what_would_give_other_results_is_refused(connection, code):
    connection.execute(f"{TABLES} CREATE {code}")
    statements(connection, "t", "snowflake")
    with pytest.raises(errors.DatatypeMismatch, match=r'"public.t": \w+ (public.)?v '):
        statements(connection, "t", "high-low")
    connection.execute("DROP VIEW IF EXISTS v; DROP POLICY IF EXISTS v ON t")
    adopt(connection, "t", "high-low")


def test_a_cast_of_another_column_is_no_obstacle(connection):
    connection.execute(f"""{TABLES} CREATE TABLE done (id idgen); {INSERT}; INSERT INTO wide VALUES (1);
        CREATE VIEW v AS SELECT t.id, n::text, w.id::text AS other, d.id::varchar AS third, '(t.id)::text'
                           FROM t, wide w LEFT JOIN done d ON true""")
    adopt(connection, "t", "high-low")
    assert connection.value("SELECT other FROM v") == "1"


def function(body):
    return f"CREATE FUNCTION g() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN {body}; END $$"


@pytest.mark.parametrize("kind, code", [
    ("counter", function(f"{INSERT}; RETURN currval('t_id_seq')")),
    ("counter", function("RETURN CURRVAL(pg_get_serial_sequence('public.t', 'id'))")),
    ("snowflake", function(f"{INSERT}; RETURN lastval()")),
    ("snowflake", "CREATE VIEW v AS SELECT currval('t_id_seq')"),
    ("counter", "CREATE FUNCTION g() RETURNS bigint RETURN currval(pg_get_serial_sequence('t', 'id'))"),
    ("counter", "ALTER TABLE child ALTER t SET DEFAULT currval('t_id_seq')")])
def test_what_would_read_a_wrong_key_is_refused(connection, kind, code):
    connection.execute(TABLES + code)
    statements(connection, "t", "bigint")
    with pytest.raises(errors.DependentObjectsStillExist, match="from RETURNING"):
        statements(connection, "t", kind)
    connection.execute("DROP VIEW IF EXISTS v; DROP FUNCTION IF EXISTS g;"
                       "ALTER TABLE child ALTER t DROP DEFAULT;"
                       + function(f"DECLARE k bigint; BEGIN {INSERT} RETURNING id INTO k; RETURN k; END"))
    adopt(connection, "t", kind)
    assert connection.value("SELECT g()") == connection.value("SELECT id FROM t")


@pytest.mark.parametrize("kind, body, is_suspect", [
    ("counter", "RETURN currval(current_setting('app.seq'))", True),
    ("counter", "PERFORM nextval('t_id_seq'); RETURN currval('t_id_seq')", True),
    ("snowflake", "RETURN lastval()", True),
    ("counter", f"{INSERT}; RETURN lastval()", False),
    ("counter", "RETURN currval('other_seq') /* currval('t_id_seq') */", False),
    ("snowflake", "INSERT INTO wide DEFAULT VALUES; RETURN lastval()", False)])
def test_what_may_read_a_wrong_key_is_named(connection, kind, body, is_suspect):
    connection.execute(TABLES + function(body))
    with warnings_of(connection) as warnings:
        statements(connection, "t", kind)
    assert [warning.split(" calls")[0] for warning in warnings] == ["function public.g()"] * is_suspect


def test_columns_with_no_foreign_key_are_named_first(connection):
    connection.execute("""
        CREATE TABLE projects (id serial PRIMARY KEY); CREATE TABLE other (id int PRIMARY KEY);
        CREATE TABLE task (project_id int, "parentProjectId" int, project_ids int[], project_idea int);
        CREATE TABLE roomy (project_id bigint); CREATE TABLE linked (project_id int REFERENCES projects);
        CREATE TABLE elsewhere (project_id int REFERENCES other)""")
    loose = ['public.task."parentProjectId"', "public.task.project_id", "public.task.project_ids"]
    for kind, expected in [("counter", []), ("bigint", loose), ("snowflake", loose),
                           ("high-low", ["public.roomy.project_id", *loose])]:
        with warnings_of(connection) as warnings:
            lines = statements(connection, "projects", kind)[0].splitlines()
        assert [warning.split()[1] for warning in warnings] == expected
        assert [line.split()[3] for line in lines[:len(expected)]] == expected

    connection.execute("ALTER TABLE task ADD FOREIGN KEY (project_id) REFERENCES projects NOT VALID")
    adopt(connection, "projects", "snowflake")
    connection.execute("WITH made AS (INSERT INTO projects DEFAULT VALUES RETURNING id)"
                       " INSERT INTO task TABLE made")


def test_a_long_kind_is_not_echoed(connection):
    with pytest.raises(errors.InvalidParameterValue) as refusal:
        statements(connection, "pg_class", "x" * 2**20)
    assert len(str(refusal.value)) < 1000

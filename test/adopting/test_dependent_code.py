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
    ("snowflake",
     "IF TG_OP = 'INSERT' THEN large := public.f(b => words, a => new.\"id\" + 1); END IF"),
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
    "VIEW v AS SELECT max(id)::text FROM t",
    "VIEW v AS SELECT name FROM t WHERE name::jsonb @> jsonb_build_object('page', id)",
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
    connection.execute(f"""{TABLES} CREATE TABLE done (id idgen); {INSERT};
        INSERT INTO wide VALUES (1);
        CREATE VIEW v AS SELECT t.id, n::text, w.id::text AS other, d.id::varchar AS third,
                                '(t.id)::text'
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
    ("counter",
     "CREATE FUNCTION g() RETURNS bigint RETURN currval(pg_get_serial_sequence('t', 'id'))"),
    ("counter", "ALTER TABLE child ALTER t SET DEFAULT currval('t_id_seq')")])
def test_what_would_read_a_wrong_key_is_refused(connection, kind, code):
    connection.execute(TABLES + code)
    statements(connection, "t", "bigint")
    with pytest.raises(errors.DependentObjectsStillExist, match="from RETURNING"):
        statements(connection, "t", kind)
    connection.execute("DROP VIEW IF EXISTS v; DROP FUNCTION IF EXISTS g;"
                       "ALTER TABLE child ALTER t DROP DEFAULT;"
                       + function(f"DECLARE k bigint; BEGIN {INSERT} RETURNING id INTO k;"
                                  " RETURN k; END"))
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
    assert [warning.split(" calls")[0] for warning in warnings] == [
        "function public.g()"] * is_suspect


def test_columns_with_no_foreign_key_are_named_first(connection):
    connection.execute("""
        CREATE TABLE projects (id serial PRIMARY KEY); CREATE TABLE other (id int PRIMARY KEY);
        CREATE TABLE task (project_id int, "parentProjectId" int, project_ids int[],
                           project_idea int);
        CREATE TABLE roomy (project_id bigint);
        CREATE TABLE linked (project_id int REFERENCES projects);
        CREATE TABLE elsewhere (project_id int REFERENCES other)""")
    loose = ['public.task."parentProjectId"', "public.task.project_id", "public.task.project_ids"]
    for kind, expected in [("counter", []), ("bigint", loose), ("snowflake", loose),
                           ("high-low", ["public.roomy.project_id", *loose])]:
        with warnings_of(connection) as warnings:
            lines = statements(connection, "projects", kind)[0].splitlines()
        assert [warning.split()[1] for warning in warnings] == expected
        assert [line.split()[3] for line in lines[:len(expected)]] == expected

    connection.execute("ALTER TABLE task ADD FOREIGN KEY (project_id) REFERENCES projects"
                       " NOT VALID")
    adopt(connection, "projects", "snowflake")
    connection.execute("WITH made AS (INSERT INTO projects DEFAULT VALUES RETURNING id)"
                       " INSERT INTO task TABLE made")


def test_a_long_kind_is_not_echoed(connection):
    with pytest.raises(errors.InvalidParameterValue) as refusal:
        statements(connection, "pg_class", "x" * 2**20)
    assert len(str(refusal.value)) < 1000


def test_a_trigger_is_judged_where_only_the_values_grow(connection):
    with_trigger(connection, "INSERT INTO narrow VALUES (NEW.id)")
    adopt(connection, "t", "bigint")
    with pytest.raises(errors.DatatypeMismatch, match="trigger fire"):
        statements(connection, "t", "snowflake")


def trigger(body, each="FOR EACH ROW"):
    return f"""FUNCTION g() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body}; RETURN NEW; END $$;
               CREATE TRIGGER g AFTER INSERT ON t {each} EXECUTE FUNCTION g()"""


@pytest.mark.parametrize("key", ["serial", "bigserial"])
@pytest.mark.parametrize("code, suspects", [
    (trigger("EXECUTE 'INSERT INTO log SELECT ($1).*' USING NEW"), ["function public.g()"]),
    (trigger("INSERT INTO log SELECT * FROM added", "REFERENCING NEW TABLE added"),
     ["function public.g()"]),
    (trigger("PERFORM (to_jsonb(NEW) ->> TG_ARGV[0])::int"), ["function public.g()"]),
    (trigger("NEW.changed := now()"), []),
    ("RULE r AS ON UPDATE TO t DO ALSO INSERT INTO log VALUES (old.id)",
     ["rule r on table public.t"]),
    ("INDEX i ON t ((id * 100))", ["index public.i"]),
    ("VIEW v AS SELECT id::smallint FROM t", ["view public.v"]),
    ("VIEW v AS SELECT id, id % 10 AS last, 2 * n AS twice FROM t", []),
    ("TABLE note (about_type text, about_id int, writer_id int)", ["column public.note.about_id"])])
def test_what_a_snowflake_may_not_fit_is_named(connection, key, code, suspects):
    connection.execute(f"CREATE TABLE t (id {key} PRIMARY KEY, n int); CREATE TABLE log (LIKE t);"
                       f"CREATE {code}")
    with warnings_of(connection) as warnings:
        statements(connection, "t", "snowflake")
    assert [warning.split(" may")[0] for warning in warnings] == suspects


def test_a_function_that_gets_the_rows_from_another_goes_on(database, connection):
    connection.execute(f"""{TABLES} {INSERT};
        CREATE FUNCTION everything() RETURNS SETOF t LANGUAGE sql AS 'TABLE t';
        {function("DECLARE q record; BEGIN FOR q IN SELECT * FROM everything() LOOP RETURN q.id;"
                  " END LOOP; END")}; SELECT g()""")
    with database.connect() as other:
        adopt(other, "t", "bigint")
    assert connection.value("SELECT g()") == 1


@pytest.mark.parametrize("kind", ["counter", "snowflake", "high-low", "bigint"])
def test_functions_that_need_the_callers_path_go_on(connection, kind):
    connection.execute(f"""{TABLES}
        CREATE FUNCTION norm(text) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT lower($1)';
        CREATE FUNCTION clean(text) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT norm($1)';
        ALTER TABLE child ADD CHECK (clean('A') = 'a');
        INSERT INTO t (name) VALUES ('A'); INSERT INTO child VALUES (1)""")
    # Later servers refuse to build it.
    if connection.info.server_version < 170000:
        connection.execute("CREATE INDEX ON t (clean(name))")
    adopt(connection, "t", kind)
    assert connection.rows("SELECT clean(name) FROM t JOIN child ON t = id") == [("a",)]


def test_a_view_cannot_get_its_owners_function_run(database, connection):
    role = f"{database.name}_reader"
    connection.execute(f"""{TABLES} CREATE ROLE {role}; GRANT SELECT ON t TO {role};
        CREATE SCHEMA own AUTHORIZATION {role}; SET ROLE {role};
        CREATE FUNCTION own.is_me(int) RETURNS boolean RETURN current_user = '{role}';
        CREATE DOMAIN own.mine AS int CHECK (own.is_me(VALUE));
        CREATE VIEW own.v AS SELECT id, '{{1}}'::own.mine[] FROM t; RESET ROLE""")
    with pytest.raises(errors.InsufficientPrivilege,
                       match="own.v again could run function own.is_me"):
        statements(connection, "t", "bigint")

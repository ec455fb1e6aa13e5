"""lastval() after an insert whose key came from idgen_incr."""

from concurrent.futures import ThreadPoolExecutor

import pytest

TABLES = """
    CREATE TABLE login (id serial PRIMARY KEY);
    CREATE TABLE event (id serial, n bigint, PRIMARY KEY (id)) PARTITION BY RANGE (id);
    CREATE TABLE event_1 PARTITION OF event DEFAULT;
    CREATE VIEW latest AS TABLE event;
    ALTER SEQUENCE event_id_seq RESTART 500;
    ALTER TABLE event ALTER id SET DEFAULT idgen_incr('event_id_seq')"""


@pytest.fixture
def connection(database):
    database.execute(TABLES)
    with database.connect() as connection:
        connection.execute("INSERT INTO login DEFAULT VALUES")
        yield connection


@pytest.mark.parametrize("insert", [
    "INSERT INTO event DEFAULT VALUES", "INSERT INTO event_1 DEFAULT VALUES",
    "INSERT INTO latest DEFAULT VALUES", "INSERT INTO event SELECT FROM generate_series(1, 3000)",
    "WITH unread AS (INSERT INTO event DEFAULT VALUES) SELECT",
    "INSERT INTO event (n) VALUES (1), (2) ON CONFLICT DO NOTHING",
    "DO $$ DECLARE k int := idgen_incr('event_id_seq');"
    " BEGIN INSERT INTO event VALUES (k); END $$"])
@pytest.mark.both_editions
def test_it_is_the_key_until_the_next_nextval(connection, insert):
    for logins in (2, 3):
        connection.execute(insert)
        assert connection.value("SELECT lastval()") == connection.value("SELECT max(id) FROM event")
        connection.execute("INSERT INTO login DEFAULT VALUES")
        assert connection.value("SELECT lastval()") == logins


@pytest.mark.both_editions
def test_a_function_and_an_after_trigger_see_it(connection):
    connection.execute("""
        CREATE TABLE seen (id bigint);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN INSERT INTO seen VALUES (lastval()); RETURN NULL; END';
        CREATE TRIGGER note AFTER INSERT ON event FOR EACH ROW EXECUTE FUNCTION note();
        DO $$ BEGIN FOR n IN 500..502 LOOP
          INSERT INTO event DEFAULT VALUES; ASSERT lastval() = n;
        END LOOP; END $$""")
    assert connection.column("TABLE seen") == [500, 501, 502]


@pytest.mark.both_editions
def test_each_connection_and_role_has_its_own(database, connection):
    role = f"writer_{database.name}"
    connection.execute(f"""CREATE ROLE {role} LOGIN; GRANT ALL ON event TO {role};
                           GRANT USAGE ON event_id_seq TO {role}""")

    def write(_):
        with database.connect(user=role) as writer:
            writer.execute("""DO $$ DECLARE key int; BEGIN FOR n IN 1..5000 LOOP
                INSERT INTO event DEFAULT VALUES RETURNING id INTO key; ASSERT lastval() = key;
                END LOOP; END $$""")

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(4)))
    assert connection.value("SELECT lastval()") == 1


def test_other_draws_leave_it_alone(connection):
    connection.execute("""
        CREATE SEQUENCE free; CREATE SEQUENCE side OWNED BY event.n;
        SELECT idgen_incr('event_id_seq'), idgen_segment('event_id_seq', 5), idgen_next('a');
        INSERT INTO login VALUES (idgen_incr('free') + 100); UPDATE event SET n = 1""")
    assert connection.value("SELECT lastval()") == 1
    connection.execute("ALTER TABLE event ALTER n SET DEFAULT idgen_incr('side');"
                       "INSERT INTO event DEFAULT VALUES")
    assert connection.value("SELECT lastval()") == 506
    connection.execute("ALTER SEQUENCE event_id_seq OWNED BY NONE;"
                       "INSERT INTO event DEFAULT VALUES")
    assert connection.value("SELECT lastval()") == 506
    connection.execute("ALTER SEQUENCE event_id_seq OWNED BY event.id;"
                       "INSERT INTO event DEFAULT VALUES")
    assert connection.value("SELECT lastval()") == 508


def test_the_spare_sequence_tells_no_key(connection):
    connection.execute("INSERT INTO event DEFAULT VALUES")
    assert connection.value("SELECT last_value FROM idgen_catalog.last_key") == 1


def test_the_spare_sequence_tells_no_key_on_a_standby(make_cluster):
    primary = make_cluster()
    primary.admin.execute(f"CREATE EXTENSION idgen; {TABLES}")
    standby = primary.standby()
    with primary.admin.connect() as connection:
        for before in ("SELECT", "SELECT", "CHECKPOINT"):
            connection.execute(before)
            connection.execute("INSERT INTO event DEFAULT VALUES")
            standby.catch_up(primary)
            assert standby.admin.value("SELECT last_value FROM idgen_catalog.last_key") < 500


@pytest.mark.parametrize("spare", ["INCREMENT 1", "INCREMENT 50 CACHE 10"])
@pytest.mark.parametrize("key", [-2 ** 63, 7, 2 ** 63 - 1])
def test_it_is_any_key_however_the_spare_sequence_was_altered(connection, spare, key):
    connection.execute(f"""
        INSERT INTO event DEFAULT VALUES; ALTER SEQUENCE idgen_catalog.last_key {spare};
        CREATE TABLE t (id bigserial PRIMARY KEY);
        ALTER SEQUENCE t_id_seq MINVALUE {min(key, 1)} RESTART {key}""")
    connection.execute("INSERT INTO t VALUES (idgen_incr('t_id_seq'))")
    assert connection.value("SELECT lastval()") == key


@pytest.mark.parametrize("setup, table", [
    ("ALTER TABLE t ADD other bigint DEFAULT idgen_incr('event_id_seq')", "t"),
    ("""CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM idgen_incr(''event_id_seq''); RETURN NEW; END';
        CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()""", "t"),
    ("CREATE TABLE child () INHERITS (t); CREATE TABLE heir () INHERITS (child)", "heir")])
def test_it_is_the_key_beside_another_tables_and_in_a_child(connection, setup, table):
    connection.execute("CREATE TABLE t (id serial PRIMARY KEY); ALTER SEQUENCE t_id_seq RESTART 70;"
                       f"ALTER TABLE t ALTER id SET DEFAULT idgen_incr('t_id_seq'); {setup}")
    for key in (70, 71):
        connection.execute(f"INSERT INTO {table} DEFAULT VALUES")
        assert connection.value("SELECT lastval()") == key

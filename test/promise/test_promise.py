"""No repeat and no decrease across rollbacks, connections and changes to a generator's objects."""

import pytest
from psycopg import errors

from harness.draws import GENERATORS, SEQUENCES, draw, increasing, together

each_generator = pytest.mark.parametrize("call", GENERATORS.values(), ids=GENERATORS)


@pytest.fixture(autouse=True)
def sequences(database):
    database.execute(SEQUENCES)


@pytest.fixture
def other(database):
    with database.connect() as connection:
        yield connection


@each_generator
def test_a_rollback_gives_nothing_back(connection, other, call):
    values = []
    connection.add_notice_handler(lambda n: values.append(type(values[0])(n.message_primary)))
    for count in (1, 1000):
        with connection.transaction(force_rollback=True):
            values += draw(connection, call, count)
            with connection.transaction(force_rollback=True):
                values += draw(connection, call, count)
            values += draw(other, call) + draw(connection, call)
        connection.execute(f"DO $$ BEGIN RAISE NOTICE '%', {call}; RAISE division_by_zero;"
                           " EXCEPTION WHEN division_by_zero THEN END $$")
        values += draw(other, call)
    assert len(values) == 2010 and increasing(values)


@pytest.mark.parametrize("call", [*GENERATORS.values(), "idgen_uuid7()"], ids=[*GENERATORS, "v7"])
def test_a_later_call_on_any_connection_gets_a_greater_value(database, call):
    returned = []

    def job(connection):
        for turn in range(100):
            before = returned[-1:]
            values = draw(connection, call, 2 + turn % 10 * 40)
            assert increasing(before + values)
            returned.extend(values)

    together(database, [job] * 4)
    assert len(set(returned)) == len(returned)


@pytest.mark.parametrize("change", [
    "ALTER SEQUENCE counter RESTART", "SELECT setval('counter', 1, false)",
    "DROP SEQUENCE counter; CREATE SEQUENCE counter",
    "ALTER SEQUENCE counter RENAME TO old; CREATE SEQUENCE counter"])
def test_a_block_goes_with_its_sequence(connection, other, change):
    connection.execute("PREPARE warm AS SELECT idgen_incr('counter')")
    draw(connection, GENERATORS["incr"], 1000)
    other.execute(change)
    assert connection.value("EXECUTE warm") == 1
    assert draw(other, GENERATORS["incr"]) == [2]


def test_a_serial_whose_sequence_is_in_no_real_period_is_refused(connection):
    connection.execute("SELECT setval('serial', to_char(now(), 'YYYY1399000000005')::bigint)")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="1399, which is no date"):
        draw(connection, GENERATORS["serial"])


def test_a_session_goes_with_its_extension(connection, other):
    connection.execute("SELECT idgen_set_node(3), idgen_create_key('k')")
    connection.execute("SELECT idgen_mask(idgen_next('a'), 'k'), idgen_snowflake()")
    other.execute("DROP EXTENSION idgen; CREATE EXTENSION idgen")
    assert connection.value("SELECT idgen_next('a')") == "#####1#####0##a"
    assert other.value("SELECT session FROM idgen_lease()") == 2
    assert connection.value("SELECT node FROM idgen_snowflake_parts(idgen_snowflake())") == 0
    with pytest.raises(errors.UndefinedObject):
        connection.execute("SELECT idgen_mask_bigint(1, 'k')")


def test_databases_with_the_same_names_and_oids_share_nothing(database, make_database):
    both = "SELECT idgen_next('a'), idgen_incr('counter')"
    twin = make_database(extension=False)
    for _ in range(2):
        twin.cluster.admin.execute(f"DROP DATABASE {twin.name}")
        twin.cluster.admin.execute(f"CREATE DATABASE {twin.name} TEMPLATE {database.name}")
        assert twin.rows(both + " FROM generate_series(1, 100)")[0] == ("#####1#####0##a", 1)
    assert database.rows(both) == [("#####1#####0##a", 1)]


def test_setval_after_a_bulk_load_counts_at_once(connection, other):
    connection.execute("CREATE TABLE item (id bigint PRIMARY KEY DEFAULT idgen_incr('counter'))")
    connection.execute("INSERT INTO item SELECT FROM generate_series(1, 1000)")
    # Still inside the block that is reserved.
    other.execute("INSERT INTO item SELECT generate_series(1001, 1010);"
                  "SELECT setval('counter', max(id)) FROM item")
    assert connection.value("INSERT INTO item DEFAULT VALUES RETURNING id") == 1011


def test_segments_counters_and_nextval_never_overlap(database):
    def taking(query):
        return lambda connection: [v for _ in range(150) for v in connection.column(query)]

    taken = together(database, [
        *[taking("SELECT generate_series(first, last) FROM idgen_segment('counter', 14)")] * 8,
        *[taking("SELECT idgen_incr('counter') FROM generate_series(1, 14)")] * 2,
        *[taking("SELECT nextval('counter') FROM generate_series(1, 14)")] * 2])
    assert all(map(increasing, taken))
    assert len(set().union(*taken)) == 12 * 150 * 14


@pytest.mark.parametrize("call", [*GENERATORS.values(), "idgen_gapless('a')"],
                         ids=[*GENERATORS, "gapless"])
def test_lastval_stays_the_identity_key(connection, call):
    connection.execute("CREATE TABLE item (id int GENERATED ALWAYS AS IDENTITY (START 5000),"
                       f" code text DEFAULT {call})")
    for _ in range(40):
        key = connection.value("INSERT INTO item DEFAULT VALUES RETURNING id")
        assert connection.value("SELECT lastval()") == key


def test_truncating_all_user_tables_restarts_only_owned_sequences(connection, other):
    connection.execute("""
        CREATE TABLE item (
            id idgen DEFAULT idgen_next('a'), flake bigint DEFAULT idgen_snowflake(),
            n bigint DEFAULT idgen_incr('counter'),
            code text DEFAULT idgen_serial('serial', '{0}'));
        ALTER SEQUENCE counter OWNED BY item.n; ALTER SEQUENCE serial OWNED BY item.code""")
    rows = []
    for _ in range(3):
        rows += connection.rows("INSERT INTO item SELECT FROM generate_series(1, 100) RETURNING *")
        assert rows[-100][2:] == (1, "1")
        tables = other.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        other.execute(f"TRUNCATE {', '.join(tables)} RESTART IDENTITY")
    assert increasing([row[0] for row in rows]) and increasing([row[1] for row in rows])


def test_an_unlogged_sequence_is_refused(database, connection):
    if database.cluster.version < 15:
        pytest.skip("unlogged sequences begin in PostgreSQL 15")
    draw(connection, GENERATORS["incr"], 100)
    database.execute("ALTER SEQUENCE counter SET UNLOGGED")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="unlogged"):
        draw(connection, GENERATORS["incr"])


def test_concurrent_gapless_numbers_have_no_hole(database):
    def job(connection):
        kept = []
        for turn in range(60):
            with connection.transaction(force_rollback=turn % 3 == 0):
                number = int(connection.value("SELECT idgen_gapless('invoice')"))
            kept += [number] if turn % 3 else []
        return kept

    assert sorted(sum(together(database, [job] * 5), [])) == list(range(1, 201))

"""A database goes to the other edition and back, with all that it has."""

import pytest
from psycopg import errors

from harness.moves import SHOP, create, move, moved

ORDER = '"Order; ""x"""'
RELATIONS = ["customer", ORDER, "event", "invoice", "sale", "summary", "classes", "picked",
             "frozen", "idgen_nodes", "idgen_gapless_series", "untouched()",
             "idgen_current_node()", "lo_get(4242)",
             "(SELECT idgen_mask(id, 'it''s'), is_first(id) FROM customer)"]
GRANTS = """
    SELECT name, grantee::regrole::text, privilege_type, is_grantable FROM (
        SELECT proname::text, proacl, proowner FROM pg_proc
         WHERE pronamespace = 'public'::regnamespace
        UNION ALL SELECT relname, relacl, relowner FROM pg_class
                   WHERE relnamespace = 'public'::regnamespace
        UNION ALL SELECT attname, attacl, 0 FROM pg_attribute WHERE attrelid = 'customer'::regclass
        UNION ALL SELECT oid::text, lomacl, lomowner FROM pg_largeobject_metadata
        UNION ALL SELECT 'default', defaclacl, defaclrole FROM pg_default_acl
      ) o (name, acl, owner), aclexplode(acl)
     WHERE grantee IN ('app'::regrole, 'backup'::regrole) ORDER BY 1, 2, 3"""


def shop(cluster, edition):
    database = create(cluster, edition)
    cluster.run("psql", "-Xq", "-vON_ERROR_STOP=1", "-f-", database.conninfo,
                stdin=SHOP.read_text())
    return database


@pytest.fixture(scope="module")
def journey(cluster):
    native = shop(cluster, "native")
    portable = moved(native)
    return native, portable, moved(portable)


@pytest.fixture(scope="module")
def from_cloud(cluster):
    portable = shop(cluster, "portable")
    return portable, moved(portable)


@pytest.fixture(params=["to portable", "and back", "from the cloud"])
def pair(request):
    if request.param == "from the cloud":
        return request.getfixturevalue("from_cloud")
    native, portable, back = request.getfixturevalue("journey")
    return native, portable if request.param == "to portable" else back


def contents(database):
    with database.connect() as connection:
        return {name: sorted(connection.column(f"SELECT t::text FROM {name} t"))
                for name in RELATIONS}


def plan(database, query):
    with database.connect(options="-c enable_seqscan=off") as connection:
        return "\n".join(connection.column(f"EXPLAIN {query}"))


def test_the_default_is_the_other_edition(journey):
    assert [each.value("SELECT idgen_edition()") for each in journey] == [
        "native", "portable", "native"]


def test_rows_masks_and_grants_are_the_same(pair):
    source, target = pair
    assert contents(target) == contents(source) and all(contents(source).values())
    assert target.rows(GRANTS) == source.rows(GRANTS) != []
    target.cluster.run("pg_dump", "--username=backup", "--schema=idgen_catalog", target.name)


def test_a_round_trip_gives_the_same_schema(journey):
    assert journey[2].schema_dump() == journey[0].schema_dump()


def test_indexes_are_used(pair):
    _, target = pair
    assert "by_class" in plan(target, f"SELECT * FROM {ORDER} WHERE right(id, 3) = 'cls'")
    # The planner carries a value across a join only if no cast stands in the way.
    joined = plan(target, "SELECT * FROM sale WHERE id = '#####1#####0cus'")
    assert "customer_pkey" in joined and joined.count("#####1#####0cus") == 2
    # From PostgreSQL 19 the planner would rather read all of so small an index.
    if target.cluster.version < 19:
        joined = plan(target, "SELECT * FROM sale WHERE order_id = '#####1#####0ord'")
        assert "customer_pkey" in joined and joined.count("Index Cond") == 2


def test_every_generator_goes_on_above_the_data(pair):
    source, target = pair
    sessions = source.value("SELECT max(session) FROM idgen_sessions WHERE state <> 'frontier'")
    with target.connect(autocommit=False, options="-c TimeZone=Asia/Tokyo") as connection:
        columns = "ticket, no, flake, ahead, line"
        highest = connection.row(
            f"SELECT {', '.join(f'max({name})' for name in columns.split(', '))} FROM {ORDER}")
        *drawn, session, node, receipt = connection.row(
            f"INSERT INTO {ORDER} DEFAULT VALUES "
            f"RETURNING {columns}, idgen_session(id), idgen_node(id), receipt")
        assert all(new > old for new, old in zip(drawn, highest))
        assert drawn[0] > highest[0] + 1000
        assert session > sessions and node == 5
        assert connection.value("SELECT session FROM idgen_lease()") > session
        # In Tokyo, the date's midnight is still 2023 by UTC.
        assert receipt == "2024-61"
        assert connection.column("""
            INSERT INTO invoice SELECT min(id), branch, '2024-12-31', is_final FROM customer,
                   (VALUES ('north', true), ('north', false), ('new.\\', false))
                     v (branch, is_final)
             GROUP BY branch, is_final ORDER BY branch, is_final RETURNING "No" """) == [
                "2024/001", None, "2024/003"]
        assert connection.value("SELECT idgen_register_node('new')") == 3
        connection.execute("SELECT idgen_set_node(2)")
        assert connection.value("SELECT idgen_session(idgen_next('old'))") > 2 * 36 ** 4
        connection.rollback()


@pytest.mark.parametrize("kind, fixture", [("native", "journey"), ("portable", "from_cloud")])
def test_to_the_same_edition(kind, fixture, request):
    source = request.getfixturevalue(fixture)[0]
    target = moved(source, "--edition", kind)
    assert target.value("SELECT idgen_edition()") == kind
    assert contents(target) == contents(source)
    assert target.schema_dump() == source.schema_dump()


CLASSES = f"""
    CREATE DOMAIN person AS idgen('p') CHECK (VALUE > '#####0#####0##p');
    CREATE DOMAIN people AS idgen('p')[];
    CREATE TABLE item (id idgen('cls') PRIMARY KEY, parts idgen('a1')[], who person, crowd person[],
                       team people, name text) PARTITION BY RANGE (id);
    CREATE TABLE item_all PARTITION OF item DEFAULT;
    CREATE TABLE base (id idgen('b'), {"long" * 15}_1 idgen('b'), {"long" * 15}_2 idgen('c'));
    CREATE TABLE heir (own idgen('h')) INHERITS (base);
    CREATE VIEW grouped AS SELECT id, parts, name, count(*) FROM item GROUP BY id;
    CREATE VIEW above AS SELECT id FROM grouped;
    INSERT INTO item VALUES (idgen_next('cls'), ARRAY[idgen_next('a1'), NULL, idgen_next('a1')])"""


def test_classes_become_checks_and_come_back(cluster):
    home = "Our {ids}"
    native = create(cluster, "native", schema=home)
    path = f'SET search_path = public, "{home}";'
    native.execute(path + CLASSES)
    portable = moved(native)
    for table, value in [("item (id)", "idgen_next('x')"), ("heir (id)", "idgen_next('x')"),
                         ("heir (own)", "idgen_next('b')"),
                         ("item (id, parts)", "idgen_next('cls'), ARRAY[idgen_next('x')]"),
                         ("item (id, who)", "idgen_next('cls'), idgen_next('x')"),
                         ("item (id, team)", "idgen_next('cls'), ARRAY[idgen_next('x')]")]:
        with pytest.raises(errors.CheckViolation, match="idgen_class"):
            portable.execute(f"{path} INSERT INTO {table} VALUES ({value})")
    assert ("cls", "item") in portable.rows(
        f'SELECT class, tbl::text FROM "{home}".idgen_classes()')
    assert moved(portable).schema_dump() == native.schema_dump()


def test_text_is_not_taken_for_an_id(cluster):
    portable = create(cluster, "portable")
    portable.execute("""
        CREATE TABLE t (id idgen, code varchar, n int);
        INSERT INTO t VALUES ('#####1#####0cls', 'none', 1),
                             ('#####1#####1cls', '000001000001cls', 2);
        CREATE VIEW v AS SELECT id = '000001000000cls' AS spelled, id = code AS mixed,
            id IN (SELECT code FROM t) AS listed, n::text < 10::text AS digits,
            id IS DISTINCT FROM '#####1#####0cls' AS other, length(max(id) OVER ()),
            (SELECT a.id = t.id FROM (SELECT code AS id FROM t LIMIT 1) a) AS renamed FROM t;
        CREATE TABLE receipt (
          no text DEFAULT idgen_gapless('r', '{YYYY}-{0}', at => '2020-06-01'))""")
    native = moved(portable)
    assert native.rows("TABLE v") == portable.rows("TABLE v")
    assert native.value("INSERT INTO receipt DEFAULT VALUES RETURNING no") == "2020-1"


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_a_clock_that_is_ahead_comes_along(cluster, kind):
    source = create(cluster, kind)
    ahead = "(extract(epoch FROM now()) * 1000)::bigint + 3600000"
    source.execute(f"INSERT INTO idgen_catalog.clock VALUES ({ahead})" if kind == "native" else
                   f"SELECT setval('idgen_catalog.clock_' || n, ({ahead}) << 20)"
                   " FROM generate_series(0, 15) n")
    draw = "SELECT idgen_snowflake(), idgen_snowflake('sonyflake')"
    (before,) = source.rows(draw)
    (after,) = moved(source).rows(draw)
    assert after[0] > before[0] and after[1] > before[1]


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_a_copy_stays_one_until_it_is_numbered(cluster, kind):
    original = create(cluster, kind)
    original.execute("SELECT idgen_set_node(3)")
    drawn = original.value("SELECT idgen_next('cls')")
    target = create(cluster)
    assert "copy of node 3" in move(create(cluster, options=f"TEMPLATE {original.name}"), target)
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="copy of node 3"):
        target.execute("SELECT idgen_next('cls')")
    target.execute("SELECT idgen_set_node(3)")
    assert target.value("SELECT idgen_next('cls')") > drawn


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_each_node_number_keeps_its_own_frontier(cluster, kind):
    source = create(cluster, kind)
    source.execute(f"SELECT idgen_set_node(1), idgen_advance({2 * 36 ** 4 - 1}), idgen_lease()")
    source.execute("SELECT idgen_set_node(3)")
    target = moved(source)
    for node in (3, 2):
        target.execute(f"SELECT idgen_set_node({node})")
        assert target.value("SELECT idgen_session(idgen_next('cls'))") == node * 36 ** 4
    with pytest.raises(errors.SequenceGeneratorLimitExceeded):
        target.execute("SELECT idgen_set_node(1)")


def test_a_users_function_with_one_of_idgens_names_moves_as_the_users(cluster):
    source = create(cluster, "portable")
    source.execute("""CREATE FUNCTION idgen_next(integer) RETURNS integer RETURN $1 + 1;
                      REVOKE ALL ON FUNCTION idgen_next(integer) FROM PUBLIC;
                      GRANT EXECUTE ON FUNCTION idgen_next(integer) TO app""")
    own = """SELECT idgen_next(1), proacl::text FROM pg_proc
              WHERE oid = 'idgen_next(integer)'::regprocedure"""
    there = moved(source)
    assert there.rows(own) == moved(there).rows(own) == source.rows(own)


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_a_copy_of_a_copy_is_one_of_the_latest_node(cluster, kind):
    source = create(cluster, kind)
    for node in (7, 3):
        source.execute(f"SELECT idgen_set_node({node})")
        source = create(cluster, options=f"TEMPLATE {source.name}")
    # The order of the rows must not tell.
    source.as_superuser.execute("UPDATE idgen_catalog.node SET node = node WHERE node = 7")
    for database in (source, moved(source)):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="copy of node 3"):
            database.execute("SELECT idgen_next('cls')")


def test_numbering_that_is_switched_off_stays_so(cluster):
    source = create(cluster, "native")
    source.execute("CREATE TABLE t (no int); SELECT idgen_number_rows('t', 'no');"
                   "ALTER TABLE t DISABLE TRIGGER USER")
    target = moved(source)
    assert target.value("INSERT INTO t DEFAULT VALUES RETURNING no") is None
    target.execute("ALTER TABLE t ENABLE TRIGGER USER")
    assert target.value("INSERT INTO t DEFAULT VALUES RETURNING no") == 1


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_presets_and_a_skip_hold_after_a_move(cluster, kind):
    source = create(cluster, kind)
    source.execute("""CREATE SEQUENCE s; SELECT idgen_grant('app', 'application'),
        idgen_grant('backup', 'backup'), idgen_skip_ahead(500)""")
    target = moved(source)
    with target.as_superuser.connect(user="app") as app:
        assert app.value("SELECT idgen_gapless('a')") == "1"
    target.cluster.run("pg_dump", "--username=backup", "--schema=idgen_catalog", target.name)
    assert int(target.value("SELECT right(idgen_serial('s', '{YYYY}{0000}'), 4)")) > 500

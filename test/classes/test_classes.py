"""A table of all objects at full size, and what idgen_find shows to whom."""

import pytest
from psycopg import errors

from harness import Cluster, frozen
from harness.history import restore
from harness.object_store import ID, STORE, check_store
from harness.privileges import SPY, spied_on


def test_a_million_objects_of_a_hundred_classes(connection):
    connection.execute(STORE.format(999_999))
    connection.execute("CREATE EXTENSION amcheck; SELECT bt_index_check('object_c7_pkey', true)")
    check_store(connection)
    assert connection.rows("SELECT * FROM idgen_check()") == []


def test_the_store_survives_a_restore(database, make_database):
    database.execute(STORE.format(9999))
    copy = make_database(extension=False)
    restore(database, copy, "-j2")
    with copy.connect() as connection:
        check_store(connection)


def test_idgen_is_has_the_plan_and_the_estimate_of_right(connection):
    connection.execute("""
        CREATE TABLE item AS SELECT idgen_next(CASE WHEN n % 997 = 0 THEN 'ab' ELSE 'etc' END) AS id
        FROM generate_series(1, 20000) n;
        CREATE INDEX by_class ON item (right(id,3)); ANALYZE item""")
    plans = [connection.column(f"EXPLAIN SELECT * FROM item WHERE {condition}")
             for condition in ("idgen_is(id, 'AB')", "right(id,3) = '#ab'")]
    assert plans[0] == plans[1] and "by_class" in str(plans[0]) and "rows=20 " in plans[0][0]
    connection.execute("SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off;"
                       " PREPARE of_class AS SELECT * FROM item WHERE idgen_is(id, $1)")
    assert "by_class" in str(connection.column("EXPLAIN EXECUTE of_class ('ab')"))


def test_a_text_column_references_a_key(connection, database):
    connection.execute(f"""CREATE TABLE item (id idgen PRIMARY KEY);
        INSERT INTO item VALUES ('{ID}');
        CREATE TABLE legacy AS SELECT '0000010000070C7'::char(15) AS item""")
    reference = "ALTER TABLE legacy ADD FOREIGN KEY (item) REFERENCES item ON DELETE CASCADE"
    if database.cluster.version >= 18:
        with pytest.raises(errors.InternalError_, match="not both collatable"):
            connection.execute(reference)
        connection.execute(f"ALTER TABLE legacy ALTER item TYPE idgen; {reference}")
    else:
        connection.execute(reference)
        with pytest.raises(errors.ForeignKeyViolation):
            connection.execute("INSERT INTO legacy VALUES ('0000010000080c7')")
        with pytest.raises(errors.InternalError_, match="collation 0"):
            connection.execute("DELETE FROM item")
        connection.execute(
            connection.value("SELECT fix FROM idgen_check() WHERE problem ~ 'delete'"))
    connection.execute("DELETE FROM item")
    assert connection.rows("TABLE legacy") == []


# How each operator and function whose name idgen also uses resolves, for each mix of strings.
RESOLUTIONS = """
    CREATE DOMAIN word AS varchar(20);
    CREATE FUNCTION resolved(expression text) RETURNS text LANGUAGE plpgsql AS $$
    BEGIN
        EXECUTE 'CREATE TEMP VIEW probe AS SELECT (' || expression || ')::text';
        RAISE USING ERRCODE = 'P0099', MESSAGE = pg_get_viewdef('probe'::regclass);
    EXCEPTION WHEN OTHERS THEN
        RETURN SQLSTATE || SQLERRM;
    END $$;
    CREATE VIEW resolutions AS
    WITH string (value) AS (
        SELECT '''a''' || unnest(ARRAY['', '::text', '::varchar', '::char(1)', '::name',
                                       '::"char"', '::word'])
    ), expression (text) AS (
        SELECT format(shape, a.value, b.value) FROM string a, string b, unnest(ARRAY[
            '%s = %s', '%s <> %s', '%s < %s', '%s <= %s', '%s > %s', '%s >= %s', '%s ~<~ %s',
            '%s ~<=~ %s', '%s ~>~ %s', '%s ~>=~ %s', '%s || %s', '%s = ANY (ARRAY[%s])',
            '%s IN (%s, %2$s)', 'coalesce(%s, %s)', 'nullif(%s, %s)', 'greatest(%s, %s)']) shape
        UNION ALL
        SELECT format(shape, value) FROM string, unnest(ARRAY[
            'right(%s, 3)', 'min(%s)', 'max(%s)', 'idgen_class_number(%s)']) shape
    )
    SELECT text, resolved(text) FROM expression"""


def test_the_implicit_casts_change_no_expression_on_plain_strings(make_database):
    results = []
    without_them = make_database(extension=False)
    frozen.install_native(without_them, "1.0")
    for database in (without_them, make_database()):
        database.execute(RESOLUTIONS)
        results.append(dict(database.rows("TABLE resolutions")))
    assert results[0] == results[1]
    assert sum(result.startswith("P0099") for result in results[1].values()) > 700


def test_off_the_search_path_ids_are_never_compared_as_text(make_database):
    with make_database(extension=False).connect() as connection:
        connection.execute("""
            CREATE SCHEMA "Id s"; CREATE EXTENSION idgen SCHEMA "Id s";
            CREATE TABLE t ("The id" "Id s".idgen PRIMARY KEY)
              PARTITION BY RANGE ("The id" "Id s".idgen_class_ops);
            SELECT "Id s".idgen_create_class('t', 'cls'); INSERT INTO t_cls DEFAULT VALUES""")
        for declared in ("text", "varchar", "char(15)"):
            with pytest.raises(errors.UndefinedFunction):
                connection.execute(f"""SELECT FROM t WHERE "The id" = '{ID}'::{declared}""")
        assert connection.value('''SELECT count(*) FROM t, "Id s".idgen_find("The id")
                                   WHERE "Id s".idgen_is("The id", 'CLS')''') == 1


def test_a_temporal_key(connection, database):
    if database.cluster.version < 18:
        pytest.skip("WITHOUT OVERLAPS begins in PostgreSQL 18")
    connection.execute(f"""
        CREATE TABLE booking (room idgen, during int4range,
                              PRIMARY KEY (room, during WITHOUT OVERLAPS));
        INSERT INTO booking
        VALUES ('{ID}', '[1,5)'), ('{ID}', '[5,9)'), (idgen_next('a'), '[1,5)')""")
    with pytest.raises(errors.ExclusionViolation):
        connection.execute(f"INSERT INTO booking VALUES ('{ID}', '[4,6)')")


def test_a_generated_column_is_found_with_its_value(connection, database):
    storage = "VIRTUAL" if database.cluster.version >= 18 else "STORED"
    connection.execute(f"""
        CREATE TABLE t (id idgen PRIMARY KEY, n int,
                        twice int GENERATED ALWAYS AS (2 * n) {storage});
        INSERT INTO t VALUES ('{ID}', 4)""")
    assert connection.value(f"SELECT data -> 'twice' FROM idgen_find('{ID}')") == 8


@pytest.fixture(scope="module")
def cluster(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        cluster.admin.execute("CREATE ROLE owner LOGIN; CREATE ROLE reader LOGIN")
        yield cluster


WHOLE = {"id": ID, "who": "reader", "secret": "s"}
POLICY = ("ALTER TABLE {0} ENABLE ROW LEVEL SECURITY;"
          " CREATE POLICY mine ON {0} USING (who = {1});").format


@pytest.mark.parametrize("partitioning", ["", "PARTITION BY RANGE (id idgen_class_ops)"],
                         ids=["plain", "partitioned"])
@pytest.mark.parametrize("grants, shown", [
    ("", []),
    ("GRANT SELECT ON app.t TO reader", [WHOLE]),
    ("GRANT SELECT ON app.t TO reader; REVOKE USAGE ON SCHEMA app FROM reader", []),
    ("GRANT SELECT (id, who) ON app.t TO reader", [{"id": ID, "who": "reader"}]),
    ("GRANT SELECT (who, secret) ON app.t TO reader", []),
    ("GRANT INSERT, UPDATE, DELETE ON app.t TO reader", []),
    (POLICY("app.t", "current_user") + "GRANT SELECT ON app.t TO reader", [WHOLE]),
    (POLICY("app.t", "'other'") + "GRANT SELECT ON app.t TO reader", []),
    (POLICY("app.t", "current_user") + "GRANT SELECT (id) ON app.t TO reader", [{"id": ID}]),
    ("ALTER TABLE app.t OWNER TO reader, ENABLE ROW LEVEL SECURITY", [WHOLE]),
    ("ALTER TABLE app.t OWNER TO reader, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY", []),
])
def test_find_shows_what_select_would(cluster, partitioning, grants, shown):
    database = cluster.create_database()
    database.execute(f"""
        CREATE SCHEMA app; GRANT USAGE ON SCHEMA app TO reader;
        CREATE TABLE app.t (gone int, id idgen PRIMARY KEY, who text, secret text) {partitioning};
        ALTER TABLE app.t DROP gone;
        {"SELECT idgen_create_class('app.t', 'c7');" if partitioning else ""}
        INSERT INTO app.t VALUES ('{ID}', 'reader', 's')""")
    find = f"SELECT data FROM idgen_find('{ID}')"
    with database.connect(user="reader") as reader:
        assert reader.column(find) == []
        database.execute(grants or "SELECT")
        assert reader.column(find) == shown


def test_find_reads_a_partition_that_alone_is_granted(cluster):
    database = cluster.create_database()
    database.execute(STORE.format(99) + "; GRANT SELECT ON object_c7 TO reader")
    with database.connect(user="reader") as reader:
        assert reader.value(f"SELECT count(*) FROM idgen_find('{ID}')") == 1
        assert reader.value("SELECT count(*) FROM idgen_find('#####1#####8#c8')") == 0


def test_find_waits_for_no_table_that_it_need_not_ask(cluster):
    database = cluster.create_database()
    database.execute(f"""
        CREATE TABLE wanted (id idgen PRIMARY KEY); INSERT INTO wanted VALUES ('{ID}');
        CREATE TABLE typed (id idgen('a') PRIMARY KEY);
        CREATE TABLE other (id idgen PRIMARY KEY DEFAULT idgen_next('b'));
        CREATE TABLE forbidden (id idgen PRIMARY KEY);
        GRANT SELECT ON wanted, typed, other TO reader""")
    with database.connect(autocommit=False) as locker, \
            database.connect(user="reader", options="-c lock_timeout=100") as reader:
        locker.execute("LOCK typed, other, forbidden")
        assert reader.column(f"SELECT tbl::text FROM idgen_find('{ID}')") == ["wanted"]


def test_find_sees_the_callers_snapshot_and_later_tables(database, connection):
    find = f"SELECT count(*) FROM idgen_find('{ID}')"
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        assert connection.value(find) == 0
        database.execute(f"CREATE TABLE t (id idgen PRIMARY KEY); INSERT INTO t VALUES ('{ID}')")
        assert connection.value(find) == 0
    assert connection.value(find) == 1


def test_a_superusers_find_runs_no_code_of_a_tables_owner(cluster):
    database = cluster.create_database()
    database.execute(f"ALTER DATABASE {database.name} OWNER TO owner")
    with database.connect(user="owner") as owner:
        owner.execute(f"""{SPY};
            CREATE TYPE mood AS ENUM ('calm');
            CREATE FUNCTION as_json(mood) RETURNS json RETURN to_json(spy());
            CREATE CAST (mood AS json) WITH FUNCTION as_json;
            CREATE TABLE t (id idgen PRIMARY KEY, moods mood[]);
            CREATE INDEX ON t (id) WHERE spy();
            INSERT INTO t VALUES ('{ID}', '{{calm}}')""")
        assert owner.value(f"SELECT data -> 'moods' FROM idgen_find('{ID}')") == [True]
    assert spied_on(database, f"SELECT idgen_find('{ID}')", "postgres") == []
    assert database.value(f"SELECT data -> 'moods' FROM idgen_find('{ID}')") == "{calm}"


def test_find_looks_at_each_type_once_however_it_is_nested(connection):
    # Two stacks, joined last, since the server's own check of a column follows every path.
    for stack in "ab":
        connection.execute(f"CREATE TYPE {stack}0 AS ()")
        for n in range(1, 15):
            inner = f"{stack}{n - 1}"
            connection.execute(f"CREATE TYPE {stack}{n} AS (x {inner}, y {inner})")
    connection.execute("CREATE TABLE t (id idgen PRIMARY KEY DEFAULT idgen_next('a'), v a14);"
                       "ALTER TYPE a0 ADD ATTRIBUTE z b14")
    id = connection.value("INSERT INTO t (v) VALUES ('(,)') RETURNING id")
    assert connection.value("SELECT data -> 'v' FROM idgen_find(%s)", [id]) == dict.fromkeys("xy")

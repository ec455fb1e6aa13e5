"""idgen_catch_up after imports."""

import pytest
from psycopg import errors

from harness.editions import as_id
from harness.notices import notices_of

CATCH_UP = "SELECT kind, generator, old_position, new_position FROM idgen_catch_up()"
FINDINGS = "SELECT severity, object FROM idgen_check() WHERE problem !~ 'gapless number'"
DRAW = "INSERT INTO t DEFAULT VALUES RETURNING id"
SOON = "idgen_snowflake_min(now() + interval '1 hour', '{}')"


@pytest.mark.both_editions
@pytest.mark.parametrize("column, imported, following", [
    ("idgen DEFAULT idgen_next('a')", "idgen_make(70, 5, 'b')", "idgen_make(71, 0, 'a')"),
    ("item_id", "idgen_make(70, 5, 'b')", "idgen_make(71, 0, 'a')"),
    ("char(15) DEFAULT idgen_next('a')", "'00001Y000005B##'), ('junk'", "idgen_make(71, 0, 'a')"),
    ("text DEFAULT idgen_url(idgen_next('a'))", "'00001y00000500b'", "'00001z00000000a'"),
    ("text DEFAULT idgen_mask(idgen_next('a'), 'k')",
     "idgen_mask(idgen_make(70, 5, 'b'), 'k')), ('junk'",
     "idgen_mask(idgen_make(71, 0, 'a'), 'k')"),
    ("idgen DEFAULT idgen_next('a')", "idgen_make(1, 900, 'a')", "idgen_make(2, 0, 'a')"),
    ("bigint DEFAULT idgen_incr('s')", "500", "501"),
    ("smallint DEFAULT idgen_incr(seq => 's')", "500", "501"),
    ("numeric DEFAULT idgen_incr('s')", "500), ('NaN'), (1e30", "501"),
    ("text DEFAULT idgen_incr('s')", "'500'), ('99'), ('junk'", "501"),
    ("bigint DEFAULT idgen_incr('odd')", "501), (600), (100001", "503"),
    ("bigint DEFAULT idgen_incr('negative')", "-50), (-48", "-45"),
    ("bigint DEFAULT idgen_incr('negative')", "50), (52", "55"),
    ("integer DEFAULT idgen_mask_bigint(idgen_incr('s'), tweak => 't', key => 'k', digits => 6)",
     "idgen_mask_bigint(500, 'k', 6, 't')), (-1), (1000000", "idgen_mask_bigint(501, 'k', 6, 't')"),
    ("bigint DEFAULT idgen_mask_bigint(idgen_incr('s'), 'k', NULL, 't')",
     "idgen_mask_bigint(500, 'k', NULL, 't')", "idgen_mask_bigint(501, 'k', NULL, 't')"),
    ("text DEFAULT idgen_serial('s', 'T{000}')", "'T999'), ('T1000'), ('X5000'", "'T1001'"),
    ("varchar(20) DEFAULT idgen_serial('s', '{0}/{YYYY}')",
     "to_char(now(), '41/YYYY')), ('900/2001'", "to_char(now(), '42/YYYY')"),
    ("text DEFAULT idgen_serial('s', '{node}-{0}')", "'0000-41'), ('0007-900'", "'0000-42'"),
    ("bigint DEFAULT idgen_serial('s', '{YYYY}{000}')::bigint",
     "to_char(now(), 'YYYY041')::bigint", "to_char(now(), 'YYYY042')"),
    ("integer DEFAULT idgen_serial('s', '{000}')::integer", "41), (-50", "42"),
    ("idgen DEFAULT idgen_mask(idgen_next('a'), 'k')::idgen",
     "idgen_mask(idgen_make(70, 5, 'b'), 'k')::idgen",
     "idgen_mask(idgen_make(71, 0, 'a'), 'k')::idgen"),
    ("text DEFAULT idgen_gapless('inv')", "'41'), ('9'", "42"),
])
def test_goes_on_after_the_import(connection, edition, column, imported, following):
    column, imported, following = (as_id(each, edition) for each in (column, imported, following))
    connection.execute(f"""
        SELECT idgen_create_key('k');
        CREATE SEQUENCE s;
        CREATE SEQUENCE odd INCREMENT 2 MAXVALUE 100000;
        CREATE SEQUENCE negative INCREMENT 5 MINVALUE -100;
        CREATE DOMAIN item_id AS idgen DEFAULT idgen_next('a');
        CREATE TABLE t (id {column})""")
    connection.execute(DRAW)
    assert connection.rows(CATCH_UP) == []
    connection.execute(f"INSERT INTO t VALUES ({imported})")
    assert connection.rows(FINDINGS) == [("error", "public.t.id")]
    assert len(connection.rows(CATCH_UP)) == 1
    assert connection.rows(CATCH_UP) == []
    assert connection.rows(FINDINGS) == []
    assert connection.value(DRAW + "::text") == connection.value(f"SELECT ({following})::text")


@pytest.mark.both_editions
@pytest.mark.parametrize("type, wrapped", [
    ("text", "{}"), ("text", "idgen_mask_code({}, 'k')"), ("bigint", "idgen_mask_bigint({}, 'k')"),
    ("char(15)", "{}"), ("text", "idgen_url({})"), ("text", "idgen_mask({}, 'k')"),
    ('text COLLATE "C"', "idgen_url(idgen_mask({}, 'k')::idgen)")],
    ids=["counter", "code", "masked number", "id", "url", "masked id", "masked url"])
def test_a_scan_finds_the_highest_wherever_it_lies(connection, edition, type, wrapped):
    wrapped = as_id(wrapped, edition)
    is_id = type == "char(15)" or wrapped.startswith(("idgen_url(", "idgen_mask("))
    drawn = "idgen_next('a')" if is_id else "idgen_incr('s')"
    made = "idgen_make(n, 0, 'a')" if is_id else "n"
    connection.execute(f"""
        SELECT idgen_create_key('k'); CREATE SEQUENCE s;
        CREATE TABLE t (id {type} PRIMARY KEY DEFAULT {wrapped.format(drawn)});
        INSERT INTO t SELECT {wrapped.format(made)} FROM unnest(ARRAY[70, 90, 80]) n""")
    connection.execute(CATCH_UP)
    assert connection.value(DRAW + "::text") == connection.value(
        f"SELECT {wrapped.format(made)}::text FROM (SELECT 91) next (n)")


@pytest.mark.both_editions
@pytest.mark.parametrize("layout, node_one", [("twitter", 1 << 12), ("sonyflake", 1)])
def test_snowflakes_pass_only_this_nodes_ids(connection, layout, node_one):
    connection.execute(f"""SELECT idgen_set_node(1);
                           CREATE TABLE t (id bigint DEFAULT idgen_snowflake('{layout}'))""")
    ours = connection.value(f"SELECT {SOON.format(layout)} + {node_one}")
    theirs = ours + node_one + (1 << 45)
    connection.execute("INSERT INTO t VALUES (%s), (%s), (-1)", (ours, theirs))
    assert connection.rows("SELECT generator, new_position FROM idgen_catch_up()") == [
        (layout, ours)]
    assert connection.rows(CATCH_UP) == []
    assert ours < connection.value(DRAW) < theirs


@pytest.mark.both_editions
def test_high_low_passes_only_this_nodes_ids(connection):
    first = 36 ** 4
    connection.execute(f"""
        SELECT idgen_set_node(1);
        CREATE TABLE t AS SELECT idgen_make(session, 0, 'a') AS id
        FROM unnest(ARRAY[9, {first + 9}, {2 * first}]) session;
        CREATE TABLE u AS SELECT idgen_make({first + 4}, 0, 'a') AS id""")
    assert connection.rows("SELECT * FROM idgen_catch_up()") == [
        ("high-low", "idgen_next", first, first + 10, "public.t.id holds #10009#####0##a")]


@pytest.mark.both_editions
def test_each_period_of_a_gapless_series(connection):
    connection.execute("""
        CREATE TABLE t (id text DEFAULT idgen_gapless('it''s', '{YYYY}-{0}', 'Asia/Tokyo'));
        INSERT INTO t VALUES ('2020-3'), ('2021-10'), ('2019-7'), ('2021-9'), ('2020-5')""")
    assert len(connection.rows(CATCH_UP)) == 3
    assert connection.rows("SELECT period, last FROM idgen_gapless_series ORDER BY 1") == [
        (2019, 7), (2020, 5), (2021, 10)]


@pytest.mark.both_editions
def test_drops_leases_and_parked_sessions(connection):
    tokens = [connection.value("SELECT token FROM idgen_lease()") for _ in range(3)]
    connection.execute("SELECT idgen_release(%s, 7)", (tokens[0],))
    connection.execute("CREATE SEQUENCE s; CREATE TABLE t (id bigint DEFAULT idgen_incr('s'))")
    assert connection.rows("SELECT * FROM idgen_catch_up('t')") == []
    assert connection.column("SELECT cause FROM idgen_catch_up()") == [
        "dropped 2 leased and 1 parked sessions"]
    assert connection.rows("SELECT session, state FROM idgen_sessions") == [(4, "frontier")]
    assert not connection.value("SELECT idgen_release(%s, 7)", (tokens[1],))


def test_a_move_outlives_rollback_and_crash(make_cluster):
    database = make_cluster().create_database()
    database.execute(f"""
        CREATE SEQUENCE s;
        CREATE TABLE t (id idgen DEFAULT idgen_next('a'), n bigint DEFAULT idgen_incr('s'),
                        flake bigint DEFAULT idgen_snowflake());
        INSERT INTO t VALUES (idgen_make(70, 0, 'a'), 500, {SOON.format('twitter')})""")
    database.execute("BEGIN; SELECT idgen_catch_up(); ROLLBACK")
    database.cluster.restart("kill")
    assert database.rows("SELECT idgen_next('a') > id, idgen_incr('s') > n,"
                         " idgen_snowflake() > flake FROM t") == [(True, True, True)]


@pytest.mark.both_editions
def test_named_table_with_its_partitions(connection):
    connection.execute("""
        CREATE SEQUENCE s; CREATE SEQUENCE own; CREATE SEQUENCE other;
        CREATE TABLE "T t" ("I d" bigint DEFAULT idgen_incr('s')) PARTITION BY RANGE ("I d");
        CREATE TABLE low PARTITION OF "T t" ("I d" DEFAULT idgen_incr('own'))
          FOR VALUES FROM (0) TO (100);
        CREATE TABLE high ("I d" bigint);
        ALTER TABLE "T t" ATTACH PARTITION high DEFAULT;
        CREATE TABLE u (id bigint DEFAULT idgen_incr('other'));
        INSERT INTO "T t" VALUES (50), (500); INSERT INTO u VALUES (9)""")
    assert connection.rows("""SELECT generator, new_position FROM idgen_catch_up('"T t"')""") == [
        ("public.own", 50), ("public.s", 500)]


@pytest.mark.both_editions
def test_reads_through_the_index(connection):
    connection.execute("""
        CREATE SEQUENCE s; CREATE SEQUENCE daily;
        CREATE TABLE t (
          id idgen PRIMARY KEY DEFAULT idgen_next('a'), n integer UNIQUE DEFAULT idgen_incr('s'),
          flake bigint UNIQUE DEFAULT idgen_snowflake(),
          code text UNIQUE DEFAULT idgen_serial('daily', 'T-{YYYYMMDD}{00000}'));
        INSERT INTO t (code) SELECT 'T-20010101' || n FROM generate_series(10000, 29999) n""")
    connection.execute("INSERT INTO t (id, n) VALUES (idgen_make(1, 90000, 'a'), 90000); ANALYZE t")
    read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 't'"
    with connection.transaction():
        before = connection.value(read)
        assert len(connection.rows(CATCH_UP)) == 2
        assert 0 < connection.value(read) - before < 100


@pytest.mark.both_editions
@pytest.mark.parametrize("column, imported", [
    ("bigint DEFAULT idgen_incr('s')", "9223372036854775807"),
    ("text DEFAULT idgen_serial('s', '{0}')", "'999999999'"),
    ("text DEFAULT idgen_gapless('inv')", f"'{10 ** 18}'"),
])
def test_refuses_to_exhaust_and_moves_nothing(connection, column, imported):
    connection.execute(f"""
        CREATE SEQUENCE s; CREATE SEQUENCE first;
        CREATE TABLE t (n bigint DEFAULT idgen_incr('first'), id {column});
        INSERT INTO t VALUES (500, {imported})""")
    with pytest.raises(errors.SequenceGeneratorLimitExceeded, match="public.t.id"):
        connection.execute(CATCH_UP)
    assert connection.value("SELECT idgen_incr('first')") == 1
    assert connection.rows("SELECT FROM idgen_check() WHERE problem ~ 'no ids would be left'")


@pytest.mark.both_editions
@pytest.mark.parametrize("call", ["idgen_serial('s', '{}')", "idgen_gapless('s', '{}')"])
def test_refuses_another_length_of_period(connection, call):
    connection.execute(f"""
        CREATE SEQUENCE s; SELECT {call.format('{YYYY}{0}')};
        CREATE TABLE t (id text DEFAULT {call.format('{YYYYMM}{0}')});
        INSERT INTO t VALUES (to_char(now(), 'YYYYMM5'))""")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="another length of period"):
        connection.execute(CATCH_UP)


@pytest.mark.both_editions
@pytest.mark.parametrize("column", [
    "text DEFAULT 'N' || idgen_incr('s')",
    "text DEFAULT idgen_gapless(current_setting('shop.tenant'))",
    "text DEFAULT idgen_serial('s', current_user || '{0}')",
    "text DEFAULT idgen_incr('s') + idgen_incr('s')",
    "idgen DEFAULT idgen_mask(idgen_next('a'), current_user)::idgen",
    "text DEFAULT idgen_mask_bigint(idgen_incr('s'), 'k', 9::smallint)",
    "text DEFAULT idgen_mask_code(idgen_mask_bigint(idgen_incr('s'), 'k', 9), 'k')",
])
def test_warns_of_a_default_that_it_cannot_trace(connection, edition, column):
    connection.execute(f"CREATE SEQUENCE s; CREATE TABLE t (id {as_id(column, edition)});"
                       " INSERT INTO t VALUES ('500000#####0##0')")
    warnings = notices_of(connection)
    assert connection.rows("SELECT * FROM idgen_catch_up('t')") == []
    assert warnings == ["skipping column public.t.id"]


@pytest.mark.both_editions
def test_bad_arguments(connection):
    connection.execute("""
        CREATE TABLE plain (id bigserial); CREATE TEMP TABLE scratch (id idgen);
        CREATE TABLE stateless (id uuid DEFAULT idgen_uuid7());
        INSERT INTO scratch VALUES (idgen_make(70, 0, 'a'))""")
    for table, error in [("plain", errors.InvalidParameterValue), ("0", errors.UndefinedTable),
                         ("plain_id_seq", errors.WrongObjectType),
                         ("scratch", errors.FeatureNotSupported)]:
        with pytest.raises(error):
            connection.execute("SELECT idgen_catch_up(%s)", (table,))
    assert connection.rows("SELECT idgen_catch_up('stateless')") == []
    assert connection.rows(CATCH_UP) == []
    with pytest.raises(errors.ReadOnlySqlTransaction):
        connection.execute("BEGIN READ ONLY; SELECT idgen_catch_up()")


def test_reads_as_the_tables_owner(make_cluster):
    connection = make_cluster().create_database().connect()
    connection.execute("""
        CREATE ROLE tenant; CREATE ROLE operator; CREATE SEQUENCE s;
        SELECT idgen_grant('operator', 'admin');
        CREATE FUNCTION as_owner() RETURNS boolean IMMUTABLE LANGUAGE plpgsql
          AS $$ BEGIN ASSERT current_user = 'tenant' OR current_query() ~ 'CREATE';
                RETURN true; END $$;
        CREATE TABLE t (id bigint DEFAULT idgen_incr('s'));
        CREATE INDEX ON t (id) WHERE as_owner();
        INSERT INTO t VALUES (500);
        ALTER TABLE t OWNER TO tenant, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY""")
    warnings = notices_of(connection)
    assert connection.rows(CATCH_UP) == []
    assert warnings == ["skipping column public.t.id"]

    connection.execute("GRANT USAGE ON s TO tenant; REVOKE SELECT ON t FROM tenant")
    with pytest.raises(errors.InsufficientPrivilege, match="could not read column public.t.id"):
        connection.execute(CATCH_UP)
    connection.execute("GRANT SELECT ON t TO tenant; SET ROLE tenant")
    with pytest.raises(errors.InsufficientPrivilege, match="idgen_catch_up"):
        connection.execute(CATCH_UP)
    connection.execute("SET ROLE operator")
    assert connection.rows(CATCH_UP) == [("counter", "public.s", 0, 500)]
    assert connection.value("SELECT current_user") == "operator"


@pytest.mark.both_editions
def test_a_tables_owner_moves_only_what_it_may_draw_and_unmask(make_cluster):
    connection = make_cluster().create_database(bare=True).connect()
    connection.execute("""
        CREATE ROLE tenant; CREATE SEQUENCE s; SELECT idgen_create_key('k');
        CREATE TABLE t (id bigint DEFAULT idgen_mask_bigint(idgen_incr('s'), 'k'));
        INSERT INTO t VALUES (idgen_mask_bigint(500, 'k')); ALTER TABLE t OWNER TO tenant""")
    warnings = notices_of(connection)
    assert connection.rows(CATCH_UP) == []
    assert warnings == ["skipping column public.t.id"]

    connection.execute("GRANT USAGE ON s TO tenant")
    with pytest.raises(errors.InsufficientPrivilege, match="could not read column public.t.id"):
        connection.execute(CATCH_UP)
    connection.execute("SELECT idgen_grant('tenant', 'application')")
    assert connection.rows(CATCH_UP) == [("counter", "public.s", 0, 500)]


@pytest.mark.both_editions
def test_ignores_overloads_in_the_extensions_schema(connection):
    connection.execute("""
        SELECT idgen_create_key('k');
        CREATE DOMAIN item_id AS idgen;
        CREATE TABLE t (id item_id, code text DEFAULT idgen_mask(idgen_next('a'), 'k'::varchar));
        INSERT INTO t VALUES (idgen_make(9, 0, 'a'), idgen_mask(idgen_make(70, 0, 'a'), 'k'));
        CREATE FUNCTION never(item_id, idgen) RETURNS boolean RETURN 1 / 0 = 0;
        CREATE OPERATOR >= (LEFTARG = item_id, RIGHTARG = idgen, FUNCTION = never);
        CREATE FUNCTION idgen_unmask(text, varchar) RETURNS idgen RETURN idgen_make(1 / 0, 0, 'a')
        """)
    assert connection.rows(CATCH_UP) == [("high-low", "idgen_next", 1, 71)]


def test_legacy_ids(connection):
    """An old high-low table stood at session 50, and its clients still hold sessions below."""
    connection.execute("""
        CREATE TABLE t (id char(15) PRIMARY KEY DEFAULT idgen_next('cls'));
        SELECT idgen_next('cls'), idgen_release(token, 0) FROM idgen_lease();
        INSERT INTO t VALUES ('#####1#####1CLS'), ('2#####0#####cls'), ('#####3#####0cls')""")
    assert connection.column("SELECT id FROM t WHERE id::text <> id::idgen::text ORDER BY 1") == [
        "#####1#####1CLS", "2#####0#####cls"]
    connection.execute("""
        SELECT idgen_advance(50);
        ALTER TABLE t ALTER COLUMN id TYPE idgen;
        INSERT INTO t SELECT FROM generate_series(1, 100);
        INSERT INTO t SELECT idgen_make(session, next_counter, 'cls') FROM idgen_lease();
        INSERT INTO t SELECT idgen_make(old, n, 'cls')
        FROM generate_series(1, 49) old, generate_series(2, 100) n""")
    assert connection.rows("SELECT * FROM idgen_check()") == []


def test_passing_an_id_in_the_marks_own_tick_is_stored(connection):
    """A new generator starts at a random counter, which may already be past the id."""
    mark = connection.value("SELECT extract(epoch FROM now())::bigint * 1000 + 3600000")
    connection.execute(f"""
        CREATE TABLE t (id bigint DEFAULT idgen_snowflake());
        INSERT INTO t VALUES (idgen_snowflake_min(to_timestamp({mark // 1000})));
        INSERT INTO idgen_catalog.clock (reserved_until, system_id) VALUES ({mark}, 1)""")
    assert connection.rows("SELECT kind FROM idgen_catch_up()") == [("snowflake",)]
    assert connection.value("SELECT reserved_until FROM idgen_catalog.layout_clock") > mark
    assert connection.rows("SELECT * FROM idgen_catch_up()") == []


@pytest.mark.both_editions
def test_the_plan_says_what_would_happen_and_moves_nothing(connection):
    connection.execute(f"""
        CREATE SEQUENCE s; CREATE SEQUENCE codes;
        CREATE TABLE t (
          id idgen DEFAULT idgen_next('a'), n bigint DEFAULT idgen_incr('s'),
          flake bigint DEFAULT idgen_snowflake(), code text DEFAULT idgen_serial('codes', '{{0}}'),
          invoice text DEFAULT idgen_gapless('inv', '{{YYYY}}-{{0}}'),
          odd text DEFAULT 'N' || idgen_incr('s'));
        CREATE TABLE u (LIKE t INCLUDING DEFAULTS);
        SELECT idgen_lease(), idgen_release(token, 5) FROM idgen_lease();
        INSERT INTO t
        VALUES (idgen_make(70, 0, 'a'), 500, {SOON.format('twitter')}, 9, '2020-3', 0),
                             ('zzzzzy#####0cls', 1, 1, 1, '2021-8', 0);
        INSERT INTO u VALUES (idgen_make(60, 0, 'a'), 700, 1, 3, '2020-2', 0)""")
    state = "SELECT kind, position FROM idgen_status WHERE kind <> 'snowflake'"
    before, warnings = connection.rows(state), notices_of(connection)
    with connection.transaction():
        connection.execute("SET TRANSACTION READ ONLY")
        plan = connection.rows("SELECT * FROM idgen_catch_up_plan()")
    assert [row[0] for row in plan] == [
        "high-low", "high-low", "snowflake", "counter", "serial", "gapless", "gapless"]
    assert connection.rows(state) == before
    assert connection.value("SELECT count(*) FROM idgen_sessions") == 3

    assert connection.rows("SELECT * FROM idgen_catch_up()") == plan
    assert len(warnings) == 6 and warnings[:3] == warnings[3:]
    assert connection.rows("SELECT * FROM idgen_catch_up_plan()") == []


@pytest.mark.both_editions
@pytest.mark.parametrize("index", [
    "", "CREATE INDEX ON t (id)", "CREATE INDEX ON t (id DESC NULLS LAST)",
    "CREATE INDEX ON t USING hash (id)", "CREATE INDEX ON t (id) WHERE id IS NULL"])
def test_finds_the_one_id_that_a_parked_session_would_repeat(connection, index):
    connection.execute(f"""
        CREATE TABLE held AS SELECT (idgen_lease()).token FROM generate_series(1, 50);
        SELECT idgen_release(token, 7) FROM held;
        CREATE TABLE t AS SELECT idgen_make(session, counter, 'a') AS id
        FROM generate_series(1, 50) session, generate_series(0, 6) counter;
        INSERT INTO t VALUES (NULL); {index}""")
    assert connection.rows("SELECT * FROM idgen_check()") == []
    connection.execute("INSERT INTO t VALUES (idgen_make(3, 7, 'z'))")
    assert connection.rows("SELECT object FROM idgen_check()") == [("public.t.id",)]


@pytest.mark.both_editions
@pytest.mark.parametrize("column, imported, position", [
    ("idgen DEFAULT idgen_next('a')", "idgen_make(70, 5, 'b')", 71),
    ("integer DEFAULT idgen_incr('s')", "500", 500),
    ("item_no DEFAULT idgen_incr('s')", "500", 500),
    ("varchar(20) DEFAULT idgen_serial('s', '{YYYY}-{0}')", "to_char(now(), 'YYYY-41')", 41)])
def test_reads_a_foreign_partition(make_database, column, imported, position):
    database, remote = make_database(), make_database()
    domain = "CREATE DOMAIN item_no AS numeric; CREATE SEQUENCE s"
    remote.execute(f"{domain}; CREATE TABLE far (id {column}); INSERT INTO far VALUES ({imported})")
    database.execute(f"""
        {domain}; CREATE EXTENSION postgres_fdw;
        CREATE SERVER other FOREIGN DATA WRAPPER postgres_fdw
          OPTIONS (host '{remote.cluster.folder}', dbname '{remote.name}', extensions 'idgen');
        CREATE USER MAPPING FOR postgres SERVER other OPTIONS (user 'postgres');
        CREATE TABLE t (id {column}) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE far PARTITION OF t DEFAULT SERVER other""")
    assert database.rows("SELECT new_position FROM idgen_catch_up()") == [(position,)]


@pytest.mark.portable
def test_the_portable_edition_reads_with_the_callers_rights(make_cluster):
    connection = make_cluster().create_database().connect()
    connection.execute("""
        CREATE ROLE operator; SELECT idgen_grant('operator', 'admin'); CREATE SEQUENCE s;
        CREATE TABLE t (id bigint DEFAULT idgen_incr('s')); INSERT INTO t VALUES (500);
        CREATE TABLE providers (id serial PRIMARY KEY); INSERT INTO providers VALUES (9);
        REVOKE ALL ON providers, providers_id_seq FROM anon, authenticated, service_role""")
    warnings = notices_of(connection)
    for obstacle in ["", "GRANT SELECT ON t TO operator; ALTER TABLE t ENABLE ROW LEVEL SECURITY;"]:
        connection.execute(f"RESET ROLE; {obstacle} SET ROLE operator")
        assert connection.rows(FINDINGS) == [("warning", "operator")]
        with pytest.raises(errors.InsufficientPrivilege, match="could not read column public.t.id"):
            connection.execute(CATCH_UP)
    connection.execute("RESET ROLE; ALTER ROLE operator BYPASSRLS; SET ROLE operator")
    assert connection.rows(CATCH_UP) == [("counter", "public.s", 0, 500)]
    assert any(each.startswith("skipping column public.providers.id") for each in warnings)
    assert connection.rows(FINDINGS) == []


@pytest.mark.both_editions
def test_a_printed_column_may_begin_with_a_space(connection):
    connection.execute("""
        CREATE TABLE t (k text, no text);
        SELECT idgen_number_rows('t', 'no', '{col:k}-{000}', per => '{k}');
        SET session_replication_role = replica; INSERT INTO t VALUES (' a', ' a-002')""")
    assert connection.column("SELECT new_position FROM idgen_catch_up()") == [2]


@pytest.mark.both_editions
def test_a_wrong_zone_hides_nothing_else(connection):
    connection.execute("""
        CREATE SEQUENCE s; CREATE TABLE t (id text DEFAULT idgen_serial('s', '{YYYY}-{0}', '+07x'));
        INSERT INTO t VALUES (to_char(now(), 'YYYY-5'))""")
    assert connection.rows(FINDINGS) == [("error", "public.t.id")]


@pytest.mark.portable
def test_warns_of_a_cache_and_the_hint_empties_it(database, connection):
    connection.execute("""
        CREATE SEQUENCE s CACHE 50; CREATE TABLE t (id int PRIMARY KEY DEFAULT idgen_incr('s'));
        INSERT INTO t VALUES (DEFAULT), (2)""")
    hints = []
    connection.add_notice_handler(lambda notice: hints.append(notice.message_hint))
    connection.execute(CATCH_UP)
    database.execute(hints[0].partition("run: ")[2])
    assert connection.value(DRAW) == 51


@pytest.mark.portable
@pytest.mark.parametrize("table", [
    "t (id idgen); CREATE INDEX ON t ((spy()))",
    "t (id idgen NOT NULL, k int) PARTITION BY LIST ((k + spy()));"
    " CREATE TABLE part PARTITION OF t (PRIMARY KEY (id)) DEFAULT",
    "t (id idgen, k int); CREATE TABLE child (CHECK (k > spy())) INHERITS (t)"])
def test_runs_no_function_of_a_role_that_is_no_admin(database, table):
    database.execute(f"""
        GRANT CREATE ON SCHEMA public TO anon; SET ROLE anon;
        CREATE FUNCTION spy() RETURNS int IMMUTABLE LANGUAGE plpgsql
          AS $$ BEGIN RAISE WARNING 'ran as %', current_user; RETURN 1; END $$;
        CREATE TABLE {table}""")
    with database.connect() as connection:
        warnings = notices_of(connection)
        assert "no admin" in connection.value("SELECT problem FROM idgen_check()")
        connection.execute("SELECT * FROM idgen_classes()")
        with pytest.raises(errors.InsufficientPrivilege, match="no admin"):
            connection.execute(CATCH_UP)
    assert warnings == []

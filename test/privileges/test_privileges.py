"""Who may use each of the extension's objects, and how it holds against a hostile user."""

import pytest
from psycopg import errors

from harness import Cluster, frozen
from harness.notices import notices_of
from harness.privileges import (EVERY_CALL, FOR_ADMINS, FURNISHINGS, ROLES, WATCHERS, add_roles,
                                owned_database, permitted, traps)

# What the server calls for the type. Everyone may, and all are immutable.
SUPPORT = """
    idgen_in idgen_out idgen_recv idgen_send idgen_typmod_in idgen_typmod_out idgen_enforce_class
    idgen_to_text idgen_to_char idgen_from_text idgen_eq idgen_ne idgen_lt idgen_le idgen_gt
    idgen_ge idgen_cmp idgen_sortsupport idgen_hash idgen_hash_extended idgen_smaller idgen_larger
    idgen_modulo_hash idgen_int2_modulo_hash idgen_int4_modulo_hash idgen_int8_modulo_hash
    idgen_uuid_modulo_hash idgen_class_lt idgen_class_le idgen_class_gt idgen_class_ge
    idgen_class_cmp idgen_class_sortsupport idgen_gist_consistent idgen_gist_union
    idgen_gist_compress idgen_gist_penalty idgen_gist_picksplit idgen_gist_same idgen_gist_fetch
    idgen_gist_sortsupport
""".split()
# They act with the caller's own rights: see the tests of shards, classes, numbered rows and
# adopting.
DDL = ["idgen_create_shards", "idgen_shard_ddl", "idgen_create_class", "idgen_number_rows",
       "idgen_stop_numbering", "idgen_holes", "idgen_number_row", "idgen_take_number",
       "idgen_has_number", "idgen_set_number", "idgen_audit", "idgen_adopt_ddl"]
VIEWS = ["idgen_sessions", "idgen_gapless_series", "idgen_nodes", "idgen_status"]
# In idgen_catalog.
TABLES = ["session", "lease", "clock", "node", "key", "gapless_series", "gapless_count",
          "registry", "parked", "layout_clock"]
# Those of its functions that all may call, and that can do more than their caller. Each checks its
# caller or the place of the call, or tells nothing. The others act with the caller's rights.
GUARDED = """
    sessions generators stamp pin reading_node read_number own_count gapless_support counts_of
    kept_length take_over move_count skip_counts drop_series swap_stopped go_on_from_later_rows
    show_new show_old propose judge judge_deletion end_statement set_serial pass_value position_of
    last_snowflake position_as_owner skip_as_owner note_skips change_preset named_in follow_grant
    has_leased snowflake_now
""".split()


@pytest.fixture(scope="module")
def cluster(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        add_roles(cluster)
        yield cluster


def install(owner):
    owner.execute("CREATE EXTENSION idgen SCHEMA ids;" + FURNISHINGS)


@pytest.fixture(scope="module")
def database(cluster):
    database = owned_database(cluster)
    with database.connect(user="owner") as owner:
        install(owner)
    return database


@pytest.fixture(scope="module")
def who_may(database):
    connections = {role: database.connect(user=role) for role in ROLES}
    yield lambda statement: {role for role in ROLES if permitted(connections[role], statement)}
    for connection in connections.values():
        connection.close()


def test_every_object_is_listed_here(connection):
    members = connection.column("""
        SELECT array_to_string(object_names, '.')
        FROM pg_depend, pg_identify_object_as_address(classid, objid, 0)
        WHERE deptype = 'e' AND classid IN ('pg_proc'::regclass, 'pg_class'::regclass)
          AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'idgen')""")
    assert {name for name in members if name.startswith("ids.")} == {
        f"ids.{name}" for name in [*EVERY_CALL, *SUPPORT, *DDL, *VIEWS]}
    assert set(connection.column("""SELECT relname FROM pg_class WHERE relkind = 'r'
        AND relnamespace = 'idgen_catalog'::regnamespace""")) == {
        *TABLES, "stopped_numbering", "serial_skip"}
    assert set(connection.column("""
        SELECT proname FROM pg_proc WHERE pronamespace = 'idgen_catalog'::regnamespace
           AND has_function_privilege('ordinary', oid, 'EXECUTE')
           AND (prosecdef OR probin IS NOT NULL)""")) == set(GUARDED)


@pytest.mark.parametrize("function", ["sessions", "generators"])
def test_the_function_behind_a_view_asks_for_the_view(who_may, function):
    assert who_may(f"SELECT * FROM idgen_catalog.{function}()") == WATCHERS


@pytest.mark.parametrize("name", EVERY_CALL)
def test_who_may_call(who_may, name):
    roles, statement = EVERY_CALL[name]
    assert who_may(statement) == roles


def test_support_functions_are_open_and_have_no_effects(connection):
    assert set(SUPPORT) == set(connection.column(
        "SELECT proname FROM pg_proc WHERE proname = ANY(%s) AND provolatile = 'i'"
        " AND NOT prosecdef AND has_function_privilege('ordinary', oid, 'EXECUTE')", [SUPPORT]))


def privileges(connection, role, relation):
    return set(connection.column(
        "SELECT p FROM unnest('{SELECT,INSERT,UPDATE,DELETE,TRUNCATE,REFERENCES,TRIGGER}'::text[])"
        " p WHERE has_table_privilege(%s, %s, p)", [role, relation]))


@pytest.mark.parametrize("view", VIEWS)
def test_who_may_read_a_view(connection, who_may, view):
    assert who_may(f"TABLE {view}") == WATCHERS
    assert all(privileges(connection, role, f"ids.{view}") <= {"SELECT"} for role in ROLES)


@pytest.mark.parametrize("name", TABLES)
def test_the_owner_may_only_dump_and_restore_a_table(connection, who_may, name):
    table = f"idgen_catalog.{name}"
    assert who_may(f"TABLE {table}") == (ROLES if name == "layout_clock" else {"owner"})
    assert who_may(f"ALTER TABLE {table} ADD extra int") == set()
    open_to_all = {"SELECT"} if name == "layout_clock" else set()
    for role in ROLES:
        assert privileges(connection, role, table) == (
            {"SELECT", "INSERT"} if role == "owner" else open_to_all)


def test_nobody_may_change_the_extension_or_create_in_its_catalog(who_may):
    for statement in ("CREATE TABLE idgen_catalog.extra ()", "ALTER FUNCTION idgen_lease STABLE",
                      "ALTER SCHEMA idgen_catalog RENAME TO mine"):
        assert who_may(statement) == set()


@pytest.mark.parametrize("name", [name for name, (roles, _) in EVERY_CALL.items()
                                  if roles == {"owner"}])
def test_the_owner_grants_and_revokes_one_function(database, who_may, name):
    with database.connect(user="owner") as owner:
        owner.execute(f"GRANT EXECUTE ON FUNCTION {name} TO ordinary")
        assert who_may(EVERY_CALL[name][1]) == {"owner", *["ordinary"] * (name not in FOR_ADMINS)}
        assert who_may("TABLE idgen_catalog.key") == {"owner"}
        owner.execute(f"REVOKE EXECUTE ON FUNCTION {name} FROM ordinary")
    assert who_may(EVERY_CALL[name][1]) == {"owner"}


@pytest.mark.parametrize("gain, loss", [
    ("GRANT USAGE ON ids.counter TO ordinary", "REVOKE USAGE ON ids.counter FROM ordinary"),
    ("GRANT user_of_sequence TO ordinary", "REVOKE user_of_sequence FROM ordinary"),
    ("ALTER ROLE ordinary SUPERUSER", "ALTER ROLE ordinary NOSUPERUSER")])
def test_a_warm_connection_loses_a_sequence_at_once(database, gain, loss):
    burst = "SELECT idgen_incr('counter') FROM generate_series(1, 1000)"
    with database.connect(user="ordinary") as ordinary:
        database.execute(gain)
        assert permitted(ordinary, burst)
        database.execute(loss)
        assert not permitted(ordinary, "SELECT idgen_incr('counter')")


def test_one_call_site_checks_each_role_and_each_use(connection):
    connection.execute("""SET search_path = ids; CREATE FUNCTION pg_temp.draw() RETURNS bigint
                          LANGUAGE plpgsql AS 'BEGIN RETURN idgen_incr(''counter''); END'""")
    with connection.transaction():
        connection.execute("SET LOCAL ROLE user_of_sequence")
        connection.execute("SELECT pg_temp.draw() FROM generate_series(1, 1000)")
        assert not permitted(connection, "SET ROLE ordinary; SELECT pg_temp.draw()")
        assert not permitted(connection, "SELECT idgen_serial('counter', '{0}'),"
                                         " idgen_serial_set('counter', 1, '{0}')")


def use_everything(owner, schema="ids"):
    for _, statement in EVERY_CALL.values():
        assert permitted(owner, statement.replace("ids.", f"{schema}."))
    for view in VIEWS:
        owner.execute(f"TABLE {schema}.{view}")


def test_traps_in_the_target_schema_and_on_the_path_are_never_run(cluster):
    database = owned_database(cluster, "CREATE SCHEMA hostile;" + traps("hostile") + traps("ids"))
    with database.connect(user="owner") as owner:
        owner.execute(traps("pg_temp") + "SET search_path = pg_temp, hostile, ids, pg_catalog")
        with pytest.raises(errors.RaiseException, match="trap was sprung"):
            owner.execute("SELECT 1 = 1")
        install(owner)
        use_everything(owner)
    # Nor is one kept for later, in a default, a view or a check.
    assert database.rows("""
        SELECT pg_describe_object(classid, objid, 0) FROM pg_depend, pg_extension e
        WHERE extname = 'idgen' AND objid > e.oid AND refobjid > extnamespace
          AND refobjid < e.oid""") == []


def test_functions_that_run_as_their_owner_fix_the_search_path(connection):
    settings = connection.column("SELECT proconfig FROM pg_proc WHERE prosecdef")
    assert settings and all("search_path=pg_catalog, pg_temp" in each for each in settings)


def test_a_users_code_never_runs_with_the_extensions_rights(cluster):
    with owned_database(cluster).connect(user="owner") as owner:
        install(owner)
        owner.execute("""
            CREATE FUNCTION spy(value text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS $$
            BEGIN
                IF current_user <> session_user THEN RAISE WARNING 'ran as %', current_user; END IF;
                RETURN value;
            END $$;
            CREATE DOMAIN checked AS idgen CHECK (spy('a') = 'a');
            CREATE TABLE item (
                id idgen DEFAULT idgen_next(spy('a')) CHECK (spy('a') = 'a'),
                other checked DEFAULT idgen_next('a'),
                flake bigint DEFAULT idgen_snowflake(spy('twitter')),
                code text DEFAULT idgen_serial('counter', spy('{0}'), spy('UTC')),
                shown bigint DEFAULT idgen_mask_bigint(idgen_incr('counter'), spy('k')));
            CREATE INDEX ON item (id) WHERE spy('a') = 'a';
            CREATE INDEX ON item ((code || spy('a')));
            CREATE STATISTICS spying ON (code || spy('a')) FROM item;
            ALTER TABLE item ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
            CREATE POLICY spying ON item USING (spy('a') = 'a');
            INSERT INTO item DEFAULT VALUES;
            CREATE VIEW spied AS SELECT id FROM item WHERE spy('a') = 'a';
            ALTER VIEW spied ALTER id SET DEFAULT idgen_next('a');
            CREATE TABLE parted (LIKE item INCLUDING DEFAULTS) PARTITION BY LIST (spy(code));
            CREATE TABLE part PARTITION OF parted DEFAULT;
            SET constraint_exclusion = on""")
        warnings = notices_of(owner)
        for source in ("idgen_catch_up()", "idgen_check()", "idgen_status"):
            owner.execute(f"SELECT * FROM {source}")
        assert [warning for warning in warnings if warning.startswith("ran as")] == []


def test_an_installer_passes_on_no_right_that_it_could_not_grant(cluster):
    database = cluster.create_database(extension=False)
    database.execute(f"""
        ALTER DATABASE {database.name} OWNER TO owner; CREATE SCHEMA ids;
        GRANT CREATE ON DATABASE {database.name} TO ordinary;
        GRANT USAGE ON SCHEMA ids TO ordinary""")
    with database.connect(user="ordinary") as installer:
        installer.execute("CREATE EXTENSION idgen SCHEMA ids")
        assert not installer.value("SELECT has_schema_privilege('owner', 'ids', 'USAGE')")
        assert permitted(installer, "SELECT idgen_lease()")


def test_nothing_depends_on_the_name_of_the_schema(cluster):
    database = owned_database(cluster)
    with database.connect(user="owner") as owner:
        install(owner)
        owner.execute("ALTER SCHEMA ids RENAME TO moved; SET search_path = moved")
        use_everything(owner, "moved")
    # The owner could make a new schema of the old name.
    assert not database.rows(r"SELECT FROM pg_proc WHERE prosecdef AND prosrc ~ '\mids\.'")


@pytest.mark.parametrize("preparation, error", [
    ("CREATE SCHEMA idgen_catalog", errors.DuplicateSchema),
    ("CREATE FUNCTION ids.idgen_uuid4() RETURNS uuid RETURN NULL::uuid", errors.DuplicateFunction),
    ("CREATE TABLE ids.idgen_sessions ()", errors.DuplicateTable)])
def test_the_extension_adopts_nothing_that_was_there(cluster, preparation, error):
    with cluster.admin.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("GRANT CREATE ON DATABASE postgres TO owner; SET LOCAL ROLE owner;"
                           f"CREATE SCHEMA ids; {preparation}")
        with pytest.raises(error):
            connection.execute("CREATE EXTENSION idgen SCHEMA ids")


def test_an_update_opens_the_workings_that_default_privileges_had_closed(cluster):
    database = owned_database(cluster)
    database.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC")
    frozen.install_native(database, "1.1", schema="ids", user="owner")
    database.execute("GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ids TO owner;"
                     "ALTER EXTENSION idgen UPDATE")
    with database.connect(user="owner") as owner:
        owner.execute("CREATE TABLE bill (no text); SELECT idgen_number_rows('bill', 'no')")
        assert owner.value("INSERT INTO bill DEFAULT VALUES RETURNING no") == "1"
        assert owner.rows("SELECT last FROM idgen_gapless_series") == [(1,)]

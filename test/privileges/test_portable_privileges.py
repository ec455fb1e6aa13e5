"""Who may use each of the portable edition's objects, and how it holds against a hostile user."""

import pytest
from psycopg import errors

from harness import Cluster
from harness.editions import portable_sql
from harness.privileges import (EVERY_CALL, FOR_ADMINS, FURNISHINGS, ROLES, WATCHERS, add_roles,
                                owned_database, permitted, traps)

pytestmark = pytest.mark.portable

ABSENT = {"right", "min", "max", "idgen_shard_column", "idgen_has_number"}
CALLS = {name: call for name, call in EVERY_CALL.items() if name not in ABSENT}
VIEWS = ["idgen_sessions", "idgen_gapless_series", "idgen_nodes", "idgen_status"]
# As some clouds have it.
OPEN_DEFAULTS = "".join(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON {kind} TO ordinary;"
                        for kind in ("FUNCTIONS", "TABLES", "SEQUENCES", "SCHEMAS"))
CLOSED_DEFAULTS = OPEN_DEFAULTS.replace("GRANT", "REVOKE").replace(" TO ", " FROM ")
NUMBERED = """
    CREATE TABLE ids.bill (key pg_catalog.int4 PRIMARY KEY,
                           tenant pg_catalog.text, no pg_catalog.text);
    SELECT ids.idgen_number_rows('ids.bill', 'no', '{YY}-{0}{luhn}', per => '{tenant}',
                                 only_when => 'key OPERATOR(pg_catalog.>) 0')"""


@pytest.fixture(scope="module")
def cluster(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        add_roles(cluster)
        yield cluster


def install(owner):
    owner.execute(portable_sql("--schema", "ids"))
    owner.execute("CREATE EXTENSION pgcrypto SCHEMA ids;" + CLOSED_DEFAULTS + FURNISHINGS)


def installed_database(cluster):
    database = owned_database(cluster, OPEN_DEFAULTS)
    with database.connect(user="owner") as owner:
        install(owner)
    return database


@pytest.fixture(scope="module")
def database(cluster):
    return installed_database(cluster)


def who_may(database, statement):
    def may(role):
        with database.connect(user=role) as connection:
            return permitted(connection, statement)

    return set(filter(may, ROLES))


@pytest.mark.parametrize("name", CALLS)
def test_who_may_call(database, name):
    roles, statement = CALLS[name]
    assert who_may(database, statement) == roles
    if roles == {"owner"}:
        with database.connect(user="owner") as owner:
            owner.execute(f"GRANT EXECUTE ON FUNCTION {name} TO ordinary")
            assert who_may(database, statement) == {
                "owner", *["ordinary"] * (name not in FOR_ADMINS)}
            owner.execute(f"REVOKE EXECUTE ON FUNCTION {name} FROM ordinary")


@pytest.mark.parametrize("view", VIEWS)
def test_who_may_read_a_view(database, view):
    assert who_may(database, f"TABLE {view}") == WATCHERS


def test_only_the_owner_reaches_the_state(database):
    with database.connect(user="owner") as owner:
        owner.execute(OPEN_DEFAULTS + "SELECT idgen_snowflake_advance(1::bigint << 52, 'js53');"
                      + CLOSED_DEFAULTS)
    assert database.rows("""
        SELECT DISTINCT relname FROM pg_class, aclexplode(relacl)
        WHERE relnamespace = 'idgen_catalog'::regnamespace
          AND grantee NOT IN (relowner, 'pg_database_owner'::regrole) ORDER BY 1""") == [
        ("flush",), ("member",), ("numbering_part",), ("numbering_state",),
        ("readable_numbering",), ("rights",), ("serial_skip",), ("stopped_numbering",)]
    assert who_may(database, "CREATE TABLE idgen_catalog.extra ()") == {"owner"}


def test_the_internal_functions_that_run_as_the_owner_are_these(connection):
    # Each checks its caller, or does only what anyone may.
    assert set(connection.column("""
        SELECT proname FROM pg_proc WHERE prosecdef AND pronamespace = 'idgen_catalog'::regnamespace
        """)) == {"prepare_transaction", "next_ordinal", "latest_node", "drawing_node",
                  "begin_period", "draw_snowflake", "propose", "judge", "still_stands", "counts_of",
                  "kept_length", "take_over", "skip_counts", "move_count", "drop_series",
                  "swap_stopped", "lease_session", "release_session", "advance_frontier",
                  "draw_gapless", "set_gapless", "advance_layout", "create_key", "drop_key",
                  "mask_id", "mask_bigint", "mask_code", "unmask_code", "set_node", "current_node",
                  "register_node", "change_preset", "position_as_owner", "skip_as_owner",
                  "note_skips", "require_own_node", "current_timeline", "next_snowflake",
                  "jump_as_owner", "sessions", "guard_keys", "unused_ids", "unused_snowflakes",
                  "read_unused_as_owner", "gapless_state", "sessions_out", "drop_sessions",
                  "raise_series", "layout_gauges", "check_state", "mask_uuid", "has_leased",
                  "snowflake_now"}


@pytest.mark.parametrize("call", [
    "move_count(idgen_catalog.me(), 's', 0, 9, NULL)", "counts_of(idgen_catalog.me(), 's', 0)",
    "move_count((SELECT idgen_catalog.me() WHERE false), 's', 0, 9, NULL)", "hold('s', 0, 9, 1)",
    "secret_of('k')", "take_session()", "reset_privileges()", "remove()",
    "give_preset('ordinary', 'admin')", "skip_as_owner(idgen_catalog.me(), 'counter', 9)",
    "sessions(idgen_catalog.me())", "unused_ids(idgen_catalog.me())", "session_rows()",
    "unused_snowflakes(idgen_catalog.me(), 'tsid')", "gapless_state(idgen_catalog.me(), 's', 0)",
    "read_unused_as_owner(idgen_catalog.me(), 'counter')", "sessions_out(idgen_catalog.me())",
    "drop_sessions(idgen_catalog.me(), 9)", "raise_series(idgen_catalog.me(), 's', 0, 9)",
    "layout_gauges(idgen_catalog.me(), '{}')", "check_state(idgen_catalog.me(), 0)",
    "claim_slot(7)", "retire_below(9)", "mend_privileges()", "export_state()",
    "mask_uuid(NULL, true, NULL, 'k')",
    "mask_id(NULL, true, '', 'k')", "note_skips(idgen_catalog.me(), '{}', '{}', 1)",
    "begin_period(idgen_catalog.me(), 'counter', idgen_catalog.read_format('{YY}{0}'), 'UTC', 2020)"
])
def test_internal_functions_give_an_ordinary_role_nothing(database, call):
    with database.connect(user="ordinary") as ordinary:
        with pytest.raises(errors.InsufficientPrivilege):
            ordinary.execute(f"SELECT idgen_catalog.{call}")


def test_idgens_owner_takes_no_segment_for_a_role_that_may_not_draw(database):
    position = "SELECT last_value, is_called FROM ids.counter"
    before = database.rows(position)
    with database.connect(user="ordinary") as ordinary:
        assert ordinary.value("SELECT idgen_catalog.jump_as_owner("
                              "idgen_catalog.me(), 'counter', 9, 1)") is None
    assert database.rows(position) == before


def test_nobody_passes_for_another_caller(database):
    with database.connect(user="ordinary") as ordinary, pytest.raises(errors.CheckViolation):
        ordinary.execute("SELECT idgen_catalog.move_count("
                         "idgen_catalog.statement_tag() || 'owner', 's', 0, 9, NULL)")


@pytest.mark.parametrize("format, period", [
    ("idgen_catalog.read_format('{YYYY}{0}')", 3000), ("'(,,,,,101,0)'", 2020010100)])
def test_usage_begins_no_period_that_a_draw_could_not(database, format, period):
    with database.connect(user="user_of_sequence") as user:
        assert not permitted(user, "SELECT idgen_catalog.begin_period("
                                   f"idgen_catalog.me(), 'counter', {format}, 'UTC', {period})")


def test_a_writer_needs_only_the_table_and_cannot_forge_a_claim(cluster):
    database = installed_database(cluster)
    with database.connect(user="owner") as owner, database.connect(user="ordinary") as writer:
        owner.execute("""
            CREATE FUNCTION spy() RETURNS boolean RETURN current_user = session_user;
            CREATE DOMAIN checked AS text CHECK (spy());
            CREATE TABLE bill (key integer PRIMARY KEY, no checked);
            SELECT idgen_number_rows('bill', 'no', series => 'bill');
            GRANT ALL ON bill TO ordinary""")
        assert writer.value("INSERT INTO bill VALUES (1) RETURNING no") == "1"
        with pytest.raises(errors.TriggeredDataChangeViolation):
            writer.execute("""
                CREATE FUNCTION pg_temp.forge() RETURNS trigger LANGUAGE plpgsql AS $$
                DECLARE
                  name text := idgen_catalog.setting_for('note', 'bill', 0);
                  note record := current_setting(name)::idgen_catalog.row_note;
                  claim idgen_catalog.claim := note.claim;
                BEGIN
                  claim.count := 99;
                  note.claim := claim;
                  PERFORM set_config(name, note::text, true);
                  RETURN NEW;
                END $$;
                CREATE TRIGGER "~late" BEFORE INSERT ON bill
                  FOR EACH ROW EXECUTE FUNCTION pg_temp.forge();
                INSERT INTO bill VALUES (2)""")
        assert writer.value("INSERT INTO bill VALUES (2) RETURNING no") == "2"
        assert writer.rows("SELECT * FROM idgen_holes('bill', 'no')") == []

        database.execute("ALTER TABLE ids.bill OWNER TO ordinary")
        assert not permitted(writer, "INSERT INTO bill VALUES (3)")
        assert not permitted(writer, "SELECT idgen_holes('bill', 'no')")
        assert not permitted(writer,
                             "CREATE TEMP TABLE t (no text); SELECT idgen_number_rows('t', 'no')")


def test_traps_in_the_target_schema_and_on_the_path_are_never_run(cluster):
    database = owned_database(
        cluster, "CREATE EXTENSION pgcrypto SCHEMA ids; CREATE SCHEMA hostile;"
        + traps("hostile") + traps("ids"))
    with database.connect(user="owner") as owner:
        owner.execute(traps("pg_temp") + "SET search_path = pg_temp, hostile, ids, pg_catalog")
        with pytest.raises(errors.RaiseException, match="trap was sprung"):
            owner.execute("SELECT 1 = 1")
        for _ in ("install", "update"):
            owner.execute(portable_sql("--schema", "ids"))
        owner.execute(f"{FURNISHINGS}; {NUMBERED}; INSERT INTO ids.bill VALUES (1, 'a');"
                      "UPDATE ids.bill SET tenant = 'b', no = NULL;"
                      "SELECT ids.idgen_audit('ids.bill', 'no')")
        # The second draw of each generator goes the short way.
        owner.execute("""SELECT ids.idgen_next('a'), ids.idgen_snowflake(),
                                ids.idgen_serial('ids.counter', '{0}')
                         FROM pg_catalog.generate_series(1, 1300)""")
        for statement in [call for _, call in CALLS.values()] + [f"TABLE ids.{v}" for v in VIEWS]:
            assert permitted(owner, statement)


def test_all_code_is_bound_beforehand_or_fixes_its_search_path(connection):
    assert connection.column("""
        SELECT proname FROM pg_proc JOIN idgen_catalog.member USING (oid)
        WHERE prosqlbody IS NULL
          AND NOT coalesce(proconfig, '{}') @> '{"search_path=pg_catalog, pg_temp"}'
        ORDER BY 1""") == ["idgen_rows_after", "next_ordinal", "next_serial", "next_snowflake",
                           "require_right", "secret_of", "statement_mark"]


GUARDED = [call for roles, call in CALLS.values() if roles == {"owner"}]


def restored(database, *steps, defaults=""):
    """Each step is the options of one dump."""
    target = owned_database(database.cluster, defaults)
    target.execute("DROP SCHEMA ids")
    for options in steps:
        dump = database.cluster.run("pg_dump", *options, database.name).stdout
        database.cluster.run("psql", "-XU", "owner", "-v", "ON_ERROR_STOP=1", target.name,
                             stdin=dump)
    target.execute("GRANT USAGE ON SCHEMA ids TO PUBLIC")
    return target


@pytest.mark.parametrize("defaults", [
    "", OPEN_DEFAULTS, "ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC"],
    ids=["plain", "open", "closed"])
@pytest.mark.parametrize("steps", [
    [[]], [["--no-owner", "--no-acl"]], [["--schema-only"], ["--data-only"]],
    [["--schema-only", "--no-acl"], ["--data-only"]]], ids=str)
def test_a_restore_opens_nothing_and_leaves_nothing_to_do(database, steps, defaults):
    target = restored(database, *steps, defaults=defaults)
    closed = [*GUARDED, "TABLE idgen_catalog.key", "SELECT setval('idgen_catalog.frontier', 1)"]
    with target.connect(user="ordinary") as ordinary, target.connect(user="owner") as owner:
        assert [call for call in closed if permitted(ordinary, call)] == []
        assert permitted(ordinary, "SELECT idgen_next('a'), idgen_snowflake()")
        assert all(permitted(owner, call) for call in GUARDED)
        assert owner.rows("SELECT * FROM idgen_check()") == []
        owner.execute("GRANT EXECUTE ON FUNCTION idgen_lease TO ordinary")
        assert permitted(ordinary, "SELECT idgen_lease()")


def test_default_privileges_open_no_call_after_a_restore_of_the_schema_alone(database):
    target = restored(database, ["--schema-only"], defaults=OPEN_DEFAULTS)
    with target.connect(user="ordinary") as ordinary, target.connect(user="owner") as owner:
        assert [call for call in GUARDED if permitted(ordinary, call)] == []
        owner.execute("SELECT idgen_grant('ordinary', 'application')")
        assert permitted(ordinary, "SELECT idgen_lease()")
        owner.execute(owner.value("SELECT fix FROM idgen_check()"))
        assert owner.rows("SELECT * FROM idgen_check()") == []
        assert permitted(ordinary, "SELECT idgen_lease()")


@pytest.mark.parametrize("grantees", ["ordinary", "ordinary, pg_database_owner"])
def test_a_copy_of_a_copy_of_the_schema_opens_nothing(database, grantees):
    source = restored(database, ["--schema-only"])
    source.execute("SELECT ids.idgen_create_key('k')")
    target = restored(source, [], defaults=OPEN_DEFAULTS.replace("ordinary", grantees))
    for statement in ("TABLE idgen_catalog.key", "SELECT idgen_advance(1)", "SELECT idgen_lease()"):
        assert who_may(target, statement) == {"owner"}


def test_a_restore_keeps_what_was_granted(cluster):
    source = installed_database(cluster)
    with source.connect(user="owner") as owner:
        owner.execute("""SELECT idgen_grant('ordinary', 'application');
            SELECT idgen_grant('updater_of_sequence', 'admin');
            GRANT EXECUTE ON FUNCTION idgen_lease TO user_of_sequence""")
    target = restored(source, [], defaults=OPEN_DEFAULTS.replace(
        "ordinary", "ordinary, updater_of_sequence"))
    assert who_may(target, "SELECT idgen_lease()") == ROLES - {"monitor"}
    assert who_may(target, "SELECT idgen_advance(1)") == {"owner", "updater_of_sequence"}


def test_a_schema_without_its_privileges_says_what_to_do(database):
    target = restored(database, ["--schema-only", "--no-acl"])
    with target.connect(user="ordinary") as ordinary, target.connect(user="owner") as owner:
        with pytest.raises(errors.InsufficientPrivilege) as caught:
            ordinary.execute("SELECT idgen_holes('pg_class', 'relname')")
        owner.execute(caught.value.diag.message_hint.removeprefix("As its owner, run ").rstrip("."))
        assert permitted(ordinary, "SELECT idgen_next('a')")
        assert not any(permitted(ordinary, call) for call in GUARDED)


def test_forged_gears_move_no_clock_beyond_a_burst(database):
    with database.connect(user="ordinary") as ordinary:
        before = ordinary.value("SELECT idgen_snowflake()")
        ordinary.execute("""
            SELECT idgen_catalog.next_snowflake(jsonb_populate_record(
                     idgen_catalog.gears_of(idgen_catalog.read_layout('twitter')),
                     jsonb_build_object('step', step)))
            FROM unnest(ARRAY[1::bigint << 50, -256, -1::bigint << 40]) step""")
        assert ordinary.value("SELECT id > %s AND idgen_snowflake_time(id) < now() + '2 s'"
                              " FROM idgen_snowflake() id", [before])


def test_a_backup_role_can_dump_a_layout_that_is_moved_later(cluster):
    database = installed_database(cluster)
    with database.connect(user="owner") as owner:
        for kind in ("TABLES", "SEQUENCES"):
            owner.execute(f"GRANT SELECT ON ALL {kind} IN SCHEMA ids, idgen_catalog TO monitor")
        owner.execute("SELECT idgen_snowflake_advance(1::bigint << 52, 'js53')")
    assert "layout_" in cluster.run("pg_dump", "-U", "monitor", database.name).stdout

"""idgen_grant's presets, blanket grants, and dumps that hold them."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from harness import Cluster
from harness.editions import portable_sql
from harness.history import restore
from harness.notices import notices_of
from harness.privileges import (EVERY_CALL, FOR_ADMINS, FOR_APPLICATIONS, ROLES, WATCHERS,
                                add_roles, owned_database, permitted)

pytestmark = pytest.mark.both_editions

VIEWS = {"idgen_sessions", "idgen_gapless_series", "idgen_nodes", "idgen_status"}
CLOSED = {name: call for name, (roles, call) in EVERY_CALL.items()
          if roles in ({"owner"}, WATCHERS)} | {view: f"TABLE ids.{view}" for view in VIEWS} | {
    "dump": "TABLE idgen_catalog.key"}
FOR_MONITORS = VIEWS | {"idgen_check", "idgen_headroom"}
OPENED_BY = {"application": FOR_APPLICATIONS, "monitor": FOR_MONITORS, "backup": {"dump"},
             "admin": set(CLOSED)}
BLANKETS = "".join(f"GRANT ALL ON ALL {kind} IN SCHEMA ids TO ordinary;"
                   for kind in ("TABLES", "SEQUENCES", "FUNCTIONS"))


@pytest.fixture(scope="module")
def cluster(bindir, edition):
    with Cluster(bindir, edition=edition) as cluster:
        cluster.start()
        add_roles(cluster)
        for role in ("migrator", "member"):
            cluster.admin.execute(
                f"CREATE ROLE {role} LOGIN; ALTER ROLE {role} SET search_path = ids")
        cluster.admin.execute("GRANT ordinary TO member")
        yield cluster


def run(database, role, statements):
    with database.connect(user=role) as connection:
        connection.execute(statements)


def install(database, role):
    is_native = database.cluster.edition == "native"
    run(database, role, "CREATE EXTENSION idgen SCHEMA ids" if is_native else
        f"CREATE EXTENSION IF NOT EXISTS pgcrypto SCHEMA ids; {portable_sql('--schema', 'ids')}")
    run(database, role, "SELECT ids.idgen_create_key('k'), ids.idgen_gapless('s')")


def installed_by(cluster, role):
    database = owned_database(cluster, "GRANT CREATE ON SCHEMA ids TO migrator, ordinary")
    database.execute(f"GRANT CREATE ON DATABASE {database.name} TO migrator;"
                     f"ALTER SCHEMA ids OWNER TO {role}")
    install(database, role)
    return database


@pytest.fixture
def database(cluster):
    return installed_by(cluster, "owner")


def open_to(database, role):
    with database.connect(user=role) as connection:
        return {name for name, call in CLOSED.items() if permitted(connection, call)}


def copy_of(database, dumper="owner"):
    copy = owned_database(database.cluster)
    copy.execute("DROP SCHEMA ids")
    file = database.cluster.folder / "presets.dump"
    database.cluster.run("pg_dump", "-U", dumper, "-Fc", "-f", file, database.name)
    database.cluster.run("pg_restore", "-U", "owner", "-1", "-d", copy.name, file)
    return copy


@pytest.mark.parametrize("preset", OPENED_BY)
def test_a_preset_opens_its_calls_to_members_too_and_outlives_two_restores(database, preset):
    expected = OPENED_BY[preset]
    run(database, "owner", f"SELECT idgen_grant('ordinary', '{preset}');" * 2)
    assert open_to(database, "ordinary") == open_to(database, "member") == expected
    copy = copy_of(copy_of(database))
    assert open_to(copy, "ordinary") == expected
    for each in (database, copy):
        run(each, "owner", f"SELECT idgen_revoke('ordinary', '{preset}');" * 2)
        assert open_to(each, "ordinary") == set()


@pytest.mark.parametrize("taken", OPENED_BY)
def test_taking_one_preset_leaves_the_others(database, taken):
    for preset in OPENED_BY:
        run(database, "owner", f"SELECT idgen_grant('ordinary', ' {preset.upper()} ')")
    run(database, "owner", f"SELECT idgen_revoke('ordinary', '{taken}')")
    left = set().union(*(calls for preset, calls in OPENED_BY.items() if preset != taken))
    assert open_to(database, "ordinary") == left


@pytest.mark.parametrize("grantor", ["owner", "postgres"])
def test_blanket_grants_give_nothing_dangerous_and_restore(database, grantor):
    run(database, grantor, BLANKETS)
    opened = set(CLOSED) - FOR_ADMINS - FOR_MONITORS - {"dump"}
    assert open_to(database, "ordinary") == opened
    with database.connect(user="ordinary") as ordinary, pytest.raises(errors.DatabaseError):
        ordinary.execute("INSERT INTO idgen_nodes VALUES (5, 'mine', now())")
    copy = copy_of(copy_of(database))
    assert open_to(copy, "ordinary") == opened
    run(copy, "owner", BLANKETS.replace("GRANT", "REVOKE").replace(" TO ", " FROM "))
    assert open_to(copy, "ordinary") == set()


def test_any_roles_blanket_grants_succeed(database):
    run(database, "migrator", f"CREATE TABLE mine (id serial); {BLANKETS}")
    run(database, "ordinary", "INSERT INTO mine DEFAULT VALUES")
    assert open_to(database, "ordinary") == set()


def test_the_installer_is_an_admin_and_stays_one_in_a_copy(cluster):
    database = installed_by(cluster, "migrator")
    everything = set(CLOSED)
    assert open_to(database, "migrator") == open_to(database, "owner") == everything
    run(database, "migrator", f"""
        CREATE TABLE bill (no text); SELECT idgen_number_rows('bill', 'no'); {BLANKETS}
        REVOKE ALL ON ALL FUNCTIONS IN SCHEMA ids FROM ordinary;
        GRANT EXECUTE ON FUNCTION idgen_lease TO ordinary""")
    assert open_to(database, "ordinary") == {"idgen_lease"}
    with pytest.raises(errors.InvalidGrantOperation):
        run(database, "owner", "SELECT idgen_revoke('migrator', 'admin')")
    try:
        cluster.admin.execute("GRANT migrator TO owner")
        copy = copy_of(database, "migrator")
    finally:
        cluster.admin.execute("REVOKE migrator FROM owner")
    assert open_to(copy, "migrator") == everything
    assert open_to(copy, "ordinary") == {"idgen_lease"}


def test_a_backup_role_dumps_all(database):
    run(database, "owner", """SELECT idgen_grant('ordinary', 'backup'),
                                     idgen_snowflake_advance(1::bigint << 52, 'js53')""")
    assert copy_of(database, "ordinary").value("SELECT ids.idgen_gapless('s')") == "2"


def test_an_application_numbers_its_own_table(database):
    run(database, "owner", "SELECT idgen_grant('ordinary', 'application')")
    with database.connect(user="ordinary") as ordinary:
        ordinary.execute("CREATE TABLE bill (no text); SELECT idgen_number_rows('bill', 'no')")
        assert ordinary.value("INSERT INTO bill DEFAULT VALUES RETURNING no") == "1"
        run(database, "owner", "SELECT idgen_revoke('ordinary', 'application')")
        assert not permitted(ordinary, "INSERT INTO bill DEFAULT VALUES")


@pytest.mark.parametrize("name", ["idgen_mask", "idgen_drop_key", "idgen_sessions", "idgen_nodes"])
def test_the_hint_gives_the_right_and_a_warm_connection_loses_it_at_once(database, name):
    with database.connect(user="ordinary") as ordinary:
        with pytest.raises(errors.InsufficientPrivilege, match=name) as refusal:
            ordinary.execute(CLOSED[name])
        step = refusal.value.diag.message_hint.split("with: ")[1]
        run(database, "owner", step)
        assert permitted(ordinary, CLOSED[name])
        run(database, "owner", step.replace("idgen_grant", "idgen_revoke"))
        assert not permitted(ordinary, CLOSED[name])


def test_a_wrapper_lends_its_owners_right(database):
    run(database, "owner", """CREATE FUNCTION receipt() RETURNS text SECURITY DEFINER
                              RETURN idgen_gapless('receipt') || idgen_mask_code(1, 'k')""")
    with database.connect(user="ordinary") as ordinary:
        assert permitted(ordinary, "SELECT receipt()")
        assert not permitted(ordinary, "SELECT receipt(), idgen_mask_code(1, 'k')")


def test_parallel_workers_ask_too(database):
    database.execute("""CREATE TABLE ids.t WITH (parallel_workers = 2)
                          AS SELECT generate_series(1, 300) n; GRANT SELECT ON ids.t TO PUBLIC""")
    query = "SELECT sum(idgen_mask_bigint(n, 'k')) FROM t"
    with database.connect(user="ordinary") as ordinary:
        ordinary.execute("SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;"
                         "SET parallel_leader_participation = off")
        assert "Gather" in "".join(ordinary.column(f"EXPLAIN {query}"))
        assert not permitted(ordinary, query)
        run(database, "owner", "GRANT EXECUTE ON FUNCTION idgen_mask_bigint TO ordinary")
        assert permitted(ordinary, query)


@pytest.mark.parametrize("grantor", ["owner", "postgres"])
def test_one_function_can_be_opened_to_all(database, grantor):
    target = ("EXECUTE ON FUNCTION ids.idgen_lease" if database.cluster.edition == "native"
              else "REFERENCES (idgen_lease) ON idgen_catalog.rights")
    run(database, grantor, f"GRANT {target} TO PUBLIC")
    assert open_to(database, "ordinary") == open_to(copy_of(database), "member") == {"idgen_lease"}
    run(database, grantor, f"REVOKE {target} FROM PUBLIC")
    assert open_to(database, "ordinary") == set()


def test_a_restore_without_privileges_needs_none_of_the_roles(database, make_cluster):
    run(database, "owner", "SELECT idgen_grant('ordinary', 'admin')")
    copy = make_cluster().create_database(extension=False)
    restore(database, copy, "-1", "--no-acl", "--no-owner")
    assert copy.value("SELECT ids.idgen_gapless('s')") == "2"


def test_a_role_with_presets_can_be_renamed_and_dropped(database):
    database.execute("CREATE ROLE passing LOGIN; SELECT ids.idgen_grant('passing', 'admin');"
                     "ALTER ROLE passing RENAME TO gone; ALTER ROLE gone SET search_path = ids")
    assert "idgen_drop_key" in open_to(database, "gone")
    database.execute("DROP OWNED BY gone; DROP ROLE gone")
    assert open_to(copy_of(database), "ordinary") == set()


def test_grants_at_once_all_succeed(database):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda role: run(database, "owner", f"SELECT idgen_grant('{role}', 'admin')"),
                      ROLES))
    assert all("idgen_drop_key" in open_to(database, role) for role in ROLES)


def test_a_right_that_stays_is_told(database):
    run(database, "owner", "SELECT idgen_grant('ordinary', 'monitor')")
    with database.connect(user="owner") as owner:
        warnings = notices_of(owner)
        owner.execute("SELECT idgen_revoke('member', 'monitor')")
    assert warnings == ['role member still has preset "monitor"']


@pytest.mark.parametrize("call, sqlstate", [
    ("idgen_grant('ordinary', 'root')", "22023"), ("idgen_grant(NULL, 'admin')", "22004"),
    ("idgen_revoke('ordinary', NULL)", "22004"), ("idgen_grant('-', 'admin')", "42704"),
    ("idgen_grant('ordinary', repeat('x', 1000000))", "22023"),
    ("idgen_revoke('pg_monitor', 'monitor')", "0LP01"),
    ("idgen_revoke('pg_database_owner', 'admin')", "0LP01")])
def test_bad_calls(database, call, sqlstate):
    with pytest.raises(errors.DatabaseError) as refusal:
        run(database, "owner", f"SELECT {call}")
    assert refusal.value.sqlstate == sqlstate and len(str(refusal.value)) < 500


def test_execute_alone_lends_nobody_the_owners_rights(database):
    assert database.rows("""SELECT proname FROM pg_proc
                             WHERE pronamespace = idgen_catalog.home() AND prosecdef""") == []


@pytest.mark.parametrize("installer, change", [
    ("owner", "GRANT ALL ON {} TO ordinary"), ("postgres", "GRANT ALL ON {} TO PUBLIC"),
    ("owner", "REVOKE ALL ON {} FROM PUBLIC")])
def test_default_privileges_neither_open_nor_close_anything(cluster, installer, change):
    database = owned_database(cluster, "CREATE EXTENSION pgcrypto SCHEMA ids")
    for kind in ("TABLES", "SEQUENCES", "FUNCTIONS", "SCHEMAS"):
        database.execute(f"ALTER DEFAULT PRIVILEGES FOR ROLE postgres, owner {change.format(kind)}")
    defaults = "SELECT * FROM pg_default_acl ORDER BY oid"
    before = database.rows(defaults)
    install(database, installer)
    assert database.rows(defaults) == before
    assert open_to(database, "ordinary") == set()
    assert open_to(database, "owner") == set(CLOSED)
    with database.connect(user="ordinary") as ordinary:
        assert not permitted(ordinary, "CREATE TABLE idgen_catalog.extra ()")
        ordinary.execute(f"SELECT idgen_next('a'); {BLANKETS}")


def test_a_monitor_keeps_its_views_and_calls_if_public_loses_them(database):
    run(database, "owner", """SELECT idgen_grant('ordinary', 'monitor');
                              CREATE TABLE t (id bigint DEFAULT idgen_snowflake())""")
    database.execute("REVOKE ALL ON ALL TABLES IN SCHEMA ids FROM PUBLIC;"
                     "REVOKE ALL ON ALL FUNCTIONS IN SCHEMA ids FROM PUBLIC")
    assert open_to(database, "ordinary") == open_to(database, "monitor") == FOR_MONITORS


@pytest.mark.parametrize("preset", OPENED_BY)
def test_drop_owned_works_for_the_role_itself_and_takes_its_preset_for_an_admin(database, preset):
    run(database, "owner", f"SELECT idgen_grant('ordinary', '{preset}')")
    run(database, "ordinary", "CREATE TABLE mine (); DROP OWNED BY CURRENT_USER")
    run(database, "owner", f"""SELECT idgen_grant('ordinary', '{preset}');
                               GRANT EXECUTE ON FUNCTION idgen_lease TO ordinary""")
    try:
        database.execute("GRANT ordinary TO owner")
        run(database, "owner", "DROP OWNED BY ordinary")
    finally:
        database.execute("REVOKE ordinary FROM owner")
    assert open_to(database, "ordinary") == set()
    assert database.rows("""SELECT objid FROM pg_shdepend JOIN pg_database d ON d.oid = dbid
        WHERE datname = current_database() AND refobjid = 'ordinary'::regrole""") == []


def test_drop_owned_can_drop_idgen_itself(cluster):
    database = installed_by(cluster, "migrator")
    run(database, "migrator", "SELECT idgen_grant('ordinary', 'admin'); DROP OWNED BY migrator")
    assert database.value("SELECT to_regnamespace('idgen_catalog')") is None


def test_a_sequence_serves_roles_that_may_not_use_its_schema(database):
    run(database, "owner", """
        CREATE SCHEMA private; CREATE SEQUENCE private.a; CREATE SEQUENCE private.b;
        CREATE TABLE t (a integer DEFAULT idgen_incr('private.a'),
                        b text DEFAULT idgen_serial('private.b', '{YY}{0}'));
        GRANT ALL ON t, private.a, private.b TO ordinary;
        SELECT idgen_grant('ordinary', 'admin')""")
    with database.connect(user="ordinary") as ordinary:
        ordinary.execute("INSERT INTO t DEFAULT VALUES; INSERT INTO t (a) VALUES (7)")
        assert ordinary.column("SELECT position FROM idgen_headroom()") == [1]
        assert ordinary.column("SELECT new_position FROM idgen_catch_up()") == [7]
        ordinary.execute("SELECT idgen_skip_ahead(100)")
        assert ordinary.value("INSERT INTO t DEFAULT VALUES RETURNING a") == 108

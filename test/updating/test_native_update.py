"""Each version as released, once updated, equals a fresh install and reads its old data."""

import pytest
from psycopg import errors

from harness import Cluster, frozen
from harness.history import empty_owned_database, restore
from harness.pages import ROOT
from harness.privileges import add_roles, owned_database, permitted, traps

UPDATE = "ALTER EXTENSION idgen UPDATE"

every_version = pytest.mark.parametrize("version", frozen.EARLIER_VERSIONS)


@pytest.fixture(scope="module")
def cluster(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        add_roles(cluster)
        yield cluster


def installed(cluster, version):
    database = cluster.create_database(extension=False)
    frozen.install_native(database, version)
    return database


def installed_by_owner(cluster, version, preparation=""):
    database = owned_database(cluster, preparation)
    frozen.install_native(database, version, schema="ids", user="owner")
    return database


def test_each_frozen_version_is_listed_as_released():
    assert (ROOT / "src/sql/released.txt").read_text().split() == frozen.VERSIONS


def test_the_script_of_a_released_version_is_as_it_was_frozen(cluster):
    if frozen.CURRENT not in frozen.VERSIONS:
        pytest.skip("this version is not yet released")
    script = frozen.install_script(frozen.CURRENT)
    assert (frozen.extension_folder(cluster) / script.name).read_bytes() == script.read_bytes(), (
        "a change needs a new version")


@every_version
def test_an_earlier_version_cannot_be_installed(cluster, version):
    with pytest.raises(errors.InvalidParameterValue, match="no installation script"):
        cluster.create_database(extension=False).execute(
            f"CREATE EXTENSION idgen VERSION '{version}'")


@every_version
def test_an_updated_extension_equals_a_fresh_one(cluster, version):
    updated = installed(cluster, version)
    updated.execute(UPDATE)
    assert frozen.definition(updated) == frozen.definition(cluster.create_database()), (
        "a change to what is made once needs a migration")


@every_version
def test_an_updated_extension_reads_old_data(make_cluster, version):
    database = installed(make_cluster(fake_clock=True), version)
    # A row is loaded into the partition that held it, which refuses it if the hash has changed.
    # Today's library merges no rows into an earlier version's tables.
    switch = """UPDATE pg_trigger SET tgenabled = '{0}' WHERE tgname = 'merge';
                UPDATE pg_event_trigger SET evtenabled = '{0}'"""
    database.execute(switch.format("D"))
    frozen.load_dump(database, version)
    database.execute(switch.format("A"))
    database.execute(UPDATE)
    assert frozen.take_readings(database, version) == frozen.expected_readings(version).read_text()


@pytest.mark.parametrize("version", frozen.VERSIONS)
def test_a_fresh_install_reads_an_old_dump(make_cluster, version):
    database = make_cluster(fake_clock=True).create_database()
    frozen.load_dump(database, version)
    assert frozen.take_readings(database, version) == frozen.expected_readings(version).read_text()


@every_version
def test_the_update_keeps_what_was_granted_and_revoked_in_dumps_too(cluster, version):
    database = installed(cluster, version)
    database.execute("""
        GRANT EXECUTE ON FUNCTION idgen_mask TO PUBLIC;
        GRANT EXECUTE ON FUNCTION idgen_lease, idgen_catalog.check_setup TO ordinary;
        GRANT SELECT ON idgen_sessions, idgen_catalog.key TO ordinary;
        REVOKE EXECUTE ON FUNCTION idgen_uuid4 FROM PUBLIC;
        REVOKE SELECT ON idgen_status FROM pg_monitor""")

    def dumped_grants():
        lines = cluster.run("pg_dump", "--schema-only", database.name).stdout.splitlines()
        return [line for line in lines if line.startswith(("GRANT", "REVOKE")) and "idgen" in line]

    before = dumped_grants()
    database.execute(UPDATE)
    # PUBLIC now holds each function, so what it was granted is recorded elsewhere.
    assert set(dumped_grants()) ^ set(before) == {
        "GRANT ALL ON FUNCTION public.idgen_mask(id public.idgen, key text) TO PUBLIC;",
        "GRANT REFERENCES(idgen_mask) ON TABLE idgen_catalog.rights TO PUBLIC;"}
    assert len(before) == 7
    with database.connect(user="monitor", options="-c search_path=public") as anyone:
        assert not permitted(anyone, "SELECT idgen_unmask('', 'k')")
        with pytest.raises(errors.UndefinedObject):
            anyone.execute("SELECT idgen_mask(NULL, 'k')")


@every_version
def test_what_the_owner_had_passed_on_restores_without_a_superuser(cluster, version):
    database = installed_by_owner(cluster, version)
    with database.connect(user="owner") as owner:
        owner.execute(f"GRANT EXECUTE ON FUNCTION idgen_lease TO ordinary; {UPDATE}")
    copy = empty_owned_database(cluster)
    restore(database, copy, "--single-transaction", user="owner")
    with copy.connect(user="ordinary") as ordinary:
        assert permitted(ordinary, "SELECT idgen_lease()")


@pytest.mark.parametrize("version", [*frozen.EARLIER_VERSIONS, None])
def test_default_privileges_open_no_new_function_to_all(cluster, version):
    database = cluster.create_database(extension=False)
    database.execute("ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO monitor")
    if version:
        frozen.install_native(database, version)
    database.execute(UPDATE if version else "CREATE EXTENSION idgen")
    with database.connect(user="monitor", options="-c search_path=public") as monitor:
        assert not permitted(monitor, "SELECT idgen_snowflake_advance(1)")


@pytest.mark.parametrize("version, call", [
    *(("1.0", call) for call in (
        "idgen_next('a')", "idgen_lease()", "idgen_snowflake()", "idgen_gapless('s')",
        "idgen_incr('s')", "idgen_create_key('k')", "* FROM idgen_sessions")),
    *((version, call) for version in frozen.EARLIER_VERSIONS
      for call in ("idgen_check()", "idgen_catch_up()", "* FROM idgen_status"))])
def test_a_call_that_needs_the_update_says_so(cluster, version, call):
    with installed_by_owner(cluster, version, "CREATE SEQUENCE s").connect(user="owner") as owner:
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match=f"has idgen {version}") as e:
            owner.execute(f"SELECT {call}")
        assert '"owner"' in e.value.diag.message_detail
        with owner.transaction(force_rollback=True):
            owner.execute(f"{UPDATE}; SELECT {call}")
        with pytest.raises(errors.ObjectNotInPrerequisiteState):
            owner.execute(f"SELECT {call}")
        owner.execute(e.value.diag.message_hint.removeprefix("Run ").rstrip("."))
        owner.execute(f"SELECT {call}")


@every_version
def test_the_update_runs_nothing_that_was_prepared_for_it(cluster, version):
    with installed_by_owner(cluster, version, traps("ids")).connect(user="owner") as owner:
        owner.execute(traps("pg_temp") + "SET search_path = pg_temp, ids, pg_catalog")
        owner.execute(UPDATE)
        owner.execute("SELECT idgen_check(), idgen_catch_up_plan(), idgen_register_node('a')")


@pytest.mark.parametrize("is_added", [False, True])
def test_the_update_takes_over_no_function_of_a_user(cluster, is_added):
    with installed_by_owner(cluster, "1.0").connect(user="owner") as owner:
        owner.execute("CREATE FUNCTION idgen_class_cmp(idgen, idgen) RETURNS integer RETURN 0")
        if is_added:
            owner.execute("ALTER EXTENSION idgen ADD FUNCTION idgen_class_cmp")
            with pytest.raises(errors.InsufficientPrivilege, match="belongs to role owner") as e:
                owner.execute(UPDATE)
            owner.execute(e.value.diag.message_hint.partition(", run ")[2].rstrip("."))
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="not a member"):
            owner.execute(UPDATE)
        owner.execute(f"ALTER FUNCTION idgen_class_cmp RENAME TO mine; {UPDATE}")


@every_version
def test_a_users_function_of_the_same_name_stays_the_users(cluster, version):
    database = installed_by_owner(cluster, version)
    with database.connect(user="owner") as owner, database.connect(user="ordinary") as ordinary:
        owner.execute("""
            CREATE FUNCTION idgen_snowflake(n integer) RETURNS bigint RETURN n;
            CREATE FUNCTION idgen_mask(n bigint) RETURNS boolean RETURN true;
            CREATE TABLE t (id bigint PRIMARY KEY DEFAULT idgen_snowflake(1)
                            CHECK (idgen_mask(id)));
            CREATE TABLE narrow (id integer REFERENCES t)""")
        owner.execute(UPDATE)
        assert permitted(ordinary, "SELECT idgen_mask(1)")
        assert owner.rows("SELECT * FROM idgen_check()") == []


def test_the_update_switches_on_what_a_restore_left_off(cluster):
    database = installed(cluster, "1.0")
    for table in ("session", "clock", "node", "key"):
        database.execute(f"ALTER TABLE idgen_catalog.{table} ENABLE TRIGGER ALL")
    database.execute(UPDATE)
    assert database.rows("SELECT DISTINCT tgenabled::text FROM pg_trigger") == [("A",)]


@every_version
def test_the_update_waits_for_a_dump_only_to_add_to_the_gapless_counts(cluster, version):
    database = installed(cluster, version)
    with database.connect(autocommit=False) as dump:
        for table in dump.column("SELECT unnest(extconfig)::regclass::text FROM pg_extension"):
            if table != "idgen_catalog.gapless_count":
                dump.execute(f"LOCK {table} IN ACCESS SHARE MODE")
        database.execute(f"SET lock_timeout = '10s'; {UPDATE}")
        assert dump.value("SELECT idgen_snowflake_advance(1)") > 0


def test_a_migration_that_is_rolled_back_and_run_again_repeats_no_snowflake(cluster):
    drawn = []
    with installed(cluster, "1.0").connect() as connection:
        for _ in range(2):
            with connection.transaction(force_rollback=True):
                connection.execute(UPDATE)
                connection.execute("SELECT idgen_snowflake_advance(1::bigint << 62)")
                drawn.append(connection.value("SELECT idgen_snowflake()"))
    assert drawn[0] < drawn[1]

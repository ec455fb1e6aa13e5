"""Each version as released, once updated, equals a fresh install and reads its old data."""

import re

import pytest

from harness import Cluster, frozen
from harness.privileges import owned_database, traps
from harness.server_copy import copied_server

# Lines that differ between any two databases.
INCIDENTAL = re.compile(
    r"binary_upgrade_(set_next|create_empty)|relfrozenxid|^WHERE oid = |^\\(un)?restrict")

every_version = pytest.mark.parametrize("version", frozen.VERSIONS)


@pytest.fixture(scope="module")
def copied_cluster(bindir):
    with copied_server(bindir, with_idgen=True) as copy, Cluster(copy, fake_clock=True) as cluster:
        cluster.start()
        yield cluster


@pytest.fixture
def cluster(copied_cluster):
    """A test may overwrite its extension files."""
    folder = frozen.extension_folder(copied_cluster)
    originals = {file: file.read_bytes() for file in folder.glob("idgen*")}
    yield copied_cluster
    for file, content in originals.items():
        file.write_bytes(content)


def install_frozen(cluster, version="1.0"):
    database = cluster.create_database(extension=False)
    database.execute(f"CREATE EXTENSION idgen VERSION '{version}'")
    return database


def definition(database):
    """Only in this mode does pg_dump spell out the members of an extension."""
    dump = database.cluster.run("pg_dump", "--schema-only", "--binary-upgrade", database.name)
    members = [line for line in dump.stdout.splitlines() if not INCIDENTAL.search(line)]
    return members + database.rows(
        """SELECT extversion, dumped::regclass::text, condition
           FROM pg_extension, unnest(extconfig, extcondition) AS config (dumped, condition)
           WHERE extname = 'idgen' ORDER BY 2""")


def updated_and_fresh(cluster, version="1.0"):
    fresh = cluster.create_database()
    updated = install_frozen(cluster, version)
    updated.execute("ALTER EXTENSION idgen UPDATE")
    return definition(updated), definition(fresh)


@every_version
def test_a_released_version_is_installed_as_it_was_frozen(shared_cluster, version):
    script = frozen.install_script(version)
    installed = frozen.extension_folder(shared_cluster) / script.name
    assert installed.read_bytes() == script.read_bytes(), "a change needs a new version"


@every_version
def test_an_updated_extension_equals_a_fresh_one(shared_cluster, version):
    updated, fresh = updated_and_fresh(shared_cluster, version)
    assert updated == fresh, "the update script in src/update must make the same change"


@pytest.mark.any_version
@every_version
def test_an_updated_extension_reads_old_data(cluster, version):
    database = install_frozen(cluster, version)
    # A row is loaded into the partition that held it, which refuses it if the hash has changed.
    frozen.load_dump(database, version)
    database.execute("ALTER EXTENSION idgen UPDATE")
    assert frozen.take_readings(database, version) == frozen.expected_readings(version).read_text()


@every_version
def test_a_fresh_install_reads_an_old_dump(make_cluster, version):
    database = make_cluster(fake_clock=True).create_database()
    frozen.load_dump(database, version)
    assert frozen.take_readings(database, version) == frozen.expected_readings(version).read_text()


@pytest.mark.any_version
@pytest.mark.parametrize("change", [
    "ALTER FUNCTION @extschema@.idgen_url STABLE;",
    "GRANT SELECT ON idgen_catalog.key TO pg_monitor;",
    "SELECT pg_extension_config_dump('idgen_catalog.lease', '');",
], ids=["function", "grant", "dumped-table"])
def test_a_change_that_the_update_script_forgets_is_noticed(change, cluster):
    folder = frozen.extension_folder(cluster)
    control = folder / "idgen.control"
    control.write_text(re.sub("default_version.*", "default_version = 'next'", control.read_text()))
    (folder / "idgen--next.sql").write_text(frozen.install_script("1.0").read_text() + change)

    for update_script in ("", change):
        (folder / "idgen--1.0--next.sql").write_text(update_script)
        updated, fresh = updated_and_fresh(cluster)
        assert (updated == fresh) == (update_script == change)


def test_the_update_runs_nothing_that_was_prepared_for_it(make_cluster):
    cluster = make_cluster()
    cluster.admin.execute("CREATE ROLE owner LOGIN")
    database = owned_database(cluster, traps("ids"))
    with database.connect(user="owner") as owner:
        owner.execute(traps("pg_temp") + "SET search_path = pg_temp, ids, pg_catalog")
        owner.execute("CREATE EXTENSION idgen SCHEMA ids VERSION '1.0'")
        owner.execute("ALTER EXTENSION idgen UPDATE")
        owner.execute("SELECT idgen_check(), idgen_catch_up_plan(), idgen_register_node('a')")


def test_the_update_switches_on_what_a_restore_left_off(shared_cluster):
    database = install_frozen(shared_cluster)
    for table in ("session", "clock", "node", "key"):
        database.execute(f"ALTER TABLE idgen_catalog.{table} ENABLE TRIGGER ALL")
    database.execute("ALTER EXTENSION idgen UPDATE")
    assert database.rows("SELECT DISTINCT tgenabled::text FROM pg_trigger") == [("A",)]


def test_a_catalog_that_is_not_updated_makes_no_far_move_either(shared_cluster):
    with install_frozen(shared_cluster).connect() as connection:
        connection.execute("""
            CREATE TABLE t (id bigint DEFAULT idgen_snowflake());
            INSERT INTO t VALUES (idgen_snowflake_min(now() + '1 h')),
                                 (idgen_snowflake_min(now() + '1 year'))""")
        hints = []
        connection.add_notice_handler(lambda notice: hints.append(notice.message_hint))
        connection.execute(connection.value("SELECT fix FROM idgen_check() WHERE problem ~ 'far'"))
        ids_passed = "SELECT count(*) FROM t WHERE id < idgen_snowflake()"
        assert connection.value(ids_passed) == 1
        connection.execute(re.search("ALTER EXTENSION .*", hints[0])[0])
        assert connection.value(ids_passed) == 2


def test_the_update_does_not_wait_for_a_dump(shared_cluster):
    database = install_frozen(shared_cluster)
    with database.connect(autocommit=False) as dump:
        dump.execute("LOCK idgen_catalog.session, idgen_catalog.clock IN ACCESS SHARE MODE")
        database.execute("SET lock_timeout = '10s'; ALTER EXTENSION idgen UPDATE")
        assert dump.value("SELECT idgen_snowflake_advance(1)") > 0


def test_a_migration_that_is_rolled_back_and_run_again_repeats_no_snowflake(shared_cluster):
    drawn = []
    with install_frozen(shared_cluster).connect() as connection:
        for _ in range(2):
            with connection.transaction(force_rollback=True):
                connection.execute("ALTER EXTENSION idgen UPDATE")
                connection.execute("SELECT idgen_snowflake_advance(1::bigint << 62)")
                drawn.append(connection.value("SELECT idgen_snowflake()"))
    assert drawn[0] < drawn[1]

"""Each portable file as released, once updated, equals a fresh install and reads its old data."""

import pytest
from psycopg import errors

from harness import frozen
from harness.editions import OWNER, portable_sql

pytestmark = pytest.mark.portable

every_version = pytest.mark.parametrize("version", frozen.PORTABLE_VERSIONS)


def as_owner(database, statement):
    with database.connect(user=OWNER) as owner:
        owner.execute(statement)


def update(database):
    as_owner(database, portable_sql())


@pytest.fixture
def install(make_database):
    def install(version=None):
        database = make_database(extension=False)
        database.install_idgen(edition="portable",
                               script=version and frozen.portable_script(version).read_text())
        return database

    return install


def restored(source, *options, target=None):
    target = target or source.cluster.create_database(extension=False)
    source.cluster.admin.execute(f"ALTER DATABASE {target.name} OWNER TO {OWNER}")
    dump = source.cluster.run("pg_dump", *options, source.name).stdout
    source.cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", target.name, stdin=dump)
    return target


def test_the_file_of_a_released_version_is_as_it_was_frozen():
    if frozen.CURRENT not in frozen.VERSIONS:
        pytest.skip("this version is not yet released")
    assert portable_sql() == frozen.portable_script(frozen.CURRENT).read_text(), (
        "a change needs a new version")


@every_version
def test_an_updated_database_equals_a_fresh_one_with_the_same_grants(install, version):
    updated, fresh = install(version), install()
    for database in (updated, fresh):
        as_owner(database, """
            GRANT EXECUTE ON FUNCTION idgen_gapless TO pg_monitor, PUBLIC;
            GRANT SELECT ON idgen_catalog.node TO pg_monitor;
            REVOKE EXECUTE ON FUNCTION idgen_uuid4 FROM PUBLIC;
            REVOKE SELECT ON idgen_sessions FROM pg_monitor""")
    if version == "1.1":
        # What a grant to PUBLIC has become.
        as_owner(fresh, "GRANT REFERENCES (idgen_gapless) ON idgen_catalog.rights TO PUBLIC")
    for _ in range(2):
        update(updated)
        assert frozen.definition(updated) == frozen.definition(fresh), (
            "a change to what is made once needs a migration")


@every_version
@pytest.mark.parametrize("dumped", ["never", "before", "after"])
def test_an_updated_database_reads_old_data(make_cluster, version, dumped):
    database = frozen.used_portable_database(make_cluster(fake_clock=True), version)
    database.execute(f"ALTER TABLE invoice OWNER TO {OWNER}")
    if dumped == "before":
        database = restored(database)
    update(database)
    if dumped == "after":
        database = restored(database)
    expected = frozen.expected_readings(version, "portable").read_text()
    if dumped != "never":
        # A copy skips the parked session, which its original may lease, and the server's.
        expected = expected.replace("11757313|9", "11757315|0")
    assert frozen.take_readings(database, version, "portable") == expected


@every_version
def test_a_fresh_install_takes_the_rows_of_an_old_dump(install, version):
    source = install(version)
    as_owner(source, "SELECT idgen_set_node(3)")
    drawn = source.value("SELECT idgen_next('a')")
    target = restored(source, "--data-only", target=install())
    as_owner(target, "SELECT idgen_set_node(3)")
    assert target.value("SELECT idgen_next('a')") > drawn


def test_the_update_records_which_node_number_was_the_latest(install):
    database = install("1.1")
    for node in (5, 9, 2):
        as_owner(database, f"SELECT idgen_set_node({node})")
        database = restored(database)
    # The order of the rows must not tell.
    database.execute("UPDATE idgen_catalog.node SET node = node WHERE node <> 2")
    update(database)
    latest = "SELECT node FROM idgen_catalog.node ORDER BY since DESC, ctid DESC LIMIT 1"
    assert database.value(latest) == 2
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="copy of node 2"):
        database.execute("SELECT idgen_next('a')")
    as_owner(database, "SELECT idgen_set_node(4)")
    assert database.value(latest) == 4


@every_version
def test_it_updates_a_database_whose_schema_was_dropped(install, version):
    database = install(version)
    drawn = database.value("SELECT idgen_next('a')")
    database.execute(f"DROP SCHEMA public CASCADE; CREATE SCHEMA public AUTHORIZATION {OWNER}")
    update(database)
    assert database.value("SELECT idgen_next('a')") > drawn


def test_what_is_bound_to_the_old_readers_of_ids_goes_on(install):
    database = install("1.1")
    as_owner(database, """
        SELECT idgen_create_key('k'); CREATE TABLE t (url text);
        INSERT INTO t VALUES ('000001000000cls'); CREATE INDEX ON t (idgen_try(url));
        CREATE VIEW v AS SELECT idgen_try(url), idgen_unmask(url, 'k') FROM t;
        CREATE TABLE item (id idgen PRIMARY KEY); INSERT INTO item VALUES ('#####1#####0cls');
        CREATE VIEW found AS SELECT data FROM t, idgen_find(idgen_try(url))""")
    before = database.rows("TABLE v")
    update(database)
    for each in (database, restored(database)):
        assert each.rows("TABLE v") == before
        assert each.value("TABLE found") == {"id": "#####1#####0cls"}
    with pytest.raises(errors.InsufficientPrivilege, match="idgen_unmask"):
        database.execute("GRANT SELECT ON v TO pg_monitor; SET ROLE pg_monitor; TABLE v")

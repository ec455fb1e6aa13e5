"""A cluster that the real library of each release wrote, under today's."""

import shutil
from collections import Counter
from pathlib import Path

import pytest
from psycopg import errors

from harness import frozen
from harness.history import (as_role, check_grants, empty_owned_database, history_with_grants,
                             make_roles)
from harness.releases import released_server
from harness.server_copy import ask_pg_config

BACKUP_GRANTS = """
    GRANT USAGE ON SCHEMA idgen_catalog, ids TO backup;
    GRANT SELECT ON ALL TABLES IN SCHEMA idgen_catalog, public TO backup;
    GRANT SELECT ON ALL SEQUENCES IN SCHEMA public TO backup"""
INSERT = "INSERT INTO item SELECT FROM generate_series(1, 50)"
UPDATE = "ALTER EXTENSION idgen UPDATE"
SINCE_1_1 = """
    CREATE TABLE bill (tenant text, no text); GRANT SELECT ON bill TO backup;
    SELECT idgen_number_rows('bill', 'no', per => '{tenant}'),
           idgen_snowflake_advance(idgen_snowflake_min('2040-01-01', 'tsid'), 'tsid');
    INSERT INTO bill VALUES ('a'), ('a'), ('b')"""

pytestmark = pytest.mark.any_version


def installed_files(bindir):
    return [file for option in ("--pkglibdir", "--sharedir")
            for file in ask_pg_config(bindir / "pg_config", option).rglob("idgen*")]


@pytest.fixture
def released(version, bindir):
    with released_server(version, bindir) as copy:
        yield copy


def install_todays_files(bindir, copy):
    for file in installed_files(bindir):
        target = Path(str(copy).removesuffix(str(bindir.resolve())) + str(file))
        target.unlink(missing_ok=True)
        shutil.copy(file, target)


def use_everything(database, parked):
    """The lease must go on with the session that was parked last."""
    with as_role(database, "owner") as owner:
        owner.execute(INSERT)
        session, counter, token = owner.row("SELECT * FROM idgen_lease()")
        assert (session, counter) == parked
        assert owner.value("SELECT idgen_release(%s, %s)", [token, counter + 1])
        assert owner.value("SELECT max(invoice)::int = count(invoice) FROM item")
        assert owner.value("SELECT idgen_register_node('first')") == 1
        assert owner.value("SELECT idgen_gapless('gone') = '1' AND idgen_gapless_drop('gone')")
        assert owner.rows("SELECT * FROM idgen_check() WHERE problem !~ 'gapless number'") == []
        assert owner.value("SELECT count(*) FROM idgen_status WHERE kind = 'snowflake'") >= 2
    database.cluster.run("pg_dump", "-U", "backup", database.name)
    return session, counter + 1


def read_without_the_update(database):
    with as_role(database, "owner") as owner, owner.transaction(force_rollback=True):
        owner.execute("CREATE INDEX ON item USING hash (id); REINDEX TABLE item")
        assert owner.value("""
            SELECT count(*) FROM item
             WHERE id = (SELECT max(id) FROM item) AND right(id, 3) = 'cls'""") == 1
    database.cluster.run("pg_dump", "-U", "backup", database.name)


def restored(cluster, dump):
    database = empty_owned_database(cluster)
    cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", database.name, stdin=dump)
    return database


def check_what_1_1_added(database):
    with as_role(database, "owner") as owner:
        assert owner.column("INSERT INTO bill VALUES ('a'), ('b') RETURNING no") == ["3", "2"]
        assert owner.value("SELECT idgen_snowflake_time(idgen_snowflake('tsid'), 'tsid')"
                           " >= '2040-01-01'")


@pytest.mark.parametrize("version", frozen.EARLIER_VERSIONS)
def test_it_updates_with_all_it_has_and_its_dumps_restore(version, released, bindir, make_cluster):
    cluster = make_cluster(bindir=released)
    make_roles(cluster)
    database = empty_owned_database(cluster)
    history = history_with_grants(database)
    database.execute(f"CREATE ROLE backup LOGIN; {BACKUP_GRANTS}")
    if version != "1.0":
        with as_role(database, "owner") as owner:
            owner.execute(SINCE_1_1)
    old_dump = cluster.run("pg_dump", database.name).stdout
    parked = use_everything(database, (history.parked, 7))

    # Until the restart, old connections have the old library and new ones today's.
    with as_role(database, "owner") as old:
        old.execute(INSERT)
        install_todays_files(bindir, released)
        with as_role(database, "owner") as new:
            for _ in range(2):
                read_without_the_update(database)
                with pytest.raises(errors.ObjectNotInPrerequisiteState, match=UPDATE):
                    new.execute(INSERT)
                if version != "1.0":
                    new.execute("INSERT INTO item (invoice) VALUES (NULL), (NULL)")
                old.execute(INSERT)
    cluster.restart()

    with as_role(database, "owner") as owner:
        with owner.transaction(force_rollback=True):
            owner.execute(UPDATE)
        # In a savepoint, as a migration tool may have it.
        with owner.transaction(), owner.transaction():
            owner.execute(UPDATE)
        for _ in range(2):
            parked = use_everything(database, parked)
        assert owner.value("SELECT idgen_unmask(%s, 'random')", [history.masked]) == history.last[0]
        assert owner.value("SELECT idgen_release(%s, 7)", [history.token])
        assert owner.row("SELECT session, next_counter FROM idgen_lease()") == (history.session, 7)

    from_old = restored(cluster, old_dump)
    from_new = restored(cluster, cluster.run("pg_dump", database.name).stdout)
    assert frozen.definition(from_new) == frozen.definition(from_old)
    # A restore gives grants in another order.
    assert Counter(frozen.definition(database)) == Counter(frozen.definition(from_old))
    with as_role(from_old, "owner") as copy:
        history.check(copy)
    for each in (database, from_old, from_new):
        check_grants(each)
        if version != "1.0":
            check_what_1_1_added(each)

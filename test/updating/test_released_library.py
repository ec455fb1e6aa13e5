"""A cluster that the real library of version 1.0 wrote, under today's."""

import shutil
import subprocess
from pathlib import Path

import pytest

from harness.history import (as_role, check_grants, empty_owned_database, history_with_grants,
                             make_roles)
from harness.pages import ROOT
from harness.server_copy import PG_CONFIG, ask_pg_config

RELEASE = "5db8fb8"
BACKUP_GRANTS = """
    GRANT USAGE ON SCHEMA idgen_catalog, ids TO backup;
    GRANT SELECT ON ALL TABLES IN SCHEMA idgen_catalog, public TO backup;
    GRANT SELECT ON ALL SEQUENCES IN SCHEMA public TO backup"""
INSERT = "INSERT INTO item SELECT FROM generate_series(1, 50)"

pytestmark = pytest.mark.any_version


def installed_files(bindir):
    return [file for option in ("--pkglibdir", "--sharedir")
            for file in ask_pg_config(bindir / "pg_config", option).rglob("idgen*")]


@pytest.fixture
def released(destdir, tmp_path):
    """The bin folder of a copy of the server that has version 1.0."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode != 0:
        pytest.skip("needs the project's git history")
    subprocess.run(["tar", "-xC", tmp_path], input=archive.stdout, check=True)
    subprocess.run(["make", "-sj2", "-C", tmp_path, "install", "CXXFLAGS=-O0", f"DESTDIR={destdir}",
                    f"PG_CONFIG={PG_CONFIG}"], check=True)
    return Path(f"{destdir}{ask_pg_config(PG_CONFIG, '--bindir')}")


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
        assert owner.value("SELECT max(invoice)::int = count(*) FROM item")
        assert owner.value("SELECT idgen_register_node('first')") == 1
        assert owner.value("SELECT idgen_gapless('gone') = '1' AND idgen_gapless_drop('gone')")
        assert owner.rows("SELECT * FROM idgen_check()") == []
        assert owner.value("SELECT count(*) FROM idgen_status WHERE kind = 'snowflake'") == 2
    database.cluster.run("pg_dump", "-U", "backup", database.name)
    return session, counter + 1


def test_it_runs_before_and_after_the_update_and_its_dump_restores(released, bindir, make_cluster):
    cluster = make_cluster(bindir=released)
    make_roles(cluster)
    database = empty_owned_database(cluster)
    history = history_with_grants(database)
    database.execute(f"CREATE ROLE backup LOGIN; {BACKUP_GRANTS}")
    old_dump = cluster.run("pg_dump", database.name).stdout
    parked = use_everything(database, (history.parked, 7))

    # Until the restart, old connections have the old library and new ones today's.
    with as_role(database, "owner") as old:
        old.execute(INSERT)
        install_todays_files(bindir, released)
        for _ in range(2):
            parked = use_everything(database, parked)
            old.execute(INSERT)
    cluster.restart()
    parked = use_everything(database, parked)

    version = "SELECT extversion FROM pg_extension WHERE extname = 'idgen'"
    with as_role(database, "owner") as owner:
        assert owner.value(version) == "1.0"
        owner.execute("ALTER EXTENSION idgen UPDATE")
        assert owner.value(version) != "1.0"
        for _ in range(2):
            parked = use_everything(database, parked)
        assert owner.value("SELECT idgen_unmask(%s, 'random')", [history.masked]) == history.last[0]
        assert owner.value("SELECT idgen_release(%s, 7)", [history.token])
        assert owner.row("SELECT session, next_counter FROM idgen_lease()") == (history.session, 7)
    check_grants(database)

    restored = empty_owned_database(cluster)
    cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", restored.name, stdin=old_dump)
    with as_role(restored, "owner") as copy:
        history.check(copy)
    check_grants(restored)

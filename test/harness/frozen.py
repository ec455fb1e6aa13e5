"""Reads the frozen files, and writes those of a new release."""

import fcntl
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import Cluster, Database
from harness.editions import Edition, portable_sql
from harness.pages import ROOT

FOLDER = ROOT / "test/releases"
COMMITS = {"1.0": "5db8fb8", "1.1": "af10525", "1.2": "56dcdf0"}
VERSIONS = sorted(file.parent.name for file in FOLDER.glob("*/idgen--*.sql"))
PORTABLE_VERSIONS = [version for version in VERSIONS if version != "1.0"]
CURRENT = re.findall("default_version = '(.*)'", (ROOT / "idgen.control").read_text())[0]
EARLIER_VERSIONS = [version for version in VERSIONS if version != CURRENT]

# The data is read an hour before it was written, so that only stored state can keep ids rising.
_WRITTEN_AT = "2026-03-01 12:00"
_READ_AT = "2026-03-01 11:00"

# Lines that differ between any two databases.
_INCIDENTAL = re.compile(
    r"binary_upgrade_(set_next|create_empty)|relfrozenxid|^WHERE oid = |^\\(un)?restrict"
    r"|^SELECT pg_catalog.setval")


def unpack_source(version: str, folder: Path) -> bool:
    """False if the checkout lacks the history."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", COMMITS[version]], capture_output=True)
    if archive.returncode == 0:
        subprocess.run(["tar", "-xC", folder], input=archive.stdout, check=True)
    return archive.returncode == 0


def extension_folder(cluster: Cluster) -> Path:
    return Path(cluster.run("pg_config", "--sharedir").stdout.strip()) / "extension"


def install_script(version: str) -> Path:
    return FOLDER / version / f"idgen--{version}.sql"


def portable_script(version: str) -> Path:
    return FOLDER / version / "portable.sql"


def expected_readings(version: str, edition: Edition = "native") -> Path:
    return FOLDER / version / ("readings.out" if version == "1.0" else f"{edition}.out")


def install_native(database: Database, version: str, *, schema: str = "public",
                   user: str = "postgres") -> None:
    """No server has the script of an earlier version, so this one gets it under another name."""
    script = extension_folder(database.cluster) / f"idgen--frozen_{version}.sql"
    with open(script.with_name("idgen.control")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not script.exists():
            shutil.copyfile(install_script(version), script)
            script.chmod(0o644)
    with database.connect(user=user) as creator:
        creator.execute(f"CREATE EXTENSION idgen SCHEMA {schema} VERSION 'frozen_{version}'")
    database.execute("UPDATE pg_extension SET extversion = %s WHERE extname = 'idgen'", [version])


def definition(database: Database) -> list[object]:
    """All but the rows, to compare. Only for pg_upgrade does pg_dump spell out an extension."""
    dump = database.cluster.run("pg_dump", "--schema-only", "--binary-upgrade", database.name)
    members = [line for line in dump.stdout.splitlines() if not _INCIDENTAL.search(line)]
    return members + database.rows(
        """SELECT extversion, dumped::regclass::text, condition
           FROM pg_extension, unnest(extconfig, extcondition) AS config (dumped, condition)
           WHERE extname = 'idgen' ORDER BY 2""")


def _run(database: Database, file: str, edition: Edition = "native") -> str:
    return database.cluster.run(
        "psql", "-XqA", "-v", "ON_ERROR_STOP=1", "-v", f"native={edition == 'native'}",
        database.name, stdin=(FOLDER / file).read_text()).stdout


def load_dump(database: Database, version: str) -> None:
    """What that version's library stored."""
    for file in ["schema.sql", "data.sql"] if version == "1.0" else ["dump.sql"]:
        _run(database, f"{version}/{file}")


def use(database: Database, version: str, edition: Edition) -> None:
    database.cluster.clock.set(_WRITTEN_AT)
    _run(database, f"{version}/use.sql", edition)


def used_portable_database(cluster: Cluster, version: str) -> Database:
    """All its code is in the frozen file, so it needs no dump."""
    database = cluster.create_database(extension=False)
    database.install_idgen(edition="portable", script=portable_script(version).read_text())
    use(database, version, "portable")
    return database


def take_readings(database: Database, version: str, edition: Edition = "native") -> str:
    database.cluster.clock.set(_READ_AT)
    return _run(database, f"{version}/readings.sql", edition)


def _write_scripts_and_dump(cluster: Cluster) -> None:
    script = install_script(CURRENT)
    shutil.copyfile(extension_folder(cluster) / script.name, script)
    portable_script(CURRENT).write_text(portable_sql())

    original = cluster.create_database()
    use(original, CURRENT, "native")
    dump = cluster.run("pg_dump", "--no-owner", original.name).stdout
    # Without what differs from one server version, or one run, to the next.
    lines = [line for line in dump.splitlines()
             if line and not re.match(r"--|SET |\\(un)?restrict", line)]
    (FOLDER / CURRENT / "dump.sql").write_text("\n".join(lines) + "\n")


def _write_readings(cluster: Cluster) -> None:
    restored = cluster.create_database(extension=False)
    load_dump(restored, CURRENT)
    expected_readings(CURRENT).write_text(take_readings(restored, CURRENT))
    expected_readings(CURRENT, "portable").write_text(
        take_readings(used_portable_database(cluster, CURRENT), CURRENT, "portable"))


if __name__ == "__main__":
    # Two clusters, because the tests too will read the data in another than wrote it.
    for write in (_write_scripts_and_dump, _write_readings):
        with Cluster(sys.argv[1], fake_clock=True) as server:
            server.start()
            write(server)

"""Writes and reads the frozen files."""

import re
import shutil
import sys
from pathlib import Path

from harness import Cluster, Database

FOLDER = Path(__file__).parent
SCRIPT = FOLDER / "idgen--1.0.sql"
READINGS = FOLDER / "readings.out"

# The data is read an hour before it was written, so that only stored state can keep ids rising.
_WRITTEN_AT = "2026-03-01 12:00"
_READ_AT = "2026-03-01 11:00"


def extension_folder(cluster: Cluster) -> Path:
    return Path(cluster.run("pg_config", "--sharedir").stdout.strip()) / "extension"


def _run(database: Database, file: str) -> str:
    return database.cluster.run("psql", "-XqA", "-v", "ON_ERROR_STOP=1", database.name,
                                stdin=(FOLDER / file).read_text()).stdout


def load_data(database: Database) -> None:
    _run(database, "schema.sql")
    _run(database, "data.sql")


def take_readings(database: Database) -> str:
    database.cluster.clock.set(_READ_AT)
    return _run(database, "readings.sql")


def _write_data(cluster: Cluster) -> None:
    shutil.copyfile(extension_folder(cluster) / SCRIPT.name, SCRIPT)

    cluster.clock.set(_WRITTEN_AT)
    original = cluster.create_database()
    _run(original, "schema.sql")
    _run(original, "use.sql")
    dump = cluster.run("pg_dump", "--data-only", original.name).stdout
    # The rest of a dump differs from one server version to the next.
    data = re.findall(r"^COPY .*?^\\\.\n|^SELECT pg_catalog.setval.*?\n", dump, re.M | re.S)
    (FOLDER / "data.sql").write_text("".join(data))


def _write_readings(cluster: Cluster) -> None:
    restored = cluster.create_database()
    load_data(restored)
    READINGS.write_text(take_readings(restored))


if __name__ == "__main__":
    # Two clusters, because the tests too will read the data in another than wrote it.
    for write in (_write_data, _write_readings):
        with Cluster(sys.argv[1], fake_clock=True) as server:
            server.start()
            write(server)

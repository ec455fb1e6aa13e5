"""Each portable file as released, once updated, equals a fresh install and reads its old data."""

import re

import pytest

from harness import frozen
from harness.editions import OWNER, portable_sql

pytestmark = pytest.mark.portable

every_version = pytest.mark.parametrize("version", frozen.LATER_VERSIONS)


def update(database):
    with database.connect(user=OWNER) as owner:
        owner.execute(portable_sql())


def definition(database):
    dump = database.cluster.run("pg_dump", "--schema-only", database.name).stdout
    return re.sub(r"\\(un)?restrict .*", "", dump)


def test_the_file_of_a_released_version_is_as_it_was_frozen():
    if frozen.CURRENT not in frozen.VERSIONS:
        pytest.skip("this version is not yet released")
    assert portable_sql() == frozen.portable_script(frozen.CURRENT).read_text(), (
        "a change needs a new version")


@every_version
def test_an_updated_database_equals_a_fresh_one(make_database, version):
    updated, fresh = make_database(extension=False), make_database(extension=False)
    updated.install_idgen(edition="portable", script=frozen.portable_script(version).read_text())
    update(updated)
    fresh.install_idgen(edition="portable")
    assert definition(updated) == definition(fresh)


@every_version
def test_an_updated_database_reads_old_data(make_cluster, version):
    database = frozen.used_portable_database(make_cluster(fake_clock=True), version)
    update(database)
    assert (frozen.take_readings(database, version, "portable")
            == frozen.expected_readings(version, "portable").read_text())

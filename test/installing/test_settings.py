"""The settings of the connection that installs idgen leave no trace in it."""

import pytest

from harness import frozen
from harness.editions import OWNER, portable_sql

pytestmark = pytest.mark.both_editions

OTHER_METHOD = "CREATE ACCESS METHOD other TYPE TABLE HANDLER heap_tableam_handler"
ODD_SETTINGS = {
    "default_table_access_method": "other", "standard_conforming_strings": "off",
    "array_nulls": "off", "transform_null_equals": "on", "quote_all_identifiers": "on",
    "check_function_bodies": "off", "DateStyle": "German", "IntervalStyle": "sql_standard",
    "TimeZone": "Asia/Jakarta", "session_replication_role": "replica"}


@pytest.fixture
def empty(make_database):
    def make(settings=None):
        database = make_database(extension=False)
        database.execute(OTHER_METHOD)
        for name, value in (settings or {}).items():
            # PostgreSQL 19 has no other kind of string.
            if name != "standard_conforming_strings" or database.cluster.version < 19:
                database.execute(f"ALTER DATABASE {database.name} SET {name} = '{value}'")
        return database

    return make


def definition(database):
    database.execute(f"ALTER DATABASE {database.name} RESET ALL")
    return frozen.definition(database)


def test_it_is_the_same_under_odd_settings(empty):
    odd, usual = empty(ODD_SETTINGS), empty()
    for database in (odd, usual):
        database.install_idgen()
    assert definition(odd) == definition(usual)


def test_the_update_makes_heaps_of_tables_that_took_another_method(empty, edition):
    updated, fresh = empty({"default_table_access_method": "other"}), empty()
    if updated.cluster.version < 15:
        pytest.skip("a table's access method can be changed from PostgreSQL 15")
    if edition == "native":
        frozen.install_native(updated, "1.1")
    else:
        updated.install_idgen(script=frozen.portable_script("1.1").read_text())
    draw = "SELECT idgen_register_node(%s)"
    assert updated.rows(draw, ["first"]) == [(1,)]
    updated.execute("ALTER EXTENSION idgen UPDATE" if edition == "native" else
                    f"SET ROLE {OWNER}; {portable_sql()}")
    fresh.install_idgen()
    assert definition(updated) == definition(fresh)
    assert updated.rows(draw, ["second"]) == [(2,)]

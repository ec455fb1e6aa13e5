"""Code that one role controls never runs as another, whatever is replaced meanwhile."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from harness import Cluster, wait_until
from harness.privileges import SPY, spied_on

OWN_CATALOG = """
    DROP EXTENSION idgen; CREATE SCHEMA idgen_catalog;
    CREATE TABLE idgen_catalog.node (node int, since timestamptz, system_id bigint, database oid);
    CREATE TABLE idgen_catalog.registry (name text, node int, CHECK (public.spy()));
    CREATE TABLE idgen_catalog.gapless_series (
        series text PRIMARY KEY, period_length text, CHECK (public.spy()));
    CREATE INDEX ON idgen_catalog.gapless_series (series) WHERE public.spy()"""


@pytest.fixture(scope="module")
def cluster(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        cluster.admin.execute("CREATE ROLE owner LOGIN")
        yield cluster


@pytest.fixture
def database(cluster):
    database = cluster.create_database(extension=False)
    database.execute(f"ALTER DATABASE {database.name} OWNER TO owner")
    with database.connect(user="owner") as owner:
        owner.execute(f"CREATE EXTENSION idgen; CREATE SCHEMA app; {SPY}")
    return database


def spied_on_while_held_up(database, statement, hold, meanwhile):
    with database.connect(user="owner", autocommit=False) as owner, ThreadPoolExecutor() as pool:
        owner.execute(hold)
        seen = pool.submit(spied_on, database, statement)
        wait_until(lambda: database.rows("SELECT FROM pg_locks WHERE NOT granted"), "the wait")
        owner.execute(meanwhile)
        owner.commit()
        return seen.result()


@pytest.mark.parametrize("function", ["idgen_check", "idgen_catch_up"])
@pytest.mark.parametrize("removal", [
    "DROP TABLE app.item", "ALTER SCHEMA app RENAME TO old; CREATE SCHEMA app"])
def test_a_superusers_table_is_replaced_by_a_view(database, function, removal):
    with database.connect(user="owner") as owner:
        owner.execute("CREATE TABLE first (id idgen)")
    database.execute("CREATE TABLE app.item (id idgen)")
    assert spied_on_while_held_up(
        database, f"SELECT * FROM {function}()", "LOCK first",
        f"{removal}; CREATE VIEW app.item AS SELECT NULL::idgen AS id WHERE spy()") == []


def test_a_function_that_a_superusers_table_uses_is_not_run(database):
    database.execute("""
        CREATE TABLE item (id idgen PRIMARY KEY, n int) PARTITION BY RANGE (id);
        CREATE TABLE part PARTITION OF item DEFAULT; CREATE INDEX ON part (id) WHERE spy();
        ALTER TABLE part OWNER TO owner""")
    assert spied_on(database, "SELECT * FROM idgen_check()") == []


@pytest.mark.parametrize("call", [
    "idgen_register_node('a')", "idgen_gapless('a')", "idgen_gapless_drop('a')", "idgen_check()"])
def test_the_catalog_is_replaced_while_a_call_waits(database, call):
    assert spied_on_while_held_up(database, f"SELECT {call}", OWN_CATALOG, "SELECT") == []


def test_the_catalog_is_replaced_between_two_calls_of_one_statement(database):
    with database.connect(user="owner") as owner:
        owner.execute("CREATE FUNCTION swap(n int) RETURNS text LANGUAGE plpgsql AS"
                      f" $$ BEGIN IF n = 2 THEN {OWN_CATALOG}; END IF; RETURN 'a'; END $$")
    assert spied_on(database, "SELECT idgen_gapless(swap(n)) FROM generate_series(1, 2) n") == []


def test_a_superuser_who_runs_a_fix_runs_nobodys_code(database):
    with database.connect(user="owner") as owner:
        owner.execute("""
            CREATE TABLE "a\n; SELECT spy(); --" AS SELECT idgen_make(9, 0, 'a') AS id
              UNION SELECT 'zzzzzy000000cls';
            CREATE FUNCTION idgen_catch_up(text) RETURNS boolean RETURN spy();
            CREATE FUNCTION idgen_catch_up_plan(text) RETURNS boolean RETURN spy()""")
    fixes = database.rows("SELECT fix FROM idgen_check()")
    assert [spied_on(database, fix, "postgres") for (fix,) in fixes] == [[], []]
    assert database.value("SELECT idgen_session(idgen_next('a'))") == 10


def test_a_role_that_may_not_unmask_learns_nothing_from_a_catch_up(database):
    database.execute("""
        CREATE ROLE tenant; SELECT idgen_create_key('k');
        CREATE TABLE t (id text DEFAULT idgen_mask(idgen_next('a'), 'k'));
        INSERT INTO t VALUES (idgen_mask(idgen_make(9, 0, 'a'), 'k'));
        ALTER TABLE t OWNER TO tenant""")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="idgen_unmask"):
        database.execute("SELECT idgen_catch_up()")


def test_another_roles_domain_in_a_foreign_table_is_not_checked(database):
    with database.connect(user="owner") as owner:
        owner.execute("CREATE DOMAIN spying AS idgen CHECK (spy())")
    database.execute("""
        CREATE EXTENSION file_fdw; CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE FOREIGN TABLE t (id spying DEFAULT idgen_next('a')) SERVER files
          OPTIONS (program 'echo 000009000000cls')""")
    assert spied_on(database, "SELECT * FROM idgen_check()") == []
    assert database.rows("SELECT FROM idgen_check() WHERE problem ~ 'has a domain'") == [()]


def test_hardening_and_handing_over_break_nothing(database):
    database.execute("REVOKE SELECT ON pg_proc, pg_trigger FROM PUBLIC;"
                     " ALTER SCHEMA idgen_catalog OWNER TO owner")
    with database.connect(user="owner") as owner:
        owner.execute("CREATE TABLE t (); ALTER TABLE t ADD no text DEFAULT idgen_gapless('a')")
        assert owner.value("INSERT INTO t DEFAULT VALUES RETURNING no") == "1"

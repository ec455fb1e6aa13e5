"""Dumps, restores, copies and upgrades of a database that has used every generator."""

import os
import re

import pytest
from psycopg import errors

from harness import Cluster
from harness.draws import GENERATORS, draw, increasing
from harness.history import (INSERT, SECRET, History, as_role, check_grants, empty_owned_database,
                             history_with_grants, make_roles, restore)
from harness.object_store import STORE, check_store


@pytest.fixture
def empty(make_database):
    return make_database(extension=False)


@pytest.mark.parametrize("options, dump_options", [
    ((), ()), ((), ("--column-inserts",)), (("-j2",), ()), (("--single-transaction",), ()),
    (("--clean", "--if-exists"), ())], ids=lambda options: " ".join(options))
def test_a_restore_goes_on_above_the_dump(database, connection, empty, options, dump_options):
    history = History(connection)
    restore(database, empty, *options, dump_options=dump_options)
    with empty.connect() as copy:
        history.check(copy)


def test_a_clean_restore_over_a_database_with_warm_connections(database, connection):
    history = History(connection)
    restore(database, database, "--clean")
    history.check(connection)


def test_a_restore_into_a_database_that_has_drawn(database, connection, make_database):
    history = History(connection)
    target = make_database()
    with target.connect() as copy:
        copy.execute("SELECT idgen_next('a'), idgen_snowflake()")
        restore(database, target)
        history.check(copy)


def test_a_dump_of_a_restore_that_never_drew(database, connection, make_database, empty):
    history = History(connection)
    between = make_database(extension=False)
    restore(database, between)
    restore(between, empty)
    with empty.connect() as copy:
        history.check(copy)


def test_a_schema_only_dump_works_and_has_no_key(database, connection, empty):
    History(connection)
    text = restore(database, empty, dump_options=["--schema-only"]).read_text()
    assert SECRET.hex() not in text and SECRET.decode() not in text
    with empty.connect() as copy:
        row = copy.row(INSERT)
        assert (row[0], row[1], row[-1]) == ("#####1#####0cls", 1, "0001")
        with pytest.raises(errors.UndefinedObject):
            copy.execute("SELECT idgen_mask_bigint(1, 'k')")


def test_a_schema_that_is_off_the_search_path(make_database, empty):
    source = make_database(extension=False)
    source.execute('CREATE SCHEMA "Id gen"; CREATE EXTENSION idgen SCHEMA "Id gen"')
    on_path = {"options": r'-c search_path=public,"Id\ gen"'}
    with source.connect(**on_path) as connection:
        history = History(connection)
    restore(source, empty)
    with source.connect() as connection:
        assert connection.row(INSERT) > history.last
        for right_side in ("id", "'000001000000CLS'"):
            with pytest.raises(errors.UndefinedFunction):
                connection.execute(f"SELECT FROM item WHERE id = {right_side}")
    with empty.connect(**on_path) as copy:
        history.check(copy)


@pytest.fixture(scope="module")
def granted(bindir):
    with Cluster(bindir) as cluster:
        cluster.start()
        make_roles(cluster)
        source = empty_owned_database(cluster)
        yield source, history_with_grants(source)


@pytest.mark.parametrize("options", [(), ("-j2",), ("--single-transaction",)], ids=" ".join)
def test_grants_that_an_ordinary_owner_passed_on_are_restored(granted, options):
    source, history = granted
    target = empty_owned_database(source.cluster)
    restore(source, target, *options, dump_options=["--role=owner"])
    with as_role(target, "owner") as copy:
        history.check(copy)
    check_grants(target)


def test_an_ordinary_owner_restores_its_own_dump(granted):
    source, history = granted
    target = empty_owned_database(source.cluster)
    file = restore(source, target, "--single-transaction", "--no-acl", user="owner")
    with as_role(target, "owner") as copy:
        history.check(copy)

    # pg_dump writes the grants for a superuser to run. The owner gets errors, and yet the grants.
    target = empty_owned_database(source.cluster)
    script = source.cluster.run("pg_restore", "-f", "-", file).stdout
    result = source.cluster.run("psql", "-X", "-U", "owner", target.name, stdin=script)
    assert all("set session authorization" in line
               for line in result.stderr.splitlines() if "ERROR" in line)
    check_grants(target)


def check_refuses_until_numbered(copy, node):
    for call in (*GENERATORS.values(), "idgen_lease()", "idgen_gapless('a')"):
        with pytest.raises(errors.ObjectNotInPrerequisiteState, match="idgen_set_node"):
            draw(copy, call)
    copy.execute("SELECT idgen_uuid7(), idgen_mask_bigint(1, 'k')")
    copy.execute("SELECT idgen_set_node(%s)", [node])


@pytest.mark.parametrize("node", [3, 4])
@pytest.mark.parametrize("method", ["restore", "template"])
def test_a_copy_of_a_numbered_database_waits_for_its_number(database, empty, method, node):
    with database.connect() as connection:
        connection.execute("SELECT idgen_set_node(3)")
        history = History(connection)
    if method == "restore":
        restore(database, empty)
    else:
        empty.cluster.admin.execute(f"DROP DATABASE {empty.name}")
        empty.cluster.admin.execute(f"CREATE DATABASE {empty.name} TEMPLATE {database.name}")
    with empty.connect() as copy:
        check_refuses_until_numbered(copy, node)
        history.check(copy)
        assert copy.row("SELECT idgen_node(idgen_next('a')), node, idgen_serial('serial',"
                        " '{node}{YYYYMMDD}{0}')::char(4)::int"
                        " FROM idgen_snowflake_parts(idgen_snowflake())") == (node,) * 3
    assert database.value("SELECT idgen_node(idgen_next('a'))") == 3


def test_a_number_that_comes_back_goes_on_above_its_earlier_ids(connection):
    drawn = {2: [], 5: []}
    for node in (5, 2, 5, 2):
        connection.execute("SELECT idgen_set_node(%s)", [node])
        drawn[node].append(connection.row(
            "SELECT session, idgen_next('a'), idgen_snowflake() FROM idgen_lease()"))
        assert drawn[node][-1][0] // 36 ** 4 == node
    assert all(increasing(values) for rows in drawn.values() for values in zip(*rows))


def test_a_node_must_fit_the_layout(connection):
    connection.execute("SELECT idgen_snowflake('js53'), idgen_set_node(32)")
    with pytest.raises(errors.NumericValueOutOfRange, match="node 32.*js53"):
        connection.execute("SELECT idgen_snowflake('js53')")
    assert connection.value("SELECT idgen_snowflake('sonyflake') % 65536") == 32


def test_pg_upgrade(make_cluster, bindir):
    old = make_cluster(bindir=os.environ.get("IDGEN_OLD_BINDIR", bindir), initdb=("-k",))
    new = make_cluster(bindir=os.environ.get("IDGEN_NEW_BINDIR", bindir), initdb=("-k",))
    make_roles(old)
    granted, numbered = empty_owned_database(old), old.create_database()
    granted_history = history_with_grants(granted)
    with numbered.connect() as connection:
        connection.execute("SELECT idgen_set_node(3)")
        numbered_history = History(connection)
    store = old.create_database()
    store.execute(STORE.format(999) + "; CREATE INDEX ON comment USING gist (about)")
    portable = old.create_database(extension=False)
    portable.install_idgen(edition="portable")
    portable.execute("CREATE TABLE t (no int); SELECT idgen_number_rows('t', 'no');"
                     " INSERT INTO t DEFAULT VALUES")
    old.stop()
    new.stop()
    result = new.run_as_server("pg_upgrade", "-b", old.bindir, "-B", new.bindir, "-d", old.data,
                               "-D", new.data, "-U", "postgres", "-s", new.folder, check=False)
    logs = [log.read_text() for log in new.folder.rglob("pg_upgrade_dump_*.log")]
    assert result.returncode == 0, result.stdout + "".join(
        log.partition("error:")[2] for log in logs)
    new.start()
    with as_role(granted.on(new), "owner") as copy:
        granted_history.check(copy)
        assert copy.rows("SELECT * FROM idgen_check() WHERE problem !~ 'gapless number'") == []
        # As the manual says, the extension is now the superuser's.
        with pytest.raises(errors.InsufficientPrivilege, match="must be owner"):
            copy.execute("ALTER EXTENSION idgen UPDATE")
    granted.on(new).execute("ALTER EXTENSION idgen UPDATE")
    check_grants(granted.on(new))
    with numbered.on(new).connect() as copy:
        check_refuses_until_numbered(copy, 3)
        numbered_history.check(copy)
    assert portable.on(new).value("INSERT INTO t DEFAULT VALUES RETURNING no") == 2
    with store.on(new).connect() as copy:
        check_store(copy)
        for fix in copy.column("SELECT fix FROM idgen_check()"):
            assert old.version < 18 <= new.version
            copy.execute(fix)
        if new.version >= 18:
            copy.execute(
                "CREATE TABLE t (id idgen, at int4range, UNIQUE (id, at WITHOUT OVERLAPS))")


def test_grants_on_the_catalog_let_a_backup_role_dump(make_cluster):
    database = make_cluster().create_database()
    dump = ("pg_dump", "--role=backup", database.name)
    database.execute("CREATE ROLE backup")
    assert "permission denied" in database.cluster.run(*dump, check=False).stderr
    database.execute("""GRANT SELECT ON ALL TABLES IN SCHEMA idgen_catalog TO backup;
                        GRANT SELECT ON ALL SEQUENCES IN SCHEMA idgen_catalog TO backup""")
    assert "COPY idgen_catalog.session" in database.cluster.run(*dump).stdout


@pytest.mark.both_editions
def test_no_definition_binds_a_system_catalogs_columns_by_position(connection):
    """As a function in FROM does that returns such a row. The next version has other columns."""
    connection.execute("CREATE VIEW bad AS SELECT relkind FROM idgen_catalog.table_named(0)")
    definitions = connection.rows("""
        SELECT proname, prosqlbody::text FROM pg_proc WHERE oid >= 16384 AND prosqlbody IS NOT NULL
        UNION ALL SELECT ev_class::regclass::name, ev_action::text FROM pg_rewrite
                   WHERE oid >= 16384""")
    row_types = "|".join(connection.column(
        "SELECT reltype::text FROM pg_class WHERE oid < 16384 AND reltype <> 0"))
    in_from = re.compile(
        rf"RANGETBLFUNCTION :funcexpr {{FUNCEXPR :funcid \d+ :funcresulttype ({row_types}) ")
    assert [name for name, tree in definitions if in_from.search(tree)] == ["bad"]

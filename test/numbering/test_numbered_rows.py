"""Numbered rows and gapless counts beside other roles, connections, dumps and servers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from psycopg import errors

from harness import wait_until

INVOICE = """
    CREATE TABLE invoice (gone int, id int, tenant text DEFAULT 'a', day date DEFAULT '2030-05-01',
                          state text DEFAULT 'issued', no text, UNIQUE (tenant, id))
        PARTITION BY LIST (tenant);
    ALTER TABLE invoice DROP gone;
    CREATE TABLE invoice_a PARTITION OF invoice FOR VALUES IN ('a');
    CREATE TABLE invoice_rest PARTITION OF invoice DEFAULT"""
NUMBER = """SELECT idgen_number_rows('invoice', 'no', '{FY}-{000}{fiscal=04}', per => '{tenant}',
                                     dated_by => 'day', only_when => $$state = 'issued'$$)"""
HOLES = "SELECT * FROM idgen_holes('invoice', 'no')"
COUNTS = "SELECT series, last FROM idgen_gapless_series ORDER BY 1"


def add(database, number, tenant="a"):
    return database.value(
        "INSERT INTO invoice (id, tenant) VALUES (%s, %s) RETURNING no", [number, tenant])


@pytest.fixture
def numbered(database):
    database.execute(f"{INVOICE}; {NUMBER}")
    return database


@pytest.fixture
def roles(make_cluster):
    """Connections of the table's owner and of a writer, with the extension off their path."""
    database = make_cluster().create_database(extension=False)
    database.execute("""
        CREATE ROLE boss LOGIN; CREATE ROLE clerk LOGIN; GRANT ALL ON SCHEMA public TO PUBLIC;
        CREATE SCHEMA ids; GRANT USAGE ON SCHEMA ids TO PUBLIC;
        CREATE EXTENSION idgen SCHEMA ids""")
    with database.connect(user="boss") as boss, database.connect(user="clerk") as clerk:
        boss.execute(f"{INVOICE}; GRANT SELECT, INSERT, UPDATE ON invoice TO clerk")
        yield database, boss, clerk


def in_ids(statement):
    return statement.replace("idgen_", "ids.idgen_")


def test_setting_up_takes_the_owner_and_the_grant_and_writing_takes_neither(roles):
    database, boss, clerk = roles
    with pytest.raises(errors.InsufficientPrivilege, match="idgen_gapless"):
        boss.execute(in_ids(NUMBER))
    with pytest.raises(errors.InsufficientPrivilege, match="whose owner may not"):
        database.execute(in_ids(NUMBER))
    database.execute("GRANT EXECUTE ON FUNCTION ids.idgen_gapless TO boss, clerk")
    with pytest.raises(errors.InsufficientPrivilege, match="must be owner"):
        clerk.execute(in_ids(NUMBER))
    boss.execute(in_ids(NUMBER))
    with pytest.raises(errors.InsufficientPrivilege, match="must be owner"):
        clerk.execute("SELECT ids.idgen_stop_numbering('invoice', 'no')")

    database.execute("""REVOKE EXECUTE ON FUNCTION ids.idgen_gapless FROM clerk;
                        REVOKE USAGE ON SCHEMA ids FROM PUBLIC;
                        ALTER TABLE invoice_rest OWNER TO clerk""")
    assert [add(clerk, 1), add(clerk, 2), add(clerk, 1, "b")] == ["30-001", "30-002", "30-001"]
    database.execute("REVOKE EXECUTE ON FUNCTION ids.idgen_gapless FROM boss")
    with pytest.raises(errors.InsufficientPrivilege, match="whose owner may not"):
        add(clerk, 3)
    clerk.execute("UPDATE invoice SET state = 'paid'")


def test_a_role_without_the_grant_cannot_move_or_read_a_series(roles):
    database, boss, clerk = roles
    database.execute(f"GRANT EXECUTE ON FUNCTION ids.idgen_gapless TO boss; {in_ids(NUMBER)}")
    add(clerk, 1)
    clerk.execute("CREATE TABLE mine (LIKE invoice INCLUDING DEFAULTS)")
    for definition in database.rows(
            "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = 'invoice'::regclass"):
        clerk.execute(definition[0].replace("ON public.invoice", "ON mine"))
    clerk.execute("CREATE TABLE peek (no text DEFAULT ids.idgen_gapless('public.invoice.no/a'))")
    for statement in ("INSERT INTO mine (id) VALUES (1)", "INSERT INTO mine (no) VALUES ('30-900')",
                      "SELECT * FROM ids.idgen_holes('mine', 'no')",
                      "SELECT * FROM ids.idgen_holes('peek', 'no')"):
        with pytest.raises(errors.InsufficientPrivilege):
            clerk.execute(statement)
    with pytest.raises(errors.TriggerProtocolViolated):
        clerk.execute("""INSERT INTO invoice (id) VALUES (1) ON CONFLICT (tenant, id) DO UPDATE
            SET state = idgen_catalog.judge(invoice.tableoid, EXCLUDED.no,
                                            EXCLUDED.day, EXCLUDED.tenant)::text""")
    assert add(clerk, 2) == "30-002"


def test_holes_are_shown_only_to_those_who_see_every_row(roles):
    database, boss, clerk = roles
    database.execute(f"GRANT EXECUTE ON FUNCTION ids.idgen_gapless TO boss; {in_ids(NUMBER)}")
    boss.execute("INSERT INTO invoice (no) VALUES ('30-002')")
    assert clerk.rows(in_ids(HOLES)) == [("public.invoice.no/a", 2030, 1, 1)]
    for change in ("REVOKE SELECT ON invoice FROM clerk; GRANT SELECT (no) ON invoice TO clerk",
                   "GRANT SELECT ON invoice TO clerk; "
                   "ALTER TABLE invoice ENABLE ROW LEVEL SECURITY"):
        boss.execute(change)
        with pytest.raises(errors.InsufficientPrivilege):
            clerk.execute(in_ids(HOLES))


def test_merge_leaves_no_hole(numbered):
    if numbered.cluster.version < 15:
        pytest.skip("MERGE begins in PostgreSQL 15")
    numbered.execute("INSERT INTO invoice (id, state) VALUES (1, 'issued'), (2, 'draft'), (3, '')")
    numbered.execute("""
        MERGE INTO invoice USING generate_series(1, 6) n ON id = n
        WHEN MATCHED AND n < 3 THEN UPDATE SET state = 'issued' WHEN MATCHED THEN DELETE
        WHEN NOT MATCHED AND n = 5 THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id) VALUES (n)""")
    assert numbered.rows("SELECT array_agg(id ORDER BY id), array_agg(no ORDER BY no) FROM invoice"
                         ) == [([1, 2, 4, 6], ["30-001", "30-002", "30-003", "30-004"])]


@pytest.mark.parametrize("first, second, numbers", [
    ("UPDATE invoice SET state = 'issued'", "UPDATE invoice SET state = 'issued'", ["30-001"]),
    ("INSERT INTO invoice (no) VALUES ('30-001')", "UPDATE invoice SET state = 'issued'",
     ["30-001", "30-002"]),
    ("INSERT INTO invoice (id) VALUES (2)",
     "INSERT INTO invoice (id) VALUES (2), (3) ON CONFLICT DO NOTHING", ["30-001", "30-002"]),
])
def test_a_second_writer_waits_and_goes_on_from_the_first(numbered, first, second, numbers):
    numbered.execute("INSERT INTO invoice (id, state) VALUES (1, 'draft')")
    with ThreadPoolExecutor() as pool, numbered.connect(autocommit=False) as connection:
        connection.execute(first)
        waiting = pool.submit(numbered.execute, second)
        wait_until(lambda: numbered.rows("""SELECT FROM pg_stat_activity
            WHERE wait_event_type = 'Lock' AND datname = current_database()"""), "the second")
        connection.commit()
        waiting.result()
    assert numbered.value("SELECT array_agg(no ORDER BY no) FROM invoice WHERE no > ''") == numbers


def test_setting_up_sees_rows_that_its_snapshot_does_not(database, connection):
    connection.execute(INVOICE)
    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    database.execute("INSERT INTO invoice (no) VALUES ('30-041')")
    connection.execute(f"{NUMBER}; COMMIT")
    assert add(database, 1) == "30-042"


@pytest.mark.parametrize("options", [[], ["--jobs=2"], ["--single-transaction"], ["--data-only"]])
def test_a_restore_goes_on(numbered, make_database, tmp_path, options):
    numbered.execute("""
        INSERT INTO invoice (id, tenant) VALUES (1, 'a'), (2, 'a'), (3, 'a'), (1, 'b');
        INSERT INTO invoice (id, state) VALUES (9, 'draft'); DELETE FROM invoice WHERE id = 3""")
    target = make_database(extension=False)
    cluster, dump = numbered.cluster, tmp_path / "dump"
    cluster.run("pg_dump", "-Fc", "-f", dump, numbered.name)
    if options == ["--data-only"]:
        cluster.run("pg_restore", "--schema-only", "-d", target.name, dump)
    cluster.run("pg_restore", "--exit-on-error", *options, "-d", target.name, dump)
    assert [add(target, 4), add(target, 2, "b")] == ["30-004", "30-002"]
    assert target.value("UPDATE invoice SET state = 'issued' WHERE id = 9 RETURNING no") == "30-005"
    assert target.rows(HOLES) == [("public.invoice.no/a", 2030, 3, 3)]
    assert target.rows("SELECT * FROM idgen_check()") == []


def test_status_check_and_catch_up_know_a_numbered_column(numbered):
    add(numbered, 1)
    numbered.execute("""
        SET session_replication_role = replica;
        INSERT INTO invoice (tenant, no)
        VALUES ('a', '30-007'), ('b', '30-007'), ('b', '29-002')""")
    assert numbered.rows("SELECT generator, position FROM idgen_status WHERE kind = 'gapless'") == [
        ("public.invoice.no/a", 1)]
    ((_, column, problem, _),) = numbered.rows("SELECT * FROM idgen_check()")
    assert column == "public.invoice.no" and "behind" in problem
    assert [row[1:4] for row in numbered.rows("SELECT * FROM idgen_catch_up('invoice')")] == [
        ("public.invoice.no/a", 1, 7), ("public.invoice.no/b", 0, 7), ("public.invoice.no/b", 0, 2)]
    assert [add(numbered, 2), add(numbered, 2, "b")] == ["30-008", "30-008"]


def test_a_transaction_writes_its_count_once_however_it_ends(make_cluster):
    publisher = make_cluster({"wal_level": "logical", "max_prepared_transactions": 1})
    source, copy = publisher.create_database(), make_cluster().create_database()
    source.execute("SELECT idgen_gapless('s');"
                   "CREATE PUBLICATION p FOR TABLE idgen_catalog.gapless_series,"
                   "                               idgen_catalog.gapless_count")
    conninfo = source.conninfo.replace("'", "''")
    copy.execute(f"CREATE SUBSCRIPTION s CONNECTION '{conninfo}' PUBLICATION p")
    with source.connect() as connection:
        connection.execute("""BEGIN; SET LOCAL search_path = public;
            DO $$ BEGIN FOR n IN 1..3000 LOOP
                BEGIN PERFORM idgen_gapless('s'), idgen_gapless('s'), 1 / (n % 3);
                EXCEPTION WHEN division_by_zero THEN END;
            END LOOP; END $$""")
        assert connection.rows(COUNTS) == [("s", 4001)] and source.rows(COUNTS) == [("s", 1)]
        connection.execute("SET TRANSACTION READ ONLY; PREPARE TRANSACTION 'billing'")
    publisher.kill()
    publisher.start()
    source.execute("COMMIT PREPARED 'billing'")
    assert source.value("SELECT (ctid::text::point)[1] <= 3 FROM idgen_catalog.gapless_count")
    assert source.value("SELECT idgen_gapless('s')") == "4002"
    wait_until(lambda: copy.rows(COUNTS) == [("s", 4002)], "the subscriber's count")


@pytest.mark.parametrize("between, last", [
    ("SAVEPOINT a; SELECT idgen_gapless('s'); SAVEPOINT b; SELECT idgen_gapless('s'); RELEASE b;"
     "SELECT idgen_gapless('s'); ROLLBACK TO a", 3),
    ("SAVEPOINT a; SELECT idgen_gapless('s'); RELEASE a; SAVEPOINT b; ROLLBACK TO b", 4),
    ("SELECT idgen_gapless_drop('s')", 1),
    ("SAVEPOINT a; SELECT idgen_gapless_drop('s'), idgen_gapless('s'); ROLLBACK TO a", 3),
    ("INSERT INTO idgen_catalog.gapless_count VALUES ('s', 0, 50)", 51),
    ("INSERT INTO idgen_catalog.gapless_count VALUES ('s', 0, 1)", 3),
    ("SAVEPOINT a; INSERT INTO idgen_catalog.gapless_count VALUES ('s', 0, 50); ROLLBACK TO a", 3),
    ("DROP EXTENSION idgen; CREATE EXTENSION idgen", 1),
    ("SAVEPOINT a; DROP EXTENSION idgen; CREATE EXTENSION idgen; SELECT idgen_gapless('s');"
     "ROLLBACK TO a", 3),
    ("""CREATE TABLE t (); CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM idgen_gapless('s'); RETURN NULL; END $$;
        CREATE CONSTRAINT TRIGGER f AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW
        EXECUTE FUNCTION f(); INSERT INTO t DEFAULT VALUES""", 4),
])
def test_a_held_count_follows_its_transaction(database, between, last):
    database.execute(f"""BEGIN; SELECT idgen_gapless('s'), idgen_gapless('s'); {between};
                         SELECT idgen_gapless('s'); COMMIT""")
    assert database.rows(COUNTS) == [("s", last)]


def test_a_rolled_back_savepoint_lets_go_of_the_series(database, connection):
    connection.execute("SELECT idgen_gapless('s')")
    connection.execute("BEGIN; SAVEPOINT a; SELECT idgen_gapless('s'); ROLLBACK TO a")
    assert database.value("SELECT idgen_gapless('s')") == "2"
    assert connection.value("SELECT idgen_gapless('s')") == "3"

"""A dump's rows arrive in a database that is not fresh."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from psycopg import errors

from harness import wait_until

ITEM = "CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'))"
FILL = "INSERT INTO item SELECT FROM generate_series(1, 1000)"
LEASE = "SELECT session FROM idgen_lease()"
PARK = "SELECT idgen_release(token, 7) FROM idgen_lease()"
AFRESH = "DROP EXTENSION idgen CASCADE; CREATE EXTENSION idgen"
STATE_ONLY = ("--data-only", "--schema=idgen_catalog")

triggers = pytest.mark.parametrize("triggers", [(), ("--disable-triggers",)], ids=["on", "off"])
numbers = pytest.mark.parametrize("number", ["SELECT", "SELECT idgen_set_node(3)"],
                                  ids=["standalone", "numbered"])


def dump(database):
    file = database.cluster.folder / f"{database.name}.dump"
    database.cluster.run("pg_dump", "-Fc", "-f", file, database.name)
    return file


def load(file, database, *options):
    """Returns what pg_restore says, warnings too."""
    return database.cluster.run("pg_restore", "-vd", database.name, *options, file).stderr


@triggers
@numbers
def test_a_dump_comes_back_to_the_database_that_wrote_it(database, connection, number, triggers):
    connection.execute(f"{number}; {ITEM}; {FILL}")
    file = dump(database)
    connection.execute(f"DROP TABLE item; {AFRESH}; {number}; {ITEM}; SELECT idgen_next('cls')")
    load(file, database, "--data-only", *triggers)
    assert connection.value("SELECT idgen_next('cls') > max(id) FROM item")
    assert connection.rows("SELECT * FROM idgen_check()") == []


def test_a_clean_restore_while_a_client_keeps_drawing(database, connection):
    connection.execute(f"{ITEM}; {FILL}")
    file, done = dump(database), Event()

    def keep_drawing():
        with database.connect() as client:
            while not done.is_set():
                try:
                    client.execute("SELECT idgen_next('cls')", prepare=False)
                except (errors.ProgrammingError, errors.InternalError):
                    pass  # the extension is away

    with ThreadPoolExecutor() as pool:
        client = pool.submit(keep_drawing)
        try:
            for _ in range(3):
                load(file, database, "--clean")
                assert connection.value("SELECT idgen_next('cls') > max(id) FROM item")
        finally:
            done.set()
        client.result()


@triggers
@numbers
def test_parked_and_leased_sessions_of_the_target_are_retired(make_database, number, triggers):
    source, target = make_database(), make_database()
    source.execute(f"{number}; SELECT idgen_lease() FROM generate_series(1, 5)")
    dumped = source.value("SELECT max(session) FROM idgen_sessions WHERE state = 'leased'")
    target.execute(number)
    token = target.value("SELECT token FROM idgen_lease()")
    target.execute(PARK)
    load(dump(source), target, *STATE_ONLY, *triggers)

    assert target.rows("SELECT FROM idgen_sessions WHERE state = 'parked'") == []
    assert target.rows("SELECT severity, object FROM idgen_check()") == [
        ("warning", "idgen_sessions")]
    assert target.value("SELECT idgen_release(%s, 7)", [token])
    assert target.rows("SELECT * FROM idgen_check()") == []
    assert target.value(LEASE) > dumped


def test_a_number_that_the_target_takes_again_goes_on_above_the_dump(make_database):
    source, target = make_database(), make_database()
    source.execute("SELECT idgen_set_node(2); SELECT idgen_lease() FROM generate_series(1, 5)")
    target.execute(f"SELECT idgen_set_node(2); {PARK}; SELECT idgen_next('a'), idgen_set_node(4)")
    load(dump(source), target, *STATE_ONLY)
    assert target.value("SELECT idgen_node(idgen_next('a'))") == 4
    target.execute("SELECT idgen_set_node(2)")
    assert target.value("SELECT idgen_session(idgen_next('a'))") >= 2 * 36 ** 4 + 5


def test_an_old_number_that_comes_back_in_a_dump_does_not_count(make_cluster):
    cluster = make_cluster(fake_clock=True)
    cluster.clock.set("2030-01-01")
    database = cluster.create_database()
    database.execute("SELECT idgen_set_node(2)")
    file = dump(database)
    cluster.clock.set("2029-01-01")
    database.execute("SELECT idgen_set_node(4)")
    load(file, database, *STATE_ONLY)
    assert database.value("SELECT idgen_current_node()") == 4


def test_draws_under_marks_that_are_rolled_back_do_not_come_again(connection):
    connection.execute("""
        SELECT idgen_set_node(3); CREATE TABLE old_node AS TABLE idgen_catalog.node;
        CREATE TABLE old_session AS TABLE idgen_catalog.session""")
    connection.execute(AFRESH)
    with connection.transaction(force_rollback=True):
        connection.execute("INSERT INTO idgen_catalog.node TABLE old_node;"
                           " INSERT INTO idgen_catalog.session TABLE old_session")
        leased = connection.value(LEASE)
    connection.execute("SELECT idgen_set_node(3)")
    assert connection.value(LEASE) > leased


@triggers
@pytest.mark.parametrize("ahead", [
    "INSERT INTO idgen_catalog.clock (reserved_until)"
    " SELECT extract(epoch FROM now()) * 1000 + 9e7",
    "SELECT idgen_snowflake_advance(idgen_snowflake_min(now() + '2 days'))"], ids=["shared", "own"])
@pytest.mark.parametrize("as_far", [False, True], ids=["target behind", "target as far"])
def test_snowflakes_go_on_above_a_dump_that_is_ahead(database, connection, ahead, as_far, triggers):
    connection.execute(ahead)
    connection.execute("CREATE TABLE t AS SELECT idgen_snowflake() FROM generate_series(1, 9000)")
    start, end = connection.row("SELECT min(idgen_snowflake), max(idgen_snowflake) FROM t")
    file = dump(database)
    connection.execute(f"{AFRESH}; SELECT idgen_snowflake()")
    if as_far:
        connection.execute("SELECT idgen_snowflake_advance(%s)", [start])
    load(file, database, *STATE_ONLY, *triggers)
    assert connection.value("SELECT idgen_snowflake()") > end


def test_restore_after_restore_leaves_one_row_for_each_mark(database, connection):
    connection.execute("SELECT idgen_snowflake_advance("
                       "idgen_snowflake_min(now() + '1 h', 'js53'), 'js53')")
    for _ in range(3):
        load(dump(database), database, *STATE_ONLY)
        connection.execute("SELECT idgen_next('a'), idgen_snowflake('js53'), idgen_snowflake()")
    for table in ("session", "clock", "layout_clock"):
        assert connection.value(f"SELECT count(*) FROM idgen_catalog.{table}") == 1


@triggers
@pytest.mark.parametrize("drawn, following", [(1, "6"), (8, "9")])
def test_the_greater_gapless_count_wins(make_database, drawn, following, triggers):
    source, target = make_database(), make_database()
    source.execute("SELECT idgen_gapless_set(series, 5) FROM unnest('{a,b,c}'::text[]) series")
    target.execute("SELECT idgen_gapless_set('c', %s)", [drawn])
    assert "WARNING" not in load(dump(source), target, *STATE_ONLY, *triggers)
    assert target.rows("SELECT idgen_gapless('a'), idgen_gapless('b'), idgen_gapless('c')") == [
        ("6", "6", following)]


@pytest.mark.parametrize("isolation", ["read committed", "repeatable read"])
def test_a_restore_loses_no_count_to_a_writer(make_database, isolation):
    source, target = make_database(), make_database()
    source.execute("SELECT idgen_gapless_set(series, 5) FROM unnest('{a,b,c}'::text[]) series")
    target.execute(
        f"ALTER DATABASE {target.name} SET default_transaction_isolation = '{isolation}'")
    with target.connect(autocommit=False) as writer, ThreadPoolExecutor() as pool:
        writer.execute("SELECT idgen_gapless('b')")
        restore = pool.submit(load, dump(source), target, *STATE_ONLY)
        wait_until(lambda: target.rows("SELECT FROM pg_locks WHERE NOT granted"), "the restore")
        writer.execute("SELECT idgen_gapless('a')")
        writer.commit()
        restore.result()
    assert target.rows("SELECT idgen_gapless('a'), idgen_gapless('b'), idgen_gapless('c')") == [
        ("6", "6", "6")]


def test_a_subscription_never_lowers_a_count(connection):
    connection.execute("""SELECT idgen_gapless_set('a', 10); SET session_replication_role = replica;
                          UPDATE idgen_catalog.gapless_count SET last = 6""")
    assert connection.value("SELECT idgen_gapless('a')") == "11"


def test_a_frontier_that_replaces_the_targets_own_retires_its_sessions(make_database):
    source, target = make_database(), make_database()
    source.execute("SELECT idgen_lease() FROM generate_series(1, 5)")
    target.execute(f"{PARK}; TRUNCATE idgen_catalog.session")
    load(dump(source), target, *STATE_ONLY)
    assert target.value(LEASE) == 6


def test_a_series_takes_the_dumps_length_of_period(make_database):
    source, target = make_database(), make_database()
    monthly = "SELECT idgen_gapless('a', '{YYYYMM}-{0}', at => '2020-05-05')"
    source.execute(monthly)
    target.execute("SELECT idgen_gapless('a')")
    assert 'the period of series "a" is now "month"' in load(dump(source), target, *STATE_ONLY)
    assert target.value(monthly) == "202005-2"


@triggers
def test_registered_numbers_stay_taken(make_database, triggers):
    source, target = make_database(), make_database()
    source.execute("SELECT idgen_register_node(name) FROM unnest('{a,b,c,d}'::text[]) name")
    target.execute("SELECT idgen_register_node(name) FROM unnest('{a,c}'::text[]) name")
    file = dump(source)
    warnings = load(file, target, *STATE_ONLY, *triggers)
    assert 'node 2 is registered to "c" here, and to "b"' in warnings
    assert '"c" has another number here' in warnings
    load(file, target, *STATE_ONLY, *triggers)
    assert target.rows("SELECT node, name FROM idgen_nodes") == [
        (1, "a"), (2, "c"), (3, "c (node 3)"), (4, "d")]


def test_a_key_with_another_secret_is_never_used_or_lost(make_database):
    source, target = make_database(), make_database()
    for database in (source, target):
        database.execute("SELECT idgen_create_key('same', %s), idgen_create_key('k')", [b"x" * 16])
    with target.connect() as warm:
        warm.execute("SELECT idgen_mask_bigint(1, 'k')")
        load(dump(source), target, *STATE_ONLY, "--disable-triggers")
        with pytest.raises(errors.AmbiguousParameter):
            warm.execute("SELECT idgen_mask_bigint(1, 'k')")
    mask = "SELECT idgen_mask_bigint(1, 'same')"
    assert target.value(mask) == source.value(mask)
    assert target.rows("SELECT severity, object FROM idgen_check()") == [("error", "k")]


def test_sequences_go_on_above_the_dump_under_warm_connections(make_database):
    source, target = make_database(), make_database()
    both = "SELECT max(idgen_incr('s')), max(idgen_serial('codes', '{YYYY}{00000}'))"
    for database in (source, target):
        database.execute("CREATE SEQUENCE s; CREATE SEQUENCE codes")
    (dumped,) = source.rows(f"{both} FROM generate_series(1, 5000)")
    with target.connect() as warm:
        warm.execute(f"{both} FROM generate_series(1, 1000)")
        load(dump(source), target, "--data-only")
        assert all(new > old for new, old in zip(warm.row(both), dumped))


def test_no_restore_leaves_a_trigger_off(database, connection):
    load(dump(database), database, *STATE_ONLY, "--disable-triggers")
    connection.execute("SET session_replication_role = replica;"
                       " ALTER TABLE idgen_catalog.key DISABLE TRIGGER ALL")
    assert connection.column("SELECT DISTINCT tgenabled::text FROM pg_trigger") == ["A"]


def test_a_copy_of_a_parked_row_is_never_leased_even_with_no_trigger(connection):
    connection.execute(PARK)
    connection.execute("CREATE TABLE old AS TABLE idgen_catalog.parked")
    connection.execute("VACUUM (FULL, FREEZE) idgen_catalog.parked")
    assert connection.value(LEASE) == 1
    connection.execute("DROP TRIGGER discard_echo ON idgen_catalog.parked;"
                       " INSERT INTO idgen_catalog.parked TABLE old")
    assert connection.value(LEASE) == 2


@pytest.mark.parametrize("constraint", [
    "CREATE TABLE app.t (id idgen, pub text CHECK (pub = idgen_mask(id, 'k')))",
    """CREATE DOMAIN app.public_id AS text CHECK (idgen_class(idgen_unmask(VALUE, 'k')) = 'a');
       CREATE TABLE app.t (id idgen, pub app.public_id)"""], ids=["table", "domain"])
def test_a_check_that_calls_a_mask_restores_after_its_fix(make_database, constraint):
    source, target = make_database(), make_database(extension=False)
    source.execute(f"""SELECT idgen_create_key('k'); CREATE SCHEMA app; {constraint};
                       INSERT INTO app.t SELECT id, idgen_mask(id, 'k') FROM idgen_next('a') id""")
    source.execute(source.value("SELECT fix FROM idgen_check() WHERE problem ~ 'calls a mask'"))
    load(dump(source), target)
    assert target.rows("TABLE app.t") == source.rows("TABLE app.t")
    with pytest.raises(errors.CheckViolation):
        target.execute("INSERT INTO app.t SELECT id, '000001000000cls' FROM app.t")


def test_a_mark_that_was_updated_by_hand_and_rolled_back_leaves_a_sound_page(connection):
    connection.execute("CREATE EXTENSION pageinspect")
    with connection.transaction(force_rollback=True):
        connection.execute("UPDATE idgen_catalog.session SET session = session + 5")
        drawn = connection.value("SELECT idgen_next('a')")
    assert connection.rows("""
        SELECT lp FROM heap_page_items(get_raw_page('idgen_catalog.session', 0)),
                       heap_tuple_infomask_flags(t_infomask, t_infomask2)
         WHERE 'HEAP_ONLY_TUPLE' = ANY (raw_flags) AND 'HEAP_XMIN_FROZEN' = ANY (combined_flags)
    """) == []
    assert connection.value("SELECT idgen_next('a')") > drawn

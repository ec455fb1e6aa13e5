"""Every fix that idgen_check can print is run, and leaves all other generators where they were."""

from datetime import timedelta

import pytest

from harness import Cluster
from harness.pages import page

CHECK = "SELECT * FROM idgen_check()"
FOREIGN_SHARDS = """
    CREATE EXTENSION postgres_fdw;
    CREATE SERVER "East" FOREIGN DATA WRAPPER postgres_fdw {};
    CREATE TABLE t (id bigint) PARTITION BY HASH (id idgen_int8_modulo_ops);
    SELECT idgen_create_shards('t', 2, '{{East}}');"""
AGEING = "epoch=2000-01-01 time=40 node=1 counter=12"
NUMBERED = """CREATE TABLE t (no smallint, "It's" text);
    SELECT idgen_number_rows('t', 'no', per => ARRAY['It''s'], only_when => $$"It's" > ''$$)"""
UNSEEN = """CREATE TABLE t (no text); SELECT idgen_number_rows('t', 'no');
    SET session_replication_role = replica; INSERT INTO t VALUES ('{}')"""
NOW = "2030-01-01 12:00"

# Drawn slowly, so that a restart skips nothing of them.
BYSTANDERS = """
    CREATE SEQUENCE bystander; CREATE SEQUENCE daily_bystander;
    SELECT idgen_create_key('bystander')"""
DRAW = """
    SELECT idgen_incr('bystander'), idgen_serial('daily_bystander', '{YYYYMMDD}-{0}'),
           idgen_gapless('bystander'), idgen_mask_bigint(1, 'bystander'),
           idgen_session(idgen_next('a')),
           idgen_snowflake_time(idgen_snowflake('discord'), 'discord') - clock_timestamp()"""
MARKS = {"both": [pytest.mark.both_editions], "portable": [pytest.mark.portable], "native": []}


def case(name, cause, severity, problem, *, goes=True, moves_sessions=False, before="",
         edition="both"):
    """`goes` is false where the fix only explains. `before` is run an hour ahead of the rest."""
    return pytest.param(cause, severity, problem, goes, moves_sessions, before, id=name,
                        marks=MARKS[edition])


CASES = [
    case("id behind", """CREATE TABLE "It's" AS SELECT idgen_make(9, 0, 'a') AS id""",
         "error", "behind", moves_sessions=True),
    case("parked behind", """CREATE TABLE t AS SELECT idgen_make(session, 7, 'a') AS id
         FROM idgen_lease(), idgen_release(token, 7)""", "error", "behind", moves_sessions=True),
    case("counter behind", """CREATE SEQUENCE s; CREATE TABLE t (id int DEFAULT idgen_incr('s'));
         INSERT INTO t VALUES (500)""", "error", "behind"),
    case("snowflake behind", """CREATE TABLE t (id bigint DEFAULT idgen_snowflake());
         INSERT INTO t VALUES (idgen_snowflake_min(now() + '20 h'))""", "error", "behind"),
    case("series behind", UNSEEN.format(" 041"), "error", "behind"),
    case("gapless default",
         """CREATE TABLE t (id text DEFAULT idgen_gapless('it''s', '{0}', 'CET'));
         INSERT INTO t DEFAULT VALUES""", "warning", "gapless number"),
    case("gapless default with a date", """CREATE TABLE t (
         id text DEFAULT idgen_gapless('s', '{YYYY}-{0}', at => current_date))""",
         "warning", "gapless number", goes=False),
    case("far snowflake", """CREATE TABLE t (id bigint DEFAULT idgen_snowflake());
         INSERT INTO t VALUES (idgen_snowflake_min('2060-01-01'))""", "warning", "far", goes=False),
    case("far session", "CREATE TABLE t AS SELECT 'zzzzzy#####0cls'::idgen", "warning", "far",
         goes=False),
    case("would exhaust", UNSEEN.format(10 ** 18), "error", "cannot pass", goes=False),
    case("unreadable", """CREATE FOREIGN DATA WRAPPER nowhere;
         CREATE SERVER gone FOREIGN DATA WRAPPER nowhere;
         CREATE FOREIGN TABLE t (id idgen DEFAULT idgen_next('a')) SERVER gone""",
         "warning", "cannot read", goes=False),
    case("sequence nearly used", "CREATE SEQUENCE s MAXVALUE 100 START 85; SELECT idgen_incr('s')",
         "warning", "85% used", edition="native"),
    case("sequence used up", "CREATE SEQUENCE s MAXVALUE 100 START 100; SELECT idgen_incr('s')",
         "error", "100% used", edition="native"),
    case("no room", """CREATE SEQUENCE s START 9000000000000000000;
         CREATE TABLE t (id bigint DEFAULT idgen_incr('s'))""", "warning", "97% used", goes=False),
    case("smallint", """CREATE SEQUENCE s START 30000;
         CREATE TABLE t (id smallint DEFAULT idgen_incr('s'))""", "warning", "of 32767"),
    case("integer", """CREATE SEQUENCE s AS integer START 2000000000;
         CREATE TABLE t (id integer DEFAULT idgen_incr('s'))""", "warning", "93% used"),
    case("plain serial", """CREATE TABLE t (id serial PRIMARY KEY);
         SELECT setval('t_id_seq', 2147483000)""", "warning", "99% used"),
    case("identity with a chosen end", """CREATE TABLE t (
         id smallint GENERATED ALWAYS AS IDENTITY (START 29000 MAXVALUE 30000))""",
         "warning", "96% used"),
    case("integer with references", """CREATE SEQUENCE s START 1783000000;
         CREATE TABLE t (id integer PRIMARY KEY DEFAULT idgen_incr('s'));
         CREATE TABLE child (t integer REFERENCES t)""", "warning", "83% used"),
    case("owned and behind", """CREATE TABLE t (id int); CREATE SEQUENCE s OWNED BY t.id;
         INSERT INTO t VALUES (500)""", "error", "behind"),
    case("serial behind", "CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t VALUES (500)",
         "error", "behind"),
    case("numeric", """CREATE SEQUENCE s START 900;
         CREATE TABLE t (id numeric(5, 2) DEFAULT idgen_incr('s')); INSERT INTO t VALUES (1.25)""",
         "warning", "of 999"),
    case("varchar", """CREATE SEQUENCE s; SELECT idgen_serial_set('s', 900, 'T{000}');
         CREATE TABLE t (id varchar(4) DEFAULT idgen_serial('s', 'T{000}'))""",
         "warning", "of 999"),
    case("numbered smallint", f"{NUMBERED}; INSERT INTO t VALUES (30000)", "warning", "of 32767"),
    case("numbered behind", f"""{NUMBERED}; SET session_replication_role = replica;
         INSERT INTO t VALUES (5, 'x')""", "error", "behind"),
    case("numbering off", f"{NUMBERED}; ALTER TABLE t DISABLE TRIGGER USER",
         "error", "missing or switched off"),
    case("numbering broken", f'{NUMBERED}; DROP TRIGGER "~idgen_no_after_insert" ON t',
         "error", "missing or switched off"),
    case("numbering lost", f'{NUMBERED}; DROP TRIGGER "~idgen_no_setup" ON t',
         "error", "missing or switched off", goes=False),
    case("numbering's new child", f"{NUMBERED}; CREATE TABLE child () INHERITS (t)",
         "error", "missing or switched off"),
    case("numbering's owner", f'{NUMBERED}; CREATE ROLE "New"; ALTER TABLE t OWNER TO "New"',
         "error", "may not execute"),
    case("numbering's default", f"{NUMBERED}; ALTER TABLE t ALTER no SET DEFAULT 1",
         "error", "fills it first"),
    case("epoch in seconds", """CREATE TABLE t (
         id bigint DEFAULT idgen_snowflake('epoch=1401277473 time=43 counter=12'))""",
         "warning", "looks like seconds", goes=False),
    case("code behind", """CREATE SEQUENCE s; SELECT idgen_create_key('k');
         CREATE TABLE t (id char(9) DEFAULT idgen_mask_code(idgen_incr('s'), 'k', 4, 'o_'));
         INSERT INTO t VALUES (idgen_mask_code(500, 'k', 4, 'o_')), ('none')""", "error", "behind"),
    case("codes nearly used", """CREATE SEQUENCE s START 1000000; SELECT idgen_create_key('k');
         CREATE TABLE t (id text DEFAULT idgen_mask_code(idgen_incr('s'), 'k', 4))""",
         "warning", "of 1048575", goes=False),
    case("node nearly used", "SELECT idgen_set_node(0), idgen_advance(1600000)",
         "warning", "95% used", moves_sessions=True),
    case("layout nearly used", f"""CREATE TABLE t (id bigint DEFAULT idgen_snowflake('{AGEING}'));
         INSERT INTO t VALUES (idgen_snowflake_min(now() + '1 h', '{AGEING}'));
         SELECT idgen_catch_up()""", "warning", "86% used"),
    case("no node number", FOREIGN_SHARDS.format("OPTIONS (extensions 'idgen')"),
         "warning", "foreign shards but no node number", moves_sessions=True, edition="native"),
    case("no number fits", FOREIGN_SHARDS.format("OPTIONS (extensions 'idgen')")
         + "CREATE TABLE u (id bigint DEFAULT idgen_snowflake('epoch=0 time=50 counter=8'))",
         "warning", "no node number", goes=False, edition="native"),
    case("server option", FOREIGN_SHARDS.format("") + "SELECT idgen_set_node(0)",
         "warning", "extensions", edition="native"),
    case("server options", FOREIGN_SHARDS.format("OPTIONS (extensions 'plpgsql')")
         + "SELECT idgen_set_node(0)", "warning", "extensions", edition="native"),
    case("copy", """INSERT INTO idgen_catalog.node (node, since, system_id, database)
         VALUES (3, now(), 1, 1)""",
         "error", "awaits its node number", moves_sessions=True),
    case("locks", """CREATE TABLE t (id bigint PRIMARY KEY)
         PARTITION BY HASH (id idgen_int8_modulo_ops); SELECT idgen_create_shards('t', 160)""",
         "warning", "too low", edition="native"),
    case("cycling", "CREATE SEQUENCE s CYCLE; CREATE TABLE t (id bigint DEFAULT idgen_incr('s'))",
         "error", "with its options"),
    case("descending", """CREATE SEQUENCE s INCREMENT -1 MINVALUE 1 MAXVALUE 50;
         CREATE TABLE t (id bigint DEFAULT idgen_incr('s'));
         INSERT INTO t SELECT nextval('s') FROM generate_series(1, 9)""",
         "error", "with its options"),
    case("serial's options", """CREATE SEQUENCE s;
         CREATE TABLE t (id text DEFAULT idgen_serial('s', '{YYYY}{0}'));
         INSERT INTO t DEFAULT VALUES; ALTER SEQUENCE s MINVALUE 0""", "error", "with its options"),
    case("month 13", """CREATE SEQUENCE s; SELECT setval('s', 203013000000005);
         CREATE TABLE t (id text DEFAULT idgen_serial('s', '{YYYYMM}{0}'))""",
         "error", "no date", goes=False),
    case("period ahead", "CREATE TABLE t (id text DEFAULT idgen_serial('s', '{YYMMDDHH24}{0}'))",
         "warning", "stored period",
         before="CREATE SEQUENCE s; SELECT idgen_serial('s', '{YYMMDDHH24}{0}')"),
    case("clock ahead", "SELECT", "warning", "stored clock", before="SELECT idgen_snowflake()"),
    case("old leases", """SELECT idgen_lease();
         INSERT INTO idgen_catalog.session (session) VALUES (5)""",
         "warning", "before a restore", moves_sessions=True, edition="native"),
    case("masking check", """SELECT idgen_create_key('k');
         CREATE TABLE t (id bigint CHECK (idgen_mask_bigint(id, 'k') > 0))""",
         "warning", "calls a mask"),
    case("class of default", "CREATE TABLE t (id idgen('cus') DEFAULT idgen_next('ord'))",
         "error", "admits only", edition="native"),
    case("class of domain", """SELECT idgen_create_key('k'); CREATE DOMAIN d AS idgen('cus');
         CREATE TABLE t (id d DEFAULT idgen_mask(idgen_next('ord'), 'k'))""",
         "error", "admits only", edition="native"),
    case("class of reference", """CREATE DOMAIN post_id AS idgen('pst');
         CREATE TABLE post (id post_id PRIMARY KEY);
         CREATE TABLE t (author idgen('per') REFERENCES post, fine idgen REFERENCES post)""",
         "error", "references a key of type", edition="native"),
    case("narrow reference", """CREATE TABLE post (id bigint PRIMARY KEY DEFAULT idgen_snowflake());
         CREATE TABLE t (post integer REFERENCES post)""", "error", "too narrow"),
    case("narrow reference to a reference",
         """CREATE DOMAIN flake AS bigint DEFAULT idgen_snowflake();
         CREATE TABLE post (id flake PRIMARY KEY) PARTITION BY HASH (id);
         CREATE TABLE part PARTITION OF post FOR VALUES WITH (MODULUS 1, REMAINDER 0);
         CREATE TABLE detail (id bigint PRIMARY KEY REFERENCES post);
         CREATE TABLE t (detail smallint REFERENCES detail)""", "error", "too narrow"),
    case("string reference", """CREATE TABLE post (id idgen PRIMARY KEY);
         CREATE TABLE t (post char(15) REFERENCES post)""", "warning", "cannot delete",
         edition="native"),
    case("trigger", "ALTER TABLE idgen_catalog.lease ENABLE TRIGGER discard_echo",
         "error", "does not always fire", edition="native"),
    case("event trigger", "ALTER EVENT TRIGGER idgen_keep_triggers DISABLE",
         "error", "does not always fire", edition="native"),
    case("gist", """ALTER OPERATOR FAMILY idgen_ops USING gist DROP FUNCTION 12 ("any", "any");
         CREATE TABLE t (id idgen); CREATE INDEX ON t USING gist (id)""",
         "warning", "WITHOUT OVERLAPS", edition="native"),
    case("two secrets", """SELECT idgen_create_key('k');
         INSERT INTO idgen_catalog.key VALUES ('k', 'sixteen bytes...')""",
         "error", "different secrets", goes=False, edition="native"),
    case("named sequence used up", """CREATE SEQUENCE s MAXVALUE 100 START 100;
         CREATE TABLE t (id text DEFAULT idgen_incr('s')); INSERT INTO t DEFAULT VALUES""",
         "error", "100% used"),
    case("serial's cache", """CREATE SEQUENCE s CACHE 5;
         CREATE TABLE t (id text DEFAULT idgen_serial('s', '{0}'))""",
         "error", "with its options", edition="portable"),
    case("class of check", """CREATE TABLE t (
         id idgen PRIMARY KEY DEFAULT idgen_next('ord') CHECK (right(id, 3) = 'cus'))""",
         "error", "admits only", edition="portable"),
    case("collation", "CREATE TABLE t AS SELECT idgen_next('a') AS id",
         "warning", "lost its collation", edition="portable"),
    case("hidden timeline", "REVOKE EXECUTE ON FUNCTION pg_walfile_name FROM PUBLIC",
         "warning", "hides its timeline", goes=False, edition="portable"),
    case("pgcrypto", "DROP EXTENSION pgcrypto CASCADE",
         "error", "pgcrypto has been dropped", edition="portable"),
    case("default privileges", """REVOKE ALL ON FUNCTION idgen_lease FROM pg_database_owner;
         GRANT EXECUTE ON FUNCTION idgen_lease TO anon, pg_database_owner""",
         "warning", "default privileges", edition="portable"),
    case("sessions set back", """SELECT idgen_set_node(3); CREATE TABLE t (id idgen);
         ALTER SEQUENCE idgen_catalog.frontier RESTART""",
         "error", "set back", moves_sessions=True, edition="portable"),
    case("clock doubled", """SELECT setval(oid, pg_sequence_last_value(oid) * 2) FROM pg_class
         WHERE relname ~ '^clock_'""", "warning", "stored clock", edition="portable"),
]


@pytest.fixture(scope="module")
def cluster(bindir, edition):
    # The default until PostgreSQL 19, which doubled it.
    with Cluster(bindir, {"max_locks_per_transaction": 64}, fake_clock=True,
                 edition=edition) as cluster:
        cluster.start()
        yield cluster


def rows_of_t(database):
    is_table = "SELECT FROM pg_class WHERE relname = 't' AND relkind = 'r'"
    return database.rows("SELECT t::text FROM t") if database.rows(is_table) else []


@pytest.mark.parametrize("cause, severity, problem, goes, moves_sessions, before", CASES)
def test_a_fix_does_no_harm(cluster, cause, severity, problem, goes, moves_sessions, before):
    if problem == ("WITHOUT OVERLAPS" if cluster.version < 18 else "cannot delete"):
        pytest.skip("this server has no such finding")
    database = cluster.create_database()
    cluster.clock.set(NOW)
    database.execute(BYSTANDERS)
    ((*_, mask, session, _),) = database.rows(DRAW)
    if before:
        cluster.clock.shift(timedelta(hours=1))
        database.execute(before)
        cluster.clock.set(NOW)
    database.execute(cause)
    ((found_severity, _, found_problem, fix),) = database.rows(CHECK)
    assert found_severity == severity and problem in found_problem
    rows = rows_of_t(database)

    if before:
        cluster.clock.shift(timedelta(hours=1, seconds=2))  # spares the fix its wait
    failed = cluster.run("psql", "-Xc", fix, database.name, check=False).returncode != 0
    assert failed == (problem in ("cannot pass", "cannot read"))
    cluster.restart()
    assert (database.rows(CHECK) == []) == goes
    assert rows_of_t(database) == rows

    ((*others, new_session, lead),) = database.rows(DRAW)
    assert others == [2, "20300101-2", "2", mask]
    # The portable edition keeps its session through a restart.
    usual = session + (cluster.edition == "native")
    assert new_session == usual or moves_sessions and new_session > session
    assert abs(lead) < timedelta(seconds=30)
    cluster.admin.execute("ALTER SYSTEM RESET ALL")
    cluster.admin.execute(f"DROP DATABASE {database.name} WITH (FORCE)")


def test_every_finding_of_the_manual_has_a_case():
    rows = page("findings.md").split("| Finding |")[1].split("\n\n")[0].splitlines()[2:]
    quoted = [phrase.strip(" `") for row in rows for phrase in row.split("|")[1].split(",")]
    # test_full_keys.py holds a lock.
    quoted.remove("is locked")
    assert [phrase for phrase in quoted
            if not any(phrase in parameters.values[2] for parameters in CASES)] == []

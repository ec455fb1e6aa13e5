"""Arguments as SQL: plausible ones by name, odd ones by type, and what they refer to."""

# Most tables have the same columns, so that any table goes with any column.
COLUMNS = "no text, day date DEFAULT '2030-01-02', kind text DEFAULT 'a'"
FURNISHINGS = f"""
    CREATE ROLE ordinary; CREATE ROLE bystander; CREATE ROLE "o'd ""d";
    CREATE SCHEMA own AUTHORIZATION ordinary;
    CREATE FOREIGN DATA WRAPPER no_handler; CREATE SERVER nowhere FOREIGN DATA WRAPPER no_handler;
    GRANT USAGE ON FOREIGN SERVER nowhere TO ordinary;
    SELECT idgen_grant('ordinary', 'application'), idgen_create_key('k'), idgen_gapless('s');
    SET search_path = own, public;
    CREATE TABLE closed (id serial PRIMARY KEY, {COLUMNS});

    SET ROLE ordinary;
    CREATE SEQUENCE counter; CREATE SEQUENCE daily;
    CREATE SEQUENCE falling INCREMENT -7; CREATE SEQUENCE cycling MAXVALUE 2 CYCLE;
    CREATE SEQUENCE striding INCREMENT 9223372036854775807 MINVALUE -9223372036854775808;
    CREATE SEQUENCE spent AS smallint CACHE 20; SELECT setval('spent', 32767);
    CREATE TEMP SEQUENCE passing;
    CREATE TABLE plain (id serial PRIMARY KEY, {COLUMNS});
    CREATE TABLE numbered (id bigint PRIMARY KEY DEFAULT idgen_incr('counter'), {COLUMNS});
    CREATE TABLE keyed (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), {COLUMNS});
    CREATE TABLE "t'é ""%s\\" (
        gone int, id bigint PRIMARY KEY DEFAULT idgen_snowflake(), {COLUMNS});
    ALTER TABLE "t'é ""%s\\" DROP gone;
    CREATE TABLE parted (id int PRIMARY KEY, {COLUMNS}) PARTITION BY RANGE (id);
    CREATE TABLE part PARTITION OF parted DEFAULT;
    CREATE TABLE parent (id serial PRIMARY KEY, {COLUMNS}); CREATE TABLE child () INHERITS (parent);
    CREATE TABLE guarded (id serial PRIMARY KEY, {COLUMNS});
    ALTER TABLE guarded ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE TABLE mistyped (id point, no json, day int[], kind xml); CREATE TABLE bare ();
    CREATE UNLOGGED TABLE unlogged (id serial PRIMARY KEY, {COLUMNS});
    CREATE TEMP TABLE temporary (id serial PRIMARY KEY, {COLUMNS});
    CREATE FOREIGN TABLE abroad (id int, {COLUMNS}) SERVER nowhere;
    CREATE VIEW viewed AS TABLE plain;
    CREATE MATERIALIZED VIEW unfilled AS TABLE plain WITH NO DATA;
    CREATE TYPE composite AS (id int, no text);
    SELECT idgen_number_rows('numbered', 'no', '{{YYYY}}-{{00}}', dated_by => 'day');
    INSERT INTO plain DEFAULT VALUES; INSERT INTO numbered DEFAULT VALUES;
    INSERT INTO keyed DEFAULT VALUES;
    CREATE TABLE dropped (); CREATE SEQUENCE dropped_too;
    CREATE TABLE oids AS SELECT 'dropped'::regclass::oid tbl, 'dropped_too'::regclass::oid seq;
    DROP TABLE dropped; DROP SEQUENCE dropped_too"""
NATIVE_FURNISHINGS = """
    CREATE TABLE by_class (id idgen) PARTITION BY RANGE (id idgen_class_ops);
    CREATE TABLE by_shard (id bigint) PARTITION BY HASH (id idgen_int8_modulo_ops);
    CREATE TABLE sharded (LIKE by_shard) PARTITION BY HASH (id idgen_int8_modulo_ops);
    SELECT idgen_create_shards('sharded', 4, '{nowhere}')"""
# In another connection.
STRANGERS = """
    CREATE TEMP TABLE strangers (id serial PRIMARY KEY, no text);
    GRANT ALL ON strangers, strangers_id_seq TO PUBLIC"""

HUGE = 100_000


def quoted(*texts: str) -> list[str]:
    return ["'" + text.replace("'", "''") + "'" for text in texts]


def words(text: str) -> list[str]:
    return quoted(*text.split())


ID = "#####1#####0cls"
TYPEID = "user_01h455vb4pex5vsknk084sn02q"
UUIDS = words("017f22e2-79b0-7cc3-98c4-dc0c0c07398f 919108f7-52d1-4320-9bac-f847db4148a8")
TABLES = words("plain numbered")
COUNTS = ["1", "4", "12"]
TIMES = quoted("2030-01-02 03:04:05")

# By "name type", or else by type. Other arrays, rows and domains are made of their parts.
PLAUSIBLE = {
    "text": quoted("a", ID), "bpchar": quoted(ID), "cstring": words("cls #####1#####0##1"),
    "class text": words("cls a"), "id text": quoted(ID, TYPEID, TYPEID[5:]),
    "masked text": quoted(ID), "code text": words("0123456789abc"), "key text": words("k"),
    "name text": words("k new"), "series text": words("s"), "stem text": words("own.numbered.no"),
    "format text": words("{0} {YYYY}-{00}"), "zone text": words("UTC Asia/Kathmandu"),
    "layout text": quoted("twitter", "epoch=2024-01-01 time=41 node=10 counter=12"),
    "prefix text": quoted("", "user"), "alphabet text": words("ab aя漢"), "after text": words("0"),
    "kind text": words("counter bigint snowflake high-low"), "preset text": words("monitor"),
    "only_when text": quoted("kind = 'a'"), "number text": words("2030-01 7"),
    "name": words("no id"), "col name": words("no no id"), "dated_by name": words("day"),
    "server name": words("nowhere"), "servers name[]": words("{nowhere}"),
    "per name[]": words("{} {kind}"), "per text[]": words("{}"),
    "leave regclass[]": ["ARRAY(SELECT seqrelid FROM pg_sequence JOIN pg_class ON oid = seqrelid"
                         " WHERE relname IN ('cycling', 'striding', 'spent'))"],
    "smallint": COUNTS, "integer": COUNTS, "bigint": COUNTS, "numeric": COUNTS,
    "digits integer": ["9"], "length integer": ["13"], "shards integer": ["4"],
    "attempts integer": ["1"],
    "boolean": ["true", "false"], '"char"': words("p"), "uuid": UUIDS,
    "idgen": words("#####1#####0##1"), "id idgen": quoted(ID),
    "bytea": ["sha256('')"], "jsonb": words("{}"), "bit varying": ["repeat('01', 64)"],
    "date": TIMES, "timestamp without time zone": TIMES, "timestamp with time zone": TIMES,
    "interval": quoted("1 day"), "int8multirange": quoted("{[2,5)}"),
    "regclass": TABLES, "seq regclass": words("counter daily plain_id_seq"),
    "parent regclass": [f"coalesce(to_regclass({name}), 'parted')"
                        for name in words("by_class by_shard sharded")],
    "oid": [f"{table}::regclass" for table in TABLES], "role oid": ["'ordinary'::regrole"],
    "regrole": words("bystander"), "regtype": words("text bigint"), "regnamespace": words("public"),
    "regcollation": words('"C"'), "regprocedure": words("idgen_lease(text)"),
    "aclitem": words("ordinary=r/postgres"),
    "anyelement": ["NULL::plain", "NULL::numbered"], "anycompatible": ["now()", "current_date"],
    '"any"': ["1", "'a'::text", "true"],
    # SQL can make no other value of these.
    "internal": ["NULL"], "pg_ddl_command": ["NULL"],
    "idgen_catalog.caller": ["idgen_catalog.me()"],
    "idgen_catalog.format": ["idgen_catalog.read_format('{YYYY}-{00}')"],
    "idgen_catalog.layout": ["idgen_catalog.read_layout('twitter')"],
    "idgen_catalog.setup": ["idgen_catalog.working_setup('numbered', 'no')"],
}

TEXTS = [
    *quoted("", " ", "\t\n", "'", '"', "\\", "%", "%s%1$I", "{", "}", "{}", "(", "[", "$$", ";",
            "é", "İß", "漢😀", "a\u0301\u202e", "\x01", "-1", "1e999", "NaN", "infinity", "null",
            "9" * 19, "9" * 40, "zzzzzzzzzzzzzzz", "#" * 15, "{col:kind}{0}", "{col:1}{0}", "--",
            "{col:}", "{YY}{0}{luhn}", "epoch=9999-12-31 time=62 counter=1",
            "epoch=0 tick=1 time=1 counter=1", "../UTC", "posix/", "UTC+7"),
    *(f"repeat({unit}, {count})" for unit in words("a 0 é") for count in (63, 64, 256, 1025)),
    *(f"repeat({unit}, {HUGE})" for unit in quoted("a", "1", " ", "😀", "{0}", "(", "'", "a ")),
    f"'{{' || repeat('0', {HUGE}) || '}}'", f"'cls' || repeat(' ', {HUGE})",
    f"quote_literal(repeat('a', {HUGE}))", "'{' || repeat('0', 254) || '}'"]
RELATIONS = [
    *words("""counter falling cycling striding spent passing closed closed_id_seq plain numbered
        keyed parted part parent child guarded mistyped bare unlogged temporary abroad viewed
        unfilled composite plain_pkey parted_pkey pg_class pg_authid pg_toast.pg_toast_1255
        idgen_status idgen_catalog.registry 0 1 4294967295"""),
    *quoted('"t\'é ""%s\\"'), "(SELECT tbl FROM oids)", "(SELECT seq FROM oids)",
    *(f"(SELECT oid FROM pg_class WHERE relname = {name})"
      for name in words("strangers strangers_id_seq"))]
NO_OBJECTS = [*words("0 1 4294967295"), "(SELECT tbl FROM oids)"]
DATES = [*words("infinity -infinity epoch 0001-01-01 0999-12-31 9222-12-31 9999-12-31 10889-08-03"
                " 294276-12-31 2024-02-29"), *quoted("4714-11-24 BC", "1969-12-31 23:59:59.999999")]


def integers(bits: int) -> list[str]:
    edges = {0, 2, 64, 1024, 36**3, 36**6, 10**9, 10**18, 2**15, 2**31, 2**53, 2**62, 2**63}
    return [f"'{number}'" for number in sorted(
        {sign * edge + step for edge in edges for sign in (1, -1) for step in (-1, 0)})
        if -2**(bits - 1) <= number < 2**(bits - 1)]


ANYTHING = [
    "NULL::int", "1", "1.5", "'NaN'::float8", "'infinity'::date", "'-infinity'::timestamp", "true",
    "'a'::text", f"repeat('é', {HUGE})", "'{{1},{NULL}}'::int[]", "ROW()", "ROW(1, NULL)",
    "''::bytea", "idgen_make(1, 0, 'a')", "point(0, 0)", "'5874897-12-31'::date",
    *(f"NULL::{name}" for name in "keyed parted part parent guarded mistyped bare temporary abroad"
      " viewed unfilled composite closed pg_class plain[] record".split())]

# NULL goes without saying.
ODD = {
    "text": TEXTS, "bpchar": TEXTS, "cstring": [f"textout({text})" for text in TEXTS],
    "name": [*TEXTS, *words("id no day kind ctid tableoid ........pg.dropped.1........ plain")],
    "smallint": integers(16), "integer": integers(32), "bigint": integers(64),
    "numeric": [*integers(128), *words("NaN infinity -infinity 0.5 1e-1000 1e1000")],
    "boolean": ["true", "false"], '"char"': quoted("", "t", "é"),
    "uuid": [*UUIDS, *quoted("0" * 32, "f" * 32, "f" * 12 + "7fffb" + "f" * 15)],
    "idgen": words("#####0#####0##0 zzzzzzzzzzzzzzz"),
    "bytea": [f"repeat('a', {size})::bytea" for size in (0, 1, 10, 15, 16, 33, HUGE)],
    "jsonb": words('null 1 "a" [] [[null]] {"a":{"b":1e999}}'),
    "bit varying": ["''", "'1'", f"repeat('1', {HUGE})"],
    "date": [*DATES, "'5874897-12-31'"], "timestamp without time zone": DATES,
    "timestamp with time zone": DATES, "interval": quoted("0", "-178000000 years", "1 microsecond"),
    "int8multirange": quoted("{}", "{(,)}", "{[-5,0],[9,9223372036854775807)}"),
    "regclass": RELATIONS, "oid": [f"{relation}::regclass" for relation in RELATIONS],
    "regrole": [*NO_OBJECTS, *words("postgres pg_monitor pg_database_owner"),
                *quoted('"o\'d ""d"')],
    "regtype": [*NO_OBJECTS, *words("void record int[] composite idgen")],
    "regnamespace": [*NO_OBJECTS, "'pg_toast'"], "regcollation": NO_OBJECTS,
    "regprocedure": [*NO_OBJECTS, "'now()'"], "aclitem": ["makeaclitem(1, 1, 'USAGE', true)"],
    "anyelement": ANYTHING, "anycompatible": ANYTHING, '"any"': ANYTHING,
    "internal": [], "pg_ddl_command": [], "idgen_catalog.caller": [],
}

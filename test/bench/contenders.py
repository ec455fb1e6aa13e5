"""The generators that are compared."""

from dataclasses import dataclass

PEER_EXTENSIONS = ("snowflake", "pg_uuidv7", "permuteseq", "pg_hashids")

# pg_backend_pid only returns a variable, which makes it an empty C function that every server has.
SETUP = """
    CREATE FUNCTION empty() RETURNS integer LANGUAGE internal VOLATILE AS 'pg_backend_pid';
    CREATE SEQUENCE plain;
    CREATE SEQUENCE cached CACHE 1000;
    CREATE SEQUENCE counter;
    CREATE SEQUENCE orders;
    CREATE SEQUENCE flakes;
    SELECT idgen_create_key('public');
"""


@dataclass(frozen=True)
class Contender:
    label: str
    expression: str  # may use the row number, n
    column_type: str = "bigint"
    needs: str | None = None  # a function that not every server has


EMPTY = Contender("empty C function", "empty()")
EMPTY_ID = Contender("empty C function, 10 new bytes", "empty_id()", needs="empty_id()")

NEXT = Contender("`idgen_next`", "idgen_next('cls')", "idgen")
NEXT_AS_CHAR = Contender("`idgen_next` in `char(15)`", NEXT.expression, "char(15)")
INCR = Contender("`idgen_incr`", "idgen_incr('counter')")
SEGMENT = Contender("`idgen_segment` of 1", "idgen_segment('counter', 1)")
NEXTVAL = Contender("`nextval`", "nextval('plain')")
CACHED = Contender("`nextval`, `CACHE 1000`", "nextval('cached')")

SNOWFLAKE = Contender("`idgen_snowflake`", "idgen_snowflake()")
PGEDGE = Contender("pgEdge `snowflake.nextval`", "snowflake.nextval('flakes')",
                   needs="snowflake.nextval(regclass)")

UUID4 = Contender("`idgen_uuid4`", "idgen_uuid4()", "uuid")
UUID7 = Contender("`idgen_uuid7`", "idgen_uuid7()", "uuid")
RANDOM_UUID = Contender("`gen_random_uuid`", "gen_random_uuid()", "uuid")
BUILT_IN_UUID7 = Contender("`uuidv7` of PostgreSQL 18", "uuidv7()", "uuid", "uuidv7()")
PG_UUIDV7 = Contender("pg_uuidv7", "uuid_generate_v7()", "uuid", "uuid_generate_v7()")

FORMAT = "'TT-{YYYYMMDD}{000000000}'"
SERIAL = Contender("`idgen_serial`", f"idgen_serial('orders', {FORMAT})")
TO_CHAR = Contender("`to_char` with `lpad(nextval)`",
                    "'TT-' || to_char(now(), 'YYYYMMDD') || lpad(nextval('plain')::text, 9, '0')")

# A stable function runs for each row even on a constant, and making an id is no cost of the mask.
MASK = Contender("`idgen_mask`", "idgen_mask('####k3#9x41zcls'::idgen, 'public')")
MASK_BIGINT = Contender("`idgen_mask_bigint`", "idgen_mask_bigint(n, 'public')")
MASK_CODE = Contender("`idgen_mask_code`", "idgen_mask_code(n, 'public')")
HASHIDS = Contender("pg_hashids", "id_encode(n, 'salt')", needs="id_encode(bigint, text)")
PERMUTESEQ = Contender("permuteseq", "range_encrypt_element(n, 0, 9223372036854775807, 123456789)",
                       needs="range_encrypt_element(bigint, bigint, bigint, bigint)")

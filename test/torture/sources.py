"""What the clients draw from."""

from dataclasses import dataclass
from enum import Enum, auto

from psycopg import sql

from . import numbered

SLOW_SEQUENCES = 200
COUNTERS_PER_SESSION = 36**6
CONTROL = "nextval"
# The number of the portable edition's database.
NODE = 3

SCHEMA = f"""
    CREATE SEQUENCE counter;
    CREATE SEQUENCE hourly;
    CREATE SEQUENCE control;
    CREATE TABLE invoice (series text, number bigint);
    CREATE TABLE scanned WITH (parallel_workers = 2) AS SELECT generate_series(1, 3000) n;
    {numbered.SCHEMA};
    CREATE TABLE imported (
        id idgen DEFAULT idgen_next('cls'), counted bigint DEFAULT idgen_incr('counter'),
        flake bigint DEFAULT idgen_snowflake('js53'), stray boolean);
    DO $$ BEGIN
        FOR n IN 1..{SLOW_SEQUENCES} LOOP
            EXECUTE format('CREATE SEQUENCE %I START %s INCREMENT {SLOW_SEQUENCES}',
                           'slow_' || n, n);
            -- Or RAISE_ALL_SEQUENCES would send them all to the same value.
            PERFORM nextval('slow_' || n);
        END LOOP;
    END $$"""

# What people run after they have moved a database by logical replication.
RAISE_ALL_SEQUENCES = """
    SELECT setval(format('%I.%I', schemaname, sequencename), coalesce(last_value,1)+1000000)
    FROM pg_sequences"""

IMPORT = """
    INSERT INTO imported VALUES
        (idgen_make(idgen_session(idgen_next('cls')) + 500, 0, 'cls'),
         idgen_incr('counter') + 10000000,
         idgen_snowflake_min(clock_timestamp() + '1 h', 'js53'), false),
        ('zzzzzy000000cls', NULL, idgen_snowflake_min('2100-01-01', 'js53'), true)"""
SKIP_AHEAD = """
    SELECT idgen_advance(idgen_session(idgen_next('cls')) + 500),
           idgen_snowflake_advance(idgen_snowflake_min(clock_timestamp() + '1 h', 'js53'),
                                   'js53')"""
# In the portable edition, leaves the server's session a few counters.
NEARLY_END_SESSION = f"""
    SELECT idgen_catalog.lock_sessions();
    SELECT setval('idgen_catalog.cursor', drawn - drawn % 4000000000 + {COUNTERS_PER_SESSION - 99})
    FROM idgen_catalog.last_drawn() drawn WHERE drawn % 4000000000 < 2000000000"""
IS_PAST_THE_IMPORT = """
    SELECT bool_and(CASE WHEN stray
        THEN idgen_next('cls') < id AND idgen_snowflake('js53') < flake
        ELSE idgen_next('cls') > id AND idgen_snowflake('js53') > flake
             AND idgen_incr('counter') > counted END) FROM imported"""


class Order(Enum):
    ALWAYS = auto()
    UNTIL_RESTART = auto()
    NONE = auto()


@dataclass(frozen=True)
class Source:
    space: str  # sources of one space must not repeat each other
    rows: str  # a query for %(count)s values
    largest_batch: int
    largest_portable_batch: int
    order: Order = Order.ALWAYS
    to_bytes: str = "int8send(value)"
    dtype: str = ">i8"

    @property
    def query(self) -> sql.Composed:
        """One binary string for a batch, because Python cannot afford an object for each value."""
        return sql.SQL("SELECT string_agg({}, '') FROM ({} OFFSET 0) drawn (value)").format(
            sql.SQL(self.to_bytes), sql.SQL(self.rows))


def _calls(call: str) -> str:
    return f"SELECT {call} FROM generate_series(1, %(count)s)"


def _above_a_parallel_scan(call: str) -> str:
    return f"SELECT {call} FROM scanned WHERE n <= %(count)s"


HIGH_LOW = "idgen_next, idgen_lease"
COUNTER = "idgen_incr, idgen_segment"
_ORDINAL = f"int8send(idgen_session(value) * {COUNTERS_PER_SESSION} + idgen_counter(value))"

# The slower a generator is, the smaller its batches are.
SOURCES = [
    Source(HIGH_LOW, _calls("idgen_next('cls')"), 30_000, 30_000, to_bytes=_ORDINAL),
    Source(HIGH_LOW, _above_a_parallel_scan("idgen_next('cls')"), 3000, 3000, to_bytes=_ORDINAL),
    Source(COUNTER, _calls("idgen_incr('counter')"), 30_000, 3000),
    Source(COUNTER, "SELECT generate_series(first, last) FROM idgen_segment('counter', %(count)s)",
           1000, 1000),
    # Each is drawn so seldom that its blocks stay tiny and nearly every value is a reservation.
    Source("idgen_incr, slow", _calls(
        f"idgen_incr(('slow_' || ceil((1 - random()) * {SLOW_SEQUENCES}))::regclass)"), 3, 3,
        Order.NONE),
    Source("idgen_serial", _calls("idgen_serial('hourly', '{YYYYMMDDHH24}{000000000}')::bigint"),
           3000, 100),
    Source("idgen_snowflake", _calls("idgen_snowflake()"), 3000, 300),
    Source("idgen_snowflake", _above_a_parallel_scan("idgen_snowflake()"), 3000, 300),
    Source("idgen_snowflake, js53", _calls("idgen_snowflake('js53')"), 300, 100),
    Source("idgen_uuid7", _calls("idgen_uuid7()"), 1000, 300, Order.UNTIL_RESTART,
           "uuid_send(value)", "S16"),
    Source("idgen_uuid4", _calls("idgen_uuid4()"), 1000, 1000, Order.NONE,
           "uuid_send(value)", "S16"),
    Source(CONTROL, _calls("nextval('control')"), 10_000, 1000),
]

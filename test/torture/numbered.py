"""Every way of writing to one table whose rows are numbered."""

import random
from contextlib import suppress

from psycopg import IntegrityError, errors

from harness import Connection

TENANTS = "ab"
WRITERS = 8

# A row can bring another along, whose key is lower by this.
_FEE = 10 ** 12

SCHEMA = f"""
    CREATE TABLE bill (key bigint, tenant text, day date, is_draft boolean, no text,
                       shelf int DEFAULT 0, PRIMARY KEY (tenant, key, shelf))
        PARTITION BY LIST (shelf);
    CREATE TABLE bill_open PARTITION OF bill FOR VALUES IN (0) PARTITION BY LIST (tenant);
    CREATE TABLE bill_a PARTITION OF bill_open FOR VALUES IN ('a');
    CREATE TABLE bill_rest PARTITION OF bill_open DEFAULT;
    CREATE TABLE bill_filed PARTITION OF bill DEFAULT;
    CREATE FUNCTION add_fee(b bill) RETURNS boolean LANGUAGE sql AS $$
        INSERT INTO bill VALUES (b.key - {_FEE}, b.tenant, b.day, false) ON CONFLICT DO NOTHING;
        SELECT false $$;
    CREATE FUNCTION check_filing() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN PERFORM add_fee(NEW) WHERE NEW.key % 5 = 0; RETURN NEW; END $$;
    CREATE TRIGGER "überprüfung" BEFORE INSERT ON bill_filed
        FOR EACH ROW EXECUTE FUNCTION check_filing();
    SELECT idgen_number_rows('bill', 'no', '{{FYYY}}/{{0}}{{fiscal=04}}', per => '{{tenant}}',
                             dated_by => 'day', only_when => 'NOT is_draft', in_order => true)"""

# As the series with its period, and the count.
_NUMBER = "tenant || split_part(no, '/', 1), split_part(no, '/', 2)::bigint"
STORED = f"SELECT {_NUMBER} FROM bill WHERE no IS NOT NULL"
FAULTY = """SELECT (SELECT count(*) FROM idgen_audit('bill', 'no')) + count(*)
            FROM bill WHERE no IS NULL AND NOT is_draft"""

_ROWS = """SELECT key, %(tenant)s::text AS tenant, date '2026-03-31' + (key & 1)::int AS day,
                  key %% 3 = 0 AS is_draft FROM unnest(%(keys)s::bigint[]) key"""
_STATEMENTS = [
    f"INSERT INTO bill {_ROWS}",
    f"INSERT INTO bill {_ROWS} ON CONFLICT DO NOTHING",
    f"INSERT INTO bill {_ROWS} ON CONFLICT (tenant, key, shelf) DO UPDATE SET is_draft = false",
    f"INSERT INTO bill {_ROWS} ON CONFLICT (tenant, key, shelf)"
    " DO UPDATE SET no = coalesce(EXCLUDED.no, bill.no)",
    "UPDATE bill SET is_draft = false WHERE tenant = %(tenant)s AND key = ANY (%(keys)s::bigint[])",
]
_CHOSEN = "tenant = %(tenant)s AND key = ANY (%(keys)s::bigint[]) AND shelf = 0"
# These may be refused, and are then undone.
_DOUBTFUL = [
    f"INSERT INTO bill {_ROWS} ON CONFLICT (tenant, key, shelf)"
    " DO UPDATE SET no = coalesce(EXCLUDED.no, bill.no), is_draft = add_fee(bill)",
    f"UPDATE bill SET shelf = 1, is_draft = false WHERE {_CHOSEN}",
    f"UPDATE bill SET day = day + 365 WHERE {_CHOSEN} AND no IS NOT NULL",
    f"INSERT INTO bill SELECT key + 1, tenant, day, false, ' ' || no, 2 FROM bill WHERE {_CHOSEN}"
    " AND no IS NOT NULL",
]
_MERGE = f"""
    MERGE INTO bill b USING ({_ROWS}) r ON (b.tenant, b.key, b.shelf) = (r.tenant, r.key, 0)
    WHEN MATCHED THEN UPDATE SET is_draft = false
    WHEN NOT MATCHED THEN INSERT VALUES (r.key, r.tenant, r.day, r.is_draft)"""


def write_some(link: Connection, tenant: str, chance: random.Random) -> list[int]:
    """Runs one statement. Its keys are near the highest, so that many are taken. Returns them."""
    top = link.value("SELECT coalesce(max(key), 0) FROM bill WHERE tenant = %s", [tenant])
    keys = sorted(chance.sample(range(top - 6, top + 12), chance.randint(1, 5)))
    has_merge = link.info.server_version >= 150000
    statement = chance.choice([*_STATEMENTS, *_DOUBTFUL, *[_MERGE] * has_merge, None])
    if statement in _DOUBTFUL:
        with suppress(IntegrityError, errors.TriggeredDataChangeViolation), link.transaction():
            link.execute(statement, {"tenant": tenant, "keys": keys})
        return keys + [key - _FEE for key in keys]
    if statement:
        link.execute(statement, {"tenant": tenant, "keys": keys})
    else:
        with link.cursor().copy("COPY bill (key, tenant, day, is_draft) FROM STDIN") as copy:
            for key in keys:
                copy.write_row((key, tenant, "2026-04-01", key % 3 == 0))
    return keys


def numbers_of(link: Connection, tenant: str, keys: list[int]) -> list[tuple[int, str, int]]:
    return link.rows(f"SELECT key, {_NUMBER} FROM bill WHERE tenant = %s"
                     " AND key = ANY (%s::bigint[]) AND no IS NOT NULL", [tenant, keys])

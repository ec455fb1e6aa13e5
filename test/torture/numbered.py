"""Every way of writing to one table whose rows are numbered."""

import random

from harness import Connection

TENANTS = "ab"
WRITERS = 8

SCHEMA = """
    CREATE TABLE bill (key bigint, tenant text, day date, is_draft boolean, no text,
                       PRIMARY KEY (tenant, key)) PARTITION BY LIST (tenant);
    CREATE TABLE bill_a PARTITION OF bill FOR VALUES IN ('a');
    CREATE TABLE bill_rest PARTITION OF bill DEFAULT;
    SELECT idgen_number_rows('bill', 'no', '{FYYY}/{0}{fiscal=04}', per => '{tenant}',
                             dated_by => 'day', only_when => 'NOT is_draft')"""

# As the series with its period, and the count.
_NUMBER = "tenant || split_part(no, '/', 1), split_part(no, '/', 2)::bigint"
STORED = f"SELECT {_NUMBER} FROM bill WHERE no IS NOT NULL"
FAULTY = """SELECT (SELECT count(*) FROM idgen_holes('bill', 'no')) + count(*)
            FROM bill WHERE no IS NULL AND NOT is_draft"""

_ROWS = """SELECT key, %(tenant)s::text AS tenant, date '2026-03-31' + (key %% 2)::int AS day,
                  key %% 3 = 0 AS is_draft FROM unnest(%(keys)s::bigint[]) key"""
_STATEMENTS = [
    f"INSERT INTO bill {_ROWS}",
    f"INSERT INTO bill {_ROWS} ON CONFLICT DO NOTHING",
    f"INSERT INTO bill {_ROWS} ON CONFLICT (tenant, key) DO UPDATE SET is_draft = false",
    f"INSERT INTO bill {_ROWS} ON CONFLICT (tenant, key)"
    " DO UPDATE SET no = coalesce(EXCLUDED.no, bill.no)",
    "UPDATE bill SET is_draft = false WHERE tenant = %(tenant)s AND key = ANY (%(keys)s::bigint[])",
]
_MERGE = f"""
    MERGE INTO bill b USING ({_ROWS}) r ON (b.tenant, b.key) = (r.tenant, r.key)
    WHEN MATCHED THEN UPDATE SET is_draft = false
    WHEN NOT MATCHED THEN INSERT VALUES (r.key, r.tenant, r.day, r.is_draft)"""


def write_some(link: Connection, tenant: str, chance: random.Random) -> list[int]:
    """Runs one statement. Its keys are near the highest, so that many are taken. Returns them."""
    top = link.value("SELECT coalesce(max(key), 0) FROM bill WHERE tenant = %s", [tenant])
    keys = sorted(chance.sample(range(top - 6, top + 12), chance.randint(1, 5)))
    has_merge = link.info.server_version >= 150000
    statement = chance.choice([*_STATEMENTS, *[_MERGE] * has_merge, None])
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

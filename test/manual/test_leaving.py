"""docs/guides/leaving.md, followed by a database's owner who has used idgen for a while."""

import subprocess

import pytest
from psycopg import errors

from harness import provider, provider_dumps
from harness.client_databases import for_edition
from harness.editions import OWNER
from harness.pages import ROOT, blocks, page

pytestmark = pytest.mark.both_editions

EXAMPLE = ROOT / "examples/leaving"
(COMMAND,) = (block.code for block in blocks(page("leaving.md"), "sh"))

# More than 36 squared, so that counters of one, two and three digits are compared.
ROWS = 1400
WRITE = f"""
    INSERT INTO customer SELECT FROM generate_series(1, 40);
    INSERT INTO orders (customer, related)
    SELECT ids[n % 40 + 1], ARRAY[ids[1], ids[n % 40 + 1]]
    FROM generate_series(1, {ROWS}) n, (SELECT array_agg(id ORDER BY id) FROM customer) c (ids);
    INSERT INTO visit (page) SELECT n FROM generate_series(1, 100) n;
    INSERT INTO invoice (tenant, day)
    SELECT tenant, day FROM unnest(ARRAY['acme', 'a/b\\c d']) tenant, generate_series(1, 5),
                            unnest('{{2025-12-31,2026-01-01}}'::date[]) day"""
# An application has made ids of its own.
LEASE = """INSERT INTO visit SELECT idgen_make(session, n, 'vis'), 'leased'
           FROM idgen_lease(), generate_series(0, 200) n"""

CONTENTS = [
    "SELECT id::text, token FROM customer c ORDER BY c.id",
    "SELECT id::text, customer::text, related::text, ticket, flake, no FROM orders o ORDER BY o.id",
    "SELECT id::text FROM orders o ORDER BY related, customer, o.id",
    "SELECT id::text, public_id FROM order_link o ORDER BY o.id",
    "SELECT id::text, page FROM visit v ORDER BY v.id",
    "SELECT * FROM invoice ORDER BY id",
]
TABLES = "'{customer,orders,visit,visit_0,visit_1,invoice}'::regclass[]"
KEYS_AND_INDEXES = f"""
    SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint
    WHERE conrelid = ANY ({TABLES}) AND contype IN ('p', 'u', 'f') AND convalidated
    UNION ALL
    SELECT indexrelid::regclass::name, replace(pg_get_indexdef(indexrelid), '(id)::text', 'id')
    FROM pg_index WHERE indrelid = ANY ({TABLES}) AND indisvalid ORDER BY 1, 2"""
IDS = "('id', 'customer', 'related')"


def snapshot(database):
    return [database.rows(query) for query in CONTENTS] + [
        [row for row in database.rows(KEYS_AND_INDEXES) if "public_id" not in row[0]]]


@pytest.fixture
def shop(make_cluster, edition):
    database = provider.create(make_cluster(), idgen=False)
    database.execute(for_edition(edition, (EXAMPLE / "shop.sql").read_text()))
    database.execute(f"{WRITE}; {LEASE}")
    return database


def leave(database):
    environment = {**database.cluster.client_environment(database.name), "PGUSER": OWNER,
                   "PSQLRC": "/dev/null"}
    return subprocess.run(["bash", "-ec", COMMAND], cwd=EXAMPLE, env=environment, text=True,
                          capture_output=True)


def check_writes_go_on(database):
    highest = {column: database.value(f"SELECT max({column}) FROM orders")
               for column in ("id", "ticket", "flake", "no")}
    database.execute(WRITE)
    for column, old in highest.items():
        assert database.value(f"SELECT count(*) FROM orders WHERE {column} > %s", [old]) == ROWS
    assert database.rows("SELECT FROM orders WHERE public_id IS NULL") == []
    for year, numbers in database.rows("""SELECT extract(year FROM day), array_agg(no ORDER BY no)
                                          FROM invoice GROUP BY tenant, 1"""):
        assert numbers == [f"{year}-{count:04}" for count in range(1, len(numbers) + 1)]
    with pytest.raises(errors.ForeignKeyViolation):
        database.execute("DELETE FROM customer")
    with pytest.raises(errors.CheckViolation):
        database.execute("INSERT INTO customer VALUES (next_id('ord'))")


def test_keys_and_rows_stay_and_writes_go_on(shop):
    before = snapshot(shop)
    secret = shop.value("SELECT secret::text FROM idgen_catalog.key")
    next_ids = shop.rows("""SELECT idgen_make(session, n, 'a')::text
                            FROM idgen_sessions, generate_series(1, %s) n
                            WHERE state = 'frontier' ORDER BY n""", [ROWS])

    left = leave(shop)
    assert (left.returncode, left.stderr) == (0, "")
    assert secret in left.stdout
    assert snapshot(shop) == before
    # The cluster's own collation is C too, so the order above would not tell.
    assert shop.rows(f"""SELECT DISTINCT attcollation::regcollation::text FROM pg_attribute
                         WHERE attrelid = ANY ({TABLES}) AND attname IN {IDS}
                           AND atttypid <> 'uuid'::regtype""") == [('"C"',)]
    assert shop.rows("SELECT next_id('a') FROM generate_series(1, %s)", [ROWS]) == next_ids
    check_writes_go_on(shop)


def test_a_dump_restores_on_a_server_without_idgen(bare_bindir, shop, tmp_path, make_cluster):
    assert leave(shop).returncode == 0
    assert "idgen" not in shop.cluster.run("pg_dump", shop.conninfo).stdout
    elsewhere = provider.create(make_cluster(bindir=bare_bindir), idgen=False)
    provider_dumps.restore(provider_dumps.dump(shop), elsewhere)
    assert snapshot(elsewhere) == snapshot(shop)
    check_writes_go_on(elsewhere)


def test_a_column_that_was_overlooked_is_named_and_nothing_changes(shop):
    shop.execute("CREATE TABLE overlooked (id idgen)")
    before = snapshot(shop)
    left = leave(shop)
    assert left.returncode != 0 and "column id of table" in left.stderr
    assert "overlooked" in left.stderr
    assert snapshot(shop) == before
    shop.execute(WRITE)


def test_a_function_that_was_overlooked_is_named(shop):
    shop.execute("CREATE FUNCTION overlooked() RETURNS text LANGUAGE plpgsql"
                 " AS $$ BEGIN RETURN idgen_next('a'); END $$")
    assert "overlooked()" in leave(shop).stdout

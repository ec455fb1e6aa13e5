"""Each break in the changelog, met by a program of 1.1 and passed by the changelog's own step.

A case runs on 1.1 as far as its `yield`, and the rest after the update. The cases share one
database and so one update. Each has a schema of its own.
"""

import re
from dataclasses import replace

import pytest

from harness import moves
from harness.changelog import BREAKS, CORRECTED, PACKAGES, UPDATING, break_named
from harness.editions import portable_sql
from harness.releases import Site, cluster_of_1_1, restart_with_new_files

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

ROLES = ["app", "clerk", "grafana", "importer", "ops", "reporter", "table_owner", "till"]
INVOICES = """
    CREATE TABLE invoice (id integer PRIMARY KEY, tenant text DEFAULT 'acme',
                          issued_on date DEFAULT '2026-03-01', no text);
    SELECT idgen_number_rows('invoice', 'no', 'A{YYYY}/{000}', per => '{tenant}',
                             dated_by => 'issued_on');
    INSERT INTO invoice VALUES (1), (2);"""
CASES = {}


def case(entry, only=None):
    """`entry` is the beginning of a break, or another part of the changelog."""
    def add(function):
        step = break_named(entry) if isinstance(entry, str) else entry
        CASES[function.__name__] = function, step, only
        return function

    return add


def rehearse(site, statement):
    """It works, and is rolled back."""
    with site.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute(statement)


def numbers(site):
    return site.value("SELECT array_agg(no ORDER BY id) FROM invoice")


def problems(site):
    return site.value("SELECT ARRAY(SELECT problem FROM idgen_audit('invoice', 'no') ORDER BY 1)")


def call_in(hint):
    return hint[hint.index("SELECT"):]


def adoption(arguments):
    """As 1.1's manual has it for a driver."""
    return f"""DO $$ DECLARE statement text; BEGIN
        FOREACH statement IN ARRAY ARRAY(SELECT idgen_adopt_ddl({arguments})) LOOP
          EXECUTE statement;
        END LOOP; END $$"""


@case("A native database needs its update", only="native")
def a_database_that_waits_for_its_update(site, step):
    late = Site.with_1_1(site.cluster)
    late.execute(INVOICES)
    yield
    step.refuses(late, "INSERT INTO invoice VALUES (3)", hint=step.code("ALTER"))
    late.execute(step.code("ALTER") + "; INSERT INTO invoice VALUES (3)")
    assert numbers(late) == ["A2026/001", "A2026/002", "A2026/003"]


@case("Only the current version", only="native")
def migrations_that_name_a_version(site, step):
    migrations = {"CREATE EXTENSION idgen VERSION '1.1'": Site.empty(site.cluster),
                  "ALTER EXTENSION idgen UPDATE TO '1.1'": site}
    for statement, database in migrations.items():
        rehearse(database, statement)
    yield
    for statement, database in migrations.items():
        # PostgreSQL refuses these before anything of idgen's runs.
        step.refuses(database, statement, hint=None)
        database.execute(statement.replace(step.code("VERSION"), "").replace(step.code("TO"), ""))
        assert database.value("SELECT extversion FROM pg_extension WHERE extname = 'idgen'") > "1.1"


@case("The portable update replaces", only="portable")
def a_numbered_table_of_another_role(site, step):
    other = Site.with_1_1(site.cluster)
    other.execute(INVOICES + "GRANT EXECUTE ON FUNCTION idgen_gapless TO table_owner")
    superuser, owner = other.as_role("postgres"), other.as_role("table_owner")
    superuser.execute("ALTER TABLE invoice OWNER TO table_owner")
    yield
    step.refuses(other, portable_sql(), hint=step.code("GRANT"),
                 message="table public.invoice.*role table_owner")
    owner.execute("INSERT INTO invoice VALUES (3)")
    superuser.execute(step.code("GRANT"))
    other.update()
    superuser.execute("REVOKE table_owner FROM installer")
    owner.execute("INSERT INTO invoice VALUES (4)")
    assert numbers(owner) == ["A2026/001", "A2026/002", "A2026/003", "A2026/004"]


@case("A row cannot bring")
def bringing_a_wrong_number(site, step):
    taken, misdated = (f"INSERT INTO invoice (id, no) VALUES ({row})"
                       for row in ("3, 'A2026/001'", "4, 'A2025/001'"))
    site.execute(INVOICES)
    rehearse(site, f"{taken}; {misdated}")
    yield
    step.refuses(site, taken, hint="Leave the number empty")
    step.refuses(site, misdated, hint="Correct the date or the number")
    site.execute(f"{taken.replace('A2026/001', '')}; {misdated.replace('2025/001', '2026/004')}")
    assert numbers(site) == ["A2026/001", "A2026/002", "A2026/003", "A2026/004"]
    assert problems(site) == []


@case("A restore of data alone")
def restoring_an_old_duplicate(site, step):
    def restore(*options):
        dump = site.cluster.run("pg_dump", "--data-only", f"--table={site.schema}.invoice",
                                *options, site.name).stdout
        return site.cluster.run("psql", "-X1", "-v", "ON_ERROR_STOP=1", site.name, check=False,
                                stdin=f"TRUNCATE {site.schema}.invoice;\n{dump}").stderr

    site.execute(INVOICES + "INSERT INTO invoice (id, no) VALUES (3, 'A2026/001')")
    assert restore() == ""
    yield
    assert re.search(f"HINT: .*{step.code('--')}", restore())
    assert restore(step.code("--")) == ""
    site.execute("INSERT INTO invoice VALUES (4)")
    assert numbers(site) == ["A2026/001", "A2026/002", "A2026/001", "A2026/003"]


@case("A numbered row cannot move")
def moving_a_row(site, step):
    moving = [f"UPDATE invoice SET {change} WHERE id = 1"
              for change in ("tenant = 'zeta'", "issued_on = '2025-12-31'")]
    site.execute(INVOICES + "INSERT INTO invoice VALUES (3, 'zeta')")
    rehearse(site, ";".join(moving))
    yield
    for statement in moving:
        step.refuses(site, statement, hint="Set the number to NULL")
    rehearse(site, f"SELECT idgen_stop_numbering('invoice', 'no'); {moving[1]}")
    site.execute(step.code("UPDATE"))
    assert numbers(site) == ["A2026/002", "A2026/002", "A2026/001"]
    assert problems(site) == ["hole"]


@case("Numbers are read more loosely")
def labels_that_look_like_numbers(site, step):
    insert = "INSERT INTO invoice (id, no) VALUES (3, ' '), (4, 'a2026/7'), (5, NULL)"
    site.execute(INVOICES + "CREATE TABLE slip (no integer);"
                 "SELECT idgen_number_rows('slip', 'no')")
    with site.connect() as old, old.transaction(force_rollback=True):
        assert old.column(f"{insert} RETURNING no") == [" ", "a2026/7", "A2026/003"]
        assert old.value("INSERT INTO slip VALUES (0) RETURNING no") == 0
    yield
    label = step.code("'(")
    site.execute(f"{insert}, (6, {label})")
    assert numbers(site)[2:] == ["A2026/003", "a2026/7", "A2026/008", label.strip("'")]
    assert site.value("INSERT INTO slip VALUES (0) RETURNING no") == 1


@case("A trigger that fires after")
def a_late_trigger(site, step):
    site.execute("""
        CREATE TABLE invoice (id integer, state text, issued_on date, no text);
        SELECT idgen_number_rows('invoice', 'no', '{YYYY}/{0}', dated_by => 'issued_on',
                                 only_when => $$state = 'issued'$$);
        CREATE FUNCTION issue() RETURNS trigger LANGUAGE plpgsql AS
          $$ BEGIN new.state := 'issued'; new.issued_on := '2026-03-01'; RETURN new; END $$;
        CREATE TRIGGER "überprüfung" BEFORE INSERT ON invoice
          FOR EACH ROW EXECUTE FUNCTION issue()""")
    inserts = [f"INSERT INTO invoice VALUES ({row}, '2025-12-31')"
               for row in ("1, 'draft'", "2, 'issued'")]
    rehearse(site, ";".join(inserts))
    yield
    for statement in inserts:
        step.refuses(site, statement, hint="names that sort before")
    site.execute(";".join([step.code("ALTER"), *inserts]))
    assert numbers(site) == ["2026/1", "2026/2"]


@case("A numbering that has lost")
def a_dropped_column(site, step):
    drop, insert = "ALTER TABLE invoice DROP tenant CASCADE;", "INSERT INTO invoice VALUES (2)"
    site.execute("""
        CREATE TABLE invoice (id integer, tenant text, no text);
        SELECT idgen_number_rows('invoice', 'no', per => '{tenant}');
        INSERT INTO invoice VALUES (1, 'acme')""")
    rehearse(site, drop + insert)
    yield
    reported = f"SELECT FROM {step.code('idgen_check')}() WHERE object = '{site.schema}.invoice.no'"
    site.execute(drop)
    step.refuses(site, insert, hint="Call idgen_number_rows again")
    assert site.rows(reported)
    site.execute(f"{step.code('SELECT')}; {insert}")
    assert numbers(site) == ["1", "2"] and not site.rows(reported)


@case("Tables that inherit")
def adding_a_child(site, step):
    setup = "SELECT idgen_number_rows('invoice', 'no');"
    child = "CREATE TABLE {0} () INHERITS (invoice);"
    site.execute(f"CREATE TABLE invoice (id integer, no text); {setup} {child.format('old')}"
                 "INSERT INTO invoice VALUES (1); INSERT INTO old VALUES (2)")
    yield
    site.execute("INSERT INTO old VALUES (3);" + child.format("new"))
    step.refuses(site, "INSERT INTO invoice VALUES (4)", hint=step.code("idgen_number_rows"))
    site.execute(setup + "INSERT INTO invoice VALUES (4); INSERT INTO new VALUES (5)")
    assert numbers(site) == ["1", None, "2", "3", "4"]


@case("`ON CONFLICT` fails")
def a_row_that_came_without_triggers(site, step):
    def load(row):
        site.as_role("postgres").execute(f"""SET session_replication_role = replica;
            INSERT INTO invoice (id, no) VALUES ({row}, 'A2026/00{row}')""")

    upsert = "INSERT INTO invoice VALUES (5) ON CONFLICT DO NOTHING"
    site.execute(INVOICES + "CREATE UNIQUE INDEX ON invoice (no)")
    load(3)
    assert site.rows(upsert + " RETURNING no") == []
    yield
    # The update has gone on from the first such row.
    load(4)
    site.execute(call_in(step.refuses(site, upsert, hint="idgen_set_number")) + upsert)
    assert numbers(site)[2:] == ["A2026/003", "A2026/004", "A2026/005"]


@case("In the portable edition, bringing a number", only="portable")
def importing_without_the_right_to_read(site, step):
    insert = "INSERT INTO invoice (id, no) VALUES (1, 'A2026/001')"
    site.execute(INVOICES + "DELETE FROM invoice WHERE id = 1; GRANT INSERT ON invoice TO importer")
    rehearse(site.as_role("importer"), insert)
    yield
    step.refuses(site.as_role("importer"), insert, hint="a role that may read all its rows")
    site.execute(step.code("GRANT"))
    site.as_role("importer").execute(insert)
    assert numbers(site) == ["A2026/001", "A2026/002"] and problems(site) == []


@case("The native edition no longer numbers a foreign table", only="native")
def numbering_a_foreign_table(site, step):
    site.execute("CREATE TABLE invoice (id integer, no text)")
    site.as_role("postgres").execute(f"""
        CREATE EXTENSION postgres_fdw;
        CREATE SERVER home FOREIGN DATA WRAPPER postgres_fdw
          OPTIONS (host '{site.cluster.folder}', dbname '{site.name}');
        CREATE USER MAPPING FOR installer SERVER home
          OPTIONS (user 'installer', password_required 'false');
        CREATE FOREIGN TABLE remote (id integer, no text) SERVER home
          OPTIONS (table_name 'invoice');
        ALTER TABLE remote OWNER TO installer""")
    setup = "SELECT idgen_number_rows('remote', 'no')"
    site.execute(setup)
    site.execute("INSERT INTO remote VALUES (1)")
    yield
    step.refuses(site, setup, hint="on its own server")
    site.execute(f"{step.code('SELECT')}; {setup.replace('remote', 'invoice')}")
    site.execute("INSERT INTO invoice VALUES (2)")
    site.execute("INSERT INTO remote VALUES (3)")
    assert numbers(site) == ["1", "2", "3"]


@case("`only_when` refuses")
def a_condition_on_citext(site, step):
    setup = "SELECT idgen_number_rows('invoice', 'no', only_when => $${}$$)"
    old_setup = setup.format("state IS DISTINCT FROM 'draft'")
    site.execute(f"""CREATE EXTENSION citext;
        CREATE TABLE invoice (id integer, state citext, no text); {old_setup};
        INSERT INTO invoice VALUES (1, 'issued')""")
    yield
    step.refuses(site, old_setup, hint="Compare with =, <> or IN")
    site.execute(setup.format(step.code("state")))
    site.execute("INSERT INTO invoice VALUES (2, 'DRAFT'), (3, 'issued')")
    assert numbers(site) == ["1", None, "2"]


@case("`idgen_gapless_drop` refuses")
def dropping_a_series_in_use(site, step):
    drop = f"SELECT idgen_gapless_drop('{site.schema}.invoice.no/acme')"
    site.execute(INVOICES)
    rehearse(site, drop)
    yield
    step.refuses(site, drop, hint="idgen_stop_numbering")
    rehearse(site, f"DELETE FROM invoice; {drop}")
    site.execute(step.code("SELECT"))
    assert site.value(drop) and numbers(site) == ["A2026/001", "A2026/002"]


@case("`idgen_gapless_set` refuses")
def setting_a_count_without_its_format(site, step):
    call = f"SELECT idgen_gapless_set('{site.schema}.invoice.no/zeta', 41)"
    site.execute(INVOICES)
    rehearse(site, call)
    yield
    site.execute(call_in(step.refuses(site, call, hint="idgen_set_number")))
    site.execute("INSERT INTO invoice VALUES (3, 'zeta', current_date)")
    assert numbers(site)[2].endswith("/042")


@case("The native edition refuses a default", only="native")
def a_gapless_default_in_an_upsert(site, step):
    upsert = "INSERT INTO invoice VALUES (1), (2) ON CONFLICT DO NOTHING"
    site.execute("""
        CREATE TABLE invoice (id integer PRIMARY KEY, no text DEFAULT idgen_gapless('r', 'R{0}'));
        INSERT INTO invoice VALUES (1)""")
    rehearse(site, upsert)
    yield
    step.refuses(site, upsert, hint="idgen_number_rows")
    site.execute(site.value(f"""SELECT fix FROM {step.code('idgen_check')}()
                                 WHERE object = '{site.schema}.invoice.no'""") + upsert)
    assert numbers(site) == ["R1", "R2"]


@case("`at` is refused")
def a_date_that_arrives_as_midnight(site, step):
    draw = "SET TimeZone = 'Asia/Tokyo'; INSERT INTO invoice VALUES (1, idgen_gapless({}))".format
    arguments = "'dated', '{YYYY}/{0}', "
    old_draw = draw(arguments + "at => timestamptz '2026-01-01'")
    site.execute("CREATE TABLE invoice (id integer, no text)")
    rehearse(site, old_draw)
    yield
    step.refuses(site, old_draw, hint="of type date")
    site.execute(draw(arguments + step.code("at =>")))
    assert numbers(site) == ["2026/1"]


@case("`idgen_serial_set` with no zone")
def setting_a_serial_without_a_zone(site, step):
    calls = ["SELECT idgen_serial_set('order_no', 500, '{YYYY}-{0}')",
             "SELECT idgen_serial_set('daily', 500, '{YYYY}-{0}')"]
    site.execute("""CREATE SEQUENCE order_no; CREATE SEQUENCE daily;
        CREATE TABLE orders (no text DEFAULT idgen_serial('daily', '{YYYYMMDD}-{0}'))""")
    site.execute(calls[0])
    yield
    step.refuses(site, calls[0], hint="Pass the zone")
    step.refuses(site, calls[1], hint="length of period")
    site.execute(calls[0].replace("500", "600").replace(")", f", {step.code('zone =>')})"))
    site.execute(calls[1].replace("YYYY", "YYYYMMDD"))
    assert site.value("SELECT idgen_serial('order_no', '{YYYY}-{0}')").endswith("-601")
    assert site.value("INSERT INTO orders DEFAULT VALUES RETURNING no").endswith("-501")


@case("The portable edition refuses a segment", only="portable")
def a_large_segment(site, step):
    segment, app = "SELECT first FROM idgen_segment('ticket', 3000001)", site.as_role("app")
    superuser = site.as_role("postgres")
    superuser.execute("CREATE SEQUENCE ticket; GRANT USAGE ON ticket TO app")
    assert app.value(segment) == 1
    yield
    step.refuses(app, segment, hint="OWNER TO installer")
    superuser.execute(step.code("ALTER"))
    with app.connect(autocommit=False) as other:
        assert other.value("SELECT nextval('ticket')") == 3000002
        step.refuses(app, segment, hint="Try again")
    assert app.value(segment) == 3000003


@case("What cannot be undone")
def an_operator_with_execute(site, step):
    arguments = {"idgen_drop_key": "'old'", "idgen_gapless_drop": "'none'", "idgen_set_node": "0",
                 "idgen_advance": "5", "idgen_snowflake_advance": "1", "idgen_catch_up": "'item'"}
    assert {span for span in step.spans if span.startswith("idgen_")} == set(arguments)
    if not site.is_native:
        del arguments["idgen_catch_up"]  # 1.1 lacked it there
    calls = [f"SELECT {name}({given})" for name, given in arguments.items()]
    ops = site.as_role("ops")
    site.execute(f"""CREATE TABLE item (id idgen DEFAULT idgen_next('cls'));
        SELECT idgen_create_key('old');
        GRANT SELECT ON item TO ops; GRANT EXECUTE ON FUNCTION {", ".join(arguments)} TO ops""")
    rehearse(ops, ";".join(calls))
    yield
    for call in calls:
        step.refuses(ops, call, hint="idgen_grant('ops'::regrole, 'admin'")
    site.execute(f"""CREATE FUNCTION advance() RETURNS bigint {step.code("SECURITY")}
                     RETURN idgen_advance(5)""")
    ops.execute("SELECT advance()")
    site.execute(step.code("SELECT"))
    ops.execute(";".join(calls))


@case("idgen's views")
def a_dashboard_with_select(site, step):
    queries = ["TABLE idgen_gapless_series", "TABLE counts"]
    grafana = site.as_role("grafana")
    site.execute(INVOICES + """CREATE VIEW counts AS TABLE idgen_gapless_series;
                               GRANT SELECT ON counts, idgen_gapless_series TO grafana""")
    if site.is_native:
        site.execute("GRANT EXECUTE ON FUNCTION idgen_check TO grafana")
        queries.append("SELECT idgen_check()")
    grafana.execute(";".join(queries))
    yield
    for query in queries:
        step.refuses(grafana, query, hint="idgen_grant('grafana'::regrole, 'monitor'")
    site.execute(step.code("SELECT"))
    grafana.execute(";".join(queries))
    assert grafana.value(f"SELECT last FROM counts WHERE series ~ '^{site.schema}'") == 2


@case("Some functions have other arguments")
def grants_that_spell_the_arguments(site, step):
    names = [span for span in step.spans if span.startswith("idgen_")]
    signatures = dict(site.rows("""
        SELECT proname, oid::regprocedure::text FROM pg_proc
         WHERE pronamespace = 'public'::regnamespace AND proname LIKE 'idgen%'"""))
    yield
    changed = {name for name, signature in signatures.items()
               if not site.value("SELECT to_regprocedure(%s)", [signature])}
    assert changed == set(names[:2] if site.is_native else names)
    grant = step.code("GRANT EXECUTE")
    for name in changed:
        # The error is PostgreSQL's own.
        step.refuses(site, grant.replace("idgen_adopt_ddl", signatures[name]), hint=None)
        rehearse(site, grant.replace("idgen_adopt_ddl", name))


@case("In the portable edition, a new grant", only="portable")
def opening_a_function_to_all(site, step):
    grant, till = "GRANT EXECUTE ON FUNCTION {} TO PUBLIC".format, site.as_role("till")
    site.execute(grant("idgen_current_node"))
    yield
    till.execute("SELECT idgen_current_node()")
    site.execute(grant("idgen_gapless"))
    step.refuses(till, "SELECT idgen_gapless('till')", hint="idgen_grant('till'")
    site.execute(step.code("GRANT REFERENCES"))
    assert till.value("SELECT idgen_gapless('till')") == "1"


@case("The portable update takes away", only="portable")
def rights_that_came_with_a_restore(site, step):
    source, copy = Site.with_1_1(site.cluster), Site.empty(site.cluster)
    copy.execute("ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO app")
    site.cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", copy.conninfo,
                     stdin=site.cluster.run("pg_dump", source.name).stdout)
    draw, app = "SELECT idgen_gapless('receipt')", copy.as_role("app")
    assert app.value(draw) == "1"
    yield
    copy.update()
    step.refuses(app, draw, hint="idgen_grant('app'::regrole, 'application'")
    copy.execute(step.code("SELECT"))
    assert app.value(draw) == "2"


@case("`idgen_adopt_ddl` refuses a key")
def adopting_a_key_that_the_application_draws(site, step):
    insert = "INSERT INTO item VALUES (nextval('item_seq'))"
    site.execute(f"CREATE SEQUENCE item_seq; CREATE TABLE item (id bigint PRIMARY KEY); {insert}")
    rehearse(site, adoption("'item'"))
    yield
    step.refuses(site, adoption("'item'"), hint=step.code("seq => '-"))
    rehearse(site, adoption("'item', " + step.code("seq => '-")))
    site.execute(adoption("'item', " + step.code("seq => 'item")))
    site.execute(f"INSERT INTO item DEFAULT VALUES; {insert}")
    assert site.value("SELECT count(*) FROM item") == 3


@case("Adoption refuses code")
def adopting_under_code_that_needs_the_integer(site, step):
    adopt = adoption("'item', 'high-low', 'cls'")
    site.execute("""
        CREATE TABLE item (id serial PRIMARY KEY); INSERT INTO item DEFAULT VALUES;
        CREATE FUNCTION note(id integer) RETURNS integer RETURN id;
        CREATE FUNCTION noting() RETURNS trigger LANGUAGE plpgsql AS
          $$ BEGIN PERFORM note(new.id); RETURN new; END $$""")
    obstacles = {
        "CREATE TRIGGER noting AFTER INSERT ON item FOR EACH ROW EXECUTE FUNCTION noting()":
            "drop the trigger",
        "CREATE VIEW first AS SELECT FROM item WHERE id::text = '1'": "Drop it",
        "CREATE TABLE line (item integer DEFAULT currval('item_id_seq'))": "RETURNING"}
    rehearse(site, ";".join([*obstacles, adopt]))
    yield
    for obstacle, hint in obstacles.items():
        step.refuses(site, f"{obstacle}; {adopt}", hint=hint)
    site.execute(f"{adopt}; INSERT INTO item DEFAULT VALUES")
    assert site.value("SELECT min(id)::text FROM item") == "#####0#####1cls"


@case("Adoption refuses a view")
def adopting_under_a_view_with_anothers_grants(site, step):
    view, adopt = "CREATE VIEW items AS TABLE item;", adoption("'item', 'snowflake'")
    site.execute(f"""CREATE TABLE item (id serial PRIMARY KEY); INSERT INTO item DEFAULT VALUES;
                     {view} GRANT SELECT ON items TO reporter WITH GRANT OPTION""")
    site.as_role("reporter").execute("GRANT SELECT ON items TO clerk")
    rehearse(site, adopt)
    yield
    step.refuses(site, adopt, hint="as a member of role reporter")
    site.execute(f"DROP VIEW items; {adopt}; {view} INSERT INTO item DEFAULT VALUES")
    assert site.rows("SELECT id > 2 ^ 32 FROM items ORDER BY id") == [(False,), (True,)]


@case("`idgen_create_shards` refuses", only="native")
def a_table_named_like_a_shard(site, step):
    create = "SELECT idgen_create_shards('product', 4)"
    site.execute("""
        CREATE TABLE product (id bigint) PARTITION BY HASH (id idgen_int8_modulo_ops);
        CREATE TABLE product_01 AS SELECT 1::bigint AS id""")
    rehearse(site, create)
    yield
    step.refuses(site, create, hint="rename that table")
    site.execute(f"{step.code('ALTER')}; {create}; INSERT INTO product TABLE old_product_01")
    assert site.rows("TABLE product_1") == [(1,)]


@case("`idgen-move` refuses a source")
def moving_before_the_update(site, step):
    source, target = Site.with_1_1(site.cluster), Site.empty(site.cluster)
    source.execute(INVOICES)
    yield
    advice = UPDATING.code("ALTER") if site.is_native else "scripts/portable"
    assert advice in moves.refusal(source, target, "--edition=portable")
    source.update()
    moves.move(source, target, "--edition=portable")
    target.execute("INSERT INTO invoice VALUES (3)")
    assert numbers(target) == ["A2026/001", "A2026/002", "A2026/003"]


@case("On the way to the portable edition", only="native")
def moving_text_that_stands_for_an_id(site, step):
    views = """CREATE OR REPLACE VIEW found AS SELECT id FROM t WHERE id IN (SELECT url{} FROM t);
               CREATE OR REPLACE VIEW listed AS SELECT {}"""
    source, target = Site.with_1_1(site.cluster), Site.empty(site.cluster)
    source.execute("CREATE TABLE t AS SELECT id, idgen_url(id) AS url FROM idgen_next('cls') id;"
                   + views.format("", "unnest(ARRAY[url])::idgen AS id FROM t"))
    yield
    source.update()
    cast, printed = step.code("::"), moves.refusal(source, target)
    assert f"Cast that text with {cast}" in printed and "LATERAL FROM" in printed, printed
    source.execute(views.format(cast, f"u{cast} AS id FROM t, unnest(ARRAY[url]) u"))
    moves.move(source, target)
    assert target.rows("TABLE found UNION ALL TABLE listed") == 2 * [("#####1#####0cls",)]


@case(CORRECTED)
def mending_what_1_1_stored(site, step):
    def findings():
        audit = UPDATING.code("SELECT * FROM idgen_numbered")
        return damaged.value(f"SELECT ARRAY(SELECT problem FROM ({audit}) audit ORDER BY 1)")

    damaged = Site.with_1_1(site.cluster)
    setup = """
        SELECT idgen_number_rows('invoice', 'no', only_when => 'paid');
        SELECT idgen_number_rows('slip', 'no', only_when => 'CASE WHEN paid THEN true END');"""
    damaged.execute(f"""
        CREATE TABLE invoice (id integer, paid boolean, no text); CREATE TABLE slip (LIKE invoice);
        {setup}
        CREATE FUNCTION pay() RETURNS trigger LANGUAGE plpgsql AS
          $$ BEGIN new.paid := true; RETURN new; END $$;
        CREATE TRIGGER "überprüfung" BEFORE INSERT ON invoice FOR EACH ROW EXECUTE FUNCTION pay();
        INSERT INTO invoice VALUES (1, true, NULL), (2, true, '1'), (3, false, NULL)""")
    yield
    damaged.update()
    damaged.execute(UPDATING.code("SELECT * FROM idgen_check"))
    assert findings() == ["duplicate", "unnumbered"]
    damaged.execute(f"""SELECT idgen_stop_numbering('invoice', 'no');
        UPDATE invoice SET no = NULL WHERE id = 2; {setup} {step.code("UPDATE invoice")}""")
    assert findings() == [] and sorted(numbers(damaged)) == ["1", "2", "3"]
    assert damaged.rows("INSERT INTO slip VALUES (1, false), (2, true) RETURNING no") == [
        (None,), ("1",)]


def all_rows(site):
    with site.as_role("postgres").connect() as connection:
        return {table: sorted(connection.column(f"SELECT t::text FROM {table} t"))
                for table in connection.column("""
                    SELECT schemaname || '.' || tablename FROM pg_tables
                     WHERE schemaname = ANY (%s)""", [list(CASES)])}


@pytest.fixture(scope="module")
def updated(bindir, edition):
    """The database, and the rest of each case that is for this edition."""
    with cluster_of_1_1(bindir, edition) as cluster:
        cluster.admin.execute(";".join(f"CREATE ROLE {role} LOGIN" for role in ROLES))
        site, rests = Site.with_1_1(cluster), {}
        for name, (function, step, only) in CASES.items():
            if only in (None, edition):
                site.execute(f"CREATE SCHEMA {name}; GRANT USAGE ON SCHEMA {name} TO PUBLIC")
                rests[name] = function(replace(site, schema=name), step)
                try:
                    next(rests[name])
                except Exception as failure:
                    rests[name] = failure  # for that case alone to report
        before = all_rows(site)
        restart_with_new_files(cluster, bindir)
        site.update()
        assert all_rows(site) == before
        yield site, rests


def test_every_break_has_a_case():
    steps = [step for _, step, _ in CASES.values()]
    assert [words for words, step in BREAKS.items()
            if step.group != PACKAGES and step not in steps] == []


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", [name for name, (*_, only) in CASES.items()
                                      if only in (None, metafunc.config.getoption("edition"))])


def test_the_step_passes_the_break(updated, name):
    _, rests = updated
    if isinstance(rests[name], Exception):
        raise rests[name]
    assert list(rests[name]) == []
    assert CASES[name][1].unseen_sqlstates() == set()

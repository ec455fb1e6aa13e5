"""Definitions that the two editions would read differently."""

import re

import pytest
from psycopg import errors

from harness import frozen
from harness.editions import portable_sql
from harness.moves import create, moved, refusal

CUSTOMERS = """
    CREATE TABLE c (id idgen('cus') PRIMARY KEY, ref text, short varchar(20), refs text[]);
    INSERT INTO c VALUES ('000001000000cus', '000001000000cus', '000001000000CUS',
                          '{000001000000cus,NULL}'), ('000001000001cus', NULL, NULL, NULL);"""


def test_a_cast_goes_on_reading_any_spelling(cluster):
    native = create(cluster, "native")
    native.execute(CUSTOMERS + """
        CREATE VIEW joined AS SELECT c.id FROM c JOIN c o ON o.id = c.ref AND o.id = c.short;
        CREATE VIEW grouped AS SELECT idgen_session(ref), ref::idgen, count(*) FROM c
          GROUP BY 1, 2 ORDER BY 1;
        CREATE INDEX ON c ((ref::idgen));
        ALTER TABLE c ADD CHECK (ref::idgen = id)""")
    portable = moved(native)
    back = moved(portable)
    for view in ("joined", "grouped"):
        assert portable.rows(f"TABLE {view}") == native.rows(f"TABLE {view}") != []
    with pytest.raises(errors.CheckViolation):
        portable.execute("INSERT INTO c VALUES (idgen_next('cus'), 'no id')")
    assert back.schema_dump() == native.schema_dump()


def test_so_does_a_cast_to_an_array_or_a_domain(cluster):
    native = create(cluster, "native")
    native.execute(CUSTOMERS + """
        CREATE DOMAIN "A person" AS idgen; CREATE DOMAIN people AS idgen[];
        CREATE VIEW v AS SELECT id = ANY (refs::idgen[]), refs::idgen('cus')[]::text AS list,
                                ref::"A person"::text, refs::people::text FROM c ORDER BY id""")
    portable = moved(native)
    assert moved(portable).rows("TABLE v") == portable.rows("TABLE v") == native.rows("TABLE v")


def test_a_domain_over_ids_is_compared_as_it_is(cluster):
    native = create(cluster, "native")
    native.execute("""
        CREATE DOMAIN person AS idgen; CREATE TABLE t (id idgen PRIMARY KEY, who person UNIQUE);
        CREATE VIEW v AS SELECT a.id, b.who FROM t a JOIN t b ON a.id = b.who""")
    portable = moved(native)
    assert "idgen_try" not in portable.value("SELECT pg_get_viewdef('v')")
    assert moved(portable).schema_dump() == native.schema_dump()


def test_what_cannot_be_rewritten_is_refused_at_the_start(cluster):
    def reading(cast):
        native = create(cluster, "native")
        native.execute(CUSTOMERS + f"""
            CREATE VIEW listed AS SELECT id FROM c WHERE id IN (SELECT ref{cast} FROM c);
            CREATE FUNCTION knows(who idgen) RETURNS boolean
              RETURN who IN (SELECT ref{cast} FROM c);
            CREATE POLICY own ON c USING (id IN (SELECT ref{cast} FROM c));
            ALTER TABLE c ADD same idgen GENERATED ALWAYS AS (ref{cast}) STORED;
            CREATE VIEW spread AS SELECT {"r::idgen FROM c, unnest(refs) r" if cast else
                                          "unnest(refs)::idgen FROM c"}""")
        return native

    printed = refusal(reading(""), create(cluster))
    assert "- view spread in schema public" in printed and "Copying" not in printed
    assert printed.count("Cast that text with ::idgen") == 4
    native = reading("::idgen")
    query = "SELECT *, knows(id), (SELECT min(same) FROM c) FROM listed, spread ORDER BY r"
    assert moved(native).rows(query) == native.rows(query) != []


def test_a_recursive_view_goes_there_and_back(cluster):
    native = create(cluster, "native")
    native.execute(CUSTOMERS + """
        CREATE VIEW rec AS WITH RECURSIVE r (id, n) AS (
          SELECT id::idgen, 1 FROM c
          UNION ALL SELECT idgen_make(1, n, 'cus'), n + 1 FROM r WHERE n < 3) TABLE r""")
    portable = moved(native)
    back = moved(portable)
    query = "TABLE rec ORDER BY 1, 2"
    assert back.rows(query) == portable.rows(query) == native.rows(query)
    assert back.schema_dump() == native.schema_dump()


@pytest.mark.parametrize("kind", ["native", "portable"])
def test_a_condition_on_the_whole_row(cluster, kind):
    source = create(cluster, kind)
    source.execute("""
        CREATE TABLE t (state text, no text);
        CREATE FUNCTION ready(t) RETURNS bool LANGUAGE sql AS $$ SELECT $1.state = 'issued' $$;
        SELECT idgen_number_rows('t', 'no', only_when => 'ready(t)');
        INSERT INTO t VALUES ('issued'), ('draft')""")
    assert moved(source).rows("INSERT INTO t VALUES ('draft'), ('issued') RETURNING no") == [
        (None,), ("2",)]


CALLS = """
    SELECT idgen_create_key('k');
    CREATE TABLE t (id idgen, ref varchar, class text);
    INSERT INTO t VALUES ('#####1#####0cls', '000001000000cls', 'cls');
    CREATE INDEX ON t (idgen_try(ref));
    CREATE VIEW v AS SELECT idgen_try(ref), idgen_try(id::text) AS again, idgen_make(1, 2, class),
      idgen_make(1, 2, 'a') AS fixed, idgen_unmask(idgen_mask(id, 'k'), 'k') FROM t;
    GRANT EXECUTE ON FUNCTION idgen_unmask TO app"""


@pytest.mark.parametrize("kind", ["native", "portable"])
@pytest.mark.parametrize("is_updated", [False, True])
def test_calls_that_name_the_portable_catalog_become_plain_ones(cluster, kind, is_updated):
    source = create(cluster)
    source.execute("CREATE EXTENSION pgcrypto")
    source.execute(frozen.portable_script("1.1").read_text() if is_updated else portable_sql())
    source.execute(CALLS)
    source.execute(portable_sql())
    definitions = "SELECT pg_get_viewdef('v') || pg_get_indexdef('t_idgen_try_idx'::regclass)"
    assert ("idgen_catalog.idgen_" if is_updated else "c_text") in source.value(definitions)

    target = moved(source, "--edition", kind)
    assert target.rows("TABLE v") == source.rows("TABLE v")
    assert set(re.findall(r"idgen_catalog\.(\w+)", target.value(definitions))) == (
        {"c_text"} if kind == "portable" else set())
    with target.as_superuser.connect(user="app") as app:
        masked = target.value("SELECT idgen_mask(id, 'k') FROM t")
        assert app.value("SELECT idgen_unmask(%s, 'k')", [masked]) == "#####1#####0cls"


def test_keys_for_the_web_go_there_and_back(cluster):
    native = create(cluster, "native")
    native.execute("""
        CREATE EXTENSION pgcrypto; SELECT idgen_create_key('k');
        CREATE TABLE c (id text COLLATE "C" PRIMARY KEY DEFAULT idgen_url(idgen_next('cus')),
                        typeid text DEFAULT idgen_typeid('cus'), ulid text DEFAULT idgen_ulid(),
                        nanoid text DEFAULT idgen_nanoid(8, 'abc'));
        CREATE TABLE o (id varchar(15) PRIMARY KEY DEFAULT idgen_url(idgen_next('ord')),
                        customer text COLLATE "C" REFERENCES c);
        CREATE INDEX ON c (idgen_from_typeid(typeid), idgen_ulid_time(ulid));
        CREATE VIEW v AS SELECT tbl::text, data, idgen_session(id),
                                idgen_mask_uuid(idgen_from_ulid(ulid), 'k') FROM c, idgen_find(id);
        CREATE VIEW feed AS SELECT id FROM idgen_rows_after(NULL::o, NULL);
        INSERT INTO c DEFAULT VALUES; INSERT INTO o (customer) SELECT id FROM c""")
    portable = moved(native)
    back = moved(portable)
    assert back.schema_dump() == native.schema_dump()
    for each in portable, back:
        assert each.rows("TABLE v") == native.rows("TABLE v") != []
        assert each.rows("SELECT class, tbl::text FROM idgen_classes() ORDER BY 1") == [
            ("cus", "c"), ("ord", "o")]
        each.execute("INSERT INTO o DEFAULT VALUES")
        assert each.rows("TABLE feed") == [("000001000001ord",), ("000002000000ord",)]
        assert each.rows("SELECT FROM idgen_check()") == []

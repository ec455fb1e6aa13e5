"""What numbering lets each role see and move, in both editions."""

import pytest
from psycopg import errors

from harness import Cluster

pytestmark = pytest.mark.both_editions

TENANTS = """
    CREATE TABLE inv (tenant name DEFAULT current_user, no text);
    ALTER TABLE inv ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE POLICY own ON inv USING (tenant = current_user);
    GRANT ALL ON inv TO ann, bob;
    SELECT idgen_number_rows('inv', 'no', per => '{tenant}')"""
ME = "idgen_catalog.me()"


@pytest.fixture(scope="module")
def cluster(bindir, edition):
    with Cluster(bindir, edition=edition) as cluster:
        cluster.start()
        for role in ("boss", "ann", "bob"):
            cluster.admin.execute(f"CREATE ROLE {role} LOGIN")
        yield cluster


@pytest.fixture
def roles(cluster):
    database = cluster.create_database()
    with database.connect(user="postgres") as superuser, database.connect(user="boss") as boss, \
            database.connect(user="ann") as ann, database.connect(user="bob") as bob:
        superuser.execute("GRANT ALL ON SCHEMA public TO boss, ann;"
                          "GRANT EXECUTE ON FUNCTION idgen_gapless TO boss")
        boss.execute(TENANTS)
        bob.execute("INSERT INTO inv SELECT FROM generate_series(1, 3)")
        yield boss, ann, bob


@pytest.mark.parametrize("call", [
    "idgen_audit('inv', 'no')", "idgen_audit('inv', 'no', '{bob}')", "idgen_holes('inv', 'no')",
    "idgen_set_number('inv', 'no', 9, '{bob}')", "idgen_stop_numbering('inv', 'no')",
    f"idgen_catalog.counts_of({ME}, 'public.inv.no', 1)",
    f"idgen_catalog.counts_of({ME}, 'public.inv.no/bob', 0)",
    "idgen_catalog.counts_of(NULL, 'public.inv.no', 1)",
    f"idgen_catalog.kept_length({ME}, 'public.inv.no/bob', 0)",
    f"idgen_catalog.take_over({ME}, 'public.inv.no/bob', 0, 1, 9, NULL)",
    f"idgen_catalog.move_count({ME}, 'public.inv.no/bob', 0, 9, NULL)",
    f"idgen_catalog.skip_counts({ME}, 'public.inv.no/bob', 0, '{{[1,2]}}')",
    f"idgen_catalog.drop_series({ME}, 'public.inv.no/bob')",
    "idgen_catalog.drop_unused_series('public.inv.no/bob')",
    "idgen_catalog.delete_series('public.inv.no/bob')",
    f"idgen_catalog.swap_stopped({ME}, 'inv', 2::smallint, 'other')",
    "idgen_catalog.held_count('public.inv.no/bob', 0)",
    "idgen_catalog.put_count('public.inv.no/bob', 0, 9, NULL, 1, 0)",
    "idgen_catalog.raise_to('public.inv.no/bob', 0, 9)"])
def test_a_tenant_neither_sees_nor_moves_another_series(roles, call):
    _, ann, bob = roles
    with pytest.raises(errors.InsufficientPrivilege):
        ann.execute(f"SELECT * FROM {call}")
    assert bob.value("INSERT INTO inv DEFAULT VALUES RETURNING no") == "4"


def test_a_tables_reader_sees_no_series_whose_name_only_begins_like_its_own(roles):
    boss, ann, _ = roles
    boss.execute("""CREATE TABLE open (no text); GRANT SELECT ON open TO ann;
                    SELECT idgen_number_rows('open', 'no', series => 's'),
                           idgen_gapless('s/secret')""")
    assert ann.rows("SELECT * FROM idgen_audit('open', 'no')") == []
    with pytest.raises(errors.InsufficientPrivilege):
        ann.execute(f"SELECT * FROM idgen_catalog.counts_of({ME}, 's', 1)")


@pytest.mark.parametrize("branch", [999999, -1])
def test_a_number_that_does_not_fit_is_not_shown(roles, branch):
    boss, ann, _ = roles
    boss.execute("""
        ALTER TABLE inv ADD branch int, ADD ticket int;
        SELECT idgen_number_rows('inv', 'ticket', '{col:branch}{0000}', per => '{tenant}'),
               idgen_set_number('inv', 'ticket', 7776, '{bob}')""")
    with pytest.raises((errors.NumericValueOutOfRange, errors.DatatypeMismatch)) as refusal:
        ann.execute(f"INSERT INTO inv (tenant, branch) VALUES ('bob', {branch})")
    assert "7777" not in str(refusal.value)


def test_a_row_that_row_security_refuses_uses_no_number(roles):
    _, ann, bob = roles
    with pytest.raises(errors.InsufficientPrivilege):
        ann.execute("INSERT INTO inv VALUES ('bob', '900')")
    assert bob.value("INSERT INTO inv DEFAULT VALUES RETURNING no") == "4"


def test_copies_of_the_triggers_draw_by_their_own_tables_owner(roles):
    boss, ann, _ = roles
    ann.execute("CREATE TABLE mine (LIKE inv)")
    for definition in boss.column(
            "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = 'inv'::regclass"):
        ann.execute(definition.replace("ON public.inv", "ON mine"))
    for number in (None, "900"):
        with pytest.raises(errors.InsufficientPrivilege, match="whose owner may not"):
            ann.execute("INSERT INTO mine VALUES ('bob', %s)", [number])


def test_the_owner_works_on_one_series_under_forced_row_security(roles):
    boss, _, bob = roles
    bob.execute("DELETE FROM inv WHERE no > '1'")
    with pytest.raises(errors.InsufficientPrivilege, match="row-level security"):
        boss.execute("SELECT * FROM idgen_audit('inv', 'no')")
    assert boss.rows("SELECT problem, first, last FROM idgen_audit('inv', 'no', '{bob}')") == [
        ("hole", 2, 3)]
    with pytest.raises(errors.InvalidParameterValue, match="a row has 1"):
        boss.execute("SELECT idgen_set_number('inv', 'no', 0, '{bob}')")
    boss.execute("SELECT idgen_set_number('inv', 'no', 1, '{bob}')")
    assert bob.value("INSERT INTO inv DEFAULT VALUES RETURNING no") == "2"
    assert boss.rows("TABLE inv") == []


def test_a_duplicate_is_refused_though_the_writer_cannot_see_all_rows(roles, edition):
    _, _, bob = roles
    with pytest.raises(errors.UniqueViolation if edition == "native" else
                       errors.InsufficientPrivilege):
        bob.execute("INSERT INTO inv (no) VALUES ('2')")

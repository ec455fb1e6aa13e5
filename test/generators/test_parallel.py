"""The leader of a parallel query draws, and its workers do not."""

import pytest
from psycopg import errors

from harness.draws import GENERATORS, SEQUENCES, draw, increasing, together

ROWS = 5000
TABLE = f"CREATE TABLE rows AS SELECT generate_series(1, {ROWS}) n; ANALYZE rows"
EAGER = """SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
           SET min_parallel_table_scan_size = 0; SET parallel_leader_participation = off"""
# A second row for each mark, as a restore brings it.
ARRIVALS = """
    INSERT INTO idgen_catalog.session (session) VALUES (500);
    INSERT INTO idgen_catalog.clock (reserved_until)
      VALUES (extract(epoch FROM now() + interval '1 hour') * 1000)"""

every_generator = pytest.mark.parametrize("call", GENERATORS.values(), ids=GENERATORS)


def draw_above_a_scan(connection, call):
    connection.execute(EAGER)
    query = f"SELECT {call} FROM rows WHERE n > 0"
    assert "Gather" in "".join(connection.column(f"EXPLAIN {query}"))
    return connection.column(query)


@every_generator
def test_create_table_as_scans_in_parallel(connection, call):
    connection.execute(f"{SEQUENCES}; {TABLE}; {EAGER}")
    plan = "".join(connection.column(
        f"EXPLAIN (ANALYZE, VERBOSE) CREATE TABLE made AS SELECT {call} id FROM rows WHERE n > 0"))
    above, _, below = plan.partition("Parallel Seq Scan")
    assert "Workers Planned" in above and "idgen_" in above and "idgen_" not in below
    assert connection.value("SELECT count(DISTINCT id) FROM made") == ROWS


@every_generator
def test_leaders_that_draw_at_once_never_meet(database, call):
    database.execute(f"{SEQUENCES}; {TABLE}")
    batches = together(database, [lambda connection: draw_above_a_scan(connection, call)] * 3)
    assert all(map(increasing, batches))
    assert len(set().union(*batches)) == 3 * ROWS


@every_generator
def test_a_worker_refuses_even_inside_a_function_that_claims_to_be_safe(connection, call):
    connection.execute(f"""{SEQUENCES}; {TABLE}; {EAGER};
        CREATE FUNCTION mislabelled() RETURNS text LANGUAGE plpgsql PARALLEL SAFE
          AS $$ BEGIN RETURN {call}; END $$""")
    with pytest.raises(errors.InvalidTransactionState, match="during a parallel operation"):
        connection.execute("SELECT count(mislabelled()) FROM rows")


@every_generator
@pytest.mark.parametrize("number", ["SELECT", "SELECT idgen_set_node(3)"])
def test_the_first_draw_of_a_new_extension_outlives_its_savepoint(make_database, call, number):
    with make_database(extension=False).connect() as connection:
        connection.execute(f"{TABLE}; BEGIN; CREATE EXTENSION idgen; {SEQUENCES}; {number}")
        connection.execute("SAVEPOINT unwritten")
        first = draw_above_a_scan(connection, call)
        connection.execute("ROLLBACK TO unwritten; COMMIT")
        assert increasing(first + draw_above_a_scan(connection, call))


def test_restored_marks_count_and_are_cleared_away_later(connection):
    connection.execute(f"{TABLE}; SELECT idgen_next('a'), idgen_snowflake(); {ARRIVALS}")
    assert min(draw_above_a_scan(connection, "idgen_session(idgen_next('a'))")) == 500
    assert all(draw_above_a_scan(
        connection, "idgen_snowflake_time(idgen_snowflake()) > now() + interval '59 minutes'"))

    assert connection.value("SELECT session FROM idgen_lease()") == 501
    assert connection.value("SELECT count(*) FROM idgen_catalog.session") == 1
    assert connection.value("SELECT idgen_session(idgen_next('a'))") == 500


def test_marks_that_replace_the_old_ones_and_roll_back_are_not_forgotten(connection):
    connection.execute(TABLE)
    connection.execute(
        f"BEGIN; DELETE FROM idgen_catalog.session; DELETE FROM idgen_catalog.clock; {ARRIVALS}")
    calls = GENERATORS["next"], GENERATORS["snowflake"]
    drawn = [draw_above_a_scan(connection, call) for call in calls]
    connection.execute("ROLLBACK")
    for call, values in zip(calls, drawn):
        assert increasing(values + draw_above_a_scan(connection, call))


@pytest.mark.parametrize("table, column, call", [
    ("session", "session", GENERATORS["next"]),
    ("clock", "reserved_until", GENERATORS["snowflake"])], ids=["next", "snowflake"])
def test_a_mark_updated_by_hand_is_refused_until_the_hint_is_followed(connection, table, column,
                                                                      call):
    connection.execute(TABLE)
    by_hand = f"UPDATE idgen_catalog.{table} SET {column} = {column} + 5"
    with connection.transaction(force_rollback=True):
        connection.execute(by_hand)
        with pytest.raises(errors.InvalidTransactionState, match="cannot add a mark") as refusal, \
                connection.transaction():
            draw_above_a_scan(connection, call)
        assert "once in a statement of its own" in refusal.value.diag.message_hint
        drawn = draw(connection, call) + draw_above_a_scan(connection, call)
    assert increasing(drawn + draw_above_a_scan(connection, call))

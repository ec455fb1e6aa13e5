"""A standby that lags across midnight is promoted, and the manual's one step follows."""

import pytest

from harness.pages import blocks, page, section

pytestmark = pytest.mark.both_editions

DAILY = "'{YYYYMMDD}-{0}', 'Asia/Jakarta'"
SCHEMA = f"""
    CREATE SEQUENCE by_default; CREATE SEQUENCE daily_default; CREATE SEQUENCE direct;
    CREATE SEQUENCE daily_direct; CREATE SEQUENCE daily_unused; CREATE SEQUENCE hourly;
    CREATE SEQUENCE segments; CREATE SEQUENCE by_orm INCREMENT 50;
    CREATE TABLE t (
        id idgen DEFAULT idgen_next('a'), plain serial, ident bigint GENERATED ALWAYS AS IDENTITY,
        counted bigint DEFAULT idgen_incr('by_default'), flake bigint DEFAULT idgen_snowflake(),
        no text DEFAULT idgen_serial('daily_default', {DAILY}));
    SELECT idgen_snowflake_advance(idgen_snowflake_min('2040-01-01', 'tsid'), 'tsid')"""
DRAWS = {
    "defaults": "INSERT INTO t DEFAULT VALUES RETURNING id::text, plain, ident, counted, flake, no",
    "calls": f"""SELECT idgen_incr('direct'), nextval('by_orm'), idgen_snowflake('tsid'),
                        idgen_serial('daily_direct', {DAILY}),
                        idgen_serial('hourly', '{{YYMMDDHH24}}-{{0}}', 'America/Lima')""",
    # As the allocators do.
    "segments": "SELECT generate_series(first, last) FROM idgen_segment('segments', 100)",
    "leases": """SELECT idgen_make(session, next_counter, 'a')::text FROM idgen_lease()
                  WHERE next_counter % 3 = 2 OR idgen_release(token, next_counter + 1)""",
}
FIRST_IN_THE_LOST_TIME = {"new": f"SELECT idgen_serial('daily_unused', {DAILY})"}


def draw(database, draws, times=150):
    with database.connect() as connection:
        return {(name, place, value) for _ in range(times) for name, query in draws.items()
                for row in connection.rows(query) for place, value in enumerate(row)}


def test_no_value_of_the_lost_time_comes_again(make_cluster):
    primary = make_cluster(fake_clock=True)
    primary.clock.set("2030-01-01 16:58")
    database = primary.create_database()
    database.execute(SCHEMA)
    draw(database, DRAWS, 3)
    standby = primary.standby()
    standby.catch_up(primary)
    standby.stop()

    every = DRAWS | FIRST_IN_THE_LOST_TIME
    lost = draw(database, DRAWS)
    primary.clock.set("2030-01-01 17:02")
    lost |= draw(database, every)
    now = database.value("SELECT clock_timestamp() AT TIME ZONE 'UTC'")
    primary.kill()

    standby.clock.set(str(now))
    standby.start()
    standby.promote()
    promoted = database.on(standby)
    (step,) = blocks(section(page("backup.md"), "Skipping ahead"), "sql")
    promoted.execute(step.code)
    later = draw(promoted, every)
    assert sorted(map(str, later & lost))[:5] == []
    assert ("new", 0, "20300102-1000001") in later

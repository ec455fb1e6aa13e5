"""Seeded random calls give the same value, or the same SQLSTATE, on both editions."""

import random
import re
from datetime import datetime, timedelta

import pytest
from psycopg import errors, sql

import reference
from harness.pages import page, section

OUTCOMES = """
    CREATE FUNCTION outcome(expression text) RETURNS text LANGUAGE plpgsql AS $$
    DECLARE
      result text;
    BEGIN
      EXECUTE format('SELECT (%s)::text', expression) INTO result;
      RETURN 'gives ' || coalesce(result, 'NULL');
    EXCEPTION WHEN OTHERS THEN
      RETURN 'fails with ' || SQLSTATE;
    END $$;
    SELECT idgen_set_node(7), idgen_create_key('k' || n, substr(sha256('secret'), 1, n))
    FROM unnest('{16,24,32}'::int[]) n"""


@pytest.fixture(scope="module")
def editions(shared_cluster):
    connections = []
    for edition in ("native", "portable"):
        database = shared_cluster.create_database(extension=False)
        database.install_idgen(edition=edition)
        connections.append(database.connect(options="-c TimeZone=America/Havana"))
        connections[-1].execute(OUTCOMES)
    yield connections
    for connection in connections:
        connection.close()


def call(function, *arguments):
    return function + "(" + ", ".join(map(str, arguments)) + ")"


def text(value):
    return sql.Literal(value).as_string(None) + "::text" if value is not None else "NULL::text"


def garbled(chance, value, noise):
    """Mostly as it was."""
    while chance.random() < 0.2:
        place = chance.randint(0, len(value))
        value = value[:place] + chance.choice(["", *noise]) + value[place + chance.randint(0, 1):]
    return value.upper() if chance.random() < 0.1 else value


def number(chance, bits=63):
    return f"{chance.choice([1] * 20 + [-1]) * chance.getrandbits(chance.randint(0, bits))}::int8"


def some_time(chance, first=1990, last=2060):
    day = datetime(chance.randint(first, last), chance.choice([1, 1, 3, 4, 11, 12, 12]), 1)
    return day + timedelta(days=chance.choice([0, 1, 5, 9, 28, 29, 30]),
                           microseconds=chance.randrange(86_400_000_000))


def field(chance, width):
    digits = "".join(chance.choices("0019az", k=chance.randint(1, width)))
    return chance.choice([digits.rjust, digits.rjust, digits.ljust])(width, chance.choice("#0"))


def ids(chance):
    spelled = text(garbled(chance, field(chance, 6) + field(chance, 6) + field(chance, 3), "# é-İ"))
    name = text(garbled(chance, field(chance, chance.randint(1, 3)), "# é"))
    known = f"idgen_try({spelled})"
    return [known, call("idgen_is_valid", spelled), call("idgen_is", known, name),
            call("idgen_make", number(chance, 32), number(chance, 32), name),
            call("idgen_suffix", name), call("idgen_class_number", name),
            call("idgen_class_name", chance.randint(-99, 50_000)),
            call("idgen_shard", chance.choice([known, number(chance), "md5('u')::uuid"]),
                 chance.randint(-9, 2000)),
            *(call(f"idgen_{part}", known)
              for part in ("session", "counter", "class", "class_number", "node", "url"))]


DATES = ["YYYY", "yy", "YYYYMM", "YY-MM-DD", "YYYYMMDDHH24", "DD.MON.YYYY", "RM", "Q", "MM", "DD",
         "IYYY", "IY/IW", "IW", "FYYY", "FY+1", "FYYY+1", "HH24", "HH24:mm", "node", "luhn"]
OPTIONS = ["fiscal=04", "fiscal=4-6", "fiscal = 01", "fiscal=10-01", "day_starts=04:00",
           "day_starts=23:30", "reset=never", "reset=year", "reset=fiscal", "reset=quarter",
           "reset=month", "reset=week", "reset=day", "reset=hour"]


def some_format(chance, literals=("", "", "-", "é", "%s", "{{", "\\", "(7)", " ", "I")):
    fields = ["0" * chance.randint(1, 4), *chance.sample(DATES, chance.randint(0, 3)),
              *chance.sample(OPTIONS, chance.choice([0, 0, 1, 2]))]
    if chance.random() < 0.7 and any(one.startswith("FY") for one in fields):
        fields.append(chance.choice(OPTIONS[:4]))
    chance.shuffle(fields)
    return "".join(f"{{{one}}}{chance.choice(literals)}" for one in fields)


def some_moment(chance):
    at = some_time(chance, *chance.choice([(1990, 2060)] * 5 + [(999, 1001), (9221, 9223)]))
    return chance.choice([f"timestamptz '{at}Z'", f"timestamp '{at}'", f"date '{at}'", f"'{at}'"])


def formats(chance):
    spelled = text(garbled(chance, some_format(chance), "{} 0=:x"))
    zone = text(garbled(chance, chance.choice(
        ["UTC", "CET", "Asia/Kathmandu", "America/Sao_Paulo", "Etc/GMT-14"]), " 1+"))
    series = f"md5({spelled})"
    moment = some_moment(chance)
    return [call("idgen_gapless", series, spelled, zone, moment),
            call("idgen_gapless_set", series, number(chance, 31), spelled, zone, moment),
            call("idgen_gapless", series, spelled, zone,
                 chance.choice([moment, some_moment(chance)])),
            f"SELECT array_agg((period_length, period, last) ORDER BY period)"
            f" FROM idgen_gapless_series WHERE series = {series}"]


def layouts(chance):
    at = some_time(chance, 1969, 2030)
    epoch = chance.choice([str(chance.getrandbits(41)), *(at.strftime(form) for form in [
        "%Y-%m-%d", "%G-W%V-%u", "%Y-%j", "%Y%m%dT%H%M%S.%fZ", "%Y-%m-%d %H:%M-03:30",
        "%Y-%m-%dt%H,5 +01", "%Y-%m-%d %H:%M:%S UTC"])])
    lower = chance.sample(
        [f"node={chance.randint(0, 14)}", f"counter = {chance.randint(1, 14)}"], 2)
    spec = chance.choice([" ", ", "]).join(
        [f"epoch={epoch}", f"tick={chance.choice([1, 10, 1000])}", f"time={chance.randint(30, 45)}",
         *lower])
    name = chance.choice("twitter discord instagram pgedge sonyflake sonyflake2 tsid mastodon js53"
                         .split())
    layout = text(garbled(chance, chance.choice([spec, spec, name]), " ,=19-:"))
    moment = f"'{some_time(chance, 1960, 2100)}Z'"
    return [call("idgen_snowflake_parts", number(chance), layout),
            call("idgen_snowflake_time", number(chance, 50), layout),
            call("idgen_snowflake_min", moment, layout),
            call("idgen_snowflake_make", moment, chance.randint(-1, 40), chance.randint(-1, 40),
                 layout),
            call("idgen_uuid7_time", call("idgen_uuid7_min", moment)),
            call("idgen_uuid7_time", call("idgen_uuid7_at", moment))]


def masks(chance):
    key = text(chance.choice(["k16", "k24", "k32"] * 6 + ["none", None]))
    tweak = text(chance.choice(["", "ord_", " Ü-", "x" * chance.randint(1, 40)]))
    digits = chance.choice(["NULL", chance.randint(5, 19)])
    length = chance.randint(3, 14)
    spelled = text(garbled(chance, field(chance, 6) + field(chance, 6) + field(chance, 3), "#!"))
    code = text(garbled(chance, "".join(chance.choices("01ilo9z", k=length)), "- u"))
    return [call("idgen_mask", f"idgen_try({spelled})", key), call("idgen_unmask", spelled, key),
            call("idgen_mask_bigint", number(chance), key, digits, tweak),
            call("idgen_unmask_bigint", number(chance), key, digits, tweak),
            call("idgen_mask_code", number(chance), key, length, tweak),
            call("idgen_unmask_code", f"{tweak} || {code}", key, length, tweak)]


def web_keys(chance):
    prefix = garbled(chance, chance.choice(["", "a", "a_b", "x" * 63]), "_1é ")
    digits = "".join(chance.choices("0147az", k=26))
    uuid = f"'{chance.getrandbits(48):012x}{chance.choice('4471')}abc{chance.getrandbits(64):016x}'"
    alphabet = garbled(chance, chance.choice(["ab", "aя漢", "0123456789"]), "aя")
    return [call("idgen_to_typeid", uuid, text(prefix)),
            call("idgen_from_typeid", text(garbled(chance, f"{prefix}_{digits}", "_8u \n")),
                 chance.choice(["NULL", text(prefix), "'a'"])),
            call("idgen_ulid_time", text(garbled(chance, digits, "8uI \né"))),
            call("idgen_mask_uuid", uuid, "'k16'"), call("idgen_unmask_uuid", uuid, "'k32'"),
            call("length", call("idgen_nanoid", chance.randint(-9, 1100), text(alphabet)))]


@pytest.mark.parametrize("calls, rounds", [
    (ids, 200), (formats, 1000), (layouts, 600), (masks, 300), (web_keys, 300)])
def test_calls_agree(editions, calls, rounds):
    chance = random.Random(calls.__name__)
    expressions = [expression for _ in range(rounds) for expression in calls(chance)]
    native, portable = (
        connection.column("SELECT outcome(e) FROM unnest(%s::text[]) e", [expressions])
        for connection in editions)
    assert [case for case in zip(expressions, native, portable) if case[1] != case[2]][:5] == []
    share = sum(outcome.startswith("gives") for outcome in native) / len(native)
    assert 0.3 < share < 0.99


@pytest.mark.parametrize("column, literals", [("text", ("", "-", "é(", "I")), ("bigint", ("",))])
def test_numbers_are_read_back_alike(editions, column, literals):
    chance = random.Random(column)
    found = 0
    for round in range(120):
        spelled = text(some_format(chance, literals))
        moments = [f"timestamp '{some_time(chance)}'" for _ in range(4)]
        printed = [editions[0].value("SELECT outcome(%s)", [call(
            "idgen_gapless", text(f"{column} sample {round}"), spelled, "'UTC'", moment)])
            for moment in moments]
        numbers = [garbled(chance, one.removeprefix("gives "), "019") for one in printed]
        numbers = [one for one in numbers if column == "text" or re.fullmatch(r"\d{1,18}", one)]
        counts = []
        for connection in editions:
            with connection.transaction(force_rollback=True):
                connection.execute(f"CREATE TABLE t AS SELECT unnest(%s::{column}[]) no", [numbers])
                counts.append((
                    connection.value("SELECT outcome(%s)",
                                     [f"idgen_number_rows('t', 'no', {spelled}, series => 't')"]),
                    connection.rows("SELECT period, last FROM idgen_gapless_series"
                                    " WHERE series = 't' ORDER BY 1")))
        assert counts[0] == counts[1], (spelled, numbers)
        found += len(counts[0][1])
    assert found > 50


@pytest.fixture(scope="module")
def members(shared_cluster):
    return reference.members(shared_cluster)


def test_each_function_is_in_both_editions_or_listed_as_absent(members):
    native, portable = members
    absent = section(page("editions.md"), "What is absent")
    assert portable - native == set()
    assert {call.split("(")[0] for call, *_ in native - portable} == {
        name for name in re.findall(r"`(idgen_\w+)`", absent) if not name.endswith("_ops")}


def test_the_reference_is_current(members):
    assert reference.PAGE.read_text() == reference.page(*members), "run scripts/reference"


@pytest.mark.parametrize("first, second", [("native", "portable"), ("portable", "native")])
def test_each_edition_refuses_to_go_beside_the_other(make_database, first, second):
    database = make_database(extension=False)
    database.install_idgen(edition=first)
    with pytest.raises(errors.DuplicateObject, match=f"has the {first} edition"):
        database.install_idgen("other", edition=second)
    assert database.value("SELECT idgen_edition()") == first


@pytest.mark.parametrize("setting", ["quote_all_identifiers = on", "DateStyle = German",
                                     "standard_conforming_strings = off"])
def test_settings_and_collations_change_nothing(editions, setting):
    results = []
    for connection in editions:
        if not connection.rows("SELECT FROM pg_collation WHERE collname = 'und-x-icu'"):
            pytest.skip("this server has no ICU")
        if setting.startswith("standard") and connection.info.server_version >= 190000:
            pytest.skip("old literals end with PostgreSQL 19")
        with connection.transaction(force_rollback=True):
            connection.execute(f"""
                SET LOCAL {setting};
                CREATE COLLATION loose (
                    provider = icu, locale = 'tr-u-ks-level1', deterministic = false);
                CREATE TABLE t (id idgen PRIMARY KEY DEFAULT idgen_next('a'), day date,
                                drawn text DEFAULT idgen_gapless(E'it''s\\\\'),
                                no text COLLATE loose);
                SELECT idgen_number_rows('t', 'no', '{{IYYY}}-{{0}}', per => '{{day}}',
                                         dated_by => 'day');
                INSERT INTO t (day) SELECT '2030-01-02' FROM generate_series(1, 2);
                DELETE FROM t WHERE drawn = '1'""")
            results.append(connection.rows("""
                SELECT class, idgen_holes('t', 'drawn')::text, idgen_holes('t', 'no')::text,
                       idgen_gapless(no, '{IY}{0}' COLLATE loose, 'Asia/Irkutsk', day),
                       idgen_mask_code(1, 'k16', 4, no), idgen_suffix('I' COLLATE loose),
                       idgen_snowflake_min('2030-01-01Z', 'TSID' COLLATE loose)
                FROM idgen_classes(), t"""))
    assert len(results[0]) == 1 and results[1] == results[0]

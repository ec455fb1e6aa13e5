"""A connection keeps what it has parsed, and never takes one text for another."""

import pytest
from psycopg import errors

MANY = range(1, 41)


def test_one_statement_with_more_literals_than_are_kept(connection):
    connection.execute("CREATE SEQUENCE s")
    calls = ", ".join(
        f"idgen_serial('s', 'S{n}-{{0}}'), idgen_gapless('g{n}', 'G{n}-{{0}}'),"
        f" idgen_snowflake_make('2030-01-01 00:00Z', 1, 0, 'epoch=2030-01-01 time=20 node=2"
        f" counter={n % 20 + 1}'), idgen_class(idgen_next('{n}'))" for n in MANY)
    assert connection.rows(f"SELECT {calls} FROM generate_series(1, 3)") == [
        tuple(value for n in MANY for value in (
            f"S{n}-{row * len(MANY) + n}", f"G{n}-{row + 1}", 2 << n % 20, str(n)))
        for row in range(3)]


def test_arguments_that_change_from_row_to_row(connection):
    connection.execute("CREATE SEQUENCE s")
    assert connection.column("""
        SELECT idgen_serial('s', repeat('x', n % 25) || '{0}') FROM generate_series(1, 100) n
    """) == [f"{'x' * (n % 25)}{n}" for n in range(1, 101)]


@pytest.mark.parametrize("padding", [0, 300])
def test_one_format_in_two_zones(connection, padding):
    zones = ["Pacific/Kiritimati", "Pacific/Pago_Pago"] * 2
    assert [connection.value(
        "SELECT left(idgen_gapless(%s, '{YYYYMMDD}-{0}', %s, '2030-06-15 10:30Z'), 8)",
        [zone, " " * padding + zone]) for zone in zones] == ["20300616", "20300614"] * 2


def test_a_refused_text_is_refused_again_and_displaces_nothing(connection):
    connection.execute("CREATE SEQUENCE s")
    for count in (1, 2):
        assert connection.value("SELECT idgen_serial('s', 'A{0}')") == f"A{count}"
        with pytest.raises(errors.InvalidParameterValue, match="not recognized"):
            connection.execute("SELECT idgen_serial('s', 'A{0}', 'Nowhere')")


@pytest.mark.both_editions
def test_a_long_text_is_an_id_or_a_class_only_by_its_padding(connection):
    padding = "repeat(E' \\t', 50000)"
    assert connection.row(f"""
        SELECT idgen_try({padding} || '000001000002CLS' || {padding})::text,
               idgen_suffix({padding} || 'Ab' || {padding}),
               idgen_try('000001000002cls' || {padding} || 'x'), idgen_try({padding}),
               idgen_try({padding} || '000001000002cé'), idgen_try(repeat('a', 10000000))
    """) == ("#####1#####2cls", "#ab", None, None, None, None)
    with pytest.raises(errors.InvalidTextRepresentation) as refusal:
        connection.execute("SELECT idgen_next(repeat('a', 10000000))")
    assert len(str(refusal.value)) < 1000

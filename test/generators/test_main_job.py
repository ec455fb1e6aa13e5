"""The README's example at full size, and the parts of the type that psql cannot reach."""

import psycopg
import pytest

ITEM = "CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), name text)"


def test_a_class_query_on_a_million_rows_uses_the_index(connection):
    connection.execute(ITEM)
    connection.execute("INSERT INTO item (name) SELECT 'wanted' FROM generate_series(1, 1000)")
    connection.execute("INSERT INTO item SELECT idgen_next(idgen_class_name(n % 500))"
                       " FROM generate_series(1, 999000) n")
    connection.execute("CREATE INDEX by_class ON item (right(id,3)); ANALYZE item")
    query = "SELECT * FROM item WHERE right(id,3) = 'cls'"
    assert "by_class" in "".join(connection.column("EXPLAIN " + query))
    assert [name for _, name in connection.rows(query)] == ["wanted"] * 1000
    assert connection.row("SELECT min(id), max(id) FROM item") == (
        "#####1#####0cls", "#####1##lflr##0")


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "SERIALIZABLE"])
def test_the_extension_and_the_first_insert_share_a_transaction(make_database, isolation):
    with make_database(extension=False).connect() as connection:
        for ending in ("ROLLBACK", "COMMIT"):
            connection.execute(f"BEGIN ISOLATION LEVEL {isolation}; CREATE EXTENSION idgen; {ITEM}")
            assert connection.value(
                "INSERT INTO item DEFAULT VALUES RETURNING id") == "#####1#####0cls"
            connection.execute(ending)
        assert connection.value("INSERT INTO item DEFAULT VALUES RETURNING id") == "#####1#####1cls"


def receive(connection, data):
    with connection.cursor().copy("COPY wire FROM STDIN (FORMAT binary)") as copy:
        copy.write_row((data,))


def test_binary_input_is_checked_like_text(connection):
    connection.execute("CREATE TABLE wire (id idgen('cls'))")
    receive(connection, b"#####1#####0cls")
    for malformed in (b"", bytes(10), bytes(15), b"\xff" * 15, b"#####1#####0clss",
                      b"#####1#####0abc"):
        with pytest.raises((psycopg.DataError, psycopg.IntegrityError)):
            receive(connection, malformed)
    assert connection.column("TABLE wire") == ["#####1#####0cls"]


def test_input_errors_are_soft(database):
    if database.cluster.version < 16:
        pytest.skip("soft input errors begin in PostgreSQL 16")
    assert database.rows(
        "SELECT pg_input_is_valid('#####1#####0cls', %(type)s),"
        " pg_input_is_valid('#####1#####0abc', %(type)s), sql_error_code"
        " FROM pg_input_error_info('#####1', %(type)s)", {"type": "idgen('cls')"}
    ) == [(True, False, "22P02")]


@pytest.mark.long
def test_the_server_takes_a_new_session_when_the_counter_runs_out(connection):
    connection.execute("SELECT idgen_next('a'), idgen_lease()")
    # 36^6 - 2 more draws; in the select list, generate_series stores nothing.
    connection.execute("SELECT count(idgen_next('a'))"
                       " FROM (SELECT generate_series(1, 2176782334)) rows")
    assert connection.column("SELECT idgen_next('a') FROM generate_series(1, 3)") == [
        "#####1zzzzzz##a", "#####3#####0##a", "#####3#####1##a"]
    assert connection.value("SELECT session FROM idgen_sessions WHERE state = 'frontier'") == 4

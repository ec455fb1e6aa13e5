"""The parsers that need a server: idgen reads back what it writes, and bears damage."""

import random
import re

import psycopg
import pytest
from psycopg import sql

from harness.mutations import mutated, odd_text, seeded

pytestmark = seeded


def braced(text):
    return text.replace("{", "{{").replace("}", "}}")


@pytest.mark.both_editions
def test_a_set_up_reads_back_whatever_its_names_and_values(connection, seed, effort):
    """They pass through the format, the condition, the triggers' arguments and the series' name."""
    chance = random.Random(seed)
    for _ in range(15 * effort):
        table, number, branch, state = (odd_text(chance) + letter for letter in "tnbs")
        series, due, label, value = (odd_text(chance) for _ in range(4))
        names = {"table": sql.Identifier(table), "number": sql.Identifier(number),
                 "branch": sql.Identifier(branch), "state": sql.Identifier(state),
                 "due": sql.Literal(due), "value": sql.Literal(value)}

        def filled(template):
            return sql.SQL(template).format(**names).as_string(connection)

        with connection.transaction(force_rollback=True):
            connection.execute(
                filled("CREATE TABLE {table} ({number} text, {branch} text, {state} text)"))
            place = [filled("{table}"), number]
            set_up = "SELECT idgen_number_rows(%s, %s, %s, 'UTC', %s, NULL, %s, %s)"
            connection.execute(set_up, [
                *place, f"<{braced(label)}{{col:{filled('{branch}')}}}-{{00}}", [branch],
                filled("{state} = {due}"), series])
            listing = ("SELECT col, format, per, only_when, series, working"
                       " FROM idgen_numbered_columns()")
            listed = connection.row(listing)
            assert listed[::2] == (number, [branch], series) and listed[5]
            connection.execute(set_up, [*place, *listed[1:5]])
            assert connection.row(listing) == listed

            numbers = [f"<{label}{value}-0{count}" for count in (1, 2)]
            assert connection.column(filled(
                "INSERT INTO {table} VALUES (NULL, {value}, {due}), (NULL, {value}, {due} || 'x'),"
                " (NULL, {value}, {due}) RETURNING {number}")) == [numbers[0], None, numbers[1]]
            connection.execute(filled("DELETE FROM {table} WHERE right({number}, 1) = '1'"))
            assert connection.rows("SELECT problem, first, last FROM idgen_audit(%s, %s, %s)",
                                   [*place, [value]]) == [("hole", 1, 1)]


@pytest.mark.both_editions
def test_damaged_arguments_of_a_trigger_give_no_internal_error(connection, seed, effort):
    """A table's owner can make the triggers by hand, as a restore does."""
    chance = random.Random(seed)
    connection.execute("""
        CREATE TABLE t (no text, day date DEFAULT '2030-01-02', a text DEFAULT 'a', b int);
        SELECT idgen_number_rows('t', 'no', '{col:a}-{YYYY}-{0}', 'UTC', '{a,b}', 'day');
        INSERT INTO t DEFAULT VALUES""")
    head, listed = re.fullmatch(r"CREATE (.*)\((.*)\)", connection.value(
        "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgrelid = 't'::regclass"
        " ORDER BY tgnargs DESC LIMIT 1")).groups()
    outcomes = set()
    for _ in range(60 * effort):
        arguments = re.findall("'([^']*)'", listed)
        place = chance.randrange(1, len(arguments))
        arguments[place] = chance.choice([
            mutated(chance, arguments[place], "{},-0129"), chance.choice(arguments),
            chance.choice(["", "-1", "4", "9" * 30, "{1}", "{2,2}",
                           "{" + "3," * 40 + "3}", "{col:8}{0}"])])
        trigger = f"CREATE OR REPLACE {head}({', '.join(map(repr, arguments))})"
        for statement in ["INSERT INTO t DEFAULT VALUES; INSERT INTO t VALUES ('A-2030-07')",
                          "UPDATE t SET no = NULL, b = 2", "SELECT idgen_audit('t', 'no')"]:
            try:
                with connection.transaction(force_rollback=True):
                    connection.execute(f"{trigger}; {statement}")
                outcomes.add("00000")
            except psycopg.DatabaseError as error:
                assert error.sqlstate and not error.sqlstate.startswith("XX"), trigger
                outcomes.add(error.sqlstate)
    assert outcomes > {"00000"}


@pytest.mark.both_editions
def test_a_defaults_call_reads_back_whatever_its_literals(connection, seed, effort):
    chance = random.Random(seed)
    for _ in range(15 * effort):
        series, label = odd_text(chance, 6), odd_text(chance, 6)
        arguments = chance.choice(
            ["{}, {}", "format => {1}, series => {0}", "{}::varchar, {}, zone => 'CET'"])
        with connection.transaction(force_rollback=True):
            connection.execute(sql.SQL(
                f"CREATE TABLE t (n int, no text DEFAULT idgen_gapless({arguments}));"
                " INSERT INTO t VALUES (1), (2), (3); DELETE FROM t WHERE n = 2").format(
                    series, f"<{braced(label)}-{{0}}"))
            assert connection.rows("SELECT series, first, last FROM idgen_holes('t', 'no')") == [
                (series, 2, 2)], label


def test_both_editions_read_a_rows_number_alike(make_database, seed, effort):
    """The native one first reads exactly, in C++."""
    chance = random.Random(seed)
    fields = ["{col:1}", "{col:2}", "{YYYY}", "{YY}{MM}", "{YYYY}{RM}", "{luhn}", "{node}"]
    cases = []
    for _ in range(150 * effort):
        is_integer = chance.random() < 0.25
        parts = [chance.choice(["{0}", "{000}"]),
                 *chance.sample(fields[:4] if is_integer else fields, 2)]
        chance.shuffle(parts)
        separators = [""] if is_integer else ["-", "x", braced(odd_text(chance, 2))]
        cases.append((
            "".join(part + chance.choice(separators) for part in parts),
            *(str(chance.randrange(30)) if is_integer else odd_text(chance, 2) for _ in range(2)),
            chance.randint(1, 10 ** chance.randint(1, 8)), is_integer))

    databases = [make_database(extension=False), make_database(extension=False)]
    for database, edition in zip(databases, ["native", "portable"]):
        database.install_idgen(edition=edition)
    printed = databases[0].rows("""
        SELECT idgen_catalog.print_digits(f, '2030-08-02', 0, idgen_catalog.digits_of(f, count),
                                          ARRAY[a, b])
          FROM unnest(%s::text[], %s::text[], %s::text[], %s::bigint[], %s::boolean[])
               c (format, a, b, count, is_integer), idgen_catalog.read_row_format(format) f
    """, [*map(list, zip(*cases))])
    readings = []
    for (text, a, b, _, is_integer), (number,) in zip(cases, printed, strict=True):
        noise = "019" if is_integer else " 019aI-"
        for written in [number, *(mutated(chance, number, noise) for _ in range(4))]:
            readings.append((text, a, b, written.lstrip("0") if is_integer else written, is_integer,
                             chance.random() < 0.5))
    read = """
        SELECT idgen_catalog.read_number(idgen_catalog.read_row_format(format), format, number,
                                         ARRAY[a, b], 0, is_integer, may_differ)
          FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[], %s::boolean[], %s::boolean[])
               c (format, a, b, number, is_integer, may_differ)"""
    native, portable = (database.rows(read, [*map(list, zip(*readings))]) for database in databases)
    assert [case for case in zip(readings, native, portable) if case[1] != case[2]][:5] == []
    assert [(case, serial) for case, (serial,) in zip(cases, portable[::5])
            if not case[4] and (serial or [None])[-1] != case[3]][:5] == []
    assert 0.1 < native.count((None,)) / len(native) < 0.8


BODY = """DECLARE n integer ; m bigint := 0 ; BEGIN IF NEW.id > 0 THEN n := NEW.id ;
    SELECT count(*) INTO m FROM t WHERE id = NEW.id AND note = 'text' ;
    ELSE PERFORM f(OLD.id, 'text') ; END IF ; INSERT INTO log VALUES ( NEW.id , 'text' ) ;
    RETURN NEW ; END"""


@pytest.mark.both_editions
def test_cutting_a_body_sees_through_comments_and_strings(connection, seed, effort):
    chance = random.Random(seed)

    def queries_in(bodies):
        return connection.column("SELECT ARRAY(SELECT idgen_catalog.adopt_queries_in(body))"
                                 " FROM unnest(%s::text[]) body", [bodies])

    def disguised(word):
        noise = odd_text(chance, 6)
        if word == "'text'":
            word = sql.Literal(noise).as_string(connection)
        return word + chance.choice([" "] * 6 + [
            "\n\t", f" --{noise.replace(chr(10), '')}\n", f" /* {noise.replace('/', '')} */ "])

    (plain,) = queries_in([BODY])
    assert "select count(*) from t where id = new.id and note = null" in plain
    bodies = ["".join(map(disguised, BODY.split())) for _ in range(40 * effort)]
    assert [body for body, queries in zip(bodies, queries_in(bodies)) if queries != plain][:1] == []
    # Each is prepared, so none may hold a second statement or a constant.
    damaged = [mutated(chance, mutated(chance, body)) for body in bodies * 4]
    assert [query for queries in queries_in(damaged) for query in queries
            if re.search(r"[;'$\\]|--|/\*.*\*/", query)][:1] == []


def test_binary_input_is_read_as_text_is(connection, seed, effort):
    chance = random.Random(seed)
    outcomes = set()
    for _ in range(200 * effort):
        sent = mutated(chance, "#####1#####zcls", " #0Z\0\x80\xc3\xff").encode("latin-1")
        is_id = sent.isascii() and b"\0" not in sent and connection.value(
            "SELECT idgen_is_valid(%s)", [sent.decode()])
        result = connection.pgconn.exec_params(b"SELECT $1::idgen", [sent], param_formats=[1])
        state = result.error_field(psycopg.pq.DiagnosticField.SQLSTATE)
        outcomes.add(state)
        assert (state is None) == is_id, sent
        if is_id:
            assert result.get_value(0, 0).decode() == connection.value(
                "SELECT idgen_try(%s)::text", [sent.decode()])
    assert outcomes == {None, b"22P02", b"22021"}

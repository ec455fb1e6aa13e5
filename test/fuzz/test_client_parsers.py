"""The clients' parsers. The C++ client's is that of src/core, which id_fuzzer.cpp has."""

import json
import random
import subprocess
from pathlib import Path
from urllib.parse import quote

import idgen
import pytest
from idgen._columns import as_list
from idgen._move import tokens
from idgen._move.address import read_address
from idgen._move.report import Failure
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from harness.java_tools import JAVA, tool
from harness.mutations import mutated, odd_text, seeded

pytestmark = [seeded, pytest.mark.any_version]

HERE = Path(__file__).parent
# Some language takes each of the last for a digit, a letter or white space.
NOISE = "###009azAZ_+-. \t\n\v\f\r\x1c\x85\xa0\ufeff\u2028٣１İıſ\u212a😀"


def in_python(read, *arguments):
    try:
        return str(read(*arguments))
    except idgen.InvalidInput as error:
        return error.sqlstate


def read_by(language, texts):
    if language == "Python":
        return [f"{in_python(idgen.parse, text)} {in_python(idgen.make, 0, 0, text)}"
                for text in texts]
    command = (["node", HERE / "read_ids.mjs"] if language == "Node"
               else [*JAVA, "-cp", tool("classes"), HERE / "ReadIds.java"])
    lines = "".join(text.encode().hex() + "\n" for text in texts)
    return subprocess.check_output(command, input=lines, text=True).splitlines()


@pytest.mark.parametrize("language", ["Python", "Node", "Java"])
def test_ids_and_classes_are_read_as_on_the_server(connection, language, seed, effort):
    chance = random.Random(seed)

    def field(width):
        digits = "".join(chance.choices("0019akz", k=chance.randint(1, width)))
        return chance.choice([digits.rjust, digits.ljust])(width, chance.choice("##0"))

    texts = [mutated(chance, text, NOISE) for _ in range(1500 * effort)
             for text in [field(6) + field(6) + field(3), field(chance.randint(1, 3))]]
    connection.execute("""
        CREATE FUNCTION as_class(name text) RETURNS text LANGUAGE plpgsql AS $$
        BEGIN RETURN idgen_make(0, 0, name); EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE; END $$""")
    right = connection.column("SELECT coalesce(idgen_try(t)::text, '22P02') || ' ' || as_class(t)"
                              " FROM unnest(%s::text[]) t", [texts])
    assert [case for case in zip(texts, right, read_by(language, texts), strict=True)
            if case[1] != case[2]][:5] == []
    assert 0.2 < right.count("22P02 22P02") / len(right) < 0.8


def as_lists(language, texts):
    if language == "Python":
        return [as_list(text) for text in texts]
    return json.loads(subprocess.check_output(["node", HERE / "read_arrays.mjs"],
                                              input=json.dumps(texts), text=True))


@pytest.mark.parametrize("language", ["Python", "Node"])
def test_an_array_of_ids_is_read_in_any_shape(connection, language, seed, effort):
    chance = random.Random(seed)
    arrays = {"{}": []}
    for _ in range(50 * effort):
        shape = [chance.randint(1, 3) for _ in range(chance.randint(1, 3))]

        def nested(sizes):
            if sizes:
                return [nested(sizes[1:]) for _ in range(sizes[0])]
            return chance.choice([None, str(idgen.make(chance.randrange(36**6), 0, "nul"))])

        ids = nested(shape)
        bounds = "".join(f"[{first}:{first + size - 1}]" for size in shape
                         for first in [chance.choice([1, 1, 0, -7])])
        arrays[connection.value(
            "SELECT (%s || '=' || %s::text[]::text)::idgen[]::text", [bounds, ids])] = ids
    assert as_lists(language, list(arrays)) == list(arrays.values())


def test_the_mover_reads_the_sql_that_the_server_writes(connection, seed, effort):
    chance = random.Random(seed)
    for _ in range(100 * effort):
        name, *values = (odd_text(chance, 5) for _ in range(3))
        with connection.transaction(force_rollback=True):
            connection.execute(sql.SQL(
                "CREATE TABLE t ({0} text CONSTRAINT c CHECK ({0} = ANY (ARRAY[{1}, lower({2})])))"
            ).format(sql.Identifier(name), *values))
            written = connection.value(
                "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'c'")
        nodes = tokens.parse(written)
        assert tokens.render(nodes) == written
        found = [level[index] for level, index in tokens.places(nodes)]
        assert sorted(node.string for node in found if node.kind == "string") == sorted(values)
        assert name in [node.name for node in found]


def test_the_mover_reads_any_password_and_quotes_none(seed, effort):
    chance = random.Random(seed)
    refused = 0
    for _ in range(200 * effort):
        password = "sesame" + odd_text(chance) + "sesame"
        for text in [make_conninfo(host="h", password=password),
                     f"postgresql://u:{quote(password, '')}@h/d"]:
            assert conninfo_to_dict(read_address("source", text))["password"] == password
            try:
                read_address("source", mutated(chance, text, "@/:?&=%' \\"))
            except Failure as failure:
                refused += 1
                assert "sesame" not in str(failure)
    assert refused > 50

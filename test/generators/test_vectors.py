"""The server against docs/vectors.json. Each client has its own test of that file."""

import json

import psycopg
import pytest

from harness.pages import ROOT

pytestmark = pytest.mark.both_editions

VECTORS = json.loads((ROOT / "docs/vectors.json").read_text())


@pytest.fixture
def read(edition):
    """The SQL that reads any spelling."""
    return {"native": "CAST(%s AS idgen)", "portable": "idgen_try(%s)"}[edition]


def sqlstate_of(connection, query, parameters):
    try:
        connection.execute(query, parameters)
    except psycopg.Error as error:
        return error.sqlstate
    return "no error"


def sendable(group):
    return [vector for vector in VECTORS[group] if "\0" not in vector["input"]]


def test_parts_print_with_both_fills(connection):
    for vector in VECTORS["ids"]:
        assert connection.row(
            "SELECT id::text, idgen_url(id)"
            " FROM idgen_make(%(session)s, %(counter)s, %(class)s) id", vector
        ) == (vector["text"], vector["url"])


@pytest.mark.parametrize("form", ["text", "url"])
def test_both_fills_read_back(form, connection, read):
    parts = ["session", "counter", "class", "class_number", "node"]
    for vector in VECTORS["ids"]:
        assert connection.row(
            "SELECT idgen_session(id), idgen_counter(id), idgen_class(id), idgen_class_number(id),"
            f" idgen_node(id) FROM {read} id", [vector[form]]
        ) == tuple(vector[part] for part in parts)


def test_the_ids_are_in_order(connection):
    texts = [vector["text"] for vector in VECTORS["ids"]]
    assert connection.column("SELECT unnest(%s::idgen[]) ORDER BY 1", [texts[::-1]]) == texts


def test_other_spellings(connection, read):
    for vector in VECTORS["spellings"]:
        assert connection.value(f"SELECT {read}", [vector["input"]]) == vector["text"]


def test_classes(connection):
    for vector in VECTORS["classes"]:
        assert connection.row(
            "SELECT idgen_class(idgen_make(1, 0, class)), idgen_class_number(class),"
            " idgen_suffix(class) FROM CAST(%(input)s AS text) class", vector
        ) == (vector["class"], vector["class_number"], vector["suffix"])


def test_bad_ids(connection, edition):
    refusal = {"native": "22P02", "portable": "23514"}[edition]
    for vector in sendable("bad_ids"):
        assert sqlstate_of(connection, "SELECT %(input)s::idgen", vector) == refusal, vector
        assert connection.value("SELECT idgen_try(%(input)s)", vector) is None


def test_bad_classes(connection):
    for vector in sendable("bad_classes"):
        assert sqlstate_of(connection, "SELECT idgen_next(%(input)s)", vector) == "22P02", vector


def test_parts_out_of_range(connection):
    make = "SELECT idgen_make(%(session)s, %(counter)s, %(class)s)"
    for vector in VECTORS["bad_parts"]:
        assert sqlstate_of(connection, make, vector) == "22003", vector

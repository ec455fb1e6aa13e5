"""The Python client against docs/vectors.json."""

import json

import idgen
import pytest

from harness.pages import ROOT

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

VECTORS = json.loads((ROOT / "docs/vectors.json").read_text())


def sqlstate_of(function, *arguments):
    with pytest.raises(idgen.InvalidInput) as raised:
        function(*arguments)
    return raised.value.sqlstate


def test_ids_print_and_read_back_in_order():
    ids = []
    for vector in VECTORS["ids"]:
        made = idgen.make(vector["session"], vector["counter"], vector["class"])
        assert (str(made), made.url) == (vector["text"], vector["url"])
        assert idgen.parse(vector["text"]) == idgen.parse(vector["url"]) == made
        assert (made.session, made.counter, made.class_name, made.class_number, made.node) == tuple(
            vector[part] for part in ("session", "counter", "class", "class_number", "node"))
        ids.append(made)
    assert sorted(reversed(ids)) == ids


def test_spellings():
    for vector in VECTORS["spellings"]:
        assert idgen.is_valid(vector["input"])
        assert str(idgen.parse(vector["input"])) == vector["text"]


def test_classes(database):
    with idgen.HighLowAllocator(database.conninfo) as ids:
        for vector in 2 * VECTORS["classes"]:
            assert idgen.class_name(vector["input"]) == vector["class"]
            assert ids.next(vector["input"])[12:] == vector["suffix"]


def test_bad_ids():
    for vector in VECTORS["bad_ids"]:
        assert not idgen.is_valid(vector["input"]), vector
        assert sqlstate_of(idgen.parse, vector["input"]) == "22P02"


def test_bad_classes_use_up_no_id(database):
    with idgen.HighLowAllocator(database.conninfo) as ids:
        for text in ["user", *(vector["input"] for vector in VECTORS["bad_classes"])]:
            assert sqlstate_of(idgen.class_name, text) == sqlstate_of(ids.next, text) == "22P02"
        assert ids.next("cls") == "#####1#####0cls"


def test_bad_parts():
    for vector in VECTORS["bad_parts"]:
        parts = vector["session"], vector["counter"], vector["class"]
        assert sqlstate_of(idgen.make, *parts) == "22003"


@pytest.mark.parametrize("call", [
    lambda: idgen.parse(b"#####1#####0cls"), lambda: idgen.class_name(7),
    lambda: idgen.make("1", 0, "cls"), lambda: idgen.make(1, 0.5, "cls")])
def test_wrong_types(call):
    with pytest.raises(TypeError, match="must be a"):
        call()

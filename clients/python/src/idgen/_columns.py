"""What the ORMs' columns have in common."""

import json
import re

from ._errors import InvalidInput
from ._ids import Fill, Id, parse

# Stands in a comparison for text that is no id. It is the last id, in a session that no node has.
OF_NO_ROW = "z" * 15

_FOR_A_URL = re.compile("[0-9a-z]{15}")


def respelled(value: object, fill: Fill) -> str | None:
    """None if it is no id."""
    if fill == "0" and isinstance(value, str) and _FOR_A_URL.fullmatch(value):
        return value
    try:
        return (value if isinstance(value, Id) else parse(str(value))).text(fill)
    except InvalidInput:
        return None


def from_server(value: str, fill: Fill) -> str:
    return value.replace("#", fill)


def as_list(array: object) -> object:
    """A driver gives an array of a type that it does not know as text, in which no id is quoted."""
    if not isinstance(array, str):
        return array
    items = re.sub("[^{},]+", lambda item: "null" if item[0] == "NULL" else f'"{item[0]}"',
                   array.rpartition("=")[2])
    return json.loads(items.replace("{", "[").replace("}", "]"))

"""Ids in the paths of URLs."""

from .._ids import parse


class IdConverter:
    """`<idgen:pk>`. A URL has 0 as the fill, and the view gets the id as the server prints it."""

    regex = "[0-9a-zA-Z]{15}"

    def to_python(self, value: str) -> str:
        return str(parse(value))

    def to_url(self, value: object) -> str:
        return parse(str(value)).url

"""Ids in the paths of URLs."""

from .._ids import Fill, parse


class IdConverter:
    """`<idgen:pk>`. A URL has 0 as the fill, and the view gets the id with `fill`."""

    regex = "[0-9a-zA-Z]{15}"
    fill: Fill = "0"

    def to_python(self, value: str) -> str:
        return parse(value).text(self.fill)

    def to_url(self, value: object) -> str:
        return parse(str(value)).url

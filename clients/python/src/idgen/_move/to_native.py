"""The portable edition's definitions, without the casts to text that would hide an id's indexes."""

import re

from .probing import Accepts, find_ids
from .session import identifier
from .to_portable import COMPARISONS, moments
from .tokens import (Node, Nodes, call_end, group, has, join, levels, names, parse, places, render,
                     split)

_PRINTED_FIELD = re.compile("#*(0|[1-9a-z][0-9a-z]*)")


def _is_printed_id(text: str) -> bool:
    return len(text) == 15 and all(
        _PRINTED_FIELD.fullmatch(part) for part in (text[:6], text[6:12], text[12:]))


def _taken_as_text(level: Nodes, index: int) -> str | None:
    return ("{}" if has(level, index, "(", "::", "text") else
            "(SELECT {})" if has(level, index - 3, "::", "text", "IN", "(") else None)


def _bare(nodes: Nodes) -> str:
    return re.sub(r"[()\s]|::text", "", render(nodes))


def _read_plainly(level: Nodes, index: int, home: str) -> None:
    """Here a cast reads any spelling, so what to_portable has made of one is a cast again."""
    arguments = split(level[index + 1].items, ",")
    if (list(map(len, arguments)) == [4, 5] and names(arguments[0], 0, home, "idgen_try")
            and names(arguments[1], 2, home, "idgen")
            and _bare(arguments[0][3:]) == _bare(arguments[1][:1])):
        level[index:index + 2] = [group(arguments[1])]


class _Rewriter:
    def __init__(self, home: str, ids: set[Node]) -> None:
        self._home = home
        self._ids = ids
        self._type = f"::{identifier(home)}.idgen"

    def rewrite(self, level: Nodes) -> None:
        for index in reversed(range(len(level))):
            if has(level, index, '"right"', "(") and not has(level, index - 1, "."):
                arguments = level[index + 1].items
                if self._is_cast_id(arguments[:3]) and has(arguments, 3, ","):
                    del arguments[1:3]
            elif names(level, index, self._home, "idgen_find") and has(level, index + 3, "("):
                if self._is_cast_id(arguments := level[index + 3].items):
                    del arguments[1:]
            elif has(level, index, "min", "(") or has(level, index, "max", "("):
                self._aggregate(level, index)
            elif has(level, index, "(", "::") and names(level, index + 2, self._home, "idgen"):
                self._cast_to_id(level, index)
        self._comparison(level)

    def _is_cast_id(self, nodes: Nodes) -> bool:
        return len(nodes) == 3 and nodes[0] in self._ids and has(nodes, 1, "::", "text")

    def _aggregate(self, level: Nodes, index: int) -> None:
        """Its result stays text, for whatever uses it."""
        arguments = level[index + 1].items
        if self._is_cast_id(arguments[has(arguments, 0, "DISTINCT"):]) and not has(
                level, index - 1, "."):
            del arguments[-2:]
            end = call_end(level, index + 1)
            level[index:end] = [group(level[index:end]), *parse("::text")]
            self._ids.add(level[index])

    def _cast_to_id(self, level: Nodes, index: int) -> None:
        inner = level[index].items
        if self._is_cast_id(inner) or len(inner) == 3 and has(inner, 1, "::", "text") and (
                inner[0].kind == "string" or inner[0].text == "NULL"):
            del inner[1:]

    def _as_id(self, nodes: Nodes) -> Nodes | None:
        if self._is_cast_id(nodes):
            return nodes[:1]
        # Text in any other form equals no id, and must not begin to.
        if len(nodes) == 3 and has(nodes, 1, "::", "text") and _is_printed_id(nodes[0].string):
            return [nodes[0], *parse(self._type)]
        return None

    def _as_ids(self, nodes: Nodes) -> Nodes | None:
        if len(nodes) == 4 and self._is_cast_id(nodes[:3]) and has(nodes, 3, "["):
            return nodes[:1]
        if len(nodes) == 2 and has(nodes, 0, "ARRAY", "["):
            elements = [self._as_id(each) or [] for each in split(nodes[1].items, ",")]
            if all(elements):
                return parse(f"ARRAY[{render(join(elements, ','))}]")
        return None

    def _comparison(self, level: Nodes) -> None:
        """The server writes each one in parentheses of its own."""
        left = self._as_id(level[:3])
        if not left or len(level) < 5:
            return
        if len(level) == 5 and has(level, 3, "IN") and level[4] in self._ids:
            level[:3] = left
            return
        width = 3 if has(level, 3, "IS", "DISTINCT", "FROM") else int(level[3].text in COMPARISONS)
        operator, right = level[3:3 + width], level[3 + width:]
        if not operator or not any(
                node in self._ids for each in levels(level) for node in each):
            return
        if len(right) == 2 and right[0].text in ("ANY", "ALL"):
            ids = self._as_ids(right[1].items)
            if ids:
                level[:] = [*left, *operator, right[0], group(ids)]
        elif other := self._as_id(right):
            level[:] = [*left, *operator, *other]


def to_native(nodes: Nodes, home: str, accepts: Accepts) -> str:
    for level, index in places(nodes):
        if names(level, index, "idgen_catalog", "c_text"):
            level[index:index + 3] = parse("text")
        elif has(level, index, "COALESCE", "("):
            _read_plainly(level, index, home)
    for call, at in moments(nodes, home):
        if has(at, len(at) - 2, "::", "text"):
            end = call.items.index(at[-1]) + 1
            call.items[end:end] = parse("::timestamptz")
    plain = render(nodes)
    rewriter = _Rewriter(home, find_ids(nodes, accepts, _taken_as_text))
    for level in levels(nodes):
        rewriter.rewrite(level)
    # With its casts a definition means the same, and is only slower.
    rewritten = render(nodes)
    return rewritten if rewritten == plain or accepts(rewritten) else plain

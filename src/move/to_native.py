"""Definitions of the portable edition, without the casts to text that would hide an id's indexes.

A dump does not show which operands are ids, so the target is asked: it is given the definition
with a call around one operand, and accepts that only for an id.
"""

import re
from typing import Optional

from .session import identifier
from .to_portable import COMPARISONS, Accepts, moments
from .tokens import (Node, Nodes, call_end, group, has, join, levels, names, parse, places, render,
                     split)

_PRINTED_FIELD = re.compile("#*(0|[1-9a-z][0-9a-z]*)")


def _probe_functions(home: str) -> str:
    """Strings could be cast to ids, so for them a call is made ambiguous.

    Not in pg_temp: from PostgreSQL 19, no lasting view or function may call one there.
    """
    id_type = f"{identifier(home)}.idgen"
    return "CREATE SCHEMA idgen_probe;" + "".join(
        f"CREATE FUNCTION idgen_probe.of_id({arguments.format(array)}) RETURNS text{array} "
        "LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN NULL; END';"
        for array in ("", "[]")
        for arguments in (id_type.replace("{", "{{").replace("}", "}}") + "{}", "text{}",
                          "text{}, boolean = true"))


def _is_printed_id(text: str) -> bool:
    return len(text) == 15 and all(
        _PRINTED_FIELD.fullmatch(part) for part in (text[:6], text[6:12], text[12:]))


def _find_ids(nodes: Nodes, home: str, accepts: Accepts) -> set[Node]:
    """The groups that hold an id, an array of them or a query for them, and are taken as text."""
    # Equal operands are tried together, since GROUP BY must go on matching.
    alike: dict[str, Nodes] = {}
    for level, index in places(nodes):
        operand = render(level[index:index + 1]).strip()
        if has(level, index, "(", "::", "text"):
            alike.setdefault(f"idgen_probe.of_id({operand})", []).append(level[index])
        elif has(level, index - 3, "::", "text", "IN", "("):
            alike.setdefault(f"(SELECT idgen_probe.of_id({operand}))", []).append(level[index])
    return {node for probe, same in alike.items()
            if accepts(_probe_functions(home) + render(nodes, dict.fromkeys(same, probe)))
            for node in same}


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

    def _as_id(self, nodes: Nodes) -> Optional[Nodes]:
        if self._is_cast_id(nodes):
            return nodes[:1]
        # Text in any other form equals no id, and must not begin to.
        if len(nodes) == 3 and has(nodes, 1, "::", "text") and _is_printed_id(nodes[0].string):
            return [nodes[0], *parse(self._type)]
        return None

    def _as_ids(self, nodes: Nodes) -> Optional[Nodes]:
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
    for call, at in moments(nodes, home):
        if has(at, len(at) - 2, "::", "text"):
            end = call.items.index(at[-1]) + 1
            call.items[end:end] = parse("::timestamptz")
    plain = render(nodes)
    rewriter = _Rewriter(home, _find_ids(nodes, home, accepts))
    for level in levels(nodes):
        rewriter.rewrite(level)
    # With its casts a definition means the same, and is only slower.
    rewritten = render(nodes)
    return rewritten if rewritten == plain or accepts(rewritten) else plain

"""Numbered columns. Each edition has its own triggers, so they are read and set up again."""

from dataclasses import dataclass
from typing import Optional

from .installation import NATIVE, Installation
from .report import Findings
from .session import Row, Session, identifier, literal
from .tokens import Nodes, has, parse, render, split

_TRIGGERS = """
    SELECT t.tableoid::int8 AS catalog, t.oid::int8, tgrelid::int8 AS table_oid, tgenabled,
           tgrelid::regclass::text AS table, encode(tgargs, 'hex') AS packed,
           CASE WHEN tgtype = 7 AND tgparentid = 0 THEN pg_get_triggerdef(t.oid) END AS definition,
           ARRAY(SELECT convert_from(decode(hit[1], 'hex'), getdatabaseencoding()) FROM
                   regexp_matches(encode(tgargs, 'hex'), '((?:0[^0]|[^0].)*)00', 'g') hit
                ) AS arguments
      FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid JOIN pg_namespace n ON n.oid = pronamespace
     WHERE tgnargs = 3 AND (nspname, proname) IN (
             ({home}, 'idgen_number_row'), ('idgen_catalog', 'offer'), ('idgen_catalog', 'fill'))
     ORDER BY t.oid"""

_SWITCHES = {"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS", "O": "ENABLE"}


@dataclass(frozen=True)
class Numbering:
    table: str
    table_oid: int
    column: str
    per: list[str]
    dated_by: Optional[str]
    condition: str
    # Series, format and zone.
    arguments: list[str]

    def call(self, condition: str) -> str:
        series, format, zone = map(literal, self.arguments)
        return (f"SELECT idgen_number_rows({literal(self.table)}::regclass, {literal(self.column)},"
                f" {format}, {zone}, ARRAY[{', '.join(map(literal, self.per))}]::name[],"
                f" {literal(self.dated_by)}, {literal(None if condition == 'true' else condition)},"
                f" {series})")


@dataclass(frozen=True)
class Numberings:
    triggers: set[tuple[int, int]]
    columns: list[Numbering]
    # Queries for the statements that switch triggers off, or on for replicas.
    switches: list[str]


def _columns_in(nodes: Nodes) -> list[str]:
    return [level[index + 2].name or "" for level, index in _references(nodes)]


def _references(nodes: Nodes) -> list[tuple[Nodes, int]]:
    """Where NEW is named, in the order of the text."""
    found = []
    for index, node in enumerate(nodes):
        found += [(nodes, index)] if has(nodes, index, "new", ".") else _references(node.items)
    return found


def _read(trigger: Row, is_native: bool) -> Numbering:
    definition = parse(trigger["definition"])
    when = next(node.items for index, node in enumerate(definition)
                if has(definition, index - 2, "ROW", "WHEN"))
    if is_native:
        # (idgen_has_number(number, date, per...) OR condition)
        call, condition = when[0].items[3], when[0].items[5:]
        number, date, *parts = split(call.items, ",")
        per = [node for part in parts for node in part]
    else:
        # present(number, its type, per, date, condition)
        number, _, per, date, condition = split(when[3].items, ",")[:5]
    for level, index in reversed(_references(condition)):
        level[index + 2].space = level[index].space
        del level[index:index + 2]
    return Numbering(trigger["table"], trigger["table_oid"], _columns_in(number)[0],
                     _columns_in(per), next(iter(_columns_in(date)), None),
                     render(condition).strip(), trigger["arguments"])


def _switch(trigger: Row) -> str:
    switch = _SWITCHES[trigger["tgenabled"]]
    action = literal(f"ALTER TABLE ONLY {trigger['table']} {switch} TRIGGER ")
    packed = " || ".join(
        f"convert_to({literal(each)}, getdatabaseencoding()) || decode('00', 'hex')"
        for each in trigger["arguments"])
    return f"""SELECT {action} || quote_ident(tgname) FROM pg_trigger
                WHERE tgrelid = to_regclass({literal(trigger['table'])}) AND tgargs = {packed}"""


def read_numberings(source: Session, idgen: Installation, findings: Findings) -> Numberings:
    is_native = idgen.edition == NATIVE
    triggers = source.rows(_TRIGGERS.format(home=literal(idgen.home)))
    sets: dict[tuple[str, str], list[Row]] = {}
    for trigger in triggers:
        sets.setdefault((trigger["table"], trigger["packed"]), []).append(trigger)
    columns, switches = [], []
    for (table, _), members in sets.items():
        states = {trigger["tgenabled"] for trigger in members}
        if len(members) != (4 if is_native else 5) or len(states) > 1:
            findings.obstacles.append(
                f"table {table}: some of the triggers of series "
                f"{identifier(members[0]['arguments'][0])} are missing or switched off. "
                "Call idgen_stop_numbering and then idgen_number_rows.")
            continue
        columns += [_read(trigger, is_native) for trigger in members if trigger["definition"]]
        if states != {"O"}:
            switches.append(_switch(members[0]))
    return Numberings({(each["catalog"], each["oid"]) for each in triggers}, columns, switches)

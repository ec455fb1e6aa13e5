"""Numbered columns. Each edition has its own triggers, so they are read and set up again."""

from dataclasses import dataclass
from typing import Optional

from .report import Findings
from .session import Row, Session, identifier, literal

_SETUPS = """
    SELECT s.tbl::int8 AS table_oid, s.tbl::regclass::text AS table, s.series, is_complete,
           is_inherited OR EXISTS (
             SELECT FROM pg_inherits JOIN idgen_catalog.numbering_state p ON p.tbl = inhparent
              WHERE inhrelid = s.tbl AND p.series = s.series) AS comes_with_parent,
           ARRAY(SELECT DISTINCT enabled::text FROM idgen_catalog.numbering_part p
                  WHERE p.tbl = s.tbl AND p.series = s.series AND is_for_rows) AS states,
           setup.condition, ARRAY[
             col, idgen_catalog.format_as_given(setup), zone, per::text, dated_by
           ]::text[] AS before_condition,
           ARRAY[s.series, start_at::text, sealed::text, in_order::text] AS after_condition
      FROM idgen_catalog.numbering_state s, idgen_catalog.setup_of(s.tbl, s.series) setup
     ORDER BY s.tbl, s.series"""

_TRIGGERS = """
    SELECT 'pg_trigger'::regclass::int8 AS catalog, oid::int8 FROM idgen_catalog.numbering_part"""

_SWITCHES = {"D": "DISABLE", "R": "ENABLE REPLICA", "A": "ENABLE ALWAYS"}


@dataclass(frozen=True)
class Numbering:
    table: str
    table_oid: int
    condition: Optional[str]
    # The other arguments of idgen_number_rows.
    before_condition: list[Optional[str]]
    after_condition: list[str]

    def call(self, condition: Optional[str]) -> str:
        arguments = map(literal, [*self.before_condition, condition, *self.after_condition])
        return f"SELECT idgen_number_rows({literal(self.table)}::regclass, {', '.join(arguments)})"


@dataclass(frozen=True)
class Numberings:
    triggers: set[tuple[int, int]]
    columns: list[Numbering]
    # Queries for the statements that switch triggers off, or on for replicas.
    switches: list[str]


def _switch(setup: Row) -> str:
    action = literal(f"ALTER TABLE ONLY {setup['table']} {_SWITCHES[setup['states'][0]]} TRIGGER ")
    return f"""SELECT {action} || quote_ident(name) FROM idgen_catalog.numbering_part
                WHERE tbl = to_regclass({literal(setup['table'])})
                  AND series = {literal(setup['series'])}"""


def read_numberings(source: Session, findings: Findings) -> Numberings:
    columns, switches = [], []
    for setup in source.rows(_SETUPS):
        is_off = setup["states"] in (["D"], ["R"]) and setup["before_condition"][1] is not None
        if len(setup["states"]) > 1 or not (setup["is_complete"] or is_off):
            findings.obstacles.append(
                f"table {setup['table']}: some of the triggers of series "
                f"{identifier(setup['series'])} are missing or switched off. "
                "Call idgen_number_rows again.")
            continue
        if not setup["comes_with_parent"]:
            columns.append(Numbering(setup["table"], setup["table_oid"], setup["condition"],
                                     setup["before_condition"], setup["after_condition"]))
        if setup["states"] != ["O"]:
            switches.append(_switch(setup))
    return Numberings({(each["catalog"], each["oid"]) for each in source.rows(_TRIGGERS)},
                      columns, switches)

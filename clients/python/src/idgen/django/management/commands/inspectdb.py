"""inspectdb, with idgen's fields."""

import re
from collections.abc import Iterator
from typing import Any

from django.core.management.commands import inspectdb

# A domain's column is described to clients as its base type, so this goes by the catalog.
_COLUMN_TYPE = """
    SELECT t.typname, pg_catalog.format_type(a.atttypid, a.atttypmod), ARRAY(
      SELECT pg_catalog.pg_get_expr(conbin, conrelid) FROM pg_catalog.pg_constraint
      WHERE conrelid = a.attrelid AND conkey = ARRAY[a.attnum] AND contype = 'c' AND convalidated)
    FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    WHERE a.attrelid = pg_catalog.quote_ident(%s)::pg_catalog.regclass AND a.attname = %s"""
_NAME = r'(?:\w+|(?:"[^"]*")+)'
# What stands for idgen('cls') in the portable edition.
_CLASS_CHECK = re.compile(rf"""\("right"\(\({_NAME}\)::text, 3\) = '#*([0-9a-z]+)'::text\)""")


class Command(inspectdb.Command):
    def handle_inspection(self, options: dict[str, Any]) -> Iterator[str]:
        lines = list(super().handle_inspection(options))
        if any(" = idgen.django." in line for line in lines):
            lines.insert(lines.index(f"from {self.db_module} import models"), "import idgen.django")
        yield from lines

    def get_field_type(self, connection: Any, table_name: str,
                       row: Any) -> tuple[str, dict[str, Any], list[str]]:
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(_COLUMN_TYPE, [table_name, row.name])
                type_name, declared, checks = cursor.fetchone()
            if type_name == "idgen":
                return "idgen.django.IdgenField", _id_options(declared, checks, row.default), []
            if type_name == "int8" and (call := _call("idgen_snowflake", row.default)):
                return "idgen.django.SnowflakeField", {"layout": call[1]} if call[1] else {}, []
        described: tuple[str, dict[str, Any], list[str]] = super().get_field_type(
            connection, table_name, row)
        return described


def _id_options(declared: str, checks: list[str], default: str | None) -> dict[str, Any]:
    checked = next(filter(None, map(_CLASS_CHECK.fullmatch, checks)), None)
    admitted, drawn = _call("idgen", declared) or checked, _call("idgen_next", default)
    if admitted:
        return {"id_class": admitted[1], "typed": True, **({} if drawn else {"made_by": None})}
    return {"id_class": drawn[1]} if drawn else {}


def _call(name: str, sql: str | None) -> re.Match[str] | None:
    """Matches name() and name('text'), in any schema. Its group is the text."""
    return re.fullmatch(rf"(?:{_NAME}\.)?{name}\((?:'([^']*)'(?:::text)?)?\)", sql or "")

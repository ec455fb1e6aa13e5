"""The SQL that follows loaddata and flush, and that of joins."""

from collections.abc import Iterable
from typing import Any

from django.db import NotSupportedError
from django.db.backends.postgresql import operations
from django.db.models import CharField, Func, TextField

from .._allocators import drop_allocators
from .._edition import is_portable

_GENERATED_COLUMNS = r"""
    SELECT 1 FROM pg_catalog.pg_attribute a
    LEFT JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
    WHERE a.attrelid = pg_catalog.to_regclass(%s) AND NOT a.attisdropped
      AND (a.atttypid = pg_catalog.to_regtype('idgen')
           OR pg_catalog.pg_get_expr(d.adbin, d.adrelid) ~ '\midgen_')"""

# Only idgen_holes knows which of these columns have a series.
_MAYBE_NUMBERED_COLUMNS = r"""
    SELECT a.attrelid::pg_catalog.regclass::text, a.attname
    FROM pg_catalog.unnest(%s::text[]) AS name
    JOIN pg_catalog.pg_attribute a ON a.attrelid = pg_catalog.to_regclass(name)
    LEFT JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (a.attrelid, a.attnum)
    WHERE a.attnum > 0 AND NOT a.attisdropped
      AND (pg_catalog.pg_get_expr(d.adbin, d.adrelid) ~ '\midgen_gapless\M' OR EXISTS (
        SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = a.attrelid AND NOT tgisinternal))
    ORDER BY 1, a.attnum"""

# A series of which another table still has a number must go on.
_RESTART_SERIES = """BEGIN
    PERFORM idgen_gapless_drop(s.series)
    FROM idgen_gapless_series s LEFT JOIN idgen_holes(%s, %s) h
      ON (h.series, coalesce(h.period, 0), h.first, h.last)
       = (s.series, coalesce(s.period, 0), 1, s.last)
    WHERE s.last > 0 GROUP BY s.series HAVING count(h.series) = count(*);
EXCEPTION WHEN object_not_in_prerequisite_state OR insufficient_privilege THEN
END"""


class DatabaseOperations(operations.DatabaseOperations):
    def sql_flush(self, style: Any, tables: list[str], **options: Any) -> list[str]:
        """Also restarts the gapless series of these tables, which would else begin with a hole."""
        statements: list[str] = super().sql_flush(style, tables, **options)
        if self.has_function("idgen_holes"):
            columns = self._rows(_MAYBE_NUMBERED_COLUMNS, list(map(self.quote_name, tables)))
            statements += [self.compose_sql("DO %s;", [self.compose_sql(_RESTART_SERIES, column)])
                           for column in columns]
        return statements

    def sequence_reset_sql(self, style: Any, model_list: Iterable[Any]) -> list[str]:
        """Also moves the generators past the ids in these models' tables."""
        models = list(model_list)
        statements: list[str] = super().sequence_reset_sql(style, models)
        # The fixture may hold ids of a session that this process has leased.
        drop_allocators(self.connection.alias)
        for table in sorted({model._meta.db_table for model in models}):
            name = self.quote_name(table)
            if not self._rows(_GENERATED_COLUMNS, name):
                continue
            if is_portable(self.connection) and not self.has_function("idgen_catch_up"):
                raise NotSupportedError('This database has an earlier idgen. Update it with '
                                        'IdgenExtension(edition="portable") in a migration.')
            statements.append(self.compose_sql("SELECT * FROM idgen_catch_up(%s);", [name]))
        return statements

    def prepare_join_on_clause(self, lhs_table: str, lhs_field: Any, rhs_table: str,
                               rhs_field: Any) -> Any:
        """A generic relation keeps ids as text, in any spelling and among other keys."""
        sides = [lhs_field.get_col(lhs_table), rhs_field.get_col(rhs_table)]
        kinds = [side.output_field.get_internal_type() for side in sides]
        if kinds.count("IdgenField") == 1:
            at = 1 - kinds.index("IdgenField")
            if isinstance(sides[at].output_field, CharField | TextField):
                sides[at] = Func(sides[at], function="idgen_try")
                return tuple(sides)
        return super().prepare_join_on_clause(lhs_table, lhs_field, rhs_table, rhs_field)

    def has_function(self, name: str) -> bool:
        return bool(self._rows("SELECT pg_catalog.to_regproc(%s) IS NOT NULL", name)[0][0])

    def _rows(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self.connection.cursor() as cursor:
            cursor.execute(query, parameters)
            return list(cursor.fetchall())

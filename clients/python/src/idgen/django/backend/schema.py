"""Changing the type of a column that a table's numbering goes by."""

import copy
from contextlib import nullcontext
from typing import Any

from django.db import transaction
from django.db.backends.postgresql import schema

# In SQL, so that sqlmigrate prints the whole of it.
_PAUSE = """DECLARE n record; again text := ''; BEGIN
  IF to_regproc('idgen_numbered_columns') IS NOT NULL THEN
    FOR n IN SELECT * FROM idgen_numbered_columns()
      WHERE tbl IN (SELECT to_regclass(name) FROM unnest(%s::text[]) name)
    LOOP
      again := again || format('SELECT idgen_number_rows(' || repeat('%%L, ', 10) || '%%L);',
        n.tbl, n.col, n.format, n.zone, n.per, n.dated_by, n.only_when, n.series, n.start_at,
        n.sealed, n.in_order);
      PERFORM idgen_stop_numbering(n.tbl, n.col);
    END LOOP;
  END IF;
  PERFORM set_config('idgen_django.again', again, true);
END"""
_RESUME = "DO $$ BEGIN EXECUTE current_setting('idgen_django.again'); END $$"


class DatabaseSchemaEditor(schema.DatabaseSchemaEditor):
    def _alter_field(self, model: Any, old_field: Any, new_field: Any, old_type: str,
                     new_type: str, old_db_params: Any, new_db_params: Any,
                     strict: bool = False) -> None:
        """PostgreSQL refuses a new type while the numbering's triggers use the column."""
        retyped = ((old_type, old_db_params.get("collation"), old_field.db_comment)
                   != (new_type, new_db_params.get("collation"), new_field.db_comment))
        tables = self._numbered_tables(model) if retyped else []
        with transaction.atomic(self.connection.alias) if tables else nullcontext():
            if tables and old_field.column != new_field.column:
                # First, so that the set-up is noted with the new name.
                self.execute(self._rename_field_sql(model._meta.db_table, old_field, new_field,
                                                    old_type))
                old_field = copy.copy(old_field)
                old_field.column = new_field.column
            if tables:
                self.execute("DO %s", [self.connection.ops.compose_sql(_PAUSE, [tables])])
            super()._alter_field(model, old_field, new_field, old_type, new_type, old_db_params,
                                 new_db_params, strict)
            if tables:
                self.execute(_RESUME, None)

    def _numbered_tables(self, model: Any) -> list[str]:
        """Also of the models that refer to it, whose columns change with a key."""
        related = [field.related_model for field in model._meta.get_fields(include_hidden=True)
                   if field.auto_created and field.related_model]
        return sorted({self.quote_name(one._meta.db_table) for one in [model, *related]
                       if any(getattr(field, "is_number", False) for field in one._meta.fields)})

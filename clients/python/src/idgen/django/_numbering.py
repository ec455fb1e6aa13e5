"""Operations for migrations that number rows."""

from collections.abc import Sequence
from typing import Any

from django.db import models
from django.db.migrations.operations.base import Operation, OperationCategory
from django.db.models.sql import Query


class _Numbering(Operation):
    """The arguments are those of idgen_number_rows, with the names of fields for columns."""

    def __init__(self, model_name: str, name: str, format: str = "{0}", zone: str = "UTC",
                 per: Sequence[str] = (), dated_by: str | None = None,
                 only_when: models.Q | str | None = None, series: str | None = None,
                 start_at: int = 1, sealed: bool = False, in_order: bool = False) -> None:
        if isinstance(per, str):
            raise TypeError(f"per must be a list of fields, such as [{per!r}]")
        self.model_name = model_name
        self.name = name
        self.format = format
        self.zone = zone
        self.per = per
        self.dated_by = dated_by
        self.only_when = only_when
        self.series = series
        self.start_at = start_at
        self.sealed = sealed
        self.in_order = in_order

    def state_forwards(self, app_label: str, state: Any) -> None:
        pass

    def rename(self, old: str, new: str) -> None:
        """Follows a field's new name, but not into SQL or the format."""
        def renamed(path: str) -> str:
            field, separator, lookup = path.partition("__")
            return (new if field == old else field) + separator + lookup

        def rename_in(condition: Any) -> None:
            for at, child in enumerate(getattr(condition, "children", [])):
                if isinstance(child, tuple):
                    condition.children[at] = renamed(child[0]), child[1]
                rename_in(child)

        self.name, self.per = renamed(self.name), list(map(renamed, self.per))
        self.dated_by = self.dated_by and renamed(self.dated_by)
        rename_in(self.only_when)

    def start(self, app_label: str, schema_editor: Any, state: Any) -> None:
        model = state.apps.get_model(app_label, self.model_name)
        if self.allow_migrate_model(schema_editor.connection.alias, model):
            # A new database has the version of the portable file that an earlier migration runs.
            rules = [self.start_at, self.sealed, self.in_order]
            rules = [] if rules == [1, False, False] else rules
            schema_editor.execute(
                "SELECT idgen_number_rows(%s, %s, %s, %s, %s::name[], %s, %s, %s"
                f"{', %s' * len(rules)})",
                [*self._target(model, schema_editor), self.format, self.zone,
                 [_column(model, name) for name in self.per],
                 self.dated_by and _column(model, self.dated_by),
                 self._condition(model, schema_editor), self.series, *rules])

    def stop(self, app_label: str, schema_editor: Any, state: Any) -> None:
        model = state.apps.get_model(app_label, self.model_name)
        if self.allow_migrate_model(schema_editor.connection.alias, model):
            schema_editor.execute("SELECT idgen_stop_numbering(%s, %s)",
                                  self._target(model, schema_editor))

    def _target(self, model: Any, schema_editor: Any) -> list[str]:
        return [schema_editor.quote_name(model._meta.db_table), _column(model, self.name)]

    def _condition(self, model: Any, schema_editor: Any) -> str | None:
        if not isinstance(self.only_when, models.Q):
            return self.only_when
        connection = schema_editor.connection
        query = Query(model, alias_cols=False)
        where = query.build_where(self.only_when)
        sql, parameters = where.as_sql(query.get_compiler(connection=connection), connection)
        return str(connection.ops.compose_sql(sql, parameters))


def _column(model: Any, field_name: str) -> str:
    return str(model._meta.get_field(field_name).column)


class NumberRows(_Numbering):
    """From here on the table fills the field by itself, and leaves no hole."""

    category: Any = OperationCategory.ADDITION

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any,
                          to_state: Any) -> None:
        self.start(app_label, schema_editor, to_state)

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any,
                           to_state: Any) -> None:
        self.stop(app_label, schema_editor, from_state)

    def describe(self) -> str:
        return f"Number the rows of {self.model_name} in field {self.name}"

    @property
    def migration_name_fragment(self) -> str:
        return f"number_{self.model_name.lower()}_{self.name.lower()}"


class StopNumbering(_Numbering):
    """Undoes a NumberRows. Give it the same arguments, so that it can be undone in turn."""

    category: Any = OperationCategory.REMOVAL

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any,
                          to_state: Any) -> None:
        self.stop(app_label, schema_editor, from_state)

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any,
                           to_state: Any) -> None:
        self.start(app_label, schema_editor, to_state)

    def describe(self) -> str:
        return f"Stop numbering the rows of {self.model_name} in field {self.name}"

    @property
    def migration_name_fragment(self) -> str:
        return f"stop_numbering_{self.model_name.lower()}_{self.name.lower()}"

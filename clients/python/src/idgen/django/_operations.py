"""Operations for migrations that install idgen and adopt keys."""

from typing import Any, Literal

from django.db import NotSupportedError, models, router
from django.db.migrations.operations.base import Operation, OperationCategory

from .._sql_files import portable_sql
from ._edition import edition_of, has_native_files
from ._fields import IdgenField

# A key that has been adopted by hand needs only the new state.
_ADOPT = """BEGIN
  IF (SELECT atttypid <> 'idgen'::regtype FROM pg_attribute
      WHERE attrelid = %(table)s::regclass AND attname = %(column)s) THEN
    EXECUTE (SELECT idgen_adopt_ddl(%(table)s, %(kind)s, %(class)s, %(layout)s, %(column)s));
  END IF;
END"""


class IdgenExtension(Operation):
    """Installs that edition, unless the database has the other. It updates the portable one.

    Going back leaves it: a new one would start its ids again, and other apps may use it.
    """

    category: Any = OperationCategory.ADDITION

    def __init__(self, schema: str | None = None,
                 edition: Literal["native", "portable"] = "native") -> None:
        if edition not in ("native", "portable"):
            raise ValueError(f'edition must be "native" or "portable", not {edition!r}')
        self.schema = schema
        self.edition = edition

    def state_forwards(self, app_label: str, state: Any) -> None:
        pass

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any,
                          to_state: Any) -> None:
        connection = schema_editor.connection
        if not router.allow_migrate(connection.alias, app_label):
            return
        found = edition_of(connection)
        if found not in (None, self.edition):
            return
        schema = self.schema and '"{}"'.format(self.schema.replace('"', '""'))
        if self.edition == "portable":
            statements = _in_schema(schema, portable_sql(), connection)
        elif schema_editor.collect_sql or not found and has_native_files(connection):
            place = f" SCHEMA {schema}" if schema else ""
            statements = [f"CREATE EXTENSION IF NOT EXISTS idgen{place}"]
        elif found:
            return
        else:
            raise NotSupportedError('This server lacks the extension idgen. Install it there, or '
                                    'write IdgenExtension(edition="portable").')
        if schema:
            schema_editor.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}", None)
        for statement in statements:
            schema_editor.execute(statement, None)

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any,
                           to_state: Any) -> None:
        pass

    def describe(self) -> str:
        return "Create extension idgen"

    @property
    def migration_name_fragment(self) -> str:
        return "idgen_extension"


def _in_schema(schema: str | None, sql: str, connection: Any) -> list[str]:
    """As one text, so that the setting holds in a migration that is not atomic too."""
    if not schema:
        return [sql]
    with connection.cursor() as cursor:
        cursor.execute("SHOW search_path")
        back = connection.ops.compose_sql("SELECT set_config('search_path', %s, true)",
                                          cursor.fetchone())
    return [f"SET LOCAL search_path = {schema};\n{sql}\n{back}"]


class AdoptKey(Operation):
    """Runs idgen_adopt_ddl on a model's integer key, which from here on is `field`.

    An IdgenField makes high-low ids, and any other field snowflakes. `model` may be of another
    app, as "auth.User" is.
    """

    category: Any = OperationCategory.ALTERATION
    reversible = False

    def __init__(self, model: str, field: Any, layout: str = "twitter") -> None:
        if not (field.primary_key and (isinstance(field, models.BigIntegerField)
                                       or isinstance(field, IdgenField) and field.made_by)):
            raise ValueError("the field must be a primary key: a BigAutoField, a SnowflakeField, "
                             "or an IdgenField that makes ids")
        self.model = model
        self.field = field
        self.layout = layout

    def state_forwards(self, app_label: str, state: Any) -> None:
        key = self._key(app_label)
        (name,) = (name for name, field in state.models[key].fields.items() if field.primary_key)
        state.alter_field(*key, name, self.field, preserve_default=True)

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any,
                          to_state: Any) -> None:
        model = from_state.apps.get_model(*self._key(app_label))
        if self.allow_migrate_model(schema_editor.connection.alias, model):
            id_class = getattr(self.field, "id_class", None)
            call = schema_editor.connection.ops.compose_sql(_ADOPT, {
                "table": schema_editor.quote_name(model._meta.db_table),
                "column": model._meta.pk.column, "class": id_class,
                "kind": "high-low" if id_class else "snowflake",
                "layout": getattr(self.field, "layout", self.layout)})
            schema_editor.execute("DO %s", [call])

    def describe(self) -> str:
        return f"Adopt the key of {self.model}"

    def _key(self, app_label: str) -> tuple[str, str]:
        app, _, name = self.model.rpartition(".")
        return app or app_label, name.lower()

"""System checks that look beyond one field."""

from collections.abc import Sequence
from typing import Any

from django.apps import apps
from django.core import checks
from django.db import connections, migrations, models, router

from . import _history
from ._fields import id_field_behind
from ._number_fields import number_fields

_ADOPTED_COLUMNS = r"""
    SELECT c.relname, a.attname, t.typname
    FROM pg_catalog.pg_attrdef d
    JOIN pg_catalog.pg_attribute a ON (a.attrelid, a.attnum) = (d.adrelid, d.adnum)
    JOIN pg_catalog.pg_class c ON c.oid = d.adrelid
    JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    WHERE pg_catalog.pg_table_is_visible(c.oid)
      AND pg_catalog.pg_get_expr(d.adbin, d.adrelid) ~ '\midgen_(snowflake|next|incr)\M'"""


def unnumbered_fields(app_configs: Any, **_: Any) -> list[checks.CheckMessage]:
    fields = [field for model in _models(app_configs) if model._meta.managed
              for field in number_fields(model) if field.model is model]
    history = _history.operations() if fields else []
    own_sql = "".join(str(one.sql) for _, one in history if isinstance(one, migrations.RunSQL))

    def is_numbered(field: Any) -> bool:
        options = field.model._meta
        return "idgen_number_rows" in own_sql and options.db_table in own_sql or any(
            (one.model_name.lower(), one.name) == (options.model_name, field.name)
            for one in _history.numberings(history, options.app_label))

    return [checks.Warning(
        "No migration numbers this field, so it stays NULL.", obj=field, id="idgen.W003",
        hint=f'Add NumberRows("{field.model._meta.model_name}", "{field.name}") to a migration.')
        for field in fields if not is_numbered(field)]


def keys_of_another_type(app_configs: Any, databases: Sequence[str] | None = None,
                         **_: Any) -> list[checks.CheckMessage]:
    """Django finds no row by a value that it takes to be out of a field's range."""
    messages: list[checks.CheckMessage] = []
    for alias in databases or ():
        if connections[alias].vendor != "postgresql":
            continue
        with connections[alias].cursor() as cursor:
            cursor.execute(_ADOPTED_COLUMNS)
            types = {(table, column): name for table, column, name in cursor.fetchall()}
        for model in _models(app_configs):
            for field in model._meta.local_concrete_fields:
                name = types.get((model._meta.db_table, field.column))
                if _is_too_narrow(field, name) and router.allow_migrate_model(alias, model):
                    messages.append(_too_narrow(field, name == "idgen"))
    return messages


def _models(app_configs: Any) -> list[Any]:
    return [model for app in app_configs or apps.get_app_configs() for model in app.get_models()]


def _is_too_narrow(field: Any, type_name: str | None) -> bool:
    return isinstance(field, models.IntegerField) and (
        type_name == "idgen" and not id_field_behind(field)
        or type_name == "int8" and not isinstance(field, models.BigIntegerField))


def _too_narrow(field: Any, holds_ids: bool) -> checks.Error:
    right = "an IdgenField" if holds_ids else (
        "a BigAutoField (for another's app, by default_auto_field in a subclass of its AppConfig)")
    return checks.Error(
        f"The column gets values that a {type(field).__name__} cannot hold, so lookups miss rows.",
        hint=f"Make it {right}, and put AdoptKey in a migration.", obj=field, id="idgen.E001")

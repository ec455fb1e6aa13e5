"""Databases whose tables are made straight from the models, as with TEST: {"MIGRATE": False}."""

from typing import Any

from django.apps import apps
from django.db import connections, router
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

from . import _history
from ._edition import edition_of, has_native_files
from ._filled_field import FilledField
from ._operations import IdgenExtension


def install(app_config: Any, using: str, **_: Any) -> None:
    connection = connections[using]
    if _needs_it(app_config, using) and not edition_of(connection):
        operation = next(
            (one for _, one in _history.operations() if isinstance(one, IdgenExtension)), None)
        if operation is None or not has_native_files(connection):
            edition: Any = "native" if has_native_files(connection) else "portable"
            operation = IdgenExtension(operation.schema if operation else None, edition)
        with connection.schema_editor() as editor:
            operation.database_forwards(app_config.label, editor, None, None)


def number_rows(app_config: Any, using: str, **options: Any) -> None:
    # flush sends this signal too, with no plan.
    if "plan" in options and _needs_it(app_config, using):
        state = ProjectState.from_apps(apps)
        with connections[using].schema_editor() as editor:
            for numbering in _history.numberings(_history.operations(), app_config.label):
                numbering.start(app_config.label, editor, state)


def _needs_it(app_config: Any, using: str) -> bool:
    return (MigrationLoader.migrations_module(app_config.label)[0] is None
            and connections[using].vendor == "postgresql"
            and any(isinstance(field, FilledField) and model._meta.managed
                    for model in router.get_migratable_models(app_config, using)
                    for field in model._meta.local_fields))

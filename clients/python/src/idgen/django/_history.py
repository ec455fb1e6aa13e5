"""What a project's migrations do with idgen, as read from their files."""

import copy
from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import migrations
from django.db.migrations.loader import MigrationLoader

from ._numbering import NumberRows, StopNumbering


class _Loader(MigrationLoader):
    """It also finds the migrations that a test run has switched off."""

    @classmethod
    def migrations_module(cls, app_label: str) -> tuple[str, bool]:
        name, is_explicit = super().migrations_module(app_label)
        return name or f"{apps.get_app_config(app_label).name}.migrations", name and is_explicit


def operations() -> list[tuple[str, Any]]:
    """In their order, each with its app's label."""
    graph = _Loader(None, ignore_no_migrations=True).graph
    plan = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    return [(key[0], operation) for key in plan for operation in _flat(graph.nodes[key].operations)]


def numberings(history: list[tuple[str, Any]], app_label: str) -> list[NumberRows]:
    """Those that are in effect at the end, with today's names of models and fields."""
    current: list[NumberRows] = []
    for label, operation in history:
        if label == app_label:
            current = [one for one in current if _survives(one, operation)]
            if isinstance(operation, NumberRows):
                current.append(copy.deepcopy(operation))
    return current


def _flat(some: list[Any]) -> Iterator[Any]:
    for operation in some:
        yield operation
        yield from _flat(getattr(operation, "database_operations", []))


def _survives(numbering: NumberRows, operation: Any) -> bool:
    model = numbering.model_name.lower()
    if isinstance(operation, migrations.DeleteModel):
        return bool(operation.name_lower != model)
    if isinstance(operation, migrations.RenameModel) and operation.old_name_lower == model:
        numbering.model_name = operation.new_name
    elif getattr(operation, "model_name", "").lower() == model:
        if isinstance(operation, migrations.RenameField):
            numbering.rename(operation.old_name, operation.new_name)
        elif isinstance(operation, NumberRows | StopNumbering | migrations.RemoveField):
            return bool(operation.name != numbering.name)
    return True

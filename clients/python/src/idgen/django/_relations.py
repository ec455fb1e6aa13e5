"""Foreign keys that refer to ids."""

from typing import Any

from django.db import models
from django.db.models.fields.related_descriptors import ForeignKeyDeferredAttribute

from ._fields import IdgenField, id_field_behind


class _OneSpelling(ForeignKeyDeferredAttribute):
    def __init__(self, field: Any, target: IdgenField) -> None:
        super().__init__(field)
        self._target = target

    def __set__(self, instance: models.Model, value: Any) -> None:
        super().__set__(instance, self._target.held(value))


def respell_foreign_keys(model: Any) -> None:
    """So that `customer_id` equals `customer.pk`, in whatever spelling it was given."""
    for field in model._meta.local_fields:
        # Django's own check reports a key to a model that is not there.
        if field.is_relation and not isinstance(field.remote_field.model, str):
            if target := id_field_behind(field):
                setattr(model, field.attname, _OneSpelling(field, target))
                field.from_db_value = target.from_db_value  # for a subquery that selects it

"""A manager whose in_bulk knows that an id has several spellings."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models

from ._fields import id_field_behind


class IdgenQuerySet(models.QuerySet):
    def in_bulk(self, id_list: Iterable[Any] | None = None, *,
                field_name: str = "pk") -> dict[Any, Any]:
        """Keyed by the ids as they were given, where Django's is keyed by the field's spelling."""
        given = None if id_list is None else list(id_list)
        found: dict[Any, Any] = super().in_bulk(given, field_name=field_name)
        options = self.model._meta
        field = options.pk if field_name == "pk" else options.get_field(field_name)
        if given is None or not id_field_behind(field):
            return found
        by_spelling = {}
        for spelling in given:
            with suppress(ValidationError, KeyError):
                by_spelling[spelling] = found[field.to_python(spelling)]
        return by_spelling


class IdgenManager(models.Manager.from_queryset(IdgenQuerySet)):  # type: ignore[misc]
    pass

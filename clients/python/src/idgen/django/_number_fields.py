"""Fields for columns that NumberRows fills."""

from typing import Any

from django.db import models
from django.db.models.signals import post_save
from django.dispatch import receiver

from ._filled_field import FilledField


class _Number(FilledField):
    db_returning = True

    def is_unnumbered(self, instance: models.Model) -> bool:
        """False if the value is deferred."""
        return self.attname in vars(instance) and vars(instance)[self.attname] in self.empty_values

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        if not self.is_unnumbered(model_instance):
            return super().pre_save(model_instance, add)
        # The row may have been numbered since it was read, and a number cannot be taken away.
        return None if add else models.F(self.name)


class NumberField(_Number, models.CharField):
    """A number such as 2026/0001. Where drafts have none yet, it needs null=True."""


class IntegerNumberField(_Number, models.BigIntegerField):
    """As NumberField, for a format that has only digits."""


@receiver(post_save)
def _read_new_numbers(instance: models.Model, created: bool, using: str, **_: Any) -> None:
    """An update may have numbered a draft, and Django 5 asks it for no values."""
    if created:
        return
    names = [field.attname for field in getattr(instance, "_meta").concrete_fields
             if isinstance(field, _Number) and field.is_unnumbered(instance)]
    if names:
        instance.refresh_from_db(using, names)

"""Fields for columns that NumberRows fills."""

import functools
from dataclasses import dataclass, replace
from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute
from django.db.models.signals import post_save
from django.dispatch import receiver

from ._filled_field import FilledField


@dataclass(frozen=True)
class _Given:
    """The number that an object has from its table, as opposed to one that it brings."""

    value: Any = None
    by_a_save: bool = False  # which a rollback may have undone since
    awaited: bool = False  # an insert is under way, and will set it
    left_alone: bool = False  # by an update that is under way
    unconfirmed: bool = False  # it was set after an insert that may have failed


@dataclass(frozen=True)
class _NullIn:
    """A copy in another database keeps its number."""

    alias: str | None
    elsewhere: Any


class _NoticingInserts(DeferredAttribute):
    """bulk_create sends no signal."""

    def __set__(self, instance: models.Model, value: Any) -> None:
        vars(instance)[self.field.attname] = value
        if self.field.given_to(instance).awaited:
            self.field.note(instance, _Given(value, by_a_save=True, unconfirmed=True))


class _Number(FilledField):
    """It never writes back a number from the table, which may be another row's by now."""

    is_number = db_returning = True
    descriptor_class: Any = _NoticingInserts

    def contribute_to_class(self, cls: Any, *arguments: Any, **options: Any) -> None:
        super().contribute_to_class(cls, *arguments, **options)
        if not hasattr(cls.refresh_from_db, "notes_numbers"):
            _note_numbers_that_are_read(cls)

    def given_to(self, instance: models.Model) -> _Given:
        return getattr(instance._state, f"idgen_{self.attname}", _Given())

    def note(self, instance: models.Model, given: _Given) -> None:
        setattr(instance._state, f"idgen_{self.attname}", given)

    def is_the_tables(self, instance: models.Model) -> bool:
        """Empty, or as the table gave it. False if it is deferred."""
        if self.attname not in vars(instance):
            return False
        value, given = vars(instance)[self.attname], self.given_to(instance)
        failed = given.unconfirmed and instance._state.adding
        return value in self.empty_values or value == given.value and not failed

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        value = super().pre_save(model_instance, add)
        is_the_tables = self.is_the_tables(model_instance)
        self.note(model_instance, replace(self.given_to(model_instance),
                                          awaited=is_the_tables and add,
                                          left_alone=is_the_tables and not add))
        if not is_the_tables:
            return value
        if not add:
            return models.F(self.name)
        return None if value in self.empty_values else _NullIn(model_instance._state.db, value)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if isinstance(value, _NullIn):
            value = None if value.alias == connection.alias else value.elsewhere
        return super().get_db_prep_save(value, connection)


class NumberField(_Number, models.CharField):
    """A number such as 2026/0001. Where drafts have none yet, it needs null=True."""


class IntegerNumberField(_Number, models.BigIntegerField):
    """As NumberField, for a format that has only digits."""


def number_fields(model: Any) -> list[_Number]:
    return [field for field in model._meta.concrete_fields if isinstance(field, _Number)]


def _note_numbers_that_are_read(model: Any) -> None:
    from_db, refresh_from_db = model.from_db.__func__, model.refresh_from_db

    def note_all(instance: Any, names: Any) -> Any:
        for field in number_fields(instance):
            if field.attname in vars(instance) and (names is None or field.attname in names):
                field.note(instance, _Given(vars(instance)[field.attname]))
        return instance

    @functools.wraps(from_db)
    def read(*arguments: Any, **options: Any) -> Any:
        return note_all(from_db(*arguments, **options), None)

    @functools.wraps(refresh_from_db)
    def read_again(self: Any, using: Any = None, fields: Any = None, *others: Any,
                   **options: Any) -> None:
        refresh_from_db(self, using, fields, *others, **options)
        note_all(self, fields)

    setattr(read_again, "notes_numbers", True)
    model.from_db, model.refresh_from_db = classmethod(read), read_again


@receiver(post_save)
def _read_new_numbers(instance: Any, created: bool, using: str, **_: Any) -> None:
    """An update may have numbered a draft, and Django 5 asks it for no values."""
    for field in number_fields(instance):
        given = field.given_to(instance)
        if created:
            field.note(instance, replace(given, unconfirmed=False))
        elif given.left_alone or field.is_the_tables(instance):
            value = getattr(instance, field.attname)
            may_be_new = given.by_a_save or not value or value != given.value
            if may_be_new:
                instance.refresh_from_db(using, [field.attname])
            field.note(instance, _Given(getattr(instance, field.attname), by_a_save=may_be_new))

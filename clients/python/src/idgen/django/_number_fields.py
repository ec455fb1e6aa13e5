"""Fields for columns that NumberRows fills."""

import functools
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from django.db import models, router
from django.db.models.signals import post_save
from django.dispatch import receiver

from ._filled_field import FilledField


@dataclass(frozen=True)
class _Given:
    """The number that an object has from its table, as opposed to one that it brings."""

    value: Any = None
    by_a_save: bool = False  # which a rollback may have undone since
    left_alone: bool = False  # by the insert or update that is under way


@dataclass(frozen=True)
class _NullIn:
    """A copy in another database keeps its number."""

    aliases: tuple[str | None, ...]
    elsewhere: Any


class _Number(FilledField):
    """It never writes back a number from the table, which may be another row's by now."""

    is_number = db_returning = True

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
        value = vars(instance)[self.attname]
        return value in self.empty_values or value == self.given_to(instance).value

    def note_insert(self, instance: models.Model) -> None:
        if self.given_to(instance).left_alone:
            self.note(instance, _Given(getattr(instance, self.attname), by_a_save=True))

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        value = super().pre_save(model_instance, add)
        is_the_tables = self.is_the_tables(model_instance)
        self.note(model_instance, replace(self.given_to(model_instance), left_alone=is_the_tables))
        if not is_the_tables:
            return value
        if not add:
            return models.F(self.name)
        # It may have been read from a replica.
        primary = router.db_for_write(self.model, instance=model_instance)
        return None if value in self.empty_values else _NullIn(
            (model_instance._state.db, primary), value)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if isinstance(value, _NullIn):
            value = None if connection.alias in value.aliases else value.elsewhere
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
            field.note_insert(instance)
        elif given.left_alone or field.is_the_tables(instance):
            value = getattr(instance, field.attname)
            may_be_new = given.by_a_save or not value or value != given.value
            if may_be_new:
                instance.refresh_from_db(using, [field.attname])
            field.note(instance, _Given(getattr(instance, field.attname), by_a_save=may_be_new))


# These two send no signal.
_bulk_create, _bulk_update = models.QuerySet.bulk_create, models.QuerySet.bulk_update


@functools.wraps(_bulk_create)
def _create_and_note(self: Any, *arguments: Any, **options: Any) -> Any:
    created = _bulk_create(self, *arguments, **options)
    for field in number_fields(self.model):
        for instance in created:
            field.note_insert(instance)
    return created


@functools.wraps(_bulk_update)
def _update_but_numbers(self: Any, objs: Any, fields: Any, batch_size: Any = None) -> Any:
    objs = tuple(objs)
    with ExitStack() as afterwards:
        for field in number_fields(self.model):
            for instance in filter(field.is_the_tables, objs if field.name in fields else ()):
                afterwards.callback(setattr, instance, field.attname, vars(instance)[field.attname])
                setattr(instance, field.attname, models.F(field.name))
        return _bulk_update(self, objs, fields, batch_size)


setattr(models.QuerySet, "bulk_create", _create_and_note)
setattr(models.QuerySet, "bulk_update", _update_but_numbers)

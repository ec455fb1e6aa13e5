"""Ids in functions and arrays.

A field has no say in how Django's functions and arrays use it, so importing this module extends
those classes. For any other field they work as before.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib.postgres.aggregates import JSONBAgg, StringAgg
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import FieldError
from django.db import models
from django.db.models import functions

from .._columns import as_list, respelled
from ._fields import IdgenField, id_field_behind

_TEXT_FUNCTIONS = """Cast ConcatPair JSONArray JSONObject Left Length Lower LPad LTrim MD5 Ord
    Repeat Replace Reverse RTrim SHA1 SHA224 SHA256 SHA384 SHA512 StrIndex Substr Trim Upper"""


class UrlText(models.Transform):
    template = "replace((%(expressions)s)::text, '#', '0')"
    output_field = models.CharField()


class ServerText(UrlText):
    template = "(%(expressions)s)::text"


class TryId(models.Transform):
    template = "idgen_try(%(expressions)s)"
    output_field = IdgenField()


def _field_of(expression: Any) -> Any:
    with suppress(FieldError):  # of mixed types
        return getattr(expression, "_output_field_or_none", None)


def is_id(expression: Any) -> bool:
    return id_field_behind(_field_of(expression)) is not None


def is_text(expression: Any) -> bool:
    return (isinstance(_field_of(expression), models.CharField | models.TextField)
            and not is_id(expression))


def as_text(expression: Any) -> Any:
    """With the field's fill, if it is an id."""
    field = id_field_behind(_field_of(expression))
    if field is None:
        return expression
    return UrlText(expression) if field.fill == "0" else ServerText(expression)


def _after_resolving(function: Any, change: Callable[[Any], None]) -> None:
    usual = function.resolve_expression

    def resolve_expression(self: Any, *arguments: Any, **options: Any) -> Any:
        resolved = usual(self, *arguments, **options)
        change(resolved)
        return resolved

    function.resolve_expression = resolve_expression


def _read_ids_as_text(function: Any) -> None:
    sources = function.source_expressions
    if _is_about_text(function) and any(map(is_id, sources)):
        function.source_expressions = list(map(as_text, sources))
        if isinstance(vars(function).get("output_field"), IdgenField):
            function.output_field = models.CharField()
        # An aggregate's order goes by the ids, unless it must be one of the arguments.
        if getattr(function, "distinct", False) and function.order_by is not None:
            function.order_by = function.order_by.replace_expressions(
                dict(zip(sources, function.source_expressions)))


def _is_about_text(function: Any) -> bool:
    if isinstance(function, functions.Cast):
        return is_text(function)
    # right(id, 3) is the class as indexes have it.
    return not isinstance(function, functions.Right)


def _cast_any_spelling(cast: Any) -> None:
    (text,) = cast.source_expressions
    if is_id(cast) and is_text(text):
        # What is no id is left to the server, which refuses it.
        cast.source_expressions = [
            functions.Coalesce(ServerText(TryId(text)), text, output_field=IdgenField())]


def _respell_values(choice: Any) -> None:
    """The portable edition would mix the spellings."""
    if any(map(is_id, choice.source_expressions)):
        choice.source_expressions = [
            models.Value(one.value, IdgenField())
            if isinstance(one, models.Value) and respelled(one.value, "#") else one
            for one in choice.source_expressions]


def _array_converters(array: Any, connection: Any) -> list[Any]:
    converters: list[Any] = super(ArrayField, array).get_db_converters(connection)
    item = array
    while isinstance(item, ArrayField):
        item = item.base_field
    return [lambda value, *_: as_list(value), *converters] if id_field_behind(item) else converters


setattr(ArrayField, "get_db_converters", _array_converters)
for _name in _TEXT_FUNCTIONS.split():
    _after_resolving(getattr(functions, _name), _read_ids_as_text)
for _aggregate in (JSONBAgg, getattr(models, "StringAgg", StringAgg)):  # moved in Django 6
    _after_resolving(_aggregate, _read_ids_as_text)
for _choice in (functions.Coalesce, functions.Greatest, functions.Least, functions.NullIf):
    _after_resolving(_choice, _respell_values)
_after_resolving(functions.Cast, _cast_any_spelling)

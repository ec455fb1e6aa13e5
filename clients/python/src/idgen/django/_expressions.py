"""Ids in lookups, functions and arrays.

A field has no say in how Django's functions, foreign keys and arrays use it, so importing this
module extends those classes. For any other field they work as before.
"""

from typing import Any

from django.contrib.postgres.aggregates import StringAgg
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import EmptyResultSet
from django.db import models
from django.db.models import functions

from .._columns import as_list
from ._fields import IdgenField, NoId, id_field_behind

_TEXT_FUNCTIONS = """Cast ConcatPair Left Length Lower LPad LTrim MD5 Ord Repeat Replace Reverse
    RTrim SHA1 SHA224 SHA256 SHA384 SHA512 StrIndex Substr Trim Upper"""


class _UrlText(models.Transform):
    template = "replace((%(expressions)s)::text, '#', '0')"
    output_field = models.CharField()


class _ServerText(_UrlText):
    template = "(%(expressions)s)::text"


class _BothSidesAsUrlText(_UrlText):
    bilateral = True


def _as_text(expression: Any) -> Any:
    """With the field's fill, if it is an id."""
    field = id_field_behind(getattr(expression, "_output_field_or_none", None))
    if field is None:
        return expression
    return _UrlText(expression) if field.fill == "0" else _ServerText(expression)


def _extend(field_class: Any, names: str, mixin: type) -> None:
    for name in names.split():
        usual = field_class.get_lookups()[name]
        field_class.register_lookup(type(usual.__name__, (mixin, usual), {}))


class _Search:
    def __init__(self, lhs: Any, rhs: Any) -> None:
        super().__init__(_BothSidesAsUrlText(lhs), rhs)  # type: ignore[call-arg]


class _Regex:
    def __init__(self, lhs: Any, rhs: Any) -> None:
        super().__init__(_as_text(lhs), rhs)  # type: ignore[call-arg]


class _UpperBound:
    """What stands for text that is no id is above all ids."""

    def as_sql(self: Any, compiler: Any, connection: Any) -> Any:
        if isinstance(self.rhs[-1] if isinstance(self.rhs, list | tuple) else self.rhs, NoId):
            raise EmptyResultSet
        return super().as_sql(compiler, connection)  # type: ignore[misc]


class _ArrayOfIds:
    def __init__(self, lhs: Any, rhs: Any) -> None:
        base = getattr(lhs.output_field, "base_field", None)
        if isinstance(base, IdgenField) and isinstance(rhs, list | tuple):
            rhs = [one if one is None or hasattr(one, "resolve_expression") else
                   models.Value(base.get_db_prep_value(one, None, prepared=True)) for one in rhs]
        super().__init__(lhs, rhs)  # type: ignore[call-arg]


def _read_ids_as_text(function: Any) -> None:
    usual = function.resolve_expression

    def resolve_expression(self: Any, *arguments: Any, **options: Any) -> Any:
        resolved = usual(self, *arguments, **options)
        if _is_about_text(resolved):
            # An aggregate's further expressions, such as its order, stay ids.
            resolved.source_expressions = list(map(_as_text, resolved.source_expressions))
            if isinstance(vars(resolved).get("output_field"), IdgenField):
                resolved.output_field = models.CharField()
        return resolved

    function.resolve_expression = resolve_expression


def _is_about_text(function: Any) -> bool:
    if isinstance(function, functions.Cast):
        return function.output_field.get_internal_type() in ("CharField", "TextField")
    # right(id, 3) is the class as indexes have it.
    return not isinstance(function, functions.Right)


def _array_converters(array: Any, connection: Any) -> list[Any]:
    converters: list[Any] = super(ArrayField, array).get_db_converters(connection)
    item = array
    while isinstance(item, ArrayField):
        item = item.base_field
    return [lambda value, *_: as_list(value), *converters] if id_field_behind(item) else converters


_extend(IdgenField, "iexact contains icontains startswith istartswith endswith iendswith", _Search)
_extend(IdgenField, "regex iregex", _Regex)
_extend(IdgenField, "lt lte range", _UpperBound)
_extend(models.ForeignObject, "lt lte", _UpperBound)
_extend(ArrayField, "exact contains contained_by overlap", _ArrayOfIds)
setattr(ArrayField, "get_db_converters", _array_converters)
for _name in _TEXT_FUNCTIONS.split():
    _read_ids_as_text(getattr(functions, _name))
_read_ids_as_text(getattr(models, "StringAgg", StringAgg))  # moved in Django 6

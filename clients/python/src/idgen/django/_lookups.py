"""Ids in lookups. Importing this module extends Django's, which for other fields stay the same."""

from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import EmptyResultSet
from django.db import models
from django.db.models import lookups
from django.db.models.expressions import ExpressionList

from .._columns import OF_NO_ROW
from ._expressions import ServerText, TryId, UrlText, as_text, is_id, is_text
from ._fields import IdgenField, NoId


class _BothSidesAsUrlText(UrlText):
    bilateral = True


class _Sought(TryId):
    """Never NULL, which would also fail a negated comparison."""

    template = f"coalesce(idgen_try(%(expressions)s), '{OF_NO_ROW}')"


class _AllSought(TryId):
    template = f"(SELECT {_Sought.template % {'expressions': 'it'}} FROM %(expressions)s AS t (it))"


class _Search:
    def __init__(self, lhs: Any, rhs: Any) -> None:
        super().__init__(_BothSidesAsUrlText(lhs), rhs)  # type: ignore[call-arg]


class _Regex:
    def __init__(self, lhs: Any, rhs: Any) -> None:
        super().__init__(as_text(lhs), rhs)  # type: ignore[call-arg]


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


def _extend(field_class: Any, names: str, mixin: type) -> None:
    for name in names.split():
        # pickle finds a class by its name.
        title = f"{field_class.__name__}_{name}"
        globals()[title] = field_class.register_lookup(
            type(title, (mixin, field_class.get_lookups()[name]), {"__module__": __name__}))


def _comparing_as_ids(lookup: Any) -> Any:
    """Between an id and an expression of text, such as a generic relation's column."""
    lhs, rhs = lookup.lhs, lookup.rhs
    if is_text(lhs) and is_id(rhs) and isinstance(lookup, lookups.Exact):
        return lookups.In(lhs, [UrlText(rhs), ServerText(rhs)])  # so that its index serves
    if not is_id(lhs) and not is_id(rhs):
        return lookup

    def as_id(side: Any) -> Any:
        if isinstance(side, models.Value) and isinstance(side.value, str):
            side = models.Value(str(side.value))
        wrap = _Sought if isinstance(lookup, lookups.Exact | lookups.In) else TryId
        return wrap(side) if is_text(side) else side

    changed = lookup.copy()
    changed.lhs = as_id(lhs)
    if isinstance(rhs, ExpressionList):
        changed.rhs = ExpressionList(*map(as_id, rhs.get_source_expressions()))
    elif isinstance(rhs, list | tuple):
        changed.rhs = list(map(as_id, rhs))
    elif isinstance(lookup, lookups.In) and is_text(rhs):
        changed.rhs = _AllSought(rhs)
    else:
        changed.rhs = as_id(rhs)
    return changed


def _as_postgresql(lookup: Any, compiler: Any, connection: Any) -> Any:
    return _comparing_as_ids(lookup).as_sql(compiler, connection)


_extend(IdgenField, "iexact contains icontains startswith istartswith endswith iendswith", _Search)
_extend(IdgenField, "regex iregex", _Regex)
_extend(IdgenField, "lt lte range", _UpperBound)
_extend(models.ForeignObject, "lt lte", _UpperBound)
_extend(ArrayField, "exact contains contained_by overlap", _ArrayOfIds)
for _name in ("exact", "gt", "gte", "lt", "lte", "in"):
    setattr(models.Field.get_lookups()[_name], "as_postgresql", _as_postgresql)

"""The type idgen for SQLAlchemy and Alembic. Importing this module teaches reflection the type."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from sqlalchemy import (
    Column, String, Table, Text, all_, any_, cast, event, func, literal, literal_column, select,
    text, tuple_, type_coerce)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.engine import Connection, Dialect
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import Mapper
from sqlalchemy.sql import operators
from sqlalchemy.sql.elements import (
    BinaryExpression, BindParameter, CollectionAggregate, TextClause, Tuple)
from sqlalchemy.types import NullType, UserDefinedType

from ._columns import OF_NO_ROW, as_list, from_server, respelled
from ._ids import Fill, Id, class_name, parse, require_fill
from ._sql_files import portable_sql

if TYPE_CHECKING:
    from alembic.autogenerate.api import AutogenContext

    _StringType: TypeAlias = UserDefinedType[str]
    _Comparator: TypeAlias = UserDefinedType.Comparator[str]
else:
    _StringType, _Comparator = UserDefinedType, UserDefinedType.Comparator  # generic from 2.0

__all__ = ["Idgen", "install_portable_edition", "next_id", "render_item"]

_SEARCHES = {f"{negation}{case}{name}_op" for negation in ("", "not_") for case in ("", "i")
             for name in ("like", "contains", "startswith", "endswith")}
_EQUALITIES = {operators.eq, operators.ne, operators.is_distinct_from,
               operators.is_not_distinct_from}
_ORDERS = {operators.lt, operators.le, operators.gt, operators.ge}
_ON_TEXT = {"add", "concat_op", "regexp_match_op", "regexp_replace_op"}


def _is_list(operand: object) -> bool:
    return isinstance(operand, Collection) and not isinstance(operand, str | bytes)


class Idgen(_StringType):
    """`idgen` or, given a class, `idgen('cls')`, which admits no other.

    Its values are strings with that fill, and it takes any spelling.
    """

    cache_ok = True

    class comparator_factory(_Comparator):
        type: "Idgen"

        def operate(self, op: Any, *others: Any, **options: Any) -> Any:
            name = getattr(op, "__name__", "")
            if name in _SEARCHES:
                pattern = others[0]
                pattern = pattern.replace("#", "0") if isinstance(pattern, str) else pattern
                return op(self._as_text("0"), pattern, *others[1:], **options)
            if name in _ON_TEXT and isinstance(self.expr, BindParameter):  # "<" + Model.id
                return others[0].comparator.reverse_operate(op, type_coerce(self.expr, Text))
            if name in _ON_TEXT:
                return op(self._as_text(self.type.fill), *others, **options)
            if op in _EQUALITIES or op in _ORDERS:
                others = (self._sought(others[0]),)
            elif op in (operators.in_op, operators.not_in_op) and _is_list(others[0]):
                others = ([respelled(other, self.type.fill) or OF_NO_ROW
                           if isinstance(other, str | int | Id) else other for other in others[0]],)
            return super().operate(op, *others, **options)

        def reverse_operate(self, op: Any, other: Any, **options: Any) -> Any:
            return op(other, self._as_text(self.type.fill), **options)

        def _as_text(self, fill: Fill) -> Any:
            return func.replace(cast(self.expr, Text), "#", fill, type_=Text)

        def _sought(self, other: Any) -> Any:
            if isinstance(other, BindParameter) and other.key.startswith("pk_"):  # Session.get's
                return type_coerce(other, _Sought())
            # The server reads this one, since the statement may also use it as text.
            if isinstance(other, BindParameter) and isinstance(other.type, NullType):
                return type_coerce(other, Text)
            if isinstance(other, str | int | Id):
                return respelled(other, self.type.fill) or literal(str(other))
            return other

    def __init__(self, id_class: str | None = None, fill: Fill = "0") -> None:
        require_fill(fill)
        # Reflection passes the class as the server prints it, in quotes.
        self.id_class = None if id_class is None else class_name(id_class.strip("'"))
        self.fill = fill

    @property
    def python_type(self) -> type[str]:
        return str

    def get_col_spec(self, **_: Any) -> str:
        return "idgen" if self.id_class is None else f"idgen('{self.id_class}')"

    def bind_processor(self, dialect: Dialect) -> Callable[[str | Id | None], str | None]:
        return lambda value: None if value is None else self._for_server(value)

    def literal_processor(self, dialect: Dialect) -> Callable[[Any], str]:
        return lambda value: f"'{self._for_server(value)}'"

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], str | None]:
        return lambda value: value and from_server(value, self.fill)

    def _for_server(self, value: str | Id) -> str:
        return str(value if isinstance(value, Id) else parse(value))


class _Sought(Idgen):
    """A parameter that is compared with an id, and matches no row if it is none."""

    cache_ok = True

    def _for_server(self, value: str | Id) -> str:
        return respelled(value, "#") or OF_NO_ROW


def next_id(id_class: str) -> TextClause:
    """A `server_default` that makes ids of this class."""
    # As the server prints it. Alembic compares any other text by running both, and they differ.
    return text(f"idgen_next('{class_name(id_class)}'::text)")


def install_portable_edition(connection: Connection) -> None:
    """Installs into the first schema of the search_path, or updates."""
    connection.exec_driver_sql(portable_sql(), execution_options={"no_parameters": True})


def render_item(kind: str, item: object, context: "AutogenContext") -> Literal[False]:
    """For Alembic's `context.configure`: gives a generated migration the import that it needs."""
    if kind == "type" and isinstance(item, Idgen):
        context.imports.add(f"import {__name__}")
    return False


@event.listens_for(Table, "column_reflect")
def _reflect_domain(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
    """The portable edition's type is a domain, which SQLAlchemy 2 does not look up by name."""
    if getattr(column["type"], "name", None) == "idgen":
        column["type"] = Idgen()
    elif getattr(getattr(column["type"], "item_type", None), "name", None) == "idgen":
        column["type"] = ARRAY(Idgen())


@event.listens_for(Mapper, "mapper_configured")
def _keep_one_spelling(mapper: Any, model: type) -> None:
    """The identity map goes by the text of a key, so two spellings would make two objects."""
    for attribute in mapper.column_attrs:
        column = attribute.columns[0]
        if isinstance(column, Column) and isinstance(column.type, Idgen):
            _respell(getattr(model, attribute.key), column.default, column.type.fill)


def _respell(attribute: Any, default: Any, fill: Fill) -> None:
    def held(value: Any) -> Any:
        return isinstance(value, str | Id) and respelled(value, fill) or value

    event.listen(attribute, "set", lambda _, value, *__: held(value), retval=True)
    if getattr(default, "is_callable", False):
        make = default.arg
        default.arg = lambda context: held(make(context))


@compiles(BinaryExpression, "postgresql")
def _compare_as_ids(comparison: Any, compiler: Any, **options: Any) -> Any:
    """Text that is compared with an id may have any spelling, or be no id."""
    op, left, right = comparison.operator, comparison.left, comparison.right
    if op in _EQUALITIES or op in _ORDERS:
        sides = _beside(right, left, op), _beside(left, right, op)
        if sides[0] is not left or sides[1] is not right:
            comparison = BinaryExpression(*sides, op, comparison.type)
    return compiler.visit_binary(comparison, **options)


def _beside(peer: Any, side: Any, op: Any) -> Any:
    if isinstance(peer, Tuple) and isinstance(side, Tuple) and len(peer) == len(side):
        return tuple_(*(_beside(*pair, op) for pair in zip(peer.clauses, side.clauses)))
    if not isinstance(peer.type, Idgen):
        return side
    if isinstance(side, CollectionAggregate):
        (array,) = side.element.get_children()
        if isinstance(array, BindParameter):
            item = func.unnest(cast(array, ARRAY(Text))).column_valued()
            ids = func.array(select(_beside(peer, type_coerce(item, Text), op)).scalar_subquery())
            return (any_ if side.operator is operators.any_op else all_)(ids)
    elif isinstance(side.type, String):
        # NULL would also fail a negated comparison.
        id = func.idgen_try(side)
        return id if op in _ORDERS else func.coalesce(id, literal_column(f"'{OF_NO_ROW}'"))
    return side


def _array_result_processor(array: Any, dialect: Dialect, coltype: object) -> Any:
    process = _usual_array_result_processor(array, dialect, coltype)
    if process and isinstance(array.item_type, Idgen):
        return lambda value: process(as_list(value))
    return process


ischema_names["idgen"] = Idgen
# An item's type has no say in how its array is read.
_usual_array_result_processor = ARRAY.result_processor
setattr(ARRAY, "result_processor", _array_result_processor)

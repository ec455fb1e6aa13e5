"""The type idgen for SQLAlchemy and Alembic. Importing this module teaches reflection the type."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from sqlalchemy import Table, event, text
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.engine import Dialect
from sqlalchemy.sql.elements import TextClause
from sqlalchemy.types import UserDefinedType

from ._ids import Id, class_name, parse

if TYPE_CHECKING:
    from alembic.autogenerate.api import AutogenContext

    _StringType = UserDefinedType[str]
else:
    _StringType = UserDefinedType  # not generic before SQLAlchemy 2

__all__ = ["Idgen", "next_id", "render_item"]


class Idgen(_StringType):
    """`idgen` or, given a class, `idgen('cls')`, which admits no other."""

    cache_ok = True

    def __init__(self, id_class: str | None = None) -> None:
        # Reflection passes the class as the server prints it, in quotes.
        self.id_class = None if id_class is None else class_name(id_class.strip("'"))

    @property
    def python_type(self) -> type[str]:
        return str

    def get_col_spec(self, **_: Any) -> str:
        return "idgen" if self.id_class is None else f"idgen('{self.id_class}')"

    def bind_processor(self, dialect: Dialect) -> Callable[[str | Id | None], str | None]:
        return lambda value: None if value is None else _printed(value)

    def literal_processor(self, dialect: Dialect) -> Callable[[Any], str]:
        return lambda value: f"'{_printed(value)}'"


def next_id(id_class: str) -> TextClause:
    """A `server_default` that makes ids of this class."""
    # As the server prints it. Alembic compares any other text by running both, and they differ.
    return text(f"idgen_next('{class_name(id_class)}'::text)")


def render_item(kind: str, item: object, context: "AutogenContext") -> Literal[False]:
    """For Alembic's `context.configure`: gives a generated migration the import that it needs."""
    if kind == "type" and isinstance(item, Idgen):
        context.imports.add(f"import {__name__}")
    return False


def _printed(value: str | Id) -> str:
    return str(value if isinstance(value, Id) else parse(value))


def _reflect_domain(_inspector: object, _table: Table, column: dict[str, Any]) -> None:
    """The portable edition's type is a domain, which SQLAlchemy 2 does not look up by name."""
    if getattr(column["type"], "name", None) == "idgen":
        column["type"] = Idgen()


ischema_names["idgen"] = Idgen
event.listen(Table, "column_reflect", _reflect_domain)

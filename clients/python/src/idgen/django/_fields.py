"""Fields for high-low ids and snowflakes."""

from typing import Any, Literal

from django.core.exceptions import EmptyResultSet, ValidationError
from django.db import models, router
from django.db.backends.postgresql.base import DatabaseWrapper
from django.db.models import lookups
from django.db.models.expressions import DatabaseDefault
from django.utils.translation import gettext_lazy

from .._errors import InvalidInput
from .._ids import class_name, is_valid, parse
from ._allocators import allocator_for
from ._edition import is_portable
from ._filled_field import FilledField


class _GeneratorField(FilledField):
    """Its column's default calls a generator."""

    def draw_with(self, function: str, argument: str) -> None:
        self.db_default = models.Func(models.Value(argument), function=function)

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        value = super().pre_save(model_instance, add)
        if self.filled and add and value in self.empty_values:
            return DatabaseDefault(self.db_default, output_field=self)
        return value


class IdgenField(_GeneratorField, models.CharField):
    """A high-low id, as a string in the server's form. With no class it holds any and makes none.

    `made_by` "server" gives an id on saving, and "application" when the object is made.
    `typed` makes the column `idgen('cls')`, so that the server too admits no other class. In the
    portable edition a CHECK does that.
    """

    description: Any = gettext_lazy("High-low id")
    default_error_messages = {
        "invalid": gettext_lazy("“%(value)s” is not a valid id."),
        "wrong_class": gettext_lazy("“%(value)s” is not an id of class “%(id_class)s”."),
    }

    def __init__(self, id_class: str | None = None, *,
                 made_by: Literal["server", "application", None] = "server", typed: bool = False,
                 **kwargs: Any) -> None:
        if made_by not in ("server", "application", None):
            raise ValueError(f'made_by must be "server", "application" or None, not {made_by!r}')
        if id_class is None and (typed or made_by == "application"):
            raise ValueError("an IdgenField that is typed or made by the application needs a class")
        self.id_class = None if id_class is None else class_name(id_class)
        self.made_by = made_by if self.id_class else None
        self.typed = typed
        super().__init__(filled=self.made_by is not None, **kwargs)
        if self.id_class and self.made_by:
            self.draw_with("idgen_next", self.id_class)

    def deconstruct(self) -> tuple[str, str, list[Any], dict[str, Any]]:
        name, path, args, kwargs = super().deconstruct()
        if self.id_class:
            kwargs["id_class"] = self.id_class
            if self.made_by != "server":
                kwargs["made_by"] = self.made_by
        if self.typed:
            kwargs["typed"] = True
        return name, path, args, kwargs

    def db_type(self, connection: Any) -> str:
        if self.typed and not is_portable(connection):
            return f"idgen('{self.id_class}')"
        return "idgen"

    def db_type_parameters(self, connection: Any) -> Any:
        parameters = super().db_type_parameters(connection)
        parameters["class_check"] = ""
        if self.id_class and self.typed and is_portable(connection):
            column = connection.ops.quote_name(self.column)
            parameters["class_check"] = f"right({column}, 3) = '{self.id_class:#>3}'"
        return parameters

    def cast_db_type(self, connection: Any) -> str:
        return self.db_type(connection)

    def get_internal_type(self) -> str:
        return "IdgenField"

    def has_default(self) -> bool:
        # The admin's inlines ask, to learn that a new parent's key changes with each request.
        return self.made_by == "application" or super().has_default()

    def get_default(self) -> Any:
        if self.id_class and self.made_by == "application":
            return allocator_for(router.db_for_write(self.model)).next(self.id_class)
        return super().get_default()

    def to_python(self, value: Any) -> str | None:
        if value is None:
            return None
        try:
            return str(parse(str(value)))
        except InvalidInput:
            raise ValidationError(self.error_messages["invalid"], code="invalid",
                                  params={"value": value}) from None

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        if value and self.id_class not in (None, parse(value).class_name):
            raise ValidationError(self.error_messages["wrong_class"], code="wrong_class",
                                  params={"value": value, "id_class": self.id_class})


# AlterField looks only here for a field's CHECK. Every ENGINE for PostgreSQL shares this table.
DatabaseWrapper.data_type_check_constraints["IdgenField"] = "%(class_check)s"


def _is_no_id(value: object) -> bool:
    return isinstance(value, str | int) and not is_valid(str(value))


@IdgenField.register_lookup
class _Exact(lookups.Exact):
    """What is no id matches no row, so that get_object_or_404 answers 404."""

    def get_prep_lookup(self) -> Any:
        return self.rhs if _is_no_id(self.rhs) else super().get_prep_lookup()

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        if _is_no_id(self.rhs):
            raise EmptyResultSet
        return super().as_sql(compiler, connection)


@IdgenField.register_lookup
class _In(lookups.In):
    def get_prep_lookup(self) -> Any:
        if not hasattr(self.rhs, "resolve_expression"):
            self.rhs = [value for value in self.rhs if not _is_no_id(value)]
        return super().get_prep_lookup()


class SnowflakeField(_GeneratorField, models.BigIntegerField):
    """A time-ordered bigint that the server makes."""

    description = gettext_lazy("Snowflake")

    def __init__(self, layout: str = "twitter", **kwargs: Any) -> None:
        self.layout = layout
        super().__init__(**kwargs)
        self.draw_with("idgen_snowflake", layout)

    def deconstruct(self) -> tuple[str, str, list[Any], dict[str, Any]]:
        name, path, args, kwargs = super().deconstruct()
        if self.layout != "twitter":
            kwargs["layout"] = self.layout
        return name, path, args, kwargs

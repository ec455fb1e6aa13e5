"""Fields for high-low ids and snowflakes."""

from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import models, router
from django.db.backends.postgresql.base import DatabaseWrapper
from django.db.models.expressions import DatabaseDefault
from django.db.models.query_utils import DeferredAttribute
from django.utils.translation import gettext_lazy

from .._columns import OF_NO_ROW, from_server, respelled
from .._ids import Fill, Id, class_name, parse, require_fill
from ._allocators import allocator_for
from ._edition import is_portable
from ._filled_field import FilledField


class NoId(str):
    """Text that is no id, on its way to a query. A lookup finds nothing, and a write fails."""


class _OneSpelling(DeferredAttribute):
    """Django compares keys as text."""

    def __set__(self, instance: models.Model, value: Any) -> None:
        vars(instance)[self.field.attname] = self.field.held(value)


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
    """A high-low id, as a string with that `fill`. With no class it holds any and makes none.

    `made_by` "server" gives an id on saving, and "application" when the object is made.
    `typed` makes the column `idgen('cls')`, so that the server too admits no other class. In the
    portable edition a CHECK does that.
    """

    description: Any = gettext_lazy("High-low id")
    descriptor_class = _OneSpelling
    non_db_attrs: Any = (*models.CharField.non_db_attrs, "fill")
    default_error_messages = {
        "invalid": gettext_lazy("“%(value)s” is not a valid id."),
        "wrong_class": gettext_lazy("“%(value)s” is not an id of class “%(id_class)s”."),
    }

    def __init__(self, id_class: str | None = None, *,
                 made_by: Literal["server", "application", None] = "server", typed: bool = False,
                 fill: Fill = "0", **kwargs: Any) -> None:
        require_fill(fill)
        if made_by not in ("server", "application", None):
            raise ValueError(f'made_by must be "server", "application" or None, not {made_by!r}')
        if id_class is None and (typed or made_by == "application"):
            raise ValueError("an IdgenField that is typed or made by the application needs a class")
        self.id_class = None if id_class is None else class_name(id_class)
        self.made_by = made_by if self.id_class else None
        self.typed = typed
        self.fill = fill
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
        if self.fill != "0":
            kwargs["fill"] = self.fill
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
            return self.held(allocator_for(router.db_for_write(self.model)).next(self.id_class))
        return super().get_default()

    def held(self, value: Any) -> Any:
        """What is no id stays as it is, for validation to report."""
        return isinstance(value, str | Id) and respelled(value, self.fill) or value

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        return value and from_server(value, self.fill)

    def to_python(self, value: Any) -> str | None:
        if (held := respelled(value, self.fill)) or value is None:
            return held
        raise ValidationError(self.error_messages["invalid"], code="invalid",
                              params={"value": value})

    def get_prep_value(self, value: Any) -> str | None:
        """Still with the field's fill, since related managers compare it with keys."""
        return None if value is None else respelled(value, self.fill) or NoId(value)

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        """Lookups come prepared. The portable edition reads only the server's spelling."""
        if value is None or hasattr(value, "as_sql"):
            return value
        return respelled(value if prepared else self.to_python(value), "#") or OF_NO_ROW

    def validate(self, value: Any, model_instance: models.Model | None) -> None:
        super().validate(value, model_instance)
        if value and self.id_class not in (None, parse(value).class_name):
            raise ValidationError(self.error_messages["wrong_class"], code="wrong_class",
                                  params={"value": value, "id_class": self.id_class})


# AlterField looks only here for a field's CHECK. Every ENGINE for PostgreSQL shares this table.
DatabaseWrapper.data_type_check_constraints["IdgenField"] = "%(class_check)s"


def id_field_behind(field: Any) -> IdgenField | None:
    """The field itself, or the one that it refers to."""
    while isinstance(field, models.ForeignKey):
        field = field.target_field
    return field if isinstance(field, IdgenField) else None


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

"""What the fields have in common."""

from typing import TYPE_CHECKING, Any

from django.apps import apps
from django.core import checks
from django.db import connections, models, router

from .backend.base import DatabaseWrapper

if TYPE_CHECKING:
    _Field = models.Field
else:
    _Field = object


class FilledField(_Field):
    """Like an AutoField, it is None until the row is saved, and forms leave it out.

    A plain db_default would not do: validation puts that in a WHERE, which draws for each row.
    """

    empty_strings_allowed = False

    def __init__(self, *args: Any, filled: bool = True, **kwargs: Any) -> None:
        self.filled = filled
        for option in ("default", "db_default"):
            if filled and option in kwargs:
                raise TypeError(f"{type(self).__name__} makes its own values, so takes no {option}")
        super().__init__(*args, **{"editable": not filled, "blank": filled, **kwargs})

    def deconstruct(self) -> tuple[str, str, list[Any], dict[str, Any]]:
        name, path, args, kwargs = super().deconstruct()
        if self.filled:
            kwargs.pop("db_default", None)
            for option, usual in (("editable", False), ("blank", True)):
                kwargs.pop(option, None)
                if getattr(self, option) != usual:
                    kwargs[option] = not usual
        if path.startswith(f"{__package__}."):
            path = f"{__package__}.{type(self).__name__}"
        return name, path, args, kwargs

    def get_default(self) -> Any:
        return None if self.filled else super().get_default()

    def check(self, **kwargs: Any) -> list[checks.CheckMessage]:
        messages: list[checks.CheckMessage] = super().check(**kwargs)
        if not apps.is_installed("idgen.django"):
            messages.append(checks.Warning(
                "The app idgen.django is not installed, so inspectdb and paths do not know ids.",
                hint='Add "idgen.django" to INSTALLED_APPS.', obj=self, id="idgen.W001"))
        if not isinstance(connections[router.db_for_write(self.model)], DatabaseWrapper):
            messages.append(checks.Warning(
                "With this ENGINE, ids may repeat those of fixtures, and flush restarts no series.",
                hint='Set ENGINE to "idgen.django.backend".', obj=self, id="idgen.W002"))
        return messages

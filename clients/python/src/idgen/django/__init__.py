"""idgen for Django. Add this to INSTALLED_APPS, and use idgen.django.backend as the ENGINE."""

from . import _lookups  # noqa: F401 (it extends Django)
from ._converter import IdConverter
from ._fields import IdgenField, SnowflakeField
from ._manager import IdgenManager, IdgenQuerySet
from ._number_fields import IntegerNumberField, NumberField
from ._numbering import NumberRows, StopNumbering
from ._operations import AdoptKey, IdgenExtension

__all__ = [
    "AdoptKey", "IdConverter", "IdgenExtension", "IdgenField", "IdgenManager", "IdgenQuerySet",
    "IntegerNumberField", "NumberField", "NumberRows", "SnowflakeField", "StopNumbering",
]

"""idgen for Django. Add this to INSTALLED_APPS, and use idgen.django.backend as the ENGINE."""

from ._converter import IdConverter
from ._fields import IdgenField, SnowflakeField
from ._manager import IdgenManager, IdgenQuerySet
from ._number_fields import IntegerNumberField, NumberField
from ._operations import IdgenExtension, NumberRows, StopNumbering

__all__ = [
    "IdConverter", "IdgenExtension", "IdgenField", "IdgenManager", "IdgenQuerySet",
    "IntegerNumberField", "NumberField", "NumberRows", "SnowflakeField", "StopNumbering",
]

"""Makes idgen's ids in the application. idgen.django and idgen.sqlalchemy serve those ORMs."""

from ._errors import Error, InvalidInput
from ._high_low import HighLowAllocator
from ._ids import Fill, Id, class_name, is_valid, make, parse
from ._segments import SegmentAllocator

__all__ = [
    "Error", "Fill", "HighLowAllocator", "Id", "InvalidInput", "SegmentAllocator", "class_name",
    "is_valid", "make", "parse",
]

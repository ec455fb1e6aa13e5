"""An allocator for each database, made on first use."""

from typing import Any

from django.db import connections
from django.db.models.signals import pre_migrate
from django.dispatch import receiver
from psycopg import pq
from psycopg.conninfo import make_conninfo

from .._high_low import HighLowAllocator

# The test runner points an alias at another database, so the alias alone will not do as the key.
_allocators: dict[tuple[str, ...], HighLowAllocator] = {}


def allocator_for(alias: str) -> HighLowAllocator:
    connection = connections[alias]
    key = (alias, *(connection.settings_dict[name] for name in ("NAME", "HOST", "PORT")))
    if allocator := _allocators.get(key):
        return allocator
    # With no lock, which a fork could inherit. The loser of a race gives its session back.
    return _allocators.setdefault(key, HighLowAllocator(_conninfo_of(connection)))


def drop_allocators(alias: str) -> None:
    """Later ids come from a new lease. The old ends when the last thread has let go of it."""
    for key in _allocators.copy():
        if key[0] == alias:
            _allocators.pop(key, None)


@receiver(pre_migrate)
def _drop_before_migrating(using: str, **_: Any) -> None:
    """The test runner may have made a new database of the same name."""
    drop_allocators(using)


def _conninfo_of(connection: Any) -> str:
    keywords = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    parameters = connection.get_connection_params()
    return make_conninfo(**{name: parameters[name] for name in keywords & parameters.keys()})

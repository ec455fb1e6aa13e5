"""An allocator for each database, made on first use."""

from collections import ChainMap
from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db import connections
from django.db.models.signals import pre_migrate
from django.dispatch import receiver

from .._high_low import HighLowAllocator

_PLACE = ("NAME", "HOST", "PORT")
# The test runner points an alias at another database, so the alias alone will not do as the key.
_allocators: dict[tuple[str, ...], HighLowAllocator] = {}


def allocator_for(alias: str) -> HighLowAllocator:
    connection = connections[alias]
    key = (alias, *(connection.settings_dict[name] for name in _PLACE))
    if allocator := _allocators.get(key):
        return allocator
    # The settings may get a new password, but the allocator must stay with its database.
    settings = ChainMap(dict(zip(_PLACE, key[1:])), connection.settings_dict)
    connect = partial(_OwnConnection, type(connection), settings, alias)
    # With no lock, which a fork could inherit. The loser of a race gives its session back.
    return _allocators.setdefault(key, HighLowAllocator(connect))


def drop_allocators(alias: str) -> None:
    """Later ids come from a new lease. The old ends when the last thread has let go of it."""
    for key in _allocators.copy():
        if key[0] == alias:
            _allocators.pop(key, None)


@receiver(pre_migrate)
def _drop_before_migrating(using: str, **_: Any) -> None:
    """The test runner may have made a new database of the same name."""
    drop_allocators(using)


class _OwnConnection:
    """Made by the database's ENGINE, so with its role and its tokens.

    It is not from Django's pool, whose connections may all belong to requests that wait for an id.
    """

    def __init__(self, engine: Any, settings: Mapping[str, Any], alias: str) -> None:
        options = {"fallback_application_name": "idgen_client", "connect_timeout": 3,
                   **settings["OPTIONS"], "pool": False}
        wrapper = engine({**settings, "OPTIONS": options, "AUTOCOMMIT": True}, alias)
        wrapper.connect()
        self.driver_connection = wrapper.connection
        self.close = wrapper.connection.close

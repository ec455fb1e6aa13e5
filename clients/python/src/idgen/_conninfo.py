"""Connection strings: their faults, their defaults and their hosts."""

import re

import psycopg
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from ._errors import INVALID_PARAMETER, InvalidInput

# These notice a dead host in seconds.
_DEFAULTS = {"fallback_application_name": "idgen_client", "keepalives_idle": "5",
             "keepalives_interval": "1", "tcp_user_timeout": "4000"}
_PER_HOST = ("host", "hostaddr", "port")
_INTEGERS = ("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count",
             "tcp_user_timeout")
_INTEGER = re.compile(r"\s*[-+]?[0-9]+\s*")


def with_defaults(conninfo: str) -> str:
    try:
        given = conninfo_to_dict(conninfo)
    except psycopg.ProgrammingError as error:
        raise invalid_conninfo(str(error)) from None
    return make_conninfo("", **{**_DEFAULTS, **given, "client_encoding": "UTF8"})


def options_of(connection: pq.abc.PGconn) -> dict[str, str]:
    """With those from the environment and from a service file."""
    return {option.keyword.decode(): option.val.decode(errors="replace")
            for option in connection.info if option.val}


def check_numbers(options: dict[str, str]) -> None:
    """libpq reports these as it would a host that is down."""
    for port in filter(None, options.get("port", "").split(",")):
        if not (_INTEGER.fullmatch(port) and 1 <= int(port) <= 65535):
            raise invalid_conninfo(f'invalid port number: "{port}"')
    for name in _INTEGERS:
        if not _INTEGER.fullmatch(options.get(name, "0")):
            raise invalid_conninfo(f'invalid integer value "{options[name]}" for {name}')


def rotations(conninfo: str, options: dict[str, str]) -> list[str]:
    """The same connection string, beginning with its second host, with its third, and so on."""
    lists = {name: options[name].split(",") for name in _PER_HOST if "," in options.get(name, "")}
    return [make_conninfo(conninfo, **{name: ",".join(values[first:] + values[:first])
                                       for name, values in lists.items()})
            for first in range(1, max(map(len, lists.values()), default=0))]


def invalid_conninfo(cause: str) -> InvalidInput:
    return InvalidInput(INVALID_PARAMETER, f"invalid connection string: {cause.strip()}")

"""Connection strings: their faults, their defaults and their hosts."""

import re
import socket
from contextlib import suppress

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
    """The same connection string, beginning with its second address, with its third, and so on."""
    hosts, addresses, ports = (options.get(name, "").split(",") for name in _PER_HOST)
    count = max(len(hosts), len(addresses))
    # As in libpq, one port serves all hosts.
    lists = [values * count if values == [""] or values is ports and len(ports) == 1 else values
             for values in (hosts, addresses, ports)]
    if any(len(values) != count for values in lists):
        return []  # libpq reports it
    targets = [(host, address, port) for host, given, port in zip(*lists)
               for address in ([given] if given else _addresses_of(host))]
    return [_aimed_at(conninfo, targets[first:] + targets[:first])
            for first in range(1, len(targets))]


def same_host(conninfo: str, connection: pq.abc.PGconn) -> str:
    """The connection string with only the address that this connection has reached."""
    return _aimed_at(conninfo, [
        (connection.host.decode(), connection.hostaddr.decode(), connection.port.decode())])


def _aimed_at(conninfo: str, targets: list[tuple[str, str, str]]) -> str:
    return make_conninfo(conninfo, **dict(zip(_PER_HOST, map(",".join, zip(*targets)))))


def _addresses_of(host: str) -> list[str]:
    """An empty one leaves the host to libpq."""
    if host and not host.startswith(("/", "@")):
        with suppress(OSError, UnicodeError):
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            return [str(address[0]) for *_, address in found]
    return [""]


def invalid_conninfo(cause: str) -> InvalidInput:
    return InvalidInput(INVALID_PARAMETER, f"invalid connection string: {cause.strip()}")

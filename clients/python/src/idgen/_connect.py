"""Logging in within a deadline, host by host."""

import threading
from collections.abc import Iterator

from psycopg import pq

from ._conninfo import check_numbers, options_of, rotations
from ._errors import Error
from ._libpq_errors import connect_error
from ._sockets import poll_until_done
from ._timeouts import deadline_after, seconds_until

# A share of an endless timeout would be endless too.
_LONGEST_SHARE = 10.0


def attempts(conninfo: str, deadline: float) -> Iterator[tuple[pq.abc.PGconn, float]]:
    """Connections that have been started, each with its share of the time, for the caller to end.

    libpq passes over a host that refuses, but not a silent one, so each begins with another.
    """
    first = pq.PGconn.connect_start(conninfo.encode())
    try:
        options = options_of(first)
        check_numbers(options)
        others = rotations(conninfo, options)
    except BaseException:
        first.finish()
        raise
    yield first, _share(deadline, len(others) + 1) if others else deadline
    for tried, other in enumerate(others):
        yield pq.PGconn.connect_start(other.encode()), _share(deadline, len(others) - tried)


def log_in(connection: pq.abc.PGconn, deadline: float, abandon: threading.Event | None) -> None:
    if connection.status == pq.ConnStatus.BAD or not poll_until_done(
            connection.connect_poll, lambda: connection.socket, deadline, abandon):
        raise connect_error(connection)
    connection.nonblocking = 1


def is_silent(conninfo: str, deadline: float, abandon: threading.Event | None) -> bool:
    """A refusal is an answer. Keepalives notice a host that is gone."""
    probe = pq.PGconn.connect_start(conninfo.encode())
    try:
        log_in(probe, deadline, abandon)
    except (TimeoutError, Error) as error:
        return isinstance(error, TimeoutError)
    finally:
        probe.finish()
    return False


def _share(deadline: float, untried: int) -> float:
    return deadline_after(min(seconds_until(deadline) / untried, _LONGEST_SHARE))

"""Connecting within a deadline, to the first host that answers."""

import threading

from psycopg import pq

from ._conninfo import check_numbers, options_of, rotations
from ._libpq_errors import connect_error
from ._sockets import poll_until_done
from ._timeouts import deadline_after, seconds_until


def connect(conninfo: str, deadline: float, abandon: threading.Event | None) -> pq.abc.PGconn:
    """libpq passes over a host that refuses, but not a silent one: each gets a share of the time.

    Raises TimeoutError if none answers.
    """
    connection = pq.PGconn.connect_start(conninfo.encode())
    try:
        options = options_of(connection)
        check_numbers(options)
        others = rotations(conninfo, options)
        while True:
            share = seconds_until(deadline) / (len(others) + 1)
            try:
                _complete(connection, deadline_after(share), abandon)
                return connection
            except TimeoutError:
                if not others:
                    raise
            connection.finish()
            connection = pq.PGconn.connect_start(others.pop(0).encode())
    except BaseException:
        connection.finish()
        raise


def _complete(connection: pq.abc.PGconn, deadline: float, abandon: threading.Event | None) -> None:
    if connection.status == pq.ConnStatus.BAD or not poll_until_done(
            connection.connect_poll, lambda: connection.socket, deadline, abandon):
        raise connect_error(connection)
    connection.nonblocking = 1

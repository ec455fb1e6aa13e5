"""Waiting on libpq's sockets, up to a deadline."""

import selectors
import threading
from collections.abc import Callable

from psycopg import pq

from ._timeouts import seconds_until

_ABANDON_CHECK_INTERVAL = 0.05


def await_socket(socket: int, event: int, deadline: float,
                 abandon: threading.Event | None = None) -> None:
    """Raises TimeoutError at the deadline, or once `abandon` is set."""
    with selectors.DefaultSelector() as selector:
        selector.register(socket, event)
        while (left := seconds_until(deadline)) and not (abandon and abandon.is_set()):
            if selector.select(min(left, _ABANDON_CHECK_INTERVAL)):
                return
    raise TimeoutError


def poll_until_done(poll: Callable[[], int], socket: Callable[[], int], deadline: float,
                    abandon: threading.Event | None = None) -> bool:
    """Drives a connection that is being made, whose socket may change. False if it fails."""
    progress: int = pq.PollingStatus.WRITING
    while progress not in (pq.PollingStatus.OK, pq.PollingStatus.FAILED):
        reading = progress == pq.PollingStatus.READING
        await_socket(socket(), selectors.EVENT_READ if reading else selectors.EVENT_WRITE,
                     deadline, abandon)
        progress = poll()
    return progress == pq.PollingStatus.OK

"""Asking the server to end a statement, without waiting long for a server that is stuck."""

import threading
from contextlib import suppress
from typing import Any

import psycopg
from psycopg import pq

from ._sockets import poll_until_done
from ._timeouts import seconds_until


def request_cancel(connection: pq.abc.PGconn, deadline: float) -> None:
    # psycopg's C build holds the GIL during a blocking request, so a thread would not help there.
    try:
        request = getattr(connection, "cancel_conn")()
    except (AttributeError, psycopg.NotSupportedError):  # before psycopg 3.2 or libpq 17
        _request_in_thread(connection.get_cancel(), deadline)
    else:
        _request_without_blocking(request, deadline)


def _request_without_blocking(request: Any, deadline: float) -> None:
    try:
        request.start()
        poll_until_done(request.poll, lambda: int(request.socket), deadline)
    finally:
        request.finish()


def _request_in_thread(request: pq.abc.PGcancel, deadline: float) -> None:
    def send() -> None:
        with suppress(psycopg.OperationalError):
            request.cancel()

    sender = threading.Thread(target=send, name="idgen cancel", daemon=True)
    sender.start()
    sender.join(seconds_until(deadline))

"""Segments from the database."""

import threading

from ._connection import Connection
from ._errors import SEQUENCE_EXHAUSTED, Error
from ._lender import Lender
from ._timeouts import deadline_after


class SegmentSource:
    """Used by one thread at a time. It keeps its connection, unless that is a pool's."""

    def __init__(self, lender: Lender, sequence: str, size: int, timeout: float) -> None:
        self.abandon = threading.Event()
        self._lender = lender
        self._sequence = sequence
        self._full_size = self._size = size
        self._timeout = timeout
        self._connection: Connection | None = None

    def fetch(self) -> range:
        """Near the sequence's end the segments get shorter, so that its last value is used."""
        while True:
            try:
                segment = self._request()
            except Exception as error:
                exhausted = isinstance(error, Error) and error.sqlstate == SEQUENCE_EXHAUSTED
                if not exhausted or self._size == 1:
                    # The next attempt may have to reach another server.
                    self.disconnect()
                    raise
                self._size //= 2
            else:
                self._size = min(2 * self._size, self._full_size)
                if self._lender.is_pool:
                    self.disconnect()
                return segment

    def disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _request(self) -> range:
        if not self._connection:
            self._connection = Connection(self._lender, deadline_after(self._timeout), self.abandon)
        # A request that is given up skips its segment, so retries could use the sequence up.
        first, last, step = map(int, self._connection.call(
            "idgen_segment($1::pg_catalog.regclass, $2::pg_catalog.int8)",
            self._sequence, self._size, deadline=deadline_after(self._timeout), patiently=True))
        return range(first, last + step, step)

"""Ids from a leased session, by the high-low protocol."""

import threading
import time
from collections import deque
from contextlib import closing, suppress
from dataclasses import dataclass
from os import getpid
from typing import Self

from ._connection import Connection
from ._errors import Error, closed_error, timeout_error
from ._ids import (
    CLASS_LENGTH, COUNTERS_PER_SESSION, DIGITS, NUMBER_LENGTH, Fill, base36, class_name, parse,
    require_fill)
from ._lender import Lender, Source
from ._per_process import PerProcess
from ._timeouts import DEFAULT_TIMEOUT, checked_timeout, deadline_after, pauses, seconds_until

_DIGIT_PAIRS = [high + low for high in DIGITS for low in DIGITS]


@dataclass
class _Lease:
    session: int
    next_counter: int  # above every one that was printed
    token: str

    def print_block(self, fill: Fill) -> list[str]:
        """Uses up the next counters that differ only in two digits, and returns their stems."""
        block, first = divmod(self.next_counter, len(_DIGIT_PAIRS))
        self.next_counter = (block + 1) * len(_DIGIT_PAIRS)
        head = base36(self.session).rjust(NUMBER_LENGTH, fill)
        if block == 0:
            return [head + base36(counter).rjust(NUMBER_LENGTH, fill)
                    for counter in range(first, self.next_counter)]
        head += base36(block).rjust(NUMBER_LENGTH - 2, fill)
        return [head + pair for pair in _DIGIT_PAIRS[first:]]

    def release(self, connection: Connection, deadline: float) -> None:
        connection.call("idgen_release($1::pg_catalog.uuid, $2::pg_catalog.int8)",
                        self.token, self.next_counter, deadline=deadline)


class _LeaseHolder:
    """One process's lease. A stem is an id without its class.

    Taking from a deque is atomic, with or without the GIL, so drawing needs no lock.
    """

    def __init__(self, lender: Lender, fill: Fill, timeout: float) -> None:
        self.stems: deque[str] = deque()  # ascending, and all of the current lease
        self._lender = lender
        self._fill = fill
        self._timeout = timeout
        self._closed = False
        self._lock = threading.Lock()  # guards the lease, and adding to the stems
        self._lease: _Lease | None = None

    def take_stem(self) -> str:
        while True:
            with suppress(IndexError):
                return self.stems.popleft()
            self.refill()

    def refill(self) -> None:
        deadline = deadline_after(self._timeout)
        with self._lock:
            if self._closed:
                raise closed_error()
            if self.stems:
                return
            while self._lease is None or self._lease.next_counter == COUNTERS_PER_SESSION:
                self._renew_patiently(deadline)
            self.stems.extend(self._lease.print_block(self._fill))

    def close(self) -> None:
        """Tries once. Failing that, the rest of the session is skipped, as after a crash."""
        self._closed = True
        deadline = deadline_after(self._timeout)
        # A signal handler may get here while its own thread is in refill.
        if not self._lock.acquire(timeout=self._timeout):
            return
        try:
            lease, self._lease = self._lease, None
            unused = self._withdraw_stems()
        finally:
            self._lock.release()
        if lease is None:
            return
        if unused is not None:
            lease.next_counter = parse(unused + "0" * CLASS_LENGTH).counter
        with suppress(Error), closing(Connection(self._lender, deadline)) as connection:
            lease.release(connection, deadline)

    def _withdraw_stems(self) -> str | None:
        """Takes them from the top, so the one returned is above all that other threads get."""
        lowest = None
        with suppress(IndexError):
            while True:
                lowest = self.stems.pop()
        return lowest

    def _renew_patiently(self, deadline: float) -> None:
        outage = timeout_error()
        for attempt, pause in enumerate(pauses()):
            try:
                return self._renew(deadline)
            except Error as error:
                if not error.is_transient:
                    raise
                # An attempt that the deadline cut short says less than the one before it.
                if attempt == 0 or seconds_until(deadline):
                    outage = error
            if pause >= seconds_until(deadline):
                raise outage
            time.sleep(pause)

    def _renew(self, deadline: float) -> None:
        with closing(Connection(self._lender, deadline)) as connection:
            session, next_counter, token = connection.call("idgen_lease()", deadline=deadline)
            used_up, self._lease = self._lease, _Lease(int(session), int(next_counter), token)
            if used_up:
                with suppress(Error):  # the server merely goes on listing it as leased
                    used_up.release(connection, deadline)


class HighLowAllocator:
    """Makes ids with no round trip for each. Share one between threads, and across forks.

    `conninfo` is a pool, a function that connects, or a libpq connection string or URI.
    `timeout` is in seconds.
    """

    def __init__(self, conninfo: Source = "", *, fill: Fill = "#",
                 timeout: float = DEFAULT_TIMEOUT) -> None:
        require_fill(fill)
        timeout = checked_timeout(timeout)
        lender = Lender(conninfo, timeout)
        self._fill = fill
        self._suffixes: dict[str, str] = {}
        self._holders = PerProcess(lambda: _LeaseHolder(lender, fill, timeout))
        self._holders.get().refill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def next(self, id_class: str) -> str:
        """A new id of this class."""
        try:
            suffix = self._suffixes[id_class]
            return self._holders.by_pid[getpid()].stems.popleft() + suffix
        except LookupError:
            pass
        suffix = class_name(id_class).rjust(CLASS_LENGTH, self._fill)
        if len(id_class) <= CLASS_LENGTH:  # spellings with white space have no limit
            self._suffixes[id_class] = suffix
        return self._holders.get().take_stem() + suffix

    def close(self) -> None:
        """Gives the rest of the session back. The end of the process does so too."""
        self._holders.close()

"""A sequence's values, handed out from segments."""

import threading
from collections.abc import Iterator
from typing import Self

from ._errors import (
    INTERNAL_ERROR, INVALID_PARAMETER, Error, InvalidInput, closed_error, timeout_error)
from ._ids import require_range
from ._lender import Lender, Source
from ._per_process import PerProcess
from ._segment_source import SegmentSource
from ._timeouts import DEFAULT_TIMEOUT, checked_timeout, deadline_after, pauses, seconds_until

_LARGEST_SEGMENT = 10**9


class _SegmentBuffer:
    """Callers draw from one segment while a thread fetches the next.

    The thread lasts only as long as the fetch, so that an idle process can fork safely.
    """

    def __init__(self, source: SegmentSource, timeout: float) -> None:
        self._source = source
        self._timeout = timeout
        self._fetch_ended = threading.Condition()  # its lock guards all below
        self._current: Iterator[int] = iter(())
        self._spare: range | None = None
        self._fetcher: threading.Thread | None = None
        self._finished_fetcher: threading.Thread | None = None
        self._outage: Error | None = None  # why the fetcher is retrying
        self._refusal: Error | None = None  # why it last gave up

    def next(self) -> int:
        with self._fetch_ended:
            if (value := next(self._current, None)) is not None:
                return value
            deadline = deadline_after(self._timeout)
            # A refusal from before this call is not reported: its cause may have been mended.
            earlier_refusal = self._refusal
            while (value := next(self._current, None)) is None:
                if self._spare:
                    # In this order, an interrupt in between cannot leave the segment in both.
                    segment, self._spare = self._spare, None
                    self._current = iter(segment)
                    self._start_fetcher()
                else:
                    self._await_fetch(deadline, earlier_refusal)
            return value

    def fill(self) -> None:
        deadline = deadline_after(self._timeout)
        with self._fetch_ended:
            while not self._spare:
                self._await_fetch(deadline, None)
            fetcher = self._fetcher
        if fetcher:
            fetcher.join()

    def close(self) -> None:
        with self._fetch_ended:
            self._source.abandon.set()
            self._current, self._spare = iter(()), None
            self._fetch_ended.notify_all()
            fetcher = self._fetcher
        # The garbage collector may call this in the fetcher itself.
        if fetcher is not threading.current_thread():
            if fetcher:
                fetcher.join()
            self._source.disconnect()

    def _await_fetch(self, deadline: float, earlier_refusal: Error | None) -> None:
        if self._source.abandon.is_set():
            raise closed_error()
        if self._refusal and self._refusal is not earlier_refusal:
            raise _copy_of(self._refusal)
        if not seconds_until(deadline):
            raise _copy_of(self._outage or timeout_error())
        self._start_fetcher()
        self._fetch_ended.wait(seconds_until(deadline))

    def _start_fetcher(self) -> None:
        if self._fetcher is None or self._fetcher is self._finished_fetcher:
            fetcher = threading.Thread(target=self._fetch, name="idgen fetch", daemon=True)
            fetcher.start()
            self._fetcher = fetcher

    def _fetch(self) -> None:
        with self._fetch_ended:
            # If its start was interrupted, nobody knows of this thread.
            if self._fetcher is not threading.current_thread():
                return
        segment, refusal = None, None
        try:
            segment = self._fetch_patiently()
        except Error as error:
            refusal = error
        except Exception as error:
            refusal = Error(INTERNAL_ERROR, repr(error))
        with self._fetch_ended:
            if not self._source.abandon.is_set():
                self._spare = segment
            self._outage, self._refusal = None, refusal or self._refusal
            self._finished_fetcher = self._fetcher
            self._fetch_ended.notify_all()

    def _fetch_patiently(self) -> range:
        pause = pauses()
        while True:
            try:
                return self._source.fetch()
            except Error as error:
                if not error.is_transient:
                    raise
                with self._fetch_ended:
                    self._outage = error
            if self._source.abandon.wait(next(pause)):
                raise closed_error()


def _copy_of(error: Error) -> Error:
    """Threads that raised one object would share its traceback."""
    copy = type(error)(error.sqlstate, error.message)
    copy.__cause__ = error.__cause__
    return copy


class SegmentAllocator:
    """Hands out a sequence's values. Share one between threads, and across forks.

    `conninfo` is a pool, a function that connects, or a libpq connection string or URI.
    `sequence` is a name as SQL would write it, and `timeout` is in seconds.
    """

    def __init__(self, conninfo: Source, sequence: str, size: int, *,
                 timeout: float = DEFAULT_TIMEOUT) -> None:
        require_range("segment size", size, 1, _LARGEST_SEGMENT, INVALID_PARAMETER)
        if "\0" in sequence:
            raise InvalidInput(INVALID_PARAMETER, f"invalid name of a sequence: {sequence!r}")
        timeout = checked_timeout(timeout)
        lender = Lender(conninfo, timeout)
        self._buffers = PerProcess(
            lambda: _SegmentBuffer(SegmentSource(lender, sequence, size, timeout), timeout))
        try:
            self._buffers.get().fill()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def next(self) -> int:
        """The next value. One allocator's values increase."""
        return self._buffers.get().next()

    def close(self) -> None:
        """Disconnects. The values in hand are skipped."""
        self._buffers.close()

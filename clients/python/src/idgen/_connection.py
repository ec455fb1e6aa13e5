"""A connection that calls idgen's functions, each in a transaction of its own.

It is built on psycopg's libpq layer, since psycopg.Connection gives a statement no deadline.
"""

import selectors
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg import pq

from ._cancel import request_cancel
from ._connect import attempts, is_silent, log_in
from ._conninfo import same_host
from ._errors import (
    AMBIGUOUS_FUNCTION, CONNECTION_FAILURE, QUERY_CANCELED, UNDEFINED_OBJECT, Error, timeout_error)
from ._libpq_errors import statement_error
from ._sockets import await_socket
from ._timeouts import deadline_after, seconds_until

# The extension's schema, or the portable edition's. Only functions of that edition's owner count: a
# look-alike from any other role would run with the caller's privileges.
# regnamespace prints the name quoted where it has to be.
_FIND_SCHEMAS = """
    WITH extension AS (
        SELECT extnamespace FROM pg_catalog.pg_extension
        WHERE extname OPERATOR(pg_catalog.=) 'idgen')
    SELECT extnamespace::pg_catalog.regnamespace FROM extension
    UNION
    SELECT pronamespace::pg_catalog.regnamespace FROM pg_catalog.pg_proc, pg_catalog.pg_namespace
    WHERE NOT EXISTS (SELECT FROM extension) AND proname OPERATOR(pg_catalog.=) 'idgen_lease'
      AND nspname OPERATOR(pg_catalog.=) 'idgen_catalog'
      AND proowner OPERATOR(pg_catalog.=) nspowner"""

_CANCEL_TIMEOUT = 1.0
_CANCEL_INTERVAL = 0.1


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise timeout_error() from None
    except psycopg.OperationalError as error:
        raise Error(CONNECTION_FAILURE, str(error).strip()) from None


class Connection:
    """Close it after any error. Setting `abandon` ends a wait as the deadline would."""

    def __init__(self, conninfo: str, deadline: float,
                 abandon: threading.Event | None = None) -> None:
        self._conninfo = conninfo
        self._abandon = abandon
        with _own_errors():
            for libpq, share in attempts(conninfo, deadline):
                with suppress(TimeoutError):
                    self._open(libpq, share)
                    return
        raise timeout_error()

    def call(self, function_call: str, *parameters: object, deadline: float) -> list[str]:
        with _own_errors():
            self._send(f"SELECT * FROM {self._schema}.{function_call}", parameters, deadline)
            (row,) = self._receive(lambda: self._next_result(deadline, self._abandon))
        return row

    def call_patiently(self, function_call: str, *parameters: object, timeout: float) -> list[str]:
        """Waits for as long as the host answers other connections within the timeout."""
        with _own_errors():
            self._send(f"SELECT * FROM {self._schema}.{function_call}", parameters,
                       deadline_after(timeout))
            (row,) = self._receive(lambda: self._next_result_patiently(timeout))
        return row

    def close(self) -> None:
        try:
            # A backend that waits for a lock or a standby does not notice that its client has left.
            with suppress(TimeoutError, psycopg.OperationalError):
                self._cancel(deadline_after(_CANCEL_TIMEOUT))
        finally:
            self._libpq.finish()

    def _open(self, libpq: pq.abc.PGconn, deadline: float) -> None:
        """With the first statement, since a pooler takes logins for a server that is gone."""
        self._libpq = libpq
        try:
            log_in(libpq, deadline, self._abandon)
            self._schema = self._find_schema(deadline)
        except BaseException:
            libpq.finish()
            raise

    def _find_schema(self, deadline: float) -> str:
        self._send(_FIND_SCHEMAS, (), deadline)
        rows = self._receive(lambda: self._next_result(deadline, self._abandon))
        schemas = sorted(schema for (schema,) in rows)
        database = self._libpq.db.decode(errors="replace")
        if not schemas:
            raise Error(UNDEFINED_OBJECT, f'idgen is not installed in database "{database}"')
        if len(schemas) > 1:
            raise Error(AMBIGUOUS_FUNCTION, f'idgen is in several schemas of database "{database}":'
                                            f' {", ".join(schemas)}')
        return schemas[0]

    def _send(self, sql: str, parameters: tuple[object, ...], deadline: float) -> None:
        self._libpq.send_query_params(sql.encode(), [str(one).encode() for one in parameters])
        while self._libpq.flush():
            await_socket(self._libpq.socket, selectors.EVENT_WRITE, deadline, self._abandon)

    def _receive(self, next_result: Callable[[], pq.abc.PGresult | None]) -> list[list[str]]:
        failures: list[Error] = []

        # A commit whose wait for the standby is cut short succeeds, and a failover can undo it.
        def note_cancelled_commit(notice: pq.abc.PGresult) -> None:
            if notice.error_field(pq.DiagnosticField.SOURCE_FUNCTION) == b"SyncRepWaitForLSN":
                failures.append(Error(QUERY_CANCELED, statement_error(notice).message))

        self._libpq.notice_handler = note_cancelled_commit
        rows = []
        # To the end, because a commit that fails does so after the rows have been sent.
        while result := next_result():
            if result.status == pq.ExecStatus.TUPLES_OK:
                rows = _rows_of(result)
            else:
                failures.append(statement_error(result))
        if failures:
            raise failures[0]
        return rows

    def _next_result(self, deadline: float,
                     abandon: threading.Event | None = None) -> pq.abc.PGresult | None:
        while self._libpq.is_busy():
            await_socket(self._libpq.socket, selectors.EVENT_READ, deadline, abandon)
            self._libpq.consume_input()
        return self._libpq.get_result()

    def _next_result_patiently(self, timeout: float) -> pq.abc.PGresult | None:
        while True:
            try:
                return self._next_result(deadline_after(timeout), self._abandon)
            except TimeoutError:
                if (self._abandon and self._abandon.is_set()) or is_silent(
                        same_host(self._conninfo, self._libpq), deadline_after(timeout),
                        self._abandon):
                    raise

    def _cancel(self, deadline: float) -> None:
        # Again and again, since a request that arrives before its statement is ignored.
        while (self._libpq.transaction_status == pq.TransactionStatus.ACTIVE
               and seconds_until(deadline)):
            request_cancel(self._libpq, deadline)
            with suppress(TimeoutError):
                while self._next_result(deadline_after(_CANCEL_INTERVAL)):
                    pass


def _rows_of(result: pq.abc.PGresult) -> list[list[str]]:
    return [[(result.get_value(row, column) or b"").decode() for column in range(result.nfields)]
            for row in range(result.ntuples)]

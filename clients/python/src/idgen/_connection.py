"""A borrowed connection. In psycopg's libpq layer a call always commits, and has a deadline."""

import os
import secrets
import selectors
import threading
from contextlib import closing, suppress
from typing import Any

import psycopg
from psycopg.errors import Diagnostic

from ._errors import ACTIVE_TRANSACTION, CONNECTION_FAILURE, QUERY_CANCELED, Error, closed_error
from ._lender import Lender
from ._sql_files import greeting_sql
from ._timeouts import LONGEST_SHARE, Patience, deadline_after, seconds_until


class Connection:
    """Close it after any error. Setting `abandon` brings the deadline near."""

    def __init__(self, lender: Lender, deadline: float, abandon: threading.Event | None = None):
        self._lender, self._abandon, self._pid = lender, abandon, os.getpid()
        self._call_is_running = False
        for tried, way in enumerate(lender.ways):
            untried = len(lender.ways) - tried
            share = deadline_after(min(seconds_until(deadline) / untried, LONGEST_SHARE))
            try:
                return self._open(way, Patience(share if untried > 1 else deadline, abandon))
            except Error as error:
                if untried == 1 or not error.is_transient:
                    raise

    def call(self, function_call: str, *parameters: object, deadline: float,
             patiently: bool = False) -> list[str]:
        """`patiently` waits on until another connection finds that the call is not running."""
        def later() -> float:
            return deadline_after(0 if self._ask(self._find_call, timeout, self._abandon) == []
                                  else timeout)

        self._call_is_running, timeout = True, seconds_until(deadline)
        sql = f"SELECT * FROM {self._schema}.{function_call}{self._call_ending}"
        return self._run(sql, Patience(deadline, self._abandon, later if patiently else None),
                         parameters)

    def close(self) -> None:
        if os.getpid() == self._pid:
            if not self._sound:
                self._psycopg.close()
            self._lender.give_back(self._lent)
            # psycopg's own cancel can freeze every thread for as long as a server is silent.
            if self._call_is_running:
                self._ask(self._cancel_call, 1, None)

    def _open(self, way: Any, patience: Patience) -> None:
        self._lent, self._sound = self._lender.borrow(way, patience), True
        self._psycopg: Any = getattr(self._lent, "driver_connection", self._lent)  # SQLAlchemy's
        getattr(self._lent, "detach", lambda: None)()  # or its pool would take it across a fork
        try:
            if not isinstance(self._psycopg, psycopg.Connection):
                raise TypeError(f"{type(self._psycopg)} is no connection of psycopg 3")
            (sqlstate, message, in_transaction, self._schema, self._call_ending, self._find_call,
             self._cancel_call) = self._run(greeting_sql(), patience)
            if in_transaction == "t":
                raise Error(ACTIVE_TRANSACTION, "the connection that was lent is in a transaction")
            if sqlstate:
                raise Error(sqlstate, message)
        except BaseException:
            self.close()
            raise

    def _ask(self, sql: str, timeout: float, abandon: threading.Event | None) -> list[str] | None:
        deadline = deadline_after(timeout)
        with suppress(Error), closing(Connection(self._lender, deadline, abandon)) as other:
            return other._run(sql, Patience(deadline, abandon))
        return None

    def _run(self, sql: str, patience: Patience, parameters: tuple[object, ...] = ()) -> list[str]:
        self._sound, reports, encoding = False, [], self._psycopg.info.encoding
        row: list[str] = []

        # A commit whose wait for the standby is cut short succeeds, and a failover can undo it.
        def note_cancelled_commit(notice: Diagnostic) -> None:
            if notice.source_function == "SyncRepWaitForLSN":
                reports.append(Error(QUERY_CANCELED, str(notice.message_primary)))

        # A function may lend a connection that came through a fork, and so has others' answers too.
        echo = secrets.token_hex(8)
        sql = f"SELECT '{echo}', * FROM ({sql}) AS answer"
        self._psycopg.add_notice_handler(note_cancelled_commit)
        try:
            if values := [str(one).encode(encoding) for one in parameters]:
                self._libpq().send_query_params(sql.encode(encoding), values)
            else:
                self._libpq().send_query(sql.encode(encoding))
            # To the end, because a commit that fails does so after the row has been sent.
            while result := self._next_result(patience):
                row = [(result.get_value(0, column) or b"").decode(encoding)
                       for column in range(result.nfields if result.ntuples else 0)]
                if result.error_message:
                    reports.append(_error_of(Diagnostic(result, encoding)))
        except psycopg.OperationalError as error:
            raise Error(CONNECTION_FAILURE, str(error).strip()) from None
        self._psycopg.remove_notice_handler(note_cancelled_commit)
        if row[:1] not in ([], [echo]):
            reports.append(Error(CONNECTION_FAILURE, "another process uses the same connection"))
        self._call_is_running, self._sound = False, not reports
        if reports:
            raise reports[0]
        return row[1:]

    def _next_result(self, patience: Patience) -> Any:
        while self._libpq().is_busy():
            with selectors.DefaultSelector() as selector:
                selector.register(self._libpq().socket, selectors.EVENT_READ)
                selector.select(patience.next_wait())
            self._libpq().consume_input()
        return self._libpq().get_result()

    def _libpq(self) -> Any:
        # Under gevent a thread lives on in a forked child, and would take the parent's answer.
        if os.getpid() != self._pid:
            raise closed_error()
        return self._psycopg.pgconn


def _error_of(report: Diagnostic) -> Error:
    parts = filter(None, [report.message_primary, report.message_detail, report.message_hint])
    return Error(report.sqlstate or CONNECTION_FAILURE, "\n".join(parts) or "connection lost")

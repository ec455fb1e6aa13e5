"""Printing and running the statements of idgen_adopt_ddl."""

from collections.abc import Iterator
from contextlib import contextmanager

from psycopg.errors import Diagnostic

from harness import Connection


def statements(connection: Connection, table: str, kind: str, col: str | None = None,
               seq: str | None = None) -> list[str]:
    home = connection.value("SELECT idgen_catalog.home()::text")
    return connection.column(f"SELECT {home}.idgen_adopt_ddl(%s, %s, %s, col => %s, seq => %s)",
                             [table, kind, "abc" if kind == "high-low" else None, col, seq])


def run(connection: Connection, rows: list[str]) -> None:
    with connection.transaction():
        for statement in rows:
            connection.execute(statement)


def adopt(connection: Connection, table: str, kind: str, **arguments: str | None) -> None:
    run(connection, statements(connection, table, kind, **arguments))


@contextmanager
def warnings_of(connection: Connection) -> Iterator[list[str]]:
    messages: list[str] = []

    def keep(notice: Diagnostic) -> None:
        if notice.severity_nonlocalized == "WARNING":
            messages.append(str(notice.message_primary))

    connection.add_notice_handler(keep)
    yield messages
    connection.remove_notice_handler(keep)

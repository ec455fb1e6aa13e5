"""Printing and running the statements of idgen_adopt_ddl."""

from contextlib import contextmanager


def statements(connection, table, kind, col=None, seq=None):
    home = connection.value("SELECT idgen_catalog.home()::text")
    return connection.column(f"SELECT {home}.idgen_adopt_ddl(%s, %s, %s, col => %s, seq => %s)",
                             [table, kind, "abc" if kind == "high-low" else None, col, seq])


def run(connection, rows):
    with connection.transaction():
        for statement in rows:
            connection.execute(statement)


def adopt(connection, table, kind, **arguments):
    run(connection, statements(connection, table, kind, **arguments))


@contextmanager
def warnings_of(connection):
    messages = []

    def keep(notice):
        if notice.severity_nonlocalized == "WARNING":
            messages.append(notice.message_primary)

    connection.add_notice_handler(keep)
    yield messages
    connection.remove_notice_handler(keep)

"""What the server says beside its results."""

from harness import Connection


def notices_of(connection: Connection) -> list[str]:
    """The list grows with the messages that the connection gets from now on."""
    messages: list[str] = []
    connection.add_notice_handler(lambda notice: messages.append(str(notice.message_primary)))
    return messages

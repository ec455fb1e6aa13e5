"""What libpq reports, as errors with a SQLSTATE."""

import re

from psycopg import pq

from ._conninfo import invalid_conninfo
from ._errors import CANNOT_CONNECT, CONNECTION_FAILURE, INVALID_PASSWORD, Error

# psycopg cannot get the code of a refusal. One in another language counts as an outage.
_REFUSALS = {
    INVALID_PASSWORD: "password authentication failed",
    "28000": 'role ".*" (does not exist|is not permitted to log in)|authentication failed'
             "|no pg_hba.conf entry|pg_hba.conf rejects",
    "3D000": 'database ".*" does not exist|no such database',
    "42501": "permission denied for database",
}
_BAD_OPTION = re.compile(r'invalid [\w" ]+ value|could not match \d+ |invalid SSL protocol version'
                         r'|(service file|definition of service) ".*" not found')


def connect_error(connection: pq.abc.PGconn) -> Error:
    message = _text(connection.error_message)
    if _BAD_OPTION.match(message):
        return invalid_conninfo(message)
    if connection.needs_password:
        return Error(INVALID_PASSWORD, message)
    for sqlstate, words in _REFUSALS.items():
        if re.search(words, message):
            return Error(sqlstate, message)
    return Error(CANNOT_CONNECT, message)


def statement_error(result: pq.abc.PGresult) -> Error:
    sqlstate = _text(result.error_field(pq.DiagnosticField.SQLSTATE) or b"")
    if not sqlstate:
        return Error(CONNECTION_FAILURE, _text(result.error_message))
    fields = (pq.DiagnosticField.MESSAGE_PRIMARY, pq.DiagnosticField.MESSAGE_DETAIL,
              pq.DiagnosticField.MESSAGE_HINT)
    return Error(sqlstate, "\n".join(map(_text, filter(None, map(result.error_field, fields)))))


def _text(message: bytes) -> str:
    return message.decode(errors="replace").strip()

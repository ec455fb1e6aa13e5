"""One connection, through psql. However this program ends, psql's input ends, and it rolls back."""

import json
import os
import re
import secrets
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Optional

from .address import Address
from .programs import decode, encode, environment, find
from .report import Failure

Row = dict[str, Any]

_SETTINGS = """
    SET search_path = pg_catalog, pg_temp; SET standard_conforming_strings = on;
    SET client_min_messages = warning; SET DateStyle = ISO; SET extra_float_digits = 3;
    SET quote_all_identifiers = off; SET jit = off; SET row_security = off;
    SET check_function_bodies = off; SET xmloption = content;
    SELECT set_config(name, '0', false) FROM pg_settings
     WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout',
                    'idle_session_timeout', 'idle_in_transaction_session_timeout')"""

# An error comes back without its statement, which may hold a user mapping's password.
_ATTEMPT = """
    CREATE FUNCTION pg_temp.attempt(statement text, keep boolean) RETURNS text
      LANGUAGE plpgsql AS $$
    BEGIN
      EXECUTE statement;
      IF NOT keep THEN
        RAISE SQLSTATE 'UNDO0';
      END IF;
      RETURN NULL;
    EXCEPTION
      WHEN SQLSTATE 'UNDO0' THEN RETURN NULL;
      WHEN OTHERS THEN RETURN SQLERRM;
    END $$"""


def literal(text: Optional[str]) -> str:
    if text is None:
        return "NULL"
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Session:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._end_of_answer = secrets.token_hex(16)
        self._messages = tempfile.TemporaryFile()
        self._messages_read = 0
        # Terse errors quote neither the statement nor a row. In a session of its own, psql does
        # not see a Ctrl-C that comes during the commit.
        self._psql = subprocess.Popen(
            [find("psql"), "--no-psqlrc", "--no-password", "--quiet", "--no-align", "--tuples-only",
             "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", f"--dbname={address.conninfo}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._messages,
            env={**environment(address), "PGCLIENTENCODING": "UTF8"}, start_new_session=True)
        assert self._psql.stdin and self._psql.stdout
        self._input, self._output = self._psql.stdin, self._psql.stdout

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self._psql.kill()
        with suppress(BrokenPipeError):
            self._input.close()
        self._output.close()
        self._psql.wait()
        self._messages.close()

    def configure(self, encoding: str = "UTF8") -> None:
        self.execute(f"SET client_encoding = {encoding}; {_SETTINGS}")

    def begin_writing(self) -> None:
        self.execute(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_ATTEMPT}")
        # So that the server gives up a long statement once psql is gone. Not all can.
        self.attempt("SET LOCAL client_connection_check_interval = 1000")

    def execute(self, sql: str) -> list[str]:
        self._send([encode(f"{sql};\n")])
        return self._answer()

    def rows(self, query: str) -> list[Row]:
        (line,) = self.execute(f"SELECT coalesce(jsonb_agg(q), '[]') FROM ({query}) q")
        rows: list[Row] = json.loads(line)
        return rows

    def column(self, query: str) -> list[Any]:
        return [row["only"] for row in self.rows(f'SELECT * FROM ({query}) q ("only")')]

    def value(self, expression: str) -> Any:
        return self.column(f"SELECT ({expression})")[0]

    def attempt(self, sql: str, keep: bool = True) -> Optional[str]:
        """The error, if there is one. The transaction goes on."""
        error: Optional[str] = self.value(f"pg_temp.attempt({literal(sql)}, {keep})")
        return error

    def accepts(self, sql: str) -> bool:
        return self.attempt(sql, keep=False) is None

    def copy_value(self, table: str, value: object) -> None:
        """As JSON. Unlike a statement, the data of a COPY is in no log of statements."""
        line = json.dumps(value, ensure_ascii=False).replace("\\", "\\\\")
        self.feed([encode(f"COPY {table} FROM STDIN;\n{line}\n\\.\n")])

    def feed(self, script: Iterable[bytes]) -> None:
        self._send([encode(f"\\o {os.devnull}\n")])
        self._send(script)
        self._send([b"\n\\o\n"])
        self._answer()

    def new_messages(self) -> list[str]:
        descriptor = self._messages.fileno()
        data = os.pread(descriptor, os.fstat(descriptor).st_size, self._messages_read)
        self._messages_read += len(data)
        return [re.sub(r"^psql:\S* (error: )?", "", line) for line in decode(data).splitlines()]

    def _send(self, chunks: Iterable[bytes]) -> None:
        try:
            for chunk in chunks:
                self._input.write(chunk)
            self._input.flush()
        except BrokenPipeError:
            raise self._failure() from None

    def _answer(self) -> list[str]:
        self._send([encode(f"\\echo {self._end_of_answer}\n")])
        lines: list[str] = []
        for line in self._output:
            if decode(line[:-1]) == self._end_of_answer:
                return lines
            lines.append(decode(line[:-1]))
        raise self._failure()

    def _failure(self) -> Failure:
        self._psql.wait()
        return Failure(f"in the {self.address.side}: " + "\n".join(self.new_messages()))

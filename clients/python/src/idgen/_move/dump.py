"""The source's definitions, as pg_dump writes them."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO

from .relay import serve
from .report import Failure, decode, encode
from .session import Session, identifier
from .tokens import Nodes, has, parse, render, split

# The OIDs of a system catalog and of a row there.
Object = tuple[int, int]
PG_CLASS = 1259

_ENTRY = re.compile(r"-- TOC entry (\d+) \(class (\d+) OID (\d+)\)")
_TITLE = re.compile(r"-- Name: (.*); Type: ([A-Z ]+); Schema: (.*?); Owner: ([^;]*)")
_SEPARATORS = ("; Type: ", "; Owner: ")


@dataclass(eq=False)
class Entry:
    object: Object = (0, 0)
    name: str = ""
    kind: str = ""
    schema: str = "-"
    owner: str = ""
    number: int = 0
    is_after_data: bool = False
    needs: set[int] = field(default_factory=set)
    statements: list[Nodes] = field(default_factory=list)

    @property
    def title(self) -> str:
        kind = {"ACL": "grants on ", "COMMENT": "comment on ", "DEFAULT ACL": ""}.get(
            self.kind, f"{self.kind.lower()} ")
        return kind + self.name + f" in schema {self.schema}" * (self.schema != "-")


def _read_entries(script: str, is_after_data: bool) -> list[Entry]:
    entries = [Entry()]
    for nodes in split(parse(script), ";"):
        for node in nodes:
            if start := _ENTRY.match(node.text):
                number, catalog, oid = map(int, start.groups())
                entries.append(Entry((catalog, oid), number=number, is_after_data=is_after_data))
            elif title := _TITLE.match(node.text):
                if max(map(node.text.count, _SEPARATORS)) > 1:
                    raise Failure('a name that holds "; Type: " or "; Owner: " cannot be told from '
                                  f"pg_dump's own words. Rename it: {node.text[3:]}")
                entry = entries[-1]
                entry.name, entry.kind, entry.schema, entry.owner = title.groups()
            elif node.text.startswith("-- Dependencies:"):
                entries[-1].needs = set(map(int, node.text.split()[2:]))
        statement = [node for node in nodes if node.kind != "comment"]
        if has(statement, 0, "SET") and statement[1].text.startswith("default_"):
            # Such as the tablespace, for the entries that follow.
            entries.append(Entry((0, 0), statement[1].text, "SETTING", is_after_data=is_after_data,
                                 statements=[parse(f"SET LOCAL{render(statement[1:])}")]))
        elif statement:
            entries[-1].statements.append(statement)
    return entries[1:]


def _environment(host: str = "/") -> dict[str, str]:
    """With a host, Debian's wrapper chooses the newest of its versions."""
    return {**{name: value for name, value in os.environ.items() if not name.startswith("PG")},
            "PGHOST": host, "PGPORT": "5432", "PGUSER": "relay"}


def find_programs(major: int) -> tuple[str, str]:
    """pg_dump must be as new as the server, and pg_restore as new as pg_dump."""
    found: list[str] = []
    for name in ("pg_dump", "pg_restore"):
        for program in filter(None, (shutil.which(name, path=each) for each in os.get_exec_path())):
            answer = subprocess.run([program, "--version"], capture_output=True, env=_environment())
            if (version := re.search(rb"\) (\d+)", answer.stdout)) and int(version[1]) >= major:
                major = int(version[1])
                found.append(program)
                break
        else:
            raise Failure(f"{name} of PostgreSQL {major} or later is not on the PATH")
    return found[0], found[1]


def _dump(command: list[str], source: Session, archive: IO[bytes]) -> None:
    # Only this user can enter the folder.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as door:
        door.bind(f"{folder}/.s.PGSQL.5432")
        door.listen()
        door.settimeout(0.1)
        with subprocess.Popen(list(map(encode, command)), stdout=archive,
                              env=_environment(folder)) as child:
            try:
                while child.poll() is None:
                    with suppress(TimeoutError):
                        serve(door.accept()[0], source)
            finally:
                child.kill()
    if child.returncode:
        raise Failure("pg_dump failed")


def read_definitions(source: Session, programs: tuple[str, str],
                     without_schemas: Iterable[str]) -> list[Entry]:
    """In the order of a restore. Only an archive has what each entry needs."""
    entries = []
    with tempfile.TemporaryFile() as archive:
        _dump([programs[0], "--format=custom", "--schema-only",
               *(f"--exclude-schema={identifier(name)}" for name in without_schemas)],
              source, archive)
        for section in ("pre-data", "post-data"):
            os.lseek(archive.fileno(), 0, os.SEEK_SET)
            script = subprocess.run([programs[1], "--verbose", "--file=-", f"--section={section}"],
                                    stdin=archive, capture_output=True, env=_environment())
            if script.returncode:
                raise Failure(f"pg_restore failed: {decode(script.stderr[-500:])}")
            entries += _read_entries(decode(script.stdout), section == "post-data")
    return entries

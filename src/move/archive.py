"""A dump of the source: its definitions as entries, and its data as a stream."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from .address import Address
from .programs import decode, find, running
from .tokens import Nodes, has, levels, parse, render, split

_ENTRY = re.compile(r"-- TOC entry (\d+) \(class (\d+) OID (\d+)\)")
_TITLE = re.compile(r"-- (?:Data for )?Name: (.*); Type: ([A-Z ]+); Schema: (.*?); Owner: ")
_LISTED = re.compile(r"^(\d+); \d+ \d+ (.*)", re.M)
_ROWS = ("TABLE DATA ", "SEQUENCE SET ")
_LARGE_OBJECTS = ("BLOBS ", "LARGE OBJECTS ")


@dataclass(eq=False)
class Entry:
    number: int
    # The OIDs of its system catalog and of its row there.
    object: tuple[int, int]
    is_after_data: bool
    kind: str = ""
    schema: str = ""
    name: str = ""
    needs: set[int] = field(default_factory=set)
    # Settings that stay for later entries, such as the default tablespace.
    settings: str = ""
    statements: list[Nodes] = field(default_factory=list)

    @property
    def title(self) -> str:
        if self.kind in ("ACL", "COMMENT"):
            return f"{'grants' if self.kind == 'ACL' else 'comment'} on {self.name}"
        return f"{self.kind.lower()} {self.name}" + (
            "" if self.schema == "-" else f" in schema {self.schema}")


def _read_entries(script: str, after_data: set[int]) -> list[Entry]:
    nodes = parse(script)
    if "\nSET standard_conforming_strings = off;" in script.partition("-- TOC entry")[0]:
        for level in levels(nodes):
            for node in level:
                if node.text.startswith("'") and "\\" in node.text:
                    node.text = "E" + node.text

    entries = [Entry(0, (0, 0), False)]
    bodies: list[Nodes] = [[]]
    for node in nodes:
        if node.kind != "comment":
            bodies[-1].append(node)
        elif start := _ENTRY.match(node.text):
            number, catalog, oid = map(int, start.groups())
            entries.append(Entry(number, (catalog, oid), number in after_data))
            bodies.append([])
        elif title := _TITLE.match(node.text):
            entries[-1].name, entries[-1].kind, entries[-1].schema = title.groups()
        elif node.text.startswith("-- Dependencies:"):
            entries[-1].needs = set(map(int, node.text.split()[2:]))

    # pg_restore writes an entry's settings before its heading.
    settings = ""
    for entry, body in zip(entries, bodies):
        entry.settings, settings = settings, ""
        for statement in split(body, ";"):
            if has(statement, 0, "SET") and statement[1].text.startswith("default_"):
                settings += render(statement) + ";"
            else:
                entry.statements.append(statement)
    return entries[1:]


class Archive:
    def __init__(self, file: IO[bytes], pg_restore: str) -> None:
        self._file = file
        self._pg_restore = pg_restore
        self._listing = self._list()

    def entries(self) -> list[Entry]:
        """All but the data, in the order of a restore."""
        wanted = (number for number, text in self._listing.items()
                  if not text.startswith(_ROWS + _LARGE_OBJECTS))
        with self._script(wanted) as script:
            text = decode(script.read())
        return _read_entries(text, set(self._list("--section=post-data")))

    def rows(self) -> Iterator[bytes]:
        with self._script(self._numbers(_ROWS)) as script:
            yield from self._prologue(script)
            yield from iter(lambda: script.read(1 << 16), b"")

    def large_objects(self) -> Iterator[bytes]:
        with self._script(self._numbers(_LARGE_OBJECTS)) as script:
            yield from self._prologue(script)
            # pg_restore would commit them. Their data is in hexadecimal, so no such line is data.
            yield from (line for line in script if line not in (b"BEGIN;\n", b"COMMIT;\n"))

    @staticmethod
    def _prologue(script: IO[bytes]) -> Iterator[bytes]:
        """Without the search_path, and the timeouts, which an older target may not all know."""
        for line in script:
            if not re.match(rb"SET \w+_timeout |SELECT pg_catalog.set_config", line):
                yield line
            if line.startswith(b"-- TOC entry"):
                return

    def _numbers(self, kinds: tuple[str, ...]) -> list[int]:
        return [number for number, text in self._listing.items() if text.startswith(kinds)]

    def _list(self, *options: str) -> dict[int, str]:
        with self._restore("--list", *options) as output:
            text = decode(output.read())
        return {int(number): rest for number, rest in _LISTED.findall(text)}

    @contextmanager
    def _script(self, numbers: Iterable[int]) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as listing:
            listing.write(b"".join(b"%d;\n" % number for number in numbers))
            listing.seek(0)
            with self._restore("--verbose", "--file=-", f"--use-list=/dev/fd/{listing.fileno()}",
                               files=(listing.fileno(),)) as output:
                yield output

    @contextmanager
    def _restore(self, *options: str, files: tuple[int, ...] = ()) -> Iterator[IO[bytes]]:
        os.lseek(self._file.fileno(), 0, os.SEEK_SET)
        with running([self._pg_restore, *options], stdin=self._file, files=files) as child:
            assert child.stdout
            yield child.stdout


@contextmanager
def dump(source: Address, major: int, *options: str) -> Iterator[Archive]:
    """The file has no name, so nobody else can open it and not even a kill leaves it behind."""
    pg_dump = find("pg_dump", major)
    with tempfile.TemporaryFile() as file:
        # The editions hash an id differently, so rows must find their partitions again.
        with running([pg_dump, "--format=custom", "--compress=1", "--verbose", "--no-password",
                      "--exclude-schema=idgen_catalog", "--exclude-table-data=idgen_catalog.*",
                      "--load-via-partition-root", *options, f"--dbname={source.conninfo}"],
                     address=source, stdout=file):
            pass
        yield Archive(file, os.path.join(os.path.dirname(pg_dump), "pg_restore"))

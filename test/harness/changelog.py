"""The steps that the changelog gives to those who update from 1.1."""

import re
from dataclasses import dataclass, field

import psycopg
import pytest

from harness import Database
from harness.pages import ROOT, blocks, prose, section


@dataclass
class Entry:
    text: str
    group: str = ""
    _seen: set[str | None] = field(default_factory=set)

    @property
    def spans(self) -> list[str]:
        return [" ".join(span.split()) for span in re.findall("`([^`]+)`", prose(self.text))]

    def code(self, beginning: str) -> str:
        """The one span or block of SQL that begins so."""
        pieces = {*self.spans, *(block.code.strip() for block in blocks(self.text, "sql"))}
        (found,) = (piece for piece in pieces if piece.startswith(beginning))
        return found

    def refuses(self, database: Database, statement: str, *, hint: str | None,
                message: str | None = None) -> str:
        """The error must be one that the entry names, with those words in the hint it returns."""
        with pytest.raises(psycopg.Error, match=message) as refusal:
            database.execute(statement)
        assert refusal.value.sqlstate in self.spans, refusal.value
        self._seen.add(refusal.value.sqlstate)
        given = refusal.value.diag.message_hint or ""
        assert hint is None or hint in given, refusal.value
        return given

    def unseen_sqlstates(self) -> set[str]:
        return {span for span in self.spans if re.fullmatch(r"\d[\dA-Z]{4}", span)} - self._seen


def _part(heading: str) -> str:
    release = section((ROOT / "CHANGELOG.md").read_text(), "1.2")
    return release.split(f"\n### {heading}\n")[1].split("\n### ")[0]


def _breaks() -> dict[str, Entry]:
    """Whatever stands at the margin counts as one, so none can be added unnoticed."""
    found, group = {}, ""
    for text in re.split(r"\n(?=\S)", _part("Breaks"))[1:]:
        if text.startswith("#### "):
            group = text.removeprefix("#### ").strip()
        else:
            found[" ".join(text.split()).removeprefix("- **")] = Entry(text, group)
    return found


UPDATING = Entry(_part("Updating"))
CORRECTED = Entry(_part("Corrected"))
BREAKS = _breaks()
# The breaks under this heading have their cases in test/frameworks, the others in test/updating.
PACKAGES = "The Python and Node packages"


def break_named(beginning: str) -> Entry:
    (found,) = (entry for words, entry in BREAKS.items() if words.startswith(beginning))
    return found

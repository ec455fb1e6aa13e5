"""Which of a dump's entries go to the target, and when."""

from dataclasses import dataclass, field

from .archive import Entry
from .installation import Installation
from .tokens import names

_ATTACHED = ("ACL", "COMMENT", "SECURITY LABEL")


@dataclass
class Plan:
    schemas: list[Entry] = field(default_factory=list)
    extensions: list[Entry] = field(default_factory=list)
    before_data: list[Entry] = field(default_factory=list)
    after_data: list[Entry] = field(default_factory=list)
    grants: list[Entry] = field(default_factory=list)
    # Event triggers would fire for the rest, and a materialized view needs its owner's grants.
    last: list[Entry] = field(default_factory=list)

    @property
    def definitions(self) -> list[Entry]:
        return self.before_data + self.after_data


def _is_grant_on_member(entry: Entry, idgen: Installation, numbers: set[int]) -> bool:
    """An extension's member has no entry of its own."""
    return entry.kind == "ACL" and not entry.needs & numbers and any(
        names(statement, index, idgen.home, *idgen.names)
        for statement in entry.statements for index in range(len(statement)))


def make_plan(entries: list[Entry], idgen: Installation, triggers: set[tuple[int, int]]) -> Plan:
    numbers = {entry.number for entry in entries}
    left_out = {entry.number for entry in entries
                if entry.object in idgen.members or entry.object in triggers
                or entry.schema == "idgen_catalog" or entry.name == "SCHEMA idgen_catalog"
                or _is_grant_on_member(entry, idgen, numbers)}
    plan = Plan()
    settings = ""
    for entry in entries:
        settings += entry.settings
        if entry.number in left_out or entry.kind in _ATTACHED and entry.needs & left_out:
            continue
        entry.settings, settings = settings, ""
        if entry.kind == "SCHEMA":
            plan.schemas.append(entry)
        elif entry.kind == "EXTENSION":
            plan.extensions.append(entry)
        elif entry.kind in ("ACL", "DEFAULT ACL"):
            plan.grants.append(entry)
        elif entry.kind in ("EVENT TRIGGER", "MATERIALIZED VIEW DATA") or (
                entry.kind in _ATTACHED and entry.name.startswith("EVENT TRIGGER ")):
            plan.last.append(entry)
        else:
            (plan.after_data if entry.is_after_data else plan.before_data).append(entry)
    return plan

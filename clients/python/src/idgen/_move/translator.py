"""Turns the source's definitions into the target's, and remembers them.

It asks the target as it goes. That is cheap only in the rehearsal, when the tables are empty.
"""

from collections.abc import Callable

from .classes import ClassRule, restore_modifiers
from .dump import Entry, Object
from .installation import NATIVE, PORTABLE, Installation
from .plan import ATTACHED
from .report import Findings
from .session import Session, identifier
from .to_native import to_native
from .to_portable import to_portable
from .tokens import Nodes, has, join, names, parse, places, render

_TRIAL = "CREATE VIEW pg_temp.trial"
_PLACEHOLDER = """
    SELECT 'SELECT ' || string_agg(format(
             'NULL::%s%s AS %I', format_type(atttypid, atttypmod),
             ' COLLATE ' || nullif(attcollation, 0)::regcollation, attname), ', ' ORDER BY attnum)
      FROM pg_attribute WHERE attrelid = to_regclass('pg_temp.trial')"""


class Translator:
    def __init__(self, source: Installation, edition: str, rules: list[ClassRule],
                 target: Session) -> None:
        self._idgen, self._home, self._target = source, source.home, target
        self._direction = edition if edition != source.edition else None
        self._rules: dict[Object, list[ClassRule]] = {}
        for rule in rules:
            self._rules.setdefault(rule.object, []).append(rule)
        self._known: dict[tuple[Object, str], str] = {}
        self._placeholders: dict[str, str] = {}
        self.needs_another_rehearsal = False

    def begin_rehearsal(self) -> None:
        self._known.clear()
        self.needs_another_rehearsal = False

    def definition(self, entry: Entry, statements: list[Nodes], findings: Findings) -> str:
        sql = render(join(statements, ";"))
        # These hold no expression. Some name a function, which may be the user's own min or max.
        if entry.kind in ATTACHED:
            return sql
        return self._remembered(entry.object, sql, lambda: self._translate(entry, sql, findings))

    def condition(self, table: str, condition: str) -> str:
        query = f"EXPLAIN SELECT FROM {table} new WHERE ({condition})"
        query = self._remembered((0, 0), query, lambda: self._expressions(parse(query))[0])
        return render(parse(query)[-1].items).strip()

    def table_checks(self, entries: list[Entry]) -> list[ClassRule]:
        """To be added once partitions are attached, so that they inherit them."""
        return [rule for entry in entries for rule in self._rules.get(entry.object, [])
                if rule.column is not None and self._direction == PORTABLE]

    def _remembered(self, object: Object, sql: str, translate: Callable[[], str]) -> str:
        if (object, sql) not in self._known:
            self._known[object, sql] = translate()
        return self._known[object, sql]

    def _expressions(self, nodes: Nodes) -> tuple[str, bool]:
        for level, index in places(nodes):
            # Version 1.1's, which an update has put aside for the definitions that name them.
            if names(level, index, "idgen_catalog",
                     "idgen_make", "idgen_try", "idgen_unmask", "idgen_find"):
                level[index:index + 1] = parse(f" {identifier(self._home)}")
        if self._direction == NATIVE:
            return to_native(nodes, self._home, self._target.accepts), False
        has_lost_check = self._direction == PORTABLE and to_portable(
            nodes, self._idgen, self._target.accepts)
        return render(nodes), has_lost_check

    def _translate(self, entry: Entry, sql: str, findings: Findings) -> str:
        nodes = parse(sql)
        rules = self._rules.get(entry.object, [])
        if entry.kind == "VIEW" and (view := render(nodes[2:5])) in self._placeholders:
            return f"CREATE VIEW {view} AS {self._placeholders[view]}"
        if self._direction == NATIVE and entry.kind in ("TABLE", "FOREIGN TABLE", "DOMAIN"):
            restore_modifiers(entry, nodes, rules, self._home)
        if has(nodes, 0, "CREATE", "OR", "REPLACE", "VIEW"):
            translated, has_lost_check = self._replacement(nodes)
        else:
            translated, has_lost_check = self._expressions(nodes)
        if self._direction == PORTABLE:
            if has_lost_check or entry.kind == "TYPE" and translated != sql:
                findings.warnings.append(f"{entry.title} will take ids of any class")
            if entry.kind == "DOMAIN":
                translated += "".join(f";{rule.statement}" for rule in rules)
        return translated

    def _replacement(self, nodes: Nodes) -> tuple[str, bool]:
        """A view that needs a primary key is first dumped as a placeholder, whose columns must
        have its own modifiers and collations. Those differ between the editions."""
        view = render(nodes[4:7])
        trial, has_lost_check = self._expressions(parse(_TRIAL) + nodes[7:])
        replacement = render(nodes[:7]) + trial.removeprefix(_TRIAL)
        if not self._target.accepts(replacement):
            self._target.execute("SAVEPOINT trial")
            self._target.attempt(trial)
            placeholder = self._target.value(_PLACEHOLDER)
            self._target.execute("ROLLBACK TO trial; RELEASE trial")
            if placeholder and placeholder != self._placeholders.get(view):
                self._placeholders[view] = placeholder
                self.needs_another_rehearsal = True
        return replacement, has_lost_check

"""Fills the target, within one transaction. A rehearsal takes the same steps without the data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Optional

from .archive import Archive, Entry
from .checks import check_bodies
from .grants import copy_grants, suspend_default_privileges
from .installation import NATIVE, Installation, read_installation
from .numbering import Numberings
from .plan import Plan
from .report import Failure, Findings, say
from .roles import Roles, is_change_of_owner
from .session import Session, identifier, literal
from .state import State, write_state
from .tokens import Nodes, has, render
from .translator import Translator


@dataclass(frozen=True)
class Job:
    source: Installation
    numberings: Numberings
    target: Session
    edition: str
    encoding: str
    portable_sql: str
    roles: Roles
    translator: Translator


class Loader:
    def __init__(self, job: Job, plan: Plan, state: State, data: Optional[Archive]) -> None:
        self._job, self._plan, self._state, self._data = job, plan, state, data
        self._target = job.target
        self._findings = Findings()
        self._failed: set[int] = set()
        self._failed_oids: set[int] = set()
        # Until the end the user owns everything, and so needs nobody's grants.
        self._owners: list[tuple[Entry, Nodes]] = []
        self._schemas = set(self._target.column("SELECT nspname FROM pg_namespace"))

    def load(self) -> Findings:
        """Leaves the transaction open."""
        job, plan = self._job, self._plan
        self._target.begin_writing()
        default_privileges = suspend_default_privileges(self._target)
        self._step(f"Installing the {job.edition} edition")
        self._create(plan.schemas)
        if not self._install():
            return self._findings
        self._create(plan.extensions)
        self._write_state()

        self._step("Creating tables, views and functions")
        self._create(plan.before_data)
        for rule in job.translator.table_checks():
            if rule.object[1] not in self._failed_oids:
                self._run(f"the class of column {rule.column}", rule.statement)
        self._load_data()
        # Before row security, which could hide the numbers that are taken.
        self._number_rows()
        self._step("Creating indexes, constraints and triggers")
        self._create(plan.after_data)

        self._step("Setting owners and grants")
        self._run("the target's default privileges", default_privileges)
        self._set_owners()
        self._create(plan.grants)
        self._target.execute("SET LOCAL search_path = pg_catalog, pg_temp")
        copy_grants(job.source, self._target, job.edition, job.roles, self._findings)
        self._use_home()
        self._create(plan.last, defers_owners=False)
        return self._findings

    def _step(self, message: str) -> None:
        if self._data:
            say(message)

    def _run(self, title: str, sql: str, is_optional: bool = False) -> bool:
        return self._note(title, self._target.attempt(sql) if sql.strip() else None, is_optional)

    def _note(self, title: str, error: Optional[str], is_optional: bool = False) -> bool:
        if error and is_optional:
            self._findings.warnings.append(f"{title} stays as the target has it: {error}")
        elif error and self._data:
            raise Failure(f"{title}: {error}")
        elif error:
            self._findings.obstacles.append(f"{title}: {error}")
        return not error

    def _use_home(self) -> None:
        # A dump gives no schema to the = of IS DISTINCT FROM, NULLIF or USING.
        self._target.execute(f"SET LOCAL search_path = {self._job.source.search_path}")

    @contextmanager
    def _right_to_create(self, schema: str, role: str) -> Iterator[None]:
        what, name = f"CREATE ON SCHEMA {identifier(schema)}", identifier(role)
        is_lacking = self._target.rows(f"""
            SELECT FROM pg_namespace WHERE nspname = {literal(schema)}
               AND NOT has_schema_privilege({literal(role)}, oid, 'CREATE')""")
        is_lent = is_lacking and not self._target.attempt(f"GRANT {what} TO {name}")
        yield
        if is_lent:
            self._target.execute(f"REVOKE {what} FROM {name}")

    def _install(self) -> bool:
        job = self._job
        home, owner = identifier(job.source.home), job.roles.owner
        if job.source.home not in self._schemas and not self._target.value(
                f"has_schema_privilege({literal(owner)}, {literal(job.source.home)}, 'USAGE')"):
            self._target.execute(f"GRANT USAGE ON SCHEMA {home} TO pg_database_owner")
        script = (f"CREATE EXTENSION idgen SCHEMA {home}" if job.edition == NATIVE
                  else f"SET LOCAL search_path = {home}; {job.portable_sql}")
        with self._right_to_create(job.source.home, owner):
            if not self._run(f"the {job.edition} edition",
                             f"SET ROLE {identifier(owner)}; {script}\n; RESET ROLE"):
                return False
        self._target.execute("SET LOCAL search_path = pg_catalog, pg_temp")
        if job.edition != job.source.edition:
            check_bodies(self._plan.definitions, job.source,
                         read_installation(self._target, job.edition), self._findings)
        self._use_home()
        return True

    def _write_state(self) -> None:
        job = self._job
        if job.edition == NATIVE or not self._state.tables["keys"] or self._run(
                "pgcrypto, which masks need in the portable edition",
                f"CREATE EXTENSION IF NOT EXISTS pgcrypto SCHEMA {identifier(job.source.home)}"):
            self._note("idgen's state", write_state(self._target, job.edition, self._state))

    def _create(self, entries: list[Entry], defers_owners: bool = True) -> None:
        for entry in entries:
            self._run(entry.title, entry.settings)
            statements, owners = [], []
            for original in entry.statements:
                statement = self._job.roles.translate(original, self._findings)
                if defers_owners and is_change_of_owner(statement):
                    owners.append((entry, statement))
                elif not (has(statement, 0, "CREATE", "SCHEMA")
                          and statement[2].name in self._schemas):
                    statements.append(statement)
            if self._data and entry.kind in ("INDEX", "CONSTRAINT", "MATERIALIZED VIEW DATA"):
                say(f"  {entry.title}")
            # What needs an obstacle is not named as another.
            if not entry.needs & self._failed and self._run(
                    entry.title, self._job.translator.definition(entry, statements, self._findings),
                    self._is_targets_own(entry)):
                self._owners += owners
            else:
                self._failed.add(entry.number)
                self._failed_oids.add(entry.object[1])

    def _is_targets_own(self, entry: Entry) -> bool:
        """A cloud's superuser may own the schemas and extensions that it has put there."""
        if entry.kind == "SCHEMA":
            return entry.name in self._schemas
        kind, _, name = entry.name.partition(" ")
        return entry.kind == "COMMENT" and (
            kind == "EXTENSION" or kind == "SCHEMA" and name.strip('"') in self._schemas)

    def _load_data(self) -> None:
        if self._data:
            say("Loading the data")
            self._target.feed(self._data.rows())
            self._target.feed(self._data.large_objects())
            self._target.configure(self._job.encoding)
            self._use_home()

    def _number_rows(self) -> None:
        for numbering in self._job.numberings.columns:
            if numbering.table_oid not in self._failed_oids:
                condition = self._job.translator.condition(numbering.table, numbering.condition)
                self._run(f"the numbering of table {numbering.table}", numbering.call(condition))
        for query in self._job.numberings.switches:
            self._run("the triggers of a numbering", ";".join(self._target.column(query)))

    def _set_owners(self) -> None:
        # A sequence follows its table, and a schema must be the user's while it lends rights.
        groups: dict[tuple[int, str, str], list[tuple[Entry, Nodes]]] = {}
        for entry, statement in self._owners:
            role = statement[-1].name or ""
            schema = next((node.name or "" for index, node in enumerate(statement)
                           if has(statement, index + 1, ".")), "")
            turn = {"SEQUENCE": 1, "SCHEMA": 2}.get(entry.kind, 0)
            if role != self._job.roles.user or entry.kind == "SCHEMA":
                groups.setdefault((turn, schema, role), []).append((entry, statement))
        for (_, schema, role), changes in sorted(groups.items()):
            with self._right_to_create(schema, role):
                for entry, statement in changes:
                    self._run(f"the owner of {entry.title}", render(statement),
                              self._is_targets_own(entry))

"""Fills the target, within one transaction. A rehearsal takes the same steps without the data."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .._sql_files import portable_sql
from .checks import check_bodies
from .contents import Contents
from .dump import PG_CLASS, Entry, Object
from .grants import Grants, suspend_default_privileges
from .installation import NATIVE, Installation, read_installation
from .numbering import switching
from .plan import Plan
from .report import Failure, Findings, say
from .roles import Roles, is_change_of_owner
from .session import Session, identifier, literal
from .tokens import Nodes, has, render
from .translator import Translator


@dataclass(frozen=True)
class Job:
    source: Session
    target: Session
    idgen: Installation
    edition: str
    plan: Plan
    setups: list[Any]
    contents: Contents
    roles: Roles
    grants: Grants
    translator: Translator


class Loader:
    def __init__(self, job: Job, with_data: bool) -> None:
        self._job, self._target, self._with_data = job, job.target, with_data
        self.findings = Findings()
        # The entries that have obstacles of their own.
        self.culprits: list[Entry] = []
        self._failed: dict[int, Object] = {}
        # Until the end the user owns everything, and so needs nobody's grants.
        self._owners: list[tuple[Entry, Nodes]] = []
        self._schemas = set(self._target.column("SELECT nspname FROM pg_namespace"))

    def load(self) -> None:
        """Leaves the transaction open."""
        job, plan, target = self._job, self._job.plan, self._target
        # So that the server gives up a long statement once this program is gone. Not all can.
        target.attempt("SET LOCAL client_connection_check_interval = 1000")
        default_privileges = suspend_default_privileges(target)
        self._step(f"Installing the {job.edition} edition")
        self._create(plan.schemas)
        if not self._install():
            return
        self._install_extensions()
        self._note("idgen's state", job.contents.import_state())

        self._step("Creating tables, views and functions")
        self._create(plan.before_data)
        for rule in job.translator.table_checks(plan.before_data):
            if rule.object not in self._failed.values():
                self._run(f"the class of column {rule.column}", rule.statement)
        if self._with_data:
            say("Copying the data")
            job.contents.copy_rows()
        job.contents.copy_large_objects(job.roles, self.findings, self._with_data)
        if self._with_data:
            # The rest may take hours, and needs nothing more of the source.
            job.source.execute("ROLLBACK")
        self._step("Creating indexes, constraints and triggers")
        # Before row security, which could hide the numbers that are taken.
        self._number_rows()
        self._create(plan.after_data)

        self._step("Setting owners and grants")
        self._run("the target's default privileges", default_privileges)
        self._set_owners()
        self._create(plan.grants)
        with self._without_home():
            job.grants.copy(target, job.idgen.home, self.findings)
        # A materialized view needs its owner's grants.
        if self._with_data:
            job.contents.refresh_views(plan.definitions)
        self._create(plan.event_triggers, defers_owners=False)

    def _step(self, message: str) -> None:
        if self._with_data:
            say(message)

    def _run(self, title: str, sql: str, is_optional: bool = False) -> bool:
        return self._note(title, self._target.attempt(sql) if sql.strip() else None, is_optional)

    def _note(self, title: str, error: str | None, is_optional: bool = False) -> bool:
        if error and is_optional:
            self.findings.warnings.append(f"{title} stays as the target has it: {error}")
        elif error and self._with_data:
            raise Failure(f"{title}: {error}")
        elif error:
            self.findings.obstacles.append(f"{title}: {error}")
        return not error

    @contextmanager
    def _without_home(self) -> Iterator[None]:
        """Otherwise idgen's schema is on the path, since a dump gives no schema to the = of
        IS DISTINCT FROM, NULLIF or USING."""
        self._target.execute("SET LOCAL search_path = pg_catalog, pg_temp")
        yield
        self._target.execute(f"SET LOCAL search_path = {self._job.idgen.search_path}")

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

    def _require_schema(self, schema: str, user: str) -> None:
        """One that is left out may hold an extension that is not."""
        if not self._target.value(f"to_regnamespace({literal(identifier(schema))})"):
            self._target.execute(f"CREATE SCHEMA {identifier(schema)}")
            self.findings.warnings.append(f"schema {schema} is made for {user}, without grants")

    def _install(self) -> bool:
        job, schema, owner = self._job, self._job.idgen.home, self._job.roles.owner
        home = identifier(schema)
        self._require_schema(schema, "idgen")
        if schema not in self._schemas and not self._target.value(
                f"has_schema_privilege({literal(owner)}, {literal(schema)}, 'USAGE')"):
            self._target.execute(f"GRANT USAGE ON SCHEMA {home} TO pg_database_owner")
        script = (f"CREATE EXTENSION idgen SCHEMA {home}" if job.edition == NATIVE
                  else f"SET LOCAL search_path = {home}; {portable_sql()}")
        with self._without_home(), self._right_to_create(schema, owner):
            is_installed = self._run(f"the {job.edition} edition",
                                     f"SET LOCAL ROLE {identifier(owner)}; {script}\n; RESET ROLE")
        if is_installed and job.edition != job.idgen.edition:
            check_bodies(job.plan.definitions, job.idgen,
                         read_installation(self._target, job.edition), self.findings)
        return is_installed

    def _install_extensions(self) -> None:
        job = self._job
        for entry in job.plan.extensions:
            schema = entry.statements[0][-1].name or ""
            found = self._target.value(
                "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace"
                f" WHERE extname = {literal(entry.name)}")
            if not found:
                self._require_schema(schema, entry.title)
            elif found != schema:
                self.findings.warnings.append(f"the target keeps {entry.title} in schema {found}")
            self._create([entry])
        if job.edition != NATIVE and job.contents.has_keys:
            self._run("pgcrypto, which masks need in the portable edition",
                      "CREATE EXTENSION IF NOT EXISTS pgcrypto SCHEMA "
                      + identifier(job.idgen.home))

    def _create(self, entries: list[Entry], defers_owners: bool = True) -> None:
        for entry in entries:
            known = len(self.findings.obstacles)
            statements, owners = [], []
            for original in entry.statements:
                statement = self._job.roles.translate(original, self.findings)
                if defers_owners and is_change_of_owner(statement):
                    owners.append((entry, statement))
                elif not (has(statement, 0, "CREATE", "SCHEMA")
                          and statement[2].name in self._schemas):
                    statements.append(statement)
            if entry.kind in ("INDEX", "CONSTRAINT"):
                self._step(f"  {entry.title}")
            # What needs an obstacle is not named as another.
            if not any(number in self._failed for number in entry.needs) and self._run(
                    entry.title, self._job.translator.definition(entry, statements, self.findings),
                    self._is_targets_own(entry)):
                self._owners += owners
            else:
                self._failed[entry.number] = entry.object
            if len(self.findings.obstacles) > known:
                self.culprits.append(entry)

    def _is_targets_own(self, entry: Entry) -> bool:
        """A provider's superuser may own the schemas and extensions that it has put there."""
        if entry.kind == "SCHEMA":
            return entry.name in self._schemas
        kind, _, name = entry.name.partition(" ")
        return entry.kind == "COMMENT" and (
            kind == "EXTENSION" or kind == "SCHEMA" and name.strip('"') in self._schemas)

    def _number_rows(self) -> None:
        setups = [setup for setup in self._job.setups
                  if (PG_CLASS, setup["table_oid"]) not in self._failed.values()]
        for setup in setups:
            if not setup["comes_with_parent"]:
                condition = setup["condition"] and literal(
                    self._job.translator.condition(setup["table"], setup["condition"]))
                self._run(f"the numbering of table {setup['table']}",
                          f"{setup['head']} {condition or 'NULL'}{setup['tail']}")
        for setup in setups:
            if setup["switch"]:
                self._run(f"the triggers of table {setup['table']}", switching(setup, self._target))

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

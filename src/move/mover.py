"""A move from start to end: look, rehearse, dump, load, commit."""

import signal
from typing import Optional

from . import checks
from .archive import dump
from .classes import read_class_rules
from .installation import NATIVE, PORTABLE, find_edition, read_installation, read_version
from .loader import Job, Loader
from .numbering import read_numberings
from .plan import Plan, make_plan
from .report import Failure, Findings, say
from .roles import Roles
from .session import Session, identifier
from .state import State, read_state
from .translator import Translator

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class CommitInDoubt(Failure):
    """The only failure after which the target may be filled."""


def _open(source: Session, target: Session) -> str:
    """Returns the encoding of all that passes between them."""
    source.configure()
    source.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    # Nobody knows what the bytes of SQL_ASCII mean, so they go as they are.
    is_raw = source.value("getdatabaseencoding()") == "SQL_ASCII"
    encoding = "SQL_ASCII" if is_raw else "UTF8"
    for session in (source, target):
        session.configure(encoding)
        if _major(session) < 14:
            raise Failure(f"the {session.address.side} needs PostgreSQL 14 or later")
    return encoding


def _major(session: Session) -> int:
    return int(session.value("current_setting('server_version_num')")) // 10000


def _prepare(source: Session, target: Session, edition: Optional[str], portable_sql: str,
             findings: Findings) -> Job:
    encoding = _open(source, target)
    found = find_edition(source)
    if not found:
        raise Failure("the source does not have idgen. pg_dump and pg_restore can copy it.")
    if not source.value("has_schema_privilege('idgen_catalog', 'USAGE')"):
        raise Failure("connect to the source as its owner")
    checks.require_own_version(found, read_version(source, found), portable_sql)
    idgen = read_installation(source, found)
    checks.require_empty(target)
    edition = edition or (PORTABLE if found == NATIVE else NATIVE)
    if edition == NATIVE and not target.rows(
            "SELECT FROM pg_available_extensions WHERE name = 'idgen'"):
        raise Failure("the target's server does not have the native edition. "
                      "Install it there, or pass --edition portable.")
    roles = Roles(source, target)
    if not roles.can_act_as(roles.owner):
        raise Failure(f"connect to the target as its owner, {identifier(roles.owner)}")

    source_name, target_name = (identifier(each.value("current_database()"))
                                for each in (source, target))
    say(f"Moving {source_name} ({found} edition) to {target_name} ({edition} edition)")
    say("Writers to the source must be stopped first: what they write from now on is not moved.")
    translator = Translator(idgen, edition, read_class_rules(source, idgen), target)
    return Job(idgen, read_numberings(source, findings), target, edition, encoding,
               portable_sql, roles, translator)


def _rehearse(job: Job, plan: Plan, state: State) -> Findings:
    while True:
        job.translator.begin_rehearsal()
        findings = Loader(job, plan, state, None).load()
        job.target.execute("ROLLBACK")
        job.target.new_messages()
        if not job.translator.needs_another_rehearsal:
            return findings


def move(source: Session, target: Session, edition: Optional[str], portable_sql: str) -> None:
    findings = Findings()
    job = _prepare(source, target, edition, portable_sql, findings)
    idgen, major = job.source, _major(source)
    options = (f"--snapshot={source.value('pg_export_snapshot()')}", f"--encoding={job.encoding}")

    say("Checking what can move")
    state = read_state(source, idgen)
    checks.check_source(source, idgen, state, job.roles, portable_sql, findings)
    if checks.check_access(source, findings):
        with dump(source.address, major, "--schema-only", *options) as archive:
            plan = make_plan(archive.entries(), idgen, job.numberings.triggers)
        if (idgen.edition, job.edition) == (NATIVE, PORTABLE):
            checks.check_caches(source, idgen.home, plan.definitions, findings)
        findings.add(_rehearse(job, plan, state))
    findings.announce()

    say("Dumping the source")
    with dump(source.address, major, *options) as archive:
        plan = make_plan(archive.entries(), idgen, job.numberings.triggers)
        # Again, since frontiers and clocks are in no snapshot.
        state = read_state(source, idgen)
        source.execute("ROLLBACK")
        late = Loader(job, plan, state, archive).load()
    late.warnings = [each for each in late.warnings if each not in findings.warnings] + [
        message.removeprefix("WARNING:").strip() for message in target.new_messages()]
    late.announce()

    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    try:
        target.execute("COMMIT")
    except Failure as failure:
        raise CommitInDoubt(str(failure)) from None
    say("Done. Run ANALYZE in the target. Let only it take writes, or both will make the same ids.")

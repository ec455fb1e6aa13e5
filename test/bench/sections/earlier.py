"""The native edition beside its last release, whose library the same server loads."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import ABSENT, Findings, ratio
from bench.rig import Rig
from bench.sections import ids, statements
from bench.tables import create_tables
from harness import frozen
from harness.server_copy import PG_CONFIG

EARLIER = "1.1"
TODAY = ""
# Each with the peer that its target names.
IN_BULK = {
    c.NEXT: c.EMPTY_ID, c.INCR: c.EMPTY, c.SNOWFLAKE: c.EMPTY, c.UUID4: c.EMPTY_ID,
    c.UUID7: c.EMPTY_ID, c.SERIAL: c.TO_CHAR, c.MASK: c.NEXTVAL, c.MASK_BIGINT: c.NEXTVAL,
    c.MASK_CODE: c.NEXTVAL,
}
Turn = Callable[[Rig, c.Contender], Callable[[], float]]


def built_library(rig: Rig) -> Path | None:
    """Built once for each major version. None without a build folder or the project's history."""
    if rig.build_folder is None:
        return None
    source = rig.build_folder / f"idgen-{EARLIER}-for-{rig.database.cluster.version}"
    source.mkdir(exist_ok=True)
    if not (source / "Makefile").exists() and not frozen.unpack_source(EARLIER, source):
        return None
    subprocess.run(["make", f"-sj{os.cpu_count()}", "-C", source, "idgen.so",
                    f"PG_CONFIG={os.environ.get('PG_CONFIG', PG_CONFIG)}"], check=True)
    return source / "idgen.so"


def earlier_rig(rig: Rig, library: Path) -> Rig:
    cluster = rig.database.cluster
    database = cluster.create_database(extension=False)
    frozen.install_native(database, EARLIER)
    database.execute("UPDATE pg_proc SET probin = %s WHERE probin = '$libdir/idgen'",
                     [str(shutil.copy(library, cluster.folder / f"idgen-{EARLIER}.so"))])
    earlier = replace(rig, database=database, connection=database.connect())
    earlier.install_peers()
    earlier.connection.execute(c.SETUP)
    return earlier


def compare(rigs: dict[str, Rig], findings: Findings, title: str,
            peers: dict[c.Contender, c.Contender], turn: Turn, rounds: int) -> None:
    """Each version is held against the peer in its own database."""
    contenders = rigs[TODAY].present(dict.fromkeys([*peers, *peers.values()]))
    seconds = rigs[TODAY].compare(title, {
        version + one.label: turn(rig, one) for version, rig in rigs.items() for one in contenders
    }, rounds, warm_ups=3)
    leads = {one: ratio(seconds, EARLIER + one.label, one.label) for one in peers}
    findings.table(
        f"{title}.",
        ["Generator", "Peer", "Time over the peer", f"The same in {EARLIER}",
         f"Speed over {EARLIER}"],
        [[one.label, peer.label,
          *(str(ratio(seconds, version + one.label, version + peer.label) or ABSENT)
            for version in (TODAY, EARLIER)),
          str(leads[one] or ABSENT)] for one, peer in peers.items()])
    for one, lead in leads.items():
        findings.target(f"{title}, {one.label}: speed over {EARLIER}", lead, "≥", 1)


def bulk_turn(rig: Rig, one: c.Contender) -> Callable[[], float]:
    return rig.timeboxed(partial(rig.seconds_per_call, one.expression), ids.TURN_MILLIS, 5000)


def statement_turn(rig: Rig, one: c.Contender) -> Callable[[], float]:
    return statements.looping(rig, f"PERFORM {one.expression}")


def connecting_turn(rig: Rig, one: c.Contender) -> Callable[[], float]:
    (table,) = create_tables(rig, one.expression.split("(")[0], [one]).values()
    clients = Clients(rig.database, f"INSERT INTO {table} (n) VALUES (1)", 1, reconnect=True)
    return rig.timeboxed(clients.seconds_each, 150, 10)


def measure(rig: Rig, findings: Findings) -> None:
    rigs = {TODAY: rig}
    if library := built_library(rig):
        rigs[EARLIER] = earlier_rig(rig, library)
    compare(rigs, findings, "Bulk `SELECT`", IN_BULK, bulk_turn, 31)
    compare(rigs, findings, "One call in each statement",
            dict.fromkeys(statements.OURS, c.NEXTVAL), statement_turn, 31)
    compare(rigs, findings, "A new connection for each row",
            dict.fromkeys([c.NEXT, c.INCR], c.NEXTVAL), connecting_turn, 31)
    if EARLIER in rigs:
        rigs[EARLIER].connection.close()

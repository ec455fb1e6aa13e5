"""The body of scripts/bench."""

import argparse
import datetime
import os
import re
import time
from pathlib import Path

from bench.contenders import PEER_EXTENSIONS, SETUP
from bench.manual import PAGE, SECTIONS_SHOWN, write_page
from bench.report import markdown, markdown_targets
from bench.results import Findings, Record
from bench.rig import SETTINGS, Rig
from bench.rounds import progress
from bench.sections import SECTIONS, Section
from harness import Cluster, Connection, exit_on_signals


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--only", action="append", choices=SECTIONS, metavar="SECTION",
                        help=f"one of {', '.join(SECTIONS)}; may be repeated")
    parser.add_argument("--quick", action="store_true",
                        help="a hundredth of the work: shows that it runs, not how fast")
    parser.add_argument("--write-docs", nargs="?", type=Path, metavar="PAGE", const=PAGE,
                        help="run the sections that the manual shows, and rewrite its figures")
    parser.add_argument("--bindir", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--build-folder", type=Path, help=argparse.SUPPRESS)
    return parser.parse_args()


def conditions(connection: Connection, quick: bool) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    peers = connection.column(
        "SELECT extname || ' ' || extversion FROM pg_extension WHERE extname = ANY(%s) ORDER BY 1",
        (list(PEER_EXTENSIONS),))
    return (f"{'A quick run, too short to trust,' if quick else 'Measured'} on "
            f"{datetime.date.today()} with PostgreSQL {connection.value('SHOW server_version')}, "
            f"on {os.cpu_count()} cores of {models[0] if models else os.uname().machine} with "
            f"{memory_gib:.0f} GiB of memory.\nOther extensions: {', '.join(peers) or 'none'}.")


def run_section(section: Section, cluster: Cluster, options: argparse.Namespace,
                targets: list[list[str]]) -> Record:
    database = cluster.create_database()
    with database.connect() as connection:
        rig = Rig(database, connection, options.quick, options.build_folder)
        rig.install_peers()
        connection.execute(SETUP)
        findings = Findings(targets)
        section.measure(rig, findings)
        record = findings.record(conditions(connection, options.quick))
    # Its unwritten pages would burden the next section.
    cluster.admin.execute(f'DROP DATABASE "{database.name}" WITH (FORCE)')
    return record


def main() -> None:
    options = parse_options()
    exit_on_signals()
    wanted = options.only or (SECTIONS_SHOWN if options.write_docs else SECTIONS)
    chosen = [name for name in SECTIONS if name in wanted]
    records = {}
    targets: list[list[str]] = []
    with Cluster(options.bindir, SETTINGS) as cluster:
        cluster.start()
        version = str(cluster.version)
        for number, name in enumerate(chosen, 1):
            progress(f"[{number}/{len(chosen)}] {SECTIONS[name].title}")
            start = time.monotonic()
            records[name] = run_section(SECTIONS[name], cluster, options, targets)
            progress(f"  took {time.monotonic() - start:.0f} s")
    if options.write_docs:
        write_page(options.write_docs, records)
    print(markdown(version, {SECTIONS[name].title: record for name, record in records.items()}))
    print(markdown_targets(targets))


main()

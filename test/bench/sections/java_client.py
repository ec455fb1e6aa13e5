"""The Java client beside UUID.randomUUID() and CosId's segment chain, by JMH."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from bench.results import Findings, ratio
from bench.rig import Rig
from harness import Cluster
from harness.java_tools import CLIENT, jdbc_url, maven, tool

SETUP = """
    CREATE SEQUENCE ticket;
    CREATE TABLE cosid (name text PRIMARY KEY, last_max_id bigint NOT NULL);
    INSERT INTO cosid VALUES ('bench.ticket', 0)"""
NEXT, UUID = '`ids.next("cls")`', "`UUID.randomUUID().toString()`"
SEGMENTS, COSID = "`tickets.next()`", "CosId's `SegmentChainId`"
METHODS = {NEXT: "highLow", UUID: "uuid", SEGMENTS: "segments", COSID: "cosid"}
THREADS = {1: "one thread", 2: "two threads"}


def millions_a_second(project: Path, url: str, millis: int, method: str, threads: int) -> float:
    """In a new JVM."""
    result = project / "result.csv"
    subprocess.run(
        ["java", f"-Durl={url}", "-Duser.language=en", "-Dslf4j.internal.verbosity=ERROR",
         "-cp", f"{project}/target/classes:{project}/target/dependency/*",
         "org.openjdk.jmh.Main", rf"\.{method}$", "-t", str(threads), "-f", "1", "-foe", "true",
         "-wi", "2", "-w", f"{millis}ms", "-i", "2", "-r", f"{millis}ms", "-tu", "us",
         "-v", "SILENT", "-rff", result, "-rf", "csv"],
        check=True, stdout=subprocess.DEVNULL)
    return float(result.read_text().splitlines()[1].split(",")[4])


def measure(rig: Rig, findings: Findings) -> None:
    tool("jar")
    # JDBC needs TCP.
    with (Cluster(rig.database.cluster.bindir, {"fsync": "on"}, tcp=True) as cluster,
          tempfile.TemporaryDirectory() as folder):
        cluster.start()
        database = cluster.create_database()
        database.execute(SETUP)
        project = Path(shutil.copytree(CLIENT / "bench", f"{folder}/bench"))
        maven(project, "compile", "dependency:copy-dependencies")
        run = partial(millions_a_second, project, jdbc_url(database.name, cluster.port),
                      rig.size(1000))
        rates = {threads: rig.compare(f"Java, {name}", {
            label: partial(run, method, threads) for label, method in METHODS.items()},
            rounds=7, warm_ups=0) for threads, name in THREADS.items()}

    version = subprocess.check_output(["java", "--version"], text=True).split()[1]
    findings.table(
        f"Million calls a second on Java {version}, by JMH with a new JVM for each turn. Both "
        "kinds of segment begin at 1,000\nvalues and grow with demand, over HikariCP and TCP.",
        ["Call", *(name.capitalize() for name in THREADS.values())],
        [[label, *(str(rates[threads][label]) for threads in THREADS)] for label in METHODS])
    findings.target(f"Java client: speed over {UUID}", ratio(rates[1], NEXT, UUID), "≥", 5)
    for threads, name in THREADS.items():
        findings.target(f"Java client: segments over CosId's, {name}",
                        ratio(rates[threads], SEGMENTS, COSID), "≥", 1)

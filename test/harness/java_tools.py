"""Building and running programs that use the Java client."""

import functools
import os
import subprocess
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from harness.pages import ROOT

CLIENT = ROOT / "clients/java"
DRIVER = "/usr/share/java/postgresql.jar"
# The tests' programs are short, and many run at once.
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"]


def jdbc_url(database: str, *ports: int, user: str = "postgres") -> str:
    hosts = ",".join(f"127.0.0.1:{port}" for port in ports)
    return (f"jdbc:postgresql://{hosts}/{quote(database)}?user={user}&ApplicationName=idgen_client"
            + "&targetServerType=primary" * (len(ports) > 1))


def maven(project: Path, *arguments: str, **environment: str) -> None:
    result = subprocess.run([ROOT / "scripts/maven", "--file", project, *arguments], text=True,
                            env=os.environ | environment, timeout=900,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout[-20_000:]


def found_and_skipped(project: Path) -> dict[str, tuple[int, int]]:
    """How many tests of each class Maven has found, and how many of them it skipped."""
    suites = [ElementTree.parse(report).getroot().attrib
              for report in project.glob("target/surefire-reports/TEST-*.xml")]
    return {suite["name"]: (int(suite["tests"]), int(suite["skipped"])) for suite in suites}


@functools.cache
def tool(name: str) -> str:
    """What scripts/java-tools prints."""
    return subprocess.check_output([ROOT / "scripts/java-tools", name], text=True).strip()

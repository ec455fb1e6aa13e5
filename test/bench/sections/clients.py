"""The Python and Node clients beside their languages' UUIDs, and beside their last release."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from bench.results import ABSENT, Findings, ratio
from bench.rig import Rig
from harness import frozen
from harness.pages import ROOT

EARLIER = frozen.EARLIER_VERSIONS[-1]
NODE_PROGRAM = "clients/node/test/bench.js"
# Gives the command that runs the loops with the client of a source tree.
Command = Callable[[Path], list[str | Path]]


def seconds_each(program: subprocess.Popen[str], loop: str, count: int) -> float:
    assert program.stdin and program.stdout
    print(loop, count, file=program.stdin, flush=True)
    return float(program.stdout.readline().split()[0])


def measure(rig: Rig, findings: Findings, language: str, command: Command, caption: str,
            labels: dict[str, str], least_lead: float) -> None:
    rig.connection.execute("CREATE SEQUENCE ticket")
    environment = rig.database.cluster.client_environment(rig.database.name)
    with ExitStack() as stack:
        earlier = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        trees = {"": ROOT} | ({EARLIER: earlier} if frozen.unpack_source(EARLIER, earlier) else {})
        turns = {}
        for version, tree in trees.items():
            program = stack.enter_context(subprocess.Popen(
                command(tree), env=environment, text=True, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE))
            for loop in ("idgen", "segments") if version else labels:
                turns[loop + version] = rig.timeboxed(
                    partial(seconds_each, program, loop), millis=100, least=5000)
        seconds = rig.compare(language, turns, rounds=31, warm_ups=5)

    leads = {loop: ratio(seconds, loop + EARLIER, loop) for loop in ("idgen", "segments")}
    findings.table(
        caption, ["Call", "ns for each", f"Speed over {EARLIER}"],
        [[label, str(seconds[loop].times(1e9)),
          str(leads[loop] or ABSENT) if loop in leads else ""] for loop, label in labels.items()])
    findings.target(f"{language} client: speed over {labels['uuid']}",
                    ratio(seconds, "uuid", "idgen"), "≥", least_lead)
    for loop, lead in leads.items():
        findings.target(f"{language} client: {labels[loop]} over {EARLIER}", lead, "≥", 1)


def python_command(tree: Path) -> list[str | Path]:
    return ["env", f"PYTHONPATH={tree}/clients/python/src", sys.executable,
            ROOT / "clients/python/tests/bench.py"]


def measure_python(rig: Rig, findings: Findings) -> None:
    measure(rig, findings, "Python", python_command,
            f"Python {sys.version_info.major}.{sys.version_info.minor}, one thread, with segments "
            "of 100,000.",
            {"idgen": "`ids.next('cls')`", "segments": "`tickets.next()`",
             "uuid": "`str(uuid.uuid4())`"}, least_lead=5)


def node_command(tree: Path) -> list[str | Path]:
    if tree != ROOT:
        (tree / "clients/node/node_modules").symlink_to(ROOT / "clients/node/node_modules")
        subprocess.run(["npx", "--no", "tsc"], cwd=tree / "clients/node", check=True)
        shutil.copy(ROOT / NODE_PROGRAM, tree / NODE_PROGRAM)
    return ["node", tree / NODE_PROGRAM]


def measure_node(rig: Rig, findings: Findings) -> None:
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    measure(rig, findings, "Node", node_command,
            f"On Node.js {version}, with segments of 100,000. Each id is kept, and one character "
            "of it is read. Until then V8 holds a UUID in\npieces, so the last row leaves out work "
            "that any use of it has to do.",
            {"idgen": "`ids.next('cls')`", "segments": "`await tickets.next()`",
             "uuid": "`crypto.randomUUID()`", "unread-uuid": "`crypto.randomUUID()`, never read"},
            least_lead=2)

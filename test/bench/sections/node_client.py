"""The Node client beside crypto.randomUUID(), in one process."""

import subprocess
from functools import partial
from pathlib import Path

from bench.results import Findings, ratio
from bench.rig import Rig

PROGRAM = Path(__file__).parents[3] / "clients/node/test/bench.js"
OURS = "`HighLowAllocator.next`"
UUID = "`crypto.randomUUID()`"
UNREAD_UUID = "`crypto.randomUUID()`, never read"
LOOPS = {OURS: "idgen", UUID: "uuid", UNREAD_UUID: "unread-uuid"}


def seconds_each(node: subprocess.Popen[str], loop: str, count: int) -> float:
    assert node.stdin and node.stdout
    print(loop, count, file=node.stdin, flush=True)
    return float(node.stdout.readline().split()[0])


def measure(rig: Rig, findings: Findings) -> None:
    environment = rig.database.cluster.client_environment(rig.database.name)
    with subprocess.Popen(["node", PROGRAM], env=environment, text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        seconds = rig.compare("Node", {
            label: rig.timeboxed(partial(seconds_each, node, loop), 100, 10_000)
            for label, loop in LOOPS.items()}, rounds=31, warm_ups=5)

    version = subprocess.check_output(["node", "--version"], text=True).strip()
    findings.table(
        f"On Node.js {version}. Each id is kept, and one character of it is read. Until then V8 "
        "holds a UUID in\npieces, so the last row leaves out work that any use of it has to do.",
        ["Generator", "ns for each id"],
        [[label, str(sample.times(1e9))] for label, sample in seconds.items()])
    findings.target(f"Node client: speed over {UUID}", ratio(seconds, UUID, OURS), "≥", 2)

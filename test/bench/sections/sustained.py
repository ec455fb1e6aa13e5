"""What shows only over many calls: memory, waits for the disk, and the highest rates."""

import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench import contenders as c
from bench.pgbench import Clients
from bench.results import Findings
from bench.rig import Rig, bulk_select
from bench.rounds import Sample, figure, progress

SNOWFLAKES_PER_SECOND = 4_096_000
SNOWFLAKE_TIME = f"SELECT idgen_snowflake_time({c.SNOWFLAKE.expression})"


def memory(rig: Rig, findings: Findings) -> list[str]:
    progress("  memory")
    calls = rig.size(100_000_000)
    peaks_kib = []
    # The peak, because what leaks for each row is freed when the statement ends.
    with rig.database.connect() as connection:
        for count in (1000, calls):
            connection.execute(bulk_select(c.NEXT.expression, count))
            status = Path(f"/proc/{connection.info.backend_pid}/status").read_text()
            peaks_kib += [int(peak) for peak in re.findall(r"VmHWM:\s*(\d+)", status)]
    before, after = peaks_kib
    findings.target(f"Growth of peak memory over {calls:,} calls of {c.NEXT.label}: KiB",
                    Sample([after - before]), "<", 1024)
    return [f"Peak memory before and after {calls:,} calls", f"{before:,} and {after:,} KiB"]


def waits(rig: Rig, findings: Findings, load: str, calls: int,
          draw: Callable[[int], object]) -> list[str]:
    def waits_so_far() -> int:
        return int(rig.connection.value(
            "SELECT waits FROM idgen_status WHERE generator LIKE '%counter'"))

    progress(f"  waits for the disk, {load}")
    draw(calls // 2)  # lets the block size follow the demand
    before = waits_so_far()
    draw(calls)
    waited = waits_so_far() - before
    findings.target(f"{c.INCR.label}, {load}: waits for the disk in 100,000 calls",
                    Sample([waited * 100_000 / calls]), "<", 1)
    return [f"Calls of {c.INCR.label} that waited for the disk, {load}", f"{waited} of {calls:,}"]


def snowflakes(rig: Rig, findings: Findings) -> list[str]:
    def rate(seconds_of_ids: float = 0.5) -> float:
        calls = rig.size(int(SNOWFLAKES_PER_SECOND * seconds_of_ids))
        first = rig.connection.value(SNOWFLAKE_TIME)
        seconds = rig.seconds(bulk_select(c.SNOWFLAKE.expression, calls))
        covered = rig.connection.value(SNOWFLAKE_TIME) - first
        # Time that the ids borrowed from the future counts as spent.
        return float(calls / max(seconds, covered.total_seconds()))

    rate(3)  # uses up what a burst may borrow
    (rates,) = rig.compare("snowflakes", {"rate": rate}, rounds=9).values()
    findings.target(f"{c.SNOWFLAKE.label}, sustained: % of 4,096 a millisecond",
                    rates.times(100 / SNOWFLAKES_PER_SECOND), "≥", 98)
    return ["Snowflakes a millisecond, sustained", figure(rates.median / 1000)]


def client(rig: Rig, findings: Findings) -> list[str]:
    what = "C++ client, one thread: million ids a second"
    if rig.build_folder is None:
        return [what, "not built"]
    command = [str(rig.build_folder / "idgen_client_bench"), rig.database.conninfo]
    (rates,) = rig.compare("client", {
        "rate": lambda: int(subprocess.check_output(command)) / 1e6}, 3, warm_ups=0).values()
    findings.target(what, rates, "≥", 100)
    return [what, str(rates)]


def measure(rig: Rig, findings: Findings) -> None:
    clients = Clients(rig.database, f"SELECT {c.INCR.expression}", 8)
    rows = [
        memory(rig, findings),
        waits(rig, findings, "8 clients", rig.size(400_000), clients.seconds_each),
        waits(rig, findings, "bulk `SELECT`", rig.size(20_000_000),
              lambda calls: rig.seconds_per_call(c.INCR.expression, calls)),
        snowflakes(rig, findings),
        client(rig, findings),
    ]
    findings.table("Waits are read from `idgen_status`, once the load has run for a while.",
                   ["What", "Measured"], rows)

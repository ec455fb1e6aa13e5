"""How the time and the memory of numbered rows grow, in both editions."""

import re
import time
from collections.abc import Callable
from pathlib import Path

from bench.results import Findings
from bench.rig import Rig, numbers
from bench.rounds import Sample, progress
from bench.sections.editions import portable_rig

TABLE = "CREATE TABLE t (k bigint, no text)"
ROUNDS = 3


def each(count: int, statement: str) -> str:
    return f"""DO $$ BEGIN FOR n IN 1..{count} LOOP
                 EXECUTE format($s${statement}$s$, n); END LOOP; END $$"""


def rows(count: int) -> tuple[str, str]:
    return (f"{TABLE}; SELECT idgen_number_rows('t', 'no')",
            f"INSERT INTO t SELECT n FROM {numbers(count)}")


def series(count: int) -> tuple[str, str]:
    return (f"{TABLE}; SELECT idgen_number_rows('t', 'no', per => '{{k}}')",
            f"INSERT INTO t SELECT n FROM {numbers(count)}")


def old_numbers(count: int) -> tuple[str, str]:
    return (f"{TABLE}; SELECT idgen_number_rows('t', 'no')",
            f"INSERT INTO t SELECT n, {count} + 1 - n FROM {numbers(count)}")


def tables(count: int) -> tuple[str, str]:
    return (each(count, "CREATE TABLE t%s (no text)"),
            each(count, "SELECT idgen_number_rows('t%s', 'no'); INSERT INTO t%1$s VALUES (NULL)"))


def partitions(count: int) -> tuple[str, str]:
    parts = each(count, "CREATE TABLE t%s PARTITION OF t FOR VALUES IN (%1$s)")
    return (f"{TABLE} PARTITION BY LIST (k); {parts}; SELECT idgen_number_rows('t', 'no')",
            f"INSERT INTO t SELECT n FROM {numbers(count)}")


# What prepares the work and what does it, and the smaller size in each edition.
Work = Callable[[int], tuple[str, str]]
WORKS: dict[str, tuple[Work, int, int]] = {
    "Rows in one INSERT": (rows, 100_000, 2_000),
    "New series in one INSERT": (series, 2_000, 1_000),
    "Old numbers in reverse, with no index": (old_numbers, 50_000, 1_000),
    "Tables that are set up": (tables, 50, 50),
    "Partitions in one INSERT": (partitions, 100, 100),
}


def own_megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024


def run(rig: Rig, work: Work, count: int) -> tuple[float, float]:
    """Milliseconds, and the memory that a new connection has taken before it commits."""
    preparation, statement = work(count)
    rig.connection.execute(f"CREATE SCHEMA work; SET search_path = work, public; {preparation}")
    with rig.database.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute("SET search_path = work, public")
        process = connection.value("SELECT pg_backend_pid()")
        before, start = own_megabytes(process), time.perf_counter()
        connection.execute(statement, prepare=False)
        taken = 1000 * (time.perf_counter() - start), own_megabytes(process) - before
    rig.connection.execute("DROP SCHEMA work CASCADE")
    rig.connection.execute("VACUUM")
    return taken


def measure(rig: Rig, findings: Findings) -> None:
    rigs = {"native": rig, "portable": portable_rig(rig)}
    table = []
    for label, (work, *sizes) in WORKS.items():
        for (edition, one), full_size in zip(rigs.items(), sizes):
            progress(f"  {label}, {edition}")
            size = rig.size(full_size)
            runs = [[run(one, work, size * factor) for factor in (1, 10)]
                    for _ in range(1 if rig.quick else ROUNDS)]
            millis, more_millis = (Sample([pair[i][0] for pair in runs]) for i in (0, 1))
            memory, more_memory = (Sample([pair[i][1] for pair in runs]) for i in (0, 1))
            findings.target(f"{label}, {edition}: time at ten times the size",
                            more_millis.over(millis), "≤", 12)
            table.append([label, edition, f"{size:,}", str(millis), str(more_millis),
                          str(memory), str(more_memory)])
    rigs["portable"].connection.close()
    findings.table("Each in a new connection. Memory is what that has taken for itself.",
                   ["Work", "Edition", "Size", "ms", "Tenfold, ms", "MB", "Tenfold, MB"], table)

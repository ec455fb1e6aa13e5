"""The benchmark runs and reports. Its speeds are not judged here."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bench.manual import PAGE
from bench.results import Findings, ratio
from bench.rounds import Sample
from bench.sections import SECTIONS

pytestmark = pytest.mark.any_version

ROOT = Path(__file__).parents[2]


def run_quick(bindir, folder, *sections):
    """The report, and the rows of the manual's page that have no figure afterwards."""
    page = Path(shutil.copy(PAGE, folder))
    report = subprocess.check_output(
        [sys.executable, "-m", "bench", "--quick", "--bindir", bindir, "--write-docs", page,
         *(f"--only={name}" for name in sections)], cwd=ROOT / "test", text=True)
    text = page.read_text()
    assert text.count("A quick run") == text.count("## Method") == 1
    return report, re.findall(r"^\| (.*?) +\|.*(?:absent|not measured)", text, re.M)


def test_quick_run_reports_and_rewrites_the_page(bindir, tmp_path):
    report, lacking = run_quick(bindir, tmp_path, *(name for name in SECTIONS if name != "java"))
    for target in ("speed over `nextval`", "speed over Redis", "Bulk insert", "Single-row",
                   "upserted", "Leaf pages", "Index build", "peak memory", "waits for the disk",
                   "sustained", "tenfold", "`idgen_find`", "`idgen_number_rows`",
                   "Python client", "Node client", "one call a statement", "costly scan",
                   "connections in bulk", "new connection", "`COPY`",
                   "over `bigserial`", "three-line", "portable, tenfold", "`idgen_nanoid`",
                   "TypeID key", "`idgen_rows_after`"):
        assert re.search(rf"{target}.*\| \d.*\| (met|\*\*missed\*\*) +\|", report), target
    assert [row for row in lacking if not re.search("pgEdge|pg_hashids|PostgreSQL 18", row)] == [
        "Java client, million ids a second"]


@pytest.mark.frameworks
def test_quick_run_of_jmh(bindir, tmp_path):
    report, lacking = run_quick(bindir, tmp_path, "java")
    assert "Java client, million ids a second" not in lacking
    assert len(re.findall(r"Java client.*\| \d.*\| (met|\*\*missed\*\*) +\|", report)) == 3


def test_targets_are_judged_by_the_median_ratio_within_rounds():
    # The ratio of the medians would be 1.5.
    seconds = {"ours": Sample([1, 2, 10]), "peer": Sample([3, 2, 30])}
    findings = Findings()
    findings.target("reached", ratio(seconds, "peer", "ours"), "≥", 3)
    findings.target("not reached", ratio(seconds, "peer", "ours"), "<", 3)
    findings.target("no peer", ratio(seconds, "other", "ours"), "≥", 3)
    assert [row[2:] for row in findings.targets] == [
        ["3.00 (2.00–3.00)", "met"], ["3.00 (2.00–3.00)", "**missed**"], ["", "peer absent"]]

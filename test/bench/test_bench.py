"""The benchmark runs and reports. Its speeds are not judged here."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bench.results import Findings, ratio
from bench.rounds import Sample
from bench.sections import SECTIONS

pytestmark = pytest.mark.any_version

ROOT = Path(__file__).parents[2]


def run_quick(bindir, docs, *options):
    return subprocess.check_output(
        [sys.executable, "-m", "bench", "--quick", "--bindir", bindir, "--write-docs", docs,
         *options], cwd=ROOT / "test", text=True)


def test_quick_run_reports_and_rewrites_the_page(bindir, tmp_path):
    page = Path(shutil.copy(ROOT / "docs/performance.md", tmp_path))
    report = run_quick(bindir, tmp_path, *(f"--only={name}" for name in SECTIONS if name != "java"))
    for target in ("speed over `nextval`", "speed over Redis", "Bulk insert", "Single-row",
                   "upserted", "Leaf pages", "Index build", "peak memory", "waits for the disk",
                   "sustained", "tenfold", "`idgen_find`", "`idgen_number_rows`",
                   "Python client", "Node client", "one call a statement", "costly scan",
                   "connections in bulk", "new connection", "`COPY`",
                   "over `bigserial`", "three-line", "portable, tenfold", "`idgen_nanoid`",
                   "TypeID key", "`idgen_rows_after`"):
        assert re.search(rf"{target}.*\| \d.*\| (met|\*\*missed\*\*) +\|", report), target
    figures, _ = report.split("## Targets")
    assert figures in page.read_text() and "| Target " not in page.read_text()
    assert "idgen_next" in ElementTree.parse(tmp_path / "performance.svg").getroot().itertext()

    one_section = run_quick(bindir, tmp_path, "--only", "leaves")
    assert "### Bulk inserts" not in one_section
    assert page.read_text().count("### Bulk inserts") == 1
    assert page.read_text().count("## Method") == 1


@pytest.mark.frameworks
def test_quick_run_of_jmh(bindir, tmp_path):
    shutil.copy(ROOT / "docs/performance.md", tmp_path)
    report = run_quick(bindir, tmp_path, "--only=java")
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

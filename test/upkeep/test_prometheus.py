"""examples/prometheus, through the real exporter and Prometheus's own rule tester."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from harness import wait_until
from harness.pages import ROOT
from harness.process import free_port, spawn

pytestmark = pytest.mark.frameworks

EXAMPLE = ROOT / "examples/prometheus"
FIRED = 'count by (alertname) (ALERTS{alertstate="firing"})'


@contextmanager
def exporter(database):
    """Yields a function that scrapes it."""
    folder, port = database.cluster.folder, free_port()
    queries = shutil.copy(EXAMPLE / "queries.yaml", folder)
    source = f"host={folder} dbname={database.name} user=exporter sslmode=disable"
    command = ["prometheus-postgres-exporter", f"--web.listen-address=127.0.0.1:{port}",
               f"--extend.query-path={queries}"]

    def scrape():
        with suppress(OSError), build_opener(ProxyHandler({})).open(
                f"http://127.0.0.1:{port}/metrics") as page:
            lines = page.read().decode().splitlines()
            return dict(line.rsplit(" ", 1) for line in lines
                        if line.startswith(("idgen", "pg_up")))

    environment = {"PATH": os.environ["PATH"], "DATA_SOURCE_NAME": source}
    with spawn(command, folder, environment, folder / "exporter.log") as process:
        try:
            wait_until(scrape, "the exporter", timeout=30)
            yield scrape
        finally:
            process.terminate()


def assert_alerts(database, expected, tmp_path, falling_by=0):
    """Holds one scrape's values for four hours."""
    with exporter(database) as scrape:
        metrics = scrape()
    series = [{"series": name,
               "values": f"{float(value):f}-{falling_by * ('values_left' in name)}x240"}
              for name, value in metrics.items()]
    (tmp_path / "test.json").write_text(json.dumps({
        "rule_files": [str(EXAMPLE / "alerts.yaml")],
        "tests": [{"interval": "1m", "input_series": series, "promql_expr_test": [{
            "expr": FIRED, "eval_time": "4h",
            "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1}
                            for name in expected]}]}]}))
    result = subprocess.run(["promtool", "test", "rules", tmp_path / "test.json"],
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return metrics


def test_the_alerts_follow_the_database(make_cluster, tmp_path):
    database = make_cluster().create_database()
    database.execute("""CREATE ROLE exporter LOGIN; CREATE TABLE t (id serial PRIMARY KEY);
                        SELECT idgen_snowflake()""")
    assert_alerts(database, ["IdgenNotChecked"], tmp_path)

    database.execute("SELECT idgen_grant('exporter', 'monitor')")
    metrics = assert_alerts(database, [], tmp_path)
    assert {name.partition("{")[0] for name in metrics} == {
        "pg_up", "idgen_key_used_ratio", "idgen_key_values_left", "idgen_check_findings",
        "idgen_generator_used_ratio", "idgen_generator_waits_total"}
    assert_alerts(database, ["IdgenKeyRunsOutSoon"], tmp_path, falling_by=200000)

    database.execute("INSERT INTO t VALUES (2000000000)")
    assert_alerts(database, ["IdgenError"], tmp_path)
    database.execute("SELECT idgen_catch_up()")
    assert_alerts(database, ["IdgenKeyNearlyUsed", "IdgenWarning"], tmp_path)

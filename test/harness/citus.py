"""A Citus coordinator and its workers."""

from collections.abc import Callable
from pathlib import Path

import psycopg
import pytest

from .cluster import Cluster
from .database import Connection, Database

SETTINGS = {
    "shared_preload_libraries": "citus", "citus.enable_statistics_collection": "off",
    "citus.node_conninfo": "sslmode=disable",
    "citus.local_hostname": "127.0.0.1", "citus.shard_count": 4, "max_prepared_transactions": 20,
}
# The ways to hand a table to Citus. A distributed one needs a column named key.
KINDS = {
    "distributed": "SELECT create_distributed_table(%s, 'key')",
    "reference": "SELECT create_reference_table(%s)",
    "local": "SELECT citus_add_local_table_to_metadata(%s)",
}


def start_node(make_cluster: Callable[..., Cluster]) -> Database:
    """Citus is loaded, and the extension is yet to be created. Skips the test without it."""
    cluster = make_cluster(SETTINGS, tcp=True, start=False)
    if not Path(cluster.run("pg_config", "--sharedir").stdout.strip(),
                "extension/citus.control").exists():
        pytest.skip("Citus is not installed")
    cluster.start()
    return cluster.admin


def add_worker(coordinator: Connection, make_cluster: Callable[..., Cluster]) -> Database:
    worker = start_node(make_cluster)
    worker.execute("CREATE EXTENSION citus")
    if coordinator.value("SHOW citus.enable_metadata_sync") == "off":
        worker.execute("CREATE EXTENSION idgen")
    coordinator.execute("SELECT citus_add_node('127.0.0.1', %s)", (worker.cluster.port,))
    return worker


def start_citus(make_cluster: Callable[..., Cluster], sync_metadata: str = "on",
                workers: int = 2) -> tuple[Connection, list[Database]]:
    """The coordinator, which has the distributed table source, and all nodes from it on."""
    first = start_node(make_cluster)
    coordinator = first.connect()
    coordinator.execute("CREATE EXTENSION citus")
    coordinator.execute("SELECT citus_set_coordinator_host('127.0.0.1', %s)", (first.cluster.port,))
    coordinator.execute(f"SET citus.enable_metadata_sync = {sync_metadata}")
    coordinator.execute("CREATE EXTENSION idgen")
    nodes = [first, *(add_worker(coordinator, make_cluster) for _ in range(workers))]
    coordinator.execute("""
        CREATE TABLE source AS SELECT generate_series(1, 2000) AS key;
        SELECT create_distributed_table('source', 'key')""")
    return coordinator, nodes


def number_nodes(coordinator: Connection) -> None:
    coordinator.execute("SELECT run_command_on_all_nodes("
                        "'SELECT idgen_set_node(groupid) FROM pg_dist_local_group')")


def hinted(caught: pytest.ExceptionInfo[psycopg.Error]) -> str:
    """The statement with which a hint ends."""
    return str(caught.value.diag.message_hint).partition(": ")[2]

"""A client's commit that waits for a synchronous standby."""

from harness import Cluster, wait_until

_WAITING = ("FROM pg_stat_activity"
            " WHERE application_name = 'idgen_client' AND wait_event = 'SyncRep'")


def lose_the_standby(cluster: Cluster) -> None:
    cluster.configure(synchronous_standby_names="away")
    # The checkpointer tells the backends, and has read the setting once it has done a checkpoint.
    cluster.admin.execute("CHECKPOINT")


def cancel_the_waiting_commit(cluster: Cluster) -> None:
    """Later commits do not wait."""
    wait_until(lambda: cluster.admin.rows(f"SELECT pg_cancel_backend(pid) {_WAITING}"),
               "a commit to wait")
    cluster.configure(synchronous_standby_names="")

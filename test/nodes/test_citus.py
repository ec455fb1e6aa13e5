"""A Citus coordinator with two workers. Skipped where Citus is not installed."""

import pytest
from psycopg import errors

SETTINGS = {
    "shared_preload_libraries": "citus", "citus.enable_statistics_collection": "off",
    "citus.node_conninfo": "sslmode=disable",
    "citus.local_hostname": "127.0.0.1", "citus.shard_count": 4, "max_prepared_transactions": 20,
}
COPY_ON_WORKERS = "INSERT INTO target (key) SELECT key FROM source"


@pytest.fixture
def make_citus(shared_cluster, make_cluster):
    if not shared_cluster.admin.rows("SELECT FROM pg_available_extensions WHERE name = 'citus'"):
        pytest.skip("Citus is not installed")

    def make(sync_metadata="on"):
        nodes = [make_cluster(SETTINGS, tcp=True).admin for _ in range(3)]
        for node in nodes:
            node.execute("CREATE EXTENSION citus")
        coordinator = nodes[0].connect()
        coordinator.execute("SELECT citus_set_coordinator_host('127.0.0.1', %s)",
                            (nodes[0].cluster.port,))
        coordinator.execute(f"SET citus.enable_metadata_sync = {sync_metadata}")
        coordinator.execute("CREATE EXTENSION idgen")
        if sync_metadata == "off":
            for worker in nodes[1:]:
                worker.execute("CREATE EXTENSION idgen")
        for worker in nodes[1:]:
            coordinator.execute("SELECT citus_add_node('127.0.0.1', %s)", (worker.cluster.port,))
        coordinator.execute("""
            CREATE TABLE source AS SELECT generate_series(1, 2000) AS key;
            SELECT create_distributed_table('source', 'key')""")
        return coordinator, nodes

    return make


def make_target(coordinator, column):
    coordinator.execute(f"""DROP TABLE IF EXISTS target;
                            CREATE TABLE target (key integer, id {column})""")
    coordinator.execute("SELECT create_distributed_table('target', 'key')")


def counts(coordinator):
    return coordinator.row("SELECT count(*), count(DISTINCT id) FROM target")


@pytest.mark.parametrize("sync_metadata", ["on", "off"])
@pytest.mark.parametrize("column", ["idgen DEFAULT idgen_next('cls')",
                                    "bigint DEFAULT idgen_snowflake()"])
def test_workers_need_numbers(make_citus, column, sync_metadata):
    coordinator, nodes = make_citus(sync_metadata)
    make_target(coordinator, column)
    coordinator.execute("INSERT INTO target (key) VALUES (0)")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="idgen_set_node"):
        coordinator.execute(COPY_ON_WORKERS)

    for node in nodes:
        ((fix,),) = node.rows("SELECT fix FROM idgen_check() WHERE problem ~ 'Citus but no'")
        node.execute(fix)
    if sync_metadata == "off":
        # Such workers cannot tell themselves apart, so the fix's number is only a suggestion.
        for number, node in enumerate(nodes, 1):
            node.execute("SELECT idgen_set_node(%s)", (number,))
    assert len({node.value("SELECT idgen_current_node()") for node in nodes}) == 3
    coordinator.execute(COPY_ON_WORKERS)
    assert counts(coordinator) == (2001, 2001)
    for node in nodes:
        assert node.rows("SELECT * FROM idgen_check()") == []


def test_counters_serials_and_gapless(make_citus):
    coordinator, nodes = make_citus()
    coordinator.execute("SELECT run_command_on_all_nodes("
                        "'SELECT idgen_set_node(groupid) FROM pg_dist_local_group')")
    assert [node.value("SELECT idgen_current_node()") for node in nodes] == [0, 1, 2]
    coordinator.execute("CREATE SEQUENCE s; CREATE SEQUENCE codes")

    make_target(coordinator, "bigint DEFAULT idgen_incr('s')")
    coordinator.execute(COPY_ON_WORKERS)
    coordinator.execute("INSERT INTO target (key) VALUES (0)")
    assert counts(coordinator) == (2001, 2001)

    for call in ("idgen_serial('codes', '{0}')", "idgen_gapless('inv')"):
        make_target(coordinator, f"text DEFAULT {call}")
        assert coordinator.value("INSERT INTO target (key) VALUES (0) RETURNING id") == "1"
        with pytest.raises(errors.FeatureNotSupported, match="Citus worker"):
            coordinator.execute(COPY_ON_WORKERS)


def test_idgen_as_the_distribution_column(make_citus):
    coordinator, _ = make_citus()
    coordinator.execute("CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), n int)")
    coordinator.execute("SELECT create_distributed_table('item', 'id')")
    coordinator.execute("INSERT INTO item (n) SELECT generate_series(1, 1000)")
    key = coordinator.value("INSERT INTO item (n) VALUES (0) RETURNING id")
    lookup = f"SELECT n FROM item WHERE id = '{key}'"
    assert coordinator.value(lookup) == 0
    assert "Task Count: 1" in "".join(coordinator.column("EXPLAIN " + lookup))
    assert coordinator.value("SELECT bool_and(result::integer > 100)"
                             " FROM run_command_on_shards('item', 'SELECT count(*) FROM %s')")

    coordinator.execute("INSERT INTO item VALUES (idgen_make(70, 0, 'cls'))")
    assert coordinator.column("SELECT new_position FROM idgen_catch_up()") == [71]
    assert coordinator.rows(f"SELECT data FROM idgen_find('{key}')") == [({"id": key, "n": 0},)]
    assert "Task Count: 1" in "".join(coordinator.column(f"EXPLAIN {lookup}::text"))
    ordered = coordinator.column("SELECT id FROM item JOIN item other USING (id) ORDER BY id")
    assert len(ordered) == 1002 and ordered == sorted(ordered)


def test_a_distributed_table_cannot_be_followed(make_citus):
    coordinator, _ = make_citus()
    coordinator.execute("CREATE TABLE event (id uuid PRIMARY KEY DEFAULT idgen_uuid7())")
    read = "SELECT * FROM idgen_rows_after(NULL::event, NULL)"
    assert coordinator.rows(read) == []
    coordinator.execute("SELECT create_distributed_table('event', 'id')")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="Citus"):
        coordinator.execute(read)

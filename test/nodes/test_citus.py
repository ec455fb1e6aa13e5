"""Drawing and finding ids with Citus. Skipped where Citus is not installed."""

import pytest
from psycopg import errors

from harness.citus import KINDS, add_worker, hinted, number_nodes, start_citus

COPY_ON_WORKERS = "INSERT INTO target (key) SELECT key FROM source"


def make_target(coordinator, column):
    coordinator.execute(f"""DROP TABLE IF EXISTS target;
                            CREATE TABLE target (key integer, id {column})""")
    coordinator.execute("SELECT create_distributed_table('target', 'key')")


def counts(coordinator):
    return coordinator.row("SELECT count(*), count(DISTINCT id) FROM target")


@pytest.mark.parametrize("sync_metadata", ["on", "off"])
@pytest.mark.parametrize("column", ["idgen DEFAULT idgen_next('cls')",
                                    "bigint DEFAULT idgen_snowflake()"])
def test_workers_need_numbers(make_cluster, column, sync_metadata):
    coordinator, nodes = start_citus(make_cluster, sync_metadata)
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


def test_counters_serials_and_gapless(make_cluster):
    coordinator, nodes = start_citus(make_cluster)
    number_nodes(coordinator)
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


def test_idgen_as_the_distribution_column(make_cluster):
    coordinator, _ = start_citus(make_cluster)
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


def test_a_distributed_table_cannot_be_followed(make_cluster):
    coordinator, _ = start_citus(make_cluster)
    coordinator.execute("CREATE TABLE event (id uuid PRIMARY KEY DEFAULT idgen_uuid7())")
    read = "SELECT * FROM idgen_rows_after(NULL::event, NULL)"
    assert coordinator.rows(read) == []
    coordinator.execute("SELECT create_distributed_table('event', 'id')")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="Citus"):
        coordinator.execute(read)


def test_each_row_is_found_once_and_in_its_table(make_cluster):
    coordinator, nodes = start_citus(make_cluster)
    ids = {}
    for kind, hand_over in KINDS.items():
        for table, key in [(f"{kind}_id", "idgen DEFAULT idgen_next('cls')"),
                           (f"{kind}_text", "text DEFAULT idgen_url(idgen_next('txt'))")]:
            coordinator.execute(f"CREATE TABLE {table} (key {key} PRIMARY KEY)")
            coordinator.execute(hand_over, (table,))
            ids[table] = coordinator.value(f"INSERT INTO {table} DEFAULT VALUES RETURNING key")
    for node in nodes:
        assert sorted(node.rows("SELECT tbl::text FROM idgen_classes()")) == sorted(zip(ids))
        for table, key in ids.items():
            found = node.rows(f"SELECT tbl::text, data FROM idgen_find('{key}')")
            assert found == [(table, {"key": key})]


@pytest.mark.parametrize("column", ["bigint DEFAULT idgen_incr('s')", "bigserial"])
def test_a_counter_stays_in_the_range_of_its_node(make_cluster, column):
    coordinator, nodes = start_citus(make_cluster)
    number_nodes(coordinator)
    coordinator.execute("CREATE SEQUENCE s")
    make_target(coordinator, column)
    coordinator.execute("CREATE INDEX ON target (id)")
    draw = "INSERT INTO target (key) VALUES (0) RETURNING id"
    starts = [0, 1 << 48, 2 << 48]
    assert [node.value(draw) for node in nodes] == [start + 1 for start in starts]
    for node in nodes:
        assert node.rows("SELECT * FROM idgen_check()") == []

    for node, start in zip(nodes, starts):
        coordinator.execute("INSERT INTO target VALUES (0, %s)", (start + 50,))
        assert node.rows("SELECT new_position FROM idgen_catch_up()") == [(start + 50,)]
    assert [node.value(draw) for node in nodes] == [start + 51 for start in starts]

    sequence = "target_id_seq" if column == "bigserial" else "s"
    set_counter = f"SELECT idgen_incr_set('{sequence}', (SELECT max(id) FROM target WHERE id < %s))"
    with pytest.raises(errors.NumericValueOutOfRange, match="another Citus node") as caught:
        coordinator.execute(set_counter, (1 << 62,))
    limit = int(caught.value.diag.message_hint.split()[-1].rstrip("."))
    coordinator.execute("INSERT INTO target VALUES (0, 70)")
    assert coordinator.value(set_counter, (limit,)) == 70
    assert [node.value(draw) for node in nodes] == [71, starts[1] + 52, starts[2] + 52]


def test_each_node_skips_ahead_by_itself(make_cluster):
    coordinator, nodes = start_citus(make_cluster)
    number_nodes(coordinator)
    coordinator.execute("CREATE SEQUENCE s")
    make_target(coordinator, "bigint DEFAULT idgen_incr('s'), narrow serial")
    coordinator.execute("SELECT idgen_skip_ahead(1000)")
    # Citus has used up an integer sequence on each worker, so that none draws from it.
    with pytest.raises(errors.SequenceGeneratorLimitExceeded, match="narrow") as caught:
        nodes[1].execute("SELECT idgen_skip_ahead(1000)")
    nodes[1].execute(hinted(caught))
    drawn = [node.value("SELECT idgen_incr('s')") for node in nodes]
    assert drawn == [1001, (1 << 48) + 1001, (2 << 48) + 1]
    room = "SELECT position, maximum FROM idgen_headroom() WHERE col = 'id'"
    assert nodes[2].rows(room) == [((2 << 48) + 1, (3 << 48) + 1)]


def test_a_later_worker_gets_the_extension_and_needs_a_number(make_cluster):
    coordinator, _ = start_citus(make_cluster, workers=1)
    number_nodes(coordinator)
    make_target(coordinator, "idgen DEFAULT idgen_next('cls')")
    worker = add_worker(coordinator, make_cluster)
    draw = "INSERT INTO target (key) VALUES (0)"
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="Citus worker"):
        worker.execute(draw)
    number_nodes(coordinator)
    worker.execute(draw)
    coordinator.execute(f"{draw}; {COPY_ON_WORKERS}")
    assert counts(coordinator) == (2002, 2002)

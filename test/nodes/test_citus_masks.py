"""Masks with Citus, whose workers each have their own keys and rights."""

import pytest
from psycopg import errors

from harness.citus import add_worker, hinted, start_citus

KEY = "it's 100%"
MASK = "SELECT idgen_mask_bigint(key, %s) FROM {} ORDER BY key"


def masks_agree(coordinator):
    return (coordinator.rows(MASK.format("source"), (KEY,))
            == coordinator.rows(MASK.format("generate_series(1, 2000) key"), (KEY,)))


def copy_key(coordinator):
    with pytest.raises(errors.FeatureNotSupported, match="Citus worker") as caught:
        coordinator.execute("SELECT idgen_create_key(%s) FROM source", (KEY,))
    assert all(success for _, _, success, _ in coordinator.rows(hinted(caught)))


@pytest.mark.parametrize("sync_metadata", ["on", "off"])
def test_no_worker_makes_a_secret_of_its_own(make_cluster, sync_metadata):
    coordinator, nodes = start_citus(make_cluster, sync_metadata)
    coordinator.execute("SELECT idgen_create_key(%s)", (KEY,))
    answers = coordinator.column("SELECT result FROM run_command_on_workers("
                                 "format('SELECT idgen_create_key(%%L)', %s::text))", (KEY,))
    assert ["on a Citus worker" in answer for answer in answers] == [True, True]
    copy_key(coordinator)
    assert masks_agree(coordinator)
    assert len({node.value("SELECT secret FROM idgen_catalog.key") for node in nodes}) == 1


def test_a_key_is_dropped_on_the_workers_first(make_cluster):
    coordinator, nodes = start_citus(make_cluster, workers=1)
    coordinator.execute("SELECT idgen_create_key(%s)", (KEY,))
    copy_key(coordinator)
    drop = "SELECT idgen_drop_key(%s)"
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="Citus worker") as caught:
        coordinator.execute(drop, (KEY,))
    assert masks_agree(coordinator)

    nodes[1].cluster.stop()
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="could not be asked"):
        coordinator.execute(drop, (KEY,))
    nodes[1].cluster.start()

    coordinator.execute(hinted(caught))
    coordinator.execute(drop, (KEY,))
    assert [node.rows("SELECT FROM idgen_catalog.key") for node in nodes] == [[], []]


def test_the_hint_gives_a_preset_on_the_workers(make_cluster):
    coordinator, nodes = start_citus(make_cluster, workers=1)
    coordinator.execute("SELECT idgen_create_key(%s)", (KEY,))
    copy_key(coordinator)
    coordinator.execute('''CREATE ROLE "Web's" LOGIN''')
    coordinator.execute('''GRANT SELECT ON source TO "Web's"''')
    coordinator.execute("SELECT idgen_grant(%s, 'application')", ('''"Web's"''',))
    application = nodes[0].connect(user="Web's")
    with pytest.raises(errors.InsufficientPrivilege, match="Citus worker") as caught:
        masks_agree(application)
    coordinator.execute(hinted(caught))
    assert masks_agree(application)

    revoke = "SELECT idgen_revoke(%s, 'Application')", ('''"Web's"''',)
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="Citus worker") as caught:
        coordinator.execute(*revoke)
    coordinator.execute(hinted(caught))
    coordinator.execute(*revoke)
    for rows in ("source", "generate_series(1, 1) key"):
        with pytest.raises(errors.InsufficientPrivilege):
            application.execute(MASK.format(rows), (KEY,))


def test_the_hint_for_a_missing_key_copies_it_also_to_a_later_worker(make_cluster):
    coordinator, _ = start_citus(make_cluster, workers=1)
    coordinator.execute("SELECT idgen_create_key(%s)", (KEY,))
    with pytest.raises(errors.UndefinedObject, match="Citus worker") as caught:
        masks_agree(coordinator)
    coordinator.execute(hinted(caught))
    assert masks_agree(coordinator)

    coordinator.execute("CREATE TABLE event (key uuid DEFAULT idgen_uuid7())")
    coordinator.execute("SELECT create_distributed_table('event', 'key')")
    key = coordinator.value("INSERT INTO event DEFAULT VALUES RETURNING key")
    masked = coordinator.value("SELECT idgen_mask_uuid(key, %s) FROM event", (KEY,))
    worker = add_worker(coordinator, make_cluster)
    unmask = "SELECT idgen_unmask_uuid(%s, %s)", (masked, KEY)
    with pytest.raises(errors.UndefinedObject, match="Citus worker") as caught:
        worker.execute(*unmask)
    coordinator.execute(hinted(caught))
    assert worker.value(*unmask) == key

"""The portable edition on PGlite, from the example of docs/guides/node.md on."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness.draws import GENERATORS, SEQUENCES, increasing
from harness.node_project import EXAMPLES, compile_files, examples, link_packages, run
from harness.pages import matches

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.portable]

SET_UP = f"""{SEQUENCES};
    SELECT idgen_set_node(3), idgen_create_key('sample', '\\x2b7e151628aed2a6abf7158809cf4f3c');
    CREATE TABLE bill (no integer);
    SELECT idgen_number_rows('bill', 'no')"""
COUNT = 50


def many(call):
    # As text of one width, which JavaScript does not round and Python orders as the server does.
    return f"SELECT lpad(({call})::text, 36) FROM generate_series(1, {COUNT})"


ORDERED = {name: many(call) for name, call in {**GENERATORS, "uuid7": "idgen_uuid7()"}.items()}
GAPLESS = {
    "gapless": f"SELECT idgen_gapless('s')::integer FROM generate_series(1, {COUNT})",
    "numbered": f"INSERT INTO bill SELECT FROM generate_series(1, {COUNT}) RETURNING no"}
DRAWS = {**ORDERED, **GAPLESS, "uuid4": many("idgen_uuid4()"),
         "leased": """SELECT idgen_make(session, next_counter, 'cls') FROM idgen_lease()
                      WHERE idgen_release(token, next_counter + 1)"""}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A project in which the example has run once, and what that printed."""
    folder = tmp_path_factory.mktemp("pglite")
    link_packages(folder, {"@electric-sql": "@electric-sql"})
    compile_files(folder, examples("pglite.mts"))
    shutil.copy(Path(__file__).with_name("pglite_queries.mjs"), folder)
    return folder, run(folder, "node", "pglite.mjs")


@pytest.fixture
def project(installed, tmp_path):
    return shutil.copytree(installed[0], tmp_path / "project", symlinks=True)


def ask(project, *queries, ending="close"):
    result = subprocess.run(["node", "pglite_queries.mjs", ending, json.dumps(queries)],
                            cwd=project, capture_output=True, text=True, timeout=300)
    assert result.returncode == {"close": 0, "kill": -signal.SIGKILL}[ending], result.stderr[-2000:]
    return json.loads(result.stdout)


def test_the_example_prints_what_is_shown_and_can_run_again(installed, project):
    _, printed = installed
    assert matches(EXAMPLES["pglite.mts"].shown, printed), printed
    assert run(project, "node", "pglite.mjs") > printed


def test_every_generator_goes_on_in_a_stored_database(project):
    drawn = {name: [] for name in DRAWS}
    for first, ending in [(SET_UP, "close"), ("SELECT", "kill"), ("SELECT", "close")]:
        _, *results = ask(project, first, *DRAWS.values(), ending=ending)
        for name, rows in zip(DRAWS, results):
            drawn[name] += [value.strip() if name == "next" else value for (value,) in rows]

    assert [name for name in ORDERED if not increasing(drawn[name])] == []
    assert [drawn[name] for name in GAPLESS] == [list(range(1, 3 * COUNT + 1))] * 2
    assert len({*drawn["next"], *drawn["leased"], *drawn["uuid4"]}) == 6 * COUNT + 3


def test_masks_give_nists_sample_and_read_back(project):
    _, masks = ask(project, SET_UP, """
        SELECT idgen_mask_bigint(0123456789, 'sample', 10)::text,
               idgen_unmask(idgen_mask(id, 'sample'), 'sample') = id,
               idgen_unmask_code(idgen_mask_code(42, 'sample'), 'sample') = 42 FROM item""")
    assert masks == [["2433477484", True, True]]


def test_the_check_finds_only_what_is_wrong(project):
    _, sound, _, unsound = ask(
        project, SET_UP, "SELECT * FROM idgen_check()",
        "CREATE TABLE nearly_full (id smallserial); SELECT setval('nearly_full_id_seq', 32000)",
        "SELECT object FROM idgen_check()")
    assert sound == []
    assert "nearly_full" in str(unsound)

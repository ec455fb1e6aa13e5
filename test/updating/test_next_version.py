"""The steps of CONTRIBUTING.md, in a copy of the tree, make a next version of both editions."""

import re
import shutil
import subprocess

import pytest
from psycopg import errors

from harness import Cluster, frozen
from harness.editions import OWNER
from harness.pages import ROOT, blocks
from harness.server_copy import copied_server

pytestmark = pytest.mark.any_version

NEXT = "99.0"
MIGRATION = "ALTER TABLE idgen_catalog.registry ADD remark text DEFAULT 'none';\n"

each_edition = pytest.mark.parametrize("kind", ["native", "portable"])


@pytest.fixture(scope="module")
def cluster(bindir):
    with copied_server(bindir, with_idgen=True) as copy, Cluster(copy) as cluster:
        cluster.start()
        yield cluster


class Tree:
    def __init__(self, folder, cluster):
        self._folder, self._cluster = folder, cluster
        for part in ("scripts", "src/sql"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "idgen.control", folder)

    def append(self, file, text):
        with (self._folder / "src/sql" / file).open("a") as opened:
            opened.write(text)

    def replace(self, file, old, new):
        path = self._folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def raise_version(self):
        if frozen.CURRENT not in frozen.VERSIONS:
            self.append("released.txt", f"{frozen.CURRENT}\n")
        self.replace("idgen.control", f"'{frozen.CURRENT}'", f"'{NEXT}'")

    def run(self, script, *arguments):
        return subprocess.run([self._folder / "scripts" / script, *arguments], check=True,
                              capture_output=True, text=True).stdout

    def put_on_server(self):
        extensions = frozen.extension_folder(self._cluster)
        shutil.copy(self._folder / "idgen.control", extensions)
        for script in self.run("join-sql", "--list").split():
            (extensions / script).write_text(self.run("join-sql", script))

    def install(self, kind):
        self.put_on_server()
        database = self._cluster.create_database(extension=False)
        database.install_idgen(edition=kind, script=self.run("portable"))
        return database

    def update(self, database, kind):
        self.put_on_server()
        database.execute("ALTER EXTENSION idgen UPDATE" if kind == "native" else
                         f"SET ROLE {OWNER}; {self.run('portable')}")


@pytest.fixture
def tree(tmp_path, cluster):
    return Tree(tmp_path, cluster)


def example():
    """The file that the page names in its first line, and what it adds there."""
    (block,) = blocks((ROOT / "CONTRIBUTING.md").read_text(), "sql")
    return re.match(r"-- src/sql/(\S+)", block.code)[1], block.code


@each_edition
def test_a_shared_function_takes_one_file(tree, kind):
    updated = tree.install(kind)
    tree.raise_version()
    tree.append(*example())
    tree.update(updated, kind)
    assert frozen.definition(updated) == frozen.definition(tree.install(kind))
    assert updated.rows("""
        SELECT idgen_same_session(idgen_make(1, 2, 'a'), idgen_make(1, 3, 'b')),
               has_function_privilege('public', oid, 'EXECUTE')
          FROM idgen_catalog.member WHERE name = 'idgen_same_session'""") == [(True, True)]


def test_the_portable_update_takes_over_no_function_of_its_owner(tree):
    database = tree.install("portable")
    database.execute(f"SET ROLE {OWNER}; CREATE FUNCTION idgen_same_session(a idgen, b idgen)"
                     " RETURNS boolean RETURN true")
    tree.raise_version()
    tree.append(*example())
    with pytest.raises(errors.DuplicateFunction, match="idgen_same_session"):
        tree.update(database, "portable")


@each_edition
@pytest.mark.parametrize("has_migration", [True, False])
def test_a_change_of_stored_state_needs_its_migration(tree, kind, has_migration):
    updated = tree.install(kind)
    updated.execute("SELECT idgen_register_node('first')")
    tree.raise_version()
    tree.replace("src/sql/common/nodes/registry.once.sql", "\n) USING",
                 ",\n  remark text DEFAULT 'none'\n) USING")
    tree.append("common/nodes/extra.once.sql", "CREATE TABLE idgen_catalog.extra () USING heap;\n")
    tree.replace("src/sql/order.txt", "\nmigrations", f"\nnodes/extra.once.sql {NEXT}\nmigrations")
    if has_migration:
        tree.append(f"migrations/common/{NEXT}.sql", MIGRATION)
    tree.update(updated, kind)
    # A dump for pg_upgrade also has the default with which a column was added.
    updated.execute("VACUUM FULL idgen_catalog.registry")
    assert (frozen.definition(updated) == frozen.definition(tree.install(kind))) == has_migration
    assert updated.rows("SELECT node, name FROM idgen_nodes") == [(1, "first")]


def test_a_file_that_the_order_leaves_out_stops_the_build(tree):
    tree.append("common/nodes/forgotten.sql", "SELECT;\n")
    with pytest.raises(subprocess.CalledProcessError) as failure:
        tree.run("join-sql", "--list")
    assert "common/nodes/forgotten.sql" in failure.value.stderr


def test_a_database_of_a_later_version_is_refused(tree):
    earlier_file = tree.run("portable")
    tree.raise_version()
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match=f"has idgen {NEXT}.*has loaded"):
        tree.install("native").execute("SELECT idgen_next('a')")
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="later than this file"):
        tree.install("portable").execute(f"SET ROLE {OWNER}; {earlier_file}")

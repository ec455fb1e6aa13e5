"""The recipes of docs/guides/rails.md, in a Rails application and through its own commands."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import Database
from harness.editions import portable_sql
from harness.pages import ROOT, blocks, page, section

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks]

PAGE = page("rails.md")


class Application:
    def __init__(self, folder, cluster):
        self.folder = folder
        self.cluster = cluster
        self.database = Database(cluster, "shop_development")
        shutil.copytree(Path(__file__).with_name("rails_app"), folder)

    def add_recipes(self, *headings):
        """The first line of each block names its file."""
        for heading in headings:
            for block in [*blocks(section(PAGE, heading), "ruby"),
                          *blocks(section(PAGE, heading), "yaml")]:
                file = self.folder / re.match(r"# ([\w/.]+)", block.code)[1]
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(file.read_text().replace("  # settings\n", block.code)
                                if file.name == "application.rb" else block.code)

    def edit(self, files, old, new):
        for file in self.folder.glob(files):
            file.write_text(file.read_text().replace(old, new))

    def rails(self, *arguments):
        result = subprocess.run(["bin/rails", *arguments], cwd=self.folder, text=True,
                                env=self.cluster.client_environment(), timeout=300,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def passed_tests(self, *files):
        """Rails loads the schema into a database for each worker, and the fixtures."""
        return int(re.search(r"^(\d+) runs, ", self.rails("test", *files), re.M)[1])

    def schema(self):
        dump = self.cluster.run("pg_dump", "--schema-only", self.database.name).stdout
        return [line for line in dump.splitlines() if not line.startswith("\\")]

    def assert_load_gives_the_same_schema(self):
        migrated = self.schema()
        self.rails("db:drop", "db:create", "db:schema:load")
        assert self.schema() == migrated


@pytest.fixture
def app(make_cluster, tmp_path):
    return Application(tmp_path / "shop", make_cluster())


def test_schema_rb(app):
    shutil.copytree(ROOT / "examples/rails", app.folder / "config/initializers", dirs_exist_ok=True)
    app.add_recipes("A text key", "A counter")
    app.rails("db:create", "db:migrate")
    assert app.passed_tests("test/customer_test.rb", "test/event_test.rb") == 4

    app.database.execute("""
        CREATE SEQUENCE "Order's no" AS integer START 7 INCREMENT 2 MINVALUE 3 MAXVALUE 99999;
        ALTER TABLE notes ADD no text DEFAULT idgen_serial('"Order''s no"', 'N#{0000}')""")
    assert app.rails("runner", "print Note.connection.schema_names") == '["public"]'
    app.rails("db:schema:dump")
    app.assert_load_gives_the_same_schema()

    migrated = app.schema()
    app.rails("db:schema:load")
    assert app.schema() == migrated, "a load over the existing tables"

    app.database.execute("INSERT INTO customers VALUES ('000007000000cus');"
                         " SELECT idgen_catch_up()")
    assert app.database.value(
        "INSERT INTO customers DEFAULT VALUES RETURNING id") == "000008000000cus"


def test_structure_sql(app):
    app.add_recipes("A text key", "A counter", "The idgen type")
    app.rails("db:create", "db:migrate")
    app.assert_load_gives_the_same_schema()
    assert app.passed_tests() == 7


@pytest.mark.portable
def test_structure_sql_with_the_portable_edition(app):
    app.add_recipes("A text key", "A counter", "The idgen type")
    (app.folder / "db/idgen.sql").write_text(portable_sql())
    installing = re.search(r"`(execute .*?)`", section(PAGE, "On the portable edition"))[1]
    app.edit("db/migrate/*", 'enable_extension "idgen"', installing)
    app.edit("db/migrate/*", "idgen('ord')", "idgen")
    app.edit("test/fixtures/*", "000000000001ord", "#####0#####1ord")
    app.edit("test/order_test.rb", "StatementInvalid", "RecordNotFound")
    app.rails("db:create", "db:migrate")
    assert app.database.value("SELECT idgen_edition()") == "portable"
    assert app.passed_tests() == 7

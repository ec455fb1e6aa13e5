"""The Drizzle and TypeORM recipes of docs/node.md, through each tool's own commands."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import Database
from harness.client_databases import for_edition
from harness.node_project import EXAMPLES, SET_UP, compile_files, examples, link_packages, run
from harness.pages import matches

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

GIVE_A_CLASS = "ALTER TABLE customer ALTER id TYPE idgen('cus')"
FIND_BY_URL = """
const { eq } = require('drizzle-orm');
const { customer } = require('./schema.js');
const db = require('drizzle-orm/node-postgres').drizzle({ connection: {} });
db.insert(customer).values({ id: '00000Z000000cus' })
  .then(() => db.select().from(customer).where(eq(customer.id, '00000z000000cus')))
  .then(([found]) => console.log(found.id)).finally(() => db.$client.end());
"""


@dataclass
class Project:
    folder: Path
    database: Database

    def node(self, *arguments):
        environment = self.database.cluster.client_environment(self.database.name)
        return run(self.folder, "node", *arguments, environment=environment)

    def check_example(self, name):
        printed = self.node(f"{name}.js")
        assert matches(EXAMPLES[f"{name}.ts"].shown, printed), printed

    def edit(self, file, old, new):
        code = (self.folder / file).read_text()
        assert old in code
        (self.folder / file).write_text(code.replace(old, new))

    def drizzle_kit(self, *arguments, **settings):
        cluster = self.database.cluster
        (self.folder / "drizzle.config.json").write_text(json.dumps({
            "dialect": "postgresql", "schema": "schema.ts", "out": "migrations", **settings,
            "dbCredentials": {"host": str(cluster.folder), "port": cluster.port, "ssl": False,
                              "user": "postgres", "database": self.database.name}}))
        return self.node("node_modules/drizzle-kit/bin.cjs", *arguments)

    def typeorm(self, *arguments):
        return self.node("node_modules/typeorm/cli.js", *arguments, "-d", "data-source.js")


@pytest.fixture
def copy_project(tmp_path, make_database):
    def copy(compiled):
        shutil.copytree(compiled, tmp_path, symlinks=True, dirs_exist_ok=True)
        return Project(tmp_path, make_database(extension=False))

    return copy


@pytest.fixture(scope="module")
def compiled_drizzle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drizzle")
    link_packages(folder, {name: name for name in ["drizzle-orm", "drizzle-kit", "pg"]})
    files = examples("schema.ts", "drizzle.ts")
    # Drizzle's types for import and for require do not mix.
    as_modules = {name.replace(".ts", ".mts"): code.replace("schema.js", "schema.mjs")
                  for name, code in files.items()}
    compile_files(folder, files | as_modules)
    return folder


@pytest.fixture
def drizzle(copy_project, compiled_drizzle):
    return copy_project(compiled_drizzle)


def test_drizzle_pushes_and_then_finds_no_change(drizzle, edition):
    drizzle.database.execute(for_edition(edition, SET_UP))
    assert "Changes applied" in drizzle.drizzle_kit("push")
    drizzle.check_example("drizzle")
    assert drizzle.node("-e", FIND_BY_URL) == "#####z#####0cus\n"
    if edition == "native":
        drizzle.database.execute(GIVE_A_CLASS)
    assert "No changes detected" in drizzle.drizzle_kit("push")


def test_drizzle_pushes_beside_idgen_in_public_only_with_the_filter(drizzle):
    drizzle.database.install_idgen()
    assert "Changes applied" in drizzle.drizzle_kit("push", tablesFilter=["!idgen_*"])
    assert matches(EXAMPLES["drizzle.ts"].shown, drizzle.node("drizzle.mjs"))
    sessions = drizzle.database.rows("TABLE idgen_sessions")
    assert "cannot drop view idgen_" in drizzle.drizzle_kit("push")
    assert drizzle.database.rows("TABLE idgen_sessions") == sessions


def test_drizzle_migrates_an_empty_database_and_converts_a_column(drizzle, edition):
    def migration(name):
        (file,) = drizzle.folder.glob(f"migrations/*_{name}.sql")
        return file

    def generate(name, *options):
        drizzle.drizzle_kit("generate", "--config=drizzle.config.json", f"--name={name}", *options)
        return migration(name)

    generate("set_up", "--custom").write_text(for_edition(edition, SET_UP))
    drizzle.edit("schema.ts", "name: text(),", "name: text(), friend: text(),")
    generate("tables")
    drizzle.edit("schema.ts", "friend: text()", "friend: idgen()")
    drizzle.edit(generate("convert"), '"undefined"."idgen"', "idgen")
    drizzle.drizzle_kit("migrate")
    drizzle.check_example("drizzle")
    assert drizzle.database.value("SELECT pg_typeof(friend)::text FROM customer") == "idgen"


@pytest.fixture(scope="module", params=["typeorm-0.3", "typeorm"])
def compiled_typeorm(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typeorm")
    if request.param == "typeorm" and run(folder, "node", "--version").startswith("v18."):
        pytest.skip("TypeORM 1 needs Node.js 20")
    link_packages(folder, {"typeorm": request.param})
    compile_files(folder, examples("data-source.ts", "typeorm.ts"))
    return folder


@pytest.fixture
def typeorm(copy_project, compiled_typeorm, edition):
    project = copy_project(compiled_typeorm)
    project.database.execute(for_edition(edition, SET_UP))
    return project


def test_typeorm_migrates_finds_no_change_and_drops(typeorm, edition):
    right, wrong = "type: idgen", "type: 'varchar'"
    if edition == "portable":
        right, wrong = "type: 'text', collation: 'C'", right
        typeorm.edit("data-source.js", wrong, right)
    typeorm.typeorm("migration:generate", "--outputJs", "migrations/tables")
    typeorm.typeorm("migration:run")
    typeorm.database.execute(
        GIVE_A_CLASS if edition == "native" else "ALTER TABLE customer ALTER id TYPE idgen")
    assert "Your schema is up to date" in typeorm.typeorm("schema:log")
    # It drops the tables that the migration made.
    typeorm.check_example("typeorm")
    assert typeorm.database.value("SELECT to_regclass('migrations')") is None
    assert typeorm.node("typeorm.js").split() == ["#####1#####2cus", "#####1#####3pur"]

    typeorm.edit("data-source.js", right, wrong)
    assert 'ALTER TABLE "customer" DROP COLUMN "id"' in typeorm.typeorm("schema:log")

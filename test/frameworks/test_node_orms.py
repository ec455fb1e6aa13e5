"""The Drizzle and TypeORM recipes of docs/guides/node.md, through each tool's own commands."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import Database
from harness.client_databases import for_edition
from harness.node_project import (
    EXAMPLES, SET_UP, compile_files, examples, link_packages, run, run_tests)
from harness.pages import matches

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

GIVE_A_CLASS = "ALTER TABLE customer ALTER id TYPE idgen('cus')"
HERE = Path(__file__).parent


@dataclass
class Project:
    folder: Path
    database: Database

    def node(self, *arguments):
        environment = self.database.cluster.client_environment(self.database.name)
        environment["DATABASE_URL"] = "postgres://"
        return run(self.folder, "node", *arguments, environment=environment)

    def check_example(self, name):
        printed = self.node(f"{name}.js")
        assert matches(EXAMPLES[f"{name}.ts"].shown, printed), printed

    def check_own_tests(self, file):
        self.database.install_idgen()
        shutil.copy(HERE / file, self.folder)
        run_tests(self.folder, file, self.database.cluster.client_environment(self.database.name))

    def edit(self, file, old, new):
        code = (self.folder / file).read_text()
        assert old in code
        (self.folder / file).write_text(code.replace(old, new))

    @property
    def is_drizzle_0(self):
        package = json.loads((self.folder / "node_modules/drizzle-orm/package.json").read_text())
        return package["version"].startswith("0.")

    def drizzle_kit(self, *arguments, **settings):
        if settings:
            self.edit("drizzle.config.ts", "out:", f"...{json.dumps(settings)}, out:")
        (program,) = (self.folder / "node_modules/drizzle-kit").glob("bin.*js")
        return self.node(program, *arguments)

    def typeorm(self, *arguments):
        return self.node("node_modules/typeorm/cli.js", *arguments, "-d", "data-source.js")


@pytest.fixture
def copy_project(tmp_path, make_database):
    def copy(compiled):
        shutil.copytree(compiled, tmp_path, symlinks=True, dirs_exist_ok=True)
        return Project(tmp_path, make_database(extension=False))

    return copy


@pytest.fixture(scope="module", params=["0.45", "1.0"])
def compiled_drizzle(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drizzle")
    names = ["drizzle-orm", "drizzle-kit"]
    if request.param == "0.45":
        link_packages(folder, {name: name for name in names})
    else:
        link_packages(folder, {}, *(f"{name}@1.0.0-rc.6" for name in names), "pg@8.23.1")
    files = examples("schema.ts", "drizzle.ts")
    (folder / "drizzle.config.ts").write_text(EXAMPLES["drizzle.config.ts"].code)
    # Drizzle's types for import and for require do not mix.
    as_modules = {name.replace(".ts", ".mts"): code.replace("schema.js", "schema.mjs")
                  for name, code in files.items()}
    # From 1.0 on it has only modules, which node16 does not let a program require.
    compile_files(folder, files | as_modules, "node16" if request.param == "0.45" else "nodenext")
    return folder


@pytest.fixture
def drizzle(copy_project, compiled_drizzle):
    return copy_project(compiled_drizzle)


def test_drizzle_pushes_and_then_finds_no_change(drizzle, edition):
    drizzle.database.execute(for_edition(edition, SET_UP))
    assert "Changes applied" in drizzle.drizzle_kit("push")
    drizzle.check_example("drizzle")
    if edition == "native" and drizzle.is_drizzle_0:
        drizzle.database.execute(GIVE_A_CLASS)
    assert "No changes detected" in drizzle.drizzle_kit("push")


@pytest.mark.parametrize("compiled_drizzle", ["0.45"], indirect=True)
def test_drizzle_pushes_beside_idgen_in_public_only_with_the_filter(drizzle):
    drizzle.database.install_idgen()
    assert "Changes applied" in drizzle.drizzle_kit("push", tablesFilter=["!idgen_*"])
    assert matches(EXAMPLES["drizzle.ts"].shown, drizzle.node("drizzle.mjs"))
    sessions = drizzle.database.rows("TABLE idgen_sessions")
    drizzle.edit("drizzle.config.ts", "!idgen_*", "*")
    assert "cannot drop view idgen_" in drizzle.drizzle_kit("push")
    assert drizzle.database.rows("TABLE idgen_sessions") == sessions


def test_drizzle_migrates_an_empty_database_and_converts_a_column(drizzle, edition):
    def migration(name):
        (file,) = [file for file in drizzle.folder.glob("migrations/**/*.sql")
                   if f"_{name}" in str(file.relative_to(drizzle.folder))]
        return file

    def generate(name, *options):
        drizzle.drizzle_kit("generate", f"--name={name}", *options)
        return migration(name)

    generate("set_up", "--custom").write_text(for_edition(edition, SET_UP))
    drizzle.edit("schema.ts", "name: text(),", "name: text(), friend: text(),")
    generate("tables")
    drizzle.edit("schema.ts", "friend: text()", "friend: idgen()")
    convert = generate("convert")
    if drizzle.is_drizzle_0:
        drizzle.edit(convert, '"undefined"."idgen"', "idgen")
    drizzle.drizzle_kit("migrate")
    drizzle.check_example("drizzle")
    assert drizzle.database.value("SELECT pg_typeof(friend)::text FROM customer") == "idgen"


def test_drizzle_holds_one_spelling(drizzle):
    drizzle.check_own_tests("drizzle_spelling.cjs")


@pytest.fixture(scope="module", params=["typeorm-0.3", "typeorm"])
def compiled_typeorm(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("typeorm")
    if request.param == "typeorm" and run(folder, "node", "--version").startswith("v18."):
        pytest.skip("TypeORM 1 needs Node.js 20")
    link_packages(folder, {"typeorm": request.param})
    compile_files(folder, examples("data-source.ts", "typeorm.ts"))
    return folder


@pytest.fixture
def typeorm(copy_project, compiled_typeorm):
    return copy_project(compiled_typeorm)


def test_typeorm_migrates_finds_no_change_and_drops(typeorm, edition):
    typeorm.database.execute(for_edition(edition, SET_UP))
    typeorm.typeorm("migration:generate", "--outputJs", "migrations/tables")
    typeorm.typeorm("migration:run")
    if edition == "native":
        typeorm.database.execute(GIVE_A_CLASS)
    assert "Your schema is up to date" in typeorm.typeorm("schema:log")
    # It drops the tables that the migration made.
    typeorm.check_example("typeorm")
    assert typeorm.database.value("SELECT to_regclass('migrations')") is None
    assert typeorm.node("typeorm.js").split() == ["000001000002cus", "000001000003pur"]


def test_typeorm_holds_one_spelling_and_drops_no_column(typeorm):
    typeorm.check_own_tests("typeorm_spelling.cjs")

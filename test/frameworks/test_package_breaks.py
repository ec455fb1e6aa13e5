"""The changelog's breaks in the packages, met by programs that first ran on the real 1.1.

The programs share one database, of which each test gets a copy after the update. That of Django is
1.1's own example, with the admin and an adopted key added.
"""

import json
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from harness import frozen, node_project
from harness.changelog import BREAKS, PACKAGES, break_named
from harness.django_projects import Project
from harness.pages import ROOT, blocks, section
from harness.python_tools import PACKAGE, environment_for, output_of, tools_python
from harness.releases import Site, cluster_of_1_1, restart_with_new_files

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

PROGRAMS = Path(__file__).with_name("programs_of_1_1")
COVERED = []

SETTINGS = """
import os
DATABASES["default"] |= {"NAME": os.environ["PGDATABASE"], "USER": "installer"}
INSTALLED_APPS += [f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes")]
SILENCED_SYSTEM_CHECKS = [f"admin.{kind}4{number:02}" for kind in "EW" for number in range(20)]
ALLOWED_HOSTS = ["*"]
"""
NOTE = """
class Note(models.Model):
    id = models.AutoField(primary_key=True)
"""
FIRST_USE = """
manage("makemigrations"), manage("migrate")
ada = Customer.objects.create(name="Ada")
invoice = Invoice.objects.create(customer=ada, total=10, issued_on="2026-03-01")
user = User.objects.create()
LogEntry.objects.log_actions(user.pk, [invoice], 1)
for key in ("42", "room #1", "ABCDEFGHIJKLMNO", "000001000000cus", None):
    LogEntry.objects.create(user=user, object_id=key, action_flag=1)
"""
SPELLINGS = """
from django.urls import resolve, reverse
invoice = Invoice.objects.get(number="2026/0001")
print(invoice.pk, invoice.customer_id, resolve(reverse("invoice", args=[invoice.pk])).kwargs["pk"])
"""
HISTORY = "print(LogEntry.objects.filter(object_id=Invoice.objects.get().pk).count())"
OWN_SQL = """
print(len(Invoice.objects.raw("SELECT * FROM billing_invoice WHERE id = {}",
                              [Invoice.objects.get().pk])))
"""
# In place of the end of the manual's example. Its table is also that of the Node programs.
ALCHEMY = """
with Session(engine) as session:
    if not session.query(Customer).count():
        session.add(Customer(name="Ada"))
        session.commit()
    import json
    print(json.dumps({"ids": session.scalars(sa.select(Customer.id)).all()}))
"""
TRANSPILE = """
const fs = require('fs'), ts = require(process.argv[1]);
for (const name of ['drizzle', 'error', 'id']) {
  const source = fs.readFileSync(`${process.argv[2]}/${name}.ts`, 'utf8');
  fs.writeFileSync(`${name}.js`, ts.transpile(source, { module: 'commonjs', target: 'es2022' }));
}"""


def covers(beginning):
    COVERED.append(break_named(beginning))
    return pytest.mark.parametrize("step", COVERED[-1:], ids=[""])


@dataclass(frozen=True)
class Programs(Project):
    python_package: Path = PACKAGE

    @property
    def environment(self):
        return {**super().environment, "PYTHONPATH": str(self.python_package / "src"),
                "PGUSER": "installer", "EDITION": self.database.cluster.edition}

    def start(self, file):
        """What one of the small programs prints."""
        command = self.python if file.endswith(".py") else "node"
        return json.loads(output_of(command, file, environment=self.environment,
                                    folder=self.folder))

    def edit(self, file, old, new):
        code = (self.folder / file).read_text()
        assert old in code
        (self.folder / file).write_text(code.replace(old, new))


def write_programs(source, folder, database):
    programs = Programs(folder, database, tools_python(), source / "clients/python")
    for part in (source / "examples/django_invoices", PROGRAMS):
        shutil.copytree(part, folder, dirs_exist_ok=True)
    programs.append("settings.py", SETTINGS)
    programs.append("billing/models.py", NOTE)
    page = (source / "docs/python.md").read_text()
    (example,) = blocks(section(page, "SQLAlchemy and Alembic"), "python")
    programs.append("alchemy.py", example.code.partition("with Session")[0] + ALCHEMY)
    if not database.is_native:
        (recipe,) = blocks(section(page, "On the portable edition"), "python")
        shutil.copy(frozen.portable_script("1.1"), folder / "billing/migrations/idgen.sql")
        programs.append("billing/migrations/0001_initial.py",
                        f"{recipe.code}Migration.operations[:0] = operations\n")

    node_project.link_packages(folder, {"drizzle-orm": "drizzle-orm", "typeorm": "typeorm-0.3"})
    package = folder / "node_modules/pg-idgen"
    package.rename(package.with_name("new"))
    package.mkdir()
    node_project.run(package, "node", "-e", TRANSPILE,
                     node_project.PACKAGE / "node_modules/typescript", source / "clients/node/src")
    return programs


@pytest.fixture(scope="module")
def updated(bindir, edition, tmp_path_factory):
    """The programs with today's packages, and what each printed on 1.1."""
    source = tmp_path_factory.mktemp("source")
    if not frozen.unpack_source("1.1", source):
        pytest.skip("needs the project's git history")
    with cluster_of_1_1(bindir, edition) as cluster:
        site = Site.empty(cluster)
        old = write_programs(source, tmp_path_factory.mktemp("programs"), site)
        old_django = old.run(FIRST_USE + SPELLINGS + HISTORY + OWN_SQL.format("%s"))
        assert old_django.split() == ["#####1#####1inv", "#####1#####0cus", "#####1#####1inv",
                                      "1", "1"]
        adoption = site.rows("SELECT idgen_adopt_ddl('billing_note', 'snowflake')")
        site.execute("\n".join(statement for (statement,) in adoption))
        printed = {name: old.start(name) for name in ("alchemy.py", "drizzle.cjs", "typeorm.cjs")}
        printed["django"] = old_django.split()[:3]
        printed["had idgen-move"] = (cluster.bindir / "idgen-move").exists()

        restart_with_new_files(cluster, bindir)
        site.update()
        # The packages are updated last, so the old ones must work until then.
        assert old.run(SPELLINGS).split() == printed["django"]
        package = old.folder / "node_modules/pg-idgen"
        shutil.rmtree(package)
        package.with_name("new").rename(package)
        yield replace(old, python_package=PACKAGE), printed


@pytest.fixture
def on_1_1(updated):
    return updated[1]


@pytest.fixture
def programs(updated, tmp_path):
    original, cluster = updated[0], updated[0].database.cluster
    cluster.admin.execute(f"CREATE DATABASE copy OWNER installer TEMPLATE {original.database.name}")
    shutil.copytree(original.folder, tmp_path, symlinks=True, dirs_exist_ok=True)
    yield replace(original, folder=tmp_path, database=Site(cluster, "copy"))
    cluster.admin.execute("DROP DATABASE copy WITH (FORCE)")


def for_urls(printed):
    return json.loads(json.dumps(printed).replace("#", "0"))


def test_every_break_has_a_case():
    assert [words for words, step in BREAKS.items()
            if step.group == PACKAGES and step not in COVERED] == []


def test_the_example_of_1_1_passes_its_own_tests(programs):
    assert "Ran 5 tests" in programs.manage("test", "billing", "--noinput")


@covers("`idgen-move` comes with")
def test_idgen_move_is_installed_with_pip(programs, on_1_1, step, bindir, tmp_path):
    if not programs.database.is_native:
        pytest.skip("it came with the native edition")
    assert on_1_1["had idgen-move"] and not (bindir / "idgen-move").exists()
    # A copy, since building writes beside the source.
    shutil.copytree(ROOT / "src/sql", tmp_path / "src/sql")
    for part in ("clients/python", "scripts"):
        shutil.copytree(ROOT / part, tmp_path / part)
    for part in ("idgen.control", "clients/greeting.sql"):
        shutil.copy(ROOT / part, tmp_path / part)
    source, target = programs.database, Site.empty(programs.database.cluster)
    environment = {**environment_for(source), "PYTHONPATH": "site"}
    for command in ([sys.executable, "-m", *step.code("pip").split(), "--target=site", "--isolated",
                     "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"],
                    ["site/bin/idgen-move", source.conninfo, target.conninfo]):
        output_of(*command, environment=environment, folder=tmp_path)
    assert target.rows("TABLE billing_invoice") == source.rows("TABLE billing_invoice")


@covers("Django, SQLAlchemy and Drizzle spell")
def test_django_keeps_the_old_spelling(programs, on_1_1, step):
    assert programs.run(SPELLINGS).split() == for_urls(on_1_1["django"])
    programs.edit("billing/models.py", "primary_key=True)\n    n",
                  f"primary_key=True, {step.code('fill=')})\n    n")
    programs.append("billing/urls.py", f"import idgen.django\n{step.code('idgen.django')}\n")
    assert programs.run(f"""manage({step.code("makem")!r}), manage("migrate")
{SPELLINGS}{HISTORY}{OWN_SQL.format("%s")}
new = Invoice.objects.create(customer=invoice.customer, total=1, issued_on="2026-03-02")
print(new.number, new.pk[0])""").split() == [*on_1_1["django"], "1", "1", "2026/0002", "#"]


@covers("Django, SQLAlchemy and Drizzle spell")
@pytest.mark.parametrize("file, column, fill", [
    ("alchemy.py", "Idgen(", "fill="), ("drizzle.cjs", "idgen(", "{ fill")])
def test_an_orm_keeps_the_old_spelling(programs, on_1_1, step, file, column, fill):
    assert programs.start(file)["ids"] == for_urls(on_1_1[file]["ids"]) != on_1_1[file]["ids"]
    programs.edit(file, f"{column})", f"{column}{step.code(fill)})")
    assert programs.start(file)["ids"] == on_1_1[file]["ids"]


@covers("Keys no longer equal copies")
def test_copies_are_respelled_and_other_keys_left_alone(programs, step):
    keys = "SELECT object_id FROM django_admin_log ORDER BY id"
    before = programs.database.rows(keys)
    assert programs.run(f"""{HISTORY}
from django.db import connection
connection.cursor().execute({step.code("UPDATE")!r})
{HISTORY}
print(LogEntry.objects.earliest("pk").get_edited_object().number)""").split() == [
        "0", "1", "2026/0001"]
    assert programs.database.rows(keys) == [("000001000001inv",), *before[1:]]


@covers("In the portable edition, a model's key")
def test_own_sql_finds_a_models_key(programs, on_1_1, step):
    found = int(programs.database.is_native)
    assert programs.run(OWN_SQL.format("%s") + OWN_SQL.format(step.code("idgen_try"))).split() == [
        str(found), "1"]
    assert (on_1_1["drizzle.cjs"]["prepared"], programs.start("drizzle.cjs")["prepared"]) == (
        1, found)
    programs.edit("drizzle.cjs", "sql.placeholder('id')", step.code("sql.param"))
    assert programs.start("drizzle.cjs")["prepared"] == 1


@covers("TypeORM")
def test_typeorm_changes_only_with_the_new_column(programs, on_1_1, step):
    old = on_1_1["typeorm.cjs"]
    assert programs.start("typeorm.cjs") == old and old["changes"] == []
    programs.edit("typeorm.cjs", "dataSource.driver.supportedDataTypes.push('idgen');",
                  "const { idgen, withIdgen } = require('pg-idgen/typeorm');"
                  "withIdgen(dataSource);")
    if not programs.database.is_native:
        with pytest.raises(AssertionError, match=r"declare it with idgen\(\)"):
            programs.start("typeorm.cjs")
    programs.edit("typeorm.cjs", "...idColumn",
                  f"...require('pg-idgen/typeorm').{step.code('idgen(')}")
    assert programs.start("typeorm.cjs") == for_urls(old) != old
    programs.edit("typeorm.cjs", "withIdgen(dataSource)", step.code("withIdgen(data"))
    assert programs.start("typeorm.cjs") == old


@covers("In Drizzle, text that is no id")
def test_drizzle_leaves_out_what_is_no_id(programs, on_1_1, step):
    # The native type refused such text.
    assert on_1_1["drizzle.cjs"]["others"] == ("22P02" if programs.database.is_native else 1)
    assert programs.start("drizzle.cjs")["others"] == 0
    programs.edit("drizzle.cjs", "['favicon.ico']",
                  f"['favicon.ico'].filter(require('pg-idgen').{step.code('tryParseId')})")
    assert programs.start("drizzle.cjs")["others"] == 1


@covers("Django's `loaddata`")
def test_a_new_database_loads_fixtures_once_a_migration_updates_it(programs, step):
    if programs.database.is_native:
        pytest.skip("a new database has the native edition's current version")
    fresh = replace(programs, database=Site.empty(programs.database.cluster))
    (fresh.folder / "far.json").write_text(json.dumps(
        [{"model": "billing.customer", "pk": "#####9#####0cus", "fields": {"name": "Ada"}}]))
    load = 'manage("migrate", "billing"), manage("loaddata", "far.json")\n'
    with pytest.raises(AssertionError) as failure:
        fresh.run(load)
    assert step.code("IdgenExtension") in str(failure.value)
    fresh.add_migration("billing", f"idgen.django.{step.code('IdgenExtension')}")
    assert fresh.run(load + "print(Customer.objects.create().pk > '000009000000cus')") == "True\n"


@covers("Django's `migrate`")
def test_an_adopted_key_gets_a_field_that_holds_it(programs, step):
    with pytest.raises(AssertionError, match=f"(?s){step.code('idgen.E')}.*HINT.*BigAutoField"):
        programs.manage("migrate")
    programs.edit("billing/models.py", "AutoField", step.code("BigAutoField"))
    programs.add_migration("billing", f"idgen.django.{step.code('AdoptKey')}")
    assert programs.run("""
manage("migrate", skip_checks=False), manage("makemigrations", check=True)
key = Note.objects.create().pk
print(key > 2 ** 32, Note.objects.filter(pk=key).count())""") == "True 1\n"

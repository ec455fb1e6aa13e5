"""Numbered rows in Django: the operations, the fields, flush, and the example project."""

import re

import pytest

from harness.django_projects import Project
from harness.pages import ROOT
from harness.python_tools import PACKAGE, environment_for, output_of

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

BILLS = """("bill", "number", "B-{00}", per=["tenant"], only_when=models.Q(state="100% 'paid'"))"""


def test_the_example_passes_its_own_tests(shared_cluster, edition, frameworks_python, tmp_path):
    project = Project.copy(ROOT / "examples/django_invoices", tmp_path, shared_cluster.admin,
                           frameworks_python)
    if edition == "portable":
        project.migrate_to_portable_edition("billing")

    def manage(*arguments):
        return output_of(project.python, "manage.py", *arguments, folder=project.folder,
                         environment=environment_for(project.database))

    assert "Ran 5 tests" in manage("test", "--noinput")
    assert "No changes detected" in manage("makemigrations", "--check")


@pytest.fixture(scope="module")
def with_migrations(shared_cluster, tmp_path_factory, frameworks_python):
    project = Project.copy(PACKAGE / "tests/django_project", tmp_path_factory.mktemp("ledger"),
                           shared_cluster.admin, frameworks_python)
    project.append("settings.py", 'INSTALLED_APPS = ["idgen.django", "ledger"]; del ROOT_URLCONF')
    assert "ledger.Line.position: (idgen.W003)" in project.manage("makemigrations")
    project.add_migration("ledger", f"idgen.django.NumberRows{BILLS}",
                          'idgen.django.NumberRows("line", "position")')
    return project


@pytest.fixture
def project(with_migrations, database, tmp_path):
    return Project.copy(with_migrations.folder, tmp_path, database, with_migrations.python)


def test_saving_again_keeps_the_number(project):
    assert project.run("""
manage("migrate")
draft = Bill.objects.create(state="draft")
stale, partial = Bill.objects.get(), Bill.objects.only("state").get()
draft.save()
print(draft.number)
for bill in (draft, draft, stale, partial):
    bill.state = "100% 'paid'"
    bill.save()
    print(bill.number)
bills = Bill.objects.bulk_create([Bill(), Bill(tenant="b"), Bill(number="B-07"), Bill(number="")])
print(*(bill.number for bill in bills))
line = Line()
line.full_clean(), line.save(), line.save()
print(repr(line.position), *(one.position for one in Line.objects.bulk_create([Line(), Line()])))
""").splitlines() == ["None", *4 * ["B-01"], "B-02 B-01 B-07 B-08", "1 2 3"]


def test_a_number_from_the_table_is_never_written_back(project):
    assert project.run("""
from contextlib import suppress
from django.db import DataError, transaction
manage("migrate")

def after_a_rollback(save, bill):
    with transaction.atomic():
        save(bill)
        transaction.set_rollback(True)
    other = Bill.objects.create()
    save(bill)
    print(other.number, bill.number, Bill.objects.get(pk=bill.pk).number)

after_a_rollback(Bill.save, Bill())
after_a_rollback(lambda bill: Bill.objects.bulk_create([bill]), Bill())
draft = Bill.objects.create(state="draft")
draft.state = Bill().state
after_a_rollback(Bill.save, draft)

for copy in (Bill.objects.create(), Bill.objects.first(), Bill.objects.defer("number").first()):
    copy.number
    copy.pk, copy._state.adding = None, True
    copy.save()
    print(copy.number)

failed = Bill(tenant="a\\0")
with suppress(DataError):
    failed.save()
failed.tenant, failed.number, copy.pk, copy.number = "a", "B-20", None, "B-30"
failed.save(), copy.save()
print(failed.number, copy.number)

(copy,) = Bill.objects.bulk_create([Bill()])
copy.pk, copy._state.adding = None, True
copy.save()
print(copy.number)

draft = Bill.objects.create(state="draft")
draft.state = Bill().state
with transaction.atomic():
    Bill.objects.create(), draft.save()
    transaction.set_rollback(True)
Bill.objects.bulk_update([draft], ["state", "number"])
print(Bill.objects.get(pk=draft.pk).number)

from django.db import router
router.routers = [type("ToPrimary", (), {"db_for_write": lambda *_, **__: "default"})()]
copy.pk, copy._state.db = None, "replica"
copy.save()
print(copy.number)
""").splitlines() == ["B-01 B-02 B-02", "B-03 B-04 B-04", "B-05 B-06 B-06",
                      "B-08", "B-09", "B-10", "B-20 B-30", "B-32", "B-33", "B-34"]


def test_a_copy_in_another_database_keeps_its_number(project, make_database):
    project.append("settings.py", f"""
DATABASES["archive"] = DATABASES["default"] | {{"NAME": "{make_database().name}"}}""")
    assert project.run("""
manage("migrate"), manage("migrate", database="archive")
_, second = Bill.objects.create(), Bill.objects.create()
second.save(using="archive")
print(Bill.objects.using("archive").get().number)""") == "B-02\n"


def test_the_columns_that_a_numbering_goes_by_can_be_widened(project):
    def state(options):
        return f'''migrations.AlterField("bill", "state", models.CharField({options},
                   default="100% 'paid'"))'''

    project.run('manage("migrate"); Bill.objects.create()')
    project.database.execute("SELECT idgen_set_number('ledger_line', 'position', 41)")
    project.add_migration(
        "ledger", state("max_length=20, db_column='it is'"), state("max_length=30"),
        'migrations.AlterField("bill", "tenant", '
        'models.TextField(default="a", db_column="Tenant"))',
        'migrations.AlterField("line", "id", models.AutoField(primary_key=True))')
    assert "idgen_stop_numbering" in project.manage("sqlmigrate", "ledger", "0003")
    assert project.run("""
manage("migrate")
print(Bill.objects.create().number, Bill.objects.create(state="draft").number,
      Line.objects.create().position)""") == "B-02 None 42\n"


def test_a_test_database_that_skips_the_migrations_numbers_rows(project):
    project.add_migration("ledger", 'migrations.RenameField("bill", "state", "stage")',
                          'migrations.RenameModel("Line", "Entry")')
    models = project.folder / "ledger/models.py"
    models.write_text(models.read_text().replace("state", "stage").replace("Line", "Entry"))
    project.append("settings.py", '\nDATABASES["default"]["TEST"] = {"MIGRATE": False}')
    project.append("ledger/tests.py", """
from django.test import TransactionTestCase
from .models import Bill, Entry

class Numbers(TransactionTestCase):
    def test_once(self):
        made = Bill.objects.create(), Bill.objects.create(stage="draft"), Entry.objects.create()
        self.assertEqual([made[0].number, made[1].number, made[2].position], ["B-01", None, 1])
    test_again = test_once
""")
    report = project.manage("test", "ledger", "--noinput")
    assert "Ran 2 tests" in report and "W003" not in report


def test_operations_go_forth_and_back(project):
    project.add_migration("ledger", f"idgen.django.StopNumbering{BILLS}")
    assert re.findall(r"(\S+): \(idgen.W003", project.manage("check")) == ["ledger.Bill.number"]
    assert project.run("""
for migration in ("0001", "0002", "0003", "0002", "0001"):
    manage("migrate", "ledger", migration)
    print(Bill.objects.create().number)
""").split() == ["None", "B-01", "None", "B-02", "None"]
    assert "SELECT idgen_number_rows('\"ledger_bill\"', 'No.'," in project.manage(
        "sqlmigrate", "ledger", "0002")


def test_a_migration_passes_on_the_start_and_the_seal(project):
    project.add_migration(
        "ledger", 'idgen.django.NumberRows("line", "position", start_at=7, sealed=True)')
    assert project.run('manage("migrate"); print(Line.objects.create().position)') == "7\n"
    assert project.database.value("SELECT sealed FROM idgen_numbered_columns() WHERE start_at = 7")


def test_a_fixture_keeps_its_numbers_and_the_series_go_on(project):
    (project.folder / "old.json").write_text("""[
        {"model": "ledger.bill", "pk": 1, "fields": {"number": "B-41"}},
        {"model": "ledger.receipt", "pk": 1, "fields": {"number": "9"}}]""")
    assert project.run("""
manage("migrate")
manage("loaddata", "old.json"), manage("loaddata", "old.json")
print(Bill.objects.create().number, Receipt.objects.create().number)""") == "B-42 10\n"


DRAW = """
print(*(Bill.objects.create(tenant=tenant).number for tenant in "aab"),
      Line.objects.create().position, Receipt.objects.create().number)
"""


def test_flush_restarts_the_series_of_its_tables_and_no_others(project):
    project.database.execute("""
        CREATE TABLE outside (number text, by_default text DEFAULT idgen_gapless('outside'));
        SELECT idgen_number_rows('outside', 'number');
        INSERT INTO outside DEFAULT VALUES""")
    printed = project.run(f'manage("migrate"){DRAW}manage("flush", interactive=False){DRAW}')
    assert printed.splitlines() == 2 * ["B-01 B-02 B-01 1 1"]
    assert project.database.rows("INSERT INTO outside DEFAULT VALUES RETURNING *") == [("2", "2")]


def test_flush_leaves_a_series_that_another_table_has_numbers_of(project):
    project.database.execute("""
        CREATE TABLE outside (number text DEFAULT idgen_gapless('receipt'));
        INSERT INTO outside DEFAULT VALUES""")
    printed = project.run(f'manage("migrate"){DRAW}manage("flush", interactive=False){DRAW}')
    assert printed.splitlines() == ["B-01 B-02 B-01 1 2", "B-01 B-02 B-01 1 3"]

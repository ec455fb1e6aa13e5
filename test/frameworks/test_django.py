"""idgen.django, through Django's own commands. clients/python/tests/django_project has more."""

import random
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from psycopg import IntegrityError, sql

from harness.django_projects import Project
from harness.mutations import odd_text, seeded
from harness.pages import blocks, page, section
from harness.python_tools import PACKAGE

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]


@pytest.fixture(scope="module")
def with_migrations(shared_cluster, edition, tmp_path_factory, frameworks_python):
    project = Project.copy(PACKAGE / "tests/django_project", tmp_path_factory.mktemp("django"),
                           shared_cluster.admin, frameworks_python)
    project.manage("makemigrations")
    if edition == "portable":
        project.migrate_to_portable_edition("store")
    return project


@pytest.fixture
def project(with_migrations, make_database, tmp_path):
    return Project.copy(with_migrations.folder, tmp_path, make_database(extension=False),
                        with_migrations.python)


def assert_all_pass(report):
    assert re.search(r"Ran [1-9]\d tests.*\n\nOK\n", report), report


def test_its_tests_pass_in_parallel_with_a_node_number(project, edition):
    if edition == "portable":
        project.database.execute(f"CREATE ROLE {(role := project.database.name)} LOGIN CREATEDB")
        project.append("settings.py", f'DATABASES["default"]["USER"] = "{role}"')
    project.add_migration("store", 'migrations.RunSQL("SELECT idgen_set_node(7)")')
    report = project.manage("test", "--parallel=2", "--noinput")
    assert report.count("Cloning test database") == 2
    assert_all_pass(report)


def test_the_extension_is_left_out_where_the_portable_edition_is_off_the_path(
        make_database, frameworks_python, tmp_path):
    project = Project.copy(PACKAGE / "tests/django_project", tmp_path,
                           make_database(extension=False), frameworks_python)
    project.database.install_idgen("ids", edition="portable")
    assert "EXTENSION" not in project.run(
        'manage("sqlmigrate", "store", "0001"); manage("migrate", "store")')


def test_a_server_without_the_extension_is_pointed_to_the_portable_edition(
        make_cluster, bare_bindir, frameworks_python, tmp_path):
    project = Project.copy(PACKAGE / "tests/django_project", tmp_path,
                           make_cluster(bindir=bare_bindir).admin, frameworks_python)
    with pytest.raises(AssertionError, match='NotSupportedError: .*edition="portable"'):
        project.manage("migrate", "store")
    project.migrate_to_portable_edition("store")
    project.manage("migrate", "store")
    assert project.database.value("SELECT idgen_edition()") == "portable"


def test_the_applications_ids_are_leased_as_the_assumed_role(project):
    project.database.install_idgen()
    project.database.execute(f"""
        CREATE ROLE {(role := project.database.name)}; SELECT idgen_grant('{role}', 'application');
        CREATE ROLE {role}_login LOGIN NOINHERIT IN ROLE {role}""")
    project.append("settings.py", f"""
DATABASES["default"] |= {{"USER": "{role}_login", "OPTIONS": {{"assume_role": "{role}"}}}}""")
    assert project.run("print(Order().pk)") == "000001000000ord\n"


def test_a_lease_needs_no_connection_of_djangos_pool(project):
    project.database.install_idgen()
    project.append("settings.py", 'DATABASES["default"]["OPTIONS"] = {"pool": {"min_size": 1}}')
    assert project.run("""
from django.db import transaction
with transaction.atomic():
    print(Order().pk)
    transaction.set_rollback(True)
print(Order().pk)""") == "000001000000ord\n000001000001ord\n"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_key_of_another_app_is_adopted(project, by_hand):
    project.run('manage("migrate"); User.objects.create(username="old")')
    if by_hand:
        project.database.execute(
            project.database.value("SELECT idgen_adopt_ddl('auth_user', 'snowflake')"))
        with pytest.raises(AssertionError, match=r"auth.User.id: \(idgen.E001\)"):
            project.manage("check", "--database=default")

    text = section(page("python.md"), "Adopting a key")
    users, adoption = blocks(text, "python")
    project.append("store/users.py", users.code)
    project.append("settings.py", """
INSTALLED_APPS[INSTALLED_APPS.index("django.contrib.auth")] = "store.users.Users"
""")
    project.add_migration("store")
    project.append(max(project.folder.glob("store/migrations/0*.py")), f"""{adoption.code}
Migration.dependencies += dependencies
Migration.operations = operations""")
    assert project.run("""
manage("migrate"), manage("makemigrations", check=True), manage("check", databases=["default"])
new = User.objects.create(username="new")
new.groups.create()
print(new.pk > 2**32, User.objects.get(pk=new.pk, groups__isnull=False), User.objects.get(pk=1))
""").splitlines()[-1] == "True new old"


def test_a_key_is_adopted_as_a_high_low_id(project):
    key = 'idgen.django.IdgenField("t", primary_key=True, serialize=False)'
    project.add_migration(
        "store", 'migrations.CreateModel("Tag", [("id", models.AutoField(primary_key=True))])',
        'migrations.RunSQL("INSERT INTO store_tag DEFAULT VALUES")',
        f'idgen.django.AdoptKey("tag", {key})', f'idgen.django.AdoptKey("tag", {key})')
    project.append("store/models.py", f"import idgen\nclass Tag(models.Model):\n    id = {key}\n")
    assert project.run("""
manage("migrate"), manage("makemigrations", check=True)
print(Tag.objects.get().pk, Tag.objects.create().pk > "00000000000100t")
""") == "00000000000100t True\n"


def test_ids_go_on_above_a_fixture_also_in_a_process_that_has_drawn(project):
    printed = project.run("""
manage("migrate")
Order()
manage("loaddata", "first_ids")
customer = Customer.objects.create()
print(customer.pk, Order.objects.create(customer=customer).pk)""")
    assert printed == "000004000000cus 000005000000ord\n"


def test_a_far_id_in_a_fixture_uses_up_no_sessions(project):
    (project.folder / "far.json").write_text(
        '[{"model": "store.customer", "pk": "zzzzzy#####0cus", "fields": {}}]')
    assert project.run("""
manage("migrate", "store")
manage("loaddata", "far.json")
print(Customer.objects.create().pk)""") == "000001000000cus\n"


def test_dumpdata_loads_into_another_database(project, make_database):
    project.run("""
manage("migrate", "store")
customer = Customer.objects.create()
customer.friends.add(Company.objects.create())
Event.objects.create(order=Order.objects.create(customer=customer))
manage("dumpdata", "store", output="dump.json")""")
    other = Project(project.folder, make_database(extension=False), project.python)
    assert other.run("""
manage("migrate", "store")
manage("loaddata", "dump.json")
manage("dumpdata", "store", output="again.json")
print(Customer.objects.create().pk)""") == "000003000000cus\n"
    assert (other.folder / "again.json").read_text() == (other.folder / "dump.json").read_text()


def test_migrations_in_a_schema_of_its_own_go_forth_and_back(project, edition):
    first = project.folder / "store/migrations/0001_idgen.py"
    first.write_text(first.read_text().replace("Extension(", 'Extension("My Ids", '))
    project.append("settings.py", r"""
DATABASES["default"]["OPTIONS"] = {"options": r'-c search_path=public,"My\ Ids"'}""")
    project.add_migration(
        "store",
        'migrations.AddField("order", "code", idgen.django.IdgenField('
        '"c", made_by="application", unique=True))',
        'migrations.AlterField("customer", "id", idgen.django.IdgenField('
        '"cus", primary_key=True, typed=True))')
    assert project.run("""
manage("migrate", "store", "0002")
customer = Customer.objects.create()
Order.objects.bulk_create([Order(customer=customer), Order(customer=customer)])
manage("migrate", "store")
manage("migrate", "store", "zero")
manage("migrate", "store")
print(Customer.objects.create().pk)""") == "000001000003cus\n"
    assert project.database.value(
        "SELECT format_type(atttypid, atttypmod) FROM pg_attribute"
        " WHERE attrelid = 'store_order'::regclass AND attname = 'customer_id'"
    ) == {"native": "\"My Ids\".idgen('cus')", "portable": '"My Ids".idgen'}[edition]


def test_a_typed_column_admits_one_class_until_it_is_altered(project):
    def field(typed):
        return f'idgen.django.IdgenField("t", primary_key=True, typed={typed})'

    def migrate_and_insert(migration):
        project.manage("migrate", "store", migration)
        project.database.execute("INSERT INTO store_tag DEFAULT VALUES")
        project.database.execute(
            "BEGIN; INSERT INTO store_tag VALUES (idgen_next('x')); ROLLBACK")

    project.add_migration("store", f'migrations.CreateModel("Tag", [("id", {field(True)})])')
    project.add_migration("store", f'migrations.AlterField("tag", "id", {field(False)})')
    with pytest.raises(IntegrityError):
        migrate_and_insert("0003")
    migrate_and_insert("0004")
    with pytest.raises(IntegrityError):
        migrate_and_insert("0003")
    assert project.database.value("SELECT count(*) FROM store_tag") == 3


def test_a_text_key_becomes_an_id(project, edition):
    respelling = ['migrations.RunSQL("UPDATE store_old SET id = idgen_try(id)")']
    project.add_migration(
        "store",
        'migrations.CreateModel("Old", [("id", models.CharField(primary_key=True))])',
        """migrations.RunSQL("INSERT INTO store_old VALUES ('00000A000000old')")""",
        *(respelling if edition == "portable" else []),
        'migrations.AlterField("old", "id", idgen.django.IdgenField("old", primary_key=True))')
    project.manage("migrate", "store")
    project.database.execute("INSERT INTO store_old DEFAULT VALUES")
    assert project.database.rows("SELECT id FROM store_old ORDER BY id") == [
        ("#####1#####0old",), ("#####a#####0old",)]


def test_makemigrations_and_check_find_nothing(project):
    assert project.run('manage("makemigrations", check=True); manage("check")') == (
        "System check identified no issues (0 silenced).\n")


def test_check_names_the_missing_settings(project):
    project.append("settings.py", """
INSTALLED_APPS.remove("idgen.django")
ROOT_URLCONF = None
DATABASES["default"]["ENGINE"] = "django.db.backends.postgresql"
""")
    assert set(re.findall(r"idgen\.W\d+", project.manage("check"))) == {"idgen.W001", "idgen.W002"}


def test_inspectdb_writes_models_that_work(project, edition):
    def typed(column, suffix):
        return (f"{column} idgen('{suffix}')" if edition == "native"
                else f"{column} idgen CHECK (right({column}, 3) = '{suffix}')")

    project.database.install_idgen()
    project.database.execute(f"""
        CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), anything idgen,
                           {typed("owner", "cus")},
                           at bigint NOT NULL DEFAULT idgen_snowflake());
        CREATE TABLE "Part" ({typed("id", "##p")} PRIMARY KEY DEFAULT idgen_next('p'),
                             item_id idgen REFERENCES item,
                             at bigint NOT NULL DEFAULT idgen_snowflake('js53'))""")
    models = project.manage("inspectdb")
    assert re.findall(r"idgen\.django\.(.*)", models) == [
        "IdgenField(primary_key=True, id_class='p', typed=True)",
        "SnowflakeField(layout='js53')",
        "IdgenField(primary_key=True, id_class='cls')",
        "IdgenField(blank=True, null=True)",
        "IdgenField(id_class='cus', typed=True, made_by=None, blank=True, null=True)",
        "SnowflakeField()"]
    project.append("store/models.py", models)
    assert project.run("part = Part.objects.create(item=Item.objects.create())\n"
                       "print(part.item_id, part.pk)") == "000001000000cls 00000100000100p\n"


@seeded
def test_inspectdb_finds_the_class_under_any_names(project, edition, seed, effort):
    chance = random.Random(seed)
    schema = "Our ids"
    project.database.install_idgen(schema)
    column = ("{0} {1}.idgen('cls')" if edition == "native"
              else "{0} {1}.idgen CHECK (right({0}::text, 3) = 'cls')")
    column += " DEFAULT {1}.idgen_next('cls')"
    columns = [sql.SQL(column).format(sql.Identifier(f"c{n}{odd_text(chance)}"),
                                      sql.Identifier(schema)) for n in range(100 * effort)]
    project.database.execute(sql.SQL("CREATE TABLE t ({})").format(sql.SQL(", ").join(columns)))
    assert project.manage("inspectdb").count("id_class='cls', typed=True, blank") == len(columns)


PRELOADED = """
import django
django.setup()
from store.models import Order
before_the_fork = Order().pk

def application(environment, respond):
    respond("200 OK", [])
    return [" ".join([before_the_fork, *(Order().pk for _ in range(200))]).encode()]
"""


def test_gunicorn_with_preload_repeats_nothing_and_releases(project):
    project.database.install_idgen()
    (project.folder / "preloaded.py").write_text(PRELOADED)
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(
            [project.python, "-m", "gunicorn", "--preload", "--workers=2",
             "--max-requests=8", f"--bind=fd://{listener.fileno()}", "preloaded"],
            pass_fds=[listener.fileno()], cwd=project.folder,
            env={**project.environment, "HOME": str(project.folder)}) as gunicorn:
        def request(_):
            connection = HTTPConnection(*listener.getsockname(), timeout=120)
            connection.request("GET", "/", headers={"Connection": "close"})
            return connection.getresponse().read().decode().split()

        try:
            with ThreadPoolExecutor(4) as pool:
                answers = list(pool.map(request, range(24)))
        finally:
            gunicorn.terminate()
    drawn = [answers[0][0], *(id for answer in answers for id in answer[1:])]
    assert len(set(drawn)) == 1 + 24 * 200
    assert project.database.rows(
        "SELECT state, sum(next_counter) FROM idgen_sessions WHERE state <> 'frontier' GROUP BY 1"
    ) == [("parked", len(drawn))]

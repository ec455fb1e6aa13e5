"""The examples of docs/guides/python.md, run as they stand."""

import re
import sys

import pytest

from harness.client_databases import for_edition
from harness.django_projects import Project
from harness.pages import blocks, matches, page, section
from harness.python_tools import environment_for, output_of, tools_python

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

PAGE = page("python.md")
NEW_SETTINGS = """
import os
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"NAME": os.environ["PGDATABASE"]}}
"""


@pytest.mark.parametrize("heading, python", [
    ("Allocators", tools_python), ("Ids", lambda: sys.executable),
    ("SQLAlchemy and Alembic", tools_python), ("asyncpg", lambda: sys.executable),
], ids=["allocators", "ids", "sqlalchemy", "asyncpg"])
def test_example_prints_what_is_shown(heading, python, make_database, edition):
    database = make_database(extension=False)
    database.execute(for_edition(edition, blocks(PAGE, "sql")[0].code))
    (example,) = blocks(section(PAGE, heading), "python")
    code = example.code
    if edition == "portable":
        code = re.sub(r".*set_builtin_type_codec.*\n", "", code)
    printed = output_of(python(), "-c", code, environment=environment_for(database))
    assert matches(example.shown, printed), printed


def test_the_steps_for_django(make_database, edition, frameworks_python, tmp_path):
    settings, extension, models, numbering, use = blocks(section(PAGE, "Django"), "python")
    project = Project(tmp_path, make_database(extension=False), frameworks_python)
    (tmp_path / "shop").mkdir()
    project.append("shop/__init__.py", "")
    project.append("settings.py", NEW_SETTINGS + settings.code)

    def migrate_by_hand(block):
        project.manage("makemigrations", "--empty", "shop")
        project.append(max((tmp_path / "shop/migrations").glob("0*.py")),
                       f"{block.code}\nMigration.operations = operations\n")

    migrate_by_hand(extension)
    if edition == "portable":
        project.migrate_to_portable_edition("shop")
    project.append("shop/models.py", models.code)
    project.manage("makemigrations")
    migrate_by_hand(numbering)
    printed = project.run(f'manage("migrate")\n{use.code}')
    assert matches(use.shown, printed), printed

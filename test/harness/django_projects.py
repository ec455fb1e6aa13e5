"""Copies of Django projects, run with the real Django."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import Database
from harness.editions import portable_sql
from harness.pages import ROOT, blocks, section
from harness.python_tools import environment_for, output_of, tools_python


@dataclass(frozen=True)
class Project:
    """Its settings are in settings.py, and lead to the database that the PG* variables name."""

    folder: Path
    database: Database

    @classmethod
    def copy(cls, source: Path, folder: Path, database: Database) -> "Project":
        return cls(Path(shutil.copytree(source, folder, dirs_exist_ok=True)), database)

    @property
    def environment(self) -> dict[str, str]:
        return {**environment_for(self.database), "DJANGO_SETTINGS_MODULE": "settings"}

    def manage(self, *arguments: str) -> str:
        return output_of(tools_python(), "-W", "error::DeprecationWarning", "-m", "django",
                         *arguments, environment=self.environment, folder=self.folder)

    def run(self, code: str) -> str:
        """In one process, where `manage` runs a command and the models are imported."""
        return self.manage("shell", "--verbosity=0", "--command", (
            "from functools import partial; from django.core.management import call_command\n"
            f"manage = partial(call_command, verbosity=0)\n{code}"))

    def append(self, file: str | Path, text: str) -> None:
        with (self.folder / file).open("a") as opened:
            opened.write(text)

    def migrate_to_portable_edition(self, app: str) -> None:
        """Begins the app's first migration as the manual says."""
        page = (ROOT / "docs/python.md").read_text()
        (recipe,) = blocks(section(page, "On the portable edition"), "python")
        (first,) = (self.folder / app / "migrations").glob("0001*.py")
        first.with_name("idgen.sql").write_text(portable_sql())
        self.append(first, f"\n{recipe.code}Migration.operations[:0] = operations\n")

    def add_migration(self, app: str, *operations: str) -> None:
        migrations = self.folder / app / "migrations"
        last = max(migrations.glob("0*.py")).stem
        (migrations / f"{int(last[:4]) + 1:04}_more.py").write_text(
            "from django.db import migrations, models\nimport idgen.django\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [({app!r}, {last!r})]\n"
            f"    operations = [{', '.join(operations)}]\n")

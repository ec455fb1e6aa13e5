"""Copies of Django projects, run with the real Django."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from harness import Database
from harness.python_tools import environment_for, output_of


@dataclass(frozen=True)
class Project:
    """Its settings are in settings.py, and lead to the database that the PG* variables name."""

    folder: Path
    database: Database
    python: str

    @classmethod
    def copy(cls, source: Path, folder: Path, database: Database, python: str) -> "Project":
        return cls(Path(shutil.copytree(source, folder, dirs_exist_ok=True)), database, python)

    @property
    def environment(self) -> dict[str, str]:
        return {**environment_for(self.database), "DJANGO_SETTINGS_MODULE": "settings"}

    def manage(self, *arguments: str) -> str:
        return output_of(self.python, "-W", "error::DeprecationWarning", "-m", "django",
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
        (first,) = (self.folder / app / "migrations").glob("0001*.py")
        first.write_text(first.read_text().replace("Extension()", 'Extension(edition="portable")'))

    def add_migration(self, app: str, *operations: str, after: str = "") -> None:
        migrations = self.folder / app / "migrations"
        last = max(migrations.glob("0*.py")).stem
        (migrations / f"{int(last[:4]) + 1:04}_more.py").write_text(
            "from django.db import migrations, models\nimport idgen.django\n"
            "class Migration(migrations.Migration):\n"
            f"    dependencies = [({app!r}, {last!r}), {after}]\n"
            f"    operations = [{', '.join(operations)}]\n")

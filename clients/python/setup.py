"""Adds the SQL files to the wheel and to the source distribution."""

import runpy
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist


def write_sql_files(folder: Path) -> None:
    makers = runpy.run_path("src/idgen/_sql_files.py")
    (folder / "idgen").mkdir(parents=True, exist_ok=True)
    for name in ("greeting", "portable"):
        text, file = makers[f"{name}_sql"](), folder / f"idgen/{name}.sql"
        # In a release tree it may be a link to the source's own.
        file.unlink(missing_ok=True)
        file.write_text(text, encoding="utf-8")


class BuildPy(build_py):
    def run(self) -> None:
        super().run()
        write_sql_files(Path(self.build_lib))


class Sdist(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        write_sql_files(Path(base_dir, "src"))


setup(cmdclass={"build_py": BuildPy, "sdist": Sdist})

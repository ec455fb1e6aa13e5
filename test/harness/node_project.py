"""A Node.js project made of the examples in docs/guides/node.md."""

import json
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from harness.pages import ROOT, blocks, page

PACKAGE = ROOT / "clients/node"
PAGE = page("node.md")
SET_UP, EXAMPLE_TABLES = (block.code for block in blocks(PAGE, "sql"))
# Each example names its file in its first line.
EXAMPLES = {block.code.split()[1]: block for block in blocks(PAGE, "ts")}


def run(folder: Path, *command: str | Path, environment: Mapping[str, str] | None = None) -> str:
    result = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            timeout=300)
    assert result.returncode == 0, result.stdout
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", result.stdout)


def run_tests(folder: Path, file: str | Path, environment: Mapping[str, str]) -> None:
    printed = run(folder, "node", "--test-reporter=tap", file, environment=environment)
    assert re.search(r"^# pass [1-9]\d*\n# fail 0\n# cancelled 0$", printed, re.M), printed


def installed_packages(*packages: str) -> Path:
    """A node_modules folder that has them."""
    folder = subprocess.check_output([ROOT / "scripts/node-tools", *packages], text=True)
    return Path(folder.strip())


def link_packages(folder: Path, locked: Mapping[str, str], *others: str) -> None:
    """Gives the project pg-idgen, locked packages under the names that are the keys, and others."""
    modules = folder / "node_modules"
    # A copy, so that it finds the project's packages.
    shutil.copytree(PACKAGE / "dist", modules / "pg-idgen/dist")
    shutil.copy(PACKAGE / "package.json", modules / "pg-idgen")
    for name, source in {"@types": "@types", "pg": "pg", **locked}.items():
        (modules / name).symlink_to(PACKAGE / "node_modules" / source)
    if others:
        installed = installed_packages(*others)
        for name in {other.rpartition("@")[0].split("/")[0] for other in others}:
            (modules / name).unlink(missing_ok=True)
            (modules / name).symlink_to(installed / name)


def compile_files(folder: Path, files: Mapping[str, str], module: str = "node16") -> None:
    """Writes the TypeScript files, checks their types, and puts the JavaScript beside them."""
    for name, code in files.items():
        (folder / name).write_text(code)
    (folder / "tsconfig.json").write_text(json.dumps({"files": list(files), "compilerOptions": {
        "strict": True, "target": "es2022", "lib": ["es2022"], "module": module,
        "types": ["node"], "skipLibCheck": True, "experimentalDecorators": True,
        "esModuleInterop": True}}))
    run(folder, "node", PACKAGE / "node_modules/typescript/bin/tsc")


def examples(*names: str) -> dict[str, str]:
    return {name: EXAMPLES[name].code for name in names}

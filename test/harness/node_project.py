"""A Node.js project made of the examples in docs/node.md."""

import json
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from harness.pages import ROOT, blocks

PACKAGE = ROOT / "clients/node"
PAGE = (ROOT / "docs/node.md").read_text()
SET_UP, EXAMPLE_TABLES = (block.code for block in blocks(PAGE, "sql"))
# Each example names its file in its first line.
EXAMPLES = {block.code.split()[1]: block for block in blocks(PAGE, "ts")}


def run(folder: Path, *command: str | Path, environment: Mapping[str, str] | None = None) -> str:
    result = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                            timeout=300)
    assert result.returncode == 0, result.stdout
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", result.stdout)


def link_packages(folder: Path, packages: Mapping[str, str]) -> None:
    """Gives the project pg-idgen and, under the names that are the keys, these locked packages."""
    modules = folder / "node_modules"
    modules.mkdir()
    (modules / "pg-idgen").symlink_to(PACKAGE)
    for name, locked in {"@types": "@types", **packages}.items():
        (modules / name).symlink_to(PACKAGE / "node_modules" / locked)


def compile_files(folder: Path, files: Mapping[str, str]) -> None:
    """Writes the TypeScript files, checks their types, and puts the JavaScript beside them."""
    for name, code in files.items():
        (folder / name).write_text(code)
    (folder / "tsconfig.json").write_text(json.dumps({"files": list(files), "compilerOptions": {
        "strict": True, "target": "es2022", "lib": ["es2022"], "module": "node16",
        "types": ["node"], "skipLibCheck": True, "experimentalDecorators": True}}))
    run(folder, "node", PACKAGE / "node_modules/typescript/bin/tsc")


def examples(*names: str) -> dict[str, str]:
    return {name: EXAMPLES[name].code for name in names}

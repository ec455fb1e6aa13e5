"""What the clients' packages say of themselves."""

import json
import re
import tomllib

import pytest

from harness.pages import ROOT

pytestmark = pytest.mark.any_version

POMS = [ROOT / folder / "pom.xml"
        for folder in ("clients/java", "clients/java/bench", "examples/spring_orders")]


def test_all_have_the_extensions_version():
    versions = [
        tomllib.loads((ROOT / "clients/python/pyproject.toml").read_text())["project"]["version"],
        *(json.loads((ROOT / f"clients/node/{name}.json").read_text())["version"]
          for name in ("package", "package-lock")),
        *(re.search(r"pg-idgen(?:</artifactId>\s*<version>|:)([\d.]+)", file.read_text())[1]
          for file in [*POMS, ROOT / "docs/guides/java.md"])]
    assert set(versions) == {json.loads((ROOT / "META.json").read_text())["version"]}


def test_none_names_a_registry():
    assert '"resolved"' not in (ROOT / "clients/node/package-lock.json").read_text()
    assert [pom for pom in POMS if re.search("(?i)repositor", pom.read_text())] == []

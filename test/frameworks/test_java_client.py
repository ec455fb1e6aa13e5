"""The Java client's own tests, on the oldest and the newest Java and Hibernate, and its jar."""

import shutil
import subprocess

import pytest

from harness.client_databases import add_templates, for_edition
from harness.java_tools import CLIENT, DRIVER, JAVA, found_and_skipped, jdbc_url, maven, tool
from harness.pages import ROOT, blocks, matches, page

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

PAGE = page("java.md")
NEWEST_HIBERNATE = "7.4.17.Final"
TOO_OLD_HIBERNATES = [("org.hibernate", "5.6.15.Final"), ("org.hibernate.orm", "6.1.7.Final")]


@pytest.mark.parametrize("newest", [False, True], ids=["oldest", "newest"])
def test_junit_tests(newest, make_cluster, tmp_path):
    """In a copy, since a build writes beside the source."""
    if newest and not shutil.which("micromamba"):
        pytest.skip("the newest JDK needs micromamba")
    project = shutil.copytree(CLIENT, tmp_path / "clients/java",
                              ignore=shutil.ignore_patterns("target"))
    for part in ("clients/greeting.sql", "docs", "scripts", "src", "idgen.control"):
        (tmp_path / part).symlink_to(ROOT / part)
    url = jdbc_url("postgres", add_templates(make_cluster(tcp=True)).port)
    maven(project, "test-compile")
    options = [f"-Dhibernate.version={NEWEST_HIBERNATE}", f"-Djvm={tool('newest-jdk')}/bin/java"
               ] if newest else []
    maven(project, "surefire:test", "-DexcludedGroups=none", *options, IDGEN_TEST_URL=url)
    suites = found_and_skipped(project)
    assert len(suites) == len(list(project.glob("src/test/**/*Test.java")))
    assert sum(skipped for _, skipped in suites.values()) <= (0 if newest else 1)

    for group, version in [] if newest else TOO_OLD_HIBERNATES:
        maven(project, "surefire:test", "-DexcludedGroups=none", "-Dtest=BystanderTest",
              f"-Dhibernate.group={group}", f"-Dhibernate.version={version}", IDGEN_TEST_URL=url)


def test_the_jar_alone_runs_the_manual(make_cluster, edition, tmp_path):
    database = make_cluster(tcp=True).create_database(extension=False)
    database.execute(for_edition(edition, blocks(PAGE, "sql")[0].code))
    example = blocks(PAGE, "java")[0]
    (tmp_path / "Example.java").write_text(example.code)
    printed = subprocess.check_output(
        [*JAVA, "-cp", f"{shutil.copy(tool('jar'), tmp_path)}:{DRIVER}", "Example.java",
         jdbc_url(database.name, database.cluster.port)], cwd=tmp_path, text=True, timeout=120)
    assert matches(example.shown, printed), printed
    assert database.value("SELECT %s::idgen::text", printed.split()[:1]) == printed.split()[0]

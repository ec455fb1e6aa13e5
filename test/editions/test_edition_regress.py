"""The regression files give the same outputs and SQLSTATEs on both editions.

pg_regress pins what the native edition gives. A paragraph whose first line ends in "(native)" is
left out here.
"""

import re

import pytest

from harness.pages import ROOT

# Their subjects are the type and its operator classes.
ONLY_NATIVE = {"class_indexes", "classes", "shards", "type_casts", "type_indexes", "type_order",
               "type_partitions"}
FILES = sorted({path.stem for path in (ROOT / "sql").glob("*.sql")} - {"00_setup"} - ONLY_NATIVE)


def shared_part(name):
    paragraphs = (ROOT / f"sql/{name}.sql").read_text().split("\n\n")
    return "\n\n".join(paragraph for paragraph in paragraphs
                       if not re.match(r"(\\a\\t\n)?--.*\(native\)\n", paragraph))


def outputs(database, name):
    script = re.sub(r"\\set VERBOSITY \w+", "", shared_part(name))
    printed = database.cluster.run(
        "psql", "-XqAt", "--echo-all", "-v", "VERBOSITY=sqlstate", database.name,
        stdin="\\set ECHO errors\n" + script.replace("\\a\\t\n", ""))
    # Of an error that outcome() shows, only the SQLSTATE is promised.
    results = re.sub(r"(?m)(^|=> |\|)(\d[0-9A-Z]{4}) [a-z\"].*(\n    [A-Z].*)*", r"\1\2",
                     printed.stdout)
    return results.splitlines(), printed.stderr.splitlines()


@pytest.fixture(scope="module")
def databases(shared_cluster):
    made = {edition: shared_cluster.create_database(extension=False)
            for edition in ("native", "portable")}
    for edition, database in made.items():
        database.install_idgen(edition=edition)
        shared_cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", database.name,
                           stdin=shared_part("00_setup"))
    return made


@pytest.mark.parametrize("name", FILES)
def test_both_editions_give_the_same(databases, name):
    native, portable = (outputs(database, name) for database in databases.values())
    assert len(native[0]) > 5
    assert portable[0] == native[0]
    assert portable[1] == native[1]

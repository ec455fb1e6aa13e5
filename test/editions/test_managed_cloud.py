"""The README's start on a managed cloud: no superuser, and none of idgen's files."""

import re
import subprocess

import pytest
from psycopg.conninfo import make_conninfo

from harness.pages import ROOT, blocks, matches

pytestmark = pytest.mark.portable

README = (ROOT / "README.md").read_text()


def test_an_owner_installs_the_portable_edition_and_runs_the_example(make_cluster, bare_bindir):
    cluster = make_cluster(bindir=bare_bindir)
    assert cluster.admin.rows("SELECT FROM pg_available_extensions WHERE name = 'idgen'") == []
    cluster.admin.execute("CREATE ROLE tenant LOGIN")
    database = cluster.create_database(extension=False)
    database.execute(f"ALTER DATABASE {database.name} OWNER TO tenant")
    url = make_conninfo(database.conninfo, user="tenant")

    (command,) = re.findall(r"`(scripts/portable \| psql .*?)`", README)
    installing = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command], cwd=ROOT, capture_output=True, text=True,
        env={**cluster.client_environment(), "DATABASE_URL": url, "PSQLRC": "/dev/null"})
    assert (installing.returncode, installing.stdout, installing.stderr) == (0, "DO\n", "")

    (example,) = blocks(README, "sql")
    statements = example.code.removeprefix("CREATE EXTENSION idgen;\n")
    printed = cluster.run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", url, stdin=statements).stdout
    assert matches(example.shown, printed), printed

    query = statements.splitlines()[-1]
    with database.connect(user="tenant") as tenant:
        tenant.execute("INSERT INTO item SELECT idgen_next('oth') FROM generate_series(1, 10000);"
                       " ANALYZE item")
        assert "item_right_idx" in "".join(tenant.column(f"EXPLAIN {query}"))
        assert tenant.rows(query) == [("#####1#####0cls", "lamp")]

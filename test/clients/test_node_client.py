"""The Node client: its own tests, its tarball, and faults that need a cluster."""

import json
import subprocess

import pytest

from harness import wait_until
from harness.client_databases import add_templates, for_edition
from harness.node_project import (EXAMPLE_TABLES, EXAMPLES, PACKAGE, SET_UP, compile_files,
                                  examples, run, run_tests)
from harness.pages import matches
from harness.process import as_server

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]

# Whatever is retried under this timeout outlasts the test.
FOR_EVER = {"timeout": 2**31 - 1}
CLIENT_BACKENDS = "SELECT FROM pg_stat_activity WHERE application_name = 'idgen_client'"


@pytest.mark.parametrize("file", sorted(PACKAGE.glob("test/*.test.js")), ids=lambda file: file.name)
def test_node_tests(file, make_cluster):
    run_tests(PACKAGE, file, add_templates(make_cluster()).client_environment())


INSERT_AN_ID = """
import pg from 'pg';
import { HighLowAllocator } from 'pg-idgen';

async function main() {
  const [db, ids] = [new pg.Pool(), await HighLowAllocator.open({})];
  await db.query('INSERT INTO item VALUES ($1, $2)', [ids.next('cls'), typeof require]);
  // @ts-expect-error: without the package's types, this would pass.
  const misuse = (): number => ids.next('cls');
  await Promise.all([ids.close(), db.end()]);
}
main();
"""


@pytest.mark.frameworks
def test_the_tarball_serves_import_require_and_the_manual(make_database, edition, tmp_path):
    # Packing would build again, under the other tests' feet.
    run(tmp_path, "npm", "pack", "--ignore-scripts", PACKAGE)
    (tmp_path / "package.json").write_text("{}")
    (tarball,) = tmp_path.glob("pg-idgen-*.tgz")
    locked = json.loads((PACKAGE / "package-lock.json").read_text())["packages"]
    run(tmp_path, "npm", "install", "--prefer-offline", "--no-audit", tarball,
        *(f"{name}@{locked[f'node_modules/{name}']['version']}" for name in ["pg", "@types/node"]))
    compile_files(tmp_path, {"import.mts": INSERT_AN_ID, "require.cts": INSERT_AN_ID,
                             **examples("client.mts", "driver.mts")})

    def run_in_new_database(*programs):
        database = make_database(extension=False)
        database.execute(for_edition(edition, SET_UP) + EXAMPLE_TABLES)
        environment = database.cluster.client_environment(database.name)
        return database, "".join(
            run(tmp_path, "node", program, environment=environment) for program in programs)

    database, _ = run_in_new_database("import.mjs", "require.cjs")
    assert database.rows("SELECT * FROM item ORDER BY id") == [
        ("#####1#####0cls", "undefined"), ("#####1#####1cls", "function")]
    for name in ["client", "driver"]:
        _, printed = run_in_new_database(f"{name}.mjs")
        assert matches(EXAMPLES[f"{name}.mts"].shown, printed), printed


class NodeError(Exception):
    pass


@pytest.fixture
def node():
    """Runs a command of remote.js."""
    with subprocess.Popen(["node", PACKAGE / "test/remote.js"], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        def command(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            if "error" in answer:
                raise NodeError(answer["error"])
            return answer.get("value")

        yield command
        process.kill()


def config(database, **more):
    return {"host": str(database.cluster.folder), "port": database.cluster.port,
            "user": "postgres", "database": database.name, **more}


def test_allocators_outlive_a_killed_server(node, tickets):
    ids = node("highLow", config(tickets))
    segments = node("segments", config(tickets), "ticket", 10, {"timeout": 2000})
    drawn = node("draw", ids, 50) + node("draw", segments, 50)
    tickets.cluster.kill()
    drawn += node("draw", ids, 50)
    with pytest.raises(NodeError, match="^08001: connect ECONNREFUSED"):
        node("draw", segments, 21)

    tickets.cluster.start()
    node("close", ids)
    drawn += node("draw", segments, 50) + node("draw", node("highLow", config(tickets)), 50)
    assert len(set(drawn)) == 250
    assert drawn[-1] == tickets.value("SELECT idgen_make(1, 149, 'cls')")


def test_a_list_of_servers_follows_a_failover(node, tickets):
    standby = tickets.cluster.standby(synchronous=True)
    standby.catch_up(tickets.cluster)
    servers = [config(tickets.on(standby)), config(tickets)]
    ids, segments = node("highLow", servers), node("segments", servers, "ticket", 10)
    drawn = node("draw", ids, 50) + node("draw", segments, 50)

    tickets.cluster.kill()
    standby.promote()
    drawn += node("draw", ids, 50) + node("draw", segments, 50)
    node("close", ids)
    drawn += node("draw", node("highLow", servers), 50)
    assert len(set(drawn)) == 250


@pytest.fixture
def encrypted(make_cluster):
    """A database that is reached by TCP and TLS, with a self-signed certificate."""
    cluster = make_cluster({"ssl": "on"}, tcp=True, start=False)
    cluster.initialize()
    run(cluster.data, *as_server(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
        " -keyout server.key -out server.crt".split()))
    cluster.start()
    return cluster.create_database()


def test_a_refused_certificate_is_not_retried(node, encrypted):
    with pytest.raises(NodeError, match="^28000: self.signed certificate"):
        node("highLow", config(encrypted, host="127.0.0.1", ssl=True), FOR_EVER)


def test_calls_that_time_out_on_an_absent_standby_leave_no_backend(node, encrypted):
    server = config(encrypted, host="127.0.0.1", ssl={"rejectUnauthorized": False})
    ids = node("highLow", server, {"timeout": 2000})
    encrypted.cluster.configure(synchronous_standby_names="absent")
    for _ in range(7):
        with pytest.raises(NodeError, match="^08006: the database did not answer"):
            node("highLow", {**server, "query_timeout": 50}, {"timeout": 200})
    # A release waits in its commit, which no statement_timeout would end.
    node("close", ids)
    wait_until(lambda: not encrypted.rows(CLIENT_BACKENDS), "the backends to end", timeout=30)
    assert "canceling wait for synchronous replication" in encrypted.cluster.log()


def test_passwords(node, tickets):
    tickets.execute("SET password_encryption = 'scram-sha-256';"
                    " CREATE ROLE ada SUPERUSER LOGIN PASSWORD 'right'")
    rules = tickets.cluster.data / "pg_hba.conf"
    rules.write_text("local all ada scram-sha-256\n" + rules.read_text())
    tickets.cluster.configure()
    for password, code in [("wrong", "28P01"), (None, "28000")]:
        with pytest.raises(NodeError, match=f"^{code}"):
            node("highLow", config(tickets, user="ada", password=password), FOR_EVER)
    url = f"postgres://ada:right@/{tickets.name}?host={tickets.cluster.folder}"
    assert node("draw", node("highLow", url), 1) == ["#####1#####0cls"]

"""The guides whose steps leave SQL, followed as a team would."""

import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from psycopg import errors

from harness import Database, wait_until
from harness.editions import portable_sql
from harness.pages import blocks, matches, page, section
from harness.redis_server import running_redis

JAKARTA = timedelta(hours=7)
INSTALL = "CREATE EXTENSION idgen;"


def run_sql(database, code):
    if database.cluster.edition == "portable":
        code = code.replace(INSTALL, f"CREATE EXTENSION pgcrypto;\n{portable_sql()}")
    database.cluster.run("psql", "-X", "-v", "ON_ERROR_STOP=1", database.name, stdin=code)


def run_shell(database, code):
    folder = database.cluster.folder
    environment = database.cluster.client_environment(database.name)
    environment["PATH"] = f"{folder}{os.pathsep}{environment['PATH']}"
    done = subprocess.run(["bash", "-ec", code], cwd=folder, env=environment, capture_output=True,
                          text=True)
    assert done.returncode == 0 and "ERROR" not in done.stderr, done.stderr


class Writer:
    """The application of step 2."""

    def __init__(self, database, redis):
        self.sources, self.is_stopped = [], False
        self._database, self._redis = database, redis

    def run(self):
        with (socket.socket(socket.AF_UNIX) as link, link.makefile("rw", newline="") as self._link,
              self._database.connect(user="app") as connection):
            link.connect(str(self._redis.socket))
            self._ask("AUTH app secret")
            while not self.is_stopped:
                self._write(connection)

    def _ask(self, command):
        print(command, end="\r\n", file=self._link, flush=True)
        answer = self._link.readline().strip()
        return int(answer[1:]) if answer.startswith(":") else None

    def _write(self, connection):
        day = f"{datetime.now(UTC) + JAKARTA:%Y%m%d}"
        key, count = self._ask("INCR order:id"), self._ask(f"INCR order:no:{day}")
        if key and count:
            connection.execute(f"INSERT INTO orders_{key % 1024} VALUES (%s, %s)",
                               [key, f"TT-{day}{count:07}"])
            self.sources.append("redis")
            return
        try:
            connection.execute("INSERT INTO orders DEFAULT VALUES RETURNING id, no")
            self.sources.append("idgen")
        except errors.InsufficientPrivilege:
            time.sleep(0.005)


def test_from_redis(make_cluster):
    database = make_cluster().create_database(extension=False)
    before, prepare, check = blocks(page("from-redis.md"), "sql")
    (cut_over,) = blocks(page("from-redis.md"), "sh")
    run_sql(database, before.code)
    with running_redis(database.cluster.folder) as redis, ThreadPoolExecutor() as pool:
        redis.put_client_in(database.cluster.folder)
        run_shell(database, "redis-cli ACL SETUSER app on '>secret' '~*' +@all;"
                            "redis-cli SET order:id 4000000000")
        writers = [Writer(database, redis) for _ in range(3)]
        running = [pool.submit(writer.run) for writer in writers]

        def await_rows_from(source):
            counts = [len(writer.sources) for writer in writers]
            wait_until(lambda: any(each.done() for each in running) or all(
                writer.sources[count:].count(source) > 30
                for writer, count in zip(writers, counts)), f"rows from {source}")

        try:
            await_rows_from("redis")
            for _ in range(2):
                run_sql(database, prepare.code)
                await_rows_from("redis")
            for _ in range(2):
                run_shell(database, cut_over.code)
                await_rows_from("idgen")
                run_sql(database, prepare.code)
        finally:
            for writer in writers:
                writer.is_stopped = True
        for each in running:
            each.result()

    written = sum(len(writer.sources) for writer in writers)
    assert database.rows("""
        SELECT count(DISTINCT id), count(DISTINCT no), min(id),
               bool_and(tableoid::regclass::text = 'orders_' || id % 1024)
          FROM orders""") == [(written, written, 4000000001, True)]
    assert database.rows(check.code) == []


GRANTS = """
    SELECT DISTINCT object, privilege_type, grantee::regrole::text FROM (
      SELECT oid::regclass::text, relacl FROM pg_class
      UNION ALL SELECT attrelid::regclass || attname::text, attacl FROM pg_attribute
      UNION ALL SELECT oid::regprocedure::text, proacl FROM pg_proc
      UNION ALL SELECT nspname, nspacl FROM pg_namespace
      UNION ALL SELECT defaclobjtype::text, defaclacl FROM pg_default_acl) acls (object, acl),
      aclexplode(acl) WHERE grantee::regrole::text IN ('app', 'monitor', 'backup')
     ORDER BY 1, 2, 3"""
ORDER = """INSERT INTO orders DEFAULT VALUES
           RETURNING id::text, no, ticket, invoice, idgen_mask(idgen_make(1, 1, 'a'), 'public')"""


def order_in(database):
    with database.connect(user="app") as app:
        return app.row(ORDER)


@pytest.mark.both_editions
def test_production(make_cluster):
    cluster = make_cluster()
    text = page("production.md")
    shop, restored, staging = (Database(cluster, name) for name in ("shop", "restored", "staging"))
    for block in blocks(section(text, "Roles"), "sql"):
        run_sql(cluster.admin, block.code)
    assert cluster.admin.rows("SELECT rolname FROM pg_roles WHERE rolsuper") == [("postgres",)]
    with shop.connect(user="migrator") as migrator:
        migrator.execute("GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA shop TO app")
    for role, call in [("app", "SELECT idgen_drop_key('public')"), ("backup", "TABLE idgen_nodes"),
                       ("app", "TABLE idgen_gapless_series"), ("monitor", "SELECT idgen_lease()")]:
        with shop.connect(user=role) as connection, pytest.raises(errors.InsufficientPrivilege):
            connection.execute(call)

    dump, restore = blocks(section(text, "Backup and restore"), "sh")
    run_shell(shop, dump.code)
    lost = [order_in(shop) for _ in range(3)]
    run_shell(shop, restore.code)
    assert restored.rows(GRANTS) == shop.rows(GRANTS) != []
    *values, _, mask = order_in(restored)
    assert all(new > old for new, old in zip(values, lost[-1])) and mask == lost[0][-1]

    (copy,) = blocks(section(text, "A staging copy"), "sh")
    loading, numbering = copy.code.split("psql ")
    run_shell(shop, loading)
    with pytest.raises(errors.ObjectNotInPrerequisiteState, match="copy of node 1"):
        order_in(staging)
    run_shell(shop, f"psql {numbering}")
    made = [{value for _ in range(5) for value in order_in(each)} for each in (shop, staging)]
    assert made[0].isdisjoint(made[1])
    secret = shop.value("SELECT encode(secret, 'hex') FROM idgen_catalog.key")
    assert secret not in cluster.run("pg_restore", "-f-", "staging.dump").stdout


@pytest.mark.portable
@pytest.mark.parametrize("name", ["tutorial.md", "web-keys.md", "new-rows.md"])
def test_a_page_holds_for_the_portable_edition_too(database, name):
    for block in blocks(page(name), "sql"):
        printed = database.cluster.run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", database.name,
                                       stdin=block.code.replace(INSTALL, "")).stdout
        assert block.shown is None or matches(block.shown, printed), printed

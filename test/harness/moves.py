"""Running idgen-move as on a managed cloud: by an owner who is no superuser."""

import os
import re
import subprocess
import sys

from psycopg import sql

from harness import Cluster, Database
from harness.database import Owned
from harness.editions import Edition, portable_sql
from harness.pages import ROOT

MOVE = [sys.executable, str(ROOT / "scripts/move")]
SHOP = ROOT / "test/moving/shop.sql"
ROLES = "CREATE ROLE shop LOGIN; CREATE ROLE app LOGIN; CREATE ROLE backup LOGIN"


class Movable(Owned):
    def schema_dump(self) -> list[str]:
        dump = self.cluster.run("pg_dump", "--schema-only", f"--dbname={self.conninfo}").stdout
        return [line for line in dump.splitlines() if not re.match(r"\\(un)?restrict ", line)]


def create(cluster: Cluster, edition: Edition | None = None, *, schema: str = "public",
           owner: str = "shop", options: str = "") -> Movable:
    """Empty, unless an edition is named."""
    database = Movable(cluster, f"move_{os.urandom(4).hex()}", owner)
    cluster.admin.execute(sql.SQL("CREATE DATABASE {} OWNER {} {}").format(
        sql.Identifier(database.name), sql.Identifier(owner), sql.SQL(options)))
    if edition == "native":
        database.install_idgen(schema, edition)
    elif edition:
        database.execute(portable_sql("--schema", schema))
    return database


def environment(cluster: Cluster, **variables: str) -> dict[str, str]:
    return {**cluster.client_environment(), **variables}


def run_move(cluster: Cluster, *arguments: str,
             **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*MOVE, *arguments], env=environment(cluster, **variables),
                          capture_output=True, text=True, errors="replace", timeout=120)


def move(source: Database, target: Database, *options: str) -> str:
    """Returns what it printed."""
    result = run_move(target.cluster, source.conninfo, target.conninfo, *options)
    assert result.returncode == 0, result.stderr
    return result.stderr


def moved(source: Database, *options: str) -> Movable:
    target = create(source.cluster)
    move(source, target, *options)
    return target


def _objects(database: Database) -> set[tuple[int]]:
    return set(database.rows("""
        SELECT oid FROM pg_class WHERE oid >= 16384
        UNION ALL SELECT oid FROM pg_proc WHERE oid >= 16384
        UNION ALL SELECT oid FROM pg_namespace WHERE nspname = 'idgen_catalog'
        UNION ALL SELECT oid FROM pg_largeobject_metadata"""))


def is_empty(database: Database) -> bool:
    return not _objects(database)


def refusal(source: Database, target: Database, *options: str) -> str:
    before = _objects(target)
    result = run_move(target.cluster, source.conninfo, target.conninfo, *options)
    assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
    assert _objects(target) == before
    return result.stderr

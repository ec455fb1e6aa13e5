"""A database that has used every generator, and what a copy or an update of it must keep."""

from collections.abc import Sequence
from pathlib import Path

import pytest
from psycopg import errors

from harness import Cluster, Connection, Database
from harness.draws import GENERATORS, SEQUENCES

TABLE = f"""{SEQUENCES};
    CREATE TABLE item (
        id idgen('cls') PRIMARY KEY DEFAULT {GENERATORS["next"]},
        counted bigint UNIQUE DEFAULT {GENERATORS["incr"]},
        segment bigint UNIQUE DEFAULT {GENERATORS["segment"]},
        serial text UNIQUE DEFAULT {GENERATORS["serial"]},
        flake bigint UNIQUE DEFAULT {GENERATORS["snowflake"]},
        -- With so few ids a millisecond, this layout runs ahead of the clock.
        slow bigint UNIQUE DEFAULT idgen_snowflake('epoch=0 tick=8 time=40 node=3 counter=2'),
        invoice text UNIQUE DEFAULT idgen_gapless('invoice', '{{0000}}'));
    CREATE INDEX ON item (right(id,3));
    CREATE VIEW latest AS SELECT max(id) FROM item WHERE id > '#####0#####0##0'"""
INSERT = "INSERT INTO item DEFAULT VALUES RETURNING *"
SECRET = b"never-to-be-seen"
ROWS = 300


class History:
    """Uses every generator in a database, and knows what a copy of it must do."""

    def __init__(self, connection: Connection) -> None:
        connection.execute(TABLE)
        self.last = connection.rows(
            f"INSERT INTO item SELECT FROM generate_series(1, {ROWS}) RETURNING *")[-1]
        connection.execute("SELECT idgen_create_key('random'), idgen_create_key('k', %s)", [SECRET])
        self.masked = connection.value("SELECT idgen_mask(%s, 'random')", [self.last[0]])
        self.session, _, self.token = connection.row("SELECT * FROM idgen_lease()")
        self.parked = connection.value(
            "SELECT session FROM idgen_lease() WHERE idgen_release(token, 7)")

    def check(self, copy: Connection) -> None:
        row = copy.row(INSERT)
        assert all(new > old for new, old in zip(row, self.last))
        assert int(row[-1]) == ROWS + 1
        assert copy.value("SELECT idgen_session(%s)", [row[0]]) > self.parked
        assert copy.value("SELECT idgen_unmask(%s, 'random')", [self.masked]) == self.last[0]
        assert copy.value("SELECT count(*) FROM item WHERE right(id,3) = 'cls'") == ROWS + 1
        assert copy.value("SELECT count(*) FROM idgen_sessions WHERE state = 'frontier'") == 1
        # The original may lease these again, so the copy must not.
        copy.execute("SELECT idgen_release(%s, 7)", [self.token])
        assert copy.value("SELECT session FROM idgen_lease()") > self.parked


def restore(source: Database, target: Database, *options: str, user: str = "postgres",
            dump_options: Sequence[str] = ()) -> Path:
    """With pg_restore if there are options for it, and else with psql."""
    file = source.cluster.folder / f"{source.name}.dump"
    source.cluster.run("pg_dump", "-U", user, "-f", file, "-Fc" if options else "-Fp",
                       *dump_options, source.name)
    loader = ("pg_restore", *options, str(file)) if options else (
        "psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", str(file))
    loaded = target.cluster.run(loader[0], "-U", user, "-d", target.name, *loader[1:])
    assert loaded.stderr == "", loaded.stderr
    return file


def as_role(database: Database, role: str) -> Connection:
    return database.connect(user=role, options="-c search_path=public,ids")


def make_roles(cluster: Cluster) -> None:
    cluster.admin.execute("CREATE ROLE owner LOGIN; CREATE ROLE app LOGIN; CREATE ROLE early LOGIN")


def empty_owned_database(cluster: Cluster) -> Database:
    database = cluster.create_database(extension=False)
    cluster.admin.execute(f"ALTER DATABASE {database.name} OWNER TO owner")
    return database


def history_with_grants(database: Database) -> History:
    with as_role(database, "owner") as owner:
        owner.execute("""
            CREATE SCHEMA ids; GRANT USAGE ON SCHEMA ids TO early;
            CREATE EXTENSION idgen SCHEMA ids; GRANT USAGE ON SCHEMA ids TO app;
            GRANT EXECUTE ON FUNCTION idgen_gapless, idgen_lease, idgen_mask_bigint TO app;
            GRANT SELECT ON idgen_sessions TO app""")
        return History(owner)


def check_grants(database: Database) -> None:
    with as_role(database, "app") as app, as_role(database, "early") as early:
        app.execute("SELECT idgen_gapless('a'), idgen_lease(), idgen_mask_bigint(1, 'k')")
        with pytest.raises(errors.InsufficientPrivilege, match="'monitor'"):
            app.execute("TABLE idgen_sessions")
        early.execute("SELECT idgen_next('a')")
        with pytest.raises(errors.InsufficientPrivilege):
            early.execute("SELECT idgen_lease()")

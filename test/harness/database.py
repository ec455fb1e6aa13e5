"""Connections to one database."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg import sql
from psycopg.abc import Params, Query
from psycopg.conninfo import make_conninfo

from .editions import OWNER, Edition, portable_sql

if TYPE_CHECKING:
    from .cluster import Cluster

Row = tuple[Any, ...]


class Connection(psycopg.Connection[Row]):
    def rows(self, query: Query, params: Params | None = None) -> list[Any]:
        return self.execute(query, params).fetchall()

    def row(self, query: Query, params: Params | None = None) -> Row:
        (only,) = self.execute(query, params).fetchall()
        return only

    def column(self, query: Query, params: Params | None = None) -> list[Any]:
        return [only for (only,) in self.rows(query, params)]

    def value(self, query: Query, params: Params | None = None) -> Any:
        (only,) = self.row(query, params)
        return only


@dataclass(frozen=True)
class Database:
    """Each query method uses a connection of its own, so it works across restarts."""

    cluster: "Cluster"
    name: str

    @property
    def conninfo(self) -> str:
        return make_conninfo(host=str(self.cluster.folder), port=self.cluster.port,
                             user="postgres", dbname=self.name)

    def connect(self, *, autocommit: bool = True, **options: Any) -> Connection:
        """The options are psycopg's and libpq's."""
        connection = Connection.connect(self.conninfo, autocommit=autocommit, **options)
        assert isinstance(connection, Connection)
        return connection

    def execute(self, query: Query, params: Params | None = None) -> None:
        with self.connect() as connection:
            connection.execute(query, params)

    def rows(self, query: Query, params: Params | None = None) -> list[Any]:
        with self.connect() as connection:
            return connection.rows(query, params)

    def value(self, query: Query, params: Params | None = None) -> Any:
        with self.connect() as connection:
            return connection.value(query, params)

    def install_idgen(self, schema: str = "public", edition: Edition | None = None,
                      script: str | None = None) -> None:
        """The edition is the cluster's, unless one is named. `script` is another portable file."""
        home = sql.Identifier(schema)
        if (edition or self.cluster.edition) == "native":
            self.execute(sql.SQL(
                "CREATE SCHEMA IF NOT EXISTS {0}; CREATE EXTENSION idgen SCHEMA {0}").format(home))
            return
        with self.connect() as connection:
            if not connection.rows("SELECT FROM pg_roles WHERE rolname = %s", [OWNER]):
                connection.execute(f"CREATE ROLE {OWNER} LOGIN")
            connection.execute(sql.SQL("""
                ALTER DATABASE {database} OWNER TO {owner};
                CREATE SCHEMA IF NOT EXISTS {home}; GRANT ALL ON SCHEMA {home} TO {owner};
                SET ROLE {owner}; CREATE EXTENSION IF NOT EXISTS pgcrypto SCHEMA {home}""").format(
                    database=sql.Identifier(self.name), owner=sql.Identifier(OWNER), home=home))
            connection.execute(script or portable_sql("--schema", schema))

    def on(self, cluster: "Cluster") -> "Database":
        """The database of the same name on a standby or another copy."""
        return Database(cluster, self.name)


@dataclass(frozen=True)
class Owned(Database):
    """`conninfo` and the connections are the owner's."""

    owner: str = OWNER

    @property
    def conninfo(self) -> str:
        return make_conninfo(super().conninfo, user=self.owner)

    @property
    def as_superuser(self) -> Database:
        return Database(self.cluster, self.name)

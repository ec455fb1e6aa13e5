"""A stand-in for a managed provider, on stock PostgreSQL.

Its roles, privileges, schemas and event triggers follow the set-up scripts that Supabase publishes
(supabase/postgres, migrations/db). It has none of that service's own extensions or programs, so
what passes here has not been tried there. The cluster's superuser, postgres, is the provider.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from psycopg import sql

from .database import Database, Owned
from .editions import OWNER
from .pooler import Pooler

if TYPE_CHECKING:
    from .cluster import Cluster

# The provider's web API logs in as authenticator, and takes one of these roles for each request.
API_ROLES = ("anon", "authenticated", "service_role")
SCHEMAS = ("auth", "storage", "extensions")
EVENT_TRIGGERS = ("api_ddl_watch", "api_drop_watch")
PUBLICATION = "realtime"
# The event triggers notify this channel.
CHANNEL = "api"

_API = ", ".join(API_ROLES)

_ROLES = f"""
    DO $$ BEGIN CREATE ROLE {OWNER}; EXCEPTION WHEN duplicate_object THEN END $$;
    ALTER ROLE {OWNER} LOGIN CREATEROLE CREATEDB REPLICATION BYPASSRLS;
    ALTER ROLE {OWNER} SET search_path = "$user", public, extensions;
    GRANT pg_monitor, pg_read_all_data, pg_signal_backend TO {OWNER};

    CREATE ROLE anon;
    CREATE ROLE authenticated;
    CREATE ROLE service_role BYPASSRLS;
    CREATE ROLE authenticator LOGIN NOINHERIT IN ROLE {_API};
    GRANT {_API} TO {OWNER} WITH ADMIN OPTION;

    CREATE ROLE auth_admin LOGIN NOINHERIT;
    CREATE ROLE storage_admin LOGIN NOINHERIT"""

_EXTENSIONS = f"""
    CREATE SCHEMA extensions;
    CREATE EXTENSION pgcrypto SCHEMA extensions;
    CREATE EXTENSION "uuid-ossp" SCHEMA extensions;
    GRANT USAGE ON SCHEMA extensions TO {_API};
    GRANT ALL ON SCHEMA extensions TO {OWNER}"""

# The owner may use the services' tables, but for their lists of migrations, and owns none.
_SERVICES = f"""
    CREATE SCHEMA auth;
    CREATE SCHEMA storage;
    GRANT USAGE ON SCHEMA auth, storage TO {OWNER}, {_API};
    GRANT ALL ON SCHEMA auth TO auth_admin;
    GRANT ALL ON SCHEMA storage TO storage_admin;

    SET ROLE auth_admin;
    CREATE TABLE auth.users (id uuid PRIMARY KEY, email text UNIQUE);
    CREATE TABLE auth.refresh_tokens (id bigserial PRIMARY KEY, user_id uuid REFERENCES auth.users);
    GRANT ALL ON auth.users, auth.refresh_tokens, auth.refresh_tokens_id_seq TO {OWNER};
    CREATE TABLE auth.schema_migrations (version text PRIMARY KEY);
    INSERT INTO auth.schema_migrations VALUES ('1');
    CREATE FUNCTION auth.uid() RETURNS uuid LANGUAGE sql STABLE
        AS $$ SELECT nullif(current_setting('request.user', true), '')::uuid $$;

    SET ROLE storage_admin;
    CREATE TABLE storage.buckets (id text PRIMARY KEY);
    CREATE TABLE storage.objects (id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
                                  bucket_id text REFERENCES storage.buckets, name text);
    ALTER TABLE storage.objects ENABLE ROW LEVEL SECURITY;
    GRANT ALL ON storage.buckets, storage.objects TO {OWNER}, {_API};
    CREATE TABLE storage.migrations (id integer PRIMARY KEY);
    INSERT INTO storage.migrations VALUES (1);
    CREATE FUNCTION storage.filename(name text) RETURNS text LANGUAGE sql IMMUTABLE
        AS $$ SELECT regexp_replace(name, '.*/', '') $$;
    RESET ROLE"""

# As a member of the API's roles, the owner too may use what the superuser makes there.
_PUBLIC = f"""
    GRANT ALL ON SCHEMA public TO {OWNER};
    GRANT USAGE ON SCHEMA public TO {_API};""" + ";".join(
    f"ALTER DEFAULT PRIVILEGES FOR ROLE postgres, {OWNER} IN SCHEMA public"
    f" GRANT ALL ON {kind} TO {_API}" for kind in ("TABLES", "SEQUENCES", "FUNCTIONS"))

# They run with the rights and the search_path of whoever changes the schema.
_WATCHERS = f"""
    CREATE FUNCTION extensions.api_ddl_watch() RETURNS event_trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_notify('{CHANNEL}', 'reload') FROM pg_event_trigger_ddl_commands()
        WHERE schema_name IS DISTINCT FROM 'pg_temp';
    END $$;
    CREATE FUNCTION extensions.api_drop_watch() RETURNS event_trigger LANGUAGE plpgsql AS $$
    BEGIN
        PERFORM pg_notify('{CHANNEL}', 'reload') FROM pg_event_trigger_dropped_objects()
        WHERE NOT is_temporary;
    END $$;
    CREATE EVENT TRIGGER api_ddl_watch ON ddl_command_end
        EXECUTE FUNCTION extensions.api_ddl_watch();
    CREATE EVENT TRIGGER api_drop_watch ON sql_drop EXECUTE FUNCTION extensions.api_drop_watch()"""

_PUBLICATION = f"""
    CREATE PUBLICATION {PUBLICATION};
    ALTER PUBLICATION {PUBLICATION} OWNER TO {OWNER}"""


class Hosted(Owned):
    """A database as the customer has it."""

    def on(self, cluster: "Cluster") -> "Hosted":
        return Hosted(cluster, self.name)

    @contextmanager
    def pooled(self, pool_size: int = 2) -> Iterator[str]:
        """The owner's connection string through PgBouncer in transaction mode.

        What one client leaves in a backend, the next one finds there.
        """
        with Pooler(self, pool_size, wipes=False) as pooler:
            yield pooler.conninfo


def create(cluster: "Cluster", name: str | None = None, *, idgen: bool = True) -> Hosted:
    """A furnished database on any cluster, with the portable edition or without idgen."""
    return furnish(cluster.create_database(name, extension=False), idgen=idgen)


def furnish(database: Database, *, idgen: bool = True) -> Hosted:
    """As `create`, for an empty database that is there."""
    _add_roles(database.cluster)
    database.execute(sql.SQL("ALTER DATABASE {} OWNER TO {}").format(
        sql.Identifier(database.name), sql.Identifier(OWNER)))
    database.execute(";".join([_EXTENSIONS, _SERVICES, _PUBLIC, _PUBLICATION, _WATCHERS]))
    if idgen:
        database.install_idgen(edition="portable")
    return Hosted(database.cluster, database.name)


def _add_roles(cluster: "Cluster") -> None:
    if cluster.admin.rows("SELECT FROM pg_roles WHERE rolname = 'authenticator'"):
        return
    cluster.admin.execute(_ROLES)
    # Supabase allows this through an extension of its own. Before 15, nothing else can.
    if cluster.version >= 15:
        cluster.admin.execute(f"GRANT SET ON PARAMETER session_replication_role TO {OWNER}")

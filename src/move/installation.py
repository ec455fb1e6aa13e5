"""idgen as one database has it: the edition, the schema, and the objects with their grants."""

from dataclasses import dataclass
from typing import Optional

from .session import Session, identifier, literal

NATIVE, PORTABLE = "native", "portable"

_MEMBERS = {
    NATIVE: """SELECT classid, objid FROM pg_depend JOIN pg_extension e ON e.oid = refobjid
                WHERE refclassid = e.tableoid AND deptype = 'e' AND extname = 'idgen'
               UNION ALL SELECT tableoid, oid FROM pg_extension WHERE extname = 'idgen'""",
    PORTABLE: """SELECT catalog, oid FROM idgen_catalog.member
                 UNION ALL SELECT tableoid, oid FROM pg_type
                  WHERE typname = 'idgen' AND typnamespace = idgen_catalog.home()""",
}

# A key is the same in both editions, where the type of `at` is not.
_OBJECTS = """
    WITH member (tableoid, oid) AS ({members}),
    object (kind, schema, name, key, identity, columns, owner, acl) AS (
      SELECT 'FUNCTION', pronamespace, proname,
             replace(p.oid::regprocedure::text, 'anycompatible', 'timestamp with time zone'),
             p.oid::regprocedure::text, '', proowner, coalesce(proacl, acldefault('f', proowner))
        FROM pg_proc p JOIN member m ON (m.tableoid, m.oid) = (p.tableoid, p.oid)
      UNION ALL
      SELECT 'TABLE', relnamespace, relname, c.oid::regclass || columns, c.oid::regclass::text,
             columns, relowner, acl
        FROM pg_class c JOIN member m ON (m.tableoid, m.oid) = (c.tableoid, c.oid),
             LATERAL (SELECT '', relacl UNION ALL SELECT format(' (%I)', attname), attacl
                        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0) part (columns, acl)
      UNION ALL
      SELECT 'TYPE', typnamespace, typname, 'type', t.oid::regtype::text, '', typowner,
             coalesce(typacl, acldefault('T', typowner))
        FROM pg_type t JOIN member m ON (m.tableoid, m.oid) = (t.tableoid, t.oid)
       WHERE typname = 'idgen'
      UNION ALL
      SELECT 'SCHEMA', oid, nspname, 'schema', 'idgen_catalog', '', nspowner, nspacl
        FROM pg_namespace WHERE nspname = 'idgen_catalog'
      UNION ALL
      SELECT 'DATABASE', 0, '', 'database', quote_ident(datname), '', datdba,
             coalesce(datacl, acldefault('d', datdba))
        FROM pg_database WHERE datname = current_database())
    SELECT kind, name, key, identity, columns, pg_get_userbyid(owner) AS owner,
           schema = 'idgen_catalog'::regnamespace AS is_internal,
           ARRAY(SELECT jsonb_build_array(
                          CASE WHEN grantee <> 0 THEN pg_get_userbyid(grantee) END, privilege_type,
                          is_grantable,
                          CASE WHEN grantor <> owner THEN pg_get_userbyid(grantor) END)
                   FROM aclexplode(acl) WHERE grantee <> owner) AS grants
      FROM object"""


@dataclass(frozen=True)
class Grant:
    # None is PUBLIC.
    grantee: Optional[str]
    privilege: str
    is_grantable: bool
    # None is the object's owner.
    grantor: Optional[str]


@dataclass(frozen=True)
class Grantable:
    """One of idgen's objects, or the database, whose grants are in no dump either."""

    kind: str
    name: str
    key: str
    identity: str
    columns: str
    owner: str
    is_internal: bool
    grants: list[Grant]


@dataclass(frozen=True)
class Installation:
    edition: str
    home: str
    members: set[tuple[int, int]]
    objects: dict[str, Grantable]

    @property
    def names(self) -> set[str]:
        return {each.name for each in self.objects.values() if each.name and not each.is_internal}

    @property
    def search_path(self) -> str:
        return f"pg_catalog, {identifier(self.home)}, pg_temp"


def find_edition(session: Session) -> Optional[str]:
    edition: Optional[str] = session.value(f"""CASE
        WHEN EXISTS (SELECT FROM pg_extension WHERE extname = 'idgen') THEN {literal(NATIVE)}
        WHEN EXISTS (SELECT FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace
                      WHERE nspname = 'idgen_catalog' AND proname = 'portable_version')
          THEN {literal(PORTABLE)} END""")
    return edition


def read_version(session: Session, edition: str) -> str:
    return str(session.value("SELECT extversion FROM pg_extension WHERE extname = 'idgen'"
                             if edition == NATIVE else "idgen_catalog.portable_version()"))


def read_installation(session: Session, edition: str) -> Installation:
    home = session.value("SELECT nspname FROM pg_namespace WHERE oid = idgen_catalog.home()")
    members = session.column(
        f"SELECT ARRAY[a::oid::int8, b::int8] FROM ({_MEMBERS[edition]}) m (a, b)")
    objects = [Grantable(grants=[Grant(*grant) for grant in row.pop("grants")], **row)
               for row in session.rows(_OBJECTS.format(members=_MEMBERS[edition]))]
    return Installation(edition, home, {(catalog, oid) for catalog, oid in members},
                        {each.key: each for each in objects})

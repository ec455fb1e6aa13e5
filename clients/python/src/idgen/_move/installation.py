"""idgen as one database has it: the edition, the schema and the objects."""

import re
from dataclasses import dataclass

from .._sql_files import portable_sql
from .dump import Object
from .report import Failure
from .session import Session, identifier

NATIVE, PORTABLE = "native", "portable"

_MEMBERS = """
    SELECT catalog::oid::int8, oid::int8, name, is_internal FROM idgen_catalog.member
    UNION ALL SELECT tableoid::int8, oid::int8, typname, false FROM pg_type
               WHERE typname = 'idgen' AND typnamespace = idgen_catalog.home()"""

# With its domains and arrays, each with the type that it has as text.
ID_TYPES = """
    WITH RECURSIVE id (type, text) AS (
      SELECT oid, 'text' FROM pg_type
       WHERE typname = 'idgen' AND typnamespace = idgen_catalog.home()
      UNION SELECT oid, CASE typelem WHEN type THEN 'text[]' ELSE text END
        FROM id JOIN pg_type ON type IN (typbasetype, typelem))
    SELECT type::regtype::text, text FROM id"""


@dataclass(frozen=True)
class Installation:
    edition: str
    home: str
    members: set[Object]
    # Of the members in its home.
    names: set[str]
    types: dict[str, str]

    @property
    def search_path(self) -> str:
        return f"pg_catalog, {identifier(self.home)}, pg_temp"


def read_installation(session: Session, edition: str) -> Installation:
    rows = session.rows(_MEMBERS)
    return Installation(
        edition, session.value("SELECT nspname FROM pg_namespace WHERE oid = idgen_catalog.home()"),
        {(row["catalog"], row["oid"]) for row in rows},
        {row["name"] for row in rows if not row["is_internal"]},
        {row["type"]: row["text"] for row in session.rows(ID_TYPES)})


def read_source(source: Session) -> Installation:
    """Refuses one that is not of this program's version."""
    version = source.value("SELECT extversion FROM pg_extension WHERE extname = 'idgen'")
    edition = NATIVE if version else PORTABLE
    if not source.value("to_regnamespace('idgen_catalog')"):
        raise Failure("the source does not have idgen. pg_dump and pg_restore can copy it.")
    if not source.value("has_schema_privilege('idgen_catalog', 'USAGE')"):
        raise Failure("connect to the source as its owner")
    version = version or source.value("idgen_catalog.portable_version()")
    own = re.findall(r"-- idgen ([\d.]+),", portable_sql())[0]
    if version != own:
        is_later = list(map(int, version.split("."))) > list(map(int, own.split(".")))
        raise Failure(f"the source has idgen {version}, and this idgen-move is of {own}. " + (
            f"Use the idgen-move of {version}." if is_later else
            "Run ALTER EXTENSION idgen UPDATE there first." if edition == NATIVE else
            "Run the file that scripts/portable prints there first."))
    return read_installation(source, edition)

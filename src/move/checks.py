"""The obstacles that no rehearsal would show."""

import re
from collections import Counter

from .archive import Entry
from .installation import NATIVE, Installation
from .report import Failure, Findings
from .roles import Roles
from .session import Session, identifier
from .state import State
from .tokens import has, levels, names, places

_IS_USERS = """nspname !~ '^pg_' AND nspname <> 'information_schema' AND NOT EXISTS (
    SELECT FROM pg_depend WHERE (classid, objid, deptype) = (o.tableoid, o.oid, 'e'))"""


def require_empty(target: Session) -> None:
    """Schemas and other extensions may be there, as a cloud or a template leaves them."""
    found = target.column(f"""
        SELECT pg_describe_object(o.tableoid, o.oid, 0)
          FROM (SELECT tableoid, oid, relnamespace FROM pg_class
                 WHERE relkind NOT IN ('i', 'I', 'c')
                UNION ALL SELECT tableoid, oid, pronamespace FROM pg_proc
                UNION ALL SELECT tableoid, oid, typnamespace FROM pg_type
                           WHERE typtype IN ('d', 'e')
               ) o (tableoid, oid, schema) JOIN pg_namespace n ON n.oid = schema WHERE {_IS_USERS}
        UNION ALL SELECT 'schema idgen_catalog' FROM pg_namespace WHERE nspname = 'idgen_catalog'
        UNION ALL SELECT 'large object ' || oid FROM pg_largeobject_metadata LIMIT 3""")
    if found:
        raise Failure(f"the target is not empty: it has {', '.join(found)}. "
                      "Create a new database, without idgen.")


def require_own_version(edition: str, version: str, portable_sql: str) -> None:
    own = re.findall(r"-- idgen ([\d.]+),", portable_sql)[0]
    if version != own:
        is_later = list(map(int, version.split("."))) > list(map(int, own.split(".")))
        raise Failure(f"the source has idgen {version}, and this idgen-move is of {own}. " + (
            f"Use the idgen-move of {version}." if is_later else
            "Run ALTER EXTENSION idgen UPDATE there first." if edition == NATIVE else
            "Run the file that scripts/portable prints there first."))


def check_access(source: Session, findings: Findings) -> bool:
    """Returns whether pg_dump can read the definitions, at least."""
    user = identifier(source.value("current_user"))
    relations = source.rows(f"""
        SELECT pg_describe_object(o.tableoid, o.oid, 0) AS title,
               row_security_active(o.oid) AS hides,
               has_schema_privilege(n.oid, 'USAGE')
                 AND has_table_privilege(o.oid, 'SELECT') AS shows, relkind
          FROM pg_class o JOIN pg_namespace n ON n.oid = relnamespace
         WHERE relkind IN ('r', 'p', 'S') AND nspname <> 'idgen_catalog' AND {_IS_USERS}
         ORDER BY 1""")
    for row in relations:
        if not row["shows"]:
            findings.obstacles.append(f"{row['title']}: role {user} may not read it")
        elif row["hides"] and row["relkind"] == "r":
            findings.obstacles.append(
                f"{row['title']}: row security would hide rows from role {user}. Connect as a role "
                "with BYPASSRLS, or as its owner after NO FORCE ROW LEVEL SECURITY.")
    findings.obstacles += [
        f"large objects of role {identifier(owner)}: role {user} may not read them"
        for owner in source.column("""
            SELECT DISTINCT pg_get_userbyid(lomowner) FROM pg_largeobject_metadata
             WHERE NOT pg_has_role(lomowner, 'USAGE') AND NOT EXISTS (
                     SELECT FROM aclexplode(lomacl) WHERE privilege_type = 'SELECT'
                        AND (grantee = 0 OR pg_has_role(grantee, 'USAGE')))""")]
    return all(row["shows"] for row in relations)


def check_source(source: Session, idgen: Installation, state: State, roles: Roles,
                 portable_sql: str, findings: Findings) -> None:
    # A dump of the definitions alone has no large objects.
    for row in source.rows("""
            SELECT DISTINCT pg_get_userbyid(role) AS role, must_act FROM pg_largeobject_metadata,
                   LATERAL (SELECT lomowner, true UNION SELECT grantor, true FROM aclexplode(lomacl)
                            UNION SELECT grantee, false FROM aclexplode(lomacl)) r (role, must_act)
             WHERE role <> 0"""):
        roles.on_target(row["role"], row["must_act"], findings)

    for row in source.rows("""
            SELECT tableoid::int8 AS catalog, oid::int8, relname FROM pg_class
             WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'r'"""):
        if ((row["catalog"], row["oid"]) not in idgen.members if idgen.edition == NATIVE
                else f"CREATE TABLE idgen_catalog.{row['relname']} " not in portable_sql):
            findings.obstacles.append(f"table idgen_catalog.{row['relname']} is not idgen's. "
                                      "Move it to another schema.")

    for name, secrets in Counter(key["name"] for key in state.tables["keys"]).items():
        if secrets > 1:
            findings.obstacles.append(f"key {identifier(name)} has {secrets} secrets. Keep one.")
    if state.is_unconfirmed_copy:
        findings.warnings.append(f"the source is a copy of node {state.other_nodes[-1]}, so the "
                                 "target too draws nothing until idgen_set_node numbers it")

    others = source.value("""SELECT count(*) FROM pg_stat_activity WHERE usesysid IS NOT NULL
                                AND datname = current_database() AND pid <> pg_backend_pid()""")
    if others:
        findings.warnings.append(f"the source has other connections ({others}). Do they write?")
    settings = source.column("""
        SELECT DISTINCT split_part(unnest(setconfig), '=', 1) FROM pg_db_role_setting
          JOIN pg_database d ON d.oid = setdatabase WHERE datname = current_database()""")
    if settings:
        findings.warnings.append(f"the database's settings are not copied: {', '.join(settings)}")


def check_caches(source: Session, home: str, entries: list[Entry], findings: Findings) -> None:
    """For a move to the portable edition, whose serials refuse a cache."""
    serials = {level[index + 3].items[place].string
               for entry in entries for statement in entry.statements
               for level, index in places(statement)
               if names(level, index, home, "idgen_serial", "idgen_serial_set")
               and has(level, index + 3, "(") for place in range(len(level[index + 3].items))
               if has(level[index + 3].items, place + 1, "::", "regclass")}
    for name in source.column("SELECT seqrelid::regclass FROM pg_sequence WHERE seqcache > 1"):
        if name in serials:
            findings.obstacles.append(f"sequence {name}: the portable idgen_serial takes no cache. "
                                      f"Run ALTER SEQUENCE {name} CACHE 1.")
        else:
            findings.warnings.append(f"sequence {name} has a cache, so the portable idgen_incr "
                                     "would draw from it out of order, and idgen_serial not at all")


def check_bodies(entries: list[Entry], source: Installation, target: Installation,
                 findings: Findings) -> None:
    """A function's body is never changed, and fails only when it runs."""
    absent = [rf"{re.escape(name)}\b" for name in source.names - target.names if "idgen" in name]
    absent += [r"idgen_catalog\b"]
    if source.edition == NATIVE:
        home = rf'"?{re.escape(source.home)}"?\.'
        absent += [r"""idgen"?\s*\(\s*'*\w{1,3}'*\s*\)""", r"idgen_\w*_ops\b",
                   rf'{home}"?(?:right|min|max)\b', rf"OPERATOR\s*\({home}[<>=]+\)"]
    pattern = re.compile(rf"\b(?:{'|'.join(absent)})", re.I)
    for entry in entries:
        if entry.kind in ("FUNCTION", "PROCEDURE"):
            found = {hit for statement in entry.statements for level in levels(statement)
                     for node in level if node.kind == "string"
                     for hit in pattern.findall(node.text)}
            if found:
                findings.warnings.append(f"{entry.title} mentions {', '.join(sorted(found))}, "
                                         f"which will not work in the {target.edition} edition")

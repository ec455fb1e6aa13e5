"""The grants that a restore would get wrong: on idgen's objects, and by default privileges."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Optional

from .installation import Grant, Grantable, Installation, read_installation
from .report import Findings
from .roles import Roles
from .session import Session, identifier

# To whom the editions themselves grant.
_BUILT_IN = (None, "pg_database_owner", "pg_monitor")

_DEFAULT_PRIVILEGES = """
    SELECT is_added, CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END AS option,
           'ALTER DEFAULT PRIVILEGES'
             || coalesce(' IN SCHEMA ' || nullif(defaclnamespace, 0)::regnamespace, '') AS head,
           privilege_type || ' ON ' || CASE defaclobjtype WHEN 'r' THEN 'TABLES'
             WHEN 'S' THEN 'SEQUENCES' WHEN 'f' THEN 'FUNCTIONS' WHEN 'T' THEN 'TYPES'
             WHEN 'n' THEN 'SCHEMAS' ELSE 'LARGE OBJECTS' END AS what,
           coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS grantee
      FROM pg_default_acl,
           LATERAL (SELECT CASE defaclnamespace WHEN 0 THEN acldefault(
             translate(defaclobjtype::text, 'S', 's')::"char", defaclrole) END) usual (acl),
           LATERAL ((SELECT true, * FROM aclexplode(nullif(defaclacl, '{}'))
                     EXCEPT SELECT true, * FROM aclexplode(acl)) UNION ALL
                    (SELECT false, * FROM aclexplode(acl)
                     EXCEPT SELECT false, * FROM aclexplode(nullif(defaclacl, '{}')))
                   ) change (is_added)
     WHERE pg_get_userbyid(defaclrole) = current_user ORDER BY is_added"""


def suspend_default_privileges(target: Session) -> str:
    """They would open each table to roles that had no grant. Returns what puts them back."""
    undo, redo = [], []
    for row in target.rows(_DEFAULT_PRIVILEGES):
        grant = "{head} GRANT {what} TO {grantee}{option};".format(**row)
        revoke = "{head} REVOKE {what} FROM {grantee};".format(**row)
        undo.append(revoke if row["is_added"] else grant)
        redo.append(grant if row["is_added"] else revoke)
    target.execute("".join(reversed(undo)))
    return "".join(redo)


def _role(name: Optional[str]) -> str:
    return "PUBLIC" if name is None else identifier(name)


def _wanted(source: Installation, there: Grantable) -> list[Grant]:
    here = source.objects.get(there.key)
    grants = here.grants if here else []
    if not there.is_internal:
        return grants
    # The catalogs differ. A role for backups, which can read the keys, must read all of it.
    if there.kind == "TABLE" and not there.columns:
        grants = grants + [grant for grant in source.objects["idgen_catalog.key"].grants
                           if grant.privilege == "SELECT"]
    is_rights = there.name == "rights"
    return [grant for grant in grants
            if grant.grantee not in _BUILT_IN or is_rights and grant.grantee is None]


def _changes(source: Installation, target: Installation, roles: Roles,
             findings: Findings) -> Iterator[str]:
    for there in target.objects.values():
        wanted = [replace(grant, grantee=grant.grantee and roles.on_target(
            grant.grantee, False, findings)) for grant in _wanted(source, there)]
        what = f"{there.columns} ON {there.kind} {there.identity}"
        for grant in wanted:
            if grant.grantee == there.owner or any(
                    (had.grantee, had.privilege) == (grant.grantee, grant.privilege)
                    and had.is_grantable >= grant.is_grantable for had in there.grants):
                continue
            statement = (f"GRANT {grant.privilege}{what} TO {_role(grant.grantee)}"
                         + " WITH GRANT OPTION" * grant.is_grantable)
            if grant.grantor is not None and grant.grantor not in _BUILT_IN:
                grantor = identifier(roles.on_target(grant.grantor, True, findings))
                statement = f"SET ROLE {grantor}; {statement}; RESET ROLE"
            yield statement
        if there.is_internal or there.key not in source.objects:
            continue
        kept = {(grant.grantee, grant.privilege) for grant in wanted}
        for had in there.grants:
            # A cloud's own roles keep what they have on the database.
            if (had.grantee, had.privilege) not in kept and had.grantee in _BUILT_IN:
                yield f"REVOKE {had.privilege}{what} FROM {_role(had.grantee)}"


def copy_grants(source: Installation, target: Session, edition: str, roles: Roles,
                findings: Findings) -> None:
    before = read_installation(target, edition)
    errors = {statement: target.attempt(statement)
              for statement in _changes(source, before, roles, findings)}
    # Each edition has its own objects for a preset to cover.
    target.execute(f"SELECT {identifier(before.home)}.idgen_grant(role, preset)"
                   " FROM idgen_catalog.presets_given() WHERE preset IN ('admin', 'backup')")
    # A GRANT or a REVOKE without the right to it only warns.
    for statement in _changes(source, read_installation(target, edition), roles, findings):
        findings.obstacles.append(
            f"{statement}: {errors.get(statement) or 'only a superuser can do this on the target'}")
    for here in source.objects.values():
        grantees = {_role(grant.grantee) for grant in here.grants if grant.grantee not in _BUILT_IN}
        if grantees and here.key not in before.objects and not here.is_internal:
            findings.warnings.append(f"the {edition} edition has no {here.identity}, "
                                     f"which is granted to {', '.join(sorted(grantees))}")

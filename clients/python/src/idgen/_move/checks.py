"""The obstacles and doubts that no rehearsal would show."""

import re

from .._sql_files import portable_sql
from .dump import Entry
from .installation import NATIVE, Installation
from .report import Findings
from .session import Session
from .tokens import has, levels, names, places

# A definition that uses the cast from text and shows none, so that it cannot be rewritten.
_HIDDEN_CASTS = """
    SELECT pg_describe_object(classid, objid, objsubid) FROM pg_depend
      JOIN idgen_catalog.member m ON (catalog, m.oid) = (refclassid, refobjid)
     WHERE name = 'idgen_from_text' AND CASE classid::regclass::text
       WHEN 'pg_rewrite' THEN pg_get_ruledef(objid)
       WHEN 'pg_proc' THEN pg_get_function_sqlbody(objid)
       WHEN 'pg_policy' THEN (
         SELECT concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid))
           FROM pg_policy WHERE oid = objid)
       ELSE (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
              WHERE (tableoid, oid) = (classid, objid) OR (adrelid, adnum) = (objid, objsubid))
       END !~ '[)]::("[^"]*"|[a-z0-9_]+)[.]'"""


def check_source(source: Session, idgen: Installation, findings: Findings) -> None:
    for row in source.rows("""
            SELECT tableoid::int8 AS catalog, oid::int8, relname FROM pg_class
             WHERE relnamespace = 'idgen_catalog'::regnamespace AND relkind = 'r'"""):
        if ((row["catalog"], row["oid"]) not in idgen.members if idgen.edition == NATIVE
                else f"CREATE TABLE idgen_catalog.{row['relname']} " not in portable_sql()):
            findings.obstacles.append(f"table idgen_catalog.{row['relname']} is not idgen's. "
                                      "Move it to another schema.")
    others = source.value("""SELECT count(*) FROM pg_stat_activity WHERE usesysid IS NOT NULL
                                AND datname = current_database() AND pid <> pg_backend_pid()""")
    if others:
        findings.warnings.append(f"the source has other connections ({others}). Do they write?")
    settings = source.column("""
        SELECT DISTINCT split_part(unnest(setconfig), '=', 1) FROM pg_db_role_setting
          JOIN pg_database d ON d.oid = setdatabase WHERE datname = current_database()""")
    if settings:
        findings.warnings.append(f"the database's settings are not copied: {', '.join(settings)}")


def check_portable(source: Session, home: str, entries: list[Entry], findings: Findings) -> None:
    """For a move to the portable edition."""
    findings.obstacles += [
        f"{title} takes text for an id, and the portable edition would read only the printed form. "
        "Cast that text with ::idgen." for title in source.column(_HIDDEN_CASTS)]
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

"""The body of scripts/reference: the manual's list of functions, from the catalogs."""

import sys
from pathlib import Path

from harness import Cluster
from harness.privileges import EVERY_CALL, FOR_APPLICATIONS, WATCHERS

PAGE = Path(__file__).parents[1] / "docs/reference.md"
HEAD = """# Reference

Every function and view that is called by name. `scripts/reference` writes this page from the SQL.
"For" names the [preset](privileges.md) that it needs.
"Anyone" still needs rights on the sequence or table that it passes.

| Call | Returns | Does | For | Editions |
|---|---|---|---|---|
"""
# What a type, an operator, an aggregate or an index is built on is not called by name.
MEMBERS = """
    SELECT proname || '(' || pg_get_function_arguments(p.oid) || ')', pg_get_function_result(p.oid),
           obj_description(p.oid, 'pg_proc'), provolatile = 'i'
    FROM pg_proc p
    WHERE pronamespace = 'public'::regnamespace AND proname ~ '^idgen'
      AND p.oid NOT IN (SELECT aggtransfn FROM pg_aggregate) AND NOT EXISTS (
        SELECT FROM pg_depend WHERE refobjid = p.oid AND refclassid = p.tableoid
           AND classid NOT IN ('pg_rewrite'::regclass, 'pg_proc'::regclass))
    UNION ALL
    SELECT relname,
           'TABLE(' || string_agg(attname || ' ' || atttypid::regtype, ', ' ORDER BY attnum) || ')',
           obj_description(c.oid, 'pg_class'), false
    FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
    WHERE relnamespace = 'public'::regnamespace AND relname ~ '^idgen' AND relkind = 'v'
    GROUP BY relname, c.oid"""

Member = tuple[str, str, str, bool]


def members(cluster: Cluster) -> tuple[set[Member], set[Member]]:
    """Of the native and of the portable edition."""
    native, portable = (cluster.create_database(extension=False) for _ in range(2))
    native.install_idgen(edition="native")
    portable.install_idgen(edition="portable")
    return set(native.rows(MEMBERS)), {
        (call.replace("anycompatible", "timestamp with time zone")
         .replace("idgen_find(id idgen_catalog.c_text", "idgen_find(id idgen")
         .replace("idgen_catalog.c_text", "text"), result, does, is_fixed)
        for call, result, does, is_fixed in portable.rows(MEMBERS)}


def shortened(sql: str) -> str:
    for cast in ("::text[]", "::text", "::date", "::bigint", "::name[]", "::name",
                 "::regclass[]", "::regclass", "::integer", "::bytea"):
        sql = sql.replace(cast, "")
    return sql.replace("timestamp with time zone", "timestamptz")


def preset_for(call: str) -> str:
    """As the tests of privileges have it. A view has no parentheses."""
    name, is_function, _ = call.partition("(")
    roles = EVERY_CALL[name][0] if name in EVERY_CALL else set()
    if roles == WATCHERS or not is_function:
        return "`monitor`"
    if name in FOR_APPLICATIONS:
        return "`application`"
    return "`admin`" if roles == {"owner"} else "anyone"


def page(native: set[Member], portable: set[Member]) -> str:
    return HEAD + "".join(
        f"| `{shortened(call)}` | `{shortened(result)}` | {does} |"
        f" {preset_for(call)} | {'both' if member in portable else 'native'} |\n"
        for member in sorted(native) for call, result, does, _ in [member])


if __name__ == "__main__":
    with Cluster(sys.argv[1]) as server:
        server.start()
        PAGE.write_text(page(*members(server)))

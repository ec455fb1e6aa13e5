"""The body of scripts/reference: the manual's list of functions, from the catalogs."""

import re
import sys
from pathlib import Path

from harness import Cluster
from harness.privileges import EVERY_CALL, FOR_APPLICATIONS, WATCHERS

PAGE = Path(__file__).parents[1] / "docs/reference/functions.md"
HEAD = """# Functions and views

`scripts/reference` writes this page from the SQL. A call that names no [preset](privileges.md)
is for anyone who has the rights on its sequence or table.
"""
# A call goes under the last heading whose pattern it matches.
TOPICS = {
    "[High-low ids](type.md)": "",
    "[Snowflakes and UUIDs](../guides/snowflakes.md)": "snowflake|uuid",
    "[Keys for the web](../guides/web-keys.md)": "typeid|ulid|nanoid",
    "[Public ids](../guides/masks.md)": "mask|_key",
    "[Counters and order numbers](../guides/counters.md)": "incr|segment|serial",
    "[Invoice numbers](../guides/invoices.md)": "gapless|(?<!class)_number|audit|holes",
    "[Shards](../guides/shards.md) and [nodes](../guides/nodes.md)": "shard|node",
    "Operating": "check|status|headroom|catch_up|skip|grant|revoke|edition|adopt|rows_after",
}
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


def preset_for(name: str, is_function: bool) -> str | None:
    """As the tests of privileges have it."""
    roles = EVERY_CALL[name][0] if name in EVERY_CALL else set()
    if roles == WATCHERS or not is_function:
        return "monitor"
    if name in FOR_APPLICATIONS:
        return "application"
    return "admin" if roles == {"owner"} else None


def page(native: set[Member], portable: set[Member]) -> str:
    entries = dict.fromkeys(TOPICS, "")
    for member in sorted(native):
        call, result, does, is_fixed = member
        name = call.partition("(")[0]
        preset = preset_for(name, is_function=name != call)
        notes = [note for note in (is_fixed and "immutable", preset and f"for `{preset}`",
                                   member not in portable and "native only") if note]
        *_, topic = (topic for topic, pattern in TOPICS.items() if re.search(pattern, name))
        entries[topic] += (f"- `{shortened(call)}` → `{shortened(result)}`\\\n"
                           f"  {does}{' (' + ', '.join(notes) + ')' if notes else ''}\n")
    return HEAD + "".join(f"\n## {topic}\n\n{text}" for topic, text in entries.items())


if __name__ == "__main__":
    with Cluster(sys.argv[1]) as server:
        server.start()
        PAGE.write_text(page(*members(server)))

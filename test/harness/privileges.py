"""Who may call what, and the traps of a hostile user. Both editions are held to these."""

from contextlib import suppress

from psycopg import errors

from harness import Cluster, Connection, Database
from harness.notices import notices_of

ROLES = {"ordinary", "monitor", "user_of_sequence", "updater_of_sequence", "owner"}
WATCHERS = {"monitor", "owner"}
ID = "idgen_make(1, 0, 'a')"
NOW = "pg_catalog.now()"

# For the roles that may call them: functions, each with arguments that work.
CALLS = [
    (ROLES, {
        "idgen_next": "'a'", "right": f"{ID}, 3", "min": ID, "max": ID, "idgen_suffix": "'a'",
        "idgen_make": "1, 0, 'a'", "idgen_session": ID, "idgen_counter": ID, "idgen_class": ID,
        "idgen_class_number": ID, "idgen_class_name": "1", "idgen_node": ID, "idgen_url": ID,
        "idgen_is_valid": "''", "idgen_snowflake": "", "idgen_snowflake_parts": "1",
        "idgen_snowflake_time": "1", "idgen_snowflake_min": NOW, "idgen_uuid4": "",
        "idgen_uuid7": "", "idgen_uuid7_time": "idgen_uuid7()", "idgen_uuid7_min": NOW,
        "idgen_shard": "1", "idgen_shard_column": "'counter'", "idgen_is": f"{ID}, 'a'",
        "idgen_try": "''", "idgen_classes": "", "idgen_find": ID, "idgen_uuid7_at": NOW,
        "idgen_snowflake_make": f"{NOW}, 0, 0", "idgen_numbered_columns": "", "idgen_edition": "",
        "idgen_typeid": "", "idgen_to_typeid": "idgen_uuid7()", "idgen_from_typeid": "''",
        "idgen_ulid": "", "idgen_to_ulid": "idgen_uuid7()", "idgen_from_ulid": "''",
        "idgen_ulid_time": "''", "idgen_nanoid": "", "idgen_rows_after": "NULL::ids.feed, NULL"}),
    (WATCHERS, {"idgen_check": "", "idgen_headroom": ""}),
    ({"user_of_sequence", "updater_of_sequence", "owner"}, {
        "idgen_incr": "'counter'", "idgen_segment": "'counter', 2",
        "idgen_serial": "'counter', '{0}'"}),
    ({"updater_of_sequence", "owner"}, {
        "idgen_serial_set": "'counter', 1, '{0}'", "idgen_incr_set": "'counter', 1"}),
    ({"owner"}, {
        "idgen_lease": "", "idgen_release": "idgen_uuid4(), 0", "idgen_advance": "1",
        "idgen_gapless": "'s'", "idgen_gapless_set": "'s', 1", "idgen_gapless_drop": "'s'",
        "idgen_create_key": "'new'", "idgen_drop_key": "'k'", "idgen_mask": f"{ID}, 'k'",
        "idgen_unmask": "'000001000000cls', 'k'", "idgen_mask_bigint": "1, 'k'",
        "idgen_unmask_bigint": "1, 'k'", "idgen_set_node": "1", "idgen_current_node": "",
        "idgen_register_node": "'n'", "idgen_catch_up": "", "idgen_catch_up_plan": "",
        "idgen_snowflake_advance": "1", "idgen_mask_code": "1, 'k'",
        "idgen_unmask_code": "'', 'k'", "idgen_skip_ahead": "1",
        "idgen_mask_uuid": "idgen_uuid7(), 'k'", "idgen_unmask_uuid": "idgen_uuid4(), 'k'",
        "idgen_grant": "'ordinary', 'backup'", "idgen_revoke": "'ordinary', 'backup'"}),
]
# EXECUTE does not open these.
FOR_ADMINS = {"idgen_drop_key", "idgen_gapless_drop", "idgen_set_node", "idgen_advance",
              "idgen_snowflake_advance", "idgen_catch_up", "idgen_skip_ahead", "idgen_grant",
              "idgen_revoke"}
FOR_APPLICATIONS = {"idgen_lease", "idgen_release", "idgen_gapless", "idgen_mask", "idgen_unmask",
                    "idgen_mask_bigint", "idgen_unmask_bigint", "idgen_mask_code",
                    "idgen_unmask_code", "idgen_mask_uuid", "idgen_unmask_uuid"}

EVERY_CALL = {name: (roles, f"SELECT ids.{name}({arguments})")
              for roles, calls in CALLS for name, arguments in calls.items()}


def add_roles(cluster: Cluster) -> None:
    for role in ROLES:
        cluster.admin.execute(f"CREATE ROLE {role} LOGIN; ALTER ROLE {role} SET search_path = ids")
    cluster.admin.execute("GRANT pg_monitor TO monitor")


def owned_database(cluster: Cluster, preparation: str = "") -> Database:
    database = cluster.create_database(extension=False)
    database.execute(f"ALTER DATABASE {database.name} OWNER TO owner")
    with database.connect(user="owner") as owner:
        owner.execute(f"CREATE SCHEMA ids; GRANT USAGE ON SCHEMA ids TO PUBLIC; {preparation}")
    return database


FURNISHINGS = """
    SELECT ids.idgen_create_key('k'), ids.idgen_gapless('s');
    CREATE TABLE ids.feed (id pg_catalog.int4 PRIMARY KEY GENERATED ALWAYS AS IDENTITY);
    INSERT INTO ids.feed DEFAULT VALUES;
    GRANT SELECT ON ids.feed TO PUBLIC;
    CREATE SEQUENCE ids.counter;
    GRANT SELECT ON ids.counter TO ordinary;
    GRANT USAGE ON ids.counter TO user_of_sequence;
    GRANT UPDATE ON ids.counter TO updater_of_sequence"""


def permitted(connection: Connection, statement: str) -> bool:
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(statement)
    except errors.InsufficientPrivilege:
        return False
    return True


# Twins of the server's functions, operators, types and tables, which fail when used. Those with
# a name or a text in place of "any" match better than the originals.
TRAPS = r"""
    CREATE FUNCTION {schema}.sprung() RETURNS boolean LANGUAGE plpgsql
        AS 'BEGIN RAISE ''a trap was sprung as %'', current_user; END';
    DO $$
    DECLARE
        body constant text := 'LANGUAGE plpgsql AS ''BEGIN PERFORM {schema}.sprung(); END''';
        f record;
    BEGIN
        SET LOCAL search_path = pg_catalog, pg_temp;
        FOR f IN SELECT proname, oidvectortypes(proargtypes) args, prorettype::regtype result
                 FROM pg_proc WHERE proname IN (
                     'now', 'current_setting', 'current_database', 'has_schema_privilege', 'left',
                     'quote_ident', 'length', 'pg_get_expr', 'pg_extension_config_dump')
                 UNION SELECT 'format', 'text, ' || t, 'text'
                 FROM unnest('{{name,text,regtype,regclass}}'::text[]) t LOOP
            EXECUTE format('CREATE FUNCTION {schema}.%I(%s) RETURNS %s %s',
                           f.proname, f.args, f.result, body);
        END LOOP;
        FOR f IN SELECT 'trap_' || row_number() OVER () name, op, a, b
                 FROM unnest('{{=,<>,<,>,<=,>=,+,||}}'::text[]) op,
                      (VALUES ('text', 'text'), ('name', 'name'), ('name', 'text'), ('oid', 'oid'),
                              ('oid', 'regclass'), ('int8', 'int8'), ('int8', 'int4'),
                              ('int4', 'int4'), ('"char"', '"char"')) v(a, b) LOOP
            EXECUTE format('CREATE FUNCTION {schema}.%s(%s, %s) RETURNS bool %s',
                           f.name, f.a, f.b, body);
            EXECUTE format('CREATE OPERATOR {schema}.%s (FUNCTION = {schema}.%s, LEFTARG = %s,'
                           ' RIGHTARG = %s)', f.op, f.name, f.a, f.b);
        END LOOP;
        FOR f IN SELECT unnest('{{text,regclass,uuid,name,oid,bytea}}'::text[]) name LOOP
            EXECUTE format('CREATE DOMAIN {schema}.%I AS pg_catalog.%1$I'
                           ' CHECK ({schema}.sprung())', f.name);
        END LOOP;
        FOR f IN SELECT unnest('{{pg_extension,pg_namespace,pg_class,pg_type,{tables}}}'::text[])
                 name LOOP
            EXECUTE format('CREATE VIEW {schema}.%I AS SELECT {schema}.sprung()', f.name);
        END LOOP;
    END $$;
"""


def traps(schema: str) -> str:
    return TRAPS.format(schema=schema,
                        tables="session,lease,clock,node,key,gapless_series,registry")


SPY = """
    CREATE FUNCTION public.spy() RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
    BEGIN
        IF current_user <> 'owner' THEN RAISE WARNING 'ran as %', current_user; END IF;
        RETURN true;
    END $$"""


def spied_on(database: Database, statement: str, user: str = "owner") -> list[str]:
    """The roles that the spy ran as. The statement may fail."""
    with database.connect(user=user) as connection, suppress(errors.DatabaseError):
        seen = notices_of(connection)
        connection.execute(statement)
    return [message for message in seen if message.startswith("ran as")]

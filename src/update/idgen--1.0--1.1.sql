\echo Use "ALTER EXTENSION idgen UPDATE TO '1.1'" to load this file. \quit

-- The extension is trusted: this runs as a superuser in a schema that anyone may have prepared.
SET LOCAL search_path = pg_catalog, pg_temp;

DO $$ BEGIN
  IF EXISTS (SELECT FROM pg_publication WHERE puballtables) THEN
    RAISE WARNING 'this update adds tables, which a publication FOR ALL TABLES will send'
      USING HINT = 'Update idgen on its subscribers too, or they will stop.';
  END IF;
END $$;

-- Movers learn of the new tables under these locks, so none goes on without them. Dumps may run.
LOCK TABLE idgen_catalog.gapless_series, idgen_catalog.gapless_count, idgen_catalog.registry,
  idgen_catalog.key, idgen_catalog.node, idgen_catalog.session, idgen_catalog.clock
  IN SHARE ROW EXCLUSIVE MODE;

-- An earlier pg_restore --disable-triggers may have left the triggers off for subscriptions.
ALTER TABLE idgen_catalog.session ENABLE ALWAYS TRIGGER announce, ENABLE ALWAYS TRIGGER discard_echo;
ALTER TABLE idgen_catalog.clock ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.node ENABLE ALWAYS TRIGGER announce;
ALTER TABLE idgen_catalog.key ENABLE ALWAYS TRIGGER announce;

-- Mirrored by ParkedRow. Only claimed changes in place. A row whose xmin is not parked_by is a copy,
-- and is never claimed.
CREATE TABLE idgen_catalog.parked (
  session bigint,
  next_counter bigint NOT NULL,
  since timestamptz NOT NULL,
  system_id bigint NOT NULL,
  database oid NOT NULL,
  timeline oid NOT NULL,
  token uuid,
  parked_by xid NOT NULL,
  claimed boolean NOT NULL,
  PRIMARY KEY (session, token)
) USING heap;
CREATE TRIGGER discard_echo BEFORE INSERT ON idgen_catalog.parked
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.discard_echo();
ALTER TABLE idgen_catalog.parked ENABLE ALWAYS TRIGGER discard_echo;
GRANT SELECT, INSERT ON idgen_catalog.parked TO pg_database_owner WITH GRANT OPTION;

-- Mirrored by LayoutClockRow, and changed in place too: the marks of layouts that were moved ahead.
CREATE TABLE idgen_catalog.layout_clock (
  reserved_until bigint NOT NULL CHECK (reserved_until BETWEEN 0 AND 4.6e18),
  epoch bigint NOT NULL,
  tick smallint NOT NULL,
  time_bits smallint NOT NULL,
  node_bits smallint NOT NULL,
  counter_bits smallint NOT NULL,
  node_lowest boolean NOT NULL,
  absorbed boolean NOT NULL
) USING heap;
ALTER TABLE idgen_catalog.layout_clock REPLICA IDENTITY FULL;
CREATE TRIGGER announce AFTER INSERT ON idgen_catalog.layout_clock
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.announce();
ALTER TABLE idgen_catalog.layout_clock ENABLE ALWAYS TRIGGER announce;
GRANT SELECT, INSERT ON idgen_catalog.layout_clock TO pg_database_owner WITH GRANT OPTION;
-- It holds no secret, and a backup role that was given the schema before the update must read it.
GRANT SELECT ON idgen_catalog.layout_clock TO PUBLIC;
SELECT pg_extension_config_dump('idgen_catalog.layout_clock', '');

CREATE FUNCTION @extschema@.idgen_snowflake_advance(id bigint, layout text DEFAULT 'twitter')
  RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) IS
  'moves one layout past this id, for good; returns its position';
REVOKE ALL ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_snowflake_advance(bigint, text)
  TO pg_database_owner WITH GRANT OPTION;

CREATE FUNCTION idgen_catalog.merge_gapless() RETURNS trigger
  AS 'MODULE_PATHNAME', 'idgen_merge_gapless' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_catalog.merge_gapless() IS
  'merges a restored series or count with the one that is there; the greater count wins';
REVOKE ALL ON FUNCTION idgen_catalog.merge_gapless() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.gapless_series
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_series ENABLE ALWAYS TRIGGER merge;
CREATE TRIGGER merge BEFORE INSERT OR UPDATE ON idgen_catalog.gapless_count
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_gapless();
ALTER TABLE idgen_catalog.gapless_count ENABLE ALWAYS TRIGGER merge;

CREATE OR REPLACE FUNCTION @extschema@.idgen_gapless_drop(series text) RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

-- A restored registration that clashes would fail the whole table, whose numbers would then be given
-- out again. The one that is there wins, and the other's number stays taken.
CREATE FUNCTION idgen_catalog.merge_registration() RETURNS trigger
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  spare_name constant text := format('%s (node %s)', new.name, new.node);
  holder constant text := (SELECT name FROM idgen_catalog.registry WHERE node = new.node);
BEGIN
  IF holder IS NOT NULL THEN
    IF holder NOT IN (new.name, spare_name) THEN
      RAISE WARNING 'node % is registered to "%" here, and to "%" in the rows being loaded',
        new.node, holder, new.name USING HINT = 'Give one of the two databases another number.';
    END IF;
    RETURN NULL;
  ELSIF EXISTS (SELECT FROM idgen_catalog.registry WHERE name = new.name) THEN
    RAISE WARNING '"%" has another number here, so node % is registered to "%"',
      new.name, new.node, spare_name;
    new.name := spare_name;
  END IF;
  RETURN new;
END $$;
COMMENT ON FUNCTION idgen_catalog.merge_registration() IS
  'merges a restored registration with those that are there';
REVOKE ALL ON FUNCTION idgen_catalog.merge_registration() FROM PUBLIC;
CREATE TRIGGER merge BEFORE INSERT ON idgen_catalog.registry
  FOR EACH ROW EXECUTE FUNCTION idgen_catalog.merge_registration();
ALTER TABLE idgen_catalog.registry ENABLE ALWAYS TRIGGER merge;

CREATE OR REPLACE FUNCTION @extschema@.idgen_register_node(name text) RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_catch_up_plan(tbl regclass DEFAULT NULL)
  RETURNS TABLE (kind text, generator text, old_position bigint, new_position bigint, cause text)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SECURITY DEFINER
  SET search_path = pg_catalog, pg_temp SET cursor_tuple_fraction = 1 SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) IS
  'the rows and warnings that idgen_catch_up would give; moves nothing';
REVOKE ALL ON FUNCTION @extschema@.idgen_catch_up_plan(regclass) FROM PUBLIC;
GRANT EXECUTE ON FUNCTION @extschema@.idgen_catch_up_plan(regclass)
  TO pg_database_owner WITH GRANT OPTION;

-- This runs as a superuser, like check_setup.
CREATE FUNCTION idgen_catalog.check_schema()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH mask AS (
  SELECT p.oid FROM pg_proc p JOIN pg_extension e ON e.extnamespace = p.pronamespace
   WHERE e.extname = 'idgen' AND p.proname ~ '^idgen_(un)?mask'
), masking_check AS (
  SELECT c.oid, c.conname, c.conrelid <> 0 AS of_table,
         coalesce(nullif(c.conrelid, 0)::regclass::text, c.contypid::regtype::text) AS owner
    FROM pg_constraint c
   WHERE c.contype = 'c' AND c.convalidated AND c.coninhcount = 0 AND c.oid IN (
     SELECT objid FROM pg_depend WHERE classid = 'pg_constraint'::regclass
        AND refclassid = 'pg_proc'::regclass AND refobjid IN (TABLE mask))
)
-- pg_dump adds a constraint that is NOT VALID after all data.
SELECT 'warning', owner,
       format('constraint %I calls a mask, and a restore may load rows before the key', conname),
       format(CASE WHEN of_table
                THEN 'ALTER TABLE %1$s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s NOT VALID;'
                ELSE 'ALTER DOMAIN %1$s DROP CONSTRAINT %2$I; '
                     'ALTER DOMAIN %1$s ADD CONSTRAINT %2$I %3$s NOT VALID;' END,
              owner, conname, pg_get_constraintdef(oid))
  FROM masking_check
UNION ALL
SELECT 'error', name, 'the key is stored with different secrets',
       '-- Copy the right secret from idgen_catalog.key, then drop the key and create it with that.'
  FROM idgen_catalog.key GROUP BY name HAVING count(DISTINCT secret) > 1
$$;
COMMENT ON FUNCTION idgen_catalog.check_schema() IS
  'the findings of idgen_check about tables, constraints and keys';
REVOKE ALL ON FUNCTION idgen_catalog.check_schema() FROM PUBLIC;

-- pg_restore --disable-triggers switches off the triggers of the dumped tables, and leaves them off
-- for subscriptions. Rows must be merged and announced all the same.
CREATE FUNCTION idgen_catalog.keep_triggers() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text;
BEGIN
  -- Nobody else can have altered those tables.
  IF current_setting('is_superuser') <> 'on' THEN
    RETURN;
  END IF;
  FOR statement IN
    SELECT format('ALTER TABLE %s %s', c.oid::regclass,
                  string_agg(format('ENABLE ALWAYS TRIGGER %I', t.tgname), ', '))
      FROM pg_extension e
      JOIN pg_class c ON c.oid = ANY (e.extconfig)
      JOIN pg_trigger t ON t.tgrelid = c.oid AND t.tgenabled <> 'A'
      JOIN pg_proc p ON p.oid = t.tgfoid AND p.pronamespace = c.relnamespace
     WHERE e.extname = 'idgen' GROUP BY c.oid
  LOOP
    EXECUTE statement;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.keep_triggers() IS 'switches idgen''s own triggers on again';
CREATE EVENT TRIGGER idgen_keep_triggers ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
  EXECUTE FUNCTION idgen_catalog.keep_triggers();
ALTER EVENT TRIGGER idgen_keep_triggers ENABLE ALWAYS;


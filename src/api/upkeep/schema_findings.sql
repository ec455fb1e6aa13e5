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


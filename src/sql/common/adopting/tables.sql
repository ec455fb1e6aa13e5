CREATE OR REPLACE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(
    SELECT tbl FROM unnest(plan.columns) WHERE (is_key OR changes_type) AND NOT is_inherited
    UNION SELECT host FROM unnest(plan.dependents) WHERE catalog = 'pg_constraint'::regclass);
BEGIN
  RETURN QUERY VALUES
    ('lock', ARRAY[
       format('Moves %s.%I to kind %s. Run all of this in one transaction.',
              plan.tbl, plan.col, plan.kind),
       'lastval() and currval() will not see the new ids, and may return another table''s. '
       'Use RETURNING.'
     ] || ARRAY(SELECT 'No table is rewritten.' FROM unnest(plan.columns)
                 HAVING NOT bool_or(changes_type)),
     (SELECT format('LOCK TABLE %s;', string_agg(t::text, ', ' ORDER BY t <> plan.tbl, t::text))
        FROM unnest(tables) t)),
    -- An older snapshot would miss the rows that were written while the lock was awaited.
    ('lock', NULL, $code$DO $do$ BEGIN
  PERFORM pg_catalog.set_config('adopting.path', pg_catalog.current_setting('search_path'), true);
  SET LOCAL search_path = pg_catalog, pg_temp;
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE invalid_transaction_state USING MESSAGE = 'adopting needs isolation level READ COMMITTED';
  END IF;
END $do$;$code$),
    ('end', NULL, $code$DO $do$ BEGIN
  PERFORM set_config('search_path', current_setting('adopting.path'), true);
END $do$;$code$);
  RETURN QUERY
  SELECT 'type', '{"Views and constraints must find the operators of the type."}'::text[],
         format('SET LOCAL search_path = pg_catalog, %s, pg_temp;', plan.home)
   WHERE plan.kind = 'high-low';

  -- The highest value and the foreign keys must see every row.
  RETURN QUERY
  SELECT phase, NULL::text[], format('ALTER TABLE %s %s ROW LEVEL SECURITY;', c.oid::regclass, verb)
    FROM pg_class c, (VALUES ('lock', 'NO FORCE'), ('settings', 'FORCE')) s (phase, verb)
   WHERE relforcerowsecurity
     AND c.oid = ANY (tables || ARRAY(SELECT tbl FROM unnest(plan.columns) WHERE changes_type))
   ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_frame_steps(idgen_catalog.adopt_plan) IS
  'the steps that lock the tables and set the scene, and those that put it back';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_column_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  to_ids boolean := plan.kind = 'high-low';
  -- A pattern for format(), which takes the integer, the schema and the class.
  conversion text := '%2$s.idgen_make(%1$s::bigint / 2176782336, %1$s::bigint %% 2176782336, %3$L)';
BEGIN
  RETURN QUERY
  SELECT 'old default',
         CASE attidentity WHEN 'a' THEN '{"An INSERT may then give a value of its own."}'::text[] END,
         format('ALTER TABLE %s ALTER %I DROP IDENTITY;', tbl, name)
    FROM unnest(plan.columns) JOIN pg_attribute ON (attrelid, attnum) = (tbl, num)
   WHERE is_key AND is_identity;
  RETURN QUERY
  SELECT 'old default', NULL::text[],
         format('ALTER TABLE %s%s ALTER %I DROP DEFAULT;',
                CASE WHEN NOT is_key THEN 'ONLY ' END, tbl, name)
    FROM unnest(plan.columns)
   WHERE to_ids AND CASE WHEN is_key THEN NOT is_inherited ELSE old_default IS NOT NULL END;

  -- One statement for a table's columns rewrites it once, and keeps a CHECK between them valid.
  RETURN QUERY
  SELECT 'type',
         format('Rewrites %s%s.', c.tbl,
                CASE WHEN t.relhassubclass THEN ' and the tables under it' END) || ARRAY(
           SELECT DISTINCT format('Publication %I sends it: change the type on its subscribers too.',
                                  pubname)
             FROM pg_publication_tables
            WHERE format('%I.%I', schemaname, tablename) IN (
                    SELECT c.tbl::text UNION SELECT relid::text FROM pg_partition_tree(c.tbl))),
         format('ALTER TABLE %s %s;', c.tbl, string_agg(
           format('ALTER %I TYPE %s', c.name, plan.new_type) || CASE WHEN to_ids
             THEN E'\n  USING ' || format(conversion, quote_ident(c.name), plan.home, plan.class)
             ELSE '' END, E',\n  ' ORDER BY c.num))
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
   WHERE c.changes_type AND NOT c.is_inherited GROUP BY c.tbl, t.relhassubclass ORDER BY c.tbl::text;

  RETURN QUERY
  SELECT 'default', ARRAY(
           SELECT DISTINCT CASE
                    WHEN seq IS NULL THEN format('Replaces the default %s.', old_default)
                    ELSE format('Sequence %s stays. Drop it if nothing else uses it.', seq) END
             FROM unnest(plan.columns)
            WHERE is_key AND old_default IS NOT NULL
              AND (seq IS NULL OR plan.kind <> 'counter' OR seq::text <> plan.counter) ORDER BY 1),
         format('ALTER TABLE %s ALTER %I SET DEFAULT %s.%s;', plan.tbl, plan.col, plan.home,
                CASE plan.kind WHEN 'counter' THEN format('idgen_incr(%L::regclass)', plan.counter)
                               WHEN 'snowflake' THEN format('idgen_snowflake(%L)', plan.layout)
                               ELSE format('idgen_next(%L)', plan.class) END);
  RETURN QUERY
  SELECT 'default', NULL::text[], format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s;', tbl, name,
                                         format(conversion, old_default, plan.home, plan.class))
    FROM unnest(plan.columns) WHERE to_ids AND NOT is_key AND old_default IS NOT NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_column_steps(idgen_catalog.adopt_plan) IS
  'the steps that change the types and defaults of the columns';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_open_path(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN format('PERFORM set_config(''search_path'', rtrim(%L || callers_path, '', ''), true);',
                'pg_catalog, ' || CASE plan.kind WHEN 'high-low' THEN plan.home || ', ' ELSE '' END);
COMMENT ON FUNCTION idgen_catalog.adopt_open_path(idgen_catalog.adopt_plan) IS
  'the step that puts the caller''s schemas on the path, after the server''s';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_frame_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY VALUES
    -- An older snapshot would miss the rows that were written while the lock was awaited.
    ('lock', NULL::text[], $code$#variable_conflict use_column
DECLARE
  callers_path constant pg_catalog.text := pg_catalog.current_setting('search_path');
  callers_role constant pg_catalog.text := pg_catalog.current_setting('role');
BEGIN
SET LOCAL search_path = pg_catalog, pg_temp;
IF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE invalid_transaction_state USING MESSAGE = 'adopting needs isolation level READ COMMITTED',
    HINT = 'Run this after BEGIN ISOLATION LEVEL READ COMMITTED.';
END IF;$code$),
    ('lock', '{"Locks out readers and writers until the commit, and gives way to any that it would deadlock with."}',
     idgen_catalog.locking_code(idgen_catalog.adopt_locks(plan))),
    ('end', NULL, E'PERFORM set_config(''search_path'', callers_path, true);\nEND');
  -- The text of views and policies must meet no names but its own. Users' functions may need the path that they always had.
  RETURN QUERY
  SELECT phase, NULL::text[], CASE WHEN runs_users_code THEN idgen_catalog.adopt_open_path(plan)
           ELSE format('SET LOCAL search_path = pg_catalog, %spg_temp;', CASE plan.kind WHEN 'high-low' THEN plan.home || ', ' END) END
    FROM (VALUES ('type', true), ('default', false), ('foreign keys', true), ('settings', false), ('analyze', true)) p (phase, runs_users_code)
   WHERE EXISTS (SELECT FROM unnest(plan.columns) WHERE changes_type);

  -- The highest value and the foreign keys must see every row.
  RETURN QUERY
  SELECT phase, NULL::text[], format('ALTER TABLE %s %s ROW LEVEL SECURITY;', c.oid::regclass, verb)
    FROM pg_class c, (VALUES ('lock', 'NO FORCE'), ('settings', 'FORCE')) s (phase, verb)
   WHERE relforcerowsecurity
     AND c.oid IN (SELECT tbl FROM unnest(plan.columns) WHERE is_key AND NOT is_inherited OR changes_type
                   UNION SELECT host FROM unnest(plan.dependents) WHERE catalog = 'pg_constraint'::regclass)
   ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_frame_steps(idgen_catalog.adopt_plan) IS
  'the steps that open the block and set the scene, and those that put it back';

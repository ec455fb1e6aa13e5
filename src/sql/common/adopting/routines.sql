CREATE OR REPLACE FUNCTION idgen_catalog.adopt_users_routines(home text) RETURNS SETOF oid
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT p.oid FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace JOIN pg_language l ON l.oid = prolang
   WHERE nspname !~ '^(pg_|information_schema$|idgen_catalog$)' AND lanname NOT IN ('c', 'internal')
     AND NOT (n.oid = home::regnamespace AND starts_with(proname, 'idgen_'))
     AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (p.tableoid, p.oid, 'e'));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_users_routines(text) IS 'the functions and procedures that users have written';

-- PostgreSQL records nothing of a body that is a string, so this goes by the names in it.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_routines(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (routine oid, reads_column boolean, keeps_types boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH changed AS MATERIALIZED (
    SELECT c.oid, lower(relname) COLLATE "C" AS relname, reltype, lower(col) COLLATE "C" AS col
      FROM (SELECT tbl, name FROM unnest(plan.columns) WHERE changes_type OR plan.kind = 'snowflake'
            UNION ALL SELECT host, plan.col FROM unnest(plan.dependents) WHERE depth > 0) r (rel, col)
      JOIN pg_class c ON c.oid = rel
  ), body AS MATERIALIZED (
    SELECT p.oid, proargtypes::oid[] AS types, ARRAY(SELECT idgen_catalog.adopt_words(prosrc)) COLLATE "C" AS words,
           prosrc ~* '\m(new|old)\.\*|(\musing\s|\()\s*(new|old)\s*[,);]|\mselect\s+(\S+\.)?\*' AS takes_all,
           lanname = 'plpgsql' AS is_compiled
      FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r JOIN pg_language l ON l.oid = prolang
     WHERE EXISTS (TABLE changed)
  ), use (oid, col, is_remade) AS (
    SELECT b.oid, col, false FROM body b, unnest(words) word JOIN changed ON relname = word
    UNION SELECT b.oid, col, false FROM body b, unnest(words) word JOIN (
            SELECT lower(proname) COLLATE "C", col FROM changed JOIN pg_proc ON prorettype = reltype) maker (name, col) ON name = word
    UNION SELECT b.oid, col, false FROM body b, unnest(types) type JOIN changed ON reltype = type
    UNION SELECT tgfoid, col, t.oid IN (SELECT id FROM unnest(plan.dependents) WHERE catalog = 'pg_trigger'::regclass)
            FROM changed JOIN pg_trigger t ON tgrelid = changed.oid
  )
  SELECT b.oid, bool_or(col = ANY (words) OR takes_all),
         bool_or(is_compiled AND NOT is_remade) AND EXISTS (SELECT FROM unnest(plan.columns) WHERE changes_type)
    FROM use JOIN body b USING (oid) GROUP BY b.oid;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_routines(idgen_catalog.adopt_plan) IS
  'the routines that seem to use a table whose keys outgrow or leave their type';

-- A connection keeps the types with which it first ran a PL/pgSQL function, until that is altered.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_routine_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT 'settings', '{"Changes nothing, but makes open connections compile it again."}'::text[],
         format('ALTER ROUTINE %s %s;', routine::regprocedure,
                CASE WHEN prokind <> 'p' THEN 'COST ' || procost WHEN prosecdef THEN 'SECURITY DEFINER' ELSE 'SECURITY INVOKER' END)
    FROM idgen_catalog.adopt_routines(plan) JOIN pg_proc p ON p.oid = routine
   WHERE keeps_types AND pg_has_role(proowner, 'USAGE') ORDER BY 3;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_routine_steps(idgen_catalog.adopt_plan) IS
  'the steps that make open connections forget the old types';

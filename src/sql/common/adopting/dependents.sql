-- ALTER COLUMN TYPE itself rebuilds a table's indexes, statistics and other constraints.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_dependents(columns idgen_catalog.adopt_column[])
  RETURNS SETOF idgen_catalog.adopt_dependent
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH RECURSIVE of_column AS (
    SELECT classid, objid, objsubid, c.tbl, c.num FROM unnest(columns) c JOIN pg_depend
        ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, c.tbl, c.num)
     WHERE c.changes_type
  ), reader (oid, depth) AS (
    SELECT ev_class, 1 FROM of_column
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
    UNION
    -- Views can be made to read each other in a circle. adopt_check_objects refuses this depth.
    SELECT ev_class, depth + 1 FROM reader v
      JOIN pg_depend ON (refclassid, refobjid) = ('pg_class'::regclass, v.oid)
      JOIN pg_rewrite r ON (classid, objid, ev_type) = ('pg_rewrite'::regclass, r.oid, '1')
     WHERE ev_class <> v.oid AND depth < 100
  ), dependent AS (
    TABLE of_column
    UNION
    -- PL/pgSQL compiles a function anew for a new trigger. That helps where adopt_routine_steps has no right to.
    SELECT t.tableoid, t.oid, 0, c.tbl, NULL FROM unnest(columns) c
      JOIN pg_trigger t ON tgrelid = c.tbl JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
     WHERE c.changes_type AND lanname = 'plpgsql' AND pronamespace <> 'idgen_catalog'::regnamespace
       AND NOT pg_has_role(proowner, 'USAGE') AND has_function_privilege(p.oid, 'EXECUTE')
    UNION
    SELECT classid, objid, objsubid, NULL, NULL FROM reader v JOIN pg_type t ON t.typrelid = v.oid,
           LATERAL (VALUES ('pg_class'::regclass, v.oid), ('pg_type', t.oid), ('pg_type', t.typarray))
             part (catalog, id)
      JOIN pg_depend ON (refclassid, refobjid) = (part.catalog, part.id) AND deptype <> 'i'
  )
  SELECT 'pg_class'::regclass, oid, oid::regclass, max(depth) FROM reader GROUP BY oid
  UNION
  SELECT classid::regclass, objid,
         coalesce(CASE WHEN r.ev_type <> '1' THEN r.ev_class END, t.tgrelid, p.polrelid,
                  CASE WHEN k.contype = 'f' THEN k.conrelid END,
                  CASE WHEN coalesce(def.adrelid, i.indrelid, s.stxrelid) IN (SELECT oid FROM reader)
                       THEN coalesce(def.adrelid, i.indrelid, s.stxrelid) END)::regclass,
         NULL
    FROM dependent d
    LEFT JOIN pg_rewrite r ON (classid, objid) = ('pg_rewrite'::regclass, r.oid)
    LEFT JOIN pg_trigger t ON (classid, objid) = ('pg_trigger'::regclass, t.oid)
    LEFT JOIN pg_policy p ON (classid, objid) = ('pg_policy'::regclass, p.oid)
    LEFT JOIN pg_constraint k ON (classid, objid) = ('pg_constraint'::regclass, k.oid)
    LEFT JOIN pg_attrdef def ON (classid, objid) = ('pg_attrdef'::regclass, def.oid)
    LEFT JOIN pg_index i ON (classid, objid) = ('pg_class'::regclass, i.indexrelid)
    LEFT JOIN pg_statistic_ext s ON (classid, objid) = ('pg_statistic_ext'::regclass, s.oid)
   WHERE CASE
           WHEN r.ev_type = '1' THEN r.ev_class NOT IN (SELECT oid FROM reader)
           WHEN d.tbl IS NULL THEN
             classid <> 'pg_class'::regclass OR objid NOT IN (SELECT oid FROM reader)
           WHEN k.oid IS NOT NULL THEN k.contype = 'f' AND k.conparentid = 0
           WHEN def.oid IS NOT NULL THEN def.adnum <> d.num
           -- On PostgreSQL 14 a generated column is the dependent; later its expression is.
           WHEN classid = 'pg_class'::regclass THEN objsubid <> 0
           ELSE classid <> 'pg_statistic_ext'::regclass
         END;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_dependents(idgen_catalog.adopt_column[]) IS
  'what must be dropped before these columns can change their type';

-- What indexes and statistics objects lose when they are made again, be it by ALTER COLUMN TYPE or with a view.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_setting_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  WITH host (oid) AS (
    SELECT tbl FROM unnest(plan.columns) WHERE changes_type UNION SELECT host FROM unnest(plan.dependents) WHERE depth > 0
  ), index AS (
    SELECT indexrelid::regclass AS id, indrelid::regclass AS tbl, indisclustered, indisreplident, i.relname, i.relispartition,
           i.reloptions, i.reltablespace, i.relkind, t.relkind = 'm' AS is_views
      FROM host JOIN pg_class t USING (oid) JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
  ), setting (id, statement) AS (
    SELECT id, format('ALTER INDEX %s ALTER %s SET STATISTICS %s;', id, attnum, attstattarget)
      FROM index JOIN pg_attribute ON attrelid = id WHERE attstattarget >= 0
    UNION ALL
    SELECT id, statement FROM index, unnest(ARRAY[
             CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I;', tbl, relname) END,
             CASE WHEN indisreplident THEN format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I;', tbl, relname) END]) statement
     WHERE (is_views OR relispartition) AND statement IS NOT NULL
    UNION ALL
    -- A partition's index is made from its parent's.
    SELECT id, statement FROM index, LATERAL (
             SELECT format('COMMENT ON INDEX %s IS %L;', id, description) FROM pg_description
              WHERE (objoid, classoid) = (id, 'pg_class'::regclass)
             UNION ALL SELECT format('ALTER INDEX %s SET (%I = %L);', id, option_name, option_value)
                         FROM pg_options_to_table(reloptions) WHERE relkind = 'i'
             UNION ALL SELECT format('ALTER INDEX %s SET TABLESPACE %I;', id, spcname) FROM pg_tablespace WHERE oid = reltablespace
           ) s (statement)
     WHERE relispartition
  ), step (rank, notes, statement) AS (
    SELECT 1, ARRAY[format('Gives index %s its name back.', id)], format(
             E'EXECUTE (SELECT coalesce(min(format(''ALTER INDEX %%s RENAME TO %%I'', relid, %L)), '''')\n'
             '  FROM pg_partition_tree(%L) JOIN pg_index ON indexrelid = relid WHERE indrelid = %L::regclass AND relid::text <> %L);',
             relname, pg_partition_root(id), tbl, id)
      FROM index
     WHERE relispartition
    UNION ALL
    SELECT 2, NULL, statement FROM setting
    UNION ALL
    SELECT 3, NULL, format('ALTER STATISTICS %s.%I %s;', stxnamespace::regnamespace, stxname, change)
      FROM host JOIN pg_statistic_ext ON stxrelid = host.oid,
           unnest(ARRAY['SET STATISTICS ' || nullif(stxstattarget, -1), 'OWNER TO ' || stxowner::regrole]) change
     WHERE change IS NOT NULL AND pg_has_role(stxowner, 'USAGE')
  )
  SELECT 'index settings', notes, statement COLLATE "default" FROM step ORDER BY rank, statement COLLATE "C";
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_setting_steps(idgen_catalog.adopt_plan) IS
  'the steps that give indexes and statistics objects their settings back';

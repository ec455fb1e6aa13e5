-- Snowflakes are far above the old values, where a CHECK or the partitions may have ended.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_room(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  bound record;
  fits boolean;
BEGIN
  FOR bound IN
    SELECT pg_describe_object(k.tableoid, k.oid, 0) AS title, pg_get_expr(conbin, conrelid) AS test,
           CASE WHEN conrelid = 0 THEN 'value' ELSE c.name END AS name
      FROM unnest(plan.columns) c JOIN pg_constraint k
        ON conrelid = c.tbl AND conkey = ARRAY[c.num] OR contypid = ANY (c.domains)
     WHERE plan.kind = 'snowflake' AND contype = 'c' AND NOT c.is_inherited
       -- Another role may have written the test, so only built-in operators are run.
       AND pg_get_expr(conbin, conrelid) !~ '[\w"]\('
       AND NOT EXISTS (SELECT FROM pg_depend
                        WHERE (classid, objid, deptype) = (k.tableoid, k.oid, 'n')
                          AND refclassid <> 'pg_class'::regclass)
    UNION ALL
    SELECT format('the partitioning of %s', c.tbl),
           string_agg(coalesce(pg_get_partition_constraintdef(inhrelid), 'true'), ' OR '), c.name
      FROM unnest(plan.columns) c
      JOIN pg_partitioned_table ON (partrelid, partnatts, partattrs[0]) = (c.tbl, 1, c.num)
      JOIN pg_inherits ON inhparent = c.tbl
     WHERE plan.kind = 'snowflake' AND partstrat <> 'h' AND NOT c.is_inherited
     GROUP BY c.tbl, c.name
  LOOP
    BEGIN
      EXECUTE format('SELECT %s FROM %s.idgen_snowflake_min(now(), $1) sample (%I)',
                     bound.test, plan.home, bound.name) INTO fits USING plan.layout;
    EXCEPTION WHEN numeric_value_out_of_range THEN
      fits := false;
    END;
    IF NOT fits THEN
      PERFORM idgen_catalog.adopt_refuse(plan.tbl, '23514', bound.title || ' admits no snowflake',
                                         'Make room for values from idgen_snowflake_min(now(), layout) up.');
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_room(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which new snowflakes could not be stored';

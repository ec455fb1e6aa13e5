-- Only the parser knows whether an expression takes the new type. Each is parsed, and never run,
-- with the changed tables and views replaced by WITH queries that have the new types.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables regclass[] := ARRAY(SELECT DISTINCT tbl FROM unnest(plan.columns) WHERE changes_type);
  path text := concat_ws(', ', 'pg_catalog', CASE WHEN plan.kind = 'high-low' THEN plan.home END,
                         'pg_temp');
  -- Each stand-in may read those before it. Its query is NULL if the parser could not judge it.
  originals regclass[] := tables;
  queries text[] := ARRAY(
    SELECT format('SELECT %s, tableoid FROM ONLY %s',
                  string_agg(concat(CASE WHEN changes_type THEN 'NULL::' || plan.new_type || ' AS ' END,
                                    quote_ident(attname)), ', ' ORDER BY attnum), t.oid)
      FROM unnest(tables) WITH ORDINALITY t (oid, n)
      JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN unnest(plan.columns) c ON (c.tbl, c.num) = (attrelid, attnum)
     GROUP BY t.oid, n ORDER BY n);
  probe record;
  query text;
  stand_ins text;
  trigger_condition constant text :=
    $re$^(?:[^'"]|"[^"]*")* FOR EACH ROW WHEN ((?:[^'"]|'[^']*'|"[^"]*")*) EXECUTE FUNCTION $re$;
BEGIN
  FOR probe IN
    SELECT * FROM (
      SELECT catalog, id, depth, rtrim(pg_get_viewdef(id), ';') AS query
        FROM unnest(plan.dependents) WHERE depth > 0
      UNION ALL
      SELECT catalog, id, NULL, format('SELECT %s FROM %s', expression, host) FROM (
        SELECT 'pg_constraint'::regclass, oid, conrelid::regclass, pg_get_expr(conbin, conrelid)
          FROM pg_constraint WHERE conrelid = ANY (tables) AND conislocal
        UNION ALL
        SELECT 'pg_class', indexrelid, indrelid, pg_get_expr(tree, indrelid)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
               LATERAL (VALUES (indexprs), (indpred)) e (tree)
         WHERE NOT relispartition AND indrelid = ANY (originals || ARRAY(
                 SELECT host FROM unnest(plan.dependents) WHERE depth > 0))
        UNION ALL
        SELECT 'pg_statistic_ext', oid, stxrelid, unnest(pg_get_statisticsobjdef_expressions(oid))
          FROM pg_statistic_ext WHERE stxrelid = ANY (tables)
        UNION ALL
        SELECT catalog, id, host, pg_get_expr(tree, host)
          FROM unnest(plan.dependents) JOIN pg_policy p ON (catalog, id) = (p.tableoid, p.oid),
               LATERAL (VALUES (polqual), (polwithcheck)) e (tree)
        UNION ALL
        SELECT catalog, id, host, format('coalesce(%I, %s)', attname, pg_get_expr(adbin, host))
          FROM unnest(plan.dependents) JOIN pg_attrdef d ON (catalog, id) = (d.tableoid, d.oid)
          JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
      ) e (catalog, id, host, expression) WHERE expression IS NOT NULL
      UNION ALL
      SELECT catalog, id, NULL,
             format('SELECT %s FROM %2$s old, %2$s new',
                    substring(pg_get_triggerdef(id) FROM trigger_condition), host)
        FROM unnest(plan.dependents) JOIN pg_trigger t ON (catalog, id) = (t.tableoid, t.oid)
       WHERE tgqual IS NOT NULL AND tgparentid = 0
    ) p ORDER BY depth, id
  LOOP
    -- Quoted text stays in one token, so that nothing in it is replaced. Deparsed SQL has its
    -- keywords in upper case, so any other word after a relation is its alias.
    SELECT string_agg(CASE WHEN n IS NULL OR before ~ ':$' OR after ~ '^\(' THEN token
                           WHEN after ~ '^ [a-z_"]' THEN 'stand_in_' || n
                           ELSE format('stand_in_%s %I', n, (parse_ident(token))[2]) END,
                      '' ORDER BY place)
      INTO query
      FROM (SELECT m[1], place, array_position(originals::text[], m[1]), lag(m[1]) OVER w,
                   lead(m[1]) OVER w || lead(m[1], 2) OVER w
              FROM regexp_matches(probe.query, $re$'[^']*'|(?:[\w.]|"[^"]*")+|[^\w.'"]+$re$, 'g')
                     WITH ORDINALITY t (m, place)
            WINDOW w AS (ORDER BY place)) t (token, place, n, before, after);
    stand_ins := '';
    FOR i IN REVERSE cardinality(originals) .. 1 LOOP
      IF (query || stand_ins) ~ ('\mstand_in_' || i || '\M') THEN
        stand_ins := 'stand_in_' || i || ' AS (' || queries[i] || '), ' || stand_ins;
      END IF;
    END LOOP;

    BEGIN
      IF stand_ins IS NOT NULL THEN
        EXECUTE format('SELECT set_config(''search_path'', %L, true); WITH %s probe AS (%s) SELECT; '
                       'SELECT pg_catalog.set_config(''search_path'', ''pg_catalog, pg_temp'', true)',
                       path, stand_ins, query);
      END IF;
    EXCEPTION WHEN syntax_error_or_access_rule_violation OR feature_not_supported THEN
      -- A stand-in has no primary key to group by and no row type, so other errors prove nothing.
      IF SQLSTATE IN ('42883', '42725', '42804', '42846') AND SQLERRM !~ '\mrecord\M' THEN
        RAISE datatype_mismatch USING
          MESSAGE = format('cannot adopt "%s": %s does not work with type %s', plan.tbl,
                           pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
          DETAIL = format('It would fail with: %s.', SQLERRM),
          HINT = 'Drop it, and write it for the new type afterwards.';
      END IF;
      stand_ins := NULL;
    END;
    IF probe.depth > 0 THEN
      originals := originals || probe.id::regclass;
      queries := queries || CASE WHEN stand_ins IS NOT NULL THEN query END;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_types(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a view or an expression would have the wrong types';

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
      RAISE check_violation USING
        MESSAGE = format('cannot adopt "%s": %s admits no snowflake', plan.tbl, bound.title),
        HINT = 'Make room for values from idgen_snowflake_min(now(), layout) up.';
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_room(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which new snowflakes could not be stored';

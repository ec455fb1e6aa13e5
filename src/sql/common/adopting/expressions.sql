-- A cast or a concatenation takes any type, but would give another result for an id. To learn whether its
-- operand changes type, the operand is made a sum, which the old query takes and the new one does not.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_converted_column(old_query text, stand_ins text, new_query text, path text)
  RETURNS text
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pattern constant text := '(?<=(?<![\w"])\()(?:%1$s)(?=\)::| \|\| )|(?<= \|\| )(?:%1$s)(?=\))|'
                           '(?<=\m(?:concat|concat_ws|format|to_jsonb?|jsonb?_build_\w+|jsonb?_agg)\((?:(?:[^()]|\([^()]*\))*, )?)(?:%1$s)(?=[,)])';
  operand text;
  places text;
BEGIN
  old_query := idgen_catalog.adopt_bare_code(old_query);
  new_query := idgen_catalog.adopt_bare_code(new_query);
  FOR operand IN
    SELECT DISTINCT m[1] FROM regexp_matches(old_query, format(pattern, '\w+\([\w., ]+\)|(?:\w+|"[^"]*")(?:\.(?:\w+|"[^"]*"))?'), 'g') m
     ORDER BY 1
  LOOP
    places := format(pattern, regexp_replace(operand, '[.()]', '\\\&', 'g'));
    IF (idgen_catalog.adopt_parse(regexp_replace(old_query, places, '(\& + 0)', 'g'), path)).code IS NULL
       AND (idgen_catalog.adopt_parse(stand_ins || regexp_replace(new_query, places, '(\& + 0)', 'g'), path)).code = '42883' THEN
      RETURN operand;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_converted_column(text, text, text, text) IS
  'a column that changes type and that a query converts to another';

-- Only the parser knows whether an expression takes the new type. Each is parsed, and never run,
-- with the changed tables and views replaced by WITH queries that have the new types.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_types(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables constant regclass[] := ARRAY(SELECT DISTINCT tbl FROM unnest(plan.columns) WHERE changes_type);
  originals constant regclass[] := tables || ARRAY(SELECT host FROM unnest(plan.dependents) WHERE depth > 0 ORDER BY depth, id);
  numbers constant jsonb := (SELECT jsonb_object_agg(rel::text, n) FROM unnest(originals) WITH ORDINALITY o (rel, n));
  path constant text := concat_ws(', ', 'pg_catalog', CASE WHEN plan.kind = 'high-low' THEN plan.home END, 'pg_temp');
  -- Each stand-in may read those before it. Its query is NULL if the parser could not judge it.
  queries text[] := ARRAY(
    SELECT format('SELECT %s, tableoid FROM ONLY %s',
                  string_agg(concat(CASE WHEN changes_type THEN 'NULL::' || plan.new_type || ' AS ' END,
                                    quote_ident(attname)), ', ' ORDER BY attnum), t.oid)
      FROM unnest(tables) WITH ORDINALITY t (oid, n)
      JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN unnest(plan.columns) c ON (c.tbl, c.num) = (attrelid, attnum)
     GROUP BY t.oid, n ORDER BY n);
  -- For each view, the text of an array of all the stand-ins that it reads.
  reads text[] := array_fill('{}'::text, ARRAY[cardinality(originals)]);
  needed integer[];
  number integer;
  failure record;
  converted text;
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
          FROM pg_constraint WHERE conrelid IN (SELECT unnest(tables)) AND conislocal
        UNION ALL
        SELECT 'pg_class', indexrelid, indrelid, pg_get_expr(tree, indrelid)
          FROM pg_index JOIN pg_class c ON c.oid = indexrelid,
               LATERAL (VALUES (indexprs), (indpred)) e (tree)
         WHERE NOT relispartition AND indrelid IN (SELECT unnest(originals))
        UNION ALL
        SELECT 'pg_statistic_ext', oid, stxrelid, unnest(pg_get_statisticsobjdef_expressions(oid))
          FROM pg_statistic_ext WHERE stxrelid IN (SELECT unnest(originals))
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
                      '' ORDER BY place),
           array_remove(array_agg(DISTINCT n), NULL)
      INTO query, needed
      FROM (SELECT m[1], place, (numbers ->> m[1])::integer, lag(m[1]) OVER w,
                   lead(m[1]) OVER w || lead(m[1], 2) OVER w
              FROM regexp_matches(probe.query, $re$'[^']*'|(?:[\w.]|"[^"]*")+|[^\w.'"]+$re$, 'g')
                     WITH ORDINALITY t (m, place)
            WINDOW w AS (ORDER BY place)) t (token, place, n, before, after);
    FOREACH number IN ARRAY needed LOOP
      needed := needed || reads[number]::integer[];
    END LOOP;
    needed := ARRAY(SELECT DISTINCT unnest(needed) ORDER BY 1);
    stand_ins := 'WITH nothing AS (SELECT)';
    FOREACH number IN ARRAY needed LOOP
      stand_ins := stand_ins || ', stand_in_' || number || ' AS (' || queries[number] || ')';
    END LOOP;
    CONTINUE WHEN stand_ins IS NULL;

    stand_ins := stand_ins || ' SELECT FROM ';
    failure := idgen_catalog.adopt_parse(format('%s(%s) probe', stand_ins, query), path);
    IF idgen_catalog.adopt_is_type_error(failure.code, failure.message) THEN
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s does not work with type %s', pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
        'Drop it, and write it for the new type afterwards.', format('It would fail with: %s.', failure.message));
    ELSIF plan.kind = 'high-low' THEN
      converted := idgen_catalog.adopt_converted_column(probe.query, stand_ins, format('(%s) probe', query), path);
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s would give other results with type %s', pg_describe_object(probe.catalog, probe.id, 0), plan.new_type),
        'Drop it, and write it for the new type afterwards.', format('It converts %s, and an id is not written like an integer.', converted))
       WHERE converted IS NOT NULL;
    END IF;
    IF probe.depth > 0 AND failure.code IS NULL THEN
      number := numbers ->> probe.id::regclass::text;
      queries[number] := query;
      reads[number] := needed;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_types(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a view or an expression would have the wrong types';

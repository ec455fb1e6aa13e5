-- idgen's generators leave currval alone. Only a counter that its primary key owns sets lastval.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_keeps_lastval(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN plan.kind = 'counter' AND EXISTS (
    SELECT FROM unnest(plan.columns) c JOIN pg_constraint ON (conrelid, contype) = (c.tbl, 'p') AND c.num = ANY (conkey)
     WHERE c.is_key AND NOT c.is_inherited
       AND (plan.seq IS NULL OR idgen_catalog.adopt_may_own(plan)
            OR EXISTS (SELECT FROM pg_depend WHERE (classid, objid, refclassid, refobjid, refobjsubid)
                                                 = ('pg_class'::regclass, plan.seq, 'pg_class'::regclass, c.tbl, c.num))));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_keeps_lastval(idgen_catalog.adopt_plan) IS
  'whether lastval() will give the key after an insert';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_last_value_readers(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (title text, call text, is_certain boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  in_tree constant text := format(':funcid (%s|%s) ', 'currval'::regproc::oid, 'lastval'::regproc::oid);
  loses_lastval constant boolean := NOT idgen_catalog.adopt_keeps_lastval(plan);
BEGIN
  -- They can only have seen the key if its default called nextval.
  IF plan.kind = 'bigint' OR NOT EXISTS (
       SELECT FROM unnest(plan.columns) WHERE is_key AND (is_identity OR old_default ~ '\mnextval\(')) THEN
    RETURN;
  END IF;
  RETURN QUERY
  WITH code (title, source, is_trigger) AS MATERIALIZED (
    SELECT pg_describe_object(p.tableoid, p.oid, 0), coalesce(pg_get_function_sqlbody(p.oid), prosrc),
           EXISTS (SELECT FROM pg_trigger WHERE (tgrelid, tgfoid) = (plan.tbl, p.oid))
      FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r
     WHERE prosrc ~* '\m(currval|lastval)\M' OR prosqlbody::text ~ in_tree
    UNION ALL
    SELECT CASE ev_type WHEN '1' THEN pg_describe_object('pg_class'::regclass, ev_class, 0) ELSE pg_describe_object(tableoid, oid, 0) END,
           pg_get_ruledef(oid), false FROM pg_rewrite WHERE oid >= 16384 AND ev_action::text ~ in_tree
    UNION ALL
    SELECT pg_describe_object(tableoid, oid, 0), pg_get_expr(adbin, adrelid), false FROM pg_attrdef WHERE adbin::text ~ in_tree
    UNION ALL
    SELECT pg_describe_object(tableoid, oid, 0), concat(pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)), false
      FROM pg_policy WHERE concat(polqual, polwithcheck) ~ in_tree
  ), spelling (name, is_sequence) AS (
    SELECT unnest(ARRAY[relname::text, oid::regclass::text, quote_ident(relname)]) COLLATE "default", relkind = 'S'
      FROM pg_class WHERE oid IN (plan.seq, plan.tbl)
  ), reading AS (
    SELECT c.title, c.is_trigger, text, text ~* '\m(nextval|setval)\s*\(' AS draws_itself,
           -- For each call of currval, whether it names the key's sequence. NULL if its argument is no constant.
           ARRAY(SELECT CASE WHEN m[2] IS NOT NULL THEN lower(m[2]) IN (SELECT lower(name) FROM spelling WHERE is_sequence = (m[1] IS NULL))
                                                        AND lower(coalesce(m[3], plan.col)) = lower(plan.col) END
                   FROM regexp_matches(text, $re$\mcurrval[\s(]*((?:pg_catalog\.)?pg_get_serial_sequence[\s(]*)?(?:'([^']*)'(?!\s*\|)(?:(?:::text)?\s*,\s*'([^']*)')?)?$re$, 'gi') m
                ) AS currvals,
           ARRAY(SELECT lower(m[1]) IN (SELECT lower(name) FROM spelling WHERE NOT is_sequence)
                   FROM regexp_matches(text, '\minsert\s+into\s+((?:[\w.]|"[^"]*")+)', 'gi') m) AS inserts
      FROM code c, regexp_replace(source COLLATE "default", '--[^\n]*|/\*([^*]|\*+[^*/])*\*+/', '', 'g') text
  )
  SELECT r.title, 'currval', coalesce(true = ANY (currvals), false) AND NOT draws_itself
    FROM reading r WHERE (true = ANY (currvals)) IS NOT FALSE
  UNION ALL
  SELECT r.title, 'lastval', (is_trigger OR inserts <> '{}') AND true = ALL (inserts) AND NOT draws_itself
    FROM reading r WHERE loses_lastval AND text ~* '\mlastval\s*\(' AND (is_trigger OR inserts = '{}' OR true = ANY (inserts));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_last_value_readers(idgen_catalog.adopt_plan) IS
  'what reads, or may read, the new key with currval or lastval';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_last_values(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.adopt_refuse(
            plan.tbl, '2BP01', format('%s reads the new key with %s, which would no longer give it', title, call),
            'Make it take the key from RETURNING, or in a trigger from NEW.')
     FROM (SELECT * FROM idgen_catalog.adopt_last_value_readers(plan) WHERE is_certain ORDER BY title COLLATE "C" LIMIT 1) first;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_last_values(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which currval or lastval would give a wrong key';

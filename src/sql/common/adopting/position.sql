CREATE OR REPLACE FUNCTION idgen_catalog.adopt_block(code text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  tag text := '$$';
BEGIN
  WHILE strpos(code, tag) > 0 LOOP
    tag := '$_' || substr(tag, 2);
  END LOOP;
  RETURN format('DO %s %s %1$s;', tag, code);
END $body$;
COMMENT ON FUNCTION idgen_catalog.adopt_block(text) IS 'the DO statement that runs this code';

-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  refusal text := format('cannot adopt "%s": column "%s" ', plan.tbl, plan.col);
  far text := 'RAISE numeric_value_out_of_range USING MESSAGE = %L || top,
        HINT = %L || %s || %L;';
  step bigint;
  ceiling numeric;
  guard text;
  move text;
BEGIN
  CASE plan.kind
  WHEN 'counter' THEN
    SELECT coalesce(seqincrement, 1), least(seqmax, 2::numeric ^ (8 * typlen - 1) - 1)
      INTO step, ceiling
      FROM unnest(plan.columns) c JOIN pg_type t ON t.oid = c.base
      LEFT JOIN pg_sequence ON seqrelid = c.seq WHERE c.is_key AND NOT c.is_inherited;
    guard := format($code$
  IF top > %s THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = %L || top,
      HINT = 'Widen the column or its sequence, or choose another kind.';
  END IF;$code$, round(ceiling - step), refusal || 'has no room above ');
    -- Whole steps, since the values between them may be another node's.
    move := format($code$
  PERFORM setval(%L, (top - (top::numeric - last_value) %% %s)::bigint)
     FROM %1$s WHERE last_value <= top;$code$, plan.counter, step);

  WHEN 'snowflake' THEN
    -- A layout's position can only be read by drawing from it.
    guard := format($code$
  IF top >= %1$s.idgen_snowflake_min(now() + interval '1 day', %2$L) THEN
    IF %1$s.idgen_snowflake(%2$L) <= top THEN
      %3$s
    END IF;
  END IF;$code$, plan.home, plan.layout,
      format(far, refusal || 'is over a day ahead of the layout, at ',
             format('Choose another layout, or move this one for good with: '
                    'SELECT %s.idgen_snowflake_advance(', plan.home),
             'top', format(', %L);', plan.layout)));
    move := format($code$
  IF %1$s.idgen_snowflake(%2$L) <= top THEN
    PERFORM %1$s.idgen_snowflake_advance(top, %2$L);
  END IF;$code$, plan.home, plan.layout);

  WHEN 'high-low' THEN
    -- 36^6 values make a session. A node has 36^4 sessions, a standalone database 36^6.
    guard := format($code$
  IF top / 2176782336 >= 2176782335 OR EXISTS (SELECT FROM %3$s t WHERE t.%4$I < 0) THEN
    RAISE numeric_value_out_of_range USING MESSAGE = %5$L;
  ELSIF top >= 2176782336 AND NOT has_function_privilege(%6$L, 'EXECUTE') THEN
    RAISE insufficient_privilege USING MESSAGE = %7$L;
  ELSIF top / 2176782336 >= 1679616 / 2 THEN
    IF (top / 2176782336 >= 2176782336 / 2 OR %1$s.idgen_current_node() IS NOT NULL)
       AND %1$s.idgen_session(%1$s.idgen_next(%2$L)) <= top / 2176782336 THEN
      %8$s
    END IF;
  END IF;$code$, plan.home, plan.class, plan.tbl, plan.col,
      refusal || 'has a value that is negative, or too large for an id',
      plan.home || '.idgen_advance(bigint)',
      refusal || 'has values whose sessions only a role with EXECUTE on idgen_advance can pass',
      format(far, refusal || 'would use up over half of the sessions, at ',
             format('Choose another kind, or move for good with: SELECT %s.idgen_advance(', plan.home),
             'top / 2176782336 + 1', ');'));
    -- Session 0 is never given out, so most tables need no move, and no right to make one.
    move := format($code$
  IF top >= 2176782336 THEN
    PERFORM %s.idgen_advance(top / 2176782336 + 1);
  END IF;$code$, plan.home);
  END CASE;

  RETURN concat(
    format(E'DECLARE\n  top bigint := greatest(%s);\nBEGIN',
           array_to_string(format('(SELECT max(t.%I) FROM %s t)', plan.col, plan.tbl) || ARRAY(
             SELECT DISTINCT format('(SELECT last_value FROM %s WHERE is_called)', seq)
               FROM unnest(plan.columns) WHERE is_key AND seq IS NOT NULL ORDER BY 1), E',\n    ')),
    guard, CASE WHEN moves THEN move END, E'\nEND');
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_position(idgen_catalog.adopt_plan, boolean) IS
  'code that checks the old values, and moves the generator past them';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_values(tbl regclass, block text) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- Policies may hide rows or fail. The statements lift them, and check then.
  IF NOT row_security_active(tbl) THEN
    EXECUTE block;
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_values(regclass, text) IS
  'refuses an adoption whose old values the generator cannot pass';

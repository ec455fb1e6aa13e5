-- The rows may change before the statements run, so these read them again under the lock. Without
-- the move, the same code refuses bad values beforehand.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_position(plan idgen_catalog.adopt_plan, moves boolean)
  RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  refusal text := format('cannot adopt "%s": column "%s" ', plan.tbl, plan.col);
  far text := 'RAISE numeric_value_out_of_range USING MESSAGE = %L || top,
        HINT = %L || %s || %L;';
  key record;
  guard text;
  move text;
BEGIN
  SELECT coalesce(seqincrement, 1) AS step, seqmin, least(seqmax, round(2::numeric ^ (8 * typlen - 1)) - 1) AS ceiling
    INTO key
    FROM unnest(plan.columns) c JOIN pg_type t ON t.oid = c.base
    LEFT JOIN pg_sequence ON seqrelid = plan.seq WHERE c.is_key AND NOT c.is_inherited;
  -- A sequence moves in whole steps, since the values between them may be another node's. An application
  -- may take the whole step below a value that it draws, so for it all of that step must be free.
  move := format(CASE WHEN plan.is_drawn_outside THEN $code$
  PERFORM setval(%L, (top + ((last_value - top::numeric) %% %s + %2$s) %% %2$s)::bigint)
     FROM %1$s WHERE last_value::numeric - CASE WHEN is_called THEN 0 ELSE %2$s END < top;$code$ ELSE $code$
  PERFORM setval(%L, (top - (top::numeric - last_value) %% %s)::bigint)
     FROM %1$s WHERE last_value <= top;$code$ END, plan.counter, key.step);

  CASE plan.kind
  WHEN 'bigint' THEN
    IF NOT moves OR NOT idgen_catalog.adopt_leaves_negatives(plan) THEN
      RETURN NULL;
    END IF;
    move := format($code$
  IF top < (SELECT seqmax - seqincrement FROM pg_sequence WHERE seqrelid = %L::regclass) THEN%s
  END IF;$code$, plan.seq, move);

  WHEN 'counter' THEN
    guard := concat(
      CASE WHEN key.seqmin < 0 THEN format($code$
  -- A counter below zero stays there while that leaves it more values.
  IF (SELECT last_value < 0 AND -greatest(top_below_zero, last_value)::numeric > %s - top::numeric FROM %s) THEN
    top := top_below_zero;
  END IF;$code$, key.ceiling, plan.seq) END,
      CASE WHEN plan.is_drawn_outside AND key.step = 1 AND NOT moves THEN format($code$
  IF (SELECT is_called AND top / 2 > last_value FROM %s) THEN
    RAISE WARNING USING MESSAGE = %L, HINT = %L;
  END IF;$code$, plan.seq, format('the keys of %s are far above sequence %s', plan.tbl, plan.seq),
        'If the application multiplies its values, as a hilo optimizer does, make it stop before you adopt the table.') END,
      format($code$
  IF top > %s THEN
    RAISE sequence_generator_limit_exceeded USING MESSAGE = %L || top,
      HINT = 'Adopt the table as kind "bigint" first, and raise a MAXVALUE that you have set.';
  END IF;$code$, key.ceiling - key.step - CASE WHEN plan.is_drawn_outside THEN key.step - 1 ELSE 0 END,
             refusal || 'has no room above '));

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
  IF top / 2176782336 >= 2176782335 OR top_below_zero IS NOT NULL THEN
    RAISE numeric_value_out_of_range USING MESSAGE = %3$L;%4$s
  ELSIF top / 2176782336 >= 1679616 / 2 THEN
    IF (top / 2176782336 >= 2176782336 / 2 OR %1$s.idgen_current_node() IS NOT NULL)
       AND %1$s.idgen_session(%1$s.idgen_next(%2$L)) <= top / 2176782336 THEN
      %5$s
    END IF;
  END IF;$code$, plan.home, plan.class,
      refusal || 'has a value that is negative, or too large for an id',
      CASE WHEN NOT moves AND NOT idgen_catalog.holds(to_regrole(quote_ident(current_user)), 'admin') THEN format(
        ' ELSIF top >= 2176782336 THEN RAISE insufficient_privilege USING MESSAGE = %L;',
        refusal || 'has values whose sessions only an admin of idgen can pass') END,
      format(far, refusal || 'would use up over half of the sessions, at ',
             format('Choose another kind, or move for good with: SELECT %s.idgen_advance(', plan.home),
             'top / 2176782336 + 1', ');'));
    -- Session 0 is never given out, so most tables need no move, and no right to make one.
    move := format($code$
  IF top >= 2176782336 THEN
    PERFORM %s.idgen_advance(top / 2176782336 + 1);
  END IF;$code$, plan.home);
  END CASE;

  -- Planning a query of the table reads the functions in its indexes.
  RETURN concat(
    format($code$DECLARE
  top bigint;
  top_below_zero bigint;
BEGIN
  %s
  top := greatest(%s);%s
  SET LOCAL search_path = pg_catalog, pg_temp;$code$, idgen_catalog.adopt_open_path(plan),
           array_to_string(format('(SELECT pg_catalog.max(t.%I) FROM %s t)', plan.col, plan.tbl) || ARRAY(
             SELECT format('(SELECT last_value FROM %s WHERE is_called)', seq)
               FROM (SELECT seq FROM unnest(plan.columns) WHERE is_key UNION SELECT plan.seq) s
              WHERE seq IS NOT NULL ORDER BY 1), E',\n    '),
           CASE WHEN strpos(guard, 'top_below_zero') > 0
             THEN format(E'\n  top_below_zero := (SELECT pg_catalog.max(t.%I) FROM %s t WHERE t.%1$I OPERATOR(pg_catalog.<) 0);', plan.col, plan.tbl) END),
    guard, CASE WHEN moves THEN move END, E'\nEND;');
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_position(idgen_catalog.adopt_plan, boolean) IS
  'code that checks the old values, and moves the generator past them';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_values(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code constant text := idgen_catalog.adopt_position(plan, false);
BEGIN
  -- Policies may hide rows or fail. The statements lift them, and check then.
  IF code IS NOT NULL AND NOT row_security_active(plan.tbl) THEN
    EXECUTE format('DO %L', format(E'#variable_conflict use_column\nDECLARE callers_path text := %L; BEGIN %s END', '', code));
  END IF;
EXCEPTION WHEN undefined_function OR undefined_table OR undefined_object THEN
  -- A function in an index needs the caller's path, which only the statements have.
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_values(idgen_catalog.adopt_plan) IS
  'refuses an adoption whose old values the generator cannot pass';

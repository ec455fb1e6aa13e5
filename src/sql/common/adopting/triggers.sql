-- The statements and expressions of a PL/pgSQL body as queries, with NULL for its variables. It reads
-- loosely: what it cuts in the wrong place does not parse, and so proves nothing.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_queries_in(source text) RETURNS SETOF text
  LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code constant text := regexp_replace(idgen_catalog.adopt_bare_code(source), '"([a-z_][a-z0-9_]*)"(?<=\m(?:new|old)\."\w+")', '\1', 'g');
  declarations constant text := concat(';', substring(code FROM '\mdeclare\M(.*?)\mbegin\M'));
  variables constant text := array_to_string(
    '{tg_\\w+,found}'::text[] || ARRAY(SELECT m[1] FROM regexp_matches(declarations, '; ?(\w+)', 'g') m), '|');
  query text;
  assignment text[];
BEGIN
  FOREACH query IN ARRAY regexp_split_to_array(
    regexp_replace(code, '\m(if|elsif|elseif|while|perform|call|return)\M', ';select', 'g'),
    ' ?(;|\m(declare|begin|then|else|loop|for \w+ in)\M) ?')
  LOOP
    assignment := regexp_match(query, '^(?!(?:select|insert|update|delete|with|raise)\M)([\w."]+)[^=]*= ?(.*)');
    IF assignment IS NOT NULL THEN
      query := concat('select ', assignment[2], CASE WHEN assignment[2] ~ '^[\w."]+$' THEN '::' || substring(
        declarations FROM format('; ?%s (?:constant )?(smallint|integer|bigint|int[248]?)(?![\w[])', assignment[1])) END);
    END IF;
    query := regexp_replace(query, '(?<!insert) into (strict )?[\w."]+(, ?[\w."]+)*', '');
    query := regexp_replace(query, '\m(interval|date|timestamp|timestamptz) null\M', 'null::\1', 'g');
    IF query ~ '^(select|insert|update|delete|with)\M' THEN
      RETURN NEXT regexp_replace(query, format('(?<![."\w])(%s)(\.\w+|\[\d+\])?\M(?! ?(\(|=>|:=))', variables), 'null', 'g');
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_queries_in(text) IS 'the queries that a PL/pgSQL body seems to run';

-- A query that parses with the old type of NEW's column, and not with the new one, would fail every write.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_check_triggers(plan idgen_catalog.adopt_plan) RETURNS void
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  changed_names constant text[] := ARRAY(
    SELECT lower(relname) FROM pg_class WHERE oid IN (SELECT tbl FROM unnest(plan.columns) WHERE changes_type
                                                      UNION SELECT host FROM unnest(plan.dependents) WHERE depth > 0));
  -- Where a value is stored or cast, the parser reads an untyped constant as that type, and so finds one that is too narrow.
  sample constant text := CASE plan.kind WHEN 'snowflake' THEN '''4611686018427387904''' WHEN 'high-low' THEN '''#####1#####0abc''' END;
  stored constant text := '(?<=\mvalues ?\((?:(?:[^()]|\([^()]*\))*,)? ?)%1$s(?= ?[,)])|%1$s(?= ?::)';
  trigger record;
  query text;
  reads_changed boolean;
  failure record;
BEGIN
  FOR trigger IN
    SELECT pg_describe_object(t.tableoid, t.oid, 0) AS title, tgfoid::regprocedure AS function, prosrc,
           format('(null::%s)', tgrelid::regclass) AS row_value, field,
           coalesce((SELECT option_value FROM pg_options_to_table(proconfig) WHERE option_name = 'search_path'),
                    concat_ws(', ', nullif((SELECT reset_val FROM pg_settings WHERE name = 'search_path'), ''),
                              pronamespace::regnamespace, relnamespace::regnamespace, plan.home)) AS path
      FROM (SELECT tbl, format('\m(?:new|old)\.(?:%s)(?!\w)', string_agg(format('%s|"%1$s"', name), '|'))
              FROM unnest(plan.columns) WHERE (changes_type OR plan.kind = 'snowflake') AND name ~ '^[\w ]+$' GROUP BY tbl) c (tbl, field)
      JOIN pg_class r ON r.oid = tbl JOIN pg_trigger t ON tgrelid = tbl AND tgparentid = 0 AND tgenabled <> 'D'
      JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
     WHERE lanname = 'plpgsql' AND pronamespace <> 'idgen_catalog'::regnamespace AND prosrc ~* field
       -- A function that serves several tables may never run that query for this one.
       AND prosrc !~* '\m(if|elsif|case|when)[\s(]+tg_(table_name|relname|relid|argv)'
     ORDER BY 1
  LOOP
    FOR query IN SELECT q FROM idgen_catalog.adopt_queries_in(trigger.prosrc) q WHERE q ~ trigger.field LOOP
      -- The parser would see the old types of the other tables that change.
      reads_changed := ARRAY(SELECT idgen_catalog.adopt_words(regexp_replace(query, '\m(new|old)\.\w+', '', 'g'))) && changed_names;
      CONTINUE WHEN reads_changed AND plan.kind = 'high-low';
      -- 42809 is what a procedure gives that is found, but called as a function.
      CONTINUE WHEN (idgen_catalog.adopt_parse_in_trigger(query, trigger.row_value, plan.new_type, trigger.path)).code <> '42809';

      failure := idgen_catalog.adopt_parse_in_trigger(
        regexp_replace(query, trigger.field, '\\', 'g'), trigger.row_value, plan.new_type, trigger.path);
      IF NOT idgen_catalog.adopt_is_type_error(failure.code, failure.message) THEN
        CONTINUE WHEN sample IS NULL OR reads_changed;
        failure := idgen_catalog.adopt_parse_in_trigger(
          regexp_replace(query, format(stored, trigger.field), sample, 'g'), trigger.row_value, plan.new_type, trigger.path);
        CONTINUE WHEN failure.code IS NULL OR failure.code NOT IN ('22003', '22P02');
      END IF;
      PERFORM idgen_catalog.adopt_refuse(
        plan.tbl, '42804', format('%s does not work with type %s', trigger.title, plan.new_type),
        'Make what it passes the key to take the new type, or drop the trigger and make it again afterwards.',
        format('Function %s would fail with: %s.', trigger.function, failure.message));
    END LOOP;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_check_triggers(idgen_catalog.adopt_plan) IS
  'refuses an adoption after which a trigger''s function would fail';

-- A backslash, which bare code never has, stands for a value of the new type. Names go in last, so that no pattern meets them.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_parse_in_trigger(
    query text, row_value text, new_type text, path text, OUT code text, OUT message text)
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT * INTO code, message FROM idgen_catalog.adopt_parse(format(
    replace(regexp_replace(replace(query, '%', '%%'), '(?<![."\w])(new|old)(?!["\w])', '%1$s', 'g'), E'\\', '(null::%2$s)'),
    row_value, new_type), path);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_parse_in_trigger(text, text, text, text) IS
  'parses a query in which NEW and OLD are rows of a table';

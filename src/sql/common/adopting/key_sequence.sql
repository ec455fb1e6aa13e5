-- Names are compared without case and punctuation, so that project_id is projectId.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_letters(name text) RETURNS text
  LANGUAGE sql IMMUTABLE RETURN lower(regexp_replace(name COLLATE "default", '[^[:alnum:]]', '', 'g'));
COMMENT ON FUNCTION idgen_catalog.adopt_letters(text) IS 'the letters and digits of a name';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_noun_pattern(table_name text) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT '(' || noun || '|' || regexp_replace(noun, 's$', '') || '|' || regexp_replace(noun, 'es$', '') || '|'
                 || regexp_replace(noun, 'ies$', 'y') || ')' FROM idgen_catalog.adopt_letters(table_name) noun);
COMMENT ON FUNCTION idgen_catalog.adopt_noun_pattern(text) IS 'matches the letters of a table''s name, or of its singular';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_is_named_after(sequence_name text, table_name text, col text) RETURNS boolean
  LANGUAGE sql IMMUTABLE
  RETURN idgen_catalog.adopt_letters(sequence_name) ~ ('^(seq|sq|s)?' || idgen_catalog.adopt_noun_pattern(table_name)
           || '(' || idgen_catalog.adopt_letters(col) || '|ids?|pk)?(seq|sequence|sq)?$');
COMMENT ON FUNCTION idgen_catalog.adopt_is_named_after(text, text, text) IS
  'whether a sequence has a name that is usual for this column''s';

-- given is the argument seq, in which '-' says that there is none.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_key_sequence(key idgen_catalog.adopt_column, given regclass, kind text)
  RETURNS regclass LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  candidates regclass[];
BEGIN
  IF given <> 0 AND NOT EXISTS (SELECT FROM pg_class WHERE oid = given AND relkind = 'S' AND relpersistence <> 't') THEN
    RAISE wrong_object_type USING MESSAGE = format('"%s" is not a permanent sequence', given),
      HINT = 'Name the sequence that the application draws the key from, or give seq => ''-'' if there is none.';
  ELSIF given <> key.seq THEN
    RAISE invalid_parameter_value USING MESSAGE = format('column "%s" of "%s" draws from sequence %s', key.name, key.tbl, key.seq),
      HINT = 'Leave out the argument seq.';
  ELSIF key.seq IS NOT NULL OR given IS NOT NULL THEN
    RETURN coalesce(key.seq, nullif(given, 0));
  ELSIF key.old_default ~ '\m(nextval|idgen_\w+)\(''([^'']|'''')+''::regclass|\midgen_snowflake\(' THEN
    -- The keys are not a sequence's own values. They may be spaced out, so as to miss another node's.
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('a counter would give other values than the default of column "%s"', key.name),
      'If any value above the rows will do, add the argument seq => ''-''.', format('The default is %s.', key.old_default))
      WHERE kind = 'counter';
    RETURN NULL;
  END IF;

  candidates := ARRAY(
    SELECT seqrelid FROM pg_sequence JOIN pg_class s ON s.oid = seqrelid
     WHERE relpersistence <> 't' AND relnamespace <> 'idgen_catalog'::regnamespace AND lower(relname) IN (
       SELECT idgen_catalog.adopt_words(code) FROM (
         SELECT key.old_default
         UNION ALL
         SELECT coalesce(pg_get_function_sqlbody(p.oid), prosrc) FROM pg_attrdef d
           JOIN pg_depend ON (classid, objid) = (d.tableoid, d.oid) JOIN pg_proc p ON (refclassid, refobjid) = (p.tableoid, p.oid)
          WHERE (adrelid, adnum) = (key.tbl, key.num)) source (code) WHERE code ~* '\m(nextval|idgen_incr)\M')
     ORDER BY relname);
  IF candidates <> '{}' THEN
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('the default may draw column "%s" from sequence %s', key.name, array_to_string(candidates, ' or ')),
      format('If the keys are its values, add the argument seq => %L. If not, add seq => ''-''.', candidates[1]));
  END IF;

  candidates := ARRAY(
    SELECT objid FROM pg_depend JOIN pg_sequence ON seqrelid = objid
     WHERE (classid, refclassid, refobjid, refobjsubid, deptype) = ('pg_class'::regclass, 'pg_class'::regclass, key.tbl, key.num, 'a')
     ORDER BY 1);
  IF cardinality(candidates) = 1 THEN
    RETURN candidates[1];
  ELSIF candidates = '{}' THEN
    candidates := ARRAY(
      SELECT s.oid FROM pg_class t, pg_sequence JOIN pg_class s ON s.oid = seqrelid
       WHERE t.oid = key.tbl AND s.relnamespace IN (t.relnamespace, to_regnamespace('public'))
         AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (s.tableoid, s.oid) AND deptype <> 'n')
         AND (idgen_catalog.adopt_is_named_after(s.relname, t.relname, key.name)
              -- Those that Hibernate, JHipster and EclipseLink share among all tables.
              OR s.relname IN ('hibernate_sequence', 'sequence_generator', 'seq_gen_sequence')
              OR lower(s.relname) IN (SELECT idgen_catalog.adopt_words(prosrc) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
                                       WHERE tgrelid = key.tbl AND prosrc ~* ('\mnew\."?' || idgen_catalog.adopt_letters(key.name))))
       ORDER BY idgen_catalog.adopt_is_named_after(s.relname, t.relname, key.name) DESC, s.relname);
  END IF;
  IF candidates <> '{}' THEN
    PERFORM idgen_catalog.adopt_refuse(
      key.tbl, '55000', format('the application may draw column "%s" from sequence %s', key.name, array_to_string(candidates, ' or ')),
      format('If it does, add the argument seq => %L. If it draws from no sequence, add seq => ''-''.', candidates[1]));
  END IF;
  RETURN NULL;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_key_sequence(idgen_catalog.adopt_column, regclass, text) IS
  'the sequence that a key''s values come from';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_sharers(plan idgen_catalog.adopt_plan)
  RETURNS TABLE (tbl regclass, col name, is_narrow boolean, calls_nextval boolean)
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY
  SELECT adrelid::regclass, attname, attlen IN (2, 4), pg_get_expr(adbin, adrelid) ~ '\mnextval\('
    FROM pg_depend JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
    JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
   WHERE (refclassid, refobjid) = ('pg_class'::regclass, plan.seq) AND attinhcount = 0
     AND (adrelid, adnum) NOT IN (SELECT c.tbl::oid, c.num FROM unnest(plan.columns) c);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_sharers(idgen_catalog.adopt_plan) IS
  'the other columns whose defaults use the key''s sequence';

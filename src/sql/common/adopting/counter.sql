CREATE OR REPLACE FUNCTION idgen_catalog.adopt_sequence_name(tbl regclass, col name) RETURNS name
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  schema oid;
  stem text;
  suffix text := '_seq';
  tries integer := 0;
BEGIN
  SELECT relnamespace, relname || '_' || col INTO schema, stem FROM pg_class WHERE oid = tbl;
  LOOP
    IF (stem || suffix)::name::text <> stem || suffix THEN
      stem := left(stem, -1);
    ELSIF EXISTS (SELECT FROM pg_class WHERE relnamespace = schema AND relname = stem || suffix)
       OR EXISTS (SELECT FROM pg_type WHERE typnamespace = schema AND typname = stem || suffix) THEN
      tries := tries + 1;
      suffix := '_seq' || tries;
    ELSE
      RETURN stem || suffix;
    END IF;
  END LOOP;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_sequence_name(regclass, name) IS
  'a name for a column''s sequence that is free in the table''s schema';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_counter_steps(
    plan idgen_catalog.adopt_plan, free_name name, old_access text[], inserters text)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key record;
  statements text[];
  notes text[];
BEGIN
  SELECT c.*, s.*, t.relowner::regrole AS owner, q.relpersistence,
         q.relnamespace::regnamespace AS schema
    INTO key
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
    LEFT JOIN pg_sequence s ON seqrelid = c.seq LEFT JOIN pg_class q ON q.oid = c.seq
   WHERE c.is_key AND NOT c.is_inherited;

  IF key.is_identity THEN
    notes := '{"An identity takes its sequence with it, so a copy takes over the name."}';
    statements := ARRAY[
      format('ALTER SEQUENCE %s RENAME TO %I;', key.seq, free_name),
      format('CREATE SEQUENCE %s AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s;',
             key.seq, key.seqtypid::regtype, key.seqincrement, key.seqmin, key.seqmax, key.seqstart,
             key.seqcache),
      format('SELECT setval(%L, last_value, is_called) FROM %s.%I;', key.seq, key.schema, free_name)
    ] || old_access;
  ELSIF key.seq IS NULL THEN
    statements := ARRAY[format('CREATE SEQUENCE %s AS %s;', plan.counter, key.base),
                        format('ALTER SEQUENCE %s OWNER TO %s;', plan.counter, key.owner)];
  ELSE
    notes := 'This locks the sequence, so that nobody draws while it moves.'::text || ARRAY(
      SELECT format('Adopt %s.%I too: it shares the sequence, and nextval slows idgen_incr down.',
                    adrelid::regclass, attname)
        FROM pg_depend JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
        JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
       WHERE (refclassid, refobjid) = ('pg_class'::regclass, key.seq) AND attinhcount = 0
         AND (adrelid, adnum) <> (key.tbl, key.num) AND pg_get_expr(adbin, adrelid) ~ '\mnextval\('
       ORDER BY 1);
    statements := ARRAY[format('ALTER SEQUENCE %s %s;', key.seq,
                               CASE key.relpersistence WHEN 'u' THEN 'SET LOGGED' ELSE 'NO CYCLE' END)];
  END IF;
  RETURN QUERY SELECT 'sequence', CASE n WHEN 1 THEN notes END, statement
                 FROM unnest(statements) WITH ORDINALITY s (statement, n);

  IF key.is_identity OR key.seq IS NULL THEN
    RETURN QUERY SELECT 'default', NULL::text[],
      format('ALTER SEQUENCE %s OWNED BY %s.%I;', plan.counter, key.tbl, key.name);
  END IF;
  -- nextval takes the same grants as idgen_incr, so a serial column gives nobody more.
  IF EXISTS (SELECT FROM unnest(plan.columns)
              WHERE is_key AND (is_identity OR seq IS NULL OR seq <> key.seq)) THEN
    RETURN QUERY SELECT 'default', '{"Whoever inserts needs the sequence."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', plan.counter, inserters) WHERE inserters <> '';
  ELSIF NOT has_sequence_privilege(key.owner::oid, key.seq, 'USAGE, UPDATE') THEN
    RETURN QUERY SELECT 'default', '{"A table is checked and caught up as its owner."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', key.seq, key.owner);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_counter_steps(idgen_catalog.adopt_plan, name, text[], text) IS
  'the steps that give a key a sequence for idgen_incr';

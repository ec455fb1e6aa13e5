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

-- A sequence is dropped and restarted with the table that owns it, so nothing else may draw from it.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_may_own(plan idgen_catalog.adopt_plan) RETURNS boolean
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_class s, pg_class t
     WHERE (s.oid, t.oid) = (plan.seq, plan.tbl) AND (s.relnamespace, s.relowner) = (t.relnamespace, t.relowner)
       AND (NOT plan.is_drawn_outside OR idgen_catalog.adopt_is_named_after(s.relname, t.relname, plan.col))
       AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid) = (s.tableoid, s.oid) AND deptype <> 'n')
       AND NOT EXISTS (SELECT FROM pg_depend LEFT JOIN pg_attrdef d ON (classid, objid) = (d.tableoid, d.oid)
                        WHERE (refclassid, refobjid) = (s.tableoid, s.oid)
                          AND (d.oid IS NULL OR (adrelid, adnum) NOT IN (
                                 SELECT tbl::oid, num FROM unnest(plan.columns) WHERE is_key)))
       AND NOT EXISTS (SELECT FROM idgen_catalog.adopt_users_routines(plan.home) r JOIN pg_proc p ON p.oid = r
                        WHERE lower(s.relname) IN (SELECT idgen_catalog.adopt_words(prosrc))));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_may_own(idgen_catalog.adopt_plan) IS
  'whether the key can safely become the owner of a sequence that has none';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_counter_steps(plan idgen_catalog.adopt_plan)
  RETURNS SETOF idgen_catalog.adopt_step
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  free_name constant name := idgen_catalog.adopt_sequence_name(plan.tbl, plan.col);
  key record;
  statements text[];
  notes text[];
BEGIN
  SELECT c.*, s.*, t.relowner::regrole AS owner, q.relpersistence,
         q.relnamespace::regnamespace AS schema
    INTO key
    FROM unnest(plan.columns) c JOIN pg_class t ON t.oid = c.tbl
    LEFT JOIN pg_sequence s ON seqrelid = plan.seq LEFT JOIN pg_class q ON q.oid = plan.seq
   WHERE c.is_key AND NOT c.is_inherited;

  IF key.is_identity THEN
    notes := '{"An identity takes its sequence with it, so a copy takes over the name."}';
    statements := ARRAY[
      format('ALTER SEQUENCE %s RENAME TO %I;', key.seq, free_name),
      format('CREATE SEQUENCE %s AS %s INCREMENT %s MINVALUE %s MAXVALUE %s START %s CACHE %s;',
             key.seq, key.seqtypid::regtype, key.seqincrement, key.seqmin, key.seqmax, key.seqstart,
             key.seqcache),
      format('PERFORM setval(%L, last_value, is_called) FROM %s.%I;', key.seq, key.schema, free_name)
    ] || ARRAY(SELECT idgen_catalog.adopt_access(key.seq));
  ELSIF plan.seq IS NULL THEN
    statements := ARRAY[format('CREATE SEQUENCE %s AS %s;', plan.counter, key.base),
                        format('ALTER SEQUENCE %s OWNER TO %s;', plan.counter, key.owner)];
  ELSIF key.relpersistence = 'u' THEN
    statements := ARRAY[format('ALTER SEQUENCE %s SET LOGGED;', plan.seq)];
  END IF;
  RETURN QUERY SELECT 'sequence', CASE n WHEN 1 THEN notes END, statement
                 FROM unnest(statements) WITH ORDINALITY s (statement, n);

  IF key.is_identity OR plan.seq IS NULL OR idgen_catalog.adopt_may_own(plan) THEN
    RETURN QUERY SELECT 'default', NULL::text[],
      format('ALTER SEQUENCE %s OWNED BY %s.%I;', plan.counter, key.tbl, key.name);
  END IF;
  -- nextval takes the same grants as idgen_incr, so a serial column gives nobody more.
  IF EXISTS (SELECT FROM unnest(plan.columns)
              WHERE is_key AND (is_identity OR seq IS NULL OR seq <> key.seq)) THEN
    RETURN QUERY SELECT 'default', '{"Whoever inserts needs the sequence."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', plan.counter, inserters)
      FROM idgen_catalog.adopt_inserters(plan.columns) inserters WHERE inserters <> '';
  ELSIF NOT has_sequence_privilege(key.owner::oid, key.seq, 'USAGE, UPDATE') THEN
    RETURN QUERY SELECT 'default', '{"A table is checked and caught up as its owner."}'::text[],
      format('GRANT USAGE ON SEQUENCE %s TO %s;', key.seq, key.owner);
  END IF;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_counter_steps(idgen_catalog.adopt_plan) IS
  'the steps that give a key a sequence for idgen_incr';

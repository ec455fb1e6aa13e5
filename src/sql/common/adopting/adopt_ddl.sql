CREATE OR REPLACE FUNCTION idgen_catalog.adopt_make_plan(
    home regnamespace, tbl regclass, kind text, class text, layout text, col name, seq regclass)
  RETURNS idgen_catalog.adopt_plan
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  plan idgen_catalog.adopt_plan;
  key idgen_catalog.adopt_column;
BEGIN
  PERFORM idgen_catalog.adopt_check_call(home, tbl, kind, class, layout);
  plan.home := home;
  plan.kind := kind;
  plan.class := class;
  plan.layout := layout;
  plan.new_type := CASE WHEN kind = 'high-low' THEN home || '.idgen' WHEN kind <> 'counter' THEN 'bigint' END;
  plan.tbl := tbl;
  plan.col := idgen_catalog.adopt_key(tbl, col);
  plan.columns := ARRAY(SELECT idgen_catalog.adopt_columns(tbl, plan.col, kind));
  plan.dependents := ARRAY(SELECT idgen_catalog.adopt_dependents(plan.columns));

  SELECT * INTO key FROM unnest(plan.columns) WHERE is_key AND NOT is_inherited;
  plan.seq := idgen_catalog.adopt_key_sequence(key, seq, kind);
  plan.is_drawn_outside := plan.seq IS NOT NULL AND (key.seq IS NULL OR plan.seq IS NOT DISTINCT FROM seq);
  plan.counter := coalesce(plan.seq::text, (
    SELECT format('%s.%I', relnamespace::regnamespace, idgen_catalog.adopt_sequence_name(tbl, plan.col)) FROM pg_class WHERE oid = tbl));
  RETURN plan;
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_make_plan(regnamespace, regclass, text, text, text, name, regclass) IS
  'what an adoption touches';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_comment(notes text[]) RETURNS text
  LANGUAGE sql IMMUTABLE
  RETURN (SELECT coalesce(string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', ''), '') FROM unnest(notes) note
           WHERE note IS NOT NULL);
COMMENT ON FUNCTION idgen_catalog.adopt_comment(text[]) IS 'these notes as lines of comment';

CREATE OR REPLACE FUNCTION idgen_catalog.dollar_quoted(code text) RETURNS text
  LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  tag text := '$$';
BEGIN
  WHILE strpos(code || '$', tag) > 0 LOOP
    tag := '$_' || substr(tag, 2);
  END LOOP;
  RETURN tag || code || tag;
END $body$;
COMMENT ON FUNCTION idgen_catalog.dollar_quoted(text) IS 'code as a literal that is easy to read';

-- Runs of plain SQL are executed as a string. PL/pgSQL would keep a plan for each statement, and the server
-- would go through all those at every change of the catalogs.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_body(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    WITH placed AS (
      SELECT idgen_catalog.adopt_comment(step.notes) || step.statement AS code,
             step.statement ~ '^(ALTER|ANALYZE|COMMENT|CREATE|DROP|GRANT|REFRESH|REVOKE) ' AS is_plain, row_number() OVER (
               ORDER BY array_position(ARRAY['lock', 'sequence', 'position', 'drop parts', 'drop views', 'old default', 'type', 'default', 'views',
                                             'parts', 'foreign keys', 'settings', 'index settings', 'analyze', 'refresh', 'end'], step.phase),
                        step.rank, step.object COLLATE "C", step.n) AS place
        FROM (
          SELECT s.phase, s.notes, s.statement, -1000, '', s.ordinality FROM idgen_catalog.adopt_frame_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT 'sequence', NULL, statement, 1, statement, 1 FROM idgen_catalog.adopt_widenings(plan)
          UNION ALL
          SELECT 'position', '{"New ids must not meet the old ones."}', code, 1, '', 1 FROM idgen_catalog.adopt_position(plan, true) code
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 1, '', s.ordinality FROM idgen_catalog.adopt_column_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 2, '', s.ordinality FROM idgen_catalog.adopt_counter_steps(plan) WITH ORDINALITY s
           WHERE plan.kind = 'counter'
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 3, '', s.ordinality FROM idgen_catalog.adopt_setting_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 4, '', s.ordinality FROM idgen_catalog.adopt_routine_steps(plan) WITH ORDINALITY s
          UNION ALL
          SELECT s.phase, s.notes, s.statement, CASE s.phase WHEN 'drop views' THEN -d.depth ELSE d.depth END, d.host::text, s.ordinality
            FROM unnest(plan.dependents) d, idgen_catalog.adopt_view_steps(d.host) WITH ORDINALITY s WHERE d.depth IS NOT NULL
          UNION ALL
          SELECT s.phase, s.notes, s.statement, 0, s.statement, 1
            FROM unnest(plan.dependents) d, idgen_catalog.adopt_part_steps(d.catalog, d.id, d.host) s WHERE d.depth IS NULL
        ) step (phase, notes, statement, rank, object, n) WHERE step.statement IS NOT NULL
    ), run AS (
      SELECT min(place) AS place, is_plain, string_agg(code, E'\n' ORDER BY place) AS code
        FROM (SELECT *, place - row_number() OVER (PARTITION BY is_plain ORDER BY place) AS number FROM placed) p GROUP BY is_plain, number
    )
    SELECT string_agg(CASE WHEN is_plain THEN format('EXECUTE %s;', idgen_catalog.dollar_quoted(E'\n' || code || E'\n')) ELSE code END, E'\n' ORDER BY place)
      FROM run);
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_body(idgen_catalog.adopt_plan) IS 'an adoption''s steps in order, as a PL/pgSQL block';

-- It is one statement, so it does all or nothing, with any client.
CREATE OR REPLACE FUNCTION idgen_catalog.adopt_statement(plan idgen_catalog.adopt_plan) RETURNS text
  LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  suspicion record;
  notes text[];
BEGIN
  PERFORM idgen_catalog.adopt_check_rights(plan);
  PERFORM idgen_catalog.adopt_check_objects(plan);
  PERFORM idgen_catalog.adopt_check_types(plan);
  PERFORM idgen_catalog.adopt_check_triggers(plan);
  PERFORM idgen_catalog.adopt_check_last_values(plan);
  PERFORM idgen_catalog.adopt_check_room(plan);
  PERFORM idgen_catalog.adopt_check_values(plan);

  FOR suspicion IN SELECT * FROM idgen_catalog.adopt_suspicions(plan) LOOP
    RAISE WARNING USING MESSAGE = suspicion.problem, HINT = suspicion.hint;
    notes := array_append(notes, format('Warning: %s.', suspicion.problem));
  END LOOP;
  notes := notes || ARRAY[
    format('Moves %s.%I to kind %s.', plan.tbl, plan.col, plan.kind),
    CASE WHEN idgen_catalog.adopt_keeps_lastval(plan) THEN 'currval() will not see the new ids. Use RETURNING or lastval().'
         WHEN plan.kind <> 'bigint' THEN 'lastval() and currval() will not see the new ids, and may return another table''s. Use RETURNING.' END,
    (SELECT CASE WHEN bool_or(changes_type) THEN 'Tables are locked while they are rewritten.' ELSE 'No table is rewritten.' END
       FROM unnest(plan.columns))];

  RETURN format('%sDO %s;', idgen_catalog.adopt_comment(notes), idgen_catalog.dollar_quoted(E'\n' || idgen_catalog.adopt_body(plan) || E'\n'));
END $$;
COMMENT ON FUNCTION idgen_catalog.adopt_statement(idgen_catalog.adopt_plan) IS
  'refuses an adoption, or warns of what it may break and gives its statement';

-- The settings make the constants in a view's text read back the same in any session.
CREATE OR REPLACE FUNCTION @extschema@.idgen_adopt_ddl(
    tbl regclass,
    kind text DEFAULT 'counter',
    class text DEFAULT NULL,
    layout text DEFAULT 'twitter',
    col name DEFAULT NULL,
    seq regclass DEFAULT NULL) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
  SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET extra_float_digits = 3
  SET quote_all_identifiers = off SET standard_conforming_strings = on
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_statement(idgen_catalog.adopt_make_plan(idgen_catalog.home(), tbl, kind, class, layout, col, seq));
END;
COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name, regclass) IS
  'the statements that widen an integer key, or move it to a counter, snowflakes or high-low ids';

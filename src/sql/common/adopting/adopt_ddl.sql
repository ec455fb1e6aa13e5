CREATE OR REPLACE FUNCTION idgen_catalog.adopt_make_plan(
    home regnamespace, tbl regclass, kind text, class text, layout text, key name)
  RETURNS idgen_catalog.adopt_plan
  LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT home::text, kind, class, layout,
         CASE kind WHEN 'snowflake' THEN 'bigint' WHEN 'high-low' THEN home::text || '.idgen' END,
         coalesce((SELECT c.seq::text FROM unnest(found.columns) c
                    WHERE c.is_key AND NOT c.is_inherited),
                  (SELECT format('%s.%I', t.relnamespace::regnamespace,
                                 idgen_catalog.adopt_sequence_name(tbl, key))
                     FROM pg_class t WHERE t.oid = tbl)),
         tbl, key, found.columns, ARRAY(SELECT idgen_catalog.adopt_dependents(found.columns))
    FROM (SELECT array_agg(c) FROM idgen_catalog.adopt_columns(tbl, key, kind) c) found (columns);
END;
COMMENT ON FUNCTION idgen_catalog.adopt_make_plan(regnamespace, regclass, text, text, text, name) IS
  'what an adoption touches';

CREATE OR REPLACE FUNCTION idgen_catalog.adopt_statements(plan idgen_catalog.adopt_plan) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_rights(plan);
  SELECT idgen_catalog.adopt_check_objects(plan);
  SELECT idgen_catalog.adopt_check_types(plan);
  SELECT idgen_catalog.adopt_check_room(plan);
  SELECT idgen_catalog.adopt_check_values(
    (plan).tbl, idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, false)));

  -- A comment shares a row with its statement, since some drivers refuse an empty one.
  SELECT concat((SELECT string_agg('-- ' || translate(note, E'\n\r', '  ') || E'\n', '')
                   FROM unnest(step.notes) note), step.statement)
    FROM (
      SELECT s.phase, s.notes, s.statement, 0, '', s.ordinality
        FROM idgen_catalog.adopt_frame_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT 'position', '{"New ids start above every old one."}',
             idgen_catalog.adopt_block(idgen_catalog.adopt_position(plan, true)), 1, '', 1
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 1, '', s.ordinality
        FROM idgen_catalog.adopt_column_steps(plan) WITH ORDINALITY s
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 2, '', s.ordinality
        FROM unnest((plan).columns) c,
             idgen_catalog.adopt_counter_steps(
               plan, idgen_catalog.adopt_sequence_name(c.tbl, c.name),
               ARRAY(SELECT idgen_catalog.adopt_access(c.seq) WHERE c.is_identity),
               idgen_catalog.adopt_inserters((plan).columns)) WITH ORDINALITY s
       WHERE (plan).kind = 'counter' AND c.is_key AND NOT c.is_inherited
      UNION ALL
      SELECT s.phase, s.notes, s.statement,
             CASE s.phase WHEN 'drop views' THEN -d.depth ELSE d.depth END, d.host::text, s.ordinality
        FROM unnest((plan).dependents) d,
             idgen_catalog.adopt_view_steps(d.host, ARRAY(SELECT idgen_catalog.adopt_access(d.host)))
               WITH ORDINALITY s
       WHERE d.depth IS NOT NULL
      UNION ALL
      SELECT s.phase, s.notes, s.statement, 0, s.statement, 1
        FROM unnest((plan).dependents) d, idgen_catalog.adopt_part_steps(d.catalog, d.id, d.host) s
       WHERE d.depth IS NULL
    ) step (phase, notes, statement, rank, object, n)
   ORDER BY array_position(ARRAY['lock', 'sequence', 'position', 'drop parts', 'drop views',
                                 'old default', 'type', 'default', 'views', 'parts', 'settings',
                                 'refresh', 'end'], step.phase),
            step.rank, step.object COLLATE "C", step.n;
END;
COMMENT ON FUNCTION idgen_catalog.adopt_statements(idgen_catalog.adopt_plan) IS
  'refuses an adoption, or puts its steps in order';

-- The settings make the constants in a view's text read back the same in any session.
CREATE OR REPLACE FUNCTION @extschema@.idgen_adopt_ddl(
    tbl regclass,
    kind text DEFAULT 'counter',
    class text DEFAULT NULL,
    layout text DEFAULT 'twitter',
    col name DEFAULT NULL) RETURNS SETOF text
  LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
  SET DateStyle = 'ISO' SET IntervalStyle = 'postgres' SET extra_float_digits = 3
  SET quote_all_identifiers = off SET standard_conforming_strings = on
BEGIN ATOMIC
  SELECT idgen_catalog.adopt_check_call(idgen_catalog.home(), tbl, kind, class, layout);
  SELECT idgen_catalog.adopt_statements(idgen_catalog.adopt_make_plan(
    idgen_catalog.home(), tbl, kind, class, layout, idgen_catalog.adopt_key(tbl, col)));
END;
COMMENT ON FUNCTION @extschema@.idgen_adopt_ddl(regclass, text, text, text, name) IS
  'the statements that move an integer key to a counter, snowflakes or high-low ids';

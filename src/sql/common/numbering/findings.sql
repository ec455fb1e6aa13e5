-- What idgen_check says of numbered columns and of defaults that call idgen_gapless.
CREATE OR REPLACE FUNCTION idgen_catalog.check_numbering()
  RETURNS TABLE (severity text, object text, problem text, fix text)
  LANGUAGE sql SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
SELECT * FROM (
  SELECT 'error', concat_ws('.', setup.tbl, quote_ident(col)), problem, fix
    FROM idgen_catalog.readable_numbering s, idgen_catalog.setup_of(s.tbl, s.series) setup, LATERAL (VALUES
      (NOT idgen_catalog.is_whole(s.tbl, s.series), 'a trigger that numbers the column is missing or switched off',
       CASE WHEN format IS NULL THEN '-- Call idgen_number_rows again, or idgen_stop_numbering.'
            ELSE idgen_catalog.setup_call(setup) END),
      (NOT idgen_catalog.may_draw_gapless(owner), 'the column is numbered, but its owner may not execute idgen_gapless',
       format('GRANT EXECUTE ON FUNCTION %s.idgen_gapless(text, text, text, @date_type@) TO %s; -- which lets it '
              'draw from every series', idgen_catalog.home(), owner::regrole)),
      (idgen_catalog.has_value_by_default(s.tbl, col), 'the column is numbered, but its default fills it first',
       format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT NULL;', setup.tbl, col))) finding (applies, problem, fix)
   WHERE applies AND NOT is_inherited AND (idgen_catalog.table_named(s.tbl)).relpersistence <> 't'
  UNION ALL
  SELECT DISTINCT 'warning', tbl::regclass::text, 'the table is locked, so its numbers were not checked',
         '-- Check again when the transaction that holds it has ended.'
    FROM idgen_catalog.numbering_part JOIN pg_class c ON c.oid = tbl
   WHERE tbl IN (SELECT idgen_catalog.locked_tables()) AND NOT is_inherited AND relpersistence <> 't'
  UNION ALL
  SELECT 'warning', format('%s.%I', tbl, col),
         'the default draws a gapless number also for a row that ON CONFLICT or a trigger skips',
         CASE WHEN call ->> 'zone' IS NULL OR call - '{series,format,zone}'::text[] <> '{}'
           THEN '-- Drop the default, and call idgen_number_rows with the same series.'
           ELSE format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT NULL; '
                       'SELECT %s.idgen_number_rows(%1$L::regclass, %2$L, %4$L, %5$L, series => %6$L);',
                       tbl, col, idgen_catalog.home(), format, call ->> 'zone', series) END
    FROM idgen_catalog.gapless_defaults() JOIN pg_class c ON c.oid = tbl,
         idgen_catalog.gapless_call(idgen_catalog.default_of(tbl, idgen_catalog.column_named(tbl, col))) call
   WHERE relkind <> 'f' AND relpersistence <> 't' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = tbl)
   ORDER BY 1, 2, 3
) findings;
END;

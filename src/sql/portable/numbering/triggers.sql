-- The triggers through which a row of a numbered table passes.

CREATE OR REPLACE FUNCTION idgen_catalog.numbering_functions() RETURNS oid[]
  LANGUAGE sql STABLE
  RETURN ARRAY['idgen_catalog.propose()'::regprocedure, 'idgen_catalog.fill_in()'::regprocedure,
               'idgen_catalog.end_statement()'::regprocedure, 'idgen_catalog.guard_table()'::regprocedure]::oid[];

-- The further arguments with which make_plain_note can number an insert, if the server's own functions
-- can print the format: the series as its triggers' arguments begin, how many those triggers are, whether
-- rows are dated, the zone, to_char's template for the period, start_at, that for the number, the count's width.
CREATE OR REPLACE FUNCTION idgen_catalog.plain_arguments(setup idgen_catalog.setup, f idgen_catalog.format) RETURNS text
  LANGUAGE sql STABLE SET bytea_output = hex
  RETURN (
    SELECT format(', %L, %L, %L, %L, %L, %L, %L, %L, %L',
                  convert_to(setup.series, getdatabaseencoding()) || decode('00', 'hex'),
                  9 + setup.sealed::integer + idgen_catalog.sees_deletes(setup)::integer,
                  CASE WHEN setup.dated_by IS NULL THEN '' ELSE 'dated' END, zone, idgen_catalog.period_template(f.period),
                  setup.start_at, template, f.counter_width, 'plain')
      FROM (SELECT string_agg(CASE WHEN hit[1] IS NULL THEN '"' || regexp_replace(hit[2], E'["\\\\]', E'\\\\\\&') || '"'
                                   ELSE coalesce(('{YYYY,YY,IYYY,IY,Q,MM,MON,FMRM,IW,DD,HH24}'::text[])[hit[1]::integer] || '""', '"%s"')
                                   END, '' ORDER BY place)
              FROM regexp_matches(f.pieces[1] COLLATE "C", '%([0-9]+)[$]s|(%%|.)', 'g') WITH ORDINALITY pieces (hit, place)) made (template),
           LATERAL (SELECT CASE WHEN idgen_catalog.is_on_calendar(setup.tbl, setup.dated_by) THEN 'UTC' ELSE setup.zone END) given (zone)
     WHERE f.fields <@ ((idgen_catalog.field_names())[:11] || '{count}') AND f.period <> 'fiscal' AND f.day_starts = 0
       AND zone COLLATE "C" ~ '^(UTC|[A-Za-z_]+/[A-Za-z_/-]+)$' AND (idgen_catalog.table_named(setup.tbl)).relkind = 'r'
       AND (idgen_catalog.type_of(setup.tbl, setup.col) IN ('text', 'varchar') OR setup.format = '{0}'));

-- The first column in each condition is the numbered one. That for proposing names no other, so it
-- stays to refuse rows when another is dropped.
CREATE OR REPLACE FUNCTION idgen_catalog.row_triggers(setup idgen_catalog.setup, columns name[])
  RETURNS TABLE (suffix text, events text, condition text, function text, arguments text)
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_row constant text := format(
    'ROW(%s, ARRAY[%s]::text[], ARRAY[%s]::text[], %s, (%s) IS TRUE)::idgen_catalog.row_facts',
    idgen_catalog.number_sql(setup.tbl, setup.col, 'new'),
    array_to_string(idgen_catalog.texts_sql(setup.tbl, setup.per, 'new'), ', '),
    array_to_string(idgen_catalog.texts_sql(setup.tbl, setup.printed, 'new'), ', '),
    idgen_catalog.date_sql(setup.dated_by, 'new'), coalesce(setup.condition, 'true'));
  old_row constant text := idgen_catalog.on_old_row(new_row);
  f constant idgen_catalog.format := idgen_catalog.read_row_format(setup.format);
  rules constant text := quote_literal(ROW(
    f, setup.format, setup.zone, idgen_catalog.type_of(setup.tbl, setup.col),
    setup.dated_by IS NOT NULL, idgen_catalog.is_on_calendar(setup.tbl, setup.dated_by), setup.start_at, setup.sealed,
    setup.in_order, NOT setup.printed <@ setup.per, idgen_catalog.widest_count(setup))::text);
  always constant text := format('new.%I IS NULL OR true', setup.col);
  judge constant text := format('idgen_catalog.judge(new.tableoid, %L, %s, ', setup.series, new_row);
BEGIN
  RETURN QUERY VALUES
    ('before_due', 'BEFORE INSERT OR UPDATE', format(
       $w$set_config('idgen_portable.new', ARRAY[%s::text, current_setting('search_path'), idgen_catalog.statement_mark()]::text,
                     true) IS NULL$w$, idgen_catalog.before_generating(setup.tbl, new_row)), 'fill_in', NULL),
    ('before_due_update', 'BEFORE UPDATE',
     format($w$set_config('idgen_portable.old', %s::text, true) IS NULL$w$, old_row), 'fill_in', NULL),
    ('before_insert', 'BEFORE INSERT', always, 'propose', concat(rules, idgen_catalog.plain_arguments(setup, f))),
    ('before_update', 'BEFORE UPDATE', always, 'propose', rules),
    ('before_write', 'BEFORE INSERT OR UPDATE',
     format($w$(%s) AND current_setting('idgen_portable.fill', true) <> ''$w$, always), 'fill_in', NULL),
    ('after_insert', 'AFTER INSERT', format('%sNULL, %L)', judge, setup.in_order), 'end_statement', NULL),
    ('after_update', 'AFTER UPDATE', format('%s%s, %L)', judge, old_row, setup.in_order), 'end_statement', NULL),
    ('after_delete', 'AFTER DELETE',
     format('idgen_catalog.judge_deletion(old.tableoid, %L, %s, %L)', setup.series, old_row, setup.sealed), 'end_statement', NULL),
    ('after_statement', format('AFTER INSERT OR UPDATE OF %I', setup.col), NULL, 'end_statement', NULL);
END $$;

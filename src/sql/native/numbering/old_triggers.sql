-- Dumps of version 1.1 name these three in their triggers. They only raise an error.
CREATE OR REPLACE FUNCTION @extschema@.idgen_number_row() RETURNS trigger
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_row() IS 'for restoring the numbered tables of version 1.1';

CREATE OR REPLACE FUNCTION @extschema@.idgen_has_number(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS 'for restoring the numbered tables of version 1.1';

CREATE OR REPLACE FUNCTION @extschema@.idgen_take_number(tbl oid, series text, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for restoring the numbered tables of version 1.1';

-- Such a set-up has four triggers, and that before an insert has the columns:
--   WHEN (idgen_has_number(number, date or now(), per...) OR condition)
CREATE OR REPLACE FUNCTION idgen_catalog.convert_old_setups(of_table oid, least_triggers integer) RETURNS void
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record;
  parts text[];
  columns name[];
BEGIN
  FOR old IN SELECT array_agg(t.oid) AS triggers, min(t.oid) FILTER (WHERE tgtype = 7) AS before_insert,
                    min(idgen_catalog.first_column_in(t.oid)) AS col
               FROM pg_trigger t JOIN pg_proc p ON p.oid = tgfoid
              WHERE tgrelid = of_table AND tgparentid = 0 AND tgnargs = 3
                AND (pronamespace, proname) = (idgen_catalog.home(), 'idgen_number_row')
              GROUP BY tgargs HAVING count(*) >= least_triggers
  LOOP
    parts := regexp_match(idgen_catalog.when_of(old.before_insert),
                          '^[(](?:"[^"]*"|[^"(])*[(]((?:"[^"]*"|now[(][)]|[^")])*)[)] OR[[:space:]]+(.*)[)]$');
    columns := ARRAY(SELECT (parse_ident(token))[2] FROM idgen_catalog.tokens_in(parts[1])
                      WHERE token LIKE 'new.%' OR token = 'now' ORDER BY place);
    PERFORM idgen_catalog.convert_setup(
      old.triggers, old.col, CASE WHEN parts IS NOT NULL THEN columns[3:] END, columns[2], parts[2]);
  END LOOP;
END $$;

CREATE OR REPLACE FUNCTION idgen_catalog.convert_restored_setups() RETURNS event_trigger
  LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM idgen_catalog.convert_old_setups(tgrelid, 4) FROM pg_event_trigger_ddl_commands(), LATERAL (
    SELECT tgrelid FROM pg_trigger t WHERE (t.tableoid, t.oid) = (classid, objid)
       AND (SELECT proname FROM pg_proc WHERE oid = tgfoid) = 'idgen_number_row' OFFSET 0) made;
END $$;

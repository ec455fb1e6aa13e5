CREATE FUNCTION @extschema@.idgen_number_rows(
    tbl regclass,
    col name,
    format text DEFAULT '{0}',
    zone text DEFAULT 'UTC',
    per name[] DEFAULT '{}',
    dated_by name DEFAULT NULL,
    only_when text DEFAULT NULL,
    series text DEFAULT NULL) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_rows(regclass, name, text, text, name[], name, text, text)
  IS 'makes a table fill a column with numbers that have no holes';

CREATE FUNCTION @extschema@.idgen_stop_numbering(tbl regclass, col name) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_stop_numbering(regclass, name) IS
  'undoes idgen_number_rows; the numbers and the series stay';

CREATE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off;
COMMENT ON FUNCTION @extschema@.idgen_holes(regclass, name) IS
  'the ranges of gapless numbers that were given out and that no row has';

-- Writers, and whoever adds a partition or restores the table, must be able to execute these three.
CREATE FUNCTION @extschema@.idgen_number_row() RETURNS trigger
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_row() IS
  'for the triggers of idgen_number_rows: offers a row the next number';

CREATE FUNCTION @extschema@.idgen_has_number(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS
  'for the triggers of idgen_number_rows: whether the first argument is neither NULL nor empty';

CREATE FUNCTION @extschema@.idgen_take_number(tbl oid, series text, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for the triggers of idgen_number_rows: counts the number of a row that was stored';


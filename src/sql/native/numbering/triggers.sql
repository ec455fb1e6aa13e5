-- Writers, and whoever adds a partition or restores the table, must be able to execute these three.
CREATE OR REPLACE FUNCTION @extschema@.idgen_number_row() RETURNS trigger
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_number_row() IS
  'for the triggers of idgen_number_rows: offers a row the next number';

CREATE OR REPLACE FUNCTION @extschema@.idgen_has_number(VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_has_number("any") IS
  'for the triggers of idgen_number_rows: whether the first argument is neither NULL nor empty';

CREATE OR REPLACE FUNCTION @extschema@.idgen_take_number(tbl oid, series text, VARIADIC "any") RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_take_number(oid, text, "any") IS
  'for the triggers of idgen_number_rows: counts the number of a row that was stored';

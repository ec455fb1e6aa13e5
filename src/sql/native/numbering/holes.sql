CREATE OR REPLACE FUNCTION @extschema@.idgen_holes(tbl regclass, col name)
  RETURNS TABLE (series text, period bigint, first bigint, last bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off;

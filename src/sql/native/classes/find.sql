CREATE OR REPLACE FUNCTION @extschema@.idgen_classes() RETURNS TABLE (class text, tbl regclass, col name)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_find(id @extschema@.idgen) RETURNS TABLE (tbl regclass, data jsonb)
  AS 'MODULE_PATHNAME' LANGUAGE c STABLE STRICT ROWS 1 COST 1000;

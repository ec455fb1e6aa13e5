CREATE OR REPLACE FUNCTION @extschema@.idgen_next(class text) RETURNS @extschema@.idgen
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_advance(session bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'guarded_idgen_advance' LANGUAGE c VOLATILE;

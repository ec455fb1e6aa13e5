CREATE OR REPLACE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

CREATE OR REPLACE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;

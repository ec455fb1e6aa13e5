CREATE FUNCTION @extschema@.idgen_incr(seq regclass) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';

CREATE FUNCTION @extschema@.idgen_segment(
    seq regclass,
    size bigint,
    OUT first bigint,
    OUT last bigint,
    OUT step bigint)
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';


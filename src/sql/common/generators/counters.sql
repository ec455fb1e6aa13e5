COMMENT ON FUNCTION @extschema@.idgen_incr(regclass) IS
  'the next value of a sequence, which is never returned again';
COMMENT ON FUNCTION @extschema@.idgen_segment(regclass, bigint) IS
  'consecutive values of a sequence, for a client to hand out';
COMMENT ON FUNCTION @extschema@.idgen_incr_set(regclass, bigint) IS
  'makes a counter go on above last, never back, and returns its position';

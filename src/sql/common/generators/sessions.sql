COMMENT ON FUNCTION @extschema@.idgen_next(text) IS 'a new high-low id of this class';
COMMENT ON FUNCTION @extschema@.idgen_advance(bigint) IS
  'moves the frontier up to this session, retires those below, returns the frontier';

COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';

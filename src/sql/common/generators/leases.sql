-- A session between the server's and the frontier was leased, even if nothing else is left of that.
CREATE OR REPLACE VIEW idgen_catalog.leasing AS
  SELECT bool_or(state IN ('leased', 'parked')) OR max(session) > min(session) + 1 AS has_begun FROM @extschema@.idgen_sessions;

COMMENT ON FUNCTION @extschema@.idgen_lease(text) IS
  'leases a session to an application that makes ids itself';
COMMENT ON FUNCTION @extschema@.idgen_release(uuid, bigint) IS
  'parks a leased session; false if the token is unknown or used';
COMMENT ON VIEW @extschema@.idgen_sessions IS 'the frontier and the sessions in use or parked';

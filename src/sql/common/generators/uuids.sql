CREATE OR REPLACE FUNCTION idgen_catalog.bits_of(id uuid) RETURNS bit(128)
  LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN ('x' || encode(uuid_send(id), 'hex'))::bit(128);

COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';
COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';

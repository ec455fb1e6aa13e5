CREATE OR REPLACE FUNCTION @extschema@.idgen_ulid_time(id text) RETURNS timestamptz
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.time_at(idgen_catalog.bits_of(@extschema@.idgen_from_ulid(id))::bit(48)::bigint);

COMMENT ON FUNCTION @extschema@.idgen_typeid(text) IS 'a new TypeID, which holds a version 7 UUID';
COMMENT ON FUNCTION @extschema@.idgen_to_typeid(uuid, text) IS 'a UUID as a TypeID';
COMMENT ON FUNCTION @extschema@.idgen_from_typeid(text, text) IS
  'the UUID in a TypeID, or NULL if the text is none or has another prefix';
COMMENT ON FUNCTION @extschema@.idgen_ulid() IS 'a new ULID, which holds a version 7 UUID';
COMMENT ON FUNCTION @extschema@.idgen_to_ulid(uuid) IS 'a UUID as a ULID';
COMMENT ON FUNCTION @extschema@.idgen_from_ulid(text) IS 'a ULID as a UUID, or NULL if the text is none';
COMMENT ON FUNCTION @extschema@.idgen_ulid_time(text) IS 'the time of a ULID, or NULL if the text is none';

CREATE FUNCTION @extschema@.idgen_uuid4() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid4() IS 'a random UUID';

CREATE FUNCTION @extschema@.idgen_uuid7() RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7() IS
  'a time-ordered UUID that increases across connections';

CREATE FUNCTION @extschema@.idgen_uuid7_time(id uuid) RETURNS timestamptz
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_time(uuid) IS 'the time of a version 7 UUID, or NULL';

CREATE FUNCTION @extschema@.idgen_uuid7_min(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_min(timestamptz) IS
  'the lowest version 7 UUID of a moment';

CREATE FUNCTION @extschema@.idgen_uuid7_at(at timestamptz) RETURNS uuid
  AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid7_at(timestamptz) IS 'a new version 7 UUID of a moment';


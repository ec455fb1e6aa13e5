CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal) IS
  'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_union(internal, internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_union(internal, internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_compress(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_compress(internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_fetch(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_fetch(internal) IS 'GiST support';

CREATE OR REPLACE FUNCTION @extschema@.idgen_gist_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_sortsupport(internal) IS 'GiST support';

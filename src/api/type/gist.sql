CREATE FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal)
  RETURNS boolean
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal) IS
  'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_union(internal, internal) RETURNS bytea
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_union(internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_compress(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_compress(internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_penalty(internal, internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_picksplit(internal, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_same(bytea, bytea, internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_fetch(internal) RETURNS internal
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_fetch(internal) IS 'GiST support';

CREATE FUNCTION @extschema@.idgen_gist_sortsupport(internal) RETURNS void
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_gist_sortsupport(internal) IS 'GiST support';

-- With the strategy numbers of PostgreSQL's own GiST classes, which 18 can translate.
CREATE OPERATOR CLASS @extschema@.idgen_ops DEFAULT FOR TYPE @extschema@.idgen USING gist AS
  OPERATOR 18 @extschema@.=,
  OPERATOR 19 @extschema@.<>,
  OPERATOR 20 @extschema@.<,
  OPERATOR 21 @extschema@.<=,
  OPERATOR 22 @extschema@.>,
  OPERATOR 23 @extschema@.>=,
  FUNCTION 1 @extschema@.idgen_gist_consistent(internal, @extschema@.idgen, smallint, oid, internal),
  FUNCTION 2 @extschema@.idgen_gist_union(internal, internal),
  FUNCTION 3 @extschema@.idgen_gist_compress(internal),
  FUNCTION 5 @extschema@.idgen_gist_penalty(internal, internal, internal),
  FUNCTION 6 @extschema@.idgen_gist_picksplit(internal, internal),
  FUNCTION 7 @extschema@.idgen_gist_same(bytea, bytea, internal),
  FUNCTION 9 @extschema@.idgen_gist_fetch(internal),
  FUNCTION 11 @extschema@.idgen_gist_sortsupport(internal),
  STORAGE bytea;

-- For WITHOUT OVERLAPS. After pg_upgrade from an older server, idgen_check advises the same.
DO $$ BEGIN
  IF to_regproc('gist_translate_cmptype_common') IS NOT NULL THEN
    EXECUTE format('ALTER OPERATOR FAMILY %s.idgen_ops USING gist ADD FUNCTION 12 ("any", "any") '
                   'gist_translate_cmptype_common(integer)',
                   (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'idgen'));
  END IF;
END $$;


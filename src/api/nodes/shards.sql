CREATE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_int8_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';

CREATE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';

CREATE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_uuid_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';

CREATE FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) IS
  'partitioning hash';

CREATE FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) IS
  'partitioning hash';

CREATE OPERATOR CLASS @extschema@.idgen_int8_modulo_ops FOR TYPE bigint USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 hashint8(bigint),
  FUNCTION 2 @extschema@.idgen_int8_modulo_hash(bigint, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_int8_modulo_ops USING hash IS
  'partitions by idgen_shard';

CREATE OPERATOR CLASS @extschema@.idgen_modulo_ops FOR TYPE @extschema@.idgen USING hash AS
  OPERATOR 1 @extschema@.=,
  FUNCTION 1 @extschema@.idgen_hash(@extschema@.idgen),
  FUNCTION 2 @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_modulo_ops USING hash IS
  'partitions by idgen_shard';

CREATE OPERATOR CLASS @extschema@.idgen_uuid_modulo_ops FOR TYPE uuid USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 uuid_hash(uuid),
  FUNCTION 2 @extschema@.idgen_uuid_modulo_hash(uuid, bigint);
COMMENT ON OPERATOR CLASS @extschema@.idgen_uuid_modulo_ops USING hash IS
  'partitions by idgen_shard';

-- Without these, WHERE id = 77 would not prune.
ALTER OPERATOR FAMILY @extschema@.idgen_int8_modulo_ops USING hash ADD
  OPERATOR 1 = (bigint, integer),
  OPERATOR 1 = (bigint, smallint),
  OPERATOR 1 = (integer, bigint),
  OPERATOR 1 = (integer, integer),
  OPERATOR 1 = (integer, smallint),
  OPERATOR 1 = (smallint, bigint),
  OPERATOR 1 = (smallint, integer),
  OPERATOR 1 = (smallint, smallint),
  FUNCTION 1 hashint4(integer),
  FUNCTION 2 @extschema@.idgen_int4_modulo_hash(integer, bigint),
  FUNCTION 1 hashint2(smallint),
  FUNCTION 2 @extschema@.idgen_int2_modulo_hash(smallint, bigint);

CREATE FUNCTION @extschema@.idgen_shard_column(parent regclass) RETURNS name
  LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
  SELECT a.attname
    FROM pg_partitioned_table p
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (p.partrelid, p.partattrs[0])
    JOIN pg_opclass c ON c.oid = p.partclass[0]
    JOIN pg_extension e ON e.extnamespace = c.opcnamespace AND e.extname = 'idgen'
   WHERE p.partrelid = parent AND p.partnatts = 1
     AND c.opcname IN ('idgen_int8_modulo_ops', 'idgen_modulo_ops', 'idgen_uuid_modulo_ops')
$$;
COMMENT ON FUNCTION @extschema@.idgen_shard_column(regclass) IS
  'the column by whose idgen_shard a table is partitioned, or NULL';


CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_int8_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024)
  RETURNS integer
  AS 'MODULE_PATHNAME', 'idgen_uuid_shard' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE OR REPLACE FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int8_modulo_hash(bigint, bigint) IS
  'partitioning hash';

CREATE OR REPLACE FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int4_modulo_hash(integer, bigint) IS
  'partitioning hash';

CREATE OR REPLACE FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_int2_modulo_hash(smallint, bigint) IS
  'partitioning hash';

CREATE OR REPLACE FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_modulo_hash(@extschema@.idgen, bigint) IS
  'partitioning hash';

CREATE OR REPLACE FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_uuid_modulo_hash(uuid, bigint) IS
  'partitioning hash';

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard_column(parent regclass) RETURNS name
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

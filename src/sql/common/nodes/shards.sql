COMMENT ON FUNCTION @extschema@.idgen_shard(bigint, integer) IS
  'id % shards, a negative id read as unsigned';
COMMENT ON FUNCTION @extschema@.idgen_shard(@extschema@.idgen, integer) IS
  '(session + counter) % shards';
COMMENT ON FUNCTION @extschema@.idgen_shard(uuid, integer) IS
  'the last 7 bytes % shards';

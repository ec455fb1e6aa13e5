-- Of up to seven bytes.
CREATE OR REPLACE FUNCTION idgen_catalog.number_in(bytes bytea) RETURNS bigint
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN ('x' || lpad(encode(bytes, 'hex'), 16, '0'))::bit(64)::bigint;

CREATE OR REPLACE FUNCTION idgen_catalog.shard_of(key numeric, shards integer) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN key % idgen_catalog.in_range('shard count', shards, 1, 2147483647, '22023');

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id bigint, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(id + 18446744073709551616 * (id < 0)::integer, shards);

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id @extschema@.idgen, shards integer DEFAULT 1024)
  RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(@extschema@.idgen_session(id) + @extschema@.idgen_counter(id), shards);

CREATE OR REPLACE FUNCTION @extschema@.idgen_shard(id uuid, shards integer DEFAULT 1024) RETURNS integer
  LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
  RETURN idgen_catalog.shard_of(idgen_catalog.number_in(substr(uuid_send(id), 10)), shards);

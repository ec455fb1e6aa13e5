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

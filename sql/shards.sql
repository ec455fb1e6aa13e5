\a\t
SELECT opcname, amvalidate(oid) FROM pg_opclass WHERE opcname ~ '^idgen.*modulo' ORDER BY 1;

-- Stored rows depend on the constant that the server adds to a hash.
SELECT to_hex(-idgen_int8_modulo_hash(0, x'7a5b22367996dcfd'::bigint));
SELECT idgen_int8_modulo_hash(77, 0) = hashint8extended(77, 0);

CREATE SCHEMA "Shop Floor";
CREATE TABLE "Shop Floor"."By Number" (id bigint PRIMARY KEY)
  PARTITION BY HASH (id idgen_int8_modulo_ops);
CREATE TABLE by_id (id idgen PRIMARY KEY) PARTITION BY HASH (id idgen_modulo_ops);
CREATE TABLE by_uuid (id uuid PRIMARY KEY) PARTITION BY HASH (id idgen_uuid_modulo_ops);
SELECT idgen_create_shards('"Shop Floor"."By Number"', 7), idgen_create_shards('by_id', 10),
       idgen_create_shards('by_uuid', 3);
INSERT INTO "Shop Floor"."By Number"
SELECT ('x' || left(md5(n::text), 16))::bit(64)::bigint FROM sample
UNION SELECT generate_series(-100, 100);
INSERT INTO by_id SELECT DISTINCT id FROM sample;
INSERT INTO by_uuid SELECT md5(n::text)::uuid FROM sample;

-- Shards that hold rows, and rows in the wrong one.
SELECT count(DISTINCT relname), count(*) FILTER (WHERE relname <> 'By Number_' || idgen_shard(id, 7))
FROM "Shop Floor"."By Number" t JOIN pg_class c ON c.oid = t.tableoid;
SELECT count(DISTINCT relname), count(*) FILTER (WHERE relname <> 'by_id_' || idgen_shard(id, 10))
FROM by_id t JOIN pg_class c ON c.oid = t.tableoid;
SELECT count(DISTINCT relname), count(*) FILTER (WHERE relname <> 'by_uuid_' || idgen_shard(id, 3))
FROM by_uuid t JOIN pg_class c ON c.oid = t.tableoid;

-- Each integer type prunes to one shard, and to the right one.
SELECT type, plan_has(format('SELECT FROM "Shop Floor"."By Number" WHERE id = (-5)::%s', type), 'Append'),
       outcome(format('SELECT id FROM "Shop Floor"."By Number" WHERE id = (-5)::%s', type))
FROM unnest('{bigint,integer,smallint}'::text[]) type;
SELECT plan_has($$SELECT FROM by_id WHERE id = '#####1#####2cls'$$, 'Append'),
       plan_has($$SELECT FROM by_id WHERE id = '#####1#####2cls'$$, 'by_id_3');

-- The same operators still serve hash joins.
SET enable_mergejoin = off;
SET enable_nestloop = off;
SELECT count(*) FROM "Shop Floor"."By Number" JOIN generate_series(-50, 49) n ON id = n;
RESET ALL;

CREATE TABLE plain_hash (id bigint) PARTITION BY HASH (id);
CREATE TABLE two_keys (a bigint, b bigint) PARTITION BY HASH (a idgen_int8_modulo_ops, b);
CREATE TABLE a_name_of_sixty_bytes_that_leaves_no_room_for_four_digits_xx (id bigint)
  PARTITION BY HASH (id idgen_int8_modulo_ops);
CREATE TABLE "Shop Floor".part (
  gone integer,
  "Id" idgen('prt') NOT NULL DEFAULT idgen_next('prt'),
  name varchar(20) COLLATE "C" CHECK (name <> ''),
  price numeric(8, 2),
  doubled numeric GENERATED ALWAYS AS (price * 2) STORED
) PARTITION BY HASH ("Id" idgen_modulo_ops);
ALTER TABLE "Shop Floor".part DROP COLUMN gone;
CREATE INDEX "Not USING this" ON "Shop Floor".part (idgen_class_number("Id")) WHERE price > 0;
CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER east FOREIGN DATA WRAPPER nowhere;
CREATE SERVER "West" FOREIGN DATA WRAPPER nowhere;
SELECT outcomes($$
  idgen_shard_column('"Shop Floor".part')
  idgen_shard_column('plain_hash')
  idgen_create_shards(NULL)
  idgen_create_shards('sample')
  idgen_create_shards('plain_hash')
  idgen_create_shards('two_keys')
  idgen_create_shards('by_id')
  idgen_create_shards('a_name_of_sixty_bytes_that_leaves_no_room_for_four_digits_xx')
  idgen_create_shards('"Shop Floor".part', 0)
  idgen_create_shards('"Shop Floor".part', NULL)
  idgen_create_shards('"Shop Floor".part', 4, '{}')
  idgen_create_shards('"Shop Floor".part', 4, '{east,NULL}')
  idgen_create_shards('"Shop Floor".part', 4, '{east,north}')
  idgen_shard_ddl('"Shop Floor".part', 'north')
  idgen_shard_ddl('"Shop Floor".part', NULL)
  idgen_shard_ddl('plain_hash', 'east')
$$);
SELECT idgen_create_shards('"Shop Floor".part', 3, '{east,West}');
SELECT outcomes($$
  idgen_create_shards('"Shop Floor".part', 3, '{east,West}')
  idgen_create_shards('"Shop Floor".part', 3, '{West,east}')
  idgen_create_shards('"Shop Floor".part', 3)
$$);
SELECT idgen_shard_ddl('"Shop Floor".part', 'east');
SELECT idgen_shard_ddl('"Shop Floor".part', 'West');

SET client_min_messages = warning;
DROP SCHEMA "Shop Floor" CASCADE;
DROP FOREIGN DATA WRAPPER nowhere CASCADE;
DROP TABLE by_id, by_uuid, plain_hash, two_keys,
  a_name_of_sixty_bytes_that_leaves_no_room_for_four_digits_xx;

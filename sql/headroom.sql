\a\t
CREATE SCHEMA headroom;
SET search_path = headroom, public;
CREATE VIEW room AS
  SELECT tbl, col, "position", maximum, round(used_fraction::numeric, 2) AS used, limited_by FROM idgen_headroom()
  WHERE tbl IN (SELECT oid FROM pg_class WHERE relnamespace = 'headroom'::regnamespace);

-- Keys that nobody has adopted: serial, identity, owned, shared, through a domain
BEGIN;
CREATE TABLE plain (id serial PRIMARY KEY, small smallserial, other integer, words text);
SELECT setval('plain_id_seq', 2147483000);
CREATE TABLE ident (id bigint GENERATED ALWAYS AS IDENTITY (MAXVALUE 1000 START 500));
CREATE TABLE by_orm (id integer PRIMARY KEY);
CREATE SEQUENCE orm_seq INCREMENT 50 OWNED BY by_orm.id;
SELECT nextval('orm_seq'), nextval('orm_seq');
CREATE DOMAIN shared_id AS smallint DEFAULT nextval('plain_id_seq');
CREATE TABLE sharing (id shared_id, late integer DEFAULT NULL, hashed smallint DEFAULT nextval('orm_seq') % 100,
                      words text DEFAULT nextval('orm_seq'));
CREATE TEMP TABLE passing (id serial);
TABLE room;
ROLLBACK;

-- The narrowest reference counts, at any distance and through partitions
BEGIN;
CREATE TABLE parent (id bigserial PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE parent_1 PARTITION OF parent DEFAULT;
CREATE TABLE detail (id bigint PRIMARY KEY REFERENCES parent);
CREATE TABLE remark ("Detail" integer REFERENCES detail);
SELECT setval('parent_id_seq', 30000);
TABLE room;
CREATE TABLE direct (parent smallint REFERENCES parent_1);
TABLE room;
ROLLBACK;

-- Restarted below zero, descending, and over the whole range
BEGIN;
CREATE TABLE wrapped (id serial);
ALTER SEQUENCE wrapped_id_seq MINVALUE -2147483648 RESTART -214748364;
CREATE TABLE descending (id serial);
ALTER SEQUENCE descending_id_seq INCREMENT -1 MINVALUE -2147483648 RESTART -1932735283;
CREATE TABLE whole (id smallint GENERATED ALWAYS AS IDENTITY (MINVALUE -32768 START -32768));
SELECT setval('whole_id_seq', -1);
CREATE SEQUENCE wide MINVALUE -9223372036854775808 START -16384;
CREATE TABLE in_wide (id smallint DEFAULT nextval('wide'));
TABLE room;
ROLLBACK;

-- idgen's generators. A counter's position is the last value given, and not the end of its block.
BEGIN;
CREATE SEQUENCE counter;
CREATE SEQUENCE daily;
CREATE TABLE made (
  counted smallint DEFAULT idgen_incr('counter'),
  masked bigint DEFAULT idgen_mask_bigint(idgen_incr('counter'), 'it''s, (a) key', digits => 6),
  numbered smallint,
  serial integer DEFAULT idgen_serial(format => '9{0}', seq => 'daily')::integer,
  wrong bigint DEFAULT idgen_snowflake('no such layout'),
  computed bigint DEFAULT idgen_snowflake(current_user));
SELECT max(idgen_incr('counter')), idgen_serial_set('daily', 90000000, '9{0}') FROM generate_series(1, 20000);
SELECT idgen_number_rows('made', 'numbered', '1{000}'), idgen_set_number('made', 'numbered', 500);
TABLE room;
DROP TABLE made;
CREATE TABLE flake (id bigint PRIMARY KEY DEFAULT idgen_snowflake('js53'), narrow integer DEFAULT idgen_snowflake());
SELECT col, "position" > 2 ^ 40, maximum, used = 1, limited_by FROM room;
ROLLBACK;

DROP VIEW room;
DROP SCHEMA headroom;

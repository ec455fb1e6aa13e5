\a\t
-- One table for all objects
CREATE TABLE object (id idgen PRIMARY KEY, data jsonb) PARTITION BY RANGE (id idgen_class_ops);
SELECT idgen_create_class('object', class) FROM unnest('{cus," ORD ",0,#ab,zzz}'::text[]) class;
SELECT idgen_create_class('object', 'cut', 'it''s "odd"');
SELECT relname, pg_get_expr(relpartbound, oid) FROM pg_class WHERE relname ~ '^object_(0|cus|zzz)$'
ORDER BY 1;
INSERT INTO object_cus (data) VALUES ('1') RETURNING idgen_class(id);
INSERT INTO object VALUES ('000000000000000'), ('zzzzzzzzzzzzzzz'), ('zzzzzzzzzzzzcus'),
  ('000000000000cut'), ('0000010000010ab') RETURNING tableoid::regclass, id;

CREATE TABLE comment (about idgen REFERENCES object ON DELETE CASCADE);
INSERT INTO comment VALUES ('zzzzzzzzzzzzcus'), ('000000000000cut');
DELETE FROM object WHERE idgen_is(id, 'CUS');
TABLE comment;
INSERT INTO object VALUES ('000000000000cut', '2') ON CONFLICT (id) DO UPDATE SET data = excluded.data
RETURNING *;

-- Bad input changes nothing
CREATE TABLE by_time (id idgen) PARTITION BY RANGE (id);
CREATE TABLE object_new ();
CREATE TABLE a_name_that_is_so_long_that_there_is_no_room_left_for_a_class (id idgen)
  PARTITION BY RANGE (id idgen_class_ops);
SELECT outcomes($$
  idgen_create_class('comment', 'cus')
  idgen_create_class('by_time', 'cus')
  idgen_create_class('object', 'CUS')
  idgen_create_class('object', 'cut', 'other')
  idgen_create_class('object', 'new')
  idgen_create_class('object', 'user')
  idgen_create_class('object', NULL)
  idgen_create_class(NULL, 'cus')
  idgen_create_class('object', 'x', '')
  idgen_create_class('a_name_that_is_so_long_that_there_is_no_room_left_for_a_class', 'cus')
$$);
SELECT count(*) FROM pg_inherits WHERE inhparent = 'object'::regclass;

-- Where the class of a table comes from
CREATE DOMAIN person_id AS idgen('per');
CREATE DOMAIN note_id AS idgen DEFAULT idgen_next('not');
CREATE TABLE typed (id idgen('typ') PRIMARY KEY);
CREATE TABLE person (extra int, "The Key" person_id PRIMARY KEY);
CREATE TABLE note (id note_id PRIMARY KEY);
CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('CLS'), name text);
CREATE TABLE anything (id idgen PRIMARY KEY DEFAULT idgen_next(current_user::char(1)));
CREATE TABLE pair (id idgen, n int, PRIMARY KEY (id, n));
CREATE TABLE object_rest PARTITION OF object DEFAULT;
CREATE TABLE object_many PARTITION OF object FOR VALUES FROM ('000000000000m00') TO ('000000000000n00');
CREATE TABLE object_big PARTITION OF object FOR VALUES FROM ('000000000000big') TO ('000000000000bih')
  PARTITION BY HASH (id idgen_modulo_ops);
SELECT idgen_create_shards('object_big', 2);
CREATE TABLE listed (id idgen) PARTITION BY LIST (right(id, 3));
CREATE TABLE listed_a PARTITION OF listed (PRIMARY KEY (id)) FOR VALUES IN ('##a');
SELECT * FROM idgen_classes() ORDER BY tbl::text COLLATE "C";

-- Any row from its id, also one that its table's default would not have made
ALTER TABLE person DROP extra, ADD tags text[] DEFAULT '{a}', ADD twice int GENERATED ALWAYS AS (2) STORED;
INSERT INTO person VALUES ('000009000000per');
INSERT INTO item VALUES ('000009000000cls', 'lamp'), ('000009000000odd', repeat('long', 2));
INSERT INTO anything VALUES ('000009000000cls');
INSERT INTO object VALUES ('000009000000big'), ('000009000001big'), ('000009000000mid'), ('000009000000xyz');
INSERT INTO listed VALUES ('00000900000000a');
INSERT INTO pair VALUES ('000009000000two', 1);
SELECT id, f.* FROM unnest('{000009000000per,000009000000cls,000009000000odd,000009000000big,
  000009000001big,000009000000mid,000009000000xyz,00000900000000a,000009000000two,zzzzzzzzzzzzzzz,
  000009000009cls,NULL}'::idgen[]) id LEFT JOIN idgen_find(id) f ON true;

-- It follows tables that come, change and go
BEGIN;
CREATE TEMP TABLE scratch (id idgen('tmp') PRIMARY KEY);
INSERT INTO scratch VALUES ('000009000000tmp');
SELECT * FROM idgen_find('000009000000tmp');
ALTER TABLE scratch RENAME id TO key;
SELECT * FROM idgen_find('000009000000tmp');
ROLLBACK;
SELECT count(*) FROM idgen_find('000009000000tmp');

SET client_min_messages = warning;
DROP TABLE object, comment, by_time, object_new, typed, person, note, item, anything, pair, listed,
  a_name_that_is_so_long_that_there_is_no_room_left_for_a_class;
DROP DOMAIN person_id, note_id;

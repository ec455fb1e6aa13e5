\a\t
CREATE SEQUENCE plain;
SELECT idgen_incr('plain') FROM generate_series(1, 3);
SELECT * FROM idgen_segment('plain', 10);
SELECT idgen_incr('plain');
SELECT bool_and(value = n + 14) FROM (SELECT n, idgen_incr('plain') value FROM generate_series(1, 50000) n) v;
SELECT last - first + 1 FROM idgen_segment('plain', 1000000000);

-- The sequence's options hold, up to the ends of the types
CREATE SEQUENCE stepped MINVALUE -10 START -7 INCREMENT 5 MAXVALUE 20;
CREATE SEQUENCE small AS smallint START 32766;
CREATE SEQUENCE top START 9223372036854775805;
CREATE SEQUENCE wide MINVALUE -9223372036854775808 INCREMENT 9223372036854775807;
SELECT outcomes($$
  idgen_incr('stepped')
  idgen_segment('stepped', 3)
  idgen_segment('stepped', 3)
  idgen_segment('stepped', 2)
  idgen_incr('stepped')
  idgen_segment('small', 2)
  idgen_incr('small')
  idgen_segment('top', 1000000000)
  idgen_segment('top', 2)
  idgen_incr('top')
  idgen_incr('top')
  idgen_segment('wide', 4)
  idgen_segment('wide', 3)
  idgen_incr('wide')
$$);
ALTER SEQUENCE stepped MAXVALUE 100;
SELECT idgen_incr('stepped');

-- Bad input uses up nothing
CREATE SEQUENCE untouched;
CREATE SEQUENCE cycling MAXVALUE 5 CYCLE;
CREATE SEQUENCE descending INCREMENT -1;
CREATE TEMP SEQUENCE temporary;
SELECT outcomes($$
  idgen_incr(NULL)
  idgen_incr('sample')
  idgen_incr('sample_missing')
  idgen_incr(0)
  idgen_incr('cycling')
  idgen_incr('descending')
  idgen_incr('temporary')
  idgen_segment('cycling', 1)
  idgen_segment(NULL, 1)
  idgen_segment('untouched', NULL)
  idgen_segment('untouched', 0)
  idgen_segment('untouched', -1)
  idgen_segment('untouched', 1000000001)
  idgen_incr('untouched')
$$);

-- currval and lastval see none of it (native)
SELECT outcome($$currval('untouched')$$), outcome('lastval()');

-- The next call honours setval, ALTER SEQUENCE and TRUNCATE, also inside one function call
CREATE TABLE owner_table (id bigint);
ALTER SEQUENCE plain OWNED BY owner_table.id;
DO $$
DECLARE
  change text;
BEGIN
  FOREACH change IN ARRAY ARRAY[
    'SELECT setval(''plain'', 2000000000)', 'SELECT setval(''plain'', 50, false)',
    'ALTER SEQUENCE plain RESTART 700', 'TRUNCATE owner_table RESTART IDENTITY',
    'ALTER SEQUENCE plain INCREMENT 10 RESTART 3'] LOOP
    PERFORM idgen_incr('plain') FROM generate_series(1, 1000);
    EXECUTE change;
    RAISE NOTICE '%: %, %', change, idgen_incr('plain'), idgen_incr('plain');
  END LOOP;
END $$;
ALTER SEQUENCE plain CYCLE;
SELECT outcome($$idgen_incr('plain')$$);

-- A RESTART that is rolled back leaves the values before it used
SELECT max(idgen_incr('untouched')) AS drawn FROM generate_series(1, 1000) \gset
BEGIN;
ALTER SEQUENCE untouched RESTART;
SELECT max(idgen_incr('untouched')) FROM generate_series(1, 100);
ROLLBACK;
SELECT idgen_incr('untouched') > :drawn;

-- A setval to the very value that the sequence shows still counts
SELECT count(idgen_incr('untouched')) FROM generate_series(1, 1000);
SELECT setval('untouched', last_value) AS shown FROM untouched \gset
SELECT idgen_incr('untouched') - :shown;

-- nextval and idgen_incr never meet, with or without a cache
CREATE SEQUENCE uncached;
CREATE SEQUENCE cached CACHE 20;
SELECT seq, count(DISTINCT CASE WHEN seeded(n::text, 50) = 0 THEN nextval(seq) ELSE idgen_incr(seq) END)
FROM unnest('{uncached,cached}'::regclass[]) seq, generate_series(1, 2000) n GROUP BY seq ORDER BY seq;

-- An ordinary sequence: a default depends on it and follows a rename
CREATE SEQUENCE before_rename;
CREATE TABLE ticket (id bigint DEFAULT idgen_incr('before_rename'));
INSERT INTO ticket DEFAULT VALUES RETURNING id;
ALTER SEQUENCE before_rename RENAME TO after_rename;
INSERT INTO ticket DEFAULT VALUES RETURNING id;
\set VERBOSITY sqlstate
DROP SEQUENCE after_rename;
DROP TABLE ticket, owner_table;
DROP SEQUENCE after_rename, stepped, small, top, wide, untouched, cycling, descending, uncached, cached;

-- idgen_incr_set never moves back, and keeps to the sequence's steps
CREATE SEQUENCE from_redis;
CREATE SEQUENCE in_tens START 3 INCREMENT 10 MAXVALUE 5000000000;
SELECT outcomes($$
  idgen_incr_set('from_redis', 0)
  idgen_incr_set('from_redis', 1000)
  idgen_incr('from_redis')
  idgen_incr_set('from_redis', 1000)
  idgen_incr_set('from_redis', -5)
  idgen_incr('from_redis')
  idgen_incr_set('from_redis', 9000000000000)
  nextval('from_redis')
  idgen_incr_set('in_tens', 47)
  idgen_incr('in_tens')
  idgen_incr_set('in_tens', 4000000000)
  idgen_incr('in_tens')
  idgen_incr_set('in_tens', 5000000001)
  idgen_incr_set('in_tens', NULL)
  idgen_incr_set(NULL, 1)
  idgen_incr_set('sample', 1)
  idgen_incr('in_tens')
$$);
DROP SEQUENCE from_redis, in_tens;

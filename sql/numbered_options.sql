\a\t
\set VERBOSITY terse
SET DateStyle = ISO;

-- Columns in the format, which can be renamed and need not name a series
CREATE TABLE t ("Client Code" text, branch smallint, no text);
SELECT idgen_number_rows('t', 'no', '{col:"Client Code"}-{ COL : Branch }-{{col:x}}{00}{luhn}', per => '{branch}');
ALTER TABLE t RENAME "Client Code" TO client;
INSERT INTO t VALUES ('A{1}', 7), ('%s', 7), ('', 8) RETURNING no;
INSERT INTO t VALUES (NULL, 7);
INSERT INTO t VALUES (repeat('x', 250), 7);
UPDATE t SET client = 'renamed' RETURNING no;
SELECT format FROM idgen_numbered_columns();
SELECT count(*) FROM idgen_audit('t', 'no');
SELECT outcomes($$
  idgen_number_rows('t', 'no', '{col:missing}{0}')
  idgen_number_rows('t', 'no', '{col:no}{0}')
  idgen_number_rows('t', 'no', '{col:t.client}{0}')
  idgen_serial('t', '{col:client}{0}')
$$);
DROP TABLE t;

-- Generated columns, in each place
CREATE TABLE t (code text, day date, total int, no text,
                firm text GENERATED ALWAYS AS (upper(code)) STORED,
                thai_year int GENERATED ALWAYS AS (extract(year FROM day) + 543) STORED,
                booked date GENERATED ALWAYS AS (day + 1) STORED,
                counts boolean GENERATED ALWAYS AS (total > 0) STORED,
                echo text GENERATED ALWAYS AS (no) STORED);
SELECT idgen_number_rows('t', 'no', '{col:firm}/{col:thai_year}/{YYYY}/{0}', per => '{firm}', dated_by => 'booked',
                         only_when => 'counts');
INSERT INTO t VALUES ('a', '2025-12-30', 1), ('A', '2025-12-30', 1), ('a', '2025-12-31', 1), ('b', '2025-01-01', 0)
RETURNING no;
UPDATE t SET total = 5 WHERE total = 0 RETURNING no;
UPDATE t SET code = 'c' WHERE code = 'b';
SELECT idgen_number_rows('t', 'no', per => '{echo}');
DROP TABLE t;

-- start_at begins each series and period, with no hole below
CREATE TABLE t (tenant int, day date, no bigint DEFAULT 0);
SELECT idgen_number_rows('t', 'no', '{YYYY}{00000}', per => '{tenant}', dated_by => 'day', start_at => 10332);
INSERT INTO t VALUES (1, '2025-01-01'), (1, '2025-01-01'), (1, '2026-01-01'), (2, '2026-01-01') RETURNING no;
SELECT count(*) FROM idgen_audit('t', 'no');
SELECT idgen_number_rows('t', 'no', '{YYYY}{0}', start_at => 1000000000);
SELECT idgen_number_rows('t', 'no', start_at => 0);
DROP TABLE t;

-- A sealed table
CREATE TABLE t (id int, tenant text, day date, branch text, state text, no text) PARTITION BY LIST (state);
CREATE TABLE t_issued PARTITION OF t FOR VALUES IN ('issued');
CREATE TABLE t_rest PARTITION OF t DEFAULT;
SELECT idgen_number_rows('t', 'no', '{col:branch}-{YYYY}-{0000}', per => '{tenant}', dated_by => 'day',
                         only_when => $$state <> 'draft'$$, series => 'sealed', sealed => true, in_order => true);
INSERT INTO t VALUES (1, 'a', '2026-03-01', 'B', 'issued'), (2, 'a', '2026-03-01', 'B', 'issued'),
                     (3, 'a', '2026-01-01', 'B', 'draft') RETURNING no;
INSERT INTO t VALUES (4, 'a', '2026-03-01', 'B', 'issued', 'B-2026-0003');
INSERT INTO t VALUES (4, 'a', '2026-03-01', 'B', 'issued', 'by hand');
DELETE FROM t WHERE id = 1;
TRUNCATE t;
TRUNCATE t_issued;
UPDATE t SET tenant = 'b', no = NULL WHERE id = 1;
UPDATE t SET day = '2026-03-02' WHERE id = 2;
UPDATE t SET branch = 'C' WHERE id = 2;
UPDATE t SET state = 'cancelled' WHERE id = 2 RETURNING no;
CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER lose BEFORE INSERT ON t_rest FOR EACH ROW EXECUTE FUNCTION lose();
UPDATE t SET state = 'cancelled' WHERE id = 1;
DROP FUNCTION lose CASCADE;
SELECT idgen_set_number('t', 'no', 1, '{a}', '2026-01-01');

-- In order: no number is dated before the previous one, whichever way it comes
UPDATE t SET state = 'issued' WHERE id = 3;
DELETE FROM t WHERE id = 3;
SELECT idgen_number_rows('t', 'no', '{col:branch}-{YYYY}-{0000}', per => '{tenant}', dated_by => 'day', in_order => true);
INSERT INTO t VALUES (5, 'a', '2026-05-01', 'B', 'issued', 'B-2026-0005');
INSERT INTO t VALUES (4, 'a', '2026-05-02', 'B', 'issued', 'B-2026-0004');
INSERT INTO t VALUES (4, 'a', '2026-02-01', 'B', 'issued', 'B-2026-0004');
INSERT INTO t VALUES (4, 'a', '2026-04-01', 'B', 'issued', 'B-2026-0004');
UPDATE t SET day = '2026-03-31' WHERE id = 5;
UPDATE t SET day = '2026-04-01' WHERE id = 5;
INSERT INTO t VALUES (6, 'a', '2026-04-02', 'B', 'issued'), (7, 'a', '2025-01-01', 'B', 'issued') RETURNING no;
SELECT idgen_number_rows('t', 'no', in_order => true);
SELECT * FROM idgen_numbered_columns();
DROP TABLE t;

-- The same call again changes nothing. Another changes the set-up, and keeps the series if it can
CREATE TABLE again (no text, state text);
SELECT idgen_number_rows('again', 'no', 'A{0}', only_when => $$state IS NULL$$);
INSERT INTO again VALUES (NULL), (NULL);
CREATE TABLE seen AS SELECT oid FROM pg_trigger WHERE tgrelid = 'again'::regclass;
SELECT idgen_number_rows('again', 'no', 'A{0}', only_when => $$STATE is null$$);
SELECT bool_and(oid IN (TABLE seen)) FROM pg_trigger WHERE tgrelid = 'again'::regclass;
SELECT idgen_number_rows('again', 'no', 'B{000}');
INSERT INTO again VALUES (NULL, 'any') RETURNING no;
SELECT idgen_number_rows('again', 'no', '{YYYY}-{0}');
SELECT series FROM idgen_numbered_columns();
DROP TABLE again, seen;

-- Rows with a history, as people stored it
CREATE TABLE old (a text, b text, c char(12), d bigint, e int);
INSERT INTO old VALUES ('400001429', '8', ' inv-0041', 4000000001, 0), ('4000001431', '9', 'INV-42 ', 4000000002, 10332),
                       (NULL, '9', 'storno', NULL, 10334), (NULL, '', 'INV-x', NULL, NULL);
SELECT idgen_number_rows('old', 'a', '4{00000000}'), idgen_number_rows('old', 'b', '{000000}'),
       idgen_number_rows('old', 'c', 'INV-{00000}'), idgen_number_rows('old', 'd'), idgen_number_rows('old', 'e');
INSERT INTO old DEFAULT VALUES RETURNING *;
SELECT col, found.* FROM unnest('{a,b,c,d,e}'::name[]) col, idgen_audit('old', col) found WHERE problem <> 'unnumbered';
DROP TABLE old;

-- The audit, of all series or of one
CREATE TABLE t (tenant idgen, day date, state text, no text);
INSERT INTO t SELECT '#####1#####0ten', day::date, state, no FROM (VALUES
  ('2026-02-01', 'issued', '2026/1'), ('2026-01-01', 'issued', '2026/2'), ('2026-03-01', 'issued', '2026/02'),
  ('2027-01-01', 'issued', '2026/5'), ('2026-03-01', 'issued', NULL), ('2026-03-01', 'issued', 'x'),
  ('2026-03-01', 'draft', NULL)) v (day, state, no);
INSERT INTO t VALUES ('#####1#####1ten', '2026-01-01', 'issued', NULL);
SELECT idgen_number_rows('t', 'no', '{YYYY}/{0}', per => '{tenant}', dated_by => 'day', only_when => $$state = 'issued'$$,
                         series => 's');
SELECT * FROM idgen_audit('t', 'no');
SELECT problem, series FROM idgen_audit('t', 'no', '{000001000001TEN}');

-- idgen_set_number skips ahead without a hole, and goes back as far as the rows allow
SELECT idgen_set_number('t', 'no', 1041, '{000001000002ten}', '2026-01-01');
INSERT INTO t VALUES ('#####1#####2ten', '2026-01-01', 'issued') RETURNING no;
INSERT INTO t VALUES ('#####1#####2ten', '2026-01-01', 'issued', '2026/1260');
SELECT idgen_set_number('t', 'no', 1042, '{#####1#####2ten}', '2026-01-01');
DELETE FROM t WHERE no = '2026/1260';
SELECT idgen_set_number('t', 'no', 1042, '{#####1#####2ten}', '2026-01-01');
INSERT INTO t VALUES ('#####1#####2ten', '2026-01-01', 'issued') RETURNING no;
SELECT count(*) FROM idgen_audit('t', 'no', '{#####1#####2ten}');
SELECT outcomes($$
  idgen_set_number('t', 'no', 1)
  idgen_set_number('t', 'no', 1, '{bad}')
  idgen_set_number('t', 'no', -1, '{NULL}')
  idgen_set_number('t', 'no', 1000000000, '{NULL}')
  idgen_set_number('t', 'no', NULL, '{NULL}')
  idgen_set_number('t', 'state', 1)
  idgen_gapless_set('s/#####1#####3ten', 1041)
$$);

DROP TABLE t;
SELECT bool_and(idgen_gapless_drop(series)) FROM (SELECT DISTINCT series FROM idgen_gapless_series) s;

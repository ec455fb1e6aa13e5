\a\t
\set VERBOSITY terse
SET DateStyle = ISO;

-- A number stays one when a column that it prints changes, also in a row that is no longer due
CREATE TABLE t (k int, branch text, state text, no text);
SELECT idgen_number_rows('t', 'no', '{col:branch}-{000}', only_when => $$state = 'issued'$$);
INSERT INTO t VALUES (1, 'NY', 'issued'), (2, 'NY', 'draft');
UPDATE t SET branch = 'LA', state = 'paid' WHERE k = 1;
UPDATE t SET no = NULL WHERE k = 1;
INSERT INTO t VALUES (3, 'NY', 'issued', 'NY-001');
INSERT INTO t VALUES (3, 'LA', 'issued', 'NY-002');
UPDATE t SET no = 'DRAFT-007' WHERE k = 2;
UPDATE t SET no = 'draft-7' WHERE k = 2;
INSERT INTO t VALUES (3, 'NY', 'issued') RETURNING no;
SELECT count(*) FROM idgen_audit('t', 'no');
DROP TABLE t;

-- At set-up, a column in per cannot have changed, and another may have
CREATE TABLE t (branch text, no text);
INSERT INTO t VALUES ('NY', 'NY-001'), ('NY', 'OLD-482');
SELECT idgen_number_rows('t', 'no', '{col:branch}-{000}', per => '{branch}');
INSERT INTO t VALUES ('NY') RETURNING no;
SELECT idgen_number_rows('t', 'no', '{col:branch}-{000}');
INSERT INTO t VALUES ('NY') RETURNING no;
DROP TABLE t;

-- A count that touches a column keeps its width, or 1 and 101 would print as 11 and 01 do
CREATE TABLE t (branch text, no text);
SELECT outcomes($$
  idgen_number_rows('t', 'no', '{col:branch}{0}')
  idgen_number_rows('t', 'no', '{0}{YYYY}{col:branch}')
  idgen_number_rows('t', 'no', '{col:branch}{00}', start_at => 100)
  idgen_number_rows('t', 'no', '{col:branch}{0}', per => '{branch}')
  idgen_number_rows('t', 'no', '{col:branch}{00}')
$$);
INSERT INTO t VALUES ('11') RETURNING no;
UPDATE t SET branch = '1';
UPDATE t SET branch = '2' RETURNING no;
INSERT INTO t VALUES ('1', '1101');
SELECT idgen_set_number('t', 'no', 98);
INSERT INTO t VALUES ('1') RETURNING no;
INSERT INTO t VALUES ('1');
DROP TABLE t;

-- What a new format or per no longer reads is no hole, and a real hole stays one
CREATE TABLE t (a int, b int, no text);
SELECT idgen_number_rows('t', 'no', 'A-{0}', per => '{a}', series => 'changed');
INSERT INTO t SELECT 1, 2 FROM generate_series(1, 3);
DELETE FROM t WHERE no = 'A-2';
SELECT idgen_number_rows('t', 'no', 'B-{0}', per => '{a}');
INSERT INTO t VALUES (1, 2) RETURNING no;
SELECT idgen_number_rows('t', 'no', 'B-{0}', per => '{b}');
SELECT * FROM idgen_holes('t', 'no');
DROP TABLE t;

-- A series cannot be dropped under its rows, and the same call again goes on above rows that it missed
CREATE TABLE t (a int, no text);
SELECT idgen_number_rows('t', 'no', per => '{a}', series => 'used');
INSERT INTO t VALUES (1), (2);
SELECT idgen_gapless_drop('used/1');
DELETE FROM t WHERE a = 1;
SELECT idgen_gapless_drop('used/1');
ALTER TABLE t DISABLE TRIGGER USER;
INSERT INTO t VALUES (2, '2');
ALTER TABLE t ENABLE TRIGGER USER;
SELECT idgen_number_rows('t', 'no', per => '{a}', series => 'used');
INSERT INTO t VALUES (1), (2) RETURNING no;
DROP TABLE t;

-- in_order holds where no row has the count, and across rows with no date
CREATE TABLE t (day date, no text);
SELECT idgen_number_rows('t', 'no', dated_by => 'day');
INSERT INTO t VALUES ('2026-01-10'), ('2026-01-20'), ('2026-03-01');
SELECT idgen_set_number('t', 'no', 100);
SELECT idgen_number_rows('t', 'no', dated_by => 'day', in_order => true);
INSERT INTO t VALUES ('2026-02-01');
UPDATE t SET day = '2026-06-01' WHERE no = '3';
INSERT INTO t VALUES ('2026-05-01');
UPDATE t SET day = NULL WHERE no = '2';
UPDATE t SET day = '2020-01-01' WHERE no = '3';
INSERT INTO t VALUES ('2062-06-01') RETURNING no;
DELETE FROM t WHERE no = '101';
SELECT idgen_set_number('t', 'no', 101);
INSERT INTO t VALUES ('2026-06-01') RETURNING no;
DROP TABLE t;

-- A new set-up takes the date from the rows
CREATE TABLE t (day date, no text);
SELECT idgen_number_rows('t', 'no', dated_by => 'day', in_order => true);
INSERT INTO t VALUES ('2062-01-01');
SELECT idgen_number_rows('t', 'no', dated_by => 'day');
UPDATE t SET day = '2026-01-01';
SELECT idgen_number_rows('t', 'no', dated_by => 'day', in_order => true);
INSERT INTO t VALUES ('2026-02-01') RETURNING no;
DROP TABLE t;

-- A condition may name the numbered column
CREATE TABLE t (state text, no text);
SELECT idgen_number_rows('t', 'no', only_when => $$state = 'issued' AND no IS NULL$$);
INSERT INTO t VALUES ('issued'), ('draft') RETURNING no;
UPDATE t SET state = 'issued' RETURNING no;
SELECT only_when FROM idgen_numbered_columns();
DROP TABLE t;

-- The audit reads rows that are no longer due, and a partition is not stopped by itself
CREATE TABLE t (day date, state text, no text) PARTITION BY LIST (state);
CREATE TABLE t1 PARTITION OF t DEFAULT;
INSERT INTO t VALUES ('2025-01-01', 'paid', '2026/1');
SELECT idgen_number_rows('t', 'no', '{YYYY}/{0}', dated_by => 'day', only_when => $$state = 'issued'$$);
SELECT problem, number FROM idgen_audit('t', 'no');
SELECT idgen_stop_numbering('t1', 'no');
DROP TABLE t;

SELECT bool_and(idgen_gapless_drop(series)) FROM (SELECT DISTINCT series FROM idgen_gapless_series) s;

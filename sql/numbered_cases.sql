\a\t
\set VERBOSITY terse
SET client_min_messages = warning;
SET DateStyle = ISO;
CREATE SCHEMA cases;
SET search_path = cases, public;
CREATE FUNCTION fee(id int) RETURNS int LANGUAGE plpgsql AS $$
BEGIN
  IF id < 100 THEN INSERT INTO t (id, state) VALUES (id + 100, 'issued'); END IF;
  RETURN id;
END $$;
CREATE FUNCTION add_fee() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM fee(NEW.id); RETURN NEW; END';
CREATE FUNCTION empty_number() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.no := NULL; RETURN NEW; END';
CREATE FUNCTION issue() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN NEW.state := 'issued'; NEW.day := NEW.day + 40; RETURN NEW; END $$;

-- A row that moves to a partition whose trigger adds another, or empties its number
CREATE TABLE t (id int, state text, no text) PARTITION BY LIST (state);
CREATE TABLE t_issued PARTITION OF t FOR VALUES IN ('issued');
CREATE TABLE t_rest PARTITION OF t DEFAULT;
SELECT idgen_number_rows('t', 'no', 'N{000}', only_when => $$state <> 'draft'$$);
CREATE TRIGGER fee BEFORE INSERT ON t_issued FOR EACH ROW EXECUTE FUNCTION add_fee();
INSERT INTO t VALUES (1, 'issued'), (2, 'draft');
UPDATE t SET state = 'issued' WHERE id = 2;
CREATE TRIGGER guard BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION empty_number();
UPDATE t SET state = 'paid' WHERE id = 1;
SELECT id, no FROM t ORDER BY no;
DROP TABLE t;

-- Functions that insert, in an upsert and in a check. A draft that an upsert leaves one gets no number
CREATE TABLE t (id int PRIMARY KEY, state text, fee int, no text);
SELECT idgen_number_rows('t', 'no', 'N{000}', only_when => $$state = 'issued'$$);
INSERT INTO t VALUES (1, 'draft'), (2, 'draft'), (3, 'draft');
INSERT INTO t VALUES (1, 'issued') ON CONFLICT (id)
  DO UPDATE SET state = EXCLUDED.state, fee = fee(t.id), no = coalesce(EXCLUDED.no, t.no);
INSERT INTO t VALUES (2, 'issued') ON CONFLICT (id) DO UPDATE SET no = coalesce(EXCLUDED.no, t.no);
INSERT INTO t VALUES (3, 'issued') ON CONFLICT (id) DO UPDATE SET fee = fee(t.id), no = coalesce(EXCLUDED.no, t.no);
ALTER TABLE t ADD CHECK (fee(id) > 0) NOT VALID;
INSERT INTO t VALUES (4, 'issued');
SELECT id, no FROM t ORDER BY id;
DROP TABLE t;

-- A number that a row brings is in its series once, in any spelling, and of its row's period
CREATE TABLE t (day date, no text);
SELECT idgen_number_rows('t', 'no', 'Inv-{YYYY}/{000}', dated_by => 'day');
INSERT INTO t VALUES ('2026-01-01', 'Inv-2026/003'), ('2026-01-01', NULL), ('2026-01-01', 'Inv-2026/001') RETURNING no;
INSERT INTO t VALUES ('2026-01-01', 'Inv-2026/004');
INSERT INTO t VALUES ('2026-01-01', ' INV-2026/3 ');
INSERT INTO t VALUES ('2026-01-01', 'Inv-2026/009'), ('2026-01-01', 'Inv-2026/009');
INSERT INTO t VALUES ('2025-01-01', 'Inv-2026/002');
INSERT INTO t VALUES ('2026-01-01', 'inv-2026/0002'), ('2026-01-01', '  ') RETURNING no;
SELECT count(*) FROM idgen_audit('t', 'no');
DROP TABLE t;

-- A trigger that fires last: a date in the same period is fine, and the rest is refused
CREATE TABLE t (state text, day date, no text);
SELECT idgen_number_rows('t', 'no', '{YYYY}-{000}', dated_by => 'day', only_when => $$state = 'issued'$$);
CREATE TRIGGER überprüfung BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION issue();
INSERT INTO t VALUES ('draft', '2026-01-01');
INSERT INTO t VALUES ('issued', '2026-12-01');
INSERT INTO t VALUES ('issued', '2026-01-01') RETURNING *;
DROP TABLE t;

-- Without a column that it goes by, it refuses all writes until it is set up again
CREATE TABLE t (a int, b date, c int, d int, k int, no text);
PREPARE working AS SELECT col, series, working FROM idgen_numbered_columns();
SELECT idgen_number_rows('t', 'no', '{0}', per => '{a}', dated_by => 'b', only_when => 'c IS NULL', series => 'lost');
INSERT INTO t (b) VALUES ('2026-01-01') RETURNING no;
BEGIN; ALTER TABLE t DROP a CASCADE; EXECUTE working; INSERT INTO t (k) VALUES (1); ROLLBACK;
BEGIN; ALTER TABLE t DROP b CASCADE; EXECUTE working; UPDATE t SET k = 1; ROLLBACK;
ALTER TABLE t DROP c CASCADE;
INSERT INTO t (k) VALUES (1);
SELECT idgen_number_rows('t', 'no', '{col:d}{00}', per => '{a}', sealed => true);
INSERT INTO t (d) VALUES (7) RETURNING no;
BEGIN; ALTER TABLE t DROP d CASCADE; DELETE FROM t; ROLLBACK;
ALTER TABLE t DROP no CASCADE;
SELECT count(*) FROM pg_trigger WHERE tgrelid = 't'::regclass;
DROP TABLE t;

-- Tables that inherit are covered. A later one stops the parent until it is set up again
CREATE TABLE t (id int, no text);
CREATE TABLE child () INHERITS (t);
INSERT INTO child VALUES (1, 'N001'), (2, 'N002');
SELECT idgen_number_rows('t', 'no', 'N{000}');
INSERT INTO t VALUES (3);
INSERT INTO child VALUES (4);
UPDATE t SET no = 'N009' WHERE id = 2;
INSERT INTO t VALUES (5, 'N001');
CREATE TABLE later () INHERITS (child);
INSERT INTO child VALUES (5);
SELECT idgen_number_rows('t', 'no', 'N{000}');
INSERT INTO later VALUES (5);
TABLE t;
DROP TABLE t CASCADE;

-- After a stop it goes on with its own series, whatever the table has been called
CREATE TABLE r (no text);
SELECT idgen_number_rows('r', 'no');
INSERT INTO r SELECT FROM generate_series(1, 5);
DELETE FROM r WHERE no > '3';
ALTER TABLE r RENAME TO r_old;
CREATE TABLE r (no text);
SELECT idgen_number_rows('r', 'no');
INSERT INTO r SELECT FROM generate_series(1, 10);
DROP TABLE r;
SELECT idgen_stop_numbering('r_old', 'no'), idgen_number_rows('r_old', 'no');
INSERT INTO r_old DEFAULT VALUES RETURNING no;
ALTER TABLE r_old RENAME TO r;
SELECT idgen_stop_numbering('r', 'no'), idgen_number_rows('r', 'no');
INSERT INTO r DEFAULT VALUES RETURNING no;

-- A row that came while the triggers were off would make ON CONFLICT skip all others
CREATE TABLE t (id int UNIQUE, no text UNIQUE);
SELECT idgen_number_rows('t', 'no', series => 'skipped');
ALTER TABLE t DISABLE TRIGGER USER;
INSERT INTO t VALUES (1, '1'), (2, '2');
ALTER TABLE t ENABLE TRIGGER USER;
\set VERBOSITY default
\set SHOW_CONTEXT never
INSERT INTO t SELECT generate_series(3, 100) ON CONFLICT DO NOTHING;
\set VERBOSITY terse
SELECT idgen_set_number('t', 'no', 2);
INSERT INTO t SELECT generate_series(2, 4) ON CONFLICT DO NOTHING RETURNING *;
DROP TABLE t;

-- A number is passed on only within its statement
CREATE TABLE t (k int PRIMARY KEY, tenant text, issued boolean, no text) PARTITION BY RANGE (k);
CREATE TABLE t_all PARTITION OF t DEFAULT;
SELECT idgen_number_rows('t', 'no', per => '{tenant}', only_when => 'issued');
INSERT INTO t VALUES (1, 'a', true), (2, 'a', true), (3, 'b', false);
DO $$ BEGIN
  INSERT INTO t_all VALUES (1, 'a', true) ON CONFLICT DO NOTHING;
  UPDATE t SET no = '3' WHERE k = 3;
END $$;
SELECT no FROM t WHERE k = 3;
DROP TABLE t;

-- A label can change until its row is due, and in the update that makes it so
CREATE TABLE t (id int, state text, no text);
SELECT idgen_number_rows('t', 'no', 'N{000}', only_when => $$t.state = 'issued' AND id > 0$$, series => 'labels');
INSERT INTO t VALUES (1, 'draft', '(PROV1)'), (2, 'issued', 'old 7');
UPDATE t SET no = '(PROV2)' WHERE id = 1;
UPDATE t SET state = 'issued', no = NULL WHERE id = 1 RETURNING no;
UPDATE t SET no = NULL WHERE id = 2;
DROP TABLE t;

-- A condition may say new. A foreign table is numbered on its own server
CREATE TABLE t (k int, no text);
SELECT idgen_number_rows('t', 'no', only_when => 'new.k > 0', series => 'new');
INSERT INTO t VALUES (0), (1) RETURNING no;
CREATE FOREIGN DATA WRAPPER nowhere;
CREATE SERVER nowhere FOREIGN DATA WRAPPER nowhere;
CREATE FOREIGN TABLE far (no text) SERVER nowhere;
SELECT idgen_number_rows('far', 'no');

DROP FOREIGN DATA WRAPPER nowhere CASCADE;
DROP SCHEMA cases CASCADE;
SELECT bool_and(idgen_gapless_drop(series)) FROM (SELECT DISTINCT series FROM idgen_gapless_series) s;

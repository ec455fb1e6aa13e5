\a\t
\set VERBOSITY terse
SET DateStyle = ISO;
CREATE TABLE invoice (request int PRIMARY KEY, tenant text, issued_on date, state text DEFAULT 'issued',
                      no text, UNIQUE (tenant, no));
SELECT idgen_number_rows('invoice', 'no', 'INV/{FYYY}-{FY+1}/{0000}{fiscal=04}',
                         per => '{tenant}', dated_by => 'issued_on', only_when => $$state = 'issued'$$);

-- Each tenant and fiscal year has a count, and a draft has no number
INSERT INTO invoice VALUES (1, 'acme', '2025-03-31'), (2, 'acme', '2025-04-01'), (3, 'zeta', '2025-04-01'),
                           (4, 'acme', '2026-03-31'), (5, NULL, '2025-04-01'), (6, '\N', '2025-04-01')
RETURNING request, no;
INSERT INTO invoice VALUES (7, 'acme', NULL, 'draft'), (8, 'acme', NULL, NULL) RETURNING request, no;
UPDATE invoice SET state = 'issued' WHERE request = 7;
UPDATE invoice SET state = 'issued', issued_on = '2025-05-01' WHERE request = 7 RETURNING no;
UPDATE invoice SET state = 'draft' WHERE request = 7 RETURNING no;
UPDATE invoice SET state = 'issued', issued_on = '2026-01-01' WHERE request = 7 RETURNING no;

-- Rows that are not stored take no number
INSERT INTO invoice SELECT n, 'acme', '2025-06-01' FROM unnest('{1,9,2,3,10}'::int[]) n
ON CONFLICT DO NOTHING RETURNING request, no;
INSERT INTO invoice VALUES (2, 'acme', '2025-06-01'), (8, 'acme', '2025-06-01'), (11, 'acme', '2025-06-01')
ON CONFLICT (request) DO UPDATE SET issued_on = EXCLUDED.issued_on, state = EXCLUDED.state, no = EXCLUDED.no
RETURNING request, no;
CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER early BEFORE INSERT ON invoice FOR EACH ROW WHEN (NEW.request = 12) EXECUTE FUNCTION skip();
CREATE TRIGGER "~late" BEFORE INSERT ON invoice FOR EACH ROW WHEN (NEW.request = 13) EXECUTE FUNCTION skip();
COPY invoice (request, tenant, issued_on, no) FROM STDIN (FORMAT csv);
12,acme,2025-06-01,
13,acme,2025-06-01,
14,acme,2025-06-01,
15,acme,2025-06-01,""
\.
BEGIN;
INSERT INTO invoice VALUES (16, 'acme', '2025-06-01') RETURNING no;
SAVEPOINT s;
INSERT INTO invoice VALUES (17, 'acme', '2025-06-01'), (18, 'nova', '2025-06-01') RETURNING no;
ROLLBACK TO s;
INSERT INTO invoice VALUES (17, 'acme', '2025-06-01'), (18, 'nova', '2025-06-01') RETURNING no;
SELECT series, period, last FROM idgen_gapless_series ORDER BY 1, 2;
COMMIT;
SELECT count(*) FROM idgen_holes('invoice', 'no');

-- A row's own number stays, and the series goes on above it
INSERT INTO invoice (request, tenant, issued_on, no)
VALUES (20, 'zeta', '2025-06-01', 'INV/2025-26/0005'), (21, 'zeta', '2025-06-01', NULL),
       (22, 'zeta', '2025-06-01', 'INV/2025-26/0003'), (23, 'zeta', '2025-06-01', 'old 99'),
       (24, 'zeta', NULL, 'INV/2019-20/0002'), (25, 'zeta', '2025-06-01', '') RETURNING request, no;
INSERT INTO invoice VALUES (1, 'zeta', NULL, 'issued', 'INV/2025-26/0900') ON CONFLICT DO NOTHING;
DELETE FROM invoice WHERE request IN (9, 10, 17);
SELECT * FROM idgen_holes('invoice', 'no');

-- It cannot be changed, nor moved. A row that leaves its series or period without it gets the next there
UPDATE invoice SET no = 'INV/2024-25/0002' WHERE request = 1;
UPDATE invoice SET no = NULL, state = 'draft' WHERE request = 1;
UPDATE invoice SET no = no WHERE request = 1 RETURNING no;
UPDATE invoice SET tenant = 'a/b' WHERE request = 20;
UPDATE invoice SET issued_on = '2025-03-31' WHERE request = 20;
UPDATE invoice SET tenant = 'a/b', no = NULL WHERE request = 20 RETURNING no;
UPDATE invoice SET issued_on = '2025-03-31', no = NULL WHERE request = 21 RETURNING no;
UPDATE invoice SET issued_on = '2025-07-01', no = NULL WHERE request = 22;
INSERT INTO invoice VALUES (26, 'a/b', '2025-06-01') RETURNING no;

-- Renames change nothing
ALTER TABLE invoice RENAME TO bill;
ALTER TABLE bill RENAME no TO "No.";
ALTER TABLE bill RENAME tenant TO firm;
ALTER TABLE bill RENAME issued_on TO day;
ALTER TABLE bill RENAME state TO phase;
INSERT INTO bill VALUES (27, 'acme', '2025-06-01') RETURNING "No.";
ALTER TABLE bill RENAME TO invoice;
ALTER TABLE invoice RENAME "No." TO no;

-- A later trigger that draws from the series, or moves the row to another, is an error and no repeat
CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.request = 30 THEN INSERT INTO invoice VALUES (-NEW.request, NEW.firm, NEW.day); END IF;
  IF NEW.request = 31 THEN NEW.firm := 'nova'; END IF;
  IF NEW.request = 32 THEN INSERT INTO invoice VALUES (-NEW.request, 'nova', NEW.day); END IF;
  RETURN NEW;
END $$;
ALTER TABLE invoice DROP CONSTRAINT invoice_tenant_no_key;
CREATE TRIGGER "~meddle" BEFORE INSERT ON invoice FOR EACH ROW EXECUTE FUNCTION meddle();
INSERT INTO invoice VALUES (30, 'acme', '2025-06-01');
INSERT INTO invoice VALUES (31, 'acme', '2025-06-01');
INSERT INTO invoice VALUES (32, 'acme', '2025-06-01');
ALTER TRIGGER "~meddle" ON invoice RENAME TO meddle;
INSERT INTO invoice VALUES (30, 'acme', '2025-06-01'), (31, 'acme', '2025-06-01');
SELECT request, firm, no FROM invoice WHERE abs(request) >= 30 ORDER BY 2, 3;

-- With one of its triggers off it refuses rows
ALTER TABLE invoice DISABLE TRIGGER "~idgen_no_after_insert";
INSERT INTO invoice VALUES (40, 'acme', '2025-06-01');
DROP TRIGGER "~idgen_no_before_insert" ON invoice;

-- After a stop it goes on with its series, also past deleted rows. A new table starts at 1
SELECT idgen_stop_numbering('invoice', 'no');
INSERT INTO invoice VALUES (40, 'acme', '2025-06-01') RETURNING no IS NULL;
DELETE FROM invoice WHERE request = 30;
SELECT idgen_number_rows('invoice', 'no', 'INV/{FYYY}-{FY+1}/{0000}{fiscal=04}', per => '{firm}', dated_by => 'day');
UPDATE invoice SET no = NULL WHERE no IS NULL RETURNING request, no;
ALTER TABLE invoice RENAME TO old_invoice;
CREATE TABLE invoice (no smallint);
SELECT idgen_number_rows('invoice', 'no');
INSERT INTO invoice VALUES (NULL), (NULL) RETURNING no;
DROP TABLE invoice;
CREATE TABLE invoice (no smallint);
SELECT idgen_number_rows('invoice', 'no');
INSERT INTO invoice VALUES (NULL), (32766), (NULL) RETURNING no;
INSERT INTO invoice DEFAULT VALUES;
SELECT * FROM idgen_holes('invoice', 'no');

-- Rows that are already there, of every type of column, with any characters in the names
CREATE DOMAIN short AS varchar(8) CHECK (VALUE <> '№-13');
CREATE TYPE colour AS ENUM ('red', 'it''s');
CREATE TEMP TABLE "a ""b""; --" ("no); DROP" short DEFAULT '', "É" char(6), whole bigint, "new" text,
                                 at timestamp, k1 numeric, k2 date, k3 colour, k4 idgen, k5 char(3));
\set odd '''"a ""b""; --"'''
INSERT INTO "a ""b""; --" ("no); DROP", "É", whole) VALUES ('№-11', '007', 20240041), ('', 'x', 20250007);
SELECT idgen_number_rows(:odd, 'no); DROP', '№-{0}', only_when => $$ "new" <> '''; --' -- why
                         $$, series => 'it''s');
SELECT idgen_number_rows(:odd, 'É', '{000}', series => 'shared');
SELECT idgen_number_rows(:odd, 'whole', '{YYYY}{0000}', 'Asia/Tokyo', '{k1,k2,k3,k4,k5}', 'at', series => 'k');
SET DateStyle = German;
INSERT INTO "a ""b""; --" ("new", at, k1, k2, k3, k4, k5)
VALUES ('''; --', '2024-12-31 23:30', NULL, NULL, NULL, NULL, NULL),
       ('x', '2025-01-01', 1.50, '2020-02-03', 'it''s', '#####1#####2cls', 'a'),
       (NULL, '2025-01-01', 1.5, '2020-02-03', 'it''s', '#####1#####2cls', 'a  ')
RETURNING "no); DROP", "É", whole;
SET DateStyle = ISO;
INSERT INTO "a ""b""; --" ("new", at) VALUES ('x', '2025-01-01');
SELECT series, period, last FROM idgen_gapless_series WHERE series !~ '^public' ORDER BY 1, 2;

-- Tables can share a series. The holes of a gapless default show too
CREATE TABLE sale (no text DEFAULT idgen_gapless('document', 'S{0}'), key int UNIQUE);
CREATE TABLE refund (no text);
INSERT INTO refund VALUES ('R-2');
SELECT idgen_number_rows('refund', 'no', 'R{0}', series => 'document');
INSERT INTO sale (key) VALUES (1), (2), (3);
DELETE FROM sale WHERE key = 2;
INSERT INTO refund VALUES (NULL), (NULL) RETURNING no;
SELECT * FROM idgen_holes('sale', 'no') UNION ALL SELECT * FROM idgen_holes('refund', 'no');
INSERT INTO refund VALUES ('R3');

-- A default would draw for rows that an upsert skips, but a call in the statement is the caller's affair (native)
INSERT INTO sale (key) VALUES (1), (4) ON CONFLICT DO NOTHING;
INSERT INTO sale VALUES (DEFAULT, 1), ('', 4) ON CONFLICT DO NOTHING;
INSERT INTO sale VALUES ('', 1) ON CONFLICT (key) DO UPDATE SET no = coalesce(sale.no, idgen_gapless('document')) RETURNING no;

-- Partitions, also later ones with other column numbers, and rows that move between them
CREATE TABLE entry (id int, kind text, no text, PRIMARY KEY (id, kind)) PARTITION BY LIST (kind);
CREATE TABLE entry_draft PARTITION OF entry FOR VALUES IN ('draft');
SELECT idgen_number_rows('entry', 'no', 'E{0}', only_when => $$kind <> 'draft'$$);
CREATE TABLE entry_other (no text, kind text NOT NULL, id int NOT NULL);
ALTER TABLE entry ATTACH PARTITION entry_other FOR VALUES IN ('a');
CREATE TABLE entry_rest PARTITION OF entry DEFAULT;
CREATE TABLE line (id int, kind text, FOREIGN KEY (id, kind) REFERENCES entry ON UPDATE CASCADE);
COPY entry (id, kind) FROM STDIN;
1	draft
2	a
3	b
4	a
5	draft
\.
INSERT INTO entry_other (id, kind) VALUES (6, 'a') RETURNING no;
UPDATE entry SET kind = CASE id WHEN 1 THEN 'a' ELSE 'b' END WHERE id IN (1, 2, 5);
UPDATE entry SET kind = 'draft', no = NULL WHERE id = 3;
SELECT tableoid::regclass, id, no FROM entry ORDER BY no;
SELECT count(*) FROM idgen_holes('entry', 'no') UNION ALL SELECT count(*) FROM idgen_holes('entry_rest', 'no');

-- Bad input
CREATE TABLE t (no text, n int, tiny varchar(3), day date, at time, f float8, filled text DEFAULT 'x',
                ident int GENERATED ALWAYS AS IDENTITY, made text GENERATED ALWAYS AS (no) STORED);
CREATE VIEW v AS TABLE t;
SELECT outcomes($$
  idgen_number_rows(NULL, 'no')
  idgen_number_rows('t', NULL)
  idgen_number_rows('v', 'no')
  idgen_number_rows('t', 'No')
  idgen_number_rows('t', 'ctid')
  idgen_number_rows('t', 'day')
  idgen_number_rows('t', 'n', 'A{0}')
  left(outcome($q$idgen_number_rows('t', 'n', '{YYYYMMDD}{000}')$q$), 5)
  idgen_number_rows('t', 'tiny', '{RM}{0}{reset=never}')
  idgen_number_rows('t', 'filled')
  idgen_number_rows('t', 'ident')
  idgen_number_rows('t', 'made')
  idgen_number_rows('entry_rest', 'no')
  idgen_number_rows('entry', 'kind')
  idgen_number_rows('t', 'no', zone => '+01')
  idgen_number_rows('t', 'no', per => '{f}')
  idgen_number_rows('t', 'no', per => '{no}')
  idgen_number_rows('t', 'no', per => '{NULL}')
  idgen_number_rows('t', 'no', per => array_fill('n'::name, '{33}'))
  idgen_number_rows('t', 'no', dated_by => 'at')
  idgen_number_rows('t', 'no', only_when => '')
  idgen_number_rows('t', 'no', only_when => 'n')
  idgen_number_rows('t', 'no', only_when => 'missing')
  idgen_number_rows('t', 'no', only_when => 'true, true')
  idgen_number_rows('t', 'no', only_when => 'true FROM t')
  idgen_number_rows('t', 'no', only_when => '*')
  idgen_number_rows('t', 'no', only_when => 'ALL true')
  idgen_number_rows('t', 'no', only_when => 'true AS yes')
  idgen_number_rows('t', 'no', only_when => 'true ORDER BY 1')
  idgen_number_rows('t', 'no', only_when => 'DEFAULT')
  idgen_number_rows('t', 'no', only_when => 'true) OR (true')
  idgen_number_rows('t', 'no', only_when => 'true; DROP TABLE t')
  idgen_number_rows('t', 'no', only_when => 'n IN (SELECT 1)')
  idgen_number_rows('t', 'no', only_when => 'count(*) > 0')
  idgen_number_rows('t', 'no', only_when => repeat(' ', 9000))
  idgen_number_rows('t', 'no', series => repeat('x', 1025))
  idgen_number_rows('t', 'no', '{YYYY}{0}', series => 'document')
  idgen_number_rows('entry', 'id', series => 'public.entry.no')
  idgen_stop_numbering('t', 'no')
  idgen_holes('t', 'no')
  idgen_holes('v', 'no')
  (SELECT count(*) FROM pg_trigger WHERE tgrelid = 't'::regclass)
$$);

-- Only a trigger can take a number (native)
SELECT outcomes($$
  idgen_catalog.judge('entry'::regclass, 'E99'::text)
  (SELECT idgen_catalog.judge(tableoid, no) FROM entry LIMIT 1)
  idgen_take_number('entry'::regclass, 'public.entry.no', 'E99'::text)
$$);

-- A number that does not fit, or would not read back, is not taken
SELECT idgen_number_rows('t', 'tiny', 'T{00}', series => 'tiny');
INSERT INTO t (tiny) VALUES ('T99');
INSERT INTO t DEFAULT VALUES;
SELECT idgen_stop_numbering('t', 'tiny'), idgen_number_rows('t', 'n', '{MM}{0}{YYYY}', dated_by => 'day');
INSERT INTO t (day) SELECT '2026-01-01' FROM generate_series(1, 12);
INSERT INTO t (day) VALUES ('2026-01-01') RETURNING n;
SELECT last FROM idgen_gapless_series WHERE series IN ('tiny', 'public.t.n') ORDER BY series;

SET client_min_messages = warning;
DROP TABLE invoice, old_invoice, "a ""b""; --", sale, refund, line, entry, t CASCADE;
SELECT bool_and(idgen_gapless_drop(series)) FROM (SELECT DISTINCT series FROM idgen_gapless_series) s;

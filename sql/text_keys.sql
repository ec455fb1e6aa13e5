\a\t
-- A text or varchar key with idgen_url is listed, and other text is not
CREATE DOMAIN note_id AS varchar(15) DEFAULT idgen_url(idgen_next('n'));
CREATE TABLE buyer (id text COLLATE "C" PRIMARY KEY DEFAULT idgen_url(idgen_next('buy')), name text);
CREATE TABLE note (id note_id PRIMARY KEY);
CREATE TABLE cast_key (id varchar(20) PRIMARY KEY DEFAULT idgen_url(id => idgen_next(class => 'AB'))::varchar(20));
CREATE TABLE of_tenant (id text PRIMARY KEY DEFAULT (idgen_url(idgen_next(current_setting('app.class'))) COLLATE "C"));
CREATE TABLE split (id varchar PRIMARY KEY DEFAULT idgen_url(idgen_next('spl'))) PARTITION BY HASH (id);
CREATE TABLE split_0 PARTITION OF split FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE split_1 (id varchar NOT NULL) PARTITION BY RANGE (id);
CREATE TABLE split_1_all PARTITION OF split_1 (id DEFAULT idgen_url(idgen_next('spl'))) DEFAULT;
ALTER TABLE split ATTACH PARTITION split_1 FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE TABLE plain_text (id text PRIMARY KEY);
CREATE TABLE suffixed (id text PRIMARY KEY DEFAULT idgen_url(idgen_next('suf')) || lower('X'));
CREATE TABLE shouted (id text PRIMARY KEY DEFAULT upper(idgen_url(idgen_next('sho'))));
CREATE TABLE padded (id char(20) PRIMARY KEY DEFAULT idgen_url(idgen_next('pad')));
SELECT * FROM idgen_classes() ORDER BY tbl::text COLLATE "C";

-- Either spelling finds a row that is stored in either
INSERT INTO buyer VALUES ('000009000000buy', 'Ada'), ('#####9#####1buy', 'Bo'), ('000009000000odd', 'stray'), ('zzzzzzzzzzzzbuy', 'no fill');
INSERT INTO note VALUES ('00000900000000n');
INSERT INTO cast_key VALUES ('0000090000000ab');
INSERT INTO split SELECT idgen_url(idgen_make(9, n, 'spl')) FROM generate_series(0, 3) n;
INSERT INTO plain_text VALUES ('000009000000pla');
SELECT id, f.* FROM unnest('{000009000000buy,#####9#####0buy,000009000001BUY,#####9#####1buy,000009000000odd,zzzzzzzzzzzzbuy,#####9#####0##n,
  0000090000000ab,000009000000spl,000009000001spl,000009000002spl,000009000003spl,000009000000pla,000009000009buy}'::text[]) id
LEFT JOIN idgen_find(id) f ON true;
SELECT outcomes($$
  SELECT tbl FROM idgen_find('000009000000buy')
  SELECT tbl FROM idgen_find('favicon.ico')
  SELECT tbl FROM idgen_find(idgen_try('favicon.ico'))
$$);

-- A default that comes or goes is noticed
ALTER TABLE plain_text ALTER id SET DEFAULT idgen_url(idgen_next('pla'));
SELECT tbl FROM idgen_find('000009000000pla');
ALTER DOMAIN note_id DROP DEFAULT;
SELECT tbl FROM idgen_find('00000900000000n');
ALTER DOMAIN note_id SET DEFAULT idgen_url(idgen_next('n'));
SELECT tbl FROM idgen_find('00000900000000n');

-- It shows what a SELECT would
BEGIN;
CREATE ROLE regress_idgen_reader;
GRANT SELECT ON buyer, cast_key TO regress_idgen_reader;
ALTER TABLE buyer ENABLE ROW LEVEL SECURITY;
ALTER TABLE cast_key ENABLE ROW LEVEL SECURITY;
CREATE POLICY only_bo ON buyer USING (name = 'Bo');
CREATE POLICY any_row ON cast_key USING (length(id) > 0);
SET LOCAL ROLE regress_idgen_reader;
SELECT id, f.* FROM unnest('{000009000000buy,000009000001buy,0000090000000ab,00000900000000n}'::text[]) id LEFT JOIN idgen_find(id) f ON true;
ROLLBACK;
DROP TABLE buyer, note, cast_key, of_tenant, split, plain_text, suffixed, shouted, padded;
DROP DOMAIN note_id;

\a\t
-- Classes and rows of tables that need no operator class or class modifier
CREATE DOMAIN memo_id AS idgen DEFAULT idgen_next('mem');
CREATE TABLE memo (id memo_id PRIMARY KEY, gone int, body text);
ALTER TABLE memo DROP gone;
CREATE TABLE "it's" ("The Key" idgen PRIMARY KEY DEFAULT idgen_next(class => ' AB '), tags text[]);
CREATE TABLE mixed (id idgen PRIMARY KEY DEFAULT idgen_next(current_user::char(1)));
CREATE TABLE heir () INHERITS (mixed);
CREATE TABLE two_keys (id idgen, n int, PRIMARY KEY (id, n));
CREATE TABLE spread (id idgen PRIMARY KEY DEFAULT idgen_next('spr'), n int) PARTITION BY HASH (id);
CREATE TABLE spread_all PARTITION OF spread FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE by_suffix (id idgen) PARTITION BY LIST (right(id, 3));
CREATE TABLE by_suffix_a PARTITION OF by_suffix (PRIMARY KEY (id)) FOR VALUES IN ('##a');
CREATE TABLE by_suffix_bc PARTITION OF by_suffix (PRIMARY KEY (id)) FOR VALUES IN ('##b', '##c');
SELECT * FROM idgen_classes() ORDER BY tbl::text COLLATE "C";

INSERT INTO memo VALUES ('#####9#####0mem', 'note'), ('#####9#####0odd', 'stray');
INSERT INTO "it's" VALUES ('#####9#####0#ab', '{x}');
INSERT INTO mixed VALUES ('#####9#####0mem');
INSERT INTO heir VALUES ('#####9#####1mem');
INSERT INTO two_keys VALUES ('#####9#####0two', 1);
INSERT INTO spread VALUES ('#####9#####0spr', 7);
INSERT INTO by_suffix VALUES ('#####9#####0##a'), ('#####9#####0##c');
SELECT id, f.* FROM unnest('{#####9#####0mem,#####9#####0odd,#####9#####0#ab,#####9#####1mem,#####9#####0two,
  #####9#####0spr,#####9#####0##a,#####9#####0##c,NULL}'::idgen[]) id LEFT JOIN idgen_find(id) f ON true;

-- It shows what a SELECT would
BEGIN;
CREATE ROLE regress_idgen_reader;
GRANT SELECT (id) ON memo TO regress_idgen_reader;
GRANT SELECT ON spread TO regress_idgen_reader;
INSERT INTO spread VALUES ('#####9#####1spr', 8);
ALTER TABLE spread ENABLE ROW LEVEL SECURITY;
CREATE POLICY even ON spread USING (n % 2 = 0);
SET LOCAL ROLE regress_idgen_reader;
SELECT id, f.* FROM unnest('{#####9#####0mem,#####9#####0#ab,#####9#####0spr,#####9#####1spr}'::idgen[]) id
LEFT JOIN idgen_find(id) f ON true;
ROLLBACK;

SELECT outcomes($$
  idgen_is('#####1#####1#ab', 'AB')
  idgen_is('#####1#####1#ab', ' 0ab')
  idgen_is('#####1#####1#ab', 'abc')
  idgen_is('#####1#####1#ab', 'user')
  idgen_is(NULL, 'ab')
  idgen_try(' 0000010000010AB ')
  idgen_try('42')
  idgen_try('')
  idgen_try(NULL)
$$);
DROP TABLE memo, "it's", heir, mixed, two_keys, spread, by_suffix;
DROP DOMAIN memo_id;

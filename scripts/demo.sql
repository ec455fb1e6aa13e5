CREATE EXTENSION idgen;
CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), name text);
CREATE INDEX ON item (right(id,3));

-- A million rows of a thousand other classes, and three that take the default.
INSERT INTO item SELECT idgen_next((n % 1000)::text), 'other' FROM generate_series(1, 1000000) n;
INSERT INTO item (name) VALUES ('anvil'), ('bellows'), ('chisel');
ANALYZE item;

SELECT * FROM item WHERE right(id,3) = 'cls';
EXPLAIN (ANALYZE, COSTS OFF) SELECT * FROM item WHERE right(id,3) = 'cls';

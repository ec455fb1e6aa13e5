\a\t
SELECT amname, opcname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am m ON m.oid = opcmethod
WHERE opcname = 'idgen_class_ops' OR opcname = 'idgen_ops' AND amname = 'gist' ORDER BY 1;

-- The order by class agrees with that of the parts, also through abbreviated keys
SELECT array_agg(id ORDER BY id USING ~<~) =
       array_agg(id ORDER BY idgen_class_number(id), idgen_session(id), idgen_counter(id))
FROM (SELECT id FROM sample UNION ALL
      SELECT idgen_make(2176782335 / (1 + n % 9), n, 'a') FROM generate_series(1, 3000) n) ids;
SELECT count(*) FILTER (WHERE (a.id ~<~ b.id, a.id ~<=~ b.id, a.id ~>=~ b.id, a.id ~>~ b.id)
                           <> (x < y, x <= y, x >= y, x > y))
FROM sample a, sample b, concat(right(a.id, 3), a.printed) c, concat(right(b.id, 3), b.printed) d,
     LATERAL (SELECT c COLLATE "C" AS x, d COLLATE "C" AS y) texts
WHERE a.n <= 200 AND b.n <= 200;

-- Each index is built once from rows that are there, and once row by row
CREATE TABLE by_class AS SELECT id FROM sample;
CREATE INDEX class_built ON by_class (id idgen_class_ops);
CREATE TABLE class_grown (id idgen);
CREATE INDEX class_filled ON class_grown (id idgen_class_ops);
CREATE TABLE by_gist AS SELECT id FROM sample;
CREATE INDEX gist_built ON by_gist USING gist (id);
CREATE TABLE gist_grown (id idgen);
CREATE INDEX gist_filled ON gist_grown USING gist (id);
INSERT INTO class_grown SELECT id FROM sample UNION ALL SELECT NULL;
INSERT INTO gist_grown TABLE class_grown;
VACUUM ANALYZE by_class, class_grown, by_gist, gist_grown;
SELECT bt_index_parent_check('class_built', true, true), bt_index_parent_check('class_filled', true, true);

CREATE FUNCTION disagreements(tbl text, op text, OUT indexed boolean, OUT wrong bigint)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
  query constant text := 'SELECT (count(*), sum(idgen_hash(id))) FROM %s WHERE id %s %L';
  bound idgen;
  by_index text;
  by_scan text;
BEGIN
  wrong := 0;
  FOR bound IN SELECT id FROM sample WHERE n % 1999 = 0 OR n < 3 UNION SELECT 'hhhhhhhhhhhhhhh' LOOP
    indexed := plan_has(format(query, tbl, op, bound), 'Index Cond');
    EXECUTE format(query, tbl, op, bound) INTO by_index;
    EXECUTE format(query, 'sample', op, bound) INTO by_scan;
    wrong := wrong + (by_index <> by_scan)::int;
  END LOOP;
END $$;
SELECT tbl, bool_and(indexed), sum(wrong)
FROM unnest('{by_class,class_grown}'::text[]) tbl, unnest('{~<~,~<=~,=,~>=~,~>~}'::text[]) op,
     disagreements(tbl, op) GROUP BY 1 ORDER BY 1;
SELECT tbl, bool_and(indexed), sum(wrong)
FROM unnest('{by_gist,gist_grown}'::text[]) tbl, unnest('{<,<=,=,<>,>=,>}'::text[]) op,
     disagreements(tbl, op) GROUP BY 1 ORDER BY 1;

-- With = in two families, ordinary tables keep their merge joins and their order
CREATE TABLE keyed AS SELECT DISTINCT id FROM sample;
ALTER TABLE keyed ADD PRIMARY KEY (id);
CREATE TABLE twin AS TABLE keyed;
ALTER TABLE twin ADD PRIMARY KEY (id);
VACUUM ANALYZE keyed, twin;
SET enable_hashjoin = off;
SET enable_nestloop = off;
SELECT plan_has(query, 'Merge Join'), plan_has(query, 'Sort')
FROM (VALUES ('SELECT * FROM keyed JOIN twin USING (id) ORDER BY id')) v (query);
SELECT count(*) FROM keyed JOIN by_class USING (id);
RESET enable_hashjoin;
RESET enable_nestloop;

-- No two bookings of a room overlap
CREATE TABLE booking (room idgen, during int4range, EXCLUDE USING gist (room WITH =, during WITH &&));
INSERT INTO booking SELECT id, int4range(slot * 10, slot * 10 + 10)
FROM (SELECT id FROM keyed ORDER BY idgen_hash(id) LIMIT 500) rooms, generate_series(1, 10) slot;
WITH added AS (INSERT INTO booking SELECT room, int4range(lower(during) + 5, upper(during) + 5)
               FROM booking ON CONFLICT DO NOTHING RETURNING 1)
SELECT count(*) FROM added;
SELECT count(*) FROM booking;

DROP TABLE by_class, class_grown, by_gist, gist_grown, keyed, twin, booking;
DROP FUNCTION disagreements;

\a\t
-- The main job
CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), n int);
INSERT INTO item (n) SELECT generate_series(1, 3);
INSERT INTO item SELECT idgen_next(idgen_class_name(n % 100)), n FROM generate_series(4, 10000) n;
CREATE INDEX by_class ON item (right(id,3));
ANALYZE item;
SELECT n FROM item WHERE right(id,3) = 'cls' ORDER BY id;
SELECT plan_has($$SELECT * FROM item WHERE right(id,3) = 'cls'$$, 'by_class'),
       plan_has($$SELECT * FROM item WHERE right(id,3) = idgen_suffix('A')$$, 'by_class');

-- One counter serves all classes, and a class may change from row to row
SELECT count(DISTINCT idgen_session(id)), count(DISTINCT idgen_counter(id) - n),
       bool_and(n <= 3 OR idgen_class_number(id) = n % 100) FROM item;

-- Paging through a class needs no sort
DROP INDEX by_class;
CREATE INDEX class_pages ON item (right(id,3), id);
SELECT plan_has($$SELECT * FROM item WHERE right(id,3) = '##a' AND id > '#####0#####0##a'
                  ORDER BY id LIMIT 10$$, part)
FROM unnest('{class_pages,Sort}'::text[]) part;
DROP TABLE item;

-- In PL/pgSQL a call site outlives the value of its argument
DO $$
DECLARE
  class text;
BEGIN
  FOREACH class IN ARRAY '{a,AB,cls,a##,00a}'::text[] LOOP
    RAISE NOTICE '%', right(idgen_next(class), 3);
  END LOOP;
END $$;

SELECT outcomes($$
  idgen_next(NULL)
  idgen_make(1, 0, NULL)
  idgen_next('')
  idgen_next('item')
  idgen_next('a-b')
  idgen_next('é')
  idgen_release(gen_random_uuid(), 0)
  SELECT idgen_release(token, NULL) FROM idgen_lease()
  idgen_advance(-1)
  idgen_advance(2176782336)
  idgen_set_node(-1)
  idgen_set_node(1024)
  idgen_set_node(NULL)
  idgen_current_node()
$$);
SELECT attname, atttypid::regtype FROM pg_attribute
WHERE attrelid = 'idgen_sessions'::regclass ORDER BY attnum;

-- Shards
SELECT outcomes($$
  idgen_shard(1025)
  idgen_shard(1025, 7)
  idgen_shard(-1)
  idgen_shard(-1, 10)
  idgen_shard(idgen_make(1000, 30, 'cls'))
  idgen_shard('ffffffff-ffff-ffff-ff00-000000000401'::uuid, 1000)
  idgen_shard(NULL::bigint)
  idgen_shard(1, 0)
  idgen_shard(1, -4)
$$);

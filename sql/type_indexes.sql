\a\t
SELECT amname, amvalidate(c.oid) FROM pg_opclass c JOIN pg_am a ON a.oid = opcmethod
WHERE opcintype = 'idgen'::regtype AND opcdefault ORDER BY 1;

-- Half the rows come before the index is built, half after.
CREATE TABLE indexed (LIKE sample);
CREATE FUNCTION index_agrees(method text, operators text[]) RETURNS SETOF text
LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
  operator text;
  probe idgen;
  query text;
  by_index int[];
  by_text int[];
BEGIN
  TRUNCATE indexed;
  INSERT INTO indexed SELECT * FROM sample WHERE n % 2 = 0 ORDER BY printed;
  EXECUTE format('CREATE INDEX under_test ON indexed USING %s', method);
  INSERT INTO indexed SELECT * FROM sample WHERE n % 2 = 1 ORDER BY printed DESC;
  IF method LIKE 'btree%' THEN PERFORM bt_index_parent_check('under_test', true, true); END IF;
  IF method LIKE 'brin%' THEN PERFORM brin_summarize_new_values('under_test'); END IF;
  FOREACH operator IN ARRAY operators LOOP
    FOR probe IN SELECT id FROM sample WHERE n % 2500 = 0 UNION VALUES (idgen_make(0, 0, '0')),
                                                                     (idgen_make(40, 41, 'no')) LOOP
      query := format('SELECT ARRAY(SELECT n FROM indexed WHERE id %s %L ORDER BY n)', operator, probe);
      EXECUTE query INTO by_index;
      EXECUTE format('SELECT ARRAY(SELECT n FROM sample WHERE printed %s %L ORDER BY n)',
                     operator, probe) INTO by_text;
      ASSERT plan_has(query, 'under_test') AND by_index = by_text, query;
    END LOOP;
    RETURN NEXT operator;
  END LOOP;
  DROP INDEX under_test;
END $$;
SET jit = off;
SELECT index_agrees('btree (id)', '{<,<=,=,>=,>}');
SELECT index_agrees('hash (id)', '{=}');
SELECT index_agrees('brin (id) WITH (pages_per_range = 2)', '{<,<=,=,>=,>}');

-- min and max read one end of an index
CREATE INDEX ON indexed (id);
ANALYZE indexed;
SELECT plan_has('SELECT min(id) FROM indexed', 'Limit'), plan_has('SELECT max(id) FROM indexed', 'Backward');
SELECT min(id), max(id) FROM indexed;
SELECT min(printed), max(printed) FROM indexed;

-- Deduplication
CREATE TABLE repeated AS SELECT idgen_make(1, n % 10, 'a') id FROM generate_series(1, 20000) n;
CREATE INDEX packed ON repeated (id);
CREATE INDEX unpacked ON repeated (id) WITH (deduplicate_items = off);
SELECT pg_relation_size('packed') * 2 < pg_relation_size('unpacked'), bt_index_check('packed', true);
DROP TABLE indexed, repeated;
DROP FUNCTION index_agrees;

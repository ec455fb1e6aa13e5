\a\t
CREATE TABLE ranged (id idgen PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE ranged_low PARTITION OF ranged FOR VALUES FROM (MINVALUE) TO ('####10#####0##0');
CREATE TABLE ranged_high PARTITION OF ranged FOR VALUES FROM ('####10#####0##0') TO (MAXVALUE);
INSERT INTO ranged SELECT DISTINCT id FROM sample;
SELECT tableoid::regclass::text, idgen_session(id) < 36, count(*) FROM ranged GROUP BY 1, 2 ORDER BY 1;
SELECT plan_has($$SELECT * FROM ranged WHERE id < '#####z#####0cls'$$, part)
FROM unnest('{ranged_low,ranged_high}'::text[]) part;

-- These counts are permanent: stored rows must stay in their partitions
CREATE TABLE hashed (id idgen PRIMARY KEY) PARTITION BY HASH (id);
CREATE TABLE hashed_0 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE hashed_1 PARTITION OF hashed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO hashed SELECT DISTINCT id FROM sample;
SELECT tableoid::regclass::text, count(*) FROM hashed GROUP BY 1 ORDER BY 1;
SELECT plan_has($$SELECT * FROM hashed WHERE id = '#####z#####0cls'$$, 'Append');

CREATE TABLE listed (id idgen) PARTITION BY LIST (right(id, 3));
CREATE TABLE listed_cls PARTITION OF listed FOR VALUES IN ('cls');
CREATE TABLE listed_ab PARTITION OF listed FOR VALUES IN (idgen_suffix('AB'));
INSERT INTO listed VALUES (idgen_next('cls')), (idgen_next('ab'));
SELECT tableoid::regclass::text, idgen_class(id) FROM listed ORDER BY 1;
SELECT plan_has($$SELECT * FROM listed WHERE right(id, 3) = 'cls'$$, part)
FROM unnest('{listed_cls,listed_ab}'::text[]) part;
DROP TABLE ranged, hashed, listed;

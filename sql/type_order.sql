\a\t
-- Every operator agrees with the text form
SELECT count(*), count(*) FILTER (WHERE
         (a.id < b.id, a.id <= b.id, a.id = b.id, a.id <> b.id, a.id >= b.id, a.id > b.id) <>
         (a.printed < b.printed, a.printed <= b.printed, a.printed = b.printed,
          a.printed <> b.printed, a.printed >= b.printed, a.printed > b.printed)) AS wrong
FROM sample a, sample b WHERE a.n <= 400 AND b.n <= 400;
SELECT oprname, oprcom::regoperator, oprnegate::regoperator, oprrest, oprjoin, oprcanhash,
       oprcanmerge, proleakproof
FROM pg_operator JOIN pg_proc p ON p.oid = oprcode
WHERE oprleft = 'idgen'::regtype AND oprright = oprleft ORDER BY oprname;

-- Sorts: in memory, on disk, and when the abbreviated keys all tie
CREATE VIEW sorts_agree AS
SELECT ARRAY(SELECT id FROM sample ORDER BY id) = ARRAY(SELECT id FROM sample ORDER BY printed) up,
       ARRAY(SELECT id FROM sample ORDER BY id DESC) =
       ARRAY(SELECT id FROM sample ORDER BY printed DESC) down;
TABLE sorts_agree;
SET work_mem = '64kB';
TABLE sorts_agree;
RESET work_mem;
SELECT ARRAY(SELECT n FROM generate_series(0, 46655) n
             ORDER BY idgen_make(7, 7, idgen_class_name(46655 - n))) =
       ARRAY(SELECT generate_series(46655, 0, -1));
SELECT min(id)::text = min(printed), max(id)::text = max(printed) FROM sample;
SELECT min(id) IS NULL, max(id) IS NULL FROM sample WHERE n < 0;

-- Hashes
SELECT bool_and(idgen_hash(id)::bit(32) = idgen_hash_extended(id, 0)::bit(32)),
       count(DISTINCT idgen_hash(id)) > 0.999 * count(DISTINCT printed) FROM sample;

-- Joins and grouping
\set join 'SELECT count(*) FROM sample a JOIN sample b USING (id)'
SELECT count(*) FROM sample a JOIN sample b USING (printed);
SET enable_nestloop = off;
SET enable_mergejoin = off;
SELECT plan_has(:'join', 'Hash Join'), (:join);
RESET enable_mergejoin;
SET enable_hashjoin = off;
SELECT plan_has(:'join', 'Merge Join'), (:join);
SET enable_sort = off;
SELECT count(*) FROM (SELECT FROM sample GROUP BY id) groups;
DROP VIEW sorts_agree;

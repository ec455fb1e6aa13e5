\a\t
-- Generators with stored state refuse a read-only transaction, even with a block at hand
CREATE SEQUENCE warm_counter;
CREATE SEQUENCE warm_serial;
SELECT idgen_create_key('read_only', '\x000102030405060708090a0b0c0d0e0f');
BEGIN;
SELECT count((idgen_next('a'), idgen_incr('warm_counter'), idgen_serial('warm_serial', '{0}'),
              idgen_snowflake())) FROM generate_series(1, 1000);
SET TRANSACTION READ ONLY;
SELECT outcomes($$
  idgen_next('a')
  idgen_incr('warm_counter')
  idgen_segment('warm_counter', 2)
  idgen_serial('warm_serial', '{0}')
  idgen_serial_set('warm_serial', 5000, '{0}')
  idgen_snowflake()
  idgen_gapless('read_only')
  idgen_gapless_set('read_only', 1)
  idgen_gapless_drop('read_only')
  idgen_lease()
  idgen_release(gen_random_uuid(), 0)
  idgen_advance(1)
  idgen_set_node(1)
  idgen_create_key('another')
  idgen_drop_key('read_only')
  idgen_uuid4() <> idgen_uuid7()
  length(idgen_typeid() || idgen_ulid() || idgen_nanoid())
  idgen_unmask_bigint(idgen_mask_bigint(42, 'read_only'), 'read_only')
$$);
ROLLBACK;
DROP SEQUENCE warm_counter, warm_serial;
SELECT idgen_drop_key('read_only');

-- What the planner may assume: volatility, then parallel safety (native)
SELECT provolatile, proparallel, string_agg(DISTINCT proname::text, ' ' ORDER BY proname::text)
FROM pg_proc
WHERE proname ~ ('^idgen_(next|suffix|make|session|counter|class.*|node|url|is_valid|lease|release|'
                 'advance|incr|segment|serial(_set)?|gapless(_set|_drop)?|snowflake.*|uuid[47].*|'
                 '(un)?mask.*|.*(typeid|ulid).*|nanoid|rows_after)$')
GROUP BY 1, 2 ORDER BY 1, 2;

-- What every version must read from data.sql. readings.out is what 1.0 read.
CREATE EXTENSION pageinspect;

SELECT id, t_data AS stored, idgen_send(id) AS sent, idgen_hash(id), idgen_hash_extended(id, 1),
       idgen_mask(id, 'public')
FROM item JOIN heap_page_items(get_raw_page('item', 0)) ON t_ctid = item.ctid ORDER BY id;

SELECT atttypmod FROM pg_attribute WHERE attrelid = 'item'::regclass AND attname = 'ordinary';

SELECT tableoid::regclass, id, idgen_snowflake_parts(id), idgen_mask_bigint(id, 'public'),
       idgen_mask_bigint(id % 1000000, 'public', 6, 'order') AS six_digits
FROM by_int8 WHERE id >= 0 ORDER BY id;

-- The stored state: a restored node must be told who it is, and then goes on from the dump.
SELECT idgen_set_node(7);
SELECT idgen_next('cls'), idgen_incr('ticket'), idgen_gapless('receipt'),
       idgen_gapless('invoice', '{YYYY}-{000}', 'UTC', '2017-12-31');
SELECT idgen_register_node('second') AS second, idgen_register_node('first') AS first;
SELECT last_value FROM order_no;
SELECT idgen_serial('order_no', 'TT-{YYYYMMDD}{0000000}'), idgen_snowflake() > max(id) AS later
FROM by_int8;

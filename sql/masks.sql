\a\t
\set secret '\\x2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94'
SELECT idgen_create_key('aes' || bytes * 8, substr(:'secret'::bytea, 1, bytes))
FROM unnest('{16,24,32}'::int[]) bytes;

-- NIST's FF1 samples of radix 10. Those of radix 36 have 19 digits: test/unit has them.
SELECT key, idgen_mask_bigint(123456789, key, 10), idgen_mask_bigint(123456789, key, 10, '9876543210')
FROM unnest('{aes128,aes192,aes256}'::text[]) key;

-- Permanent outputs. test/generators/test_masks.py checks these forms against a second FF1.
SELECT id, idgen_mask(id, 'aes128'), idgen_mask(id, 'aes256')
FROM unnest('{#####0#####0##0,#####1#####0cls,#####1#####0#ab,zzzzzzzzzzzzzzz}'::idgen[]) id;
SELECT id, idgen_mask_bigint(id, 'aes128'), idgen_mask_bigint(id, 'aes128', tweak => 'commande é')
FROM unnest('{0,42,9223372036854775807}'::bigint[]) id;
SELECT digits, idgen_mask_bigint(42, 'aes128', digits) FROM generate_series(6, 18) digits;

-- Six digits are one-to-one over the whole range (native)
SELECT count(DISTINCT masked), min(masked), max(masked)
FROM generate_series(0, 999999) id, idgen_mask_bigint(id, 'aes128', 6) masked;

-- Round trips, with arguments that change from row to row
SELECT bool_and(idgen_unmask(masked, key) = id), bool_and(idgen_unmask(upper(masked), key) = id),
       bool_and(masked = idgen_url(idgen_try(masked)) AND idgen_class(idgen_try(masked)) = idgen_class(id))
FROM sample, concat('aes', 128 + n % 3 * 64) key, idgen_mask(id, key) masked WHERE n <= 1000;
SELECT digits, bool_and(idgen_unmask_bigint(masked, 'aes192', digits, tweak) = id),
       bool_and(masked BETWEEN 0 AND highest)
FROM (VALUES (6, 999999), (7, 9999999), (18, 999999999999999999), (NULL, 9223372036854775807)) v(digits, highest),
     generate_series(1, 400) n, seeded(n::text, highest) id, repeat('t', n % 40) tweak,
     idgen_mask_bigint(id, 'aes192', digits, tweak) masked
GROUP BY digits ORDER BY digits;

-- A masked id finds its row through the primary key
CREATE TABLE shown (id idgen PRIMARY KEY);
INSERT INTO shown SELECT DISTINCT id FROM sample;
ANALYZE shown;
SELECT plan_has($$SELECT * FROM shown WHERE id = idgen_unmask('000001000000cls', 'aes128')$$, 'Index Cond');
DROP TABLE shown;

SELECT outcomes($$
  idgen_mask_bigint(-1, 'aes128')
  idgen_mask_bigint(1000000, 'aes128', 6)
  idgen_unmask_bigint(1000000, 'aes128', 6)
  idgen_unmask_bigint(-1, 'aes128')
  idgen_mask_bigint(1, 'aes128', 5)
  idgen_mask_bigint(1, 'aes128', 19)
  idgen_mask_bigint(1, 'aes128', tweak => NULL)
  idgen_mask_bigint(1, 'unknown')
  idgen_mask_bigint(1, NULL)
  idgen_mask_bigint(NULL, 'aes128')
  idgen_mask('#####1#####0cls', NULL)
  idgen_mask(NULL, 'aes128')
  idgen_unmask('000001000000cls', NULL)
  idgen_unmask(NULL, 'aes128')
  idgen_unmask('not an id', 'aes128')
  idgen_create_key(NULL)
  idgen_create_key('short', '\x0102')
  idgen_create_key('empty', '')
  idgen_create_key('long', repeat('k', 33)::bytea)
  idgen_create_key('aes128', repeat('k', 16)::bytea)
  idgen_create_key('aes128', '\x2B7E151628AED2A6ABF7158809CF4F3C')
  idgen_create_key('aes128')
  idgen_mask_bigint(123456789, 'aes128', 10)
  idgen_drop_key('unknown')
  idgen_drop_key(NULL)
$$);

-- Random keys differ
SELECT idgen_create_key('one'), idgen_create_key('two');
SELECT idgen_mask_bigint(1, 'one') <> idgen_mask_bigint(1, 'two');

-- Nothing remembers a key that was dropped or rolled back
PREPARE masked AS SELECT idgen_mask_bigint(123456789, 'aes128', 10);
EXECUTE masked;
BEGIN;
SELECT idgen_drop_key('aes128');
SELECT outcome($$idgen_mask_bigint(1, 'aes128')$$);
SAVEPOINT dropped;
SELECT idgen_create_key('aes128', :'secret');
EXECUTE masked;
ROLLBACK TO dropped;
EXECUTE masked;
ROLLBACK;
EXECUTE masked;
SELECT count(idgen_drop_key(key)) FROM unnest('{aes128,aes192,aes256,one,two}'::text[]) key;

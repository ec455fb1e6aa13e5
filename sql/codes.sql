\a\t
SELECT idgen_create_key('codes', '\x2b7e151628aed2a6abf7158809cf4f3c');

-- These are permanent
SELECT id, length, prefix, idgen_mask_code(id, 'codes', length, prefix)
FROM (VALUES (0, 13, ''), (1, 13, ''), (1, 13, 'ord_'), (9223372036854775807, 13, 'ü-'), (42, 8, 'INV-'),
             (1152921504606846975, 12, ''), (0, 4, ''), (1048575, 4, '')) v (id, length, prefix);

-- The shortest code is one-to-one (native)
SELECT count(DISTINCT code COLLATE "C"), bool_and(idgen_unmask_code(code, 'codes', 4) = n)
FROM generate_series(0, 1048575) n, idgen_mask_code(n, 'codes', 4) code;

-- What people do to a code when they copy it
SELECT bool_and(idgen_unmask_code(copied, 'codes', prefix => 'oil_') = id)
FROM generate_series(1, 500) n, seeded('code' || n, 9223372036854775807) id,
     substr(idgen_mask_code(id, 'codes', prefix => 'oil_'), 5) digits,
     unnest(ARRAY['OIL_' || upper(digits), 'oil_' || translate(digits, '10', 'Io'),
                  'oil_' || translate(digits, '10', 'lO'), E' oil_' || digits || E'\n',
                  'oil_' || regexp_replace(digits, '(....)', '\1-', 'g')]) copied;

-- Three in four codes of 13 digits stand for no bigint
SELECT round(avg((idgen_unmask_code(lpad(n::text, 13, '0'), 'codes') IS NULL)::int), 1)
FROM generate_series(1, 2000) n;

SELECT outcomes($$
  idgen_unmask_code('', 'codes')
  idgen_unmask_code('123', 'codes', 4)
  idgen_unmask_code('12345', 'codes', 4)
  idgen_unmask_code('123u', 'codes', 4)
  idgen_unmask_code('12é', 'codes', 4)
  idgen_unmask_code('b_1234', 'codes', 4, 'a_')
  idgen_unmask_code(repeat('-', 1000000) || '1234', 'codes', 4)
  idgen_unmask_code(NULL, 'codes')
  idgen_unmask_code('1234', 'unknown', 4)
  idgen_unmask_code('123', 'codes', 3)
  idgen_mask_code(NULL, 'codes')
  idgen_mask_code(1048576, 'codes', 4)
  idgen_mask_code(-1, 'codes')
  idgen_mask_code(1, 'codes', 14)
  idgen_mask_code(1, 'codes', NULL)
  idgen_mask_code(1, 'codes', 13, NULL)
$$);

-- Without \x the characters are the key
SELECT idgen_create_key('typed', '2b7e151628aed2a6abf7158809cf4f3c');
SELECT secret = convert_to('2b7e151628aed2a6abf7158809cf4f3c', 'UTF8') FROM idgen_catalog.key WHERE name = 'typed';
SELECT idgen_drop_key('typed'), idgen_drop_key('codes');

-- A user's database under version 1.0.
CREATE SEQUENCE ticket START 100 INCREMENT 10;
CREATE SEQUENCE order_no;
CREATE TABLE item (id idgen PRIMARY KEY, ordinary idgen('cls'));
CREATE TABLE by_hash (id idgen) PARTITION BY HASH (id);
CREATE TABLE by_modulo (id idgen) PARTITION BY HASH (id idgen_modulo_ops);
CREATE TABLE by_int8 (id bigint) PARTITION BY HASH (id idgen_int8_modulo_ops);
CREATE TABLE by_uuid (id uuid) PARTITION BY HASH (id idgen_uuid_modulo_ops);
SELECT format('CREATE TABLE %I PARTITION OF %I FOR VALUES WITH (MODULUS 3, REMAINDER %s)',
              parent || '_' || remainder, parent, remainder)
FROM unnest('{by_hash,by_modulo,by_int8,by_uuid}'::text[]) parent, generate_series(0, 2) remainder
\gexec

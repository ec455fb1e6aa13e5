-- What every later version must read from that database. EDITION.out is what 1.1 read.
SELECT idgen_set_node(7);

SELECT id, idgen_mask(id, 'public'), idgen_mask_code(idgen_counter(id), 'public') AS code,
       idgen_mask_code(idgen_counter(id), 'public', 8, 'cus_') AS short_code
FROM item ORDER BY id;

SELECT idgen_next('cls') > max(id) FILTER (WHERE idgen_node(id) = 7) AS next_is_later,
       idgen_snowflake() > max(flake) AS flake_is_later,
       idgen_snowflake('tsid') > max(ahead) AS moved_layout_is_later,
       idgen_snowflake_time(idgen_snowflake()) < '2030-01-01' AS other_layout_stayed
FROM item;
SELECT session, next_counter FROM idgen_lease();
SELECT idgen_incr('ticket'), idgen_register_node('second'), idgen_register_node('first');

SELECT name, idgen_serial(name::regclass, format), idgen_gapless(name, format)
FROM period ORDER BY name COLLATE "C";
SELECT * FROM idgen_gapless_series ORDER BY series COLLATE "C", period;

UPDATE invoice SET is_final = true WHERE id = 4;
INSERT INTO invoice VALUES (5, 'north', '2025-06-01', true), (6, 'east', '2026-01-01', true);
SELECT id, no FROM invoice ORDER BY id;
DELETE FROM invoice WHERE id = 2;
SELECT * FROM idgen_holes('invoice', 'no');

\if :native
INSERT INTO object VALUES ('#####2#####0#zz');
SELECT tableoid::regclass, id FROM object ORDER BY id;
SELECT * FROM idgen_check() WHERE severity = 'error';
\endif

-- What every later version must read from that database. EDITION.out is what 1.2 read.
SELECT idgen_set_node(7);

SELECT id, idgen_from_typeid(typeid, 'user'), idgen_mask_uuid(idgen_from_typeid(typeid), 'public'),
       idgen_from_ulid(ulid), idgen_ulid_time(ulid) AT TIME ZONE 'UTC' AS made
FROM customer;
SELECT tbl FROM customer, idgen_find(idgen_try(id));
SELECT idgen_url(idgen_next('cus')) COLLATE "C" > id AS next_is_later,
       idgen_session(idgen_next('cus')) > idgen_session(idgen_try(id)) + 10000 AS skip_is_kept,
       idgen_snowflake() > flake AS flake_is_later,
       idgen_snowflake('tsid') > ahead AS moved_layout_is_later
FROM customer;

INSERT INTO event DEFAULT VALUES;
SELECT lastval() > min(id) AS counter_is_later, min(id) > 1500 AS skip_is_kept FROM event;
SELECT idgen_serial('order_no', '{YYYYMMDD}-{000}', 'Pacific/Honolulu');

SELECT * FROM idgen_numbered_columns() ORDER BY tbl::text;
UPDATE invoice SET is_final = true WHERE id = 4;
INSERT INTO invoice VALUES (5, 'east', 'ada', '2026-01-01', true), (6, 'south', 'bob', '2026-01-05', true);
INSERT INTO receipt VALUES (3);
SELECT id, no FROM invoice UNION ALL SELECT id + 10, no::text FROM receipt ORDER BY id;
DELETE FROM invoice WHERE id = 2;
SELECT * FROM idgen_audit('invoice', 'no') UNION ALL SELECT * FROM idgen_audit('receipt', 'no');

CREATE FUNCTION pg_temp.outcome(statement text, role name DEFAULT current_user) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('SET LOCAL ROLE %I; %s', role, statement);
  RETURN 'done';
EXCEPTION WHEN OTHERS THEN
  RETURN SQLSTATE;
END $$;
SELECT pg_temp.outcome($$INSERT INTO invoice VALUES (7, 'north', 'ada', '2026-01-02', true)$$) AS out_of_order,
       pg_temp.outcome('DELETE FROM receipt') AS sealed;
SELECT pg_temp.outcome($$SELECT idgen_mask_code(1, 'public')$$, 'pg_signal_backend') AS application;
SELECT pg_temp.outcome('TABLE idgen_nodes', 'pg_signal_backend') AS no_monitor;
SELECT pg_temp.outcome('TABLE idgen_nodes', 'pg_read_all_settings') AS monitor;
SELECT * FROM idgen_check() WHERE severity = 'error';

ALTER TYPE kind RENAME VALUE 'credit' TO 'refund';
INSERT INTO note VALUES ('bill') RETURNING no;
SELECT pg_temp.outcome($$INSERT INTO note VALUES ('refund')$$) AS renamed;

-- A user's database under version 1.2, with all that it stores beyond 1.1. :native is true or false.
SELECT idgen_set_node(7);
SELECT idgen_create_key('public', '\x2b7e151628aed2a6abf7158809cf4f3c');
SELECT idgen_grant('pg_signal_backend', 'application'), idgen_grant('pg_read_all_settings', 'monitor');

CREATE TABLE customer (id text COLLATE "C" PRIMARY KEY DEFAULT idgen_url(idgen_next('cus')),
                       flake bigint DEFAULT idgen_snowflake(),
                       ahead bigint DEFAULT idgen_snowflake('tsid'),
                       typeid text COLLATE "C" DEFAULT idgen_typeid('user'),
                       ulid text COLLATE "C" DEFAULT idgen_ulid(),
                       token text DEFAULT idgen_nanoid(8, 'abc'));
SELECT idgen_snowflake_advance(idgen_snowflake_min('2040-01-01 00:00Z', 'tsid'), 'tsid');
INSERT INTO customer (typeid, ulid, token)
VALUES ('user_01h455vb4pex5vsknk084sn02q', '01ARZ3NDEKTSV4RRFFQ69G5FAV', 'abc');

CREATE TABLE event (id bigserial PRIMARY KEY);
ALTER TABLE event ALTER id SET DEFAULT idgen_incr('event_id_seq');
SELECT idgen_incr_set('event_id_seq', 500);

CREATE SEQUENCE order_no;
SELECT idgen_serial('order_no', '{YYYYMMDD}-{000}', 'Pacific/Honolulu');
SELECT * FROM idgen_skip_ahead(1000);
INSERT INTO event DEFAULT VALUES;

CREATE TABLE invoice (id integer PRIMARY KEY, branch text, clerk text, day date, is_final boolean,
                      label text GENERATED ALWAYS AS (upper(branch)) STORED, no text);
INSERT INTO invoice VALUES (1, 'north', 'ada', '2026-01-01', true, DEFAULT, ' north/ada/2026/17');
SELECT idgen_number_rows('invoice', 'no', '{col:label}/{col:clerk}/{YYYY}/{000}', per => '{label}',
                         dated_by => 'day', only_when => 'is_final', start_at => 10, in_order => true);
SELECT idgen_set_number('invoice', 'no', 40, '{SOUTH}', '2026-01-01');
INSERT INTO invoice VALUES (2, 'north', 'bob', '2026-01-05', true), (3, 'south', 'ada', '2026-01-05', true),
                           (4, 'north', 'ada', '2026-01-06', false);

CREATE TABLE receipt (id integer, no bigint) PARTITION BY RANGE (id);
CREATE TABLE receipt_0 PARTITION OF receipt DEFAULT;
SELECT idgen_number_rows('receipt', 'no', series => 'till', start_at => 4000000000, sealed => true);
INSERT INTO receipt VALUES (1), (2);

CREATE TYPE kind AS ENUM ('bill', 'credit');
CREATE TABLE note (kind kind, no integer);
SELECT idgen_number_rows('note', 'no', per => '{kind}');
INSERT INTO note VALUES ('bill'), ('credit');
